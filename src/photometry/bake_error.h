/* How far a baked profile, as the engine reads it, is from the profile. Light that the limits cut off counts too. */
#pragma once

#include "photometry/bake.h"
#include "photometry/beam.h"

typedef struct lp_bake_error {
    double flux;      /* lm that the texture gives */
    double misplaced; /* the integral of the size of the error, as a share of the profile's flux */
    double worst;     /* texture minus profile, as a share of the peak */
    lp_bearing worst_bearing;
} lp_bake_error;

bool lp_measure_bake_error(lp_arena *arena, const lp_profile *profile, const lp_baked_profile *baked,
                           lp_bake_error *measured, lp_error *error);
