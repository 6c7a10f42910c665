/* Runs a film's passes. The leader alone keeps the film and its checkpoints; other ranks send it their tiles' sums. */
#include <assert.h>
#include <omp.h>
#include <stdlib.h>

#include "render/film.h"

/* What the leader tells the others before each pass. */
typedef struct agenda {
    int before, after;
    size_t count;
    uint32_t tasks[]; /* those that are to do */
} agenda;

/* Each pixel's three sums and, in the pilot, its squares. */
typedef struct tile_result {
    lp_tile_outcome outcome;
    double numbers[4 * LP_LARGEST_TILE_SIDE * LP_LARGEST_TILE_SIDE];
} tile_result;

static_assert(sizeof(tile_result) <= LP_LARGEST_RESULT, "it is handed in whole");

typedef struct exposure {
    lp_arena arena;
    lp_crew crew;
    lp_film film;
    agenda *agenda;
    size_t agenda_size; /* bytes */
    bool are_quotas_told;
    double *weights;         /* of the tasks, once those are sorted by them */
    const lp_keeper *keeper; /* or null */
    lp_mishap *mishaps;      /* room for its list */
} exposure;

static void save(const exposure *work) {
    lp_checkpoint state = lp_describe_film(&work->film);
    state.mishap_count = lp_list_mishaps(&work->crew.logbook, work->mishaps);
    state.mishaps = work->mishaps;
    work->keeper->save(work->keeper->context, state);
}

static bool resume(exposure *work, const lp_checkpoint *earlier, lp_error *error) {
    lp_add_mishaps(&work->crew.logbook, earlier->mishaps, earlier->mishap_count);
    return lp_restore_film(&work->film, earlier, error);
}

/* A checkpoint holds only whole tiles, since a pixel's samples depend on which others share their batch. */
static void keep_tile(exposure *work, size_t task, const lp_tile *tile, lp_tile_outcome outcome) {
    if (!work->keeper) {
        lp_develop_tile(&work->film, task, tile, outcome);
    } else if (outcome.pixels_done == tile->pixel_count) {
#pragma omp critical(lp_checkpoint)
        {
            lp_develop_tile(&work->film, task, tile, outcome);
            if (work->keeper->is_due(work->keeper->context)) {
                save(work);
            }
        }
    }
}

static void hand_in_tile(const exposure *work, const lp_batch *batch, size_t number, const lp_tile *tile,
                         lp_tile_outcome outcome) {
    tile_result result;
    result.outcome = outcome;
    double *end = result.numbers;
    for (const lp_tile_pixel *pixel = tile->pixels; pixel < tile->pixels + outcome.pixels_done; pixel++) {
        memcpy(end, (double[]){pixel->sum.r, pixel->sum.g, pixel->sum.b, pixel->squares}, 4 * sizeof *end);
        end += lp_is_pilot_pass(&work->film) ? 4 : 3;
    }
    lp_hand_in(&work->crew, batch, number, &result, (size_t)((char *)end - (char *)&result));
}

static void receive_tile(void *context, size_t number, const void *received) {
    exposure *work = context;
    const tile_result *result = received;
    const size_t task = work->agenda->tasks[number];
    lp_tile tile;
    lp_list_pixels(&work->film, task, &tile);
    const double *next = result->numbers;
    for (lp_tile_pixel *pixel = tile.pixels; pixel < tile.pixels + result->outcome.pixels_done; pixel++) {
        pixel->sum = (lp_rgb){next[0], next[1], next[2]};
        next += 3;
        pixel->squares = lp_is_pilot_pass(&work->film) ? *next++ : 0;
    }
    keep_tile(work, task, &tile, result->outcome);
}

static void expose_tile(void *context, lp_batch *batch, size_t number) {
    exposure *work = context;
    const size_t task = work->agenda->tasks[number];
    lp_tile tile;
    lp_list_pixels(&work->film, task, &tile);
    batch->part = lp_layer_of(&work->film, task)->part;
    batch->effort = 0;
    const int done = (batch->part == LP_BOUNCED_LIGHT ? lp_sample_blocks : lp_sample_tile)(&work->crew, batch, &tile);
    batch->part = LP_ALL_LIGHT;
    if (!lp_leads(&work->crew)) {
        hand_in_tile(work, batch, number, &tile, (lp_tile_outcome){batch->effort, done});
    } else if (lp_is_sound(batch)) {
        keep_tile(work, task, &tile, (lp_tile_outcome){batch->effort, done});
    }
}

static int compare_tasks(const void *one, const void *other, void *weights) {
    const double a = ((const double *)weights)[*(const uint32_t *)one];
    const double b = ((const double *)weights)[*(const uint32_t *)other];
    return (a < b) - (a > b);
}

/* Quotas make some tiles far longer than others. With a cluster's many threads, one that came last would keep them all
 * waiting. */
static bool put_longest_first(exposure *work, lp_error *error) {
    if (!work->weights) {
        if (!(work->weights = LP_NEW(&work->arena, double, work->film.task_count, error))) {
            return false;
        }
        for (size_t task = 0; task < work->film.task_count; task++) {
            work->weights[task] = lp_weigh_task(&work->film, task);
        }
    }
    qsort_r(work->agenda->tasks, work->agenda->count, sizeof *work->agenda->tasks, compare_tasks, work->weights);
    return true;
}

/* Lists the tasks that are left of this pass, or else those of the next. With none, the work ends. */
static bool plan_pass(exposure *work, double deadline, lp_error *error) {
    lp_film *film = &work->film;
    const bool is_every_pixel_sampled = film->before > 0 || (film->after > 0 && film->tasks_left == 0);
    work->crew.deadline = is_every_pixel_sampled ? deadline : INFINITY;
    work->agenda->count = 0;
    if (lp_must_stop(&work->crew) || (film->tasks_left == 0 && film->after == film->world->settings.samples)) {
        return true;
    }
    if (film->tasks_left == 0 && !lp_begin_pass(film, error)) {
        return false;
    }
    work->agenda->before = film->before;
    work->agenda->after = film->after;
    for (uint32_t task = 0; task < film->task_count; task++) {
        if (!film->is_done[task]) {
            work->agenda->tasks[work->agenda->count++] = task;
        }
    }
    return !work->crew.control->ranks || !lp_follows_quotas(film) || put_longest_first(work, error);
}

/* Returns whether there is work in it. */
static bool announce_pass(exposure *work) {
    lp_film *film = &work->film;
    if (!lp_tell(&work->crew, work->agenda, work->agenda_size) || work->agenda->count == 0) {
        return false;
    }
    film->before = work->agenda->before;
    film->after = work->agenda->after;
    if (lp_follows_quotas(film) && !work->are_quotas_told) {
        work->are_quotas_told = true;
        for (int i = 0; i < film->layer_count; i++) {
            lp_tell(&work->crew, film->layers[i].doublings, (size_t)film->width * (size_t)film->height);
        }
    }
    return !work->crew.has_lost_ranks;
}

static bool run_passes(exposure *work, double deadline, lp_error *error) {
    const lp_film *film = &work->film;
    const double start = lp_count_samples(film);
    const double to_go = film->world->settings.samples - start;
    while (!lp_leads(&work->crew) || plan_pass(work, deadline, error)) {
        if (!announce_pass(work)) {
            return true;
        }
        lp_run_tasks(&work->crew, &(lp_tasks){work->agenda->count, expose_tile, receive_tile, work,
                                              (lp_count_samples(film) - start) / to_go, (film->after - start) / to_go});
    }
    return false;
}

static bool set_up(exposure *work, lp_image *image, lp_error *error) {
    if (!lp_load_film(&work->arena, work->crew.world, image, &work->film, error)) {
        return false;
    }
    work->agenda_size = sizeof(agenda) + work->film.task_count * sizeof(uint32_t);
    work->agenda = lp_allocate(&work->arena, 1, work->agenda_size, error);
    work->mishaps = LP_NEW(&work->arena, lp_mishap, work->keeper ? LP_MOST_MISHAPS : 0, error);
    return work->agenda && work->mishaps &&
           (!work->keeper || !work->keeper->earlier || resume(work, work->keeper->earlier, error));
}

bool lp_expose_film(const lp_world *world, const lp_control *control, lp_image *image, double *samples_done,
                    lp_error *error) {
    const double deadline = omp_get_wtime() + world->settings.time_limit;
    exposure work = {.crew = lp_hire_crew(world, control), .keeper = control->keeper};
    bool is_done = set_up(&work, image, error) && run_passes(&work, deadline, error);
    if (is_done && work.keeper && work.film.after > 0 && !work.crew.has_failed) {
        save(&work);
    }
    *samples_done = is_done ? lp_count_samples(&work.film) : 0;
    is_done = is_done && lp_check_crew(&work.crew, error) &&
              (!lp_leads(&work.crew) || lp_join_layers(&work.film) || LP_FAIL_OVERFLOW(error));
    lp_release_arena(&work.arena);
    return is_done;
}
