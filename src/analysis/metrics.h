/* How far apart the two sides of a pair are. */
#pragma once

#include "analysis/pair.h"

typedef enum lp_metric {
    LP_RMSE,
    LP_MAX_ABS,
    LP_BIAS,
    LP_REL_MSE,
    LP_PSNR,
    LP_FLIP,
    LP_METRIC_COUNT
} lp_metric;

extern const char *const LP_METRIC_NAMES[LP_METRIC_COUNT];

/* Shares are of the compared channels. What has no meaning for this pair is NaN. */
typedef struct lp_difference {
    double metrics[LP_METRIC_COUNT];
    double pixels_per_degree;
    const float *flip_errors; /* for each pixel; null for tables */
    size_t compared_pixels, not_finite_pixels;
    size_t first_not_finite; /* pixel */
    size_t worst;            /* 3 x pixel + channel: the first with the greatest difference */
    double best_scale;       /* by least squares, of the test's light to the reference's; clipped codes are left out */
    double scale_fit;        /* 0..1: how much of the reference the scaled test explains */
    double clipped[LP_SIDE_COUNT];                      /* the share at or over white */
    double clipped_in_both, dim_in_both, black_in_both; /* dim is under 1% of white, black included */
} lp_difference;

bool lp_measure_difference(lp_arena *arena, const lp_pair *pair, double pixels_per_degree, lp_difference *difference,
                           lp_error *error);

/* In decibels, for a peak of 1; infinite for no error. */
static inline double lp_psnr(double rmse) {
    return -20 * log10(rmse) + 0.0;
}
