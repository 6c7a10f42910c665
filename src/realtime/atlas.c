#include "realtime/atlas.h"

#include "base/lane_exp.h"

enum {
    ATLAS_SIDE = LP_CELLS_ACROSS * LP_CELL_SIDE,
    ATLAS_TEXELS = ATLAS_SIDE * ATLAS_SIDE,
    TAPS = 16,
    MARGIN = TAPS / 2 - 1
};

static const float BLUR_TEXELS = 1.5F;

/* Each level is a quarter of the one before. These two serve single levels and lanes of them alike. */
#define LEVEL_START(level) (4 * ((ATLAS_TEXELS - (ATLAS_TEXELS >> 2 * (level))) / 3))
#define ROW_START(cell, level, row)                                                                                    \
    (LEVEL_START(level) + ((cell) / LP_CELLS_ACROSS * (LP_CELL_SIDE >> (level)) + (row)) * (ATLAS_SIDE >> (level)) +   \
     (cell) % LP_CELLS_ACROSS * (LP_CELL_SIDE >> (level)))

static float *find_row(const lp_atlas *atlas, int cell, int level, int row) {
    return &atlas->rgb[3 * (size_t)ROW_START(cell, level, row)];
}

/* The texels of a texture that one of the cell covers, along one axis. */
typedef struct footprint {
    int first, last;
    float first_share, inner_share, last_share;
} footprint;

static footprint find_footprint(int place, int size) {
    const int start = place * size;
    const int end = start + size;
    footprint print = {start / LP_CELL_SIDE, (end - 1) / LP_CELL_SIDE, 1, (float)LP_CELL_SIDE / (float)size, 0};
    if (print.first < print.last) {
        print.first_share = (float)((print.first + 1) * LP_CELL_SIDE - start) / (float)size;
        print.last_share = (float)(end - print.last * LP_CELL_SIDE) / (float)size;
    }
    return print;
}

static float share_of(const footprint *print, int texel) {
    return texel == print->first ? print->first_share : texel == print->last ? print->last_share : print->inner_share;
}

/* By area, whatever the texture's size and shape, so that its mean is kept. */
static void fit_into_cell(const lp_atlas *atlas, int cell, const lp_image *texture) {
    footprint columns[LP_CELL_SIDE];
    for (int i = 0; i < LP_CELL_SIDE; i++) {
        columns[i] = find_footprint(i, texture->width);
    }
#pragma omp parallel for
    for (int row = 0; row < LP_CELL_SIDE; row++) {
        const footprint rows = find_footprint(row, texture->height);
        float *to = find_row(atlas, cell, 0, row);
        for (const footprint *column = columns; column < columns + LP_CELL_SIDE; column++, to += 3) {
            float sum[4] = {0}; /* the fourth makes it one instruction */
            for (int y = rows.first; y <= rows.last; y++) {
                for (int x = column->first; x <= column->last; x++) {
                    const float *from = &texture->rgb[3 * ((size_t)y * (size_t)texture->width + (size_t)x)];
                    const float share = share_of(&rows, y) * share_of(column, x);
#pragma omp simd
                    for (int channel = 0; channel < 4; channel++) {
                        sum[channel] += share * from[channel];
                    }
                }
            }
            memcpy(to, sum, sizeof(float[3]));
        }
    }
}

/* Past its edges a cell continues as its own mirror image. That takes nothing from its neighbours, and keeps its mean.
 */
static int reflect(int place, int side) {
    const int folded = place & (2 * side - 1);
    return folded < side ? folded : 2 * side - 1 - folded;
}

/* A row of a level, from the level before: blurred down the columns, then along the row. */
static void blur_row(const lp_atlas *atlas, int cell, int level, int row, const float weights[TAPS]) {
    const int side = LP_CELL_SIDE >> (level - 1);
    float line[3 * (LP_CELL_SIDE + 2 * MARGIN) + 1] = {0};
    float *inside = &line[3 * MARGIN];
    for (int tap = 0; tap < TAPS; tap++) {
        const float *from = find_row(atlas, cell, level - 1, reflect(2 * row - MARGIN + tap, side));
        for (int i = 0; i < 3 * side; i++) {
            inside[i] += weights[tap] * from[i];
        }
    }
    for (int i = 0; i < MARGIN; i++) {
        memcpy(&inside[3 * (-1 - i)], &inside[3 * reflect(-1 - i, side)], sizeof(float[3]));
        memcpy(&inside[3 * (side + i)], &inside[3 * reflect(side + i, side)], sizeof(float[3]));
    }
    float *to = find_row(atlas, cell, level, row);
    for (int column = 0; column < side / 2; column++, to += 3) {
        float sum[4] = {0};
        for (int tap = 0; tap < TAPS; tap++) {
#pragma omp simd
            for (int channel = 0; channel < 4; channel++) {
                sum[channel] += weights[tap] * line[3 * (2 * column + tap) + channel];
            }
        }
        memcpy(to, sum, sizeof(float[3]));
    }
}

static void prefilter(const lp_atlas *atlas, int cell, const lp_image *texture) {
    /* Variances add, so three times a level's own doubles its blur. */
    float weights[TAPS];
    float total = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        const float offset = ((float)tap - (TAPS - 1) / 2.F) / BLUR_TEXELS;
        total += weights[tap] = expf(-offset * offset / (2 * 3));
    }
    for (int tap = 0; tap < TAPS; tap++) {
        weights[tap] /= total;
    }
    fit_into_cell(atlas, cell, texture);
    for (int level = 1; level < LP_ATLAS_LEVELS; level++) {
        for (int row = 0; row < LP_CELL_SIDE >> level; row++) {
            blur_row(atlas, cell, level, row, weights);
        }
    }
}

bool lp_enter_in_atlas(lp_arena *arena, lp_atlas *atlas, const lp_image *texture, size_t revision, int *cell,
                       lp_error *error) {
    for (*cell = 0; *cell < atlas->cell_count && atlas->cells[*cell].texture != texture;) {
        ++*cell;
    }
    if (*cell == LP_CELL_COUNT) {
        return LP_FAIL(error, "its texture would be the 17th, and the atlas has 16 cells; lights that name one file "
                              "share a cell");
    }
    if (!atlas->rgb && !(atlas->rgb = LP_NEW(arena, float, 3 * (size_t)LEVEL_START(LP_ATLAS_LEVELS) + 1, error))) {
        return false;
    }
    if (*cell == atlas->cell_count || atlas->cells[*cell].revision != revision) {
        prefilter(atlas, *cell, texture);
        atlas->cell_count += *cell == atlas->cell_count;
        atlas->cells[*cell].texture = texture;
        atlas->cells[*cell].revision = revision;
    }
    return true;
}

/* The two texels on either side of a place, both within the cell. Returns the share of the second. */
LP_INLINE lp_floats straddle(lp_floats place, lp_floats side, lp_ints texels[2]) {
    const lp_floats inside = lp_min(lp_positive(place * side - 0.5F), side - 1);
    texels[0] = lp_truncate(inside);
    texels[1] = lp_truncate(lp_min(lp_to_floats(texels[0]) + 1, side - 1));
    return inside - lp_to_floats(texels[0]);
}

LP_INLINE lp_rgb_lanes add_level(lp_rgb_lanes sum, const lp_atlas *atlas, int cell, const lp_vec2_lanes *uv,
                                 lp_ints level, lp_floats share) {
    const lp_floats side = lp_to_floats(LP_CELL_SIDE >> level);
    lp_ints columns[2];
    lp_ints rows[2];
    const lp_floats right = straddle(uv->x, side, columns);
    const lp_floats lower = straddle(1 - uv->y, side, rows);
    for (int i = 0; i < 2; i++) {
        const lp_ints start = ROW_START(cell, level, rows[i]);
        const lp_floats row_share = share * (i ? lower : 1 - lower);
        sum = lp_add_scaled(sum, lp_gather3(atlas->rgb, start + columns[0]), row_share * (1 - right));
        sum = lp_add_scaled(sum, lp_gather3(atlas->rgb, start + columns[1]), row_share * right);
    }
    return sum;
}

lp_rgb_lanes lp_read_atlas(const lp_atlas *atlas, int cell, const lp_vec2_lanes *uv, lp_floats blur) {
    const lp_floats level = lp_log2(lp_clamp(blur * (LP_CELL_SIDE / BLUR_TEXELS), 1, LP_CELL_SIDE));
    if (!lp_any(level < LP_ATLAS_LEVELS - 1)) {
        const float *mean = find_row(atlas, cell, LP_ATLAS_LEVELS - 1, 0);
        return lp_spread3((lp_float3){mean[0], mean[1], mean[2]});
    }
    const lp_ints finer = lp_to_index(level, LP_ATLAS_LEVELS - 1);
    const lp_floats coarser_share = level - lp_to_floats(finer);
    const lp_rgb_lanes sum = add_level((lp_rgb_lanes){0}, atlas, cell, uv, finer, 1 - coarser_share);
    return add_level(sum, atlas, cell, uv, finer + 1, coarser_share);
}
