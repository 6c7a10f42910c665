/* Memory that is released all at once, so that no failure needs its own clean-up. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* A zeroed arena is empty. Not for use by two threads at once. */
typedef struct lp_arena {
    struct lp_allocation *newest;
} lp_arena;

/* Zeroed, aligned for any lane type, and not null even for a count of 0. Null, with the error set, without memory. */
void *lp_allocate(lp_arena *arena, size_t count, size_t size, lp_error *error);
LP_PRINTF(3) char *lp_format(lp_arena *arena, lp_error *error, const char *format, ...);
void lp_release_arena(lp_arena *arena);

#define LP_NEW(arena, type, count, error) ((type *)lp_allocate(arena, count, sizeof(type), error))
#define LP_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
