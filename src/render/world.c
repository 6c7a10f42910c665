#include "realtime/stand_in.h"
#include "render/engine.h"
#include "render/radiance.h"

/* Illuminance is pi times the luminance of this surface. */
static const lp_material SENSOR_MATERIAL = {.type = LP_DIFFUSE, .name = "sensor", .color = {1, 1, 1}};

static bool prepare_materials(lp_world *world, lp_error *error) {
    const lp_scene *scene = world->scene;
    world->materials = LP_NEW(&world->lasting, lp_reflector, scene->material_count + 1, error);
    if (!world->materials) {
        return false;
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        world->materials[i] = lp_prepare_material(&scene->materials[i], scene->up);
    }
    world->sensor_material = (int)scene->material_count;
    world->materials[world->sensor_material] = lp_prepare_material(&SENSOR_MATERIAL, scene->up);
    return true;
}

static bool has_bounced_light(const lp_world *world) {
    const lp_light_set *sets = world->lighting.sets;
    bool has_reflector = false;
    for (size_t i = 0; i < world->scene->shape_count; i++) {
        has_reflector |= !world->materials[world->scene->shapes[i].material].is_black;
    }
    return world->settings.bounces > 0 && has_reflector &&
           sets[LP_DISTANT_LIGHTS].count + sets[LP_LOCAL_LIGHTS].count > 0;
}

static bool prepare_backend(lp_world *world, lp_error *error) {
    const lp_backend *backend = world->settings.backend;
    if (!lp_runs_in_engine(backend)) {
        world->sources = world->lighting;
        return !backend || backend->create(world, &world->backend_state, error);
    }
    const lp_stand_in_order order = {.name = backend->name,
                                     .plugin = backend->plugin,
                                     .scene = world->scene,
                                     .tracer = &world->tracer,
                                     .reads_materials = world->settings.quantity == LP_LUMINANCE,
                                     .tally = LP_NEW(&world->arena, lp_tally, 1, error),
                                     .store = &world->light_store};
    world->backend_state = order.tally;
    return order.tally && lp_prepare_stand_ins(&world->arena, &order, &world->lighting, &world->sources, error);
}

static bool light_up(lp_world *world, lp_error *error) {
    const lp_scene *scene = world->scene;
    const lp_settings *settings = &world->settings;
    const bool is_plain = settings->estimator == LP_PLAIN;
    /* A plug-in's shadow rays must go where the true light comes from. */
    const bool samples_by_area = is_plain && !(settings->backend && settings->backend->plugin);
    lp_release_arena(&world->arena);
    if (!lp_prepare_lighting(&world->arena, &world->light_store, scene, world->materials, &world->tracer,
                             samples_by_area, &world->lighting, error)) {
        return false;
    }
    world->radiance = lp_plan_radiance(world);
    world->has_bounced_light = has_bounced_light(world);
    if (!lp_check_gain(world, error)) {
        return false;
    }
    if (world->has_bounced_light) {
        world->glints = lp_find_glints(&world->geometry, world->materials, &world->lighting);
        world->glints = is_plain ? (lp_glints){.rarest_chance = world->glints.rarest_plain_chance} : world->glints;
    }
    world->lens = lp_prepare_lens(scene, &world->geometry);
    world->batches = LP_NEW(&world->arena, lp_batch, (size_t)settings->threads, error);
    for (int i = 0; world->batches && i < settings->threads; i++) {
        world->batches[i].world = world;
    }
    return world->batches && prepare_backend(world, error);
}

static bool create(const lp_scene *scene, const lp_settings *settings, lp_world **created, lp_error *error) {
    lp_arena arena = {0};
    lp_world *world = *created = LP_NEW(&arena, lp_world, 1, error);
    if (!world) {
        return false;
    }
    *world = (lp_world){.lasting = arena, .scene = scene, .settings = *settings};
    return prepare_materials(world, error) && lp_build_geometry(&world->lasting, scene, &world->geometry, error) &&
           lp_create_tracer(&world->lasting, &world->geometry, settings->threads, &world->tracer, error) &&
           light_up(world, error);
}

static void *backend_state(const lp_world *world) {
    return world->backend_state;
}

static void release(lp_world *world) {
    lp_release_arena(&world->arena);
    lp_release_arena(&world->light_store.arena);
    lp_arena arena = world->lasting;
    lp_release_arena(&arena);
}

const lp_engine lp_engine_at_level LP_PER_LEVEL(lp_engine) = {
    create, light_up, release, lp_expose_film, lp_take_readings, lp_probe_run, lp_fill_account, backend_state};
