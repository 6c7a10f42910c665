/* Whether a difference is within its limits, and whether the limits could have seen a wrong brightness at all. */
#pragma once

#include "analysis/metrics.h"

typedef struct lp_limits {
    bool is_set[LP_METRIC_COUNT];
    double most[LP_METRIC_COUNT]; /* of the metric's size */
} lp_limits;

typedef struct lp_verdict {
    lp_limits limits;
    bool has_limits;
    bool is_exceeded[LP_METRIC_COUNT];
    size_t failure_count; /* 0 for a pass */
    char failures[LP_METRIC_COUNT + 1][256];
} lp_verdict;

/* Fails, rather than pass them, if the pictures hold too little to tell one brightness from another. */
bool lp_judge(const lp_pair *pair, const lp_difference *difference, const lp_limits *limits, lp_verdict *verdict,
              lp_error *error);

/* "pixel 3, 4", "row 5" or "polygon 6, corner 2". */
typedef struct lp_place_name {
    char text[48];
} lp_place_name;

lp_place_name lp_name_place(const lp_pair *pair, size_t pixel);
