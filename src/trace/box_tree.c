#include "trace/box_tree.h"

#include "trace/curved.h"
#include "trace/embree.h"

enum {
    MOST_DEPTH = 128
};

/* Null without memory. Embree then carries on, and still gives a root. */
static lp_box_node *create_node(RTCThreadLocalAllocator allocator, size_t count, size_t size, bool is_leaf,
                                lp_box_tree *tree) {
    lp_box_node *node = rtcThreadLocalAlloc(allocator, sizeof *node + count * size, _Alignof(lp_box_node));
    if (!node) {
        tree->lacks_nodes = true;
        return NULL;
    }
    *node = (lp_box_node){.count = (unsigned)count, .is_leaf = is_leaf, .children = (lp_box_child *)(node + 1)};
    return node;
}

static void *create_branch(RTCThreadLocalAllocator allocator, unsigned count, void *tree) {
    ((lp_box_tree *)tree)->branch_count++;
    return create_node(allocator, count, sizeof(lp_box_child), false, tree);
}

static void set_children(void *node, void **children, unsigned count, void *tree) {
    (void)tree;
    for (unsigned i = 0; node && i < count; i++) {
        ((lp_box_node *)node)->children[i].node = children[i];
    }
}

static void set_boxes(void *node, const struct RTCBounds **boxes, unsigned count, void *tree) {
    (void)tree;
    for (unsigned i = 0; node && i < count; i++) {
        ((lp_box_node *)node)->children[i].box = (lp_box){{boxes[i]->lower_x, boxes[i]->lower_y, boxes[i]->lower_z},
                                                          {boxes[i]->upper_x, boxes[i]->upper_y, boxes[i]->upper_z}};
    }
}

static void *create_leaf(RTCThreadLocalAllocator allocator, const struct RTCBuildPrimitive *shapes, size_t count,
                         void *tree) {
    ((lp_box_tree *)tree)->leaf_count++;
    lp_box_node *leaf = create_node(allocator, count, sizeof(uint32_t), true, tree);
    for (size_t i = 0; leaf && i < count; i++) {
        leaf->shapes[i] = shapes[i].primID;
    }
    return leaf;
}

lp_box lp_box_around(const lp_geometry *geometry, size_t shape) {
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    if (shape < geometry->triangle_count) {
        lp_vec3 corners[3];
        lp_triangle_corners(geometry, shape, corners);
        for (int i = 0; i < 3; i++) {
            bounds = lp_bounds_include(bounds, corners[i]);
        }
    } else {
        bounds = lp_curved_bounds(&geometry->curved_shapes[shape - geometry->triangle_count]);
    }
    return (lp_box){lp_narrow(bounds.low), lp_narrow(bounds.high)};
}

bool lp_build_box_tree(const lp_geometry *geometry, unsigned most_children, unsigned most_shapes, int threads,
                       lp_box_tree *tree, lp_error *error) {
    const size_t count = geometry->triangle_count + geometry->curved_count;
    *tree = (lp_box_tree){.device = count ? lp_start_embree(threads, error) : NULL};
    if (!tree->device) {
        return count == 0;
    }
    tree->memory = rtcNewBVH(tree->device);
    lp_arena scratch = {0};
    struct RTCBuildPrimitive *boxes = LP_NEW(&scratch, struct RTCBuildPrimitive, count, error);
    if (boxes && tree->memory) {
#pragma omp parallel for num_threads(threads) if (count > LP_MANY_SHAPES)
        for (size_t i = 0; i < count; i++) {
            const lp_box box = lp_box_around(geometry, i);
            boxes[i] = (struct RTCBuildPrimitive){box.low.x,  box.low.y,  box.low.z,  0,
                                                  box.high.x, box.high.y, box.high.z, (unsigned)i};
        }
        struct RTCBuildArguments arguments = rtcDefaultBuildArguments();
        arguments.bvh = tree->memory;
        arguments.userPtr = tree;
        arguments.primitives = boxes;
        arguments.primitiveCount = arguments.primitiveArrayCapacity = count;
        arguments.maxDepth = MOST_DEPTH;
        arguments.maxBranchingFactor = most_children;
        arguments.minLeafSize = arguments.maxLeafSize = arguments.sahBlockSize = most_shapes;
        arguments.createNode = create_branch;
        arguments.setNodeChildren = set_children;
        arguments.setNodeBounds = set_boxes;
        arguments.createLeaf = create_leaf;
        tree->root = rtcBuildBVH(&arguments);
    }
    lp_release_arena(&scratch);
    return (tree->root && !tree->lacks_nodes) || LP_FAIL(error, "out of memory while sorting %zu shapes", count);
}

void lp_release_box_tree(lp_box_tree *tree) {
    if (tree->memory) {
        rtcReleaseBVH(tree->memory);
    }
    if (tree->device) { /* last, or Embree 4 crashes */
        rtcReleaseDevice(tree->device);
    }
    *tree = (lp_box_tree){0};
}
