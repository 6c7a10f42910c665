/* The edges around a set of triangles as a point sees them. Where two lie side by side, the edge that they share runs
 * both ways and cancels, so a fine mesh leaves only its silhouette. It needs no record of which triangles are joined.
 */
#pragma once

#include "trace/wide_tree.h"

enum {
    LP_MOST_EDGES = 1 << 19,
    LP_EDGE_SLOTS = 1 << 14
};

typedef struct lp_silhouette {
    int count;
    /* 63 bits of a hash of an edge's two ends, and then a bit for the way that it runs. */
    uint32_t high_keys[LP_MOST_EDGES], low_keys[LP_MOST_EDGES];
    uint32_t names[LP_MOST_EDGES]; /* (leaf x lanes + lane) x 8 + first corner x 2 + whether it is reversed */
    int32_t slots[LP_EDGE_SLOTS];
} lp_silhouette;

/* Adds some of a leaf's triangles, turning round those that are seen clockwise. False if there is no room. */
bool lp_add_triangles(lp_silhouette *edges, const lp_wide_tree *tree, int32_t leaf, unsigned lanes,
                      lp_mask is_clockwise) LP_PER_LEVEL(lp_add_triangles);

/* It may miss a few pairs. */
void lp_cancel_edges(lp_silhouette *edges) LP_PER_LEVEL(lp_cancel_edges);

static inline lp_float3 lp_edge_end(const lp_wide_tree *tree, uint32_t name, bool is_last) {
    const uint32_t corner = ((name >> 1 & 3) + ((name & 1) != is_last)) % 3;
    return lp_get_lane(&tree->leaves[name / 8 / LP_LANE_COUNT].corners[corner], (int)(name / 8 % LP_LANE_COUNT));
}
