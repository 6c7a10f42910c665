/* A photometric profile, prepared once for all the lights that share it. */
#pragma once

#include "light/emitter.h"

typedef struct lp_profile_table lp_profile_table;

/* Null without memory. */
const lp_profile_table *lp_prepare_profile(lp_light_workshop *workshop, const lp_profile *profile)
    LP_PER_LEVEL(lp_prepare_profile);

/* The intensity towards a direction in the profile's own frame, as a share of its peak. */
lp_floats lp_read_profile_table(const lp_profile_table *table, const lp_vec3_lanes *direction)
    LP_PER_LEVEL(lp_read_profile_table);

/* The angle from the aim past which the profile is dark, in radians. */
double lp_profile_reach(const lp_profile_table *table) LP_PER_LEVEL(lp_profile_reach);
