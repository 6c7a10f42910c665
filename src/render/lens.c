#include "render/lens.h"

static bool is_fisheye(lp_projection projection) {
    return projection == LP_ANGULAR_FISHEYE || projection == LP_HEMISPHERICAL_FISHEYE;
}

lp_lens lp_prepare_lens(const lp_scene *scene, const lp_geometry *geometry) {
    const lp_camera camera = lp_scene_camera(scene);
    const double scale = camera.projection == LP_ORTHOGRAPHIC ? geometry->units_per_metre : 1;
    const double pixel_height = lp_view_height(&camera) * scale / scene->image.height;
    const double pixel_width = lp_view_width(scene, &camera) * scale / scene->image.width;
    return (lp_lens){.projection = camera.projection,
                     .position = lp_narrow(lp_world_point(geometry, camera.position)),
                     .forward = lp_narrow(lp_vec3_scale(camera.frame.z, -1)),
                     .right = lp_narrow(lp_vec3_scale(camera.frame.x, pixel_width)),
                     .down = lp_narrow(lp_vec3_scale(camera.frame.y, -pixel_height)),
                     .middle_x = (float)(scene->image.width * (0.5 - camera.shift[0])),
                     .middle_y = (float)(scene->image.height * (0.5 + camera.shift[1])),
                     .near_clip = (float)(camera.near_clip * geometry->units_per_metre),
                     .far_clip = (float)(camera.far_clip * geometry->units_per_metre),
                     .is_plain = !is_fisheye(camera.projection) && camera.near_clip == 0 && camera.far_clip == 0};
}

void lp_bend_rays(const lp_lens *lens, const lp_vec3_lanes *offset, lp_vec3_lanes *origin, lp_vec3_lanes *direction) {
    const lp_vec3_lanes forward = lp_spread3(lens->forward);
    if (!is_fisheye(lens->projection)) {
        *origin = lp_add_scaled(*origin, *direction, lens->near_clip / lp_dot(*direction, forward));
        return;
    }
    const lp_floats radius = lp_length(*offset);
    const bool is_angular = lens->projection == LP_ANGULAR_FISHEYE;
    const lp_vec2_lanes turn = is_angular ? lp_on_circle(radius) : (lp_vec2_lanes){lp_complement(radius), radius};
    const lp_vec3_lanes bent = lp_add_scaled(lp_scale(forward, turn.x), *offset, lp_keep(radius > 0, turn.y / radius));
    *direction = lp_keep3(radius <= (is_angular ? LP_PI_F : 1), lp_normalize(bent));
    *origin = lp_add_scaled(*origin, *direction, lp_spread(lens->near_clip));
}

lp_mask lp_is_clipped(const lp_lens *lens, const lp_vec3_lanes *origin, const lp_vec3_lanes *direction,
                      lp_floats distance) {
    const lp_vec3_lanes axis = is_fisheye(lens->projection) ? *direction : lp_spread3(lens->forward);
    const lp_floats depth = lp_dot(lp_subtract(*origin, lp_spread3(lens->position)), axis);
    return depth + distance * lp_dot(*direction, axis) > lens->far_clip;
}
