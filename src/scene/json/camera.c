/* The camera that a scene gives. */
#include "scene/json/loader.h"

static const lp_field placement_fields[] = {
    {"position", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .needs = "look_at",
     .about = "Where the camera stands, in metres. Default: where it sees the whole scene."},
    {"look_at", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .needs = "position",
     .about = "The point in the middle of the picture, in metres."},
    {"up", LP_KIND_DIRECTION, LP_ANY_COORDINATE, .needs = "position",
     .about = "The top of the picture. Default: the scene's up, or north when looking straight up or down."},
    {0},
};

static const lp_field perspective_fields[] = {
    {"fov", LP_KIND_NUMBER, .range = {LP_TINY, 179}, .fallback = 45,
     .about = "The vertical field of view, in degrees."},
    {0},
};

static const lp_field orthographic_fields[] = {
    {"height", LP_KIND_NUMBER, .range = LP_ANY_LENGTH,
     .about = "Metres from the bottom of the picture to its top. Required with position."},
    {0},
};

static const lp_field angular_fields[] = {
    {"fov", LP_KIND_NUMBER, .range = {LP_TINY, 360}, .fallback = 180,
     .about = "The vertical field of view, in degrees."},
    {0},
};

static const lp_field hemispherical_fields[] = {
    {"fov", LP_KIND_NUMBER, .range = {LP_TINY, 180}, .fallback = 180,
     .about = "The vertical field of view, in degrees."},
    {0},
};

const lp_form lp_camera_forms[] = {
    [LP_PERSPECTIVE] = {"perspective", .tables = {placement_fields, perspective_fields}, .is_default = true,
                        .about = "A pinhole camera."},
    [LP_ORTHOGRAPHIC] = {"orthographic", .tables = {placement_fields, orthographic_fields}, .about = "Parallel rays."},
    [LP_ANGULAR_FISHEYE] = {"angular_fisheye", .tables = {placement_fields, angular_fields},
                            .about = "Distance from the middle follows the angle."},
    [LP_HEMISPHERICAL_FISHEYE] = {"hemispherical_fisheye", .tables = {placement_fields, hemispherical_fields},
                                  .about = "Distance from the middle follows the sine of the angle."},
    {0},
};

bool lp_read_camera(lp_loader *loader, const lp_object *root) {
    const lp_object object = lp_get_object(root, "camera");
    lp_camera *camera = &loader->scene->camera;
    camera->projection = (lp_projection)object.type;
    if (camera->projection != LP_ORTHOGRAPHIC) {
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
