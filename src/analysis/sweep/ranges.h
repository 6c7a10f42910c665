/* What a sweep's points add up to: bands of like error, a safe range, and perhaps a law. */
#pragma once

#include "analysis/sweep/search.h"

typedef struct lp_sweep_points {
    const lp_sweep_space *space;
    lp_sweep_point *items;
    size_t count;
} lp_sweep_points;

/* One band for each bin of the axis, from the points in the box. */
void lp_fill_bins(const lp_sweep_points *points, const lp_sweep_box *box, lp_sweep_axis axis, lp_sweep_band bins[]);

/* The cut has its box. */
void lp_cut_along(const lp_sweep_points *points, lp_sweep_axis axis, double tolerance, lp_sweep_cut *cut);

/* Of those with a fair part of the light, the band with the least error, but for the bins at its borders. */
lp_interval lp_find_best_band(const lp_sweep_cut *cut, const lp_sweep_scale *scale);

/* The box within `clean` that has the most light and no point past the range's tolerance. It holds at least the
 * heart of the beam, and the normals that face the light. */
bool lp_find_safe_range(const lp_sweep_points *points, lp_interval clean, lp_safe_range *range, lp_error *error);

lp_sweep_law lp_find_law(const lp_sweep_points *points, lp_interval clean, double tolerance);

static inline bool lp_is_unsafe(const lp_sweep_point *point, double tolerance) {
    return fabs(point->share) > tolerance || point->is_unsure || point->overflows;
}
