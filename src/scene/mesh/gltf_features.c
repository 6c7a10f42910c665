/* What a glTF may hold that is not supported: each is refused, or named with what is done in its place. */
#include <stdio.h>
#include <string.h>

#include "scene/mesh/gltf.h"

enum {
    GLTF_TRIANGLES = 4, /* lower modes are points and lines */
    GLTF_FLOAT = 5126,
    GLTF_REPEAT = 10497
};

/* Any other is ignored. */
static const struct {
    const char *name;
    const char *instead; /* null if it is supported, or is judged where it is used */
    bool may_be_required;
} EXTENSIONS[] = {
    {"KHR_lights_punctual", .may_be_required = true},
    {"KHR_materials_emissive_strength", .may_be_required = true},
    {"KHR_texture_transform", .may_be_required = true},
    {"KHR_draco_mesh_compression", .may_be_required = true},
    {"KHR_materials_specular", .may_be_required = false},
    {"KHR_materials_transmission", .instead = "glass is opaque, and blocks light"},
    {"KHR_materials_diffuse_transmission", .instead = "translucent surfaces are opaque, and block light"},
    {"KHR_materials_ior", .instead = "every index of refraction is 1.5"},
    {"KHR_materials_unlit", .instead = "unlit materials are lit like any other"},
    {"KHR_materials_variants", .instead = "each mesh has its default material"},
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Past the end of the table if it is unknown. */
static size_t find_extension(const char *name) {
    size_t index = 0;
    while (index < LP_COUNT_OF(EXTENSIONS) && strcmp(EXTENSIONS[index].name, name) != 0) {
        index++;
    }
    return index;
}

/* A mesh shape takes no more than colours from its file, so it can do without more extensions than a scene can. */
static bool may_be_required(const char *name, bool is_scene) {
    const size_t index = find_extension(name);
    return (index < LP_COUNT_OF(EXTENSIONS) && EXTENSIONS[index].may_be_required) ||
           (!is_scene &&
            (starts_with(name, "KHR_materials_") || starts_with(name, "KHR_lights_") || strstr(name, "_texture_")));
}

bool lp_check_gltf_features(const lp_gltf *gltf) {
    const cJSON *root = gltf->document.root;
    lp_error *error = gltf->import->error;
    if (!starts_with(lp_text_of(lp_member(lp_member(root, "asset"), "version")), "2.")) {
        return LP_FAIL(error, "asset.version: only glTF 2 is read");
    }
    const cJSON *item;
    cJSON_ArrayForEach(item, lp_member(root, "extensionsRequired")) {
        if (!may_be_required(lp_text_of(item), gltf->import->loader)) {
            return LP_FAIL(error, "it requires the extension \"%.80s\", which is not supported; export without it",
                           lp_text_of(item));
        }
    }
    cJSON_ArrayForEach(item, lp_member(root, "nodes")) {
        if (lp_extension(item, "EXT_mesh_gpu_instancing")) {
            return LP_FAIL(error, "EXT_mesh_gpu_instancing is not read; export instances as nodes");
        }
    }
    cJSON_ArrayForEach(item, lp_member(root, "accessors")) {
        if (strcmp(lp_text_of(lp_member(item, "type")), "VEC2") == 0 &&
            cJSON_GetNumberValue(lp_member(item, "componentType")) != GLTF_FLOAT) {
            return LP_FAIL(error, "UVs stored as integers are not read; export without quantisation");
        }
    }
    return true;
}

/* NaN, which fails every comparison, if it is left out. */
static double number_at(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(lp_member(object, key));
}

static bool check_vectors(lp_gltf *gltf, const cJSON *attribute, const lp_gltf_list *accessors) {
    size_t index;
    if (!lp_read_gltf_index(gltf, attribute, "data accessor", accessors, &index)) {
        return false;
    }
    const cJSON *accessor = accessors->items[index];
    return (strcmp(lp_text_of(lp_member(accessor, "type")), "VEC3") == 0 &&
            number_at(accessor, "componentType") == GLTF_FLOAT) ||
           LP_FAIL_IN_GLTF(gltf, accessor, "a %s must be a VEC3 of floats; export without quantisation",
                           attribute->string);
}

bool lp_check_gltf_vectors(lp_gltf *gltf, const cJSON *mesh, const lp_gltf_list *accessors) {
    const cJSON *primitive;
    cJSON_ArrayForEach(primitive, lp_member(mesh, "primitives")) {
        const cJSON *position = lp_member(lp_member(primitive, "attributes"), "POSITION");
        const cJSON *normal = lp_member(lp_member(primitive, "attributes"), "NORMAL");
        if ((position && !check_vectors(gltf, position, accessors)) ||
            (normal && !check_vectors(gltf, normal, accessors))) {
            return false;
        }
    }
    return true;
}

static bool uses_alpha(const cJSON *material) {
    return lp_member(material, "alphaMode") && strcmp(lp_text_of(lp_member(material, "alphaMode")), "OPAQUE") != 0;
}

static bool has_gloss_texture(const cJSON *material) {
    return lp_member(lp_member(material, "pbrMetallicRoughness"), "metallicRoughnessTexture");
}

static bool is_too_smooth(const cJSON *material) {
    return number_at(lp_member(material, "pbrMetallicRoughness"), "roughnessFactor") < LP_LEAST_ROUGHNESS - 1e-6;
}

static bool has_own_specular(const cJSON *material) {
    return lp_extension(material, "KHR_materials_specular") &&
           !(lp_has_no_specular(material) &&
             number_at(lp_member(material, "pbrMetallicRoughness"), "metallicFactor") == 0);
}

static bool has_no_source(const cJSON *texture) {
    return !lp_member(texture, "source");
}

static bool does_not_repeat(const cJSON *sampler) {
    return fabs(number_at(sampler, "wrapS") - GLTF_REPEAT) > 0 || fabs(number_at(sampler, "wrapT") - GLTF_REPEAT) > 0;
}

bool lp_is_points_or_lines(const cJSON *primitive) {
    return number_at(primitive, "mode") < GLTF_TRIANGLES;
}

static bool has_points_or_lines(const cJSON *mesh) {
    bool found = false;
    const cJSON *primitive;
    cJSON_ArrayForEach(primitive, lp_member(mesh, "primitives")) {
        found |= lp_is_points_or_lines(primitive);
    }
    return found;
}

static bool is_morphed(const cJSON *mesh_or_node) {
    bool found = false;
    const cJSON *weight;
    cJSON_ArrayForEach(weight, lp_member(mesh_or_node, "weights")) {
        found |= weight->valuedouble != 0;
    }
    return found;
}

typedef struct omission {
    const char *list;
    const char *key;                 /* it applies to the items that have this, */
    bool (*test)(const cJSON *item); /* or that pass this, or with neither to all */
    const char *message;
} omission;

static const omission OMISSIONS[] = {
    {"lights", "range", NULL, "\"range\" is ignored; light falls by the inverse square at every distance"},
    {"materials", NULL, uses_alpha, "\"alphaMode\" is ignored; the surface is opaque, and blocks light"},
    {"materials", "normalTexture", NULL, "\"normalTexture\" is ignored; the mesh's own normals are used"},
    {"materials", "occlusionTexture", NULL, "\"occlusionTexture\" is ignored; occlusion is traced instead"},
    {"materials", NULL, has_gloss_texture, "\"metallicRoughnessTexture\" is replaced by its mean"},
    {"materials", NULL, is_too_smooth, "\"roughnessFactor\" is raised to 0.03, the least that is supported"},
    {"materials", NULL, has_own_specular,
     "KHR_materials_specular is ignored; what is not metal mirrors 4% of the light, seen head on"},
    {"textures", NULL, has_no_source, "it has no PNG or JPEG as its \"source\", so it counts as white"},
    {"samplers", NULL, does_not_repeat, "\"wrapS\" and \"wrapT\" are ignored; textures repeat"},
    {"meshes", NULL, has_points_or_lines, "points and lines are left out"},
    {"meshes", NULL, is_morphed, "morph targets are ignored; the base shape is used"},
    {"nodes", NULL, is_morphed, "morph targets are ignored; the base shape is used"},
    {"nodes", "skin", NULL, "\"skin\" is ignored; the mesh stands unposed at its node"},
    {"animations", NULL, NULL, "animation is ignored; each node stays where the file puts it"},
};

static void name_omission(const lp_gltf *gltf, const omission *rule) {
    const cJSON *root = gltf->document.root;
    const cJSON *list = strcmp(rule->list, "lights") == 0 ? lp_gltf_lights(root) : lp_member(root, rule->list);
    char first[128] = "";
    size_t index = 0;
    size_t count = 0;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next, index++) {
        if ((!rule->key || lp_member(item, rule->key)) && (!rule->test || rule->test(item)) && count++ == 0) {
            const char *name = lp_text_of(lp_member(item, "name"));
            snprintf(first, sizeof first, *name ? "%s[%zu] (\"%.60s\")" : "%s[%zu]%s", rule->list, index, name);
        }
    }
    if (count == 1) {
        lp_warn(gltf->import->error, "%s: %s: %s", gltf->import->path, first, rule->message);
    } else if (count > 1) {
        lp_warn(gltf->import->error, "%s: %s and %zu more: %s", gltf->import->path, first, count - 1, rule->message);
    }
}

void lp_name_gltf_omissions(const lp_gltf *gltf) {
    const lp_mesh_import *import = gltf->import;
    const cJSON *item;
    cJSON_ArrayForEach(item, lp_member(gltf->document.root, "extensionsUsed")) {
        const size_t index = find_extension(lp_text_of(item));
        const char *instead =
            index < LP_COUNT_OF(EXTENSIONS) ? EXTENSIONS[index].instead : "the file is read as if it lacked it";
        if (instead) {
            lp_warn(import->error, "%s: the extension \"%.80s\" is not supported; %s", import->path, lp_text_of(item),
                    instead);
        }
    }
    for (size_t i = 0; i < LP_COUNT_OF(OMISSIONS); i++) {
        name_omission(gltf, &OMISSIONS[i]);
    }
    const int scene_count = cJSON_GetArraySize(lp_member(gltf->document.root, "scenes"));
    if (scene_count > 1) {
        const cJSON *chosen = lp_member(gltf->document.root, "scene");
        lp_warn(import->error, "%s: it holds %d scenes; only its default, scenes[%d], is read", import->path,
                scene_count, chosen ? chosen->valueint : 0);
    }
}
