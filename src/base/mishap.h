/* How often one thing went wrong in the arithmetic, in a form that another process can read. */
#pragma once

#include <stdint.h>

enum {
    LP_CAUSE_SIZE = 64,
    LP_MOST_MISHAPS = 1056 /* each kind of overflow, and each place that a cal library keeps count of */
};

#define LP_IN_BACKEND UINT64_MAX

/* Checkpoints hold these as they are. */
typedef struct lp_mishap {
    uint64_t place; /* an offset into the cal texts, or LP_IN_BACKEND for an overflow */
    uint64_t count;
    char cause[LP_CAUSE_SIZE]; /* ends in 0 */
} lp_mishap;
