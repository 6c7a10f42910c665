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
