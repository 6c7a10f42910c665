/* What has gone wrong so far in lights that stand in for the true ones. Any thread may add to it. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

typedef enum lp_excess {
    LP_EXCESS_POSITION,
    LP_EXCESS_FALLOFF,
    LP_EXCESS_GAIN,
    LP_EXCESS_COUNT
} lp_excess;

typedef struct lp_tally {
    _Atomic uint64_t overflows[LP_EXCESS_COUNT];
    atomic_bool has_fault;
    lp_error fault; /* the first; read it only once the threads are done */
} lp_tally;
