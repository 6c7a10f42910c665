#include "backend/gouraud.h"

#include "backend/saturn.h"

/* A jo_point goes by a polygon's own normal, and every other light by its shading normal, so they are read apart. */
typedef struct light_pass {
    lp_scene scene;
    lp_renderer renderer;
    bool is_jo_points;
    bool is_lit;
} light_pass;

/* Where light does not bounce, a material matters only if it shines or lets light through. */
static bool plan_pass(lp_arena *scratch, const lp_scene *scene, bool is_direct, light_pass *pass, lp_error *error) {
    lp_scene *part = &pass->scene;
    *part = *scene;
    part->light_count = 0;
    if (!(part->lights = LP_NEW(scratch, lp_light, scene->light_count, error)) ||
        !(part->materials = LP_NEW(scratch, lp_material, scene->material_count, error))) {
        return false;
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        if ((scene->lights[i].type == LP_JO_POINT) == pass->is_jo_points) {
            part->lights[part->light_count++] = scene->lights[i];
        }
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        const lp_material *material = &scene->materials[i];
        const bool is_wall =
            material->type == LP_EMISSIVE ? pass->is_jo_points : is_direct && material->type != LP_RADIANCE;
        part->materials[i] = is_wall ? (lp_material){.type = LP_DIFFUSE, .name = material->name} : *material;
    }
    pass->is_lit = part->light_count > 0;
    for (size_t i = 0; i < scene->shape_count; i++) {
        pass->is_lit |= part->materials[scene->shapes[i].material].type == LP_EMISSIVE;
    }
    return true;
}

/* Adds lux to the readings. A surface that shines counts as a white one that is lit to its luminance. */
static bool read_pass(const lp_level *level, const light_pass *pass, const lp_control *control, const lp_place places[],
                      size_t count, lp_reading readings[], lp_error *error) {
    lp_arena scratch = {0};
    lp_sensor *sensors = LP_NEW(&scratch, lp_sensor, count, error);
    lp_reading *parts = LP_NEW(&scratch, lp_reading, count, error);
    for (size_t i = 0; sensors && i < count; i++) {
        const lp_spot spot = lp_find_spot(level, lp_inset_place(level, places[i]));
        const lp_vec3 normal = pass->is_jo_points ? lp_face_normal(level, places[i].polygon) : spot.normal;
        sensors[i] = (lp_sensor){spot.position, lp_vec3_length(normal) > 0 ? normal : level->scene->up};
    }
    const bool is_done = sensors && parts && lp_measure(&pass->renderer, control, sensors, count, parts, error);
    for (size_t i = 0; is_done && i < count; i++) {
        const size_t polygon = places[i].polygon;
        const lp_material *material = &pass->scene.materials[level->cells[polygon].patch->shape->material];
        const double glow = material->type == LP_EMISSIVE ? LP_PI * material->emissive.luminance : 0;
        if (lp_vec3_length(lp_face_normal(level, polygon)) > 0) {
            readings[i].value = lp_rgb_add(readings[i].value, lp_rgb_add(parts[i].value, (lp_rgb){glow, glow, glow}));
            readings[i].standard_error = hypot(readings[i].standard_error, parts[i].standard_error);
        }
    }
    lp_release_arena(&scratch);
    return is_done;
}

typedef struct lighting {
    lp_arena scratch;
    light_pass passes[2]; /* the jo_points are second */
} lighting;

/* Release it whether or not this succeeds. A back end is always set up for the first pass, which then holds its world.
 */
static bool read_light(lighting *job, int pass_count, const lp_level *level, const lp_settings *settings,
                       const lp_control *control, const lp_place places[], size_t count, lp_reading readings[],
                       lp_error *error) {
    for (int i = 0; i < pass_count; i++) {
        light_pass *pass = &job->passes[i];
        lp_settings used = *settings;
        used.quantity = LP_ILLUMINANCE;
        used.bounces = i ? 0 : used.bounces;
        pass->is_jo_points = i;
        if (!plan_pass(&job->scratch, level->scene, used.backend || used.bounces == 0, pass, error) ||
            ((pass->is_lit || (used.backend && !i)) &&
             !lp_create_renderer(&pass->scene, &used, &pass->renderer, error)) ||
            (pass->is_lit && !read_pass(level, pass, control, places, count, readings, error))) {
            return false;
        }
    }
    return true;
}

static void release_lighting(lighting *job) {
    lp_release_renderer(&job->passes[0].renderer);
    lp_release_renderer(&job->passes[1].renderer);
    lp_release_arena(&job->scratch);
}

static void turn_into_steps(double white, lp_reading readings[], size_t count) {
    const double steps_per_lux = LP_NEUTRAL_STEP / (LP_PI * white);
    for (size_t i = 0; i < count; i++) {
        readings[i].value = lp_rgb_scale(readings[i].value, steps_per_lux);
        readings[i].standard_error *= steps_per_lux;
    }
}

bool lp_light_places(const lp_stage *stage, const lp_settings *settings, const lp_control *control,
                     const lp_place places[], size_t count, lp_reading readings[], lp_error *error) {
    lighting job = {0};
    const bool is_done = read_light(&job, 2, &stage->level, settings, control, places, count, readings, error);
    release_lighting(&job);
    turn_into_steps(stage->white, readings, count);
    return is_done;
}

bool lp_stage_level(lp_arena *arena, const lp_scene *scene, int threads, lp_stage *stage, lp_error *error) {
    *stage = (lp_stage){.white = scene->image.white};
    for (size_t i = 0; i < scene->light_count && stage->white == 0; i++) {
        stage->white = scene->lights[i].type == LP_JO_POINT;
    }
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
    lighting job = {0};
    lp_place *places = LP_NEW(&job.scratch, lp_place, count, error);
    lp_reading *readings = LP_NEW(&job.scratch, lp_reading, count, error);
    *lit = (lp_lit_level){.tables = LP_NEW(arena, sp_gouraud_table, level->polygon_count, error),
                          .steps = LP_NEW(arena, lp_rgb, count, error)};
    for (size_t i = 0; places && i < count; i++) {
        places[i] = lp_corner_place(i / 4, (int)(i % 4));
    }
    bool is_done = places && readings && lit->tables && lit->steps &&
                   read_light(&job, has_library ? 1 : 2, level, settings, control, places, count, readings, error) &&
                   (stage->white > 0 || choose_white(&job.scratch, readings, count, &stage->white, error));
    if (is_done) {
        turn_into_steps(stage->white, readings, count);
        fill_tables(level->scene, readings, count, lit);
    }
    if (is_done && settings->backend) {
        void *state = lp_backend_state(&job.passes[0].renderer);
        is_done = !has_library || lp_run_library(arena, state, level, stage->white, lit->tables, &lit->library, error);
        settings->backend->get_status(state, &lit->status);
    }
    release_lighting(&job);
    return is_done;
}
