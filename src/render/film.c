#include "render/film.h"

enum {
    FEWEST_TILES = 64, /* a small picture gets small tiles, to keep every thread busy */
    SECOND_EVEN_PASS = 16,
    FIRST_LONG_PASS = 64 /* samples; later passes double them */
};

static int divide_rounding_up(int whole, int part) {
    return (whole + part - 1) / part;
}

/* Bits 0, 2, 4 and 6, packed. */
static int even_bits(int bits) {
    return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8);
}

static size_t index_of(const lp_film *film, const lp_tile_pixel *pixel) {
    return (size_t)pixel->row * (size_t)film->width + (size_t)pixel->column;
}

/* How many samples a pixel has when an average one has `average`. */
static int samples_by(const lp_film *film, const lp_layer *layer, size_t pixel, int average) {
    if (!film->pilot || average <= film->pilot) {
        return average;
    }
    int samples = film->pilot << layer->doublings[pixel];
    for (; average < film->world->settings.samples && samples > film->pilot; average *= 2) {
        samples /= 2;
    }
    return samples;
}

static bool is_in_picture(const lp_film *film, const lp_tile_pixel *pixel) {
    return pixel->column < film->width && pixel->row < film->height;
}

/* In Z order, so that any run of pixels is a compact patch. Blocks stay whole, even past the picture's edge. */
void lp_list_pixels(const lp_film *film, size_t task, lp_tile *tile) {
    const lp_layer *layer = lp_layer_of(film, task);
    const int number = (int)(task / (size_t)film->layer_count);
    const int left = number % film->tiles_across * film->tile_side;
    const int top = number / film->tiles_across * film->tile_side;
    const int corner = layer->part == LP_BOUNCED_LIGHT ? -LP_BLOCK_SIDE : -1;
    int count = 0;
    for (int i = 0; i < film->tile_side * film->tile_side; i++) {
        lp_tile_pixel pixel = {left + even_bits(i), top + even_bits(i >> 1),
                               .scrambling = layer->part == LP_BOUNCED_LIGHT};
        const lp_tile_pixel leader = {.column = pixel.column & corner, .row = pixel.row & corner};
        if (is_in_picture(film, &leader)) {
            pixel.first_sample =
                lp_is_pilot_pass(film) ? 0 : samples_by(film, layer, index_of(film, &leader), film->before);
            pixel.end_sample = samples_by(film, layer, index_of(film, &leader), film->after);
            tile->pixels[count] = pixel;
            count += pixel.end_sample > pixel.first_sample;
        }
    }
    tile->pixel_count = count;
}

/* A layer always holds each pixel's mean so far, so the picture can be made at any moment. */
static void develop(const lp_film *film, lp_layer *layer, const lp_tile_pixel *pixel) {
    const size_t index = index_of(film, pixel);
    float *rgb = &layer->rgb[3 * index];
    const lp_vec3 before = {rgb[0], rgb[1], rgb[2]};
    const double share = 1.0 / pixel->end_sample;
    const lp_vec3 mean = lp_vec3_scale(
        lp_vec3_add_scaled((lp_vec3){pixel->sum.r, pixel->sum.g, pixel->sum.b}, before, pixel->first_sample), share);
    rgb[0] = (float)mean.x;
    rgb[1] = (float)mean.y;
    rgb[2] = (float)mean.z;
    if (lp_is_pilot_pass(film)) {
        const double squares = pixel->squares * share;
        layer->deviations[index] = (float)sqrt(lp_greater(squares - lp_vec3_dot(mean, mean), 0) / 3);
    }
}

void lp_develop_tile(lp_film *film, size_t task, const lp_tile *tile, lp_tile_outcome outcome) {
    lp_layer *layer = &film->layers[task % (size_t)film->layer_count];
    for (int i = 0; i < outcome.pixels_done; i++) {
        if (is_in_picture(film, &tile->pixels[i])) {
            develop(film, layer, &tile->pixels[i]);
        }
    }
    if (lp_is_pilot_pass(film)) {
        layer->efforts[lp_square_color(tile->pixels[0].column, tile->pixels[0].row)] += outcome.effort;
    }
    film->is_done[task] = outcome.pixels_done == tile->pixel_count;
    film->tasks_left -= outcome.pixels_done == tile->pixel_count;
}

double lp_weigh_task(const lp_film *film, size_t task) {
    const lp_layer *layer = lp_layer_of(film, task);
    lp_tile tile;
    lp_list_pixels(film, task, &tile);
    double samples = 0;
    for (int i = 0; i < tile.pixel_count; i++) {
        samples += tile.pixels[i].end_sample;
    }
    return samples * (double)(layer->efforts[0] + layer->efforts[1]);
}

/* Passes end on powers of two, where samples are evenest. Long work starts with one sample, for an early picture; a
 * pilot takes that again, so that it changes nothing. */
static int end_of_pass(const lp_film *film) {
    const lp_settings *settings = &film->world->settings;
    const int second = film->pilot ? film->pilot : SECOND_EVEN_PASS;
    const bool has_preview = !film->pilot || settings->samples > FIRST_LONG_PASS || isfinite(settings->time_limit);
    const double wanted = film->before == 0 && has_preview ? 1
                          : film->before < second          ? second
                                                           : fmax(FIRST_LONG_PASS, 2.0 * film->before);
    return (int)fmin(wanted, settings->samples);
}

bool lp_begin_pass(lp_film *film, lp_error *error) {
    film->before = film->after;
    film->after = end_of_pass(film);
    film->tasks_left = film->task_count;
    memset(film->is_done, 0, film->task_count);
    return !film->pilot || film->before != film->pilot ||
           lp_set_quotas(film->world, film->layers, film->layer_count, error);
}

bool lp_load_film(lp_arena *arena, const lp_world *world, lp_image *image, lp_film *film, lp_error *error) {
    *film =
        (lp_film){.world = world, .width = image->width, .height = image->height, .tile_side = LP_LARGEST_TILE_SIDE};
    while (film->tile_side > 1 && image->width * image->height < FEWEST_TILES * film->tile_side * film->tile_side) {
        film->tile_side /= 2;
    }
    film->tiles_across = divide_rounding_up(image->width, film->tile_side);
    film->pilot = lp_pilot_length(world);
    film->layer_count = film->pilot && world->has_bounced_light && world->settings.bounces > 0 ? 2 : 1;
    film->task_count =
        (size_t)(film->tiles_across * film->layer_count) * (size_t)divide_rounding_up(image->height, film->tile_side);
    film->is_done = LP_NEW(arena, uint8_t, film->task_count, error);
    const size_t pixels = (size_t)image->width * (size_t)image->height;
    film->layers[0].rgb = image->rgb;
    for (int i = 0; film->pilot && i < film->layer_count; i++) {
        lp_layer *layer = &film->layers[i];
        layer->part = i ? LP_BOUNCED_LIGHT : LP_DIRECT_LIGHT;
        layer->rgb = i ? LP_NEW(arena, float, 3 * pixels, error) : image->rgb;
        layer->deviations = LP_NEW(arena, float, pixels, error);
        layer->doublings = LP_NEW(arena, uint8_t, pixels, error);
        if (!layer->rgb || !layer->deviations || !layer->doublings) {
            return false;
        }
    }
    return film->is_done != NULL;
}

lp_checkpoint lp_describe_film(const lp_film *film) {
    lp_checkpoint state = {.width = film->width,
                           .height = film->height,
                           .tile_side = film->tile_side,
                           .layer_count = film->layer_count,
                           .pilot = film->pilot,
                           .before = film->before,
                           .after = film->after,
                           .is_done = film->is_done};
    for (int i = 0; i < film->layer_count; i++) {
        const lp_layer *layer = &film->layers[i];
        state.layers[i] =
            (lp_saved_layer){{layer->efforts[0], layer->efforts[1]}, layer->rgb, layer->deviations, layer->doublings};
    }
    return state;
}

bool lp_restore_film(lp_film *film, const lp_checkpoint *earlier, lp_error *error) {
    if (earlier->width != film->width || earlier->height != film->height || earlier->tile_side != film->tile_side ||
        earlier->layer_count != film->layer_count || earlier->pilot != film->pilot ||
        earlier->after > film->world->settings.samples) {
        return LP_FAIL(error, "the checkpoint divides the work in another way; use the lightproof that wrote it");
    }
    film->before = earlier->before;
    film->after = earlier->after;
    for (size_t i = 0; i < film->task_count; i++) {
        film->is_done[i] = earlier->is_done[i];
        film->tasks_left += !earlier->is_done[i];
    }
    const size_t pixels = (size_t)film->width * (size_t)film->height;
    for (int i = 0; i < film->layer_count; i++) {
        lp_layer *layer = &film->layers[i];
        const lp_saved_layer *saved = &earlier->layers[i];
        memcpy(layer->rgb, saved->rgb, 3 * pixels * sizeof *layer->rgb);
        if (film->pilot) {
            memcpy(layer->deviations, saved->deviations, pixels * sizeof *layer->deviations);
            memcpy(layer->doublings, saved->doublings, pixels);
            layer->efforts[0] = saved->efforts[0];
            layer->efforts[1] = saved->efforts[1];
        }
    }
    return true;
}

bool lp_join_layers(const lp_film *film) {
    float *rgb = film->layers[0].rgb;
    bool is_all_finite = true;
    for (size_t i = 0; i < 3 * (size_t)film->width * (size_t)film->height; i++) {
        rgb[i] += film->layer_count > 1 ? film->layers[1].rgb[i] : 0;
        is_all_finite &= isfinite(rgb[i]) != 0;
    }
    return is_all_finite;
}
