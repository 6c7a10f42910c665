#include "trace/wide_tree.h"

#include "trace/box_tree.h"

typedef struct tree_copy {
    lp_wide_tree *tree;
    const lp_box_node **leaves; /* to be filled later, by all threads */
} tree_copy;

static int32_t copy_branch(tree_copy *copy, const lp_box_child children[], unsigned count) {
    lp_wide_tree *tree = copy->tree;
    const size_t number = tree->branch_count++;
    lp_branch *branch = &tree->branches[number];
    branch->boxes.low = branch->boxes.high = lp_spread3((lp_float3){NAN, NAN, NAN});
    for (int lane = 0; lane < (int)count; lane++) {
        const lp_box_node *node = children[lane].node;
        lp_set_lane(&branch->boxes.low, lane, children[lane].box.low);
        lp_set_lane(&branch->boxes.high, lane, children[lane].box.high);
        if (node->is_leaf) {
            copy->leaves[tree->leaf_count] = node;
            branch->children[lane] = ~(int32_t)tree->leaf_count++;
        } else {
            branch->children[lane] = copy_branch(copy, node->children, node->count);
        }
    }
    return (int32_t)number;
}

static void fill_leaf(const lp_geometry *geometry, const lp_box_node *node, lp_leaf *leaf) {
    leaf->corners[0] = leaf->corners[1] = leaf->corners[2] = lp_spread3((lp_float3){NAN, NAN, NAN});
    for (int lane = 0; lane < (int)node->count; lane++) {
        const uint32_t shape = node->shapes[lane];
        leaf->shapes[lane].number = (int32_t)shape;
        if (shape < geometry->triangle_count) {
            lp_vec3 corners[3];
            lp_triangle_corners(geometry, shape, corners);
            leaf->shapes[lane].normal = lp_narrow(lp_vec3_normalize(lp_triangle_normal(corners)));
            for (int i = 0; i < 3; i++) {
                lp_set_lane(&leaf->corners[i], lane, lp_narrow(corners[i]));
            }
        } else {
            const lp_box box = lp_box_around(geometry, shape);
            lp_set_lane(&leaf->corners[0], lane, box.low);
            lp_set_lane(&leaf->corners[1], lane, box.high);
        }
    }
}

static bool copy_tree(lp_arena *arena, const lp_box_tree *source, int threads, lp_wide_tree *tree, lp_error *error) {
    lp_arena scratch = {0};
    tree_copy copy = {tree, LP_NEW(&scratch, const lp_box_node *, source->leaf_count, error)};
    tree->branches = LP_NEW(arena, lp_branch, source->branch_count + 1, error);
    tree->leaves = LP_NEW(arena, lp_leaf, source->leaf_count, error);
    const bool has_memory = copy.leaves && tree->branches && tree->leaves;
    if (has_memory) {
        const lp_box_node *root = source->root;
        if (root && !root->is_leaf) {
            copy_branch(&copy, root->children, root->count);
        } else {
            const lp_box everywhere = {{-0x1p60F, -0x1p60F, -0x1p60F}, {0x1p60F, 0x1p60F, 0x1p60F}};
            copy_branch(&copy, &(lp_box_child){everywhere, root}, root ? 1 : 0);
        }
#pragma omp parallel for num_threads(threads) if (tree->geometry->triangle_count > LP_MANY_SHAPES)
        for (size_t i = 0; i < tree->leaf_count; i++) {
            fill_leaf(tree->geometry, copy.leaves[i], &tree->leaves[i]);
        }
    }
    lp_release_arena(&scratch);
    return has_memory;
}

bool lp_build_wide_tree(lp_arena *arena, const lp_geometry *geometry, int threads, lp_wide_tree *tree,
                        lp_error *error) {
    *tree = (lp_wide_tree){.geometry = geometry};
    lp_box_tree source;
    const bool is_built = lp_build_box_tree(geometry, LP_LANE_COUNT, LP_LANE_COUNT, threads, &source, error) &&
                          copy_tree(arena, &source, threads, tree, error);
    lp_release_box_tree(&source);
    return is_built;
}
