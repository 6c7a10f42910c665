/* A luminaire's intensity in every direction, from an LM-63 (.ies) or EULUMDAT (.ldt) file. */
#pragma once

#include "base/arena.h"

/* With the aim along -z and C0 along +x, the vertical angle V and the horizontal angle H name the direction
 *   C: (sin V cos H, sin V sin H, -cos V)     V in 0..180, H in 0..360
 *   B: (cos H sin V, -sin H, -cos H cos V)    V in -180..180, H in -90..90
 *   A: (sin V, -cos V sin H, -cos V cos H)    V in -90..90, H in -180..180 */
typedef enum lp_photometry_type {
    LP_TYPE_C,
    LP_TYPE_B,
    LP_TYPE_A
} lp_photometry_type;

/* Symmetry is already unfolded: intensity is bilinear in the two angles, and 0 outside them. Angles increase strictly.
 * A type C profile has either one plane (it is round) or planes from exactly 0 to exactly 360. Every other count is at
 * least 2. */
typedef struct lp_profile {
    lp_photometry_type type;
    int vertical_count, horizontal_count;
    double *vertical;   /* degrees */
    double *horizontal; /* degrees */
    double *candela;    /* [horizontal][vertical], absolute, never negative */
    double peak;        /* cd, above 0 */
    double flux;        /* lm: the exact integral of the table */
} lp_profile;

/* Any error names the file. */
bool lp_read_profile(lp_arena *arena, const char *path, lp_profile *profile, lp_error *error);
