/* From points in the unit square to the shapes that lights and materials sample. */
#pragma once

#include "base/lane_math.h"

LP_INLINE lp_vec2_lanes lp_sample_circle(lp_floats random) {
    return lp_on_circle((2 * random - 1) * LP_PI_F);
}

/* Even over the unit disc. */
LP_INLINE lp_vec2_lanes lp_sample_disc(lp_vec2_lanes random) {
    const lp_vec2_lanes circle = lp_sample_circle(random.y);
    const lp_floats radius = lp_sqrt(random.x);
    return (lp_vec2_lanes){circle.x * radius, circle.y * radius};
}

/* The direction above a point of the unit disc. An even density on the disc becomes one that follows the cosine. */
LP_INLINE lp_vec3_lanes lp_raise_to_hemisphere(lp_floats x, lp_floats y) {
    return (lp_vec3_lanes){x, y, lp_sqrt(lp_positive(1 - x * x - y * y))};
}

/* A direction at 1 - cos = `versine` from +z, at a random azimuth. */
LP_INLINE lp_vec3_lanes lp_sample_ring(lp_floats versine, lp_floats random) {
    const lp_vec2_lanes circle = lp_sample_circle(random);
    const lp_floats sine = lp_sqrt(lp_positive(versine * (2 - versine)));
    return (lp_vec3_lanes){circle.x * sine, circle.y * sine, 1 - versine};
}

/* Even over the cone about +z whose solid angle is 2 pi `versine`. */
LP_INLINE lp_vec3_lanes lp_sample_cone(lp_floats versine, lp_vec2_lanes random) {
    return lp_sample_ring(versine * random.x, random.y);
}

typedef struct lp_choice_lanes {
    lp_ints index;
    lp_floats chance; /* 0 if every weight is */
} lp_choice_lanes;

/* Picks in proportion to the weights, and stretches what is left of `random` to be even over 0..1 again. */
LP_INLINE lp_choice_lanes lp_choose(const lp_floats weights[], int count, lp_floats *random) {
    lp_floats total = weights[0];
    for (int i = 1; i < count; i++) {
        total += weights[i];
    }
    const lp_floats target = *random * total;
    lp_ints index = {0};
    lp_floats start = {0};
    lp_floats weight = weights[0];
    lp_floats before = weights[0];
    for (int i = 1; i < count; i++) {
        const lp_mask is_reached = (target >= before) & (weights[i] > 0);
        index = lp_select_ints(is_reached, lp_spread_int(i), index);
        start = lp_select(is_reached, before, start);
        weight = lp_select(is_reached, weights[i], weight);
        before += weights[i];
    }
    *random = lp_clamp((target - start) / weight, 0, LP_BELOW_ONE);
    return (lp_choice_lanes){index, lp_positive(weight / total)};
}

/* The chance that lp_choose picks `index`. */
LP_INLINE lp_choice_lanes lp_chance_of(const lp_floats weights[], int count, lp_ints index) {
    lp_floats total = {0};
    lp_floats weight = {0};
    for (int i = 0; i < count; i++) {
        total += weights[i];
        weight = lp_select(index == i, weights[i], weight);
    }
    return (lp_choice_lanes){index, lp_positive(weight / total)};
}
