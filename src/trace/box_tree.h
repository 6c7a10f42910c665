/* A binary tree of boxes over the geometry, for the queries that Embree has no call for. */
#pragma once

#include "trace/tracer.h"

typedef struct lp_box_node {
    lp_primitive_kind kind; /* LP_NOTHING unless it is a leaf, which ends after `primitive` */
    uint32_t primitive;
    const struct lp_box_node *children[2];
    lp_float3 low[2], high[2];
} lp_box_node;

typedef struct lp_box_tree {
    const lp_geometry *geometry;
    struct RTCBVHTy *memory;
    const lp_box_node *root; /* null without geometry */
} lp_box_tree;

/* Release the tree, before the tracer, whether or not this succeeds. */
bool lp_build_box_tree(const lp_tracer *tracer, lp_box_tree *tree, lp_error *error) LP_PER_LEVEL(lp_build_box_tree);
void lp_release_box_tree(lp_box_tree *tree) LP_PER_LEVEL(lp_release_box_tree);
