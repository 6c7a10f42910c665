/* The share of a point light that reaches a point. It keeps to 32 bits, and takes the top half of a product, which the
 * SH-2 has for nothing, in place of a shift. */
#pragma once

#include "gouraud_state.h"

enum {
    SP_GAIN_BITS = 14,
    SP_LEVEL_BITS = 6,
    SP_SUM_BITS = SP_GAIN_BITS + SP_LEVEL_BITS
};

/* For a radius from 1 to INT32_MAX. */
sp_gouraud_ball sp_make_ball(int32_t radius);

void sp_shape_cone(sp_gouraud_source *source, const sp_vector *direction, sp_fixed degrees);

/* Q2.14: facing x cone x falloff at each place, or 0 in shadow. */
void sp_find_gains(const sp_gouraud *gouraud, const sp_gouraud_source *source, const sp_point *points,
                   const sp_gouraud_place *places, int count, int16_t *restrict gains);

/* The same for a surface that faces the light. */
int sp_find_facing_gain(const sp_gouraud *gouraud, const sp_gouraud_source *source, const sp_point *point);

static inline bool sp_is_shining(const sp_gouraud_light *light) {
    return light->levels[0] || light->levels[1] || light->levels[2];
}
