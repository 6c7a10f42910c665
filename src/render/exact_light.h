/* Direct illuminance with shadows and without sampling. A beam finds the parts of each light that are unhidden. Light
 * of even luminance is then Lambert's integral round them, and a texture is added up as a mosaic. */
#pragma once

#include "render/mosaic.h"
#include "render/world.h"

typedef struct lp_exact_space {
    lp_beam_space beam;
    lp_mosaic_space mosaic;
} lp_exact_space;

typedef struct lp_exact_lighting {
    const lp_world *world;
    int most_cuts; /* of a beam into quarters */
    size_t mosaic_count;
    lp_mosaic *mosaics;     /* one for each texture */
    lp_exact_space *spaces; /* one for each thread */
} lp_exact_lighting;

typedef struct lp_exact_light {
    lp_rgb illuminance; /* lux */
    double rounding;    /* lux: about what the rounding of the geometry does to its luminance */
    double error;       /* lux: a bound on what mosaics miss in any channel */
} lp_exact_light;

/* Whether every light with a size has an outline, and they are few enough for this to beat sampling. */
bool lp_has_exact_light(const lp_lighting *lighting) LP_PER_LEVEL(lp_has_exact_light);

bool lp_prepare_exact_lighting(lp_arena *arena, const lp_world *world, lp_exact_lighting *exact, lp_error *error)
    LP_PER_LEVEL(lp_prepare_exact_lighting);

/* From the lights with a size. False if some shadow is too intricate, or a texture too fine for the precision. */
bool lp_find_exact_light(const lp_exact_lighting *exact, size_t thread, lp_float3 point, lp_float3 normal,
                         lp_exact_light *light) LP_PER_LEVEL(lp_find_exact_light);
