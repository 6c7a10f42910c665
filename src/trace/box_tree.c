#include "trace/box_tree.h"

#include "trace/curved.h"
#include "trace/embree.h"

static void *create_branch(RTCThreadLocalAllocator allocator, unsigned child_count, void *context) {
    (void)child_count, (void)context;
    lp_box_node *node = rtcThreadLocalAlloc(allocator, sizeof *node, _Alignof(lp_box_node));
    node->kind = LP_NOTHING;
    return node;
}

static void set_children(void *node, void **children, unsigned count, void *context) {
    (void)context;
    for (unsigned i = 0; i < count; i++) {
        ((lp_box_node *)node)->children[i] = children[i];
    }
}

static void set_boxes(void *node, const struct RTCBounds **boxes, unsigned count, void *context) {
    (void)context;
    for (unsigned i = 0; i < count; i++) {
        ((lp_box_node *)node)->low[i] = (lp_float3){boxes[i]->lower_x, boxes[i]->lower_y, boxes[i]->lower_z};
        ((lp_box_node *)node)->high[i] = (lp_float3){boxes[i]->upper_x, boxes[i]->upper_y, boxes[i]->upper_z};
    }
}

static void *create_leaf(RTCThreadLocalAllocator allocator, const struct RTCBuildPrimitive *primitive, size_t count,
                         void *context) {
    (void)count, (void)context;
    lp_box_node *leaf = rtcThreadLocalAlloc(allocator, offsetof(lp_box_node, children), _Alignof(lp_box_node));
    leaf->kind = (lp_primitive_kind)primitive->geomID;
    leaf->primitive = primitive->primID;
    return leaf;
}

static struct RTCBuildPrimitive box_around(const lp_geometry *geometry, lp_primitive_kind kind, size_t primitive) {
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    if (kind == LP_TRIANGLE) {
        lp_vec3 corners[3];
        lp_triangle_corners(geometry, primitive, corners);
        for (int i = 0; i < 3; i++) {
            bounds = lp_bounds_include(bounds, corners[i]);
        }
    } else {
        bounds = lp_curved_bounds(&geometry->curved_shapes[primitive]);
    }
    const lp_float3 low = lp_narrow(bounds.low);
    const lp_float3 high = lp_narrow(bounds.high);
    return (struct RTCBuildPrimitive){low.x, low.y, low.z, (unsigned)kind, high.x, high.y, high.z, (unsigned)primitive};
}

bool lp_build_box_tree(const lp_tracer *tracer, lp_box_tree *tree, lp_error *error) {
    const lp_geometry *geometry = tracer->geometry;
    const size_t count = geometry->triangle_count + geometry->curved_count;
    *tree = (lp_box_tree){.geometry = geometry, .memory = rtcNewBVH(tracer->device)};
    lp_arena scratch = {0};
    struct RTCBuildPrimitive *boxes = LP_NEW(&scratch, struct RTCBuildPrimitive, count, error);
    if (boxes && count) {
        for (size_t i = 0; i < count; i++) {
            boxes[i] = i < geometry->triangle_count ? box_around(geometry, LP_TRIANGLE, i)
                                                    : box_around(geometry, LP_CURVED, i - geometry->triangle_count);
        }
        struct RTCBuildArguments arguments = rtcDefaultBuildArguments();
        arguments.bvh = tree->memory;
        arguments.primitives = boxes;
        arguments.primitiveCount = arguments.primitiveArrayCapacity = count;
        arguments.maxDepth = 256;
        arguments.maxLeafSize = 1;
        arguments.createNode = create_branch;
        arguments.setNodeChildren = set_children;
        arguments.setNodeBounds = set_boxes;
        arguments.createLeaf = create_leaf;
        tree->root = rtcBuildBVH(&arguments);
    }
    lp_release_arena(&scratch);
    return tree->root || count == 0 || LP_FAIL(error, "out of memory while sorting %zu shapes", count);
}

void lp_release_box_tree(lp_box_tree *tree) {
    if (tree->memory) {
        rtcReleaseBVH(tree->memory);
    }
    *tree = (lp_box_tree){0};
}
