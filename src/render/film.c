/* Makes a picture in passes over fixed tiles. Each pixel is summed in one order, whatever the number of threads. */
#include <omp.h>

#include "render/quotas.h"
#include "render/tile.h"

enum {
    FEWEST_TILES = 64, /* a small picture gets small tiles, to keep every thread busy */
    SECOND_EVEN_PASS = 16,
    FIRST_LONG_PASS = 64 /* samples; later passes double them */
};

typedef struct film {
    lp_crew crew;
    int width, height;
    int tile_side, tiles_across;
    size_t tile_count;
    int pilot; /* samples; 0 if all pixels get the same */
    int layer_count;
    lp_layer layers[LP_MOST_LAYERS];
    int before, after; /* this pass: the samples of an average pixel */
    atomic_size_t tasks_done;
} film;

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
                work->after == work->pilot ? 0 : samples_by(work, layer, index_of(work, &leader), work->before);
            pixel.end_sample = samples_by(work, layer, index_of(work, &leader), work->after);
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
    if (work->after == work->pilot) {
        const double squares = pixel->squares * share;
        layer->deviations[index] = (float)sqrt(lp_greater(squares - lp_vec3_dot(mean, mean), 0) / 3);
    }
}

static void expose_tile(void *context, lp_batch *batch, size_t number) {
    film *work = context;
    lp_layer *layer = &work->layers[number % (size_t)work->layer_count];
    lp_tile tile;
    list_pixels(work, layer, (int)(number / (size_t)work->layer_count), &tile);
    batch->part = layer->part;
    batch->effort = 0;
    const int done = (layer->part == LP_BOUNCED_LIGHT ? lp_sample_blocks : lp_sample_tile)(&work->crew, batch, &tile);
    batch->part = LP_ALL_LIGHT;
    for (int i = 0; i < done; i++) {
        if (is_in_picture(work, &tile.pixels[i])) {
            develop(work, layer, &tile.pixels[i]);
        }
    }
    if (work->after == work->pilot) {
        layer->efforts[lp_square_color(tile.pixels[0].column, tile.pixels[0].row)] += batch->effort;
    }
    work->tasks_done += done == tile.pixel_count;
}

/* Passes end on powers of two, where samples are evenest. Long work starts with one sample, for an early picture; a
 * pilot takes that again, so that it changes nothing. */
static int end_of_pass(const film *work) {
    const lp_settings *settings = &work->crew.world->settings;
    const int second = work->pilot ? work->pilot : SECOND_EVEN_PASS;
    const bool has_preview = !work->pilot || settings->samples > FIRST_LONG_PASS || isfinite(settings->time_limit);
    const double wanted = work->before == 0 && has_preview ? 1
                          : work->before < second          ? second
                                                           : fmax(FIRST_LONG_PASS, 2.0 * work->before);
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
    work->tile_count = (size_t)work->tiles_across * (size_t)divide_rounding_up(image->height, work->tile_side);
    work->pilot = lp_pilot_length(world);
    work->layer_count = work->pilot && world->has_bounced_light && world->settings.bounces > 0 ? 2 : 1;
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
    return true;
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
    const double samples = world->settings.samples;
    lp_arena arena = {0};
    film work = {.crew = lp_hire_crew(world, control)};
    bool is_ready = load_film(&arena, world, image, &work, error);
    const size_t task_count = work.tile_count * (size_t)work.layer_count;
    *samples_done = 0;
    for (; is_ready && work.before < samples && !lp_must_stop(&work.crew); work.before = work.after) {
        work.after = end_of_pass(&work);
        work.tasks_done = 0;
        is_ready =
            !work.pilot || work.before != work.pilot || lp_set_quotas(world, work.layers, work.layer_count, error);
        lp_run_tasks(&work.crew, is_ready ? task_count : 0, expose_tile, &work, work.before / samples,
                     work.after / samples);
        *samples_done += (work.after - work.before) * (double)work.tasks_done / (double)task_count;
        work.crew.deadline = deadline; /* only now, so that no pixel is left without a sample */
    }
    is_ready = is_ready && lp_check_crew(&work.crew, error) && (join_layers(&work) || LP_FAIL_OVERFLOW(error));
    lp_release_arena(&arena);
    return is_ready;
}
