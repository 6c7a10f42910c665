/* Radiance's materials (docs/radiance.md). They do more than other models: light may pass straight through them, or be
 * mirrored, or come from the far side, and light sources are reflected by other rules than sky and bounced light.
 *
 * A shading point whose normal faces away from the viewer stands for the far side. The reflector's own functions are
 * for sky and bounced light. */
#pragma once

#include "material/material.h"
#include "material/meeting.h"

/* The ways in which light can reach the viewer from one point of a surface. */
typedef struct lp_parts_lanes {
    lp_rgb_lanes color;              /* the material's, with its patterns */
    lp_rgb_lanes through, mirror;    /* the shares of the two ideal rays */
    lp_rgb_lanes near, far;          /* each side's shading colour */
    lp_floats near_worth, far_worth; /* roughly what each scatters; 0 only if nothing */
} lp_parts_lanes;

/* `tint` multiplies the patterns. For a shadow ray, only `color` and `through` are found. */
void lp_find_parts(const lp_cal_space *space, const lp_reflector *reflector, const lp_meeting_lanes *meeting,
                   const lp_rgb_lanes *tint, lp_mask lanes, bool is_shadow, lp_parts_lanes *parts)
    LP_PER_LEVEL(lp_find_parts);

/* A light source as a point sees it. */
typedef struct lp_source_query {
    const lp_meeting_lanes *meeting;
    const lp_parts_lanes *parts;
    const lp_shading_lanes *point;
    lp_vec3_lanes to_light;
    lp_floats solid_angle; /* sr */
} lp_source_query;

/* Turns the reflector's own share into that for a light source. */
lp_rgb_lanes lp_reflect_source(const lp_cal_space *space, const lp_reflector *reflector, const lp_source_query *query,
                               lp_mask lanes, const lp_rgb_lanes *share) LP_PER_LEVEL(lp_reflect_source);

/* ward.c: plastic, metal and trans with roughness. Their shading colour is the material's. */

void lp_prepare_ward(lp_reflector *reflector) LP_PER_LEVEL(lp_prepare_ward);
lp_rgb_lanes lp_ward_source_share(const lp_reflector *reflector, const lp_shading_lanes *point,
                                  const lp_vec3_lanes *to_light) LP_PER_LEVEL(lp_ward_source_share);

/* The chance of taking the first of two ways. Neither is left rare, since it may lead to the brighter light. */
LP_INLINE lp_floats lp_balanced_chance(lp_floats worth, lp_floats other_worth) {
    return lp_keep(worth > 0,
                   lp_select(other_worth > 0, lp_clamp(worth / (worth + other_worth), 0.125F, 0.875F), lp_spread(1)));
}
