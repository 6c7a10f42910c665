#include "analysis/metrics.h"

#include "analysis/flip.h"

const char *const LP_METRIC_NAMES[LP_METRIC_COUNT] = {"rmse", "max_abs", "bias", "rel_mse", "psnr", "flip"};

enum {
    PIXELS_PER_TASK = 1 << 14 /* their tallies are added in order, so that threads change nothing */
};

typedef enum sum_name {
    PIXELS,
    ERRORS,
    SQUARES,
    RELATIVE_SQUARES,
    FLIP_ERRORS,
    REFERENCE_SQUARES,
    TEST_SQUARES,
    PRODUCTS,
    REFERENCE_CLIPPED,
    TEST_CLIPPED,
    BOTH_CLIPPED,
    BOTH_DIM,
    BOTH_BLACK,
    SUM_COUNT
} sum_name;

typedef struct tally {
    double sums[SUM_COUNT];
    double largest;
    size_t worst;
} tally;

static inline void add_channel(const lp_pair *pair, size_t index, double per_peak, tally *total) {
    double reference = pair->sides[LP_REFERENCE].rgb[index];
    double test = pair->sides[LP_TEST].rgb[index];
    const double error = (test - reference) * per_peak;
    total->sums[ERRORS] += error;
    total->sums[SQUARES] += error * error;
    total->sums[RELATIVE_SQUARES] += error * error / (reference * per_peak * reference * per_peak + 0.01);
    if (fabs(test - reference) > total->largest) {
        total->largest = fabs(test - reference);
        total->worst = index;
    }
    const bool is_clipped[] = {reference >= pair->peak, test >= pair->peak};
    total->sums[REFERENCE_CLIPPED] += is_clipped[LP_REFERENCE];
    total->sums[TEST_CLIPPED] += is_clipped[LP_TEST];
    total->sums[BOTH_CLIPPED] += is_clipped[LP_REFERENCE] & is_clipped[LP_TEST];
    total->sums[BOTH_BLACK] += (reference == 0) & (test == 0);
    if (pair->code_meanings && (is_clipped[LP_REFERENCE] || is_clipped[LP_TEST])) {
        return;
    }
    reference = pair->code_meanings ? pair->code_meanings[(int)reference].share : reference * per_peak;
    test = pair->code_meanings ? pair->code_meanings[(int)test].share : test * per_peak;
    total->sums[BOTH_DIM] += lp_greater(reference, test) < 0.01;
    total->sums[REFERENCE_SQUARES] += reference * reference;
    total->sums[TEST_SQUARES] += test * test;
    total->sums[PRODUCTS] += reference * test;
}

static tally tally_pixels(const lp_pair *pair, const float flip_errors[], size_t first) {
    tally total = {.largest = -1};
    for (size_t pixel = first; pixel < first + PIXELS_PER_TASK && pixel < lp_count_pixels(pair->sides); pixel++) {
        if (pair->states[pixel] == LP_COMPARED) {
            total.sums[PIXELS]++;
            total.sums[FLIP_ERRORS] += flip_errors ? flip_errors[pixel] : 0;
            for (size_t channel = 0; channel < 3; channel++) {
                add_channel(pair, 3 * pixel + channel, 1 / pair->peak, &total);
            }
        }
    }
    return total;
}

static void conclude(const lp_pair *pair, const tally *total, lp_difference *difference) {
    const double *sums = total->sums;
    const double channels = sums[PIXELS] > 0 ? 3 * sums[PIXELS] : NAN;
    double *metrics = difference->metrics;
    metrics[LP_RMSE] = sqrt(sums[SQUARES] / channels);
    metrics[LP_MAX_ABS] = sums[PIXELS] > 0 ? total->largest / pair->peak : NAN;
    metrics[LP_BIAS] = sums[ERRORS] / channels;
    metrics[LP_REL_MSE] = sums[RELATIVE_SQUARES] / channels;
    metrics[LP_PSNR] = lp_psnr(metrics[LP_RMSE]);
    metrics[LP_PSNR] += lp_is_in_steps(pair) ? 20 * log10(31) : 0;
    metrics[LP_FLIP] = pair->tables ? NAN : 3 * sums[FLIP_ERRORS] / channels;
    difference->compared_pixels = (size_t)sums[PIXELS];
    difference->worst = total->worst;
    difference->best_scale = sums[TEST_SQUARES] > 0 ? sums[PRODUCTS] / sums[TEST_SQUARES] : NAN;
    difference->scale_fit = difference->best_scale * sums[PRODUCTS] / sums[REFERENCE_SQUARES];
    difference->clipped[LP_REFERENCE] = sums[REFERENCE_CLIPPED] / channels;
    difference->clipped[LP_TEST] = sums[TEST_CLIPPED] / channels;
    difference->clipped_in_both = sums[BOTH_CLIPPED] / channels;
    difference->dim_in_both = sums[BOTH_DIM] / channels;
    difference->black_in_both = sums[BOTH_BLACK] / channels;
}

bool lp_measure_difference(lp_arena *arena, const lp_pair *pair, double pixels_per_degree, lp_difference *difference,
                           lp_error *error) {
    const size_t pixel_count = lp_count_pixels(pair->sides);
    const size_t task_count = (pixel_count + PIXELS_PER_TASK - 1) / PIXELS_PER_TASK;
    tally *tallies = LP_NEW(arena, tally, task_count, error);
    float *flip_errors = pair->tables ? NULL : LP_NEW(arena, float, pixel_count, error);
    if (!tallies || (!pair->tables && !(flip_errors && lp_compute_flip(pair, pixels_per_degree, flip_errors, error)))) {
        return false;
    }
#pragma omp parallel for schedule(dynamic) if (task_count > 8)
    for (size_t task = 0; task < task_count; task++) {
        tallies[task] = tally_pixels(pair, flip_errors, task * PIXELS_PER_TASK);
    }
    for (const tally *part = tallies + 1; part < tallies + task_count; part++) {
        for (sum_name name = 0; name < SUM_COUNT; name++) {
            tallies->sums[name] += part->sums[name];
        }
        tallies->worst = part->largest > tallies->largest ? part->worst : tallies->worst;
        tallies->largest = lp_greater(part->largest, tallies->largest);
    }
    *difference =
        (lp_difference){.pixels_per_degree = pair->tables ? NAN : pixels_per_degree, .flip_errors = flip_errors};
    for (size_t pixel = pixel_count; pixel-- > 0;) {
        if (pair->states[pixel] == LP_NOT_FINITE) {
            difference->not_finite_pixels++;
            difference->first_not_finite = pixel;
        }
    }
    conclude(pair, tallies, difference);
    return true;
}
