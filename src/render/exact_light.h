/* Direct illuminance from lights of even luminance, with shadows and without sampling: Lambert's integral round the
 * parts of each light that a beam finds unhidden. */
#pragma once

#include "light/lighting.h"
#include "trace/beam.h"

typedef struct lp_exact_light {
    lp_rgb illuminance; /* lux */
    double error;       /* lux: about what the rounding of the geometry does to its luminance */
} lp_exact_light;

/* Whether every light with a size has an outline, and they are few enough for this to beat sampling. */
bool lp_has_exact_light(const lp_lighting *lighting) LP_PER_LEVEL(lp_has_exact_light);

/* From the lights with a size. False if some shadow is too intricate. */
bool lp_find_exact_light(const lp_lighting *lighting, const lp_wide_tree *tree, lp_float3 point, lp_float3 normal,
                         lp_exact_light *light) LP_PER_LEVEL(lp_find_exact_light);
