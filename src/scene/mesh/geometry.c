/* Copies the vertices and faces of one of Assimp's meshes. */
#include "scene/mesh/import.h"
#include "scene/polygon.h"

static bool copy_positions(lp_mesh_import *import, const struct aiMesh *source, lp_mesh *mesh) {
    float(*positions)[3] = lp_allocate(import->arena, source->mNumVertices, sizeof *positions, import->error);
    for (size_t i = 0; positions && i < source->mNumVertices; i++) {
        const struct aiVector3D at = source->mVertices[i];
        if (!isfinite(at.x) || !isfinite(at.y) || !isfinite(at.z)) {
            return LP_FAIL(import->error, "a vertex is at (%g, %g, %g), which is not finite", at.x, at.y, at.z);
        }
        positions[i][0] = at.x;
        positions[i][1] = at.y;
        positions[i][2] = at.z;
    }
    mesh->vertex_count = source->mNumVertices;
    mesh->positions = (const float(*)[3])positions;
    return positions != NULL;
}

static bool copy_normals(lp_mesh_import *import, const struct aiMesh *source, lp_mesh *mesh) {
    /* An STL's normals belong to facets, which are flat anyway, and are often wrong. */
    if (!source->mNormals || import->format == LP_MESH_STL) {
        return true;
    }
    float(*normals)[3] = lp_allocate(import->arena, source->mNumVertices, sizeof *normals, import->error);
    for (size_t i = 0; normals && i < source->mNumVertices; i++) {
        const lp_vec3 normal = {source->mNormals[i].x, source->mNormals[i].y, source->mNormals[i].z};
        const double length = lp_vec3_length(normal);
        for (int axis = 0; axis < 3 && isfinite(length) && length > 0; axis++) {
            normals[i][axis] = (float)(lp_vec3_at(normal, axis) / length);
        }
    }
    mesh->normals = (const float(*)[3])normals;
    return normals != NULL;
}

static bool copy_uvs(lp_mesh_import *import, const struct aiMesh *source, const lp_file_material *stated,
                     lp_mesh *mesh) {
    const struct aiVector3D *given =
        stated->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? source->mTextureCoords[stated->uv_set] : NULL;
    if (!given) {
        return !stated->texture || LP_FAIL(import->error,
                                           "faces with the texture \"%.200s\" have no texture coordinates; export "
                                           "them, " LP_OR_SET_MATERIAL,
                                           stated->texture);
    }
    float(*uvs)[2] = lp_allocate(import->arena, source->mNumVertices, sizeof *uvs, import->error);
    for (size_t i = 0; uvs && i < source->mNumVertices; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const double *row = stated->uv_map[axis];
            const float value = (float)(row[0] * given[i].x + row[1] * given[i].y + row[2]);
            uvs[i][axis] = isfinite(value) ? value : 0;
        }
    }
    mesh->uvs = (const float(*)[2])uvs;
    return uvs != NULL;
}

static bool copy_colors(lp_mesh_import *import, const struct aiMesh *source, lp_mesh *mesh) {
    /* Programs disagree on what the colour bits of an STL mean. */
    if (!source->mColors[0] || import->format == LP_MESH_STL) {
        return true;
    }
    float(*colors)[3] = lp_allocate(import->arena, source->mNumVertices, sizeof *colors, import->error);
    for (size_t i = 0; colors && i < source->mNumVertices; i++) {
        const double given[] = {source->mColors[0][i].r, source->mColors[0][i].g, source->mColors[0][i].b};
        for (int channel = 0; channel < 3; channel++) {
            if (!lp_is_reflectance(given[channel])) {
                return LP_FAIL(import->error,
                               "a vertex has the colour (%g, %g, %g); scale it to 0..1, " LP_OR_SET_MATERIAL, given[0],
                               given[1], given[2]);
            }
            const double value = lp_clamp_reflectance(given[channel]);
            colors[i][channel] = (float)(import->colors_are_srgb ? lp_linear_from_srgb(value) : value);
        }
    }
    mesh->colors = (const float(*)[3])colors;
    return colors != NULL;
}

/* Room for the largest face of a mesh. */
typedef struct polygon_room {
    lp_vec3 *points;
    uint32_t (*triangles)[3];
} polygon_room;

static bool cut_face(lp_mesh_import *import, const struct aiMesh *source, const struct aiFace *face, polygon_room room,
                     size_t *count) {
    for (size_t i = 0; i < face->mNumIndices; i++) {
        const struct aiVector3D at = source->mVertices[face->mIndices[i]];
        room.points[i] = (lp_vec3){at.x, at.y, at.z};
    }
    if (lp_triangulate(room.points, face->mNumIndices, room.triangles, count, import->error)) {
        return true;
    }
    if (!lp_triangulate_leniently(room.points, face->mNumIndices, room.triangles, count, import->error)) {
        return false;
    }
    if (!import->warned_of_crossing) {
        lp_warn(import->error,
                "%s: the edges of a face at (%g, %g, %g) cross, so such faces are filled approximately; triangulate "
                "them before export",
                import->path, room.points[0].x, room.points[0].y, room.points[0].z);
    }
    import->warned_of_crossing = true;
    return true;
}

static bool copy_faces(lp_mesh_import *import, const struct aiMesh *source, lp_mesh *mesh) {
    size_t most = 0;
    size_t largest = 0;
    for (size_t i = 0; i < source->mNumFaces; i++) {
        const size_t corners = source->mFaces[i].mNumIndices;
        most += corners > 4 ? corners - 2 : corners >= 3;
        largest = corners > largest ? corners : largest;
    }
    uint32_t(*faces)[4] = lp_allocate(import->arena, most, sizeof *faces, import->error);
    const polygon_room room = {LP_NEW(&import->scratch, lp_vec3, largest, import->error),
                               lp_allocate(&import->scratch, largest, sizeof *room.triangles, import->error)};
    if (!faces || !room.points || !room.triangles) {
        return false;
    }
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces; face++) {
        size_t count = face->mNumIndices >= 3;
        if (face->mNumIndices > 4 && !cut_face(import, source, face, room, &count)) {
            return false;
        }
        for (size_t i = 0; i < count; i++, mesh->face_count++) {
            for (uint32_t corner = 0; corner < 4; corner++) {
                const uint32_t kept = corner < 3 || face->mNumIndices == 4 ? corner : 2;
                faces[mesh->face_count][corner] =
                    face->mIndices[face->mNumIndices > 4 ? room.triangles[i][kept] : kept];
            }
        }
    }
    mesh->faces = (const uint32_t(*)[4])faces;
    return true;
}

bool lp_copy_mesh(lp_mesh_import *import, const struct aiMesh *source, lp_mesh_part *part) {
    lp_mesh *mesh = &part->mesh;
    if (!copy_positions(import, source, mesh) || !copy_faces(import, source, mesh)) {
        return false;
    }
    if (mesh->face_count == 0) {
        return true;
    }
    lp_file_material stated = LP_PLAIN_FILE_MATERIAL;
    return (!import->keep_materials || (copy_colors(import, source, mesh) &&
                                        lp_copy_material(import, source, mesh->colors, &stated, &part->material))) &&
           copy_normals(import, source, mesh) && copy_uvs(import, source, &stated, mesh);
}
