/* The tree that rays walk. A branch has a child in each lane, and a leaf a shape, so one step tests them all. */
#pragma once

#include "trace/geometry.h"

typedef struct lp_box_lanes {
    lp_vec3_lanes low, high;
} lp_box_lanes;

/* In both, the lanes that are not used hold NaN, which fails every test. */
typedef struct lp_branch {
    lp_box_lanes boxes;
    lp_ints children; /* a branch's number, or the complement of a leaf's */
} lp_branch;

typedef struct lp_leaf_shape {
    lp_float3 normal; /* of a triangle */
    int32_t number;   /* of a triangle, or of a curved shape counted on from them */
} lp_leaf_shape;

typedef struct lp_leaf {
    lp_vec3_lanes corners[3]; /* of a curved shape, the ends of its box and NaN */
    lp_leaf_shape shapes[LP_LANE_COUNT];
} lp_leaf;

typedef struct lp_wide_tree {
    const lp_geometry *geometry;
    size_t branch_count, leaf_count;
    lp_branch *branches; /* the first is the root, which is there even without geometry */
    lp_leaf *leaves;
} lp_wide_tree;

/* The geometry must outlive the tree. */
bool lp_build_wide_tree(lp_arena *arena, const lp_geometry *geometry, int threads, lp_wide_tree *tree, lp_error *error)
    LP_PER_LEVEL(lp_build_wide_tree);

LP_INLINE lp_box_lanes lp_boxes_around(const lp_vec3_lanes corners[3]) {
    return (lp_box_lanes){lp_min3(corners[2], lp_min3(corners[0], corners[1])),
                          lp_max3(corners[2], lp_max3(corners[0], corners[1]))};
}
