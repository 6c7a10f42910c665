/* Finds where a back end starts to overflow. It only counts its overflows, so they are traced by halving. */
#pragma once

#include "analysis/sweep/search.h"

/* Of points that overflow together, finds one that does. The gauge's `overflow` is then its operation. */
bool lp_find_culprit(lp_sweep_gauge *gauge, const lp_sweep_point points[], size_t count, size_t *culprit);

/* Moves these points, which overflow, from the distance `bad` towards `good`, and finds the last that still does. */
bool lp_find_first_overflow(lp_sweep_gauge *gauge, const lp_sweep_point points[], size_t count, double good, double bad,
                            lp_sweep_overflow *first);
