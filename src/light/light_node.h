/* The light tree's nodes, as its builder and its queries share them. */
#pragma once

#include "light/light_tree.h"

enum {
    LP_BRANCHES = 16
};

/* The extents of several children, side by side. */
typedef struct lp_branch_lanes {
    lp_vec3_lanes center;
    lp_floats radius;
    lp_vec3_lanes axis;
    lp_floats spread_cosine, spread_sine, fade_cosine;
    lp_floats intensity; /* as a share of the whole tree's; 0 for an empty slot */
} lp_branch_lanes;

typedef struct lp_light_node {
    lp_branch_lanes branches[LP_BRANCHES / LP_LANE_COUNT];
    int32_t children[LP_BRANCHES]; /* a node, or ~light */
    int32_t place;                 /* its parent x LP_BRANCHES + its slot there; negative for the root */
    unsigned sized_slots;          /* a bit for each child that holds a light with a size */
} lp_light_node;
