/* Shares numbered tasks among threads and ranks. A task's result must not depend on where it runs, or when. */
#pragma once

#include "render/batch.h"
#include "render/ranks.h"

typedef struct lp_crew {
    const lp_world *world;
    const lp_control *control;
    double deadline; /* s, on omp_get_wtime's clock */
    lp_logbook logbook;
    atomic_bool is_endless;
    atomic_bool has_failed; /* by that, or by a cal function or a plug-in */
    atomic_bool is_halted;  /* from another rank */
    bool has_lost_ranks;
} lp_crew;

typedef void lp_task(void *context, lp_batch *batch, size_t number);

typedef struct lp_tasks {
    size_t count;
    lp_task *run;
    lp_receiver *receive; /* what later ranks hand in */
    void *context;
    double share_before, share_after; /* the part of the whole job that they make up */
} lp_tasks;

static inline lp_crew lp_hire_crew(const lp_world *world, const lp_control *control) {
    return (lp_crew){.world = world,
                     .control = control,
                     .deadline = INFINITY,
                     .logbook =
                         lp_open_logbook(world->scene->functions, world->settings.backend, world->backend_state)};
}

/* Whether this process decides and gathers: it is the first rank, or alone. */
static inline bool lp_leads(const lp_crew *crew) {
    return !crew->control->ranks || crew->control->ranks->is_first;
}

/* Once the crew must stop, those not yet begun are left out. */
void lp_run_tasks(lp_crew *crew, const lp_tasks *tasks) LP_PER_LEVEL(lp_run_tasks);

/* Whether the task that has just used this batch found anything worth keeping. */
bool lp_is_sound(const lp_batch *batch) LP_PER_LEVEL(lp_is_sound);

/* Sends a task's result to the leader, unless this is it. */
void lp_hand_in(const lp_crew *crew, const lp_batch *batch, size_t number, const void *result, size_t size)
    LP_PER_LEVEL(lp_hand_in);

/* Copies the leader's data to the other ranks. If this fails, the crew must stop. */
bool lp_tell(lp_crew *crew, void *data, size_t size) LP_PER_LEVEL(lp_tell);

/* Ranks may disagree on this, so only the leader's answer may steer the job. */
bool lp_must_stop(const lp_crew *crew) LP_PER_LEVEL(lp_must_stop);

/* Fails if the light of a path never died out, or another rank has failed. */
bool lp_check_crew(const lp_crew *crew, lp_error *error) LP_PER_LEVEL(lp_check_crew);

/* The failure for results that are not finite. */
#define LP_FAIL_OVERFLOW(error)                                                                                        \
    LP_FAIL(error, "the light is too bright for 32-bit floats; lower the lights, or the number of bounces")
