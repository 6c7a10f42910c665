/* What the engine asks of whoever joins it to other processes. Every rank makes the same calls on the same scene. The
 * first decides what is done next, and gathers the results. */
#pragma once

#include "render/logbook.h"
#include "render/renderer.h"

enum {
    LP_LARGEST_RESULT = 1 << 15 /* bytes */
};

/* Takes in what another rank has found, aligned for a double. Tasks are running meanwhile. */
typedef void lp_receiver(void *context, size_t number, const void *result);

/* Numbered tasks, while they are being dealt out. */
typedef struct lp_deal {
    size_t count;
    int threads; /* on this rank */
    lp_receiver *receive;
    void *context;
    const lp_logbook *logbook;
    double deadline;        /* s, on omp_get_wtime's clock */
    atomic_bool *is_halted; /* set when this rank's tasks are to be dropped */
} lp_deal;

/* `tell` and `end` fail once a rank has failed or been interrupted. The ranks have then parted for good. */
typedef struct lp_ranks {
    int count;
    bool is_first;
    /* Copies the first rank's data to the others. */
    bool (*tell)(void *data, size_t size);
    void (*begin)(const lp_deal *deal);
    /* These two are for any thread. Only the later ranks give results. */
    bool (*take)(size_t *number);
    void (*give)(size_t number, const void *result, size_t size);
    /* Returns once all that was given has been received. A rank that is broken off waits for no other. */
    bool (*end)(bool is_broken_off);
} lp_ranks;

/* The rank that stopped knows the cause. */
#define LP_FAIL_PARTED(error) LP_FAIL(error, "another rank has stopped")
