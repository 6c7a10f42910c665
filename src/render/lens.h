/* From places on the picture to rays. */
#pragma once

#include "trace/geometry.h"

typedef struct lp_lens {
    lp_projection projection;
    lp_float3 position, forward;
    lp_float3 right, down;    /* per pixel: at a distance of 1, or on an orthographic camera's plane */
    float middle_x, middle_y; /* pixels */
    float near_clip, far_clip;
    bool is_plain; /* neither a fisheye nor clipped */
} lp_lens;

lp_lens lp_prepare_lens(const lp_scene *scene, const lp_geometry *geometry) LP_PER_LEVEL(lp_prepare_lens);

/* For a lens that is not plain, from the offset in the picture's plane. Outside a fisheye's circle the direction is 0.
 */
void lp_bend_rays(const lp_lens *lens, const lp_vec3_lanes *offset, lp_vec3_lanes *origin, lp_vec3_lanes *direction)
    LP_PER_LEVEL(lp_bend_rays);

/* Whether the point at a distance along each ray is past the far clip, which there must be. */
lp_mask lp_is_clipped(const lp_lens *lens, const lp_vec3_lanes *origin, const lp_vec3_lanes *direction,
                      lp_floats distance) LP_PER_LEVEL(lp_is_clipped);

/* `within` is the place inside the pixel, from its top left corner. */
LP_INLINE void lp_shoot_rays(const lp_lens *lens, lp_ints column, lp_ints row, lp_vec2_lanes within,
                             lp_vec3_lanes *origin, lp_vec3_lanes *direction) {
    const lp_vec3_lanes offset =
        lp_add_scaled(lp_scale(lp_spread3(lens->right), lp_to_floats(column) - lens->middle_x + within.x),
                      lp_spread3(lens->down), lp_to_floats(row) - lens->middle_y + within.y);
    *origin = lp_spread3(lens->position);
    *direction = lp_spread3(lens->forward);
    if (lens->projection == LP_PERSPECTIVE) {
        *direction = lp_normalize(lp_add(*direction, offset));
    } else if (lens->projection == LP_ORTHOGRAPHIC) {
        *origin = lp_add(*origin, offset);
    }
    if (!lens->is_plain) {
        const lp_vec3_lanes copy = offset; /* so that a plain lens keeps it in registers */
        lp_bend_rays(lens, &copy, origin, direction);
    }
}
