/* A ray where it meets a surface or a light, and the cal programs that are run on it. */
#pragma once

#include "base/lane_math.h"
#include "scene/radiance.h"

/* From world space to Radiance's frame, which is what cal files see. */
typedef struct lp_cal_space {
    lp_float_frame axes; /* Radiance's, in the world */
    lp_vec3 origin;      /* m: the world's, in Radiance's frame */
    float metres_per_unit;
} lp_cal_space;

typedef struct lp_meeting_lanes {
    lp_vec3_lanes position;
    lp_vec3_lanes direction; /* of travel */
    lp_vec3_lanes normal;    /* on the ray's side */
    lp_mask is_front;
    lp_floats ray_length, path_length;
} lp_meeting_lanes;

/* What a material's own programs may read as well. */
typedef struct lp_cal_extras {
    lp_rgb_lanes color;
    lp_vec3_lanes to_light;
    lp_floats solid_angle; /* sr */
    bool faces_ray;        /* N and Rdot are turned to the ray's side */
} lp_cal_extras;

/* Results that a program does not have are left as they are. Returns the lanes that had no fault; the others are 0. */
lp_mask lp_run_at_meeting(const lp_cal_space *space, const lp_cal_program *program, const lp_meeting_lanes *meeting,
                          const lp_cal_extras *extras, lp_mask lanes, lp_rgb_lanes *results)
    LP_PER_LEVEL(lp_run_at_meeting);

/* The product of a chain of patterns, or 0 where that is negative. As in Radiance, one with a fault counts as 1. */
lp_rgb_lanes lp_run_patterns(const lp_cal_space *space, const lp_pattern *patterns, const lp_meeting_lanes *meeting,
                             lp_mask lanes) LP_PER_LEVEL(lp_run_patterns);

LP_INLINE lp_rgb_lanes lp_grey(lp_floats value) {
    return (lp_rgb_lanes){value, value, value};
}

LP_INLINE lp_rgb_lanes lp_positive3(lp_rgb_lanes color) {
    return (lp_rgb_lanes){lp_positive(color.x), lp_positive(color.y), lp_positive(color.z)};
}
