/* Shares numbered tasks among threads. A task's result must not depend on which thread runs it, or when. */
#pragma once

#include "render/batch.h"

typedef struct lp_crew {
    const lp_world *world;
    const lp_control *control;
    double deadline; /* s, on omp_get_wtime's clock */
    atomic_bool has_failed;
} lp_crew;

typedef void lp_task(void *context, lp_batch *batch, size_t number);

static inline lp_crew lp_hire_crew(const lp_world *world, const lp_control *control) {
    return (lp_crew){.world = world, .control = control, .deadline = INFINITY};
}

/* The tasks make up the part of the whole job from `share_before` to `share_after`. Once the crew must stop, those not
 * yet begun are left out. */
void lp_run_tasks(lp_crew *crew, size_t count, lp_task *task, void *context, double share_before, double share_after)
    LP_PER_LEVEL(lp_run_tasks);

bool lp_must_stop(const lp_crew *crew) LP_PER_LEVEL(lp_must_stop);

/* Fails if the light of a path never died out. */
bool lp_check_crew(const lp_crew *crew, lp_error *error) LP_PER_LEVEL(lp_check_crew);

/* The failure for results that are not finite. */
#define LP_FAIL_OVERFLOW(error)                                                                                        \
    LP_FAIL(error, "the light is too bright for 32-bit floats; lower the lights, or the number of bounces")
