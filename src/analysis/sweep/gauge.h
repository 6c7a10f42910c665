/* Reads a back end and the reference at a sweep's points, and tells an error from noise. */
#pragma once

#include "analysis/sweep/space.h"
#include "render/renderer.h"

typedef struct lp_sweep_point {
    lp_sweep_place place;
    lp_rgb reference, test; /* lux */
    double error;           /* lux, in the worst channel: test - reference, less what noise could explain */
    double share;           /* the error over the reference's brightest channel, or over the floor if that is greater */
    double doubt;           /* the share that noise could explain */
    int channel;
    unsigned char bins[LP_AXIS_COUNT];
    bool is_unsure;   /* past the tolerance, but perhaps only by noise */
    bool is_lit;      /* above the floor */
    bool is_surveyed; /* drawn blindly, and not in search of an error */
    bool overflows;   /* known for a few */
} lp_sweep_point;

typedef struct lp_sweep_gauge {
    const lp_scene *scene;
    const lp_sweep_space *space;
    lp_settings test_settings, twin_settings;
    lp_control control;
    lp_renderer test, truth;
    lp_renderer twin; /* only for a back end that samples this light: the plain estimator, on the same samples */
    lp_renderer long_test, long_reference; /* for confirming */
    double tolerance;
    bool is_sampled;                 /* on either side, even far from the light */
    double floors[LP_MOST_BINS + 1]; /* lux, at each edge of the distances' bins */
    lp_backend_status status;
    const char *overflow; /* an operation that overflowed since this was cleared */
    lp_error *error;
} lp_sweep_gauge;

/* Of the brightest true light at a point's distance. Dimmer light is too near 0 for a share of it to mean much. */
#define LP_FLOOR_SHARE 0.01

enum {
    LP_CONFIRMING_SAMPLES = 16384
};

/* `settings` has the back end, the seed, and the most samples for a point or 0. Release the
 * gauge whether or not this succeeds. */
bool lp_open_gauge(const lp_scene *alone, const lp_sweep_space *space, const lp_settings *settings, double tolerance,
                   const lp_control *control, lp_sweep_gauge *gauge, lp_error *error);
void lp_release_gauge(lp_sweep_gauge *gauge);

/* Fills in points that have only their places. */
bool lp_gauge_points(lp_sweep_gauge *gauge, lp_sweep_point points[], size_t count);

/* Runs the back end alone, and sets `overflow` for just these points. */
bool lp_try_for_overflow(lp_sweep_gauge *gauge, const lp_sweep_point points[], size_t count);

/* Reads one point again as `measure` would: with LP_CONFIRMING_SAMPLES if there is a twin, else to its precision. */
bool lp_confirm_point(lp_sweep_gauge *gauge, lp_sweep_point *point);

static inline double lp_channel_of(lp_rgb color, int channel) {
    return channel == 0 ? color.r : channel == 1 ? color.g : color.b;
}
