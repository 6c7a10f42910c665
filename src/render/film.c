/* Makes a picture in passes over fixed tiles. Each pixel is summed in one order, on any thread or rank. */
#include <assert.h>
#include <omp.h>

#include "render/quotas.h"
#include "render/tile.h"

enum {
    FEWEST_TILES = 64, /* a small picture gets small tiles, to keep every thread busy */
    SECOND_EVEN_PASS = 16,
    FIRST_LONG_PASS = 64 /* samples; later passes double them */
};

/* A task is one layer of one tile. */
typedef struct pass {
    int before, after; /* the samples of an average pixel */
    size_t task_count;
    uint32_t tasks[]; /* those that were still to do when it was begun or resumed */
} pass;

typedef struct tile_outcome {
    size_t effort;
    int pixels_done;
} tile_outcome;

/* From a later rank: each pixel's three sums and, in the pilot, its squares. */
typedef struct tile_result {
    tile_outcome outcome;
    double numbers[4 * LP_LARGEST_TILE_SIDE * LP_LARGEST_TILE_SIDE];
} tile_result;

static_assert(sizeof(tile_result) <= LP_LARGEST_RESULT, "it is handed in whole");

/* A later rank fills in only the pass and the quotas. */
typedef struct film {
    lp_crew crew;
    int width, height;
    int tile_side, tiles_across;
    size_t task_count;
    int pilot; /* samples; 0 if all pixels get the same */
    int layer_count;
    lp_layer layers[LP_MOST_LAYERS];
    bool are_quotas_told;
    pass *pass;
    uint8_t *is_done; /* by task, in this pass */
    atomic_size_t tasks_left;
    const lp_keeper *keeper; /* or null */
    lp_mishap *mishaps;      /* room for its list */
} film;

static size_t size_of_pass(const film *work) {
    return sizeof(pass) + work->task_count * sizeof(uint32_t);
}

static bool is_pilot_pass(const film *work) {
    return work->pass->after == work->pilot;
}

static int divide_rounding_up(int whole, int part) {
    return (whole + part - 1) / part;
}

/* Bits 0, 2, 4 and 6, packed. */
static int even_bits(int bits) {
    return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8);
}

static size_t index_of(const film *work, const lp_tile_pixel *pixel) {
    return (size_t)pixel->row * (size_t)work->width + (size_t)pixel->column;
}

/* How many samples a pixel has when an average one has `average`. */
static int samples_by(const film *work, const lp_layer *layer, size_t pixel, int average) {
    if (!work->pilot || average <= work->pilot) {
        return average;
    }
    int samples = work->pilot << layer->doublings[pixel];
    for (; average < work->crew.world->settings.samples && samples > work->pilot; average *= 2) {
        samples /= 2;
    }
    return samples;
}

static bool is_in_picture(const film *work, const lp_tile_pixel *pixel) {
    return pixel->column < work->width && pixel->row < work->height;
}

/* In Z order, so that any run of pixels is a compact patch. Blocks stay whole, even past the picture's edge. */
static void list_pixels(const film *work, const lp_layer *layer, int number, lp_tile *tile) {
    const int left = number % work->tiles_across * work->tile_side;
    const int top = number / work->tiles_across * work->tile_side;
    const int corner = layer->part == LP_BOUNCED_LIGHT ? -LP_BLOCK_SIDE : -1;
    int count = 0;
    for (int i = 0; i < work->tile_side * work->tile_side; i++) {
        lp_tile_pixel pixel = {left + even_bits(i), top + even_bits(i >> 1),
                               .scrambling = layer->part == LP_BOUNCED_LIGHT};
        const lp_tile_pixel leader = {.column = pixel.column & corner, .row = pixel.row & corner};
        if (is_in_picture(work, &leader)) {
            pixel.first_sample =
                is_pilot_pass(work) ? 0 : samples_by(work, layer, index_of(work, &leader), work->pass->before);
            pixel.end_sample = samples_by(work, layer, index_of(work, &leader), work->pass->after);
            tile->pixels[count] = pixel;
            count += pixel.end_sample > pixel.first_sample;
        }
    }
    tile->pixel_count = count;
}

/* A layer always holds each pixel's mean so far, so the picture can be made at any moment. */
static void develop(const film *work, lp_layer *layer, const lp_tile_pixel *pixel) {
    const size_t index = index_of(work, pixel);
    float *rgb = &layer->rgb[3 * index];
    const lp_vec3 before = {rgb[0], rgb[1], rgb[2]};
    const double share = 1.0 / pixel->end_sample;
    const lp_vec3 mean = lp_vec3_scale(
        lp_vec3_add_scaled((lp_vec3){pixel->sum.r, pixel->sum.g, pixel->sum.b}, before, pixel->first_sample), share);
    rgb[0] = (float)mean.x;
    rgb[1] = (float)mean.y;
    rgb[2] = (float)mean.z;
    if (is_pilot_pass(work)) {
        const double squares = pixel->squares * share;
        layer->deviations[index] = (float)sqrt(lp_greater(squares - lp_vec3_dot(mean, mean), 0) / 3);
    }
}

static lp_layer *list_task(film *work, size_t number, lp_tile *tile) {
    const uint32_t task = work->pass->tasks[number];
    lp_layer *layer = &work->layers[task % (uint32_t)work->layer_count];
    list_pixels(work, layer, (int)(task / (uint32_t)work->layer_count), tile);
    return layer;
}

static void develop_tile(film *work, size_t number, lp_layer *layer, const lp_tile *tile, tile_outcome outcome) {
    for (int i = 0; i < outcome.pixels_done; i++) {
        if (is_in_picture(work, &tile->pixels[i])) {
            develop(work, layer, &tile->pixels[i]);
        }
    }
    if (is_pilot_pass(work)) {
        layer->efforts[lp_square_color(tile->pixels[0].column, tile->pixels[0].row)] += outcome.effort;
    }
    work->is_done[work->pass->tasks[number]] = outcome.pixels_done == tile->pixel_count;
    work->tasks_left -= outcome.pixels_done == tile->pixel_count;
}

static void save(const film *work) {
    lp_checkpoint state = {.width = work->width,
                           .height = work->height,
                           .tile_side = work->tile_side,
                           .layer_count = work->layer_count,
                           .pilot = work->pilot,
                           .before = work->pass->before,
                           .after = work->pass->after,
                           .is_done = work->is_done,
                           .mishap_count = lp_list_mishaps(&work->crew.logbook, work->mishaps),
                           .mishaps = work->mishaps};
    for (int i = 0; i < work->layer_count; i++) {
        const lp_layer *layer = &work->layers[i];
        state.layers[i] =
            (lp_saved_layer){{layer->efforts[0], layer->efforts[1]}, layer->rgb, layer->deviations, layer->doublings};
    }
    work->keeper->save(work->keeper->context, state);
}

/* A checkpoint holds only whole tiles, since a pixel's samples depend on which others share their batch. */
static void keep_tile(film *work, size_t number, lp_layer *layer, const lp_tile *tile, tile_outcome outcome) {
    if (!work->keeper) {
        develop_tile(work, number, layer, tile, outcome);
    } else if (outcome.pixels_done == tile->pixel_count) {
#pragma omp critical(lp_checkpoint)
        {
            develop_tile(work, number, layer, tile, outcome);
            if (work->keeper->is_due(work->keeper->context)) {
                save(work);
            }
        }
    }
}

static void hand_in_tile(const film *work, const lp_batch *batch, size_t number, const lp_tile *tile,
                         tile_outcome outcome) {
    tile_result result;
    result.outcome = outcome;
    double *end = result.numbers;
    for (const lp_tile_pixel *pixel = tile->pixels; pixel < tile->pixels + outcome.pixels_done; pixel++) {
        memcpy(end, (double[]){pixel->sum.r, pixel->sum.g, pixel->sum.b, pixel->squares}, 4 * sizeof *end);
        end += is_pilot_pass(work) ? 4 : 3;
    }
    lp_hand_in(&work->crew, batch, number, &result, (size_t)((char *)end - (char *)&result));
}

static void receive_tile(void *context, size_t number, const void *received) {
    film *work = context;
    const tile_result *result = received;
    lp_tile tile;
    lp_layer *layer = list_task(work, number, &tile);
    const double *next = result->numbers;
    for (lp_tile_pixel *pixel = tile.pixels; pixel < tile.pixels + result->outcome.pixels_done; pixel++) {
        pixel->sum = (lp_rgb){next[0], next[1], next[2]};
        next += 3;
        pixel->squares = is_pilot_pass(work) ? *next++ : 0;
    }
    keep_tile(work, number, layer, &tile, result->outcome);
}

static void expose_tile(void *context, lp_batch *batch, size_t number) {
    film *work = context;
    lp_tile tile;
    lp_layer *layer = list_task(work, number, &tile);
    batch->part = layer->part;
    batch->effort = 0;
    const int done = (layer->part == LP_BOUNCED_LIGHT ? lp_sample_blocks : lp_sample_tile)(&work->crew, batch, &tile);
    batch->part = LP_ALL_LIGHT;
    if (!lp_leads(&work->crew)) {
        hand_in_tile(work, batch, number, &tile, (tile_outcome){batch->effort, done});
    } else if (lp_is_sound(batch)) {
        keep_tile(work, number, layer, &tile, (tile_outcome){batch->effort, done});
    }
}

/* Passes end on powers of two, where samples are evenest. Long work starts with one sample, for an early picture; a
 * pilot takes that again, so that it changes nothing. */
static int end_of_pass(const film *work) {
    const lp_settings *settings = &work->crew.world->settings;
    const int second = work->pilot ? work->pilot : SECOND_EVEN_PASS;
    const bool has_preview = !work->pilot || settings->samples > FIRST_LONG_PASS || isfinite(settings->time_limit);
    const double wanted = work->pass->before == 0 && has_preview ? 1
                          : work->pass->before < second          ? second
                                                                 : fmax(FIRST_LONG_PASS, 2.0 * work->pass->before);
    return (int)fmin(wanted, settings->samples);
}

static bool load_film(lp_arena *arena, const lp_world *world, lp_image *image, film *work, lp_error *error) {
    work->width = image->width;
    work->height = image->height;
    work->tile_side = LP_LARGEST_TILE_SIDE;
    while (work->tile_side > 1 && image->width * image->height < FEWEST_TILES * work->tile_side * work->tile_side) {
        work->tile_side /= 2;
    }
    work->tiles_across = divide_rounding_up(image->width, work->tile_side);
    work->pilot = lp_pilot_length(world);
    work->layer_count = work->pilot && world->has_bounced_light && world->settings.bounces > 0 ? 2 : 1;
    work->task_count =
        (size_t)(work->tiles_across * work->layer_count) * (size_t)divide_rounding_up(image->height, work->tile_side);
    work->pass = lp_allocate(arena, 1, size_of_pass(work), error);
    work->is_done = LP_NEW(arena, uint8_t, work->task_count, error);
    work->mishaps = LP_NEW(arena, lp_mishap, work->keeper ? LP_MOST_MISHAPS : 0, error);
    const size_t pixels = (size_t)image->width * (size_t)image->height;
    work->layers[0].rgb = image->rgb;
    for (int i = 0; work->pilot && i < work->layer_count; i++) {
        lp_layer *layer = &work->layers[i];
        layer->part = i ? LP_BOUNCED_LIGHT : LP_DIRECT_LIGHT;
        layer->rgb = i ? LP_NEW(arena, float, 3 * pixels, error) : image->rgb;
        layer->deviations = LP_NEW(arena, float, pixels, error);
        layer->doublings = LP_NEW(arena, uint8_t, pixels, error);
        if (!layer->rgb || !layer->deviations || !layer->doublings) {
            return false;
        }
    }
    return work->pass && work->is_done && work->mishaps;
}

static bool resume(film *work, const lp_checkpoint *earlier, lp_error *error) {
    if (earlier->width != work->width || earlier->height != work->height || earlier->tile_side != work->tile_side ||
        earlier->layer_count != work->layer_count || earlier->pilot != work->pilot ||
        earlier->after > work->crew.world->settings.samples) {
        return LP_FAIL(error, "the checkpoint divides the work in another way; use the lightproof that wrote it");
    }
    work->pass->before = earlier->before;
    work->pass->after = earlier->after;
    for (size_t i = 0; i < work->task_count; i++) {
        work->is_done[i] = earlier->is_done[i];
        work->tasks_left += !earlier->is_done[i];
    }
    const size_t pixels = (size_t)work->width * (size_t)work->height;
    for (int i = 0; i < work->layer_count; i++) {
        lp_layer *layer = &work->layers[i];
        const lp_saved_layer *saved = &earlier->layers[i];
        memcpy(layer->rgb, saved->rgb, 3 * pixels * sizeof *layer->rgb);
        if (work->pilot) {
            memcpy(layer->deviations, saved->deviations, pixels * sizeof *layer->deviations);
            memcpy(layer->doublings, saved->doublings, pixels);
            layer->efforts[0] = saved->efforts[0];
            layer->efforts[1] = saved->efforts[1];
        }
    }
    lp_add_mishaps(&work->crew.logbook, earlier->mishaps, earlier->mishap_count);
    return true;
}

/* By an average pixel. */
static double count_samples(const film *work) {
    const pass *now = work->pass;
    return now->after - (now->after - now->before) * (double)work->tasks_left / (double)work->task_count;
}

/* Lists the tasks that are left of this pass, or else those of the next. With none, the work ends. */
static bool plan_pass(film *work, double deadline, lp_error *error) {
    pass *now = work->pass;
    const bool is_every_pixel_sampled = now->before > 0 || (now->after > 0 && work->tasks_left == 0);
    work->crew.deadline = is_every_pixel_sampled ? deadline : INFINITY;
    now->task_count = 0;
    if (lp_must_stop(&work->crew) || (work->tasks_left == 0 && now->after == work->crew.world->settings.samples)) {
        return true;
    }
    if (work->tasks_left == 0) {
        now->before = now->after;
        now->after = end_of_pass(work);
        work->tasks_left = work->task_count;
        memset(work->is_done, 0, work->task_count);
        if (work->pilot && now->before == work->pilot &&
            !lp_set_quotas(work->crew.world, work->layers, work->layer_count, error)) {
            return false;
        }
    }
    for (uint32_t task = 0; task < work->task_count; task++) {
        if (!work->is_done[task]) {
            now->tasks[now->task_count++] = task;
        }
    }
    return true;
}

/* Returns whether there is work in it. */
static bool announce_pass(film *work) {
    bool goes_on = lp_tell(&work->crew, work->pass, size_of_pass(work)) && work->pass->task_count > 0;
    if (work->pilot && work->pass->before >= work->pilot && !work->are_quotas_told) {
        for (int i = 0; goes_on && i < work->layer_count; i++) {
            goes_on = lp_tell(&work->crew, work->layers[i].doublings, (size_t)work->width * (size_t)work->height);
        }
        work->are_quotas_told = true;
    }
    return goes_on;
}

static bool run_passes(film *work, double deadline, lp_error *error) {
    const double start = count_samples(work);
    const double to_go = work->crew.world->settings.samples - start;
    while (!lp_leads(&work->crew) || plan_pass(work, deadline, error)) {
        if (!announce_pass(work)) {
            return true;
        }
        lp_run_tasks(&work->crew,
                     &(lp_tasks){work->pass->task_count, expose_tile, receive_tile, work,
                                 (count_samples(work) - start) / to_go, (work->pass->after - start) / to_go});
    }
    return false;
}

/* Returns whether every value is finite. */
static bool join_layers(const film *work) {
    float *rgb = work->layers[0].rgb;
    bool is_all_finite = true;
    for (size_t i = 0; i < 3 * (size_t)work->width * (size_t)work->height; i++) {
        rgb[i] += work->layer_count > 1 ? work->layers[1].rgb[i] : 0;
        is_all_finite &= isfinite(rgb[i]) != 0;
    }
    return is_all_finite;
}

bool lp_expose_film(const lp_world *world, const lp_control *control, lp_image *image, double *samples_done,
                    lp_error *error) {
    const double deadline = omp_get_wtime() + world->settings.time_limit;
    const lp_keeper *keeper = control->keeper;
    lp_arena arena = {0};
    film work = {.crew = lp_hire_crew(world, control), .keeper = keeper};
    bool is_done = load_film(&arena, world, image, &work, error) &&
                   (!keeper || !keeper->earlier || resume(&work, keeper->earlier, error)) &&
                   run_passes(&work, deadline, error);
    if (is_done && keeper && work.pass->after > 0 && !work.crew.has_failed) {
        save(&work);
    }
    *samples_done = is_done ? count_samples(&work) : 0;
    is_done = is_done && lp_check_crew(&work.crew, error) &&
              (!lp_leads(&work.crew) || join_layers(&work) || LP_FAIL_OVERFLOW(error));
    lp_release_arena(&arena);
    return is_done;
}
