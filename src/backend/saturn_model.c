/* Chooses the port's origin and scale, and converts the camera and then all else. */
#include "backend/saturn_model.h"

enum {
    EXTENT_EXPONENT = 28 /* the scene is from 2^28 to 2^29 steps across: at most half of the world, each way */
};

static lp_bounds around(lp_vec3 center, double radius) {
    return lp_bounds_around(center, (lp_vec3){radius, radius, radius});
}

static lp_bounds find_bounds(const lp_scene *scene, const lp_camera *camera) {
    const bool is_orthographic = camera->projection == LP_ORTHOGRAPHIC;
    lp_bounds bounds =
        around(camera->position, is_orthographic ? hypot(camera->height, lp_view_width(scene, camera)) / 2 : 0);
    for (size_t i = 0; i < scene->shape_count; i++) {
        bounds = lp_bounds_join(bounds, lp_shape_bounds(&scene->shapes[i]));
    }
    for (const lp_light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        bounds = lp_bounds_join(bounds, lp_light_bounds(light));
        if (light->type == LP_RECT) {
            bounds = lp_bounds_join(bounds,
                                    around(light->rect.position, fmax(light->rect.door_depth, light->rect.door_flare)));
        }
    }
    return bounds;
}

/* The scale is a power of two and the origin a whole number of units, so round coordinates stay exact. */
static void choose_scale(lp_saturn_model *model, const lp_camera *camera, double coarseness) {
    const lp_scene *scene = model->world->scene;
    const lp_bounds bounds = find_bounds(scene, camera);
    const double size = lp_bounds_diagonal(bounds) > 0 ? lp_bounds_diagonal(bounds) : 1;
    if (scene->saturn.units_per_metre > 0) {
        model->steps_per_metre = scene->saturn.units_per_metre * SP_FIXED_ONE;
    } else {
        model->steps_per_metre = ldexp(1 / coarseness, EXTENT_EXPONENT - ilogb(size));
        const double unit = SP_FIXED_ONE / model->steps_per_metre;
        const lp_vec3 center = lp_vec3_scale(lp_bounds_center(bounds), 1 / unit);
        model->origin = lp_vec3_scale((lp_vec3){rint(center.x), rint(center.y), rint(center.z)}, unit);
    }
    model->extent = fmin(size * coarseness * model->steps_per_metre, 2.0 * SP_WORLD_LIMIT);
}

static sp_camera convert_camera(const lp_saturn_model *model, const lp_camera *camera) {
    const lp_scene *scene = model->world->scene;
    const bool is_orthographic = camera->projection == LP_ORTHOGRAPHIC;
    const double half_height = lp_view_height(camera) / 2;
    const double half_width = lp_view_width(scene, camera) / 2;
    const double steps = is_orthographic ? model->steps_per_metre : SP_ONE / hypot(1, hypot(half_width, half_height));
    return (sp_camera){.width = scene->image.width,
                       .height = scene->image.height,
                       .is_orthographic = is_orthographic,
                       .samples_centers = scene->image.pixel_filter == LP_FILTER_CENTER,
                       .position = lp_saturn_ray_origin(model, camera->position),
                       .forward = lp_saturn_vector(camera->frame.z, is_orthographic ? -SP_ONE : -steps),
                       .right = lp_saturn_vector(camera->frame.x, half_width * steps),
                       .down = lp_saturn_vector(camera->frame.y, -half_height * steps)};
}

static bool check_camera(const lp_camera *camera, lp_error *error) {
    const bool is_clipped = camera->near_clip > 0 || camera->far_clip > 0;
    const bool is_altered = camera->shift[0] != 0 || camera->shift[1] != 0 || is_clipped;
    return (!is_altered && (camera->projection == LP_PERSPECTIVE || camera->projection == LP_ORTHOGRAPHIC)) ||
           LP_FAIL(error,
                   "the camera is %s, and the saturn back end has only plain perspective and orthographic ones%s",
                   is_altered ? "shifted or clipped" : "a fisheye",
                   is_clipped ? "; --simplify takes the clipping away" : "");
}

bool lp_make_saturn_model(lp_world *world, double coarseness, lp_saturn_model *model, lp_error *error) {
    const lp_scene *scene = world->scene;
    const lp_camera camera = lp_scene_camera(scene);
    *model = (lp_saturn_model){
        .world = world,
        .textures = LP_NEW(&world->arena, lp_saturn_texture, scene->material_count + scene->light_count, error),
        .scene = {.up = lp_saturn_direction(scene->up),
                  .seed = world->settings.seed,
                  .shows_illuminance = world->settings.quantity == LP_ILLUMINANCE}};
    choose_scale(model, &camera, coarseness);
    model->scene.camera = convert_camera(model, &camera);
    return model->textures && check_camera(&camera, error) && lp_convert_saturn_materials(model, error) &&
           lp_convert_saturn_geometry(model, error) && lp_convert_saturn_lights(model, error);
}
