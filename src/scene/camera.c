/* The camera that a scene gives, or one that frames it. */
#include "scene/loader.h"

static const lp_field placement_fields[] = {
    {"position", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .needs = "look_at"},
    {"look_at", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .needs = "position"},
    {"up", LP_KIND_DIRECTION, LP_ANY_COORDINATE, .needs = "position"},
    {0},
};

static const lp_field perspective_fields[] = {
    {"fov", LP_KIND_NUMBER, .range = {LP_TINY, 179}, .fallback = 45},
    {0},
};

static const lp_field orthographic_fields[] = {
    {"height", LP_KIND_NUMBER, .range = LP_ANY_LENGTH},
    {0},
};

const lp_form lp_camera_forms[] = {
    [LP_PERSPECTIVE] = {"perspective", {placement_fields, perspective_fields}, .is_default = true},
    [LP_ORTHOGRAPHIC] = {"orthographic", .tables = {placement_fields, orthographic_fields}},
    {0},
};

bool lp_read_camera(lp_loader *loader, const lp_object *root) {
    const lp_object object = lp_get_object(root, "camera");
    lp_camera *camera = &loader->scene->camera;
    camera->projection = (lp_projection)object.type;
    if (camera->projection == LP_PERSPECTIVE) {
        camera->field_of_view = lp_radians(lp_get_number(&object, "fov"));
    } else {
        camera->height = lp_get_number(&object, "height");
    }
    loader->scene->has_camera = lp_get(&object, "position") != NULL;
    if (!loader->scene->has_camera) {
        return true;
    }
    if (camera->projection == LP_ORTHOGRAPHIC && camera->height == 0) {
        return LP_FAIL_AT(&object, NULL, "needs \"height\": the metres that the picture spans from bottom to top");
    }
    camera->position = lp_get_vector(&object, "position");
    const lp_vec3 back = lp_vec3_subtract(camera->position, lp_get_vector(&object, "look_at"));
    if (lp_vec3_length(back) < LP_TINY) {
        return LP_FAIL_AT(&object, "look_at", "is where the camera stands; it must differ from \"position\"");
    }
    return lp_read_frame(loader->scene, &object, lp_vec3_normalize(back), &camera->frame);
}

/* Of shapes and lights. Where those have no size, a room-sized box stands in. */
static lp_bounds bounds_to_frame(const lp_scene *scene) {
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (size_t i = 0; i < scene->shape_count; i++) {
        bounds = lp_bounds_join(bounds, lp_shape_bounds(&scene->shapes[i]));
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        bounds = lp_bounds_join(bounds, lp_light_bounds(&scene->lights[i]));
    }
    if (lp_bounds_diagonal(bounds) > 0) {
        return bounds;
    }
    return lp_bounds_around(bounds.low.x <= bounds.high.x ? bounds.low : (lp_vec3){0}, (lp_vec3){1, 1, 1});
}

lp_camera lp_scene_camera(const lp_scene *scene) {
    lp_camera camera = scene->camera;
    if (scene->has_camera) {
        return camera;
    }
    /* A little south of south-east, so that the two sides of a box differ. */
    camera.frame = lp_upright_frame(scene, lp_compass_direction(scene, 145, 30));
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
        }
    }
    if (camera.projection == LP_ORTHOGRAPHIC && camera.height == 0) {
        camera.height = height;
    }
    camera.position = lp_vec3_add_scaled(center, camera.frame.z, distance);
    return camera;
}
