/* A job's overflows and cal faults, which one process can hand to another. So it ends with the same warnings whether it
 * was done at one go, shared among ranks, or resumed. One thread at a time may use it, even while others trace. */
#pragma once

#include "base/mishap.h"
#include "render/backend.h"

typedef struct lp_logbook {
    lp_cal_library *functions; /* or null */
    const lp_backend *backend; /* or null */
    void *backend_state;
    uint64_t at_start[LP_MOST_OVERFLOW_KINDS]; /* as from preparing the scene, which every process does for itself */
} lp_logbook;

lp_logbook lp_open_logbook(lp_cal_library *functions, const lp_backend *backend, void *backend_state);

/* All since it was opened. Returns how many. */
size_t lp_list_mishaps(const lp_logbook *logbook, lp_mishap mishaps[LP_MOST_MISHAPS]);

/* The same, and they are then struck off. */
size_t lp_take_mishaps(const lp_logbook *logbook, lp_mishap mishaps[LP_MOST_MISHAPS]);

void lp_add_mishaps(const lp_logbook *logbook, const lp_mishap mishaps[], size_t count);
