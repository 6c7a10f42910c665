/* A bound on many rays: a box that moves from around their starts, at time 0, to around their ends, at time 1. */
#pragma once

#include "trace/group.h"

#define LP_SHAFT_LENGTH 0x1p44F        /* what stands for a reach without end */
#define LP_TURN_BLUR (8 * LP_ROUNDING) /* the error of a point that is put into another frame */

/* Its six sides: the low ones, then the high ones negated. Two more pad the arrays. */
typedef struct lp_shaft {
    float starts[8], slopes[8], paces[8];
    float openings[8], closings[8]; /* caps on the time when a side crosses a plane, so that one end is no limit */
} lp_shaft;

/* The least of each side so far, at both ends. */
typedef struct lp_shaft_outline {
    lp_floats starts[6], ends[6];
} lp_shaft_outline;

LP_INLINE lp_shaft_outline lp_empty_outline(void) {
    const lp_floats none = lp_spread(INFINITY);
    return (lp_shaft_outline){{none, none, none, none, none, none}, {none, none, none, none, none, none}};
}

LP_INLINE void lp_widen_sides(lp_floats sides[6], lp_vec3_lanes point) {
    const lp_floats rows[3] = {point.x, point.y, point.z};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        sides[i] = lp_min(rows[i], sides[i]);
        sides[3 + i] = lp_min(-rows[i], sides[3 + i]);
    }
}

/* `blur` is the error of each point, as a share of its size. */
LP_INLINE lp_shaft lp_close_outline(const lp_shaft_outline *outline, float blur) {
    float least[16] = {0};
    lp_least_lanes4(&outline->starts[0], &least[0]);
    lp_least_lanes4((const lp_floats[]){outline->starts[4], outline->starts[5], outline->ends[0], outline->ends[1]},
                    &least[4]);
    lp_least_lanes4(&outline->ends[2], &least[8]);
    float start_size = 0;
    float end_size = 0;
    for (int i = 0; blur > 0 && i < 6; i++) {
        start_size += fabsf(least[i]);
        end_size += fabsf(least[i]) + fabsf(least[6 + i]);
    }
    lp_shaft shaft;
    for (int i = 0; i < 8; i++) {
        shaft.starts[i] = least[i] - blur * start_size;
        const float travel = least[6 + i] - blur * end_size - shaft.starts[i];
        shaft.slopes[i] = travel - 4 * LP_ROUNDING * (fabsf(least[6 + i]) + fabsf(travel)) - 0x1p-100F;
        shaft.paces[i] = 1 / shaft.slopes[i];
        shaft.openings[i] = shaft.slopes[i] < 0 ? INFINITY : 0;
        shaft.closings[i] = shaft.slopes[i] < 0 ? 1 : -INFINITY;
    }
    return shaft;
}

/* In the world's own frame if none is given. */
LP_INLINE lp_shaft lp_bound_rays(lp_group rays, const lp_float_frame *frame) {
    lp_shaft_outline outline = lp_empty_outline();
    for (int i = 0; i < rays.packet_count; i++) {
        lp_ray_lanes packet = lp_rays_at(rays, i);
        if (frame) {
            packet.origin = lp_into_frame(lp_spread_frame(frame), packet.origin);
            packet.direction = lp_into_frame(lp_spread_frame(frame), packet.direction);
        }
        const lp_floats idle = (lp_floats)(packet.reach < 0); /* NaN, which is left out */
        const lp_vec3_lanes start = lp_add(packet.origin, (lp_vec3_lanes){idle, idle, idle});
        lp_widen_sides(outline.starts, start);
        lp_widen_sides(outline.ends,
                       lp_add_scaled(start, packet.direction, lp_min(packet.reach, lp_spread(LP_SHAFT_LENGTH))));
    }
    return lp_close_outline(&outline, frame ? LP_TURN_BLUR : 0);
}

/* The lanes whose boxes the moving one overlaps at some time: start + time x slope <= plane, for each side. */
LP_INLINE unsigned lp_touch_boxes(const lp_shaft *shaft, const lp_box_lanes *boxes) {
    const lp_floats planes[6] = {boxes->high.x, boxes->high.y, boxes->high.z,
                                 -boxes->low.x, -boxes->low.y, -boxes->low.z};
    lp_floats times[6];
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        times[i] = (planes[i] - shaft->starts[i]) * shaft->paces[i];
    }
    lp_vec3_lanes entries[2], exits[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const lp_vec3_lanes time = {times[3 * i], times[3 * i + 1], times[3 * i + 2]};
        const float *opening = &shaft->openings[3 * i];
        const float *closing = &shaft->closings[3 * i];
        entries[i] = lp_min3(lp_spread3((lp_float3){opening[0], opening[1], opening[2]}), time);
        exits[i] = lp_max3(lp_spread3((lp_float3){closing[0], closing[1], closing[2]}), time);
    }
    const lp_floats entry = lp_max(lp_spread(0), lp_largest(lp_max3(entries[0], entries[1])));
    const lp_floats exit = lp_min(lp_spread(1), lp_least(lp_min3(exits[0], exits[1])));
    return lp_at_most(entry, exit * LP_BOX_ALLOWANCE);
}
