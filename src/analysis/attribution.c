#include "analysis/attribution.h"

#include <omp.h>
#include <string.h>

enum {
    ORIGINAL,
    ROUNDED,
    TESTED,
    SIDE_COUNT,
    PIXELS_PER_TASK = 64,
    TASKS_PER_WAVE = 256 /* their tallies are then added in order, so that threads change nothing */
};

/* Sums over pixels. */
typedef struct tally {
    double light;
    struct {
        double squares, largest, sum;
    } causes[LP_CAUSE_COUNT];
    size_t flipped_pixels, flipped_hit_pixels, flipped_shadow_pixels;
} tally;

/* Sums over the samples of one pixel. */
typedef struct pixel_account {
    double light[3];
    double errors[LP_CAUSE_COUNT][3];
    bool has_flipped_hit, has_flipped_shadow;
} pixel_account;

typedef struct workspace {
    lp_run_detail details[SIDE_COUNT];
    pixel_account *accounts; /* for each row of shares */
} workspace;

typedef struct comparison {
    lp_renderer renderers[SIDE_COUNT];
    const lp_control *control;
    size_t rows; /* of shares */
    int threads, samples;
    workspace *workspaces; /* for each thread */
    tally *tallies;        /* for each task of a wave and then for all: one for each row, then one for the whole */
    lp_attribution *result;
} comparison;

static void account_for_run(const workspace *space, size_t row, int sample_count, pixel_account *account) {
    for (int i = 0; i < sample_count; i++) {
        const lp_share *original = &space->details[ORIGINAL].shares[row][i];
        const lp_share *rounded = &space->details[ROUNDED].shares[row][i];
        const lp_share *tested = &space->details[TESTED].shares[row][i];
        const bool hit_flipped = space->details[ROUNDED].sights[i] != space->details[TESTED].sights[i];
        /* A side that found no light to send traced no shadow ray, and so has no answer to differ from. */
        const bool shadow_flipped = (rounded->is_blocked && tested->rgb[0] + tested->rgb[1] + tested->rgb[2] > 0) ||
                                    (tested->is_blocked && rounded->rgb[0] + rounded->rgb[1] + rounded->rgb[2] > 0);
        const lp_cause cause = hit_flipped || shadow_flipped ? LP_CAUSE_VISIBILITY : LP_CAUSE_ARITHMETIC;
        for (int channel = 0; channel < 3; channel++) {
            account->light[channel] += original->rgb[channel];
            account->errors[LP_CAUSE_INPUTS][channel] += (double)rounded->rgb[channel] - original->rgb[channel];
            account->errors[cause][channel] += (double)tested->rgb[channel] - rounded->rgb[channel];
        }
        account->has_flipped_hit |= hit_flipped;
        account->has_flipped_shadow |= shadow_flipped && !hit_flipped;
    }
}

static void add_to_tally(tally *sums, pixel_account *account, int samples) {
    for (int channel = 0; channel < 3; channel++) {
        sums->light += account->light[channel] / samples;
        for (lp_cause cause = 0; cause < LP_CAUSE_COUNT; cause++) {
            account->errors[LP_CAUSE_ALL][channel] += cause < LP_CAUSE_ALL ? account->errors[cause][channel] : 0;
            const double error = account->errors[cause][channel] / samples;
            sums->causes[cause].squares += error * error;
            sums->causes[cause].largest = lp_greater(sums->causes[cause].largest, fabs(error));
            sums->causes[cause].sum += error;
        }
    }
    sums->flipped_pixels += account->has_flipped_hit || account->has_flipped_shadow;
    sums->flipped_hit_pixels += account->has_flipped_hit;
    sums->flipped_shadow_pixels += account->has_flipped_shadow;
}

static void join_accounts(pixel_account *whole, const pixel_account *part) {
    for (int channel = 0; channel < 3; channel++) {
        whole->light[channel] += part->light[channel];
        for (lp_cause cause = 0; cause < LP_CAUSE_ALL; cause++) {
            whole->errors[cause][channel] += part->errors[cause][channel];
        }
    }
    whole->has_flipped_hit |= part->has_flipped_hit;
    whole->has_flipped_shadow |= part->has_flipped_shadow;
}

static void join_tallies(tally *whole, const tally *part) {
    whole->light += part->light;
    for (lp_cause cause = 0; cause < LP_CAUSE_COUNT; cause++) {
        whole->causes[cause].squares += part->causes[cause].squares;
        whole->causes[cause].largest = lp_greater(whole->causes[cause].largest, part->causes[cause].largest);
        whole->causes[cause].sum += part->causes[cause].sum;
    }
    whole->flipped_pixels += part->flipped_pixels;
    whole->flipped_hit_pixels += part->flipped_hit_pixels;
    whole->flipped_shadow_pixels += part->flipped_shadow_pixels;
}

static void store_mean(lp_image *image, size_t pixel, lp_rgb sum, int samples) {
    const float mean[3] = {(float)(sum.r / samples), (float)(sum.g / samples), (float)(sum.b / samples)};
    memcpy(&image->rgb[3 * pixel], mean, sizeof mean);
}

static void compare_pixel(const comparison *job, size_t pixel, tally tallies[]) {
    const int thread = omp_get_thread_num();
    const size_t width = (size_t)job->result->reference.width;
    workspace *space = &job->workspaces[thread];
    memset(space->accounts, 0, job->rows * sizeof *space->accounts);
    lp_rgb sums[SIDE_COUNT] = {0};
    for (int first = 0; first < job->samples; first += LP_LONGEST_RUN) {
        const lp_run run = {(int)(pixel % width), (int)(pixel / width), NULL, first,
                            (int)fmin(job->samples - first, LP_LONGEST_RUN)};
        for (int side = 0; side < SIDE_COUNT; side++) {
            sums[side] =
                lp_rgb_add(sums[side], lp_trace_run(&job->renderers[side], thread, &run, &space->details[side]));
        }
        for (size_t row = 0; row < job->rows; row++) {
            account_for_run(space, row, run.sample_count, &space->accounts[row]);
        }
    }
    pixel_account whole = {0};
    for (size_t row = 0; row < job->rows; row++) {
        join_accounts(&whole, &space->accounts[row]);
        add_to_tally(&tallies[row], &space->accounts[row], job->samples);
    }
    add_to_tally(&tallies[job->rows], &whole, job->samples);
    store_mean(&job->result->reference, pixel, sums[ORIGINAL], job->samples);
    store_mean(&job->result->test, pixel, sums[TESTED], job->samples);
}

static void compare_pixels(void *context, int samples) {
    comparison *job = context;
    const lp_control *control = job->control;
    job->samples = samples;
    const size_t pixel_count = lp_count_pixels(&job->result->reference);
    const size_t stride = job->rows + 1;
    tally *totals = memset(&job->tallies[TASKS_PER_WAVE * stride], 0, stride * sizeof *totals);
    for (size_t first = 0; first < pixel_count; first += (size_t)TASKS_PER_WAVE * PIXELS_PER_TASK) {
        memset(job->tallies, 0, TASKS_PER_WAVE * stride * sizeof *job->tallies);
#pragma omp parallel for schedule(dynamic) num_threads(job->threads)
        for (size_t task = 0; task < TASKS_PER_WAVE; task++) {
            const size_t start = first + task * PIXELS_PER_TASK;
            for (size_t pixel = start;
                 pixel < start + PIXELS_PER_TASK && pixel < pixel_count && !lp_is_interrupted(control); pixel++) {
                compare_pixel(job, pixel, &job->tallies[task * stride]);
                if (omp_get_thread_num() == 0 && control->report_progress) {
                    control->report_progress(control->context, (double)(pixel + 1) / (double)pixel_count);
                }
            }
        }
        for (size_t i = 0; i < TASKS_PER_WAVE * stride; i++) {
            join_tallies(&totals[i % stride], &job->tallies[i]);
        }
    }
}

int lp_sample_in_time(const lp_settings *settings, const lp_control *control, void (*try_with)(void *job, int samples),
                      void *job) {
    const double deadline = omp_get_wtime() + settings->time_limit;
    for (int samples = isfinite(deadline) ? 1 : settings->samples;;) {
        const double start = omp_get_wtime();
        try_with(job, samples);
        const double affordable = samples * (deadline - omp_get_wtime()) / (omp_get_wtime() - start);
        const int next = (int)fmax(fmin(fmin(affordable, 16.0 * samples), settings->samples), 0);
        if (next <= samples || lp_is_interrupted(control)) {
            return samples;
        }
        samples = next;
    }
}

static lp_blame assign_blame(const tally *sums, size_t pixel_count) {
    const double values = 3 * (double)pixel_count;
    lp_blame blame = {.mean = sums->light / values, .flipped_pixels = sums->flipped_pixels};
    for (lp_cause cause = 0; cause < LP_CAUSE_COUNT; cause++) {
        blame.causes[cause] = (lp_error_size){sqrt(sums->causes[cause].squares / values), sums->causes[cause].largest,
                                              sums->causes[cause].sum / values};
    }
    return blame;
}

static bool allocate_workspaces(lp_arena *arena, comparison *job, lp_error *error) {
    job->workspaces = LP_NEW(arena, workspace, (size_t)job->threads, error);
    job->tallies = LP_NEW(arena, tally, (TASKS_PER_WAVE + 1) * (job->rows + 1), error);
    bool is_ready = job->workspaces && job->tallies;
    for (int thread = 0; is_ready && thread < job->threads; thread++) {
        workspace *space = &job->workspaces[thread];
        is_ready = (space->accounts = LP_NEW(arena, pixel_account, job->rows, error)) != NULL;
        for (lp_run_detail *detail = space->details; is_ready && detail < space->details + SIDE_COUNT; detail++) {
            is_ready = (detail->shares = lp_allocate(arena, job->rows, sizeof *detail->shares, error)) != NULL;
        }
    }
    return is_ready;
}

bool lp_attribute_errors(lp_arena *arena, const lp_scene *scene, const lp_settings *settings, const lp_control *control,
                         lp_attribution *result, lp_error *error) {
    comparison job = {
        .control = control, .rows = scene->light_count + 1, .threads = settings->threads, .result = result};
    *result = (lp_attribution){.lights = LP_NEW(arena, lp_blame, job.rows, error)};
    lp_settings plain = *settings;
    plain.backend = NULL;
    plain.estimator = LP_PLAIN;
    plain.bounces = 0;
    lp_arena scratch = {0};
    lp_scene rounded = {0};
    const bool is_ready = result->lights && lp_create_renderer(scene, settings, &job.renderers[TESTED], error) &&
                          settings->backend->round_scene(lp_backend_state(&job.renderers[TESTED]), &rounded, error) &&
                          lp_create_renderer(&rounded, &plain, &job.renderers[ROUNDED], error) &&
                          lp_create_renderer(scene, &plain, &job.renderers[ORIGINAL], error) &&
                          lp_create_image(arena, scene->image.width, scene->image.height, &result->reference, error) &&
                          lp_create_image(arena, scene->image.width, scene->image.height, &result->test, error) &&
                          allocate_workspaces(&scratch, &job, error);
    if (is_ready) {
        result->samples = lp_sample_in_time(settings, control, compare_pixels, &job);
        const tally *totals = &job.tallies[TASKS_PER_WAVE * (job.rows + 1)];
        for (size_t row = 0; row < job.rows; row++) {
            result->lights[row] = assign_blame(&totals[row], lp_count_pixels(&result->reference));
        }
        result->whole = assign_blame(&totals[job.rows], lp_count_pixels(&result->reference));
        result->flipped_hit_pixels = totals[job.rows].flipped_hit_pixels;
        result->flipped_shadow_pixels = totals[job.rows].flipped_shadow_pixels;
        settings->backend->get_status(lp_backend_state(&job.renderers[TESTED]), &result->status);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        lp_release_renderer(&job.renderers[side]);
    }
    lp_release_scene(&rounded);
    lp_release_arena(&scratch);
    return is_ready;
}
