#include "light/lighting.h"

#include "trace/contact.h"

static const struct {
    bool (*prepare)(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter);
    lp_light_kind kind;
} LIGHT_TYPES[] = {
    [LP_SUN] = {lp_prepare_sun, LP_DISTANT_LIGHTS},
    [LP_SKY] = {lp_prepare_sky, LP_DISTANT_LIGHTS},
    [LP_OMNI] = {lp_prepare_omni, LP_LOCAL_LIGHTS},
    [LP_RECT] = {lp_prepare_rect, LP_LOCAL_LIGHTS},
    [LP_JO_POINT] = {lp_prepare_jo_point, LP_TWO_SIDED_LIGHTS},
};

static size_t count_emitting_sides(const lp_scene *scene, const lp_geometry *geometry, size_t triangle) {
    const lp_material *material = &scene->materials[geometry->triangles[triangle].material];
    if (material->type != LP_EMISSIVE) {
        return 0;
    }
    lp_vec3 corners[3];
    lp_triangle_corners(geometry, triangle, corners);
    return lp_vec3_length(lp_triangle_normal(corners)) > 0 ? 1U + material->emissive.is_two_sided : 0;
}

static lp_emitter *add_surface(const lp_scene *scene, const lp_reflector *material, lp_light_set *set) {
    set->emitters[set->count] = (lp_emitter){
        .radiance = material->material->radiance, .number = scene->light_count, .shadows = true, .is_surface = true};
    return &set->emitters[set->count++];
}

static bool add_emissive_shapes(lp_light_workshop *workshop, const lp_scene *scene, const lp_reflector materials[],
                                lp_light_set *set) {
    const lp_geometry *geometry = workshop->geometry;
    for (size_t i = 0; i < geometry->triangle_count; i++) {
        const lp_reflector *material = &materials[geometry->triangles[i].material];
        for (size_t side = 0, sides = count_emitting_sides(scene, geometry, i); side < sides; side++) {
            if (!lp_prepare_emissive_triangle(workshop, i, side == 1, material, add_surface(scene, material, set))) {
                return false;
            }
        }
    }
    for (size_t i = 0; i < geometry->curved_count; i++) {
        const lp_curved_shape *shape = &geometry->curved_shapes[i];
        const lp_reflector *material = &materials[shape->material];
        const bool is_ellipsoid = shape->type == LP_SHAPE_SPHERE && !shape->is_inside_out;
        if (material->emissive && !(is_ellipsoid ? lp_prepare_emissive_ellipsoid : lp_prepare_emissive_round)(
                                      workshop, i, material, add_surface(scene, material, set))) {
            return false;
        }
    }
    return true;
}

/* A light that is flush with a ceiling must not be shadowed by it. A point has no normal to step off along, so its
 * shadow rays stop short by enough for all but the most grazing. */
static float find_clearance(const lp_tracer *tracer, const lp_emitter *emitter) {
    const lp_vec3 center = lp_widen(emitter->extent.center);
    const float rounding = 4 * LP_ROUNDING * ((float)lp_vec3_length(center) + emitter->extent.radius);
    return (rounding + lp_contact_depth(tracer, center)) * (emitter->model->look ? 2.F : 32.F);
}

bool lp_finish_light_set(lp_arena *arena, const lp_tracer *tracer, lp_light_set *set, lp_error *error) {
    double intensity = 0;
    for (size_t i = 0; i < set->count; i++) {
        lp_emitter *emitter = &set->emitters[i];
        emitter->clearance = set->kind == LP_DISTANT_LIGHTS ? 0 : find_clearance(tracer, emitter);
        set->has_size |= emitter->model->look != NULL;
        set->has_visible_size |= emitter->model->look && emitter->visible;
        set->has_surface |= emitter->is_surface;
        intensity += emitter->extent.intensity;
    }
    if (!(intensity < 1e36)) {
        return LP_FAIL(error, "the lights are too bright for 32-bit floats in a scene of this size");
    }
    return set->count == 0 || lp_build_light_tree(arena, set->emitters, set->count, &set->tree, error);
}

bool lp_prepare_lighting(lp_arena *arena, lp_light_store *store, const lp_scene *scene, const lp_reflector materials[],
                         const lp_tracer *tracer, bool is_plain, lp_lighting *lighting, lp_error *error) {
    const lp_geometry *geometry = tracer->geometry;
    size_t emissive_triangles = 0;
    for (size_t i = 0; i < geometry->triangle_count; i++) {
        emissive_triangles += count_emitting_sides(scene, geometry, i);
    }
    for (lp_light_kind kind = 0; kind < LP_LIGHT_KIND_COUNT; kind++) {
        const size_t most =
            scene->light_count + (kind == LP_LOCAL_LIGHTS ? emissive_triangles + geometry->curved_count : 0);
        lighting->sets[kind] = (lp_light_set){.kind = kind, .emitters = LP_NEW(arena, lp_emitter, most, error)};
        if (!lighting->sets[kind].emitters) {
            return false;
        }
    }
    lp_light_workshop workshop = {arena, store, geometry, is_plain, error};
    for (const lp_light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        lp_light_set *set = &lighting->sets[LIGHT_TYPES[light->type].kind];
        lp_emitter *emitter = &set->emitters[set->count++];
        *emitter = (lp_emitter){.radiance = light->radiance,
                                .number = (size_t)(light - scene->lights),
                                .shadows = light->shadows,
                                .visible = light->visible};
        if (!LIGHT_TYPES[light->type].prepare(&workshop, light, emitter)) {
            return false;
        }
    }
    bool is_ready = add_emissive_shapes(&workshop, scene, materials, &lighting->sets[LP_LOCAL_LIGHTS]);
    for (lp_light_kind kind = 0; is_ready && kind < LP_LIGHT_KIND_COUNT; kind++) {
        is_ready = lp_finish_light_set(arena, tracer, &lighting->sets[kind], error);
    }
    return is_ready;
}
