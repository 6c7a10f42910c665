/* A profile, laid out to be read by lanes of any width. */
#pragma once

#include "base/lane_math.h"
#include "photometry/profile.h"

enum {
    LP_ANGLE_GUIDE_SIZE = 1024
};

/* A direction meant to be on the last measured angle must not be lost to rounding. */
#define LP_EDGE_TOLERANCE 2e-6F /* rad */

typedef struct lp_angle_axis {
    int interval_count;
    float first, last; /* rad */
    bool is_even;
    float intervals[][4]; /* start, 1 / width, end */
} lp_angle_axis;

typedef struct lp_guided_axis {
    const lp_angle_axis *angles;
    int32_t guide[LP_ANGLE_GUIDE_SIZE]; /* for each even step of angle, an interval that is not past it */
} lp_guided_axis;

typedef struct lp_profile_lookup {
    const lp_profile *profile;
    lp_guided_axis vertical, horizontal;
    float (*cells)[4]; /* the four corners of each */
} lp_profile_lookup;

bool lp_prepare_lookup(lp_arena *arena, const lp_profile *profile, lp_profile_lookup *lookup, lp_error *error);

typedef struct lp_axis_place {
    lp_mask is_measured;
    lp_ints interval;
    lp_floats share; /* of the way through it */
} lp_axis_place;

LP_INLINE lp_axis_place lp_locate_angle(const lp_guided_axis *axis, lp_floats angle) {
    const lp_angle_axis *angles = axis->angles;
    const lp_floats share_of_range = (angle - angles->first) * (1 / (angles->last - angles->first));
    lp_axis_place place = {.is_measured = (angle >= angles->first - LP_EDGE_TOLERANCE) &
                                          (angle <= angles->last + LP_EDGE_TOLERANCE)};
    if (angles->is_even) {
        const lp_floats position = share_of_range * (float)angles->interval_count;
        place.interval = lp_to_index(position, angles->interval_count);
        place.share = lp_clamp(position - lp_to_floats(place.interval), 0, 1);
        return place;
    }
    const lp_ints step = lp_to_index(share_of_range * LP_ANGLE_GUIDE_SIZE, LP_ANGLE_GUIDE_SIZE);
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        place.interval[lane] = axis->guide[step[lane]];
    }
    lp_floats interval[4];
    lp_mask is_past = {0};
    do {
        place.interval -= is_past;
        lp_gather4(angles->intervals, sizeof angles->intervals[0], place.interval, interval);
        is_past = angle > interval[2];
    } while (lp_any(is_past));
    place.share = lp_clamp((angle - interval[0]) * interval[1], 0, 1);
    return place;
}

LP_INLINE lp_floats lp_hypotenuse(lp_floats a, lp_floats b) {
    return lp_sqrt(a * a + b * b);
}

/* The intensity towards a direction of any length in the profile's own frame, as a share of its peak. */
LP_INLINE lp_floats lp_look_up_profile(const lp_profile_lookup *lookup, lp_vec3_lanes d) {
    const lp_profile *profile = lookup->profile;
    lp_floats vertical;
    lp_floats horizontal = {0};
    if (profile->type == LP_TYPE_A) {
        vertical = lp_atan2(d.x, lp_hypotenuse(d.y, d.z));
        horizontal = lp_atan2(-d.y, -d.z);
    } else if (profile->type == LP_TYPE_B) {
        vertical = lp_atan2(d.x, -d.z);
        horizontal = lp_atan2(-d.y, lp_hypotenuse(d.x, d.z));
    } else {
        vertical = lp_atan2(lp_hypotenuse(d.x, d.y), -d.z);
        if (profile->horizontal_count > 1) {
            horizontal = lp_atan2(d.y, d.x);
            horizontal += lp_keep(horizontal < 0, lp_spread(2 * LP_PI_F));
        }
    }
    const lp_axis_place row = lp_locate_angle(&lookup->vertical, vertical);
    const lp_axis_place plane = profile->horizontal_count > 1 ? lp_locate_angle(&lookup->horizontal, horizontal)
                                                              : (lp_axis_place){.is_measured = row.is_measured};
    lp_floats corners[4];
    lp_gather4(lookup->cells, sizeof lookup->cells[0], plane.interval * profile->vertical_count + row.interval,
               corners);
    return lp_keep(row.is_measured & plane.is_measured, lp_mix(lp_mix(corners[0], corners[1], row.share),
                                                               lp_mix(corners[2], corners[3], row.share), plane.share));
}
