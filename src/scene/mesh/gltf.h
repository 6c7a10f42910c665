/* What the parts of the glTF reader share. All but vertices and pictures is read here, from the JSON: Assimp rounds
 * transforms to floats, gets the field of view wrong, and keeps only one of the nodes that use a light. */
#pragma once

#include "scene/json/document.h"
#include "scene/mesh/import.h"

/* A list of the file, for look-up by index. */
typedef struct lp_gltf_list {
    size_t count;
    const cJSON **items;
} lp_gltf_list;

/* A node of the file's default scene. */
typedef struct lp_gltf_node {
    const cJSON *json;
    size_t index;
    lp_transform file_from_node;
} lp_gltf_node;

typedef struct lp_gltf {
    lp_mesh_import *import;
    lp_json document; /* without a path, which the import adds to errors */
    size_t node_count;
    lp_gltf_node *nodes; /* parents first */
} lp_gltf;

/* gltf_values.c. A key that is left out leaves the caller's default. */

/* Null if there is none, or if `object` is null. */
static inline cJSON *lp_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline cJSON *lp_extension(const cJSON *object, const char *name) {
    return lp_member(lp_member(object, "extensions"), name);
}

static inline const char *lp_text_of(const cJSON *item) {
    return cJSON_IsString(item) ? item->valuestring : "";
}

static inline const cJSON *lp_gltf_lights(const cJSON *root) {
    return lp_member(lp_extension(root, "KHR_lights_punctual"), "lights");
}

#define LP_FAIL_IN_GLTF(gltf, value, ...) LP_FAIL_ON(&(gltf)->document, value, __VA_ARGS__)

bool lp_index_gltf_list(lp_gltf *gltf, const cJSON *json, lp_gltf_list *list);

/* `kind` is what the list holds. */
bool lp_read_gltf_index(lp_gltf *gltf, const cJSON *json, const char *kind, const lp_gltf_list *list, size_t *index);

/* A list of `count`, or a bare number if that is 1. */
bool lp_read_gltf_numbers(lp_gltf *gltf, const cJSON *object, const char *key, int count, double low, double high,
                          double numbers[]);

/* gltf_nodes.c: sets `nodes`. */
bool lp_walk_gltf_nodes(lp_gltf *gltf);

/* gltf_scene.c: adds cameras and lights to the import's loader. */
bool lp_add_gltf_cameras_and_lights(lp_gltf *gltf);

/* gltf_materials.c: sets the import's `surfaces`. */
bool lp_read_gltf_surfaces(lp_gltf *gltf);

/* Whether a material turns off the mirror lobe of its dielectric part. */
bool lp_has_no_specular(const cJSON *material);

/* gltf_features.c */

/* Refuses a file that cannot be read without something that is not supported. */
bool lp_check_gltf_features(const lp_gltf *gltf);

/* Refuses positions and normals that Assimp would misread. */
bool lp_check_gltf_vectors(lp_gltf *gltf, const cJSON *mesh, const lp_gltf_list *accessors);

bool lp_is_points_or_lines(const cJSON *primitive);

/* One warning for each kind of thing that a scene will lack. */
void lp_name_gltf_omissions(const lp_gltf *gltf);
