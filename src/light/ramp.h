/* The soft edge of a cone of light. */
#pragma once

#include "base/lane_math.h"

/* Runs from 0 at the outer half-angle to 1 at the inner one, linearly in the cosine. */
typedef struct lp_cone_ramp {
    lp_float3 axis;
    float outer_versine;
    float slope;
} lp_cone_ramp;

static inline lp_cone_ramp lp_prepare_ramp(lp_vec3 axis, double inner_angle, double outer_angle) {
    const double outer = lp_versine(outer_angle);
    return (lp_cone_ramp){lp_narrow(axis), (float)outer, (float)(1 / fmax(outer - lp_versine(inner_angle), 1e-30))};
}

LP_INLINE lp_floats lp_read_ramp(const lp_cone_ramp *ramp, lp_vec3_lanes direction) {
    return lp_clamp((ramp->outer_versine - lp_versine_between(direction, lp_spread3(ramp->axis))) * ramp->slope, 0, 1);
}
