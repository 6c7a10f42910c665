/* Makes a picture in passes over fixed tiles. Each pixel is summed in one order, whatever the number of threads. */
#include <omp.h>

#include "render/crew.h"

enum {
    LARGEST_TILE_SIDE = 16,
    FEWEST_TILES = 64,      /* a small picture gets small tiles, to keep every thread busy */
    PATHS_PER_TASK = 16384, /* at most: enough to hide the cost of a task, few enough to stop soon */
};

typedef struct film {
    const lp_world *world;
    lp_image *image;
    int tile_side, tiles_across;
    int first_sample, sample_count; /* of this pass */
    atomic_size_t paths_done;
} film;

typedef struct tile {
    int pixel_count;
    int32_t pixels[LARGEST_TILE_SIDE * LARGEST_TILE_SIDE][4]; /* column and row */
    lp_rgb sums[LARGEST_TILE_SIDE * LARGEST_TILE_SIDE];
} tile;

static int divide_rounding_up(int whole, int part) {
    return (whole + part - 1) / part;
}

/* Bits 0, 2, 4 and 6, packed. */
static int even_bits(int bits) {
    return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8);
}

/* In Z order, so that any run of pixels is a compact patch. */
static void list_pixels(const film *pass, int number, tile *patch) {
    patch->pixel_count = 0;
    for (int i = 0; i < pass->tile_side * pass->tile_side; i++) {
        const int column = number % pass->tiles_across * pass->tile_side + even_bits(i);
        const int row = number / pass->tiles_across * pass->tile_side + even_bits(i >> 1);
        if (column < pass->image->width && row < pass->image->height) {
            memcpy(patch->pixels[patch->pixel_count], (int32_t[4]){column, row}, sizeof patch->pixels[0]);
            patch->sums[patch->pixel_count++] = (lp_rgb){0};
        }
    }
}

/* The tile's paths are numbered pixel by pixel. */
static void start_paths(const film *pass, const tile *patch, int first_path, lp_path_lanes *paths) {
    const lp_ints number = first_path + lp_lane_numbers();
    const lp_ints pixel =
        lp_to_index((lp_to_floats(number) + 0.5F) * (1 / (float)pass->sample_count), patch->pixel_count);
    lp_floats place[4];
    lp_gather4(patch->pixels, sizeof patch->pixels[0], pixel, place);
    lp_start_camera_paths(pass->world, (lp_ints)place[0], (lp_ints)place[1],
                          pass->first_sample + number - pixel * pass->sample_count, paths);
}

/* The image always holds each pixel's mean so far, so it can be written at any moment. */
static void develop(const film *pass, const tile *patch) {
    const double share = 1.0 / (pass->first_sample + pass->sample_count);
    for (int i = 0; i < patch->pixel_count; i++) {
        const size_t pixel = (size_t)patch->pixels[i][1] * (size_t)pass->image->width + (size_t)patch->pixels[i][0];
        const double sums[3] = {patch->sums[i].r, patch->sums[i].g, patch->sums[i].b};
        for (size_t channel = 0; channel < 3; channel++) {
            float *mean = &pass->image->rgb[3 * pixel + channel];
            *mean = (float)(((double)*mean * pass->first_sample + sums[channel]) * share);
        }
    }
}

static void follow_paths(const film *pass, lp_batch *batch, tile *patch) {
    const int path_count = patch->pixel_count * pass->sample_count;
    for (int first = 0; first < path_count && !batch->is_endless; first += LP_BATCH_SIZE) {
        const int count = path_count - first < LP_BATCH_SIZE ? path_count - first : LP_BATCH_SIZE;
        for (int slot = 0; slot < count; slot += LP_LANE_COUNT) {
            start_paths(pass, patch, first + slot, &batch->paths[slot / LP_LANE_COUNT]);
        }
        lp_follow_rays(batch, count);
        for (int slot = 0, pixel = first / pass->sample_count; slot < count; pixel++) {
            const int end = (pixel + 1) * pass->sample_count - first;
            patch->sums[pixel] = lp_add_totals(patch->sums[pixel], batch, slot, end < count ? end : count);
            slot = end;
        }
    }
}

static void expose_tile(void *context, lp_batch *batch, size_t number) {
    film *pass = context;
    tile patch;
    list_pixels(pass, (int)number, &patch);
    if (pass->world->settings.backend) {
        for (int i = 0; i < patch.pixel_count; i++) {
            patch.sums[i] = lp_ask_backend(
                batch, (lp_run){patch.pixels[i][0], patch.pixels[i][1], NULL, pass->first_sample, pass->sample_count});
        }
    } else {
        follow_paths(pass, batch, &patch);
    }
    develop(pass, &patch);
    pass->paths_done += (size_t)patch.pixel_count * (size_t)pass->sample_count;
}

/* The first passes are short, for an early picture. Each ends on a power of two, where the samples are evenest. */
static int samples_in_pass(const film *pass) {
    const int done = pass->first_sample;
    const int wanted = done == 0 ? 1 : done == 1 ? 15 : done == 16 ? 48 : done;
    const int most = PATHS_PER_TASK / (pass->tile_side * pass->tile_side);
    const int left = pass->world->settings.samples - done;
    return (int)fmin(wanted, fmin(most, left));
}

static bool is_finite(const lp_image *image) {
    bool is_all_finite = true;
    for (size_t i = 0; i < 3 * (size_t)image->width * (size_t)image->height; i++) {
        is_all_finite &= isfinite(image->rgb[i]) != 0;
    }
    return is_all_finite;
}

bool lp_expose_film(const lp_world *world, const lp_control *control, lp_image *image, double *samples_done,
                    lp_error *error) {
    const double deadline = omp_get_wtime() + world->settings.time_limit;
    film pass = {.world = world,

                 .image = image,
                 .tile_side = LARGEST_TILE_SIDE};
    while (pass.tile_side > 1 && image->width * image->height < FEWEST_TILES * pass.tile_side * pass.tile_side) {
        pass.tile_side /= 2;
    }
    pass.tiles_across = divide_rounding_up(image->width, pass.tile_side);
    const size_t tile_count = (size_t)pass.tiles_across * (size_t)divide_rounding_up(image->height, pass.tile_side);
    const double samples = world->settings.samples;
    lp_crew crew = lp_hire_crew(world, control);
    for (; pass.first_sample < samples && !lp_must_stop(&crew); pass.first_sample += pass.sample_count) {
        pass.sample_count = samples_in_pass(&pass);
        lp_run_tasks(&crew, tile_count, expose_tile, &pass, pass.first_sample / samples,
                     (pass.first_sample + pass.sample_count) / samples);
        crew.deadline = deadline; /* only now, so that no pixel is left without a sample */
    }
    *samples_done = (double)pass.paths_done / image->width / image->height;
    return lp_check_crew(&crew, error) && (is_finite(image) || LP_FAIL_OVERFLOW(error));
}
