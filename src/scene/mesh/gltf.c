/* Opens a glTF, and gives Assimp only the meshes and pictures that are used: a fault elsewhere would fail them too. */
#include "scene/mesh/gltf.h"

#include <stdio.h>

#include "scene/mesh/text.h"

enum {
    GLB_HEADER_BYTES = 20 /* up to the JSON */
};

static bool check_buffers(lp_mesh_import *import, const cJSON *buffers) {
    const cJSON *buffer;
    cJSON_ArrayForEach(buffer, buffers) {
        const char *uri = lp_text_of(lp_member(buffer, "uri"));
        if (!*uri || strncmp(uri, "data:", 5) == 0) {
            continue;
        }
        const lp_mesh_source *source = lp_find_side_file(import, import->path, uri);
        if (!source) {
            return false;
        }
        const double needed = cJSON_GetNumberValue(lp_member(buffer, "byteLength"));
        if ((double)source->size < needed) {
            return LP_FAIL(import->error, "%s: it is cut short, to %zu of %.0f bytes", source->path, source->size,
                           needed);
        }
    }
    return true;
}

/* A null ends the keys. */
static void keep_only(cJSON *object, const char *const keys[]) {
    for (cJSON *item = cJSON_IsObject(object) ? object->child : NULL, *next; item; item = next) {
        const char *const *key = keys;
        while (*key && strcmp(*key, item->string) != 0) {
            key++;
        }
        next = item->next;
        if (!*key) {
            cJSON_Delete(cJSON_DetachItemViaPointer(object, item));
        }
    }
}

#define KEEP_ONLY(object, ...) keep_only(object, (const char *const[]){__VA_ARGS__, NULL})

static bool remove_unused(const lp_mesh_import *import, cJSON *root) {
    KEEP_ONLY(root, "asset", "extensionsUsed", "extensionsRequired", "accessors", "buffers", "bufferViews", "images",
              "samplers", "textures", "materials", "meshes");
    cJSON *item;
    cJSON_ArrayForEach(item, lp_member(root, "meshes")) {
        KEEP_ONLY(item, "name", "primitives");
        cJSON *primitives = lp_member(item, "primitives");
        for (cJSON *primitive = primitives ? primitives->child : NULL, *next; primitive; primitive = next) {
            next = primitive->next;
            if (lp_is_points_or_lines(primitive)) { /* a loop of lines with a bad index would crash Assimp */
                cJSON_Delete(cJSON_DetachItemViaPointer(primitives, primitive));
                continue;
            }
            KEEP_ONLY(primitive, "attributes", "indices", "mode", "extensions",
                      import->keep_materials ? "material" : NULL);
        }
    }
    size_t index = 0;
    cJSON_ArrayForEach(item, (import->loader ? lp_member(root, "materials") : NULL)) {
        char name[24];
        snprintf(name, sizeof name, "%zu", index++);
        KEEP_ONLY(item, "pbrMetallicRoughness", "emissiveTexture");
        if (!cJSON_AddStringToObject(item, "name", name)) {
            return false;
        }
    }
    return true;
}

/* Gives each mesh that is used a child of Assimp's root. `used` is their indices, in order. */
static bool list_placements(lp_gltf *gltf, int **used, unsigned *used_count) {
    lp_mesh_import *import = gltf->import;
    lp_gltf_list meshes;
    lp_gltf_list accessors;
    unsigned *children; /* index + 1, or 0 */
    if (!lp_index_gltf_list(gltf, lp_member(gltf->document.root, "accessors"), &accessors) ||
        !lp_index_gltf_list(gltf, lp_member(gltf->document.root, "meshes"), &meshes) ||
        !(children = LP_NEW(&import->input, unsigned, meshes.count, import->error)) ||
        !(*used = LP_NEW(&import->input, int, meshes.count, import->error)) ||
        !(import->placements = LP_NEW(&import->scratch, lp_mesh_placement, gltf->node_count, import->error))) {
        return false;
    }
    for (const lp_gltf_node *node = gltf->nodes; node < gltf->nodes + gltf->node_count; node++) {
        const cJSON *json = lp_member(node->json, "mesh");
        size_t mesh;
        if (!json) {
            continue;
        }
        if (!lp_read_gltf_index(gltf, json, "mesh", &meshes, &mesh)) {
            return false;
        }
        if (!children[mesh]) {
            if (!lp_check_gltf_vectors(gltf, meshes.items[mesh], &accessors)) {
                return false;
            }
            (*used)[*used_count] = (int)mesh;
            children[mesh] = ++*used_count;
        }
        import->placements[import->placement_count++] = (lp_mesh_placement){children[mesh] - 1, node->file_from_node};
    }
    return true;
}

static bool add_flat_scene(cJSON *root, const int meshes[], unsigned count) {
    cJSON *nodes = cJSON_AddArrayToObject(root, "nodes");
    cJSON *top = nodes ? cJSON_CreateObject() : NULL;
    cJSON *children = cJSON_AddItemToArray(nodes, top) ? cJSON_AddArrayToObject(top, "children") : NULL;
    bool added = children && cJSON_AddNumberToObject(root, "scene", 0) &&
                 cJSON_AddRawToObject(root, "scenes", "[{\"nodes\": [0]}]");
    for (unsigned i = 0; added && i < count; i++) {
        cJSON *node = cJSON_CreateObject();
        added = cJSON_AddItemToArray(nodes, node) && cJSON_AddNumberToObject(node, "mesh", meshes[i]) &&
                cJSON_AddItemToArray(children, cJSON_CreateNumber(i + 1));
    }
    return added;
}

static void append_little_endian(lp_bytes *bytes, size_t value) {
    lp_append_bytes(bytes, &(uint32_t){htole32((uint32_t)value)}, sizeof(uint32_t));
}

/* `chunks` is what follows the JSON in a GLB. */
static bool write_again(lp_mesh_import *import, const cJSON *root, lp_span chunks) {
    lp_bytes *tidy = &import->for_assimp;
    char *json = cJSON_PrintUnformatted(root);
    if (!json) {
        return LP_FAIL(import->error, "out of memory");
    }
    const size_t padding = -strlen(json) % 4;
    const size_t size = GLB_HEADER_BYTES + strlen(json) + padding + lp_length_of(chunks);
    *tidy = (lp_bytes){LP_NEW(&import->input, char, size, import->error), 0};
    if (tidy->data) {
        if (import->format == LP_MESH_GLB) {
            lp_append_bytes(tidy, "glTF", 4);
            append_little_endian(tidy, 2);
            append_little_endian(tidy, size);
            append_little_endian(tidy, strlen(json) + padding);
            lp_append_bytes(tidy, "JSON", 4);
        }
        lp_append_bytes(tidy, json, strlen(json));
        lp_append_bytes(tidy, "   ", padding);
        lp_append_bytes(tidy, chunks.start, lp_length_of(chunks));
    }
    cJSON_free(json);
    return tidy->data != NULL;
}

static bool split_glb(lp_bytes raw, lp_span *json, lp_span *chunks, lp_error *error) {
    if (raw.size < GLB_HEADER_BYTES || memcmp(raw.data, "glTF", 4) != 0) {
        return LP_FAIL(error, "it is cut short, or is not a GLB file");
    }
    const size_t size = lp_little_endian_at(raw.data + 8);
    const size_t json_end = GLB_HEADER_BYTES + (size_t)lp_little_endian_at(raw.data + 12);
    if (size > raw.size || json_end > size) {
        return LP_FAIL(error, "it is cut short: its header counts more than its %zu bytes", raw.size);
    }
    const size_t chunks_start = json_end + -json_end % 4;
    *json = (lp_span){raw.data + GLB_HEADER_BYTES, raw.data + json_end};
    *chunks = (lp_span){raw.data + (chunks_start < size ? chunks_start : size), raw.data + size};
    return true;
}

static bool read_document(lp_gltf *gltf, lp_span chunks) {
    lp_mesh_import *import = gltf->import;
    cJSON *root = gltf->document.root;
    int *meshes;
    unsigned mesh_count = 0;
    if (!lp_check_gltf_features(gltf) || !lp_walk_gltf_nodes(gltf) || !list_placements(gltf, &meshes, &mesh_count) ||
        !check_buffers(import, lp_member(root, "buffers"))) {
        return false;
    }
    if (import->loader) {
        if (!lp_add_gltf_cameras_and_lights(gltf) || !lp_read_gltf_surfaces(gltf)) {
            return false;
        }
        lp_name_gltf_omissions(gltf);
    }
    return mesh_count == 0 || (((remove_unused(import, root) && add_flat_scene(root, meshes, mesh_count)) ||
                                LP_FAIL(import->error, "out of memory")) &&
                               write_again(import, root, chunks));
}

bool lp_tidy_gltf(lp_mesh_import *import, lp_bytes raw) {
    lp_span json = lp_without_byte_order_mark(raw);
    lp_span chunks = {json.end, json.end};
    /* Either form may have been saved under the other's extension. */
    if (raw.size >= 4 && memcmp(raw.data, "glTF", 4) == 0) {
        import->format = LP_MESH_GLB;
    } else if (lp_length_of(json) > 0 && *json.start == '{') {
        import->format = LP_MESH_GLTF;
    }
    if (import->format == LP_MESH_GLB && !split_glb(raw, &json, &chunks, import->error)) {
        return false;
    }
    const char *stop = json.start;
    cJSON *root = cJSON_ParseWithLengthOpts(json.start, lp_length_of(json), &stop, false);
    if (!root) {
        return LP_FAIL(import->error, "line %zu: its JSON is cut short or not valid", lp_line_number(json, stop));
    }
    const bool done = read_document(&(lp_gltf){import, .document = {.root = root, .error = import->error}}, chunks);
    cJSON_Delete(root);
    return done;
}
