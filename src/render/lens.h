/* From places on the picture to rays. */
#pragma once

#include "trace/geometry.h"

typedef struct lp_lens {
    lp_projection projection;
    lp_float3 position, forward;
    lp_float3 right, down;    /* per pixel: at a distance of 1, or on an orthographic camera's plane */
    float middle_x, middle_y; /* pixels */
} lp_lens;

static inline lp_lens lp_prepare_lens(const lp_scene *scene, const lp_geometry *geometry) {
    const lp_camera camera = lp_scene_camera(scene);
    const double height = camera.projection == LP_PERSPECTIVE ? 2 * tan(camera.field_of_view / 2)
                                                              : camera.height * geometry->units_per_metre;
    const double pixel = height / scene->image.height;
    return (lp_lens){.projection = camera.projection,
                     .position = lp_narrow(lp_world_point(geometry, camera.position)),
                     .forward = lp_narrow(lp_vec3_scale(camera.frame.z, -1)),
                     .right = lp_narrow(lp_vec3_scale(camera.frame.x, pixel)),
                     .down = lp_narrow(lp_vec3_scale(camera.frame.y, -pixel)),
                     .middle_x = (float)scene->image.width / 2,
                     .middle_y = (float)scene->image.height / 2};
}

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
    } else {
        *origin = lp_add(*origin, offset);
    }
}
