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

/* Q2.14, within 2 steps; 4 in a cone's ramp. Without a normal, of a surface that faces the light. */
int sp_find_gain(const sp_gouraud *gouraud, const sp_gouraud_source *source, const sp_point *point,
                 const int16_t *normal);

static inline bool sp_is_shining(const sp_gouraud_light *light) {
    return light->levels[0] || light->levels[1] || light->levels[2];
}
