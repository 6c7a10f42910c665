/* What is left of a plane once overlapping polygons cover parts of it. */
#pragma once

#include "base/lanes.h"

enum {
    LP_MOST_SEGMENTS = 1 << 14,
    LP_MOST_TRAPEZOIDS = 1 << 14
};

typedef struct lp_flat_point {
    double x, y;
} lp_flat_point;

/* Between two values of y. Each array has the lower one's first. */
typedef struct lp_trapezoid {
    double y[2], left[2], right[2];
} lp_trapezoid;

typedef struct lp_segment {
    double low, high;                    /* y */
    double x, slope;                     /* at `low` */
    int step;                            /* in the layers of cover, on crossing it towards greater x */
    int gap;                             /* the last trapezoid that had it on the left */
    const struct lp_segment *across_gap; /* null before the first */
    double x_at_end;                     /* of the sweep's present stretch */
} lp_segment;

typedef struct lp_sweep {
    lp_flat_point least, most; /* around the window */
    bool is_full;
    int segment_count, gap_count;
    lp_segment segments[LP_MOST_SEGMENTS];
    lp_trapezoid gaps[LP_MOST_TRAPEZOIDS];
} lp_sweep;

/* Only what is within the window, whose corners go anticlockwise, can be a gap. */
void lp_start_sweep(lp_sweep *sweep, const lp_flat_point window[], int count) LP_PER_LEVEL(lp_start_sweep);

/* A side of a cover, which is on its left. Two that run between the same points in opposite ways may be left out. */
void lp_add_side(lp_sweep *sweep, lp_flat_point from, lp_flat_point to) LP_PER_LEVEL(lp_add_side);

/* False if that is too much work. */
bool lp_find_gaps(lp_sweep *sweep) LP_PER_LEVEL(lp_find_gaps);
