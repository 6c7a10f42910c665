/* The size of a view, and the camera for a scene that gives none. */
#include "scene/bounds.h"
#include "scene/compass.h"

/* Of shapes and lights. Where those have no size, a room-sized box stands in. */
static lp_bounds bounds_to_frame(const lp_scene *scene) {
    const lp_bounds bounds = lp_scene_bounds(scene);
    if (lp_bounds_diagonal(bounds) > 0) {
        return bounds;
    }
    return lp_bounds_around(bounds.low.x <= bounds.high.x ? bounds.low : (lp_vec3){0}, (lp_vec3){1, 1, 1});
}

double lp_view_height(const lp_camera *camera) {
    switch (camera->projection) {
    case LP_PERSPECTIVE:
        return 2 * tan(camera->field_of_view / 2);
    case LP_ANGULAR_FISHEYE:
        return camera->field_of_view;
    case LP_HEMISPHERICAL_FISHEYE:
        return 2 * sin(camera->field_of_view / 2);
    case LP_ORTHOGRAPHIC:
        break;
    }
    return camera->height;
}

double lp_view_width(const lp_scene *scene, const lp_camera *camera) {
    return lp_view_height(camera) *
           (camera->aspect > 0 ? camera->aspect : (double)scene->image.width / scene->image.height);
}

lp_camera lp_scene_camera(const lp_scene *scene) {
    lp_camera camera = scene->camera;
    if (scene->has_camera) {
        return camera;
    }
    /* A little south of south-east, so that the two sides of a box differ. */
    camera.frame = lp_standing_frame(scene, lp_compass_direction(scene, 145, 30));
    const double margin = 1.08;
    const double aspect = (double)scene->image.width / scene->image.height;
    const lp_bounds bounds = bounds_to_frame(scene);
    const lp_vec3 center = lp_bounds_center(bounds);
    double distance = margin * lp_bounds_diagonal(bounds) / 2;
    double height = 0;
    for (int i = 0; i < 8; i++) {
        const lp_vec3 corner = lp_frame_project(&camera.frame, lp_vec3_subtract(lp_bounds_corner(bounds, i), center));
        const double half_height = margin * lp_greater(fabs(corner.y), fabs(corner.x) / aspect);
        height = lp_greater(height, 2 * half_height);
        if (camera.projection == LP_PERSPECTIVE) {
            distance = lp_greater(distance, corner.z + half_height / tan(camera.field_of_view / 2));
        } else if (camera.projection != LP_ORTHOGRAPHIC) {
            distance =
                lp_greater(distance, margin * lp_vec3_length(corner) / sin(fmin(camera.field_of_view, LP_PI) / 2));
        }
    }
    if (camera.projection == LP_ORTHOGRAPHIC && camera.height == 0) {
        camera.height = height;
    }
    camera.position = lp_vec3_add_scaled(center, camera.frame.z, distance);
    return camera;
}
