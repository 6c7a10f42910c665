/* From the meshes and nodes of Assimp's scene to parts. */
#include "scene/mesh/import.h"

/* The first `width` of every `stride` numbers. Null without them, and without memory. */
static void *copy_numbers(lp_mesh_import *import, const ai_real *numbers, size_t count, size_t stride, size_t width) {
    float *copy = numbers ? LP_NEW(import->arena, float, count *width, import->error) : NULL;
    for (size_t i = 0; copy && i < count; i++) {
        for (size_t j = 0; j < width; j++) {
            copy[i * width + j] = (float)numbers[i * stride + j];
        }
    }
    return copy;
}

static bool copy_mesh(lp_mesh_import *import, const struct aiMesh *source, lp_mesh_part *part) {
    if (!source->mVertices || source->mNumFaces == 0) {
        return LP_FAIL(import->error, "the mesh \"%.80s\" has no vertices, or no faces", source->mName.data);
    }
    lp_file_material stated = LP_PLAIN_FILE_MATERIAL;
    if (import->keep_materials && !lp_read_assimp_material(import, source->mMaterialIndex, &stated)) {
        return false;
    }
    const struct aiVector3D *uvs =
        stated.uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? source->mTextureCoords[stated.uv_set] : NULL;
    const struct aiColor4D *colors = import->keep_materials ? source->mColors[0] : NULL;
    const size_t count = source->mNumVertices;
    const lp_mesh_draft draft = {.vertex_count = count,
                                 .face_count = source->mNumFaces,
                                 .positions = copy_numbers(import, (const ai_real *)source->mVertices, count, 3, 3),
                                 .normals = copy_numbers(import, (const ai_real *)source->mNormals, count, 3, 3),
                                 .colors = copy_numbers(import, (const ai_real *)colors, count, 4, 3),
                                 .uvs = copy_numbers(import, (const ai_real *)uvs, count, 3, 2),
                                 .assimp_faces = source->mFaces};
    part->material_key = source->mMaterialIndex;
    return draft.positions && (draft.normals || !source->mNormals) && (draft.colors || !colors) &&
           (draft.uvs || !uvs) && lp_finish_part(import, &draft, &stated, part);
}

static lp_transform transform_of(const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (lp_transform){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}}, {m->a4, m->b4, m->c4}};
}

/* An FBX states its unit in centimetres. Only some versions of Assimp put that in the root, so theirs is not used. */
static lp_transform root_transform(const lp_mesh_import *import) {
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
        if (!shared->mesh.faces && !copy_mesh(import, import->scene->mMeshes[node->mMeshes[i]], shared)) {
            return false;
        }
        if (shared->mesh.face_count > 0) {
            lp_mesh_part *part = &file->parts[file->part_count++];
            *part = (lp_mesh_part){shared->mesh, file_from_node, shared->material, shared->material_key};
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

static bool place_gltf_meshes(lp_mesh_import *import, lp_mesh_part meshes[], lp_mesh_file *file) {
    const struct aiNode *root = import->scene->mRootNode;
    const lp_mesh_placement *end = import->placements + import->placement_count;
    size_t count = 0;
    for (const lp_mesh_placement *use = import->placements; use < end; use++) {
        count += root->mChildren[use->child]->mNumMeshes;
    }
    if (count > LP_MAX_SHAPES) {
        return LP_FAIL(import->error, "its nodes place %zu mesh parts; the limit is %d", count, LP_MAX_SHAPES);
    }
    bool placed = (file->parts = LP_NEW(import->arena, lp_mesh_part, count, import->error));
    for (const lp_mesh_placement *use = import->placements; placed && use < end; use++) {
        placed = place_node(import, root->mChildren[use->child], use->file_from_mesh, meshes, file);
    }
    return placed;
}

bool lp_place_nodes(lp_mesh_import *import, lp_mesh_file *file) {
    const struct aiNode *root = import->scene->mRootNode;
    lp_mesh_part *meshes = LP_NEW(&import->scratch, lp_mesh_part, import->scene->mNumMeshes, import->error);
    if (!meshes || !root) {
        return meshes != NULL;
    }
    if (import->format != LP_MESH_FBX) {
        return place_gltf_meshes(import, meshes, file);
    }
    file->parts = LP_NEW(import->arena, lp_mesh_part, count_placements(root), import->error);
    return file->parts && place_node(import, root, root_transform(import), meshes, file);
}
