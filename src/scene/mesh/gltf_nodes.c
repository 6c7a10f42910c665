/* Finds where the nodes of a glTF's default scene are. */
#include <float.h>

#include "scene/mesh/gltf.h"

enum {
    MAX_NODE_DEPTH = 256
};

typedef struct hierarchy {
    lp_gltf *gltf;
    lp_gltf_list nodes;
    bool *is_child, *is_placed;
} hierarchy;

/* From a quaternion x, y, z, w, of any length but 0. */
static lp_frame rotation_of(const double q[4]) {
    const double x = q[0];
    const double y = q[1];
    const double z = q[2];
    const double w = q[3];
    const double s = 2 / (x * x + y * y + z * z + w * w);
    return (lp_frame){{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                      {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                      {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
}

static bool read_transform(lp_gltf *gltf, const cJSON *node, lp_transform *transform) {
    double m[16] = {0};
    double shift[3] = {0};
    double turn[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    if (!lp_read_gltf_numbers(gltf, node, "matrix", 16, -FLT_MAX, FLT_MAX, m) ||
        !lp_read_gltf_numbers(gltf, node, "translation", 3, -FLT_MAX, FLT_MAX, shift) ||
        !lp_read_gltf_numbers(gltf, node, "rotation", 4, -FLT_MAX, FLT_MAX, turn) ||
        !lp_read_gltf_numbers(gltf, node, "scale", 3, -FLT_MAX, FLT_MAX, scale)) {
        return false;
    }
    if (lp_member(node, "matrix")) {
        *transform =
            (lp_transform){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
        return true;
    }
    const lp_frame axes = rotation_of(turn);
    *transform = (lp_transform){
        {lp_vec3_scale(axes.x, scale[0]), lp_vec3_scale(axes.y, scale[1]), lp_vec3_scale(axes.z, scale[2])},
        {shift[0], shift[1], shift[2]}};
    return isfinite(lp_frame_determinant(&axes)) ||
           LP_FAIL_IN_GLTF(gltf, lp_member(node, "rotation"), "must be a unit quaternion, such as [0, 0, 0, 1]");
}

static bool place_all(hierarchy *tree, const cJSON *indices, const lp_transform *file_from_parent, int depth);

static bool place(hierarchy *tree, size_t index, const lp_transform *file_from_parent, int depth) {
    lp_gltf *gltf = tree->gltf;
    const cJSON *json = tree->nodes.items[index];
    lp_transform transform;
    if (tree->is_placed[index]) {
        return LP_FAIL_IN_GLTF(gltf, json, "it is in a loop, or has two parents");
    }
    if (depth >= MAX_NODE_DEPTH) {
        return LP_FAIL_IN_GLTF(gltf, json, "it is more than %d deep", MAX_NODE_DEPTH);
    }
    if (!read_transform(gltf, json, &transform)) {
        return false;
    }
    transform = lp_transform_compose(file_from_parent, &transform);
    if (!isfinite(lp_frame_determinant(&transform.axes) + lp_vec3_length(transform.translation))) {
        return LP_FAIL_IN_GLTF(gltf, json, "with those of its parents, its transform is not finite");
    }
    tree->is_placed[index] = true;
    gltf->nodes[gltf->node_count++] = (lp_gltf_node){json, index, transform};
    return place_all(tree, lp_member(json, "children"), &transform, depth + 1);
}

static bool place_all(hierarchy *tree, const cJSON *indices, const lp_transform *file_from_parent, int depth) {
    if (indices && !cJSON_IsArray(indices)) {
        return LP_FAIL_IN_GLTF(tree->gltf, indices, "must be a list in [ ]");
    }
    const cJSON *item;
    cJSON_ArrayForEach(item, indices) {
        size_t index;
        if (!lp_read_gltf_index(tree->gltf, item, "node", &tree->nodes, &index) ||
            !place(tree, index, file_from_parent, depth)) {
            return false;
        }
    }
    return true;
}

/* For a file that lists no scene. */
static bool place_parentless(hierarchy *tree) {
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const cJSON *item;
        cJSON_ArrayForEach(item, lp_member(tree->nodes.items[i], "children")) {
            size_t child;
            if (!lp_read_gltf_index(tree->gltf, item, "node", &tree->nodes, &child)) {
                return false;
            }
            tree->is_child[child] = true;
        }
    }
    bool placed = true;
    for (size_t i = 0; placed && i < tree->nodes.count; i++) {
        placed = tree->is_child[i] || place(tree, i, &LP_IDENTITY, 0);
    }
    return placed;
}

bool lp_walk_gltf_nodes(lp_gltf *gltf) {
    const cJSON *root = gltf->document.root;
    const cJSON *chosen = lp_member(root, "scene");
    lp_mesh_import *import = gltf->import;
    hierarchy tree = {.gltf = gltf};
    lp_gltf_list scenes;
    size_t scene = 0;
    return lp_index_gltf_list(gltf, lp_member(root, "nodes"), &tree.nodes) &&
           lp_index_gltf_list(gltf, lp_member(root, "scenes"), &scenes) &&
           (!chosen || lp_read_gltf_index(gltf, chosen, "scene", &scenes, &scene)) &&
           (tree.is_child = LP_NEW(&import->input, bool, tree.nodes.count, import->error)) &&
           (tree.is_placed = LP_NEW(&import->input, bool, tree.nodes.count, import->error)) &&
           (gltf->nodes = LP_NEW(&import->input, lp_gltf_node, tree.nodes.count, import->error)) &&
           (scenes.count > 0 ? place_all(&tree, lp_member(scenes.items[scene], "nodes"), &LP_IDENTITY, 0)
                             : place_parentless(&tree));
}
