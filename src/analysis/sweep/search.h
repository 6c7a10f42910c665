/* Searches the places and normals around one light for a back end's worst error and first overflow. */
#pragma once

#include "analysis/sweep/gauge.h"
#include "scene/simplify.h"

enum {
    LP_FACING_DEGREES = 45, /* of incidence, up to which a surface is said to face the light */
    LP_MOST_BANDS = 7,
    LP_SAFE_RANGE_COUNT = 2
};

typedef enum lp_sweep_metric {
    LP_SWEEP_RMSE, /* the first three are over the survey */
    LP_SWEEP_BIAS,
    LP_SWEEP_REL_MSE,
    LP_SWEEP_OVERFLOWS,
    LP_SWEEP_MAX_ABS,
    LP_SWEEP_MAX_REL,
    LP_SWEEP_METRIC_COUNT
} lp_sweep_metric;

extern const char *const LP_SWEEP_METRIC_NAMES[LP_SWEEP_METRIC_COUNT];

typedef struct lp_sweep_plan {
    lp_settings settings;  /* as lp_open_gauge takes them */
    lp_interval distances; /* or 0 */
    double tolerance;      /* the share that is safe */
    size_t points;         /* about how many to try, or 0 */
} lp_sweep_plan;

/* The errors in one stretch of an axis. */
typedef struct lp_sweep_band {
    lp_interval span;
    double worst_error, worst_share; /* with their signs */
    double mean_share;               /* of its size, over the survey */
    bool is_unsure;
    size_t count, surveyed, lit; /* points; those that are lit are of the survey */
} lp_sweep_band;

/* The errors along one axis, for the points in a box. */
typedef struct lp_sweep_cut {
    lp_sweep_box box;
    lp_sweep_band bins[LP_MOST_BINS];
    int band_count;
    lp_sweep_band bands[LP_MOST_BANDS]; /* runs of bins that are much alike */
} lp_sweep_cut;

typedef struct lp_safe_range {
    double tolerance; /* 0 if it was not looked for */
    bool exists;
    lp_sweep_box box;
} lp_safe_range;

typedef enum lp_overflow_side {
    LP_ON_LOADING,
    LP_GOING_OUT,
    LP_GOING_IN,
    LP_THROUGHOUT, /* at every distance, or now and then among clean ones */
    LP_OVERFLOW_SIDE_COUNT
} lp_overflow_side;

typedef struct lp_sweep_overflow {
    const char *operation; /* null for none */
    lp_sweep_place place;
} lp_sweep_overflow;

/* Wherever there is light, test = factor x distance^power x reference. */
typedef struct lp_sweep_law {
    bool holds;
    double factor, power;
} lp_sweep_law;

typedef struct lp_sweep_result {
    lp_sweep_space space;
    size_t point_count;
    double metrics[LP_SWEEP_METRIC_COUNT];
    lp_sweep_point worst_error, worst_share;
    int shared_samples; /* behind those two, if both sides took the same ones; else 0 */
    double doubt;       /* the mean share that noise could hide, where there is light */
    lp_sweep_overflow overflows[LP_OVERFLOW_SIDE_COUNT];
    lp_safe_range safe[LP_SAFE_RANGE_COUNT]; /* at the tolerance and, if that leaves much out, ten times it */
    lp_sweep_law law;
    lp_sweep_cut cuts[LP_AXIS_COUNT];                      /* short of any overflow, and where those before are best */
    lp_sweep_band everywhere[LP_AXIS_COUNT][LP_MOST_BINS]; /* over all points; for the angles, short of any overflow */
    lp_sweep_band facing[LP_MOST_BINS];                    /* each distance, on surfaces that face the light */
} lp_sweep_result;

/* `alone` is from lp_isolate_light. It runs on the caller's thread, and fails if it is interrupted. */
bool lp_sweep_light(const lp_scene *alone, const lp_sweep_plan *plan, const lp_control *control,
                    lp_sweep_result *result, lp_error *error);

/* Whether the box holds all of that axis. */
static inline bool lp_spans_axis(const lp_sweep_space *space, const lp_sweep_box *box, lp_sweep_axis axis) {
    return box->along[axis].low <= space->whole.along[axis].low &&
           box->along[axis].high >= space->whole.along[axis].high;
}
