/* A race: the rays that a picture really needs, timed through our traversal, each of Embree's calls and a back end's.
 */
#pragma once

#include "render/renderer.h"

enum {
    LP_MOST_RUNNERS = 16,
    LP_MOST_HEATS = 32,
    LP_RACE_ROUNDS = 5
};

typedef struct lp_runner_result {
    const char *name;
    double slowest, median, fastest; /* rays/s over the rounds, for all threads together */
    size_t mismatches;               /* answers that differ from Embree's for single rays */
} lp_runner_result;

/* One kind of ray on one number of threads. */
typedef struct lp_heat {
    const char *name;
    bool is_shadow;
    int threads;
    size_t ray_count, hit_count;
    size_t runner_count;
    lp_runner_result runners[LP_MOST_RUNNERS]; /* ours first */
} lp_heat;

typedef struct lp_build_cost {
    double seconds;
    size_t bytes;
} lp_build_cost;

typedef struct lp_race {
    size_t shape_count;
    size_t camera_rays, shadow_rays; /* of the whole picture, in direct light */
    lp_build_cost our_build, embree_build;
    size_t heat_count;
    lp_heat heats[LP_MOST_HEATS]; /* first, all shadow rays of direct light on all threads, even if there are none */
} lp_race;

typedef struct lp_race_rules {
    size_t most_rays;          /* of direct light, spread over the picture; other kinds get a quarter of that */
    const lp_backend *backend; /* or null */
    const void *backend_state; /* made for a scene with the same shapes and lights */
} lp_race_rules;

/* Renders the picture to get its rays. The results are unfinished if the work was interrupted. */
bool lp_race_rays(const lp_renderer *renderer, const lp_control *control, const lp_race_rules *rules, lp_race *race,
                  lp_error *error);

/* That, for each CPU level. */
typedef bool lp_race_function(struct lp_world *world, const lp_control *control, const lp_race_rules *rules,
                              lp_race *race, lp_error *error);
lp_race_function lp_run_heats_baseline, lp_run_heats_avx2, lp_run_heats_avx512;
