#include "light/texture_pyramid.h"

#include <float.h>

#include "scene/textures.h"

/* A level is dropped if the one above it leaves at most this much more of the estimator's second moment. */
static const double TOLERABLE_EXCESS = 1.1;

static size_t cell_count(int level) {
    return (size_t)LP_PYRAMID_TOP_SIDE * LP_PYRAMID_TOP_SIDE << 2 * level;
}

static size_t cell_index(int level, int column, int row) {
    size_t index = (size_t)(row >> level) * LP_PYRAMID_TOP_SIDE + (size_t)(column >> level);
    for (int bit = level - 1; bit >= 0; bit--) {
        index = 4 * index + 2 * (size_t)(row >> bit & 1) + (size_t)(column >> bit & 1);
    }
    return index;
}

/* The share of cell `cell` of `side` that texel `texel` of `size` covers, along one axis. */
static double overlap(int cell, int side, int texel, int size) {
    return lp_lesser(cell + 1, (texel + 1.0) * side / size) - lp_greater(cell, (double)texel * side / size);
}

static lp_rgb average_cell(const lp_image *image, int side, int column, int row) {
    lp_rgb mean = {0};
    for (int y = row * image->height / side; y * side < (row + 1) * image->height; y++) {
        const float *texels = &image->rgb[3 * (size_t)(image->height - 1 - y) * (size_t)image->width];
        const double height = overlap(row, side, y, image->height);
        for (int x = column * image->width / side; x * side < (column + 1) * image->width; x++) {
            const double area = height * overlap(column, side, x, image->width);
            mean.r += area * texels[3 * (size_t)x];
            mean.g += area * texels[3 * (size_t)x + 1];
            mean.b += area * texels[3 * (size_t)x + 2];
        }
    }
    return mean;
}

static double mean_square(lp_rgb color) {
    return lp_strength(lp_rgb_multiply(color, color));
}

/* Also finds the pyramid's colours. */
static void fill_finest_level(lp_texture_pyramid *pyramid, int level, float cells[]) {
    const int side = LP_PYRAMID_TOP_SIDE << level;
    lp_rgb tops[LP_COUNT_OF(pyramid->top_colors)] = {0};
    double squares = 0;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const lp_rgb mean = average_cell(pyramid->image, side, column, row);
            const size_t cell = cell_index(level, column, row);
            cells[cell] = (float)lp_strength(mean);
            tops[cell >> 2 * level] = lp_rgb_add(tops[cell >> 2 * level], mean);
            squares += cells[cell] > 0 ? mean_square(mean) / lp_strength(mean) : 0;
        }
    }
    for (size_t i = 0; i < LP_COUNT_OF(tops); i++) {
        pyramid->top_colors[i] = lp_narrow_rgb(lp_rgb_scale(tops[i], ldexp(1, -2 * level)));
        pyramid->mean = lp_rgb_add(pyramid->mean, lp_rgb_scale(tops[i], 1.0 / side / side));
    }
    const double strength = lp_strength(pyramid->mean);
    pyramid->color_variance = strength > 0 ? squares / side / side * strength / mean_square(pyramid->mean) - 1 : 0;
    for (size_t i = 0; i < cell_count(level); i++) {
        cells[i] = cells[i] > 0 ? (float)(cells[i] / strength) : 0;
    }
}

/* Of a sample that is spread evenly within the cells of `level`; 1 if those cells are all flat. */
static double second_moment(const lp_texture_pyramid *pyramid, int level, int finest) {
    double sum = 0;
    for (size_t i = 0; i < cell_count(finest); i++) {
        const double value = pyramid->levels[finest][i];
        sum += value * value / (pyramid->levels[level][i >> 2 * (finest - level)] + DBL_MIN);
    }
    return sum / (double)cell_count(finest);
}

static void fill(lp_texture_pyramid *pyramid, int finest) {
    float *cells = pyramid->cells;
    pyramid->mean = (lp_rgb){0};
    pyramid->level_count = 1;
    fill_finest_level(pyramid, finest, cells);
    pyramid->levels[finest] = cells;
    for (int level = finest - 1; level >= 0; level--) {
        const float *finer = cells;
        pyramid->levels[level] = cells += cell_count(level + 1);
        for (size_t i = 0; i < cell_count(level); i++) {
            cells[i] = (finer[4 * i] + finer[4 * i + 1] + finer[4 * i + 2] + finer[4 * i + 3]) / 4;
        }
    }
    while (pyramid->level_count <= finest &&
           second_moment(pyramid, pyramid->level_count - 1, finest) > TOLERABLE_EXCESS) {
        pyramid->level_count++;
    }
}

const lp_texture_pyramid *lp_prepare_pyramid(lp_light_workshop *workshop, const lp_rect *rect) {
    lp_light_store *store = workshop->store;
    const lp_image *image = rect->texture;
    lp_texture_pyramid *pyramid = store->pyramids;
    while (pyramid && pyramid->image != image) {
        pyramid = pyramid->next;
    }
    if (pyramid && pyramid->revision == lp_texture_revision(rect)) {
        return pyramid;
    }
    const int last = workshop->is_plain ? 0 : LP_PYRAMID_MOST_LEVELS - 1;
    int finest = 0;
    while (finest < last && LP_PYRAMID_TOP_SIDE << finest < 2 * fmax(image->width, image->height)) {
        finest++;
    }
    if (!pyramid) {
        const size_t room = cell_count(rect->sequence ? last : finest) * 4 / 3; /* a later frame may be larger */
        float *cells = LP_NEW(&store->arena, float, room, workshop->error);
        if (!cells || !(pyramid = LP_NEW(&store->arena, lp_texture_pyramid, 1, workshop->error))) {
            return NULL;
        }
        *pyramid = (lp_texture_pyramid){store->pyramids, image, .cells = cells};
        store->pyramids = pyramid;
    }
    fill(pyramid, finest);
    pyramid->revision = lp_texture_revision(rect);
    return pyramid;
}
