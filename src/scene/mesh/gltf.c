/* Refuses a glTF that Assimp would misread, and removes what is not used: a fault there would fail the whole file. */
#include <cJSON.h>

#include "scene/mesh/import.h"
#include "scene/mesh/text.h"

enum {
    GLB_HEADER_BYTES = 20, /* up to the JSON */
    GLTF_FLOAT = 5126,
    MAX_NODE_DEPTH = 256
};

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_of(const cJSON *item) {
    return cJSON_IsString(item) ? item->valuestring : "";
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool check_features(const cJSON *root, lp_error *error) {
    if (!starts_with(text_of(member(member(root, "asset"), "version")), "2.")) {
        return LP_FAIL(error, "asset.version: only glTF 2 is read");
    }
    const cJSON *item;
    cJSON_ArrayForEach(item, member(root, "extensionsRequired")) {
        const char *name = text_of(item);
        if (!starts_with(name, "KHR_materials_") && !starts_with(name, "KHR_lights_") && !strstr(name, "_texture_") &&
            strcmp(name, "KHR_draco_mesh_compression") != 0) {
            return LP_FAIL(error, "it requires the extension \"%.80s\", which is not read; export without it", name);
        }
    }
    cJSON_ArrayForEach(item, member(root, "nodes")) {
        if (member(member(item, "extensions"), "EXT_mesh_gpu_instancing")) {
            return LP_FAIL(error, "EXT_mesh_gpu_instancing is not read; export instances as nodes");
        }
    }
    cJSON_ArrayForEach(item, member(root, "accessors")) {
        if (strcmp(text_of(member(item, "type")), "VEC2") == 0 &&
            cJSON_GetNumberValue(member(item, "componentType")) != GLTF_FLOAT) {
            return LP_FAIL(error, "UVs stored as integers are not read; export without quantisation");
        }
    }
    return true;
}

/* Assimp follows children by recursion, and copies a node for each parent that it has. */
static bool check_hierarchy(lp_mesh_import *import, const cJSON *nodes) {
    const int count = cJSON_GetArraySize(nodes);
    int *parents = LP_NEW(&import->scratch, int, (size_t)count, import->error); /* index + 1, or 0 */
    if (!parents) {
        return false;
    }
    int index = 0;
    const cJSON *node;
    cJSON_ArrayForEach(node, nodes) {
        const cJSON *child;
        cJSON_ArrayForEach(child, member(node, "children")) {
            if (child->valueint < 0 || child->valueint >= count || parents[child->valueint]) {
                return LP_FAIL(import->error, "nodes[%d].children: node %d does not exist, or has two parents", index,
                               child->valueint);
            }
            parents[child->valueint] = index + 1;
        }
        index++;
    }
    for (int i = 0; i < count; i++) {
        for (int above = parents[i], depth = 1; above; above = parents[above - 1], depth++) {
            if (depth >= MAX_NODE_DEPTH) {
                return LP_FAIL(import->error, "nodes[%d]: it is in a loop, or more than %d deep", i, MAX_NODE_DEPTH);
            }
        }
    }
    return true;
}

static bool check_buffers(lp_mesh_import *import, const cJSON *buffers) {
    const cJSON *buffer;
    cJSON_ArrayForEach(buffer, buffers) {
        const char *uri = text_of(member(buffer, "uri"));
        if (!*uri || starts_with(uri, "data:")) {
            continue;
        }
        const lp_mesh_source *source = lp_find_side_file(import, import->path, uri);
        if (!source) {
            return false;
        }
        const double needed = cJSON_GetNumberValue(member(buffer, "byteLength"));
        if ((double)source->size < needed) {
            return LP_FAIL(import->error, "%s: it is cut short, to %zu of %.0f bytes", source->path, source->size,
                           needed);
        }
    }
    return true;
}

static void remove_unused(cJSON *root, bool keep_materials) {
    cJSON_DeleteItemFromObjectCaseSensitive(root, "animations");
    cJSON_DeleteItemFromObjectCaseSensitive(root, "skins");
    cJSON *item;
    cJSON_ArrayForEach(item, member(root, "nodes")) {
        cJSON_DeleteItemFromObjectCaseSensitive(item, "camera");
        cJSON_DeleteItemFromObjectCaseSensitive(item, "skin");
        cJSON_DeleteItemFromObjectCaseSensitive(item, "extensions"); /* lights */
    }
    cJSON_ArrayForEach(item, member(root, "meshes")) {
        cJSON *primitive;
        cJSON_ArrayForEach(primitive, member(item, "primitives")) {
            cJSON_DeleteItemFromObjectCaseSensitive(primitive, "targets");
            if (!keep_materials) {
                cJSON_DeleteItemFromObjectCaseSensitive(primitive, "material");
            }
        }
    }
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

bool lp_tidy_gltf(lp_mesh_import *import, lp_bytes raw) {
    lp_span json = lp_without_byte_order_mark(raw);
    lp_span chunks = {json.end, json.end};
    if (import->format == LP_MESH_GLB && !split_glb(raw, &json, &chunks, import->error)) {
        return false;
    }
    const char *stop = json.start;
    cJSON *root = cJSON_ParseWithLengthOpts(json.start, lp_length_of(json), &stop, false);
    if (!root) {
        return LP_FAIL(import->error, "line %zu: its JSON is cut short or not valid", lp_line_number(json, stop));
    }
    const bool valid = check_features(root, import->error) && check_hierarchy(import, member(root, "nodes")) &&
                       check_buffers(import, member(root, "buffers")) &&
                       (cJSON_GetArraySize(member(root, "meshes")) > 0 || LP_FAIL(import->error, LP_NO_FACES));
    remove_unused(root, import->keep_materials);
    const bool done = valid && write_again(import, root, chunks);
    cJSON_Delete(root);
    return done;
}
