/* A tree of boxes over the geometry, of any width, as Embree's builder sorts it. */
#pragma once

#include <stdatomic.h>

#include "trace/geometry.h"

enum {
    LP_MANY_SHAPES = 1 << 14 /* worth waking threads for */
};

typedef struct lp_box {
    lp_float3 low, high;
} lp_box;

typedef struct lp_box_child {
    lp_box box;
    const struct lp_box_node *node;
} lp_box_child;

typedef struct lp_box_node {
    unsigned count; /* of its children, or of a leaf's shapes */
    bool is_leaf;
    union {
        lp_box_child *children;
        uint32_t *shapes; /* the numbers of triangles, and of curved shapes counted on from them */
    };
} lp_box_node;

typedef struct lp_box_tree {
    struct RTCDeviceTy *device;
    struct RTCBVHTy *memory;
    const lp_box_node *root; /* null without geometry */
    atomic_size_t branch_count, leaf_count;
    atomic_bool lacks_nodes;
} lp_box_tree;

/* Release the tree whether or not this succeeds. */
bool lp_build_box_tree(const lp_geometry *geometry, unsigned most_children, unsigned most_shapes, int threads,
                       lp_box_tree *tree, lp_error *error) LP_PER_LEVEL(lp_build_box_tree);
void lp_release_box_tree(lp_box_tree *tree) LP_PER_LEVEL(lp_release_box_tree);

lp_box lp_box_around(const lp_geometry *geometry, size_t shape) LP_PER_LEVEL(lp_box_around);
