/* Where the sun stands in the sky. */
#pragma once

#include "base/error.h"

typedef struct lp_sun_angles {
    double azimuth;   /* degrees clockwise from north */
    double elevation; /* degrees, as refraction at 1010 hPa and 10 C makes it seem */
} lp_sun_angles;

/* At `days` since noon UTC on 1 January 2000, from degrees north and east. Within 0.02 degrees of NREL's Solar Position
 * Algorithm in the years 1600 to 2400, and refused outside them. */
bool lp_locate_sun(double days, double latitude, double longitude, lp_sun_angles *angles, lp_error *error);
