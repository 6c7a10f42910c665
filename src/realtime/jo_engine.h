/* Jo Engine's point light as its code computes it: in whole units and 8-bit fractions, with every shortcut. */
#pragma once

#include "realtime/shader.h"
#include "realtime/tally.h"
#include "trace/tracer.h"

enum {
    LP_JO_MOST_LIGHTS = 8,
    LP_JO_STEP = 1 << 16 /* a gouraud step, in the unit of lp_jo_add_light */
};

typedef struct lp_jo_triple {
    int32_t x, y, z;
} lp_jo_triple;

typedef struct lp_jo_corner {
    lp_jo_triple position; /* Q16.16 */
    lp_jo_triple normal;   /* of length 256 */
} lp_jo_corner;

typedef struct lp_jo_light {
    const lp_jo_point *point;
    const lp_tracer *tracer; /* null without shadows */
    lp_tally *tally;
    double units_per_metre;
    lp_jo_triple position; /* Q16.16 */
    lp_jo_triple axis;     /* of length 256 */
    int32_t inner, outer;  /* 256 x the cone's cosines; equal for a bulb */
    int64_t radius;        /* whole units */
    int64_t strength;
} lp_jo_light;

/* `scale` multiplies the strength. */
lp_jo_light lp_prepare_jo_light(const lp_scene *scene, const lp_light *light, double scale, const lp_tracer *tracer,
                                lp_tally *tally) LP_PER_LEVEL(lp_prepare_jo_light);

/* From the scene's metres. It wraps where the engine's numbers would. */
lp_jo_triple lp_jo_position(const lp_jo_light *light, lp_vec3 point) LP_PER_LEVEL(lp_jo_position);

/* A polygon's, from its edges at corner 0. */
lp_jo_triple lp_jo_normal(lp_jo_triple first, lp_jo_triple second, lp_jo_triple last) LP_PER_LEVEL(lp_jo_normal);

/* Adds the light to each channel of up to LP_MOST_RAYS corners. The engine floors only the sum over all lights. */
void lp_jo_add_light(const lp_jo_light *light, int count, const lp_jo_corner corners[], int64_t sums[][3])
    LP_PER_LEVEL(lp_jo_add_light);

/* The same at any place, as if a corner were there. */
bool lp_prepare_jo_shader(lp_light_workshop *workshop, const lp_jo_light *light, lp_rgb tint, lp_shader *shader)
    LP_PER_LEVEL(lp_prepare_jo_shader);
