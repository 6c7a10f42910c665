/* A surface near a point, and how far from it a ray must start to be certain of its side.
 *
 * The margin is a bound on rounding error, not a tuned constant, so it follows the size, place and tilt of each
 * primitive: acne and leaks both come from using one distance for all. */
#pragma once

#include "trace/curved.h"

typedef struct lp_plane_lanes {
    lp_vec3_lanes normal; /* of the front */
    lp_vec3_lanes anchor; /* a point on it */
    lp_floats margin;
} lp_plane_lanes;

LP_INLINE lp_floats lp_height_above(const lp_plane_lanes *plane, lp_vec3_lanes point) {
    return lp_dot(plane->normal, lp_subtract(point, plane->anchor));
}

LP_INLINE void lp_gather_corners(const lp_float3 table[], const lp_ints vertices[3], lp_vec3_lanes corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = lp_gather3(table, vertices[i]);
    }
}

LP_INLINE lp_plane_lanes lp_triangle_plane(const lp_vec3_lanes corners[3]) {
    const lp_vec3_lanes edges[3] = {lp_subtract(corners[1], corners[0]), lp_subtract(corners[2], corners[1]),
                                    lp_subtract(corners[0], corners[2])};
    /* The middle edge and the shorter of the others: the short edge of a needle is then always used. */
    const lp_mask is_first_shorter = lp_length_squared(edges[0]) < lp_length_squared(edges[2]);
    const lp_vec3_lanes other = lp_select3(is_first_shorter, edges[0], lp_negate(edges[2]));
    const lp_vec3_lanes area = lp_cross(other, edges[1]);
    const lp_floats inverse_area = 1 / lp_length(area);
    const lp_vec3_lanes normal = lp_scale(area, inverse_area);

    const lp_vec3_lanes a = lp_abs3(other);
    const lp_vec3_lanes b = lp_abs3(edges[1]);
    const lp_vec3_lanes cancelled = {a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x};
    const lp_floats tilt_error = lp_dot(cancelled, lp_add(a, b)) * inverse_area;
    const lp_floats place_error = lp_dot(lp_abs3(normal), lp_abs3(corners[1]));
    return (lp_plane_lanes){normal, corners[1], 4 * LP_ROUNDING * (tilt_error + place_error)};
}

/* Sets one lane to the plane that touches a curved shape. */
static inline void lp_set_tangent_plane(lp_plane_lanes *plane, int lane, const lp_curved_place *place) {
    const lp_vec3 anchor = place->position;
    lp_set_lane(&plane->normal, lane, lp_narrow(place->normal));
    lp_set_lane(&plane->anchor, lane, lp_narrow(anchor));
    plane->margin[lane] = 4 * LP_ROUNDING * (float)(fabs(anchor.x) + fabs(anchor.y) + fabs(anchor.z));
}
