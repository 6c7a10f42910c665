/* What rays found where they hit. */
#pragma once

#include "trace/tracer.h"

typedef struct lp_surface_lanes {
    lp_mask is_hit;   /* all else holds only in these lanes */
    lp_mask is_front; /* the ray came from the front */
    lp_ints material;
    lp_vec3_lanes position; /* just off the surface, on the ray's side, where new rays can start */
    lp_vec3_lanes through;  /* from there to as far off the other side */
    lp_vec3_lanes normal;   /* for shading, on the ray's side */
    lp_mask is_flattened;   /* that is the flat one only because the smooth one faces away from this ray */
    lp_vec2_lanes uv;
    lp_rgb_lanes color; /* from the vertices */
} lp_surface_lanes;

/* The rays' directions must have unit length. */
void lp_describe_hits(const lp_geometry *geometry, const lp_hit_lanes *hits, lp_surface_lanes *surface)
    LP_PER_LEVEL(lp_describe_hits);

/* A per-vertex table at a place in each triangle. */
LP_INLINE lp_vec3_lanes lp_interpolate(const lp_float3 table[], const lp_ints vertices[3], lp_vec2_lanes weights) {
    const lp_vec3_lanes first = lp_gather3(table, vertices[0]);
    const lp_vec3_lanes to_second = lp_subtract(lp_gather3(table, vertices[1]), first);
    const lp_vec3_lanes to_third = lp_subtract(lp_gather3(table, vertices[2]), first);
    return lp_add_scaled(lp_add_scaled(first, to_second, weights.x), to_third, weights.y);
}

/* Longitude and latitude, with +y at the top and +z in the middle. */
LP_INLINE lp_vec2_lanes lp_sphere_uv(lp_vec3_lanes point) {
    const lp_floats radius = lp_sqrt(point.x * point.x + point.z * point.z);
    return (lp_vec2_lanes){0.5F + lp_atan2(point.x, point.z) / (2 * LP_PI_F),
                           0.5F + lp_atan2(point.y, radius) / LP_PI_F};
}
