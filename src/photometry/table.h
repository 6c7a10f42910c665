/* From the table that a file stores to a finished profile. */
#pragma once

#include "photometry/profile.h"

/* Adds the planes that the range of the horizontal angles implies, as profile.h promises them. */
bool lp_unfold_profile(lp_arena *arena, lp_profile *profile, lp_error *error);

/* Sets the peak and the flux of an unfolded profile. Fails if it is dark. */
bool lp_measure_profile(lp_arena *arena, lp_profile *profile, lp_error *error);
