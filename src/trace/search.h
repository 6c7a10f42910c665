/* A batch of rays on its way through the tree, and the tests that both ways of walking it share. */
#pragma once

#include <float.h>

#include "trace/curved.h"
#include "trace/tracer.h"

enum {
    LP_SPARE_RAY = LP_MOST_RAYS,    /* the number of the lanes that pad a bundle */
    LP_ROW_SIZE = LP_MOST_RAYS + 16 /* with room for them; it also keeps a ray's numbers in different cache sets */
};

/* Some rays of the batch, packed together. */
typedef struct lp_bundle {
    _Alignas(lp_floats) float origins[3][LP_ROW_SIZE], directions[3][LP_ROW_SIZE], reaches[LP_ROW_SIZE];
    int32_t numbers[LP_ROW_SIZE]; /* in the batch */
    int count;
} lp_bundle;

typedef struct lp_search {
    const lp_wide_tree *tree;
    bool is_shadow;      /* any hit will do */
    bool has_one_origin; /* noted only for nearest hits, as from a camera */
    lp_coherence coherence;
    /* The answers. A hit shortens the reach; a shadow ray's it makes minus infinity. */
    _Alignas(lp_floats) float reaches[LP_ROW_SIZE];
    int32_t shapes[LP_ROW_SIZE]; /* the nearest, and of equally near ones the first; or -1 */
    lp_bundle strays;            /* the rays that no shaft could settle */
} lp_search;

/* Settles the rays that keep together, and adds the others to the strays. */
void lp_search_shafts(lp_search *search, const lp_ray_lanes rays[], int packet_count) LP_PER_LEVEL(lp_search_shafts);
void lp_search_strays(lp_search *search) LP_PER_LEVEL(lp_search_strays);

/* Makes up for the rounding of both distances in a box's test (Ize 2013). */
#define LP_BOX_ALLOWANCE (1 + 8 * LP_ROUNDING)

LP_INLINE void lp_fetch_early(const void *start, size_t size) {
#pragma GCC unroll 9
    for (size_t done = 0; done < size; done += 64) {
        __builtin_prefetch((const char *)start + done);
    }
}

/* The lanes in which a ray's line goes through a triangle. Either may be one that is spread over all. A speck whose
 * corners round to one point, as seen from the origin, has three sides of 0, so then the slack must be negative. */
LP_INLINE unsigned lp_pierce(const lp_vec3_lanes corners[3], lp_vec3_lanes origin, lp_vec3_lanes direction) {
    const lp_vec3_lanes sides = lp_pass_edges(corners, origin, direction);
    const lp_floats slack = 2 * LP_ROUNDING * lp_abs(lp_sum(sides)) - FLT_MIN;
    return lp_at_most(-slack, lp_least(sides)) | lp_at_most(lp_largest(sides), slack);
}

/* A shape in a leaf, named by the leaf's number x lanes + its lane. */
typedef struct lp_place {
    const lp_leaf *leaf;
    int lane;
} lp_place;

LP_INLINE lp_place lp_find_place(const lp_wide_tree *tree, int32_t place) {
    return (lp_place){&tree->leaves[(uint32_t)place / LP_LANE_COUNT], (int)((uint32_t)place % LP_LANE_COUNT)};
}

LP_INLINE lp_vec3_lanes lp_spread_corner(lp_place place, int corner) {
    return lp_spread3(lp_get_lane(&place.leaf->corners[corner], place.lane));
}

LP_INLINE lp_vec3_lanes lp_spread_normal(lp_place place) {
    return lp_spread3(place.leaf->shapes[place.lane].normal);
}

/* To a triangle's plane, from its middle corner; a hit only if it is above 0. */
LP_INLINE lp_floats lp_plane_distance(lp_vec3_lanes corner, lp_vec3_lanes normal, lp_vec3_lanes origin,
                                      lp_vec3_lanes direction) {
    return lp_dot(lp_subtract(corner, origin), normal) / lp_dot(direction, normal);
}

static inline bool lp_is_curved(const lp_search *search, int32_t shape) {
    return shape >= (int32_t)search->tree->geometry->triangle_count;
}

/* The distance, or NaN for a miss. */
static inline float lp_cross_curved(const lp_search *search, int32_t shape, lp_float3 origin, lp_float3 direction) {
    const lp_geometry *geometry = search->tree->geometry;
    const double distance = lp_curved_distance(&geometry->curved_shapes[(size_t)shape - geometry->triangle_count],
                                               lp_widen(origin), lp_widen(direction));
    return distance < FLT_MAX ? (float)distance : NAN;
}
