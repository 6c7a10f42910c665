/* The shapes that a shaft touches. */
#pragma once

#include "trace/shaft.h"

enum {
    LP_MOST_CANDIDATES = 1024,
    LP_MOST_LEAVES = 512
};

typedef struct lp_leaf_list {
    int count, shape_count;
    int32_t numbers[LP_MOST_LEAVES + LP_LANE_COUNT];
    unsigned lanes[LP_MOST_LEAVES]; /* those whose boxes the shaft touches */
} lp_leaf_list;

/* Its boxes are in a frame along the rays, where they fit both the shapes and the shaft far more closely. */
typedef struct lp_candidate_list {
    int count;
    lp_float_frame frame;
    float boxes[6][LP_MOST_CANDIDATES + LP_LANE_COUNT];
    int32_t places[LP_MOST_CANDIDATES + LP_LANE_COUNT];
} lp_candidate_list;

/* Gives up past `most` nodes, which is at most LP_MOST_LEAVES. */
bool lp_collect_leaves(const lp_wide_tree *tree, const lp_shaft *shaft, int most, lp_leaf_list *leaves)
    LP_PER_LEVEL(lp_collect_leaves);

/* All their shapes, without boxes. */
void lp_list_places(const lp_leaf_list *leaves, lp_candidate_list *list) LP_PER_LEVEL(lp_list_places);

/* In both, the shaft is in the frame of the list. The first needs that frame set. */
void lp_list_candidates(const lp_wide_tree *tree, const lp_leaf_list *leaves, const lp_shaft *shaft,
                        lp_candidate_list *list) LP_PER_LEVEL(lp_list_candidates);
void lp_sift_candidates(const lp_candidate_list *all, const lp_shaft *shaft, lp_candidate_list *list)
    LP_PER_LEVEL(lp_sift_candidates);
