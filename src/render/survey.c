#include "render/survey.h"

enum {
    PIXEL_REACH = 3
};

/* Thin things can slip between all the samples nearby, but seldom between all those further off. */
static const float FAR_WEIGHT = 0.05F;
/* Differences between neighbours show edges that a few samples miss, but also slopes, which bring no noise. */
static const float CONTRAST_WEIGHT = 0.25F;

/* The cells' own figures, inside a margin of zeros. */
typedef struct findings {
    float *pixel_counts, *sums, *variance_sums;
} findings;

typedef struct neighbourhood {
    lp_floats pixel_count, sum, squares, variance_sum;
} neighbourhood;

static float *new_plane(lp_arena *arena, const lp_survey *survey, lp_error *error) {
    float *plane = LP_NEW(arena, float, (size_t)(survey->stride * (survey->rows + 2 * PIXEL_REACH + 1)), error);
    return plane ? plane + PIXEL_REACH * (survey->stride + 1) : NULL;
}

static void add_up_row(const lp_layer *layer, const lp_scene *scene, const lp_survey *survey, int cell_row,
                       const findings *own) {
    const int shift = __builtin_ctz((unsigned)survey->cell_side);
    for (int row = cell_row << shift; row < (cell_row + 1) << shift && row < scene->image.height; row++) {
        for (int column = 0; column < scene->image.width; column++) {
            const size_t pixel = (size_t)row * (size_t)scene->image.width + (size_t)column;
            const ptrdiff_t cell = cell_row * survey->stride + (column >> shift);
            const float *rgb = &layer->rgb[3 * pixel];
            own->pixel_counts[cell]++;
            own->sums[cell] += (rgb[0] + rgb[1] + rgb[2]) * (1 / 3.F);
            own->variance_sums[cell] += layer->deviations[pixel] * layer->deviations[pixel];
        }
    }
}

LP_INLINE void add_ring(const findings *own, ptrdiff_t center, ptrdiff_t stride, int reach, bool are_pixels,
                        neighbourhood *around) {
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x += y == -reach || y == reach ? 1 : 2 * reach) {
            const ptrdiff_t cell = center + y * stride + x;
            const lp_floats count = lp_load_floats(&own->pixel_counts[cell]);
            const lp_floats sum = lp_load_floats(&own->sums[cell]);
            around->pixel_count += count;
            around->sum += sum;
            around->squares += are_pixels ? sum * sum : lp_keep(count > 0, sum * sum / count);
            around->variance_sum += lp_load_floats(&own->variance_sums[cell]);
        }
    }
}

LP_INLINE lp_floats variance_in(const neighbourhood *around, float contrast_weight) {
    const lp_floats share = 1 / around->pixel_count;
    const lp_floats mean = around->sum * share;
    return around->variance_sum * share + contrast_weight * lp_positive(around->squares * share - mean * mean);
}

static void consult_neighbours(const findings *own, float contrast_weight, ptrdiff_t cell, lp_survey *survey) {
    neighbourhood around = {0};
    add_ring(own, cell, survey->stride, 1, survey->cell_side == 1, &around);
    lp_store_ints(&survey->means[cell], (lp_ints)lp_positive(around.sum / around.pixel_count));
    lp_floats variance = variance_in(&around, contrast_weight);
    if (survey->cell_side == 1) {
        for (int reach = 2; reach <= PIXEL_REACH; reach++) {
            add_ring(own, cell, survey->stride, reach, true, &around);
        }
        variance += FAR_WEIGHT * variance_in(&around, contrast_weight);
    }
    lp_store_ints(&survey->variances[cell], (lp_ints)variance);
}

bool lp_survey_layer(lp_arena *arena, const lp_world *world, const lp_layer *layer, lp_survey *survey,
                     lp_error *error) {
    const lp_scene *scene = world->scene;
    const int side = layer->part == LP_BOUNCED_LIGHT ? LP_BLOCK_SIDE : 1;
    *survey =
        (lp_survey){side, (scene->image.width + side - 1) / side, .rows = (scene->image.height + side - 1) / side};
    survey->stride = survey->columns + PIXEL_REACH + LP_LANE_COUNT;
    survey->means = new_plane(arena, survey, error);
    survey->variances = new_plane(arena, survey, error);
    lp_arena scratch = {0};
    const findings own = {new_plane(&scratch, survey, error), new_plane(&scratch, survey, error),
                          new_plane(&scratch, survey, error)};
    const bool has_memory = survey->means && survey->variances && own.pixel_counts && own.sums && own.variance_sums;
    const float contrast_weight = lp_pilot_length(world) > 1 ? CONTRAST_WEIGHT : 1; /* one sample shows no variance */
    if (has_memory) {
#pragma omp parallel num_threads(world->settings.threads)
        {
#pragma omp for
            for (int row = 0; row < survey->rows; row++) {
                add_up_row(layer, scene, survey, row, &own);
            }
#pragma omp for
            for (int row = 0; row < survey->rows; row++) {
                for (int column = 0; column < survey->columns; column += LP_LANE_COUNT) {
                    consult_neighbours(&own, contrast_weight, row * survey->stride + column, survey);
                }
            }
        }
    }
    lp_release_arena(&scratch);
    return has_memory;
}
