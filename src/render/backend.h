/* Another implementation of direct light. It takes the place of the engine's paths and draws the same points, or else
 * it runs inside the engine and replaces only the lights. */
#pragma once

#include "base/color.h"
#include "base/error.h"
#include "scene/scene.h"

struct lp_ray;
struct lp_world;

enum {
    LP_LONGEST_RUN = 64,
    LP_MOST_OVERFLOW_KINDS = 32
};

/* A sensor in the scene's coordinates, moved just clear of any surface that it lies on. */
typedef struct lp_run_sensor {
    lp_vec3 position;  /* m */
    lp_vec3 direction; /* of unit length */
    lp_vec3 through;   /* m, from the position to the other side of that surface */
    uint32_t key;      /* of its sample sequence */
} lp_run_sensor;

/* Consecutive samples of one pixel, or of one sensor. */
typedef struct lp_run {
    int column, row;
    const lp_run_sensor *sensor;    /* null for a pixel */
    int first_sample, sample_count; /* at most LP_LONGEST_RUN of them */
} lp_run;

/* Besides the number of a triangle of the world's geometry, or that of a curved shape counted on from the triangles. */
typedef enum lp_sight {
    LP_SAW_NOTHING = -1,
    LP_SAW_LIGHT = -2
} lp_sight;

typedef struct lp_share {
    float rgb[3];    /* in the unit of the quantity; 0 if blocked */
    bool is_blocked; /* a shadow ray was traced, and met something */
} lp_share;

/* What each sample of a run saw, and what each light gave it. */
typedef struct lp_run_detail {
    int32_t sights[LP_LONGEST_RUN];
    lp_share (*shares)[LP_LONGEST_RUN]; /* a row for each of the scene's lights, then one for lights seen directly */
} lp_run_detail;

typedef struct lp_overflow {
    const char *operation;
    uint64_t count;
} lp_overflow;

/* How a back end holds the scene, and what has not fitted so far. */
typedef struct lp_backend_status {
    lp_vec3 origin; /* m, in the scene */
    double units_per_metre;
    double exposure; /* its units of light per lux */
    size_t overflow_kind_count;
    lp_overflow overflows[LP_MOST_OVERFLOW_KINDS]; /* every kind, even at a count of 0 */
} lp_backend_status;

/* Inside the engine it has no function but the two for its status, and its state is an lp_tally. */
typedef struct lp_backend {
    const char *name;
    const struct lightproof_plugin *plugin; /* inside the engine: null for the real-time models */
    /* The world is prepared for the plain estimator, at the baseline CPU level. The state lives in its arena. An error
     * names what the back end cannot express, and why. */
    bool (*create)(struct lp_world *world, void **state, lp_error *error);
    /* Returns the sum of the samples, in the unit of the world's quantity. Each thread passes its own number. `detail`
     * is null, or has zeroed shares. */
    lp_rgb (*trace)(void *state, int thread, const lp_run *run, lp_run_detail *detail);
    /* These two may be called while threads trace. The second counts overflows that happened in another process. */
    void (*get_status)(const void *state, lp_backend_status *status);
    void (*add_overflows)(void *state, size_t kind, uint64_t count);
    /* The scene with each input as the back end holds it, and with the same lights, vertices and faces in the same
     * order. It borrows from the original, and is released with lp_release_scene whether or not this succeeds. */
    bool (*round_scene)(const void *state, lp_scene *rounded, lp_error *error);
    /* Answers at most 512 shadow rays, given in world space, as the tracer would. Returns the seconds that its own
     * traversal took. */
    double (*time_shadows)(const void *state, struct lp_ray *rays, int count);
} lp_backend;

static inline bool lp_traces_itself(const lp_backend *backend) {
    return backend && backend->trace;
}

static inline bool lp_runs_in_engine(const lp_backend *backend) {
    return backend && !backend->trace;
}
