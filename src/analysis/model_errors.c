#include "analysis/model_errors.h"

#include <omp.h>
#include <string.h>

#include "scene/lights.h"
#include "scene/simplify.h"

enum {
    TEST_WITHOUT_SHADOWS = LP_SIDE_COUNT, /* a third renderer, for lights that trace their own */
    RENDERER_COUNT,
    GROUPS_PER_TASK = 4,
    TASKS_PER_WAVE = 256, /* their tallies are then added in order, so that threads change nothing */
    LONGEST_RUN = 256,    /* samples between looks at Ctrl-C */
    LONGEST_PILOT = 8,
    SAMPLES_PER_PLACE = 4,   /* in each half, on average, if there is noise enough */
    LEAST_BUDGET = 256,      /* samples in each half, however few the places */
    FEW_LIGHTS = 16,         /* more of them share the budget */
    MOST_BUDGETS = 64,       /* for one group */
    PLACES_FOR_LIGHTS = 4096 /* their product, by default */
};

static const double PILOT_SHARE = 0.1; /* of the time, for the progress bar */

/* The sites of one account. */
typedef struct group {
    double light;                     /* the pilot's mean */
    double deviations[LP_SIDE_COUNT]; /* of one sample, in the pilot */
    int samples[LP_SIDE_COUNT];       /* in each half */
} group;

typedef struct survey {
    lp_arena scratch;
    const lp_settings *settings;
    const lp_control *control;
    const lp_model_sensors *sensors; /* or null for pixels */
    lp_image *pictures[LP_SHADOWING_COUNT][LP_SIDE_COUNT];
    lp_scene shadowless;
    lp_renderer renderers[RENDERER_COUNT];
    bool is_random;
    int width, height;
    size_t rows; /* of an account; one more follows for the whole */
    size_t group_count;
    group *groups;
    int place_count;
    lp_account_row *accounts; /* for each thread: each half of each renderer */
    lp_model_tally *tallies;  /* for each task of a wave, and then for all */
} survey;

typedef void group_task(const survey *job, size_t number, lp_model_tally tallies[]);

static int count_across(const survey *job) {
    return (job->width + LP_ACCOUNT_SIDE - 1) / LP_ACCOUNT_SIDE;
}

static lp_account_run start_run(const survey *job, size_t number) {
    return (lp_account_run){.column = (int)(number % (size_t)count_across(job)) * LP_ACCOUNT_SIDE,
                            .row = (int)(number / (size_t)count_across(job)) * LP_ACCOUNT_SIDE,
                            .place_count = job->place_count,
                            .sensors = job->sensors ? &job->sensors->sensors[number * LP_ACCOUNT_SITES] : NULL};
}

/* The number of a pixel or a sensor, or -1 past their end. */
static ptrdiff_t find_site(const survey *job, size_t number, int site) {
    const lp_account_run run = start_run(job, number);
    const int column = run.column + site % LP_ACCOUNT_SIDE, row = run.row + site / LP_ACCOUNT_SIDE;
    const ptrdiff_t index = (ptrdiff_t)row * job->width + column;
    const bool is_inside =
        job->sensors ? (size_t)index < job->sensors->count : column < job->width && row < job->height;
    return is_inside ? index : -1;
}

static void add_row(lp_account_row *whole, const lp_account_row *part, double factor) {
    for (int i = 0; i < 3 * LP_SHADOWING_COUNT; i++) {
        for (int site = 0; site < LP_ACCOUNT_SITES; site++) {
            whole->sums[i / 3][i % 3][site] += factor * part->sums[i / 3][i % 3][site];
        }
    }
}

static lp_account_row *fill_account(const survey *job, size_t number, int renderer, uint32_t scrambling, int samples) {
    const int thread = omp_get_thread_num();
    const size_t place = ((size_t)thread * RENDERER_COUNT + (size_t)renderer) * LP_HALVES + scrambling % LP_HALVES;
    lp_account_row *account = memset(&job->accounts[place * (job->rows + 1)], 0, (job->rows + 1) * sizeof *account);
    lp_account_run run = start_run(job, number);
    run.scrambling = scrambling;
    for (; run.first_sample < samples && !lp_is_interrupted(job->control); run.first_sample += run.sample_count) {
        run.sample_count = samples - run.first_sample < LONGEST_RUN ? samples - run.first_sample : LONGEST_RUN;
        lp_trace_account(&job->renderers[renderer], thread, &run, account);
    }
    return account;
}

/* What the camera sees of the lights is kept out of the whole, where a sun's disc would dwarf all else. */
static const lp_account_row *find_seen(const survey *job, const lp_account_row account[]) {
    return &account[job->rows - LP_EXTRA_ROWS + LP_SEEN_ROW];
}

static const lp_account_row *sample_half(const survey *job, size_t number, int side, uint32_t scrambling, int samples) {
    lp_account_row *account = fill_account(job, number, side, scrambling, samples);
    const lp_account_row *shadowless = side == LP_TEST && job->renderers[TEST_WITHOUT_SHADOWS].world
                                           ? fill_account(job, number, TEST_WITHOUT_SHADOWS, scrambling, samples)
                                           : NULL;
    for (size_t row = 0; row < job->rows; row++) {
        if (shadowless) {
            memcpy(account[row].sums[LP_UNSHADOWED], shadowless[row].sums[LP_UNSHADOWED], sizeof *account->sums);
        }
        add_row(&account[job->rows], &account[row], &account[row] != find_seen(job, account));
    }
    if (job->sensors) {
        add_row(&account[job->rows], &job->sensors->others[side][number], samples);
    }
    return account;
}

/* The samples that an average group may take in each half. */
static double find_budget(const survey *job) {
    const double least = job->sensors ? job->settings->samples : isfinite(job->settings->time_limit) ? 0 : LEAST_BUDGET;
    const double whole = fmax(SAMPLES_PER_PLACE * (double)job->place_count, least);
    return fmax(whole / fmax((double)job->rows / FEW_LIGHTS, 1), job->place_count);
}

static int count_pilot(const survey *job) {
    return (int)fmin(ceil(find_budget(job) / SAMPLES_PER_PLACE), LONGEST_PILOT);
}

static void run_pilot(const survey *job, size_t number, lp_model_tally tallies[]) {
    (void)tallies;
    const int samples = count_pilot(job);
    const double values = 3 * LP_ACCOUNT_SITES * LP_SHADOWING_COUNT;
    group *sites = memset(&job->groups[number], 0, sizeof *sites);
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        const lp_account_row *one = &sample_half(job, number, side, LP_HALVES, samples)[job->rows];
        const lp_account_row *other = &sample_half(job, number, side, LP_HALVES + 1, samples)[job->rows];
        double squares = 0;
        for (int i = 0; i < 3 * LP_SHADOWING_COUNT; i++) {
            for (int site = 0; site < LP_ACCOUNT_SITES; site++) {
                const double sum = one->sums[i / 3][i % 3][site], gap = sum - other->sums[i / 3][i % 3][site];
                squares += gap * gap;
                sites->light += side == LP_REFERENCE ? sum / (values * samples) : 0;
            }
        }
        sites->deviations[side] = sqrt(squares / (2 * values * samples));
    }
}

/* In proportion to the noise, which leaves the least of it. Each place gets as many as any other. */
static void share_out_samples(const survey *job, int side) {
    double light = 0;
    double deviation = 0;
    for (const group *sites = job->groups; sites < job->groups + job->group_count; sites++) {
        light += sites->light / (double)job->group_count;
        deviation += sites->deviations[side] / (double)job->group_count;
    }
    const double budget = find_budget(job);
    const double mean = fmin(pow(deviation / (job->settings->precision * light), 2) / LP_HALVES, budget);
    for (group *sites = job->groups; sites < job->groups + job->group_count; sites++) {
        const double share = deviation > 0 ? fmin(sites->deviations[side] / deviation, MOST_BUDGETS) : 0;
        const double wanted = fmax(mean * share, job->is_random ? count_pilot(job) : 1);
        for (sites->samples[side] = job->place_count;
             sites->samples[side] * sqrt(2) < wanted && sites->samples[side] <= LP_MAX_SAMPLES / 2;) {
            sites->samples[side] *= 2;
        }
    }
}

static void store_pixel(const survey *job, const lp_model_estimates *estimates, int site, ptrdiff_t pixel) {
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        for (int i = 0; i < 3 * LP_SHADOWING_COUNT; i++) {
            double sum = 0;
            for (int half = 0; half < LP_HALVES; half++) {
                const lp_account_row *account = estimates->accounts[side][half];
                sum += account[job->rows].sums[i / 3][i % 3][site] + find_seen(job, account)->sums[i / 3][i % 3][site];
            }
            job->pictures[i / 3][side]->rgb[3 * pixel + i % 3] = (float)(sum * estimates->scales[side] / LP_HALVES);
        }
    }
}

static void measure_group(const survey *job, size_t number, lp_model_tally tallies[]) {
    lp_model_estimates estimates = {.ceilings = {INFINITY, INFINITY, INFINITY}};
    if (job->sensors) {
        memcpy(estimates.ceilings, job->sensors->ceilings, sizeof estimates.ceilings);
    }
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        const int samples = job->groups[number].samples[side];
        estimates.accounts[side][0] = sample_half(job, number, side, 0, samples);
        estimates.accounts[side][1] =
            job->is_random ? sample_half(job, number, side, 1, samples) : estimates.accounts[side][0];
        estimates.scales[side] = (job->sensors ? job->sensors->units_per_lux : 1) / samples;
    }
    unsigned sites = 0;
    for (int site = 0; site < LP_ACCOUNT_SITES; site++) {
        const ptrdiff_t index = find_site(job, number, site);
        sites |= (unsigned)(index >= 0) << site;
        if (index >= 0 && !job->sensors) {
            store_pixel(job, &estimates, site, index);
        }
    }
    lp_shadow_errors of_pixels = {0};
    lp_shadow_errors *all_shadows = job->sensors ? &job->sensors->shadows[number] : &of_pixels;
    for (size_t row = 0; row < job->rows; row++) {
        const lp_shadow_errors shadows = lp_find_shadow_errors(&estimates, row, all_shadows);
        lp_tally_sites(&tallies[row], &estimates, row, &shadows, sites);
    }
    lp_tally_sites(&tallies[job->rows], &estimates, job->rows, all_shadows, sites);
}

static lp_model_tally *find_totals(const survey *job) {
    return &job->tallies[TASKS_PER_WAVE * (job->rows + 1)];
}

static void visit_groups(const survey *job, group_task *visit, double share_before, double share_after) {
    const size_t stride = job->rows + 1;
    const lp_control *control = job->control;
    memset(find_totals(job), 0, stride * sizeof *job->tallies);
    for (size_t first = 0; first < job->group_count; first += (size_t)TASKS_PER_WAVE * GROUPS_PER_TASK) {
        memset(job->tallies, 0, TASKS_PER_WAVE * stride * sizeof *job->tallies);
#pragma omp parallel for schedule(dynamic) num_threads(job->settings->threads)
        for (size_t task = 0; task < TASKS_PER_WAVE; task++) {
            const size_t start = first + task * GROUPS_PER_TASK;
            for (size_t i = start; i < start + GROUPS_PER_TASK && i < job->group_count && !lp_is_interrupted(control);
                 i++) {
                visit(job, i, &job->tallies[task * stride]);
                if (omp_get_thread_num() == 0 && control->report_progress) {
                    const double share = (double)(i + 1) / (double)job->group_count;
                    control->report_progress(control->context, share_before + (share_after - share_before) * share);
                }
            }
        }
        for (size_t i = 0; i < TASKS_PER_WAVE * stride; i++) {
            lp_join_tallies(&find_totals(job)[i % stride], &job->tallies[i]);
        }
    }
}

static void run_survey(void *context, int place_count) {
    survey *job = context;
    job->place_count = place_count;
    if (job->is_random) {
        visit_groups(job, run_pilot, 0, PILOT_SHARE);
    }
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        share_out_samples(job, side);
    }
    visit_groups(job, measure_group, job->is_random ? PILOT_SHARE : 0, 1);
}

static bool is_random(const lp_scene *scene) {
    bool is_found = false;
    for (size_t i = 0; i < scene->light_count; i++) {
        is_found |= lp_light_has_size(&scene->lights[i]);
    }
    for (size_t i = 0; i < scene->shape_count; i++) {
        const lp_material_type type = scene->materials[scene->shapes[i].material].type;
        is_found |= type == LP_EMISSIVE || type == LP_RADIANCE;
    }
    return is_found;
}

static bool create_renderers(survey *job, const lp_scene *scene, lp_error *error) {
    lp_settings settings = *job->settings;
    settings.quantity = job->sensors ? LP_ILLUMINANCE : settings.quantity;
    lp_settings exact = settings;
    exact.backend = NULL;
    exact.estimator = LP_TUNED;
    bool traces_own_shadows = false;
    for (size_t i = 0; i < scene->light_count; i++) {
        traces_own_shadows |= scene->lights[i].type == LP_JO_POINT && scene->lights[i].shadows;
    }
    return lp_create_renderer(scene, &settings, &job->renderers[LP_TEST], error) &&
           lp_create_renderer(scene, &exact, &job->renderers[LP_REFERENCE], error) &&
           (!traces_own_shadows ||
            (lp_switch_off_shadows(&job->scratch, scene, &job->shadowless, error) &&
             lp_create_renderer(&job->shadowless, &settings, &job->renderers[TEST_WITHOUT_SHADOWS], error)));
}

static bool begin_survey(survey *job, const lp_scene *scene, lp_error *error) {
    job->is_random = is_random(scene);
    job->rows = scene->light_count + LP_EXTRA_ROWS;
    job->group_count = (size_t)count_across(job) * (size_t)((job->height + LP_ACCOUNT_SIDE - 1) / LP_ACCOUNT_SIDE);
    const size_t account_count = (size_t)job->settings->threads * RENDERER_COUNT * LP_HALVES;
    return create_renderers(job, scene, error) &&
           (job->groups = LP_NEW(&job->scratch, group, job->group_count, error)) &&
           (job->accounts = LP_NEW(&job->scratch, lp_account_row, account_count * (job->rows + 1), error)) &&
           (job->tallies = LP_NEW(&job->scratch, lp_model_tally, (TASKS_PER_WAVE + 1) * (job->rows + 1), error));
}

static bool conclude(lp_arena *arena, const survey *job, size_t site_count, lp_model_errors *errors, lp_error *error) {
    errors->lights = LP_NEW(arena, lp_model_blame, job->rows, error);
    for (size_t row = 0; errors->lights && row < job->rows; row++) {
        errors->lights[row] = lp_conclude_tally(&find_totals(job)[row], site_count);
    }
    errors->whole = lp_conclude_tally(&find_totals(job)[job->rows], site_count);
    double samples = 0;
    for (size_t i = 0; i < job->group_count; i++) {
        samples += job->groups[i].samples[LP_REFERENCE];
    }
    errors->reference_samples = samples * (job->is_random ? LP_HALVES : 1) / (double)job->group_count;
    bool is_sound = errors->lights != NULL;
    for (const lp_renderer *renderer = job->renderers; renderer < job->renderers + RENDERER_COUNT; renderer++) {
        is_sound = is_sound && (!renderer->world || lp_report_faults(renderer, error));
    }
    return is_sound;
}

static void end_survey(survey *job) {
    for (int i = 0; i < RENDERER_COUNT; i++) {
        lp_release_renderer(&job->renderers[i]);
    }
    lp_release_arena(&job->scratch);
}

int lp_choose_place_count(const lp_scene *scene) {
    return (int)fmin(scene->render.samples, fmax(PLACES_FOR_LIGHTS / ((double)scene->light_count + 1), 4));
}

bool lp_find_model_errors(lp_arena *arena, const lp_scene *scene, const lp_settings *settings,
                          const lp_control *control, lp_attribution *pictures, lp_model_errors *errors,
                          lp_error *error) {
    survey job = {.settings = settings,
                  .control = control,
                  .pictures = {{&pictures->reference, &pictures->test},
                               {&errors->unshadowed[LP_REFERENCE], &errors->unshadowed[LP_TEST]}},
                  .width = scene->image.width,
                  .height = scene->image.height};
    bool is_done = begin_survey(&job, scene, error);
    for (int i = 0; is_done && i < LP_SHADOWING_COUNT * LP_SIDE_COUNT; i++) {
        is_done = lp_create_image(arena, job.width, job.height, job.pictures[i / 2][i % 2], error);
    }
    if (is_done) {
        pictures->samples = lp_sample_in_time(settings, control, run_survey, &job);
        settings->backend->get_status(lp_backend_state(&job.renderers[LP_TEST]), &pictures->status);
        is_done = conclude(arena, &job, lp_count_pixels(&pictures->test), errors, error);
    }
    end_survey(&job);
    return is_done;
}

/* They stand in a picture that is one account wide. */
bool lp_find_errors_at_sensors(lp_arena *arena, const lp_scene *scene, const lp_settings *settings,
                               const lp_control *control, const lp_model_sensors *sensors, lp_model_errors *errors,
                               lp_error *error) {
    survey job = {.settings = settings,
                  .control = control,
                  .sensors = sensors,
                  .width = LP_ACCOUNT_SIDE,
                  .height = (int)((sensors->count + LP_ACCOUNT_SIDE - 1) / LP_ACCOUNT_SIDE)};
    bool is_done = begin_survey(&job, scene, error);
    if (is_done) {
        run_survey(&job, 1);
        is_done = conclude(arena, &job, sensors->count, errors, error);
    }
    end_survey(&job);
    return is_done;
}
