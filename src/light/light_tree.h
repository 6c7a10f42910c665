/* A hierarchy over lights, so that choosing one that matters to a point, or finding those along a ray, costs the
 * logarithm of their number (after Conty Estevez and Kulla 2018, but sixteen wide, to fill the lanes). */
#pragma once

#include "base/warp.h"
#include "light/emitter.h"

typedef struct lp_light_tree {
    struct lp_light_node *nodes; /* the root first */
    int32_t *places;             /* of each light: its node x LP_BRANCHES + its slot there */
} lp_light_tree;

/* Needs at least one light. */
bool lp_build_light_tree(lp_arena *arena, const lp_emitter emitters[], size_t count, lp_light_tree *tree,
                         lp_error *error) LP_PER_LEVEL(lp_build_light_tree);

/* The mirror lobe of a glossy receiver, which favours the lights along it. */
typedef struct lp_lobe_lanes {
    lp_vec3_lanes axis;
    lp_floats width; /* as a versine; 0 for no lobe */
} lp_lobe_lanes;

/* Every light that can reach the receiver has a chance. A receiver with a zero normal is lit from all sides. */
lp_choice_lanes lp_choose_light(const lp_light_tree *tree, const lp_receiver_lanes *receiver, const lp_lobe_lanes *lobe,
                                lp_mask is_active, lp_floats random) LP_PER_LEVEL(lp_choose_light);

/* That lp_choose_light picks this one. */
lp_floats lp_light_chance(const lp_light_tree *tree, const lp_receiver_lanes *receiver, const lp_lobe_lanes *lobe,
                          lp_mask is_active, int light) LP_PER_LEVEL(lp_light_chance);

/* Visits each light with a size that some of the rays may meet, and says which. */
typedef void lp_light_visitor(void *context, int light, lp_mask may_meet);
void lp_visit_lights_along(const lp_light_tree *tree, const lp_vec3_lanes *origin, const lp_vec3_lanes *direction,
                           lp_mask is_active, lp_light_visitor *visit, void *context)
    LP_PER_LEVEL(lp_visit_lights_along);
