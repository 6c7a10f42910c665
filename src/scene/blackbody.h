/* The colour of a temperature. */
#pragma once

#include "base/color.h"

enum {
    LP_MIN_KELVIN = 1000,
    LP_MAX_KELVIN = 40000
};

/* Of luminance 1, to the CIE 1931 observer, without white adaptation. Below about 1900 K the colour is outside Rec.
 * 709, and its blue is raised to 0. */
lp_rgb lp_blackbody_color(double kelvin);
