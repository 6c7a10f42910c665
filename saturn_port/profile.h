/* A luminaire's intensity in every direction, as an IES or EULUMDAT file measures it. */
#pragma once

#include "angle.h"
#include "vector.h"

/* With the aim along -z and C0 along +x, the vertical angle V and the horizontal angle H name the direction
 *   C: (sin V cos H, sin V sin H, -cos V)
 *   B: (cos H sin V, -sin H, -cos H cos V)
 *   A: (sin V, -cos V sin H, -cos V cos H) */
typedef enum sp_photometry {
    SP_TYPE_C,
    SP_TYPE_B,
    SP_TYPE_A
} sp_photometry;

typedef struct sp_angles {
    int32_t count;          /* at least 2, except that a round type C profile has one horizontal angle */
    const sp_angle *values; /* rising, evenly or not */
} sp_angles;

typedef struct sp_profile {
    sp_photometry type;
    sp_angles vertical, horizontal;
    const sp_unit *shares; /* [horizontal][vertical], of the peak */
} sp_profile;

/* Bilinear in the two angles, and 0 outside them. Within 4 steps of the value at angles within 4e-8 rad. */
sp_unit sp_read_profile(const sp_profile *profile, sp_direction direction);
