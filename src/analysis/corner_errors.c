/* A jo_point reaches the tables by a way of its own, so each is read from those. All other lights share one survey. */
#include "analysis/corner_errors.h"
#include "scene/simplify.h"

typedef struct corner_survey {
    lp_arena scratch;
    const lp_stage *stage;
    const lp_settings *settings;
    const lp_control *control;
    lp_model_sensors corners;
    size_t account_count;
    lp_account_row *jo_light[LP_SIDE_COUNT]; /* lux */
} corner_survey;

/* What a table has beyond the rounded steps is from Jo Engine's own arithmetic. */
static void copy_corners(const corner_survey *job, const lp_lit_level *lit, int side, lp_shadowing shadowing) {
    const lp_scene *scene = job->stage->level.scene;
    for (size_t i = 0; i < 3 * job->corners.count; i++) {
        const size_t corner = i / 3;
        const int channel = (int)(i % 3);
        const double exact = lp_exact_entry(scene, lit->steps[corner], channel);
        const double entry = lp_entry_channel(lit->tables[corner / 4].corners[corner % 4], channel);
        job->jo_light[side][corner / LP_ACCOUNT_SITES].sums[shadowing][channel][corner % LP_ACCOUNT_SITES] =
            (exact + (entry - round(exact)) - scene->saturn.baked[channel]) / job->corners.units_per_lux;
    }
}

static bool read_jo_points(const corner_survey *job, lp_light lights[], size_t count, lp_error *error) {
    lp_arena scratch = {0};
    lp_scene scenes[LP_SHADOWING_COUNT] = {*job->stage->level.scene};
    scenes->lights = lights;
    scenes->light_count = count;
    /* Emissive shapes would light the level too. */
    scenes->materials = LP_NEW(&scratch, lp_material, scenes->material_count, error);
    bool is_done = scenes->materials && lp_switch_off_shadows(&scratch, scenes, &scenes[LP_UNSHADOWED], error);
    for (int i = 0; is_done && i < LP_SIDE_COUNT * LP_SHADOWING_COUNT; i++) {
        const int side = i / LP_SHADOWING_COUNT;
        lp_stage stage = *job->stage;
        stage.level.scene = &scenes[i % LP_SHADOWING_COUNT];
        lp_settings settings = *job->settings;
        settings.backend = side == LP_TEST ? settings.backend : NULL;
        lp_lit_level lit;
        is_done = lp_light_level(&scratch, &stage, &settings, job->control, &lit, error);
        if (is_done) {
            copy_corners(job, &lit, side, (lp_shadowing)(i % LP_SHADOWING_COUNT));
        }
    }
    lp_release_arena(&scratch);
    return is_done;
}

static lp_model_blame blame_jo_point(const corner_survey *job) {
    lp_model_tally tally = {0};
    for (size_t i = 0; i < job->account_count; i++) {
        const lp_account_row *reference = &job->jo_light[LP_REFERENCE][i], *test = &job->jo_light[LP_TEST][i];
        const lp_model_estimates estimates = {{{reference, reference}, {test, test}},
                                              {job->corners.units_per_lux, job->corners.units_per_lux},
                                              {INFINITY, INFINITY, INFINITY}};
        const lp_shadow_errors shadows = lp_find_shadow_errors(&estimates, 0, &job->corners.shadows[i]);
        lp_tally_sites(&tally, &estimates, 0, &shadows, LP_ALL_SITES);
    }
    return lp_conclude_tally(&tally, job->corners.count);
}

static bool place_corners(corner_survey *job, lp_error *error) {
    const lp_level *level = &job->stage->level;
    const size_t count = 4 * level->polygon_count;
    job->account_count = (count + LP_ACCOUNT_SITES - 1) / LP_ACCOUNT_SITES;
    lp_sensor *sensors = LP_NEW(&job->scratch, lp_sensor, job->account_count * LP_ACCOUNT_SITES, error);
    for (size_t i = 0; sensors && i < job->account_count * LP_ACCOUNT_SITES; i++) {
        sensors[i] = lp_sensor_at(level, NULL, lp_corner_place(i % count / 4, (int)(i % 4)));
    }
    job->corners = (lp_model_sensors){count, sensors, .units_per_lux = lp_steps_per_lux(job->stage->white)};
    for (int channel = 0; channel < 3; channel++) {
        job->corners.ceilings[channel] = LP_TOP_STEP - level->scene->saturn.baked[channel];
    }
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        job->corners.others[side] = job->jo_light[side] =
            LP_NEW(&job->scratch, lp_account_row, job->account_count, error);
    }
    job->corners.shadows = LP_NEW(&job->scratch, lp_shadow_errors, job->account_count, error);
    return sensors && job->corners.shadows && job->jo_light[LP_REFERENCE] && job->jo_light[LP_TEST];
}

bool lp_find_corner_errors(lp_arena *arena, const lp_stage *stage, const lp_settings *settings,
                           const lp_control *control, lp_model_errors *errors, double (*shadow_errors)[3],
                           lp_error *error) {
    corner_survey job = {.stage = stage, .settings = settings, .control = control};
    const lp_scene *scene = stage->level.scene;
    lp_scene others = *scene;
    others.lights = LP_NEW(&job.scratch, lp_light, scene->light_count, error);
    lp_light *jo_points = LP_NEW(&job.scratch, lp_light, scene->light_count, error);
    lp_model_blame *blames = LP_NEW(arena, lp_model_blame, scene->light_count + LP_EXTRA_ROWS, error);
    bool is_done = others.lights && jo_points && blames && place_corners(&job, error);
    size_t jo_count = others.light_count = 0;
    for (size_t i = 0; is_done && i < scene->light_count; i++) {
        const bool is_jo_point = scene->lights[i].type == LP_JO_POINT;
        *(is_jo_point ? &jo_points[jo_count++] : &others.lights[others.light_count++]) = scene->lights[i];
        if (is_jo_point && !lp_is_interrupted(control)) {
            is_done = read_jo_points(&job, &scene->lights[i], 1, error);
            blames[i] = blame_jo_point(&job);
        }
    }
    is_done = is_done && (jo_count < 2 || read_jo_points(&job, jo_points, jo_count, error)) &&
              lp_find_errors_at_sensors(&job.scratch, &others, settings, control, &job.corners, errors, error);
    for (size_t row = 0, next = 0; is_done && row < scene->light_count + LP_EXTRA_ROWS; row++) {
        if (row >= scene->light_count || scene->lights[row].type != LP_JO_POINT) {
            blames[row] = errors->lights[next++];
        }
    }
    for (size_t i = 0; is_done && i < 3 * job.corners.count; i++) {
        const lp_shadow_errors *shadows = &job.corners.shadows[i / 3 / LP_ACCOUNT_SITES];
        const size_t site = i / 3 % LP_ACCOUNT_SITES;
        shadow_errors[i / 3][i % 3] = (shadows->values[0][i % 3][site] + shadows->values[1][i % 3][site]) / LP_HALVES;
    }
    errors->lights = blames;
    lp_release_arena(&job.scratch);
    return is_done;
}
