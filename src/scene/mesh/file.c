#include "scene/mesh/file.h"

#include <assimp/cimport.h>
#include <string.h>
#include <strings.h>

#include "scene/mesh/import.h"

static const struct {
    const char *extension;
    bool (*tidy)(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy);
} formats[] = {
    [LP_MESH_OBJ] = {".obj", lp_tidy_obj},    [LP_MESH_PLY] = {".ply", lp_tidy_ply},
    [LP_MESH_GLTF] = {".gltf", lp_tidy_gltf}, [LP_MESH_GLB] = {".glb", lp_tidy_gltf},
    [LP_MESH_STL] = {".stl", lp_tidy_stl},    [LP_MESH_FBX] = {".fbx", lp_tidy_fbx},
};

static bool choose_format(lp_mesh_import *import) {
    for (size_t i = 0; i < LP_COUNT_OF(formats); i++) {
        if (strcasecmp(lp_path_extension(import->path), formats[i].extension) == 0) {
            import->format = (lp_mesh_format)i;
            return true;
        }
    }
    return LP_FAIL(import->error, "%s: a mesh file must end in .obj, .ply, .gltf, .glb, .stl or .fbx", import->path);
}

/* Each copy of the file is released as soon as the next exists, which keeps the peak of memory down. */
static bool parse(lp_mesh_import *import) {
    lp_arena raw_arena = {0};
    lp_bytes raw;
    lp_bytes tidy;
    const bool read = lp_read_file(&raw_arena, import->path, LP_MAX_MESH_BYTES, &raw, import->error);
    const bool tidied = read && (raw.size > 0 || LP_FAIL(import->error, "the file is empty")) &&
                        formats[import->format].tidy(import, raw, &tidy);
    lp_release_arena(&raw_arena);
    const bool parsed = tidied && lp_parse_with_assimp(import, formats[import->format].extension, tidy);
    lp_release_arena(&import->input);
    return parsed || (read && LP_FAIL_IN(import->error, "%s", import->path));
}

static lp_transform transform_of(const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (lp_transform){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}}, {m->a4, m->b4, m->c4}};
}

/* An FBX states its unit in centimetres. Only some versions of Assimp put that in the root, so theirs is not used. */
static lp_transform root_transform(const lp_mesh_import *import) {
    if (import->format != LP_MESH_FBX) {
        return transform_of(import->scene->mRootNode);
    }
    const struct aiMetadata *facts = import->scene->mMetaData;
    double unit = 0.01;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        const struct aiMetadataEntry *fact = &facts->mValues[i];
        if (strcmp(facts->mKeys[i].data, "UnitScaleFactor") == 0) {
            unit *= fact->mType == AI_DOUBLE ? *(const double *)fact->mData : *(const float *)fact->mData;
        }
    }
    return (lp_transform){.axes = {{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}}};
}

static size_t count_placements(const struct aiNode *node) {
    size_t count = node->mNumMeshes;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        count += count_placements(node->mChildren[i]);
    }
    return count;
}

/* A scale of 0 has no inverse, which shapes need, so it is applied to a copy of the vertices. */
static bool flatten_part(lp_mesh_import *import, lp_mesh_part *part) {
    float(*positions)[3] = lp_allocate(import->arena, part->mesh.vertex_count, sizeof *positions, import->error);
    if (!positions) {
        return false;
    }
    for (size_t i = 0; i < part->mesh.vertex_count; i++) {
        const float *old = part->mesh.positions[i];
        const lp_vec3 moved = lp_frame_apply(&part->file_from_part.axes, (lp_vec3){old[0], old[1], old[2]});
        for (int axis = 0; axis < 3; axis++) {
            positions[i][axis] = (float)lp_vec3_at(moved, axis);
        }
    }
    part->mesh.positions = (const float(*)[3])positions;
    part->mesh.normals = NULL;
    part->file_from_part.axes = LP_IDENTITY.axes;
    return true;
}

/* `meshes` holds a part for each of Assimp's meshes, filled when a node first uses it. */
static bool place_node(lp_mesh_import *import, const struct aiNode *node, lp_transform file_from_node,
                       lp_mesh_part meshes[], lp_mesh_file *file) {
    const double volume = lp_frame_determinant(&file_from_node.axes);
    if (!isfinite(volume + lp_vec3_length(file_from_node.translation))) {
        return LP_FAIL(import->error, "the transform of node \"%.80s\" is not finite", node->mName.data);
    }
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        lp_mesh_part *shared = &meshes[node->mMeshes[i]];
        if (!shared->mesh.faces && !lp_copy_mesh(import, import->scene->mMeshes[node->mMeshes[i]], shared)) {
            return false;
        }
        if (shared->mesh.face_count > 0) {
            lp_mesh_part *part = &file->parts[file->part_count++];
            *part = (lp_mesh_part){shared->mesh, file_from_node, shared->material};
            if (volume == 0 && !flatten_part(import, part)) {
                return false;
            }
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const lp_transform node_from_child = transform_of(node->mChildren[i]);
        if (!place_node(import, node->mChildren[i], lp_transform_compose(&file_from_node, &node_from_child), meshes,
                        file)) {
            return false;
        }
    }
    return true;
}

static bool collect_parts(lp_mesh_import *import, lp_mesh_file *file) {
    const struct aiNode *root = import->scene->mRootNode;
    lp_mesh_part *meshes = LP_NEW(&import->scratch, lp_mesh_part, import->scene->mNumMeshes, import->error);
    file->parts = LP_NEW(import->arena, lp_mesh_part, root ? count_placements(root) : 0, import->error);
    return meshes && file->parts && (!root || place_node(import, root, root_transform(import), meshes, file)) &&
           (file->part_count > 0 || LP_FAIL(import->error, LP_NO_FACES));
}

static bool list_side_files(lp_mesh_import *import, lp_mesh_file *file) {
    for (const lp_mesh_source *source = import->sources; source; source = source->next) {
        file->side_file_count += !source->embedded;
    }
    file->side_files = LP_NEW(import->arena, const char *, file->side_file_count, import->error);
    size_t place = file->side_file_count;
    for (const lp_mesh_source *source = import->sources; file->side_files && source; source = source->next) {
        if (!source->embedded) {
            file->side_files[--place] = source->path;
        }
    }
    return file->side_files != NULL;
}

bool lp_read_mesh_file(lp_arena *arena, const char *path, bool keep_materials, lp_mesh_file *file, lp_error *error) {
    lp_mesh_import import = {.path = path, .keep_materials = keep_materials, .error = error, .arena = arena};
    *file = (lp_mesh_file){0};
    const bool done =
        choose_format(&import) && parse(&import) &&
        ((collect_parts(&import, file) && list_side_files(&import, file)) || LP_FAIL_IN(error, "%s", path));
    aiReleaseImport(import.scene);
    lp_release_arena(&import.scratch);
    return done;
}
