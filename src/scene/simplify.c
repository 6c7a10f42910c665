#include "scene/simplify.h"

static const double WORLD_UNITS = 8191;

void lp_simplify_scene(lp_scene *scene) {
    for (lp_material *material = scene->materials; material < scene->materials + scene->material_count; material++) {
        const lp_material reflecting = *lp_reflecting_part(material);
        *material = reflecting;
        material->type = material->type == LP_GLOSSY ? LP_DIFFUSE : material->type;
    }
    for (lp_shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        shape->mesh.uvs = scene->materials[shape->material].texture ? shape->mesh.uvs : NULL;
    }
    scene->camera.near_clip = scene->camera.far_clip = 0;
}

bool lp_switch_off_shadows(lp_arena *arena, const lp_scene *scene, lp_scene *copy, lp_error *error) {
    *copy = *scene;
    copy->lights = LP_NEW(arena, lp_light, scene->light_count, error);
    for (size_t i = 0; copy->lights && i < scene->light_count; i++) {
        copy->lights[i] = scene->lights[i];
        copy->lights[i].shadows = false;
    }
    return copy->lights != NULL;
}

/* At a fixed scale, what lies outside the port's world would be an overflow that is not this light's. */
static lp_vec3 keep_in_world(const lp_scene *scene, lp_vec3 corner) {
    const double most = scene->saturn.units_per_metre > 0 ? WORLD_UNITS / scene->saturn.units_per_metre : INFINITY;
    return (lp_vec3){fmin(fmax(corner.x, -most), most), fmin(fmax(corner.y, -most), most),
                     fmin(fmax(corner.z, -most), most)};
}

bool lp_isolate_light(lp_arena *arena, lp_bounds extent, size_t index, lp_scene *scene, lp_error *error) {
    static const lp_vec3 ORIGIN = {0};
    /* Two points without faces stand for the rest. The light lies between them, so floats are finest at the light. */
    lp_shape *corners = LP_NEW(arena, lp_shape, 2, error);
    lp_material *material = LP_NEW(arena, lp_material, 1, error);
    if (!corners || !material) {
        return false;
    }
    *material = (lp_material){.type = LP_DIFFUSE, .name = "none"};
    const bool has_size = lp_bounds_diagonal(extent) > 0;
    extent = lp_bounds_join((lp_bounds){keep_in_world(scene, extent.low), keep_in_world(scene, extent.high)},
                            lp_light_bounds(&scene->lights[index]));
    for (int i = 0; i < 2; i++) {
        corners[i] =
            (lp_shape){.scene_from_shape = LP_IDENTITY, .mesh = {.vertex_count = 1, .exact_positions = &ORIGIN}};
        corners[i].scene_from_shape.translation = i ? extent.high : extent.low;
    }
    scene->materials = material;
    scene->lights = &scene->lights[index];
    scene->material_count = scene->light_count = 1;
    scene->shapes = corners;
    scene->shape_count = has_size ? 2 : 0;
    return true;
}
