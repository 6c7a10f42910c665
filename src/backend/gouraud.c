#include "backend/gouraud.h"

#include <string.h>

#include "backend/in_engine.h"
#include "backend/jo_gouraud.h"
#include "backend/saturn.h"

/* Each jo_point has sensors of its own, so it is read apart from the other lights. */
typedef struct light_pass {
    lp_light *jo_point; /* or null for all the others */
    lp_arena scratch;
    lp_scene scene;
    lp_renderer renderer;
    bool is_lit;
} light_pass;

typedef struct survey {
    const lp_level *level;
    const lp_settings *settings;
    const lp_control *control;
    const lp_place *places;
    size_t count;
    lp_reading *readings; /* lux, summed over the passes */
} survey;

/* Where light does not bounce, a material matters only if it shines or lets light through. */
static bool plan_pass(const lp_scene *scene, bool is_direct, light_pass *pass, lp_error *error) {
    lp_scene *part = &pass->scene;
    *part = *scene;
    part->light_count = pass->jo_point ? 1 : 0;
    part->lights = pass->jo_point ? pass->jo_point : LP_NEW(&pass->scratch, lp_light, scene->light_count, error);
    if (!part->lights || !(part->materials = LP_NEW(&pass->scratch, lp_material, scene->material_count, error))) {
        return false;
    }
    for (size_t i = 0; !pass->jo_point && i < scene->light_count; i++) {
        if (scene->lights[i].type != LP_JO_POINT) {
            part->lights[part->light_count++] = scene->lights[i];
        }
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        const lp_material *material = &scene->materials[i];
        if (lp_reflecting_part(material) != material) {
            return LP_FAIL(error,
                           "material \"%s\" both emits and reflects, which gouraud shading cannot show; use --simplify "
                           "to leave its emission out",
                           material->name);
        }
        const bool matters = !is_direct || material->type == LP_EMISSIVE || material->type == LP_RADIANCE;
        part->materials[i] =
            matters && !pass->jo_point ? *material : (lp_material){.type = LP_DIFFUSE, .name = material->name};
    }
    pass->is_lit = part->light_count > 0;
    for (size_t i = 0; i < scene->shape_count; i++) {
        pass->is_lit |= part->materials[scene->shapes[i].material].type == LP_EMISSIVE;
    }
    return true;
}

/* A jo_point goes by the polygon's own normal, and by one ray to the very corner, whichever polygon that belongs to. So
 * its sensor is a hair along that ray, and never across the end of the light's reach. */
lp_sensor lp_sensor_at(const lp_level *level, const lp_light *jo_point, lp_place place) {
    const lp_spot spot = lp_find_spot(level, jo_point ? place : lp_inset_place(level, place));
    lp_sensor sensor = {spot.position, jo_point ? lp_face_normal(level, place.polygon) : spot.normal};
    if (jo_point) {
        const lp_vec3 to_light = lp_vec3_subtract(jo_point->jo_point.position, spot.position);
        const double distance = lp_vec3_length(to_light);
        const bool is_reached = distance <= 4 * jo_point->jo_point.radius;
        const double share = (is_reached ? 1 : -1) * fmin(fmax(4 * level->inset / distance, 0x1p-12), 0x1p-9);
        sensor.position = lp_vec3_add_scaled(spot.position, to_light, share);
        sensor.direction = lp_vec3_scale(sensor.direction, copysign(1, lp_vec3_dot(sensor.direction, to_light)));
    }
    sensor.direction = lp_vec3_length(sensor.direction) > 0 ? sensor.direction : level->scene->up;
    return sensor;
}

/* A surface that shines counts as a white one that is lit to its luminance. One without area stays dark. */
static bool read_pass(const survey *job, light_pass *pass, lp_error *error) {
    const lp_level *level = job->level;
    lp_sensor *sensors = LP_NEW(&pass->scratch, lp_sensor, job->count, error);
    lp_reading *parts = LP_NEW(&pass->scratch, lp_reading, job->count, error);
    if (!sensors || !parts) {
        return false;
    }
#pragma omp parallel for num_threads(job->settings->threads)
    for (size_t i = 0; i < job->count; i++) {
        sensors[i] = lp_sensor_at(level, pass->jo_point, job->places[i]);
    }
    if (!lp_measure(&pass->renderer, job->control, sensors, job->count, parts, error)) {
        return false;
    }
    for (size_t i = 0; i < job->count; i++) {
        const size_t polygon = job->places[i].polygon;
        const lp_material *material = &pass->scene.materials[level->cells[polygon].patch->shape->material];
        const double glow = material->type == LP_EMISSIVE ? LP_PI * material->emissive.luminance : 0;
        lp_reading *sum = &job->readings[i];
        if (lp_vec3_length(lp_face_normal(level, polygon)) > 0) {
            sum->value = lp_rgb_add(sum->value, lp_rgb_add(parts[i].value, (lp_rgb){glow, glow, glow}));
            sum->standard_error = hypot(sum->standard_error, parts[i].standard_error);
        }
    }
    return true;
}

/* Release the pass whether or not this succeeds. A back end is set up even without light, to hold the level. */
static bool run_pass(const survey *job, light_pass *pass, lp_error *error) {
    lp_settings settings = *job->settings;
    settings.quantity = LP_ILLUMINANCE;
    settings.bounces = pass->jo_point || settings.backend ? 0 : settings.bounces;
    return plan_pass(job->level->scene, settings.bounces == 0, pass, error) &&
           (!(pass->is_lit || settings.backend) ||
            lp_create_renderer(&pass->scene, &settings, &pass->renderer, error)) &&
           (!pass->is_lit || read_pass(job, pass, error));
}

static void release_pass(light_pass *pass) {
    lp_release_renderer(&pass->renderer);
    lp_release_arena(&pass->scratch);
}

static bool read_jo_points(const survey *job, lp_error *error) {
    const lp_scene *scene = job->level->scene;
    bool is_done = true;
    for (size_t i = 0; is_done && i < scene->light_count && !lp_is_interrupted(job->control); i++) {
        light_pass pass = {.jo_point = &scene->lights[i]};
        is_done = scene->lights[i].type != LP_JO_POINT || run_pass(job, &pass, error);
        release_pass(&pass);
    }
    return is_done;
}

static void turn_into_steps(double white, lp_reading readings[], size_t count) {
    const double steps_per_lux = lp_steps_per_lux(white);
    for (size_t i = 0; i < count; i++) {
        readings[i].value = lp_rgb_scale(readings[i].value, steps_per_lux);
        readings[i].standard_error *= steps_per_lux;
    }
}

bool lp_light_places(const lp_stage *stage, const lp_settings *settings, const lp_control *control,
                     const lp_place places[], size_t count, lp_reading readings[], lp_error *error) {
    const survey job = {&stage->level, settings, control, places, count, memset(readings, 0, count * sizeof *readings)};
    light_pass pass = {0};
    const bool is_done = run_pass(&job, &pass, error) && read_jo_points(&job, error);
    release_pass(&pass);
    turn_into_steps(stage->white, readings, count);
    return is_done;
}

double lp_gouraud_white(const lp_scene *scene) {
    double white = scene->image.white;
    for (size_t i = 0; i < scene->light_count && white == 0; i++) {
        white = scene->lights[i].type == LP_JO_POINT;
    }
    return white;
}

bool lp_stage_level(lp_arena *arena, const lp_scene *scene, int threads, lp_stage *stage, lp_error *error) {
    *stage = (lp_stage){.white = lp_gouraud_white(scene)};
    return lp_cut_level(arena, scene, &stage->level, error) &&
           lp_view_level(arena, &stage->level, threads, &stage->pixels, error);
}

/* As for a picture of the corners, were they white. */
static bool choose_white(lp_arena *scratch, const lp_reading readings[], size_t count, double *white, lp_error *error) {
    const lp_image corners = {(int)count, 1, LP_NEW(scratch, float, 3 * count + 1, error)};
    for (size_t i = 0; corners.rgb && i < count; i++) {
        corners.rgb[3 * i] = (float)(lp_brightest(readings[i].value) / LP_PI);
    }
    *white = corners.rgb ? lp_choose_white(&corners) : 0;
    return corners.rgb != NULL;
}

static void fill_tables(const lp_scene *scene, const lp_reading readings[], size_t count, lp_lit_level *lit) {
    for (size_t i = 0; i < count; i++) {
        long entry = 0x8000;
        for (int channel = 0; channel < 3; channel++) {
            entry |= lround(lp_exact_entry(scene, readings[i].value, channel)) << 5 * channel;
        }
        lit->steps[i] = readings[i].value;
        lit->tables[i / 4].corners[i % 4] = (uint16_t)entry;
    }
}

bool lp_light_level(lp_arena *arena, lp_stage *stage, const lp_settings *settings, const lp_control *control,
                    lp_lit_level *lit, lp_error *error) {
    const lp_level *level = &stage->level;
    const size_t count = 4 * level->polygon_count;
    const bool has_library = settings->backend == &lp_saturn_backend;
    const bool has_jo_engine = settings->backend == &lp_realtime_backend;
    lp_settings used = *settings;
    used.cpu_level = has_jo_engine ? LP_CPU_BASELINE : used.cpu_level;
    light_pass pass = {0};
    lp_place *places = LP_NEW(&pass.scratch, lp_place, count, error);
    lp_reading *readings = LP_NEW(&pass.scratch, lp_reading, count, error);
    *lit = (lp_lit_level){.tables = LP_NEW(arena, sp_gouraud_table, level->polygon_count, error),
                          .steps = LP_NEW(arena, lp_rgb, count, error)};
    for (size_t i = 0; places && i < count; i++) {
        places[i] = lp_corner_place(i / 4, (int)(i % 4));
    }
    const survey job = {level, &used, control, places, count, readings};
    bool is_done = places && readings && lit->tables && lit->steps && run_pass(&job, &pass, error) &&
                   (has_library || has_jo_engine || read_jo_points(&job, error)) &&
                   (stage->white > 0 || choose_white(&pass.scratch, readings, count, &stage->white, error));
    if (is_done) {
        turn_into_steps(stage->white, readings, count);
        fill_tables(level->scene, readings, count, lit);
    }
    if (is_done && settings->backend) {
        void *state = lp_backend_state(&pass.renderer);
        is_done = has_library
                      ? lp_run_library(arena, state, level, stage->white, lit->tables, &lit->library, error)
                      : !has_jo_engine || lp_run_jo_engine(&pass.renderer, level, stage->white, lit->tables, error);
        settings->backend->get_status(state, &lit->status);
    }
    release_pass(&pass);
    return is_done;
}
