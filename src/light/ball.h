/* A sphere as seen from outside: what round lights and emissive spheres share. */
#pragma once

#include "base/warp.h"
#include "light/emitter.h"

/* Of the half-angle of the cone that the ball fills; 0 from inside it. */
LP_INLINE lp_floats lp_ball_versine(lp_vec3_lanes to_center, float radius) {
    const lp_floats sine_squared = radius * radius / lp_length_squared(to_center);
    return lp_keep(sine_squared < 1, sine_squared / (1 + lp_sqrt(1 - sine_squared)));
}

LP_INLINE lp_vec3_lanes lp_sample_ball(lp_vec3_lanes to_center, lp_floats versine, lp_vec2_lanes random) {
    return lp_from_frame(lp_frame_around(lp_normalize(to_center)), lp_sample_cone(versine, random));
}

/* Sets the axis, the polygon and the rim for a cone. One that is nearly flat has no outline. */
static inline bool lp_outline_cone(lp_vec3 axis, double versine, lp_outline *outline) {
    outline->axis = lp_vec3_normalize(axis);
    outline->rim_radius = sqrt(versine * (2 - versine)) / (1 - versine);
    const lp_vec3 other = fabs(outline->axis.x) < 0.5 ? (lp_vec3){1, 0, 0} : (lp_vec3){0, 1, 0};
    lp_vec3 corner = lp_vec3_scale(lp_vec3_normalize(lp_vec3_cross(outline->axis, other)), 1.42 * outline->rim_radius);
    for (outline->polygon.count = 0; outline->polygon.count < 4; corner = lp_vec3_cross(outline->axis, corner)) {
        outline->polygon.corners[outline->polygon.count++] = lp_vec3_add(outline->axis, corner);
    }
    return versine < 0.99;
}

/* Sets the distance and the normal for the arrival's direction. One that just misses gets those of the outline. */
LP_INLINE lp_mask lp_meet_ball(lp_vec3_lanes to_center, float radius, lp_arrival_lanes *arrival) {
    const lp_floats along = lp_dot(to_center, arrival->direction);
    const lp_vec3_lanes aside = lp_reject(to_center, arrival->direction);
    const lp_floats depth_squared = radius * radius - lp_length_squared(aside);
    const lp_floats depth = lp_sqrt(lp_positive(depth_squared));
    arrival->distance = along - depth;
    arrival->normal = lp_normalize(lp_negate(lp_add_scaled(aside, arrival->direction, depth)));
    return (depth_squared >= 0) & (arrival->distance > 0);
}
