/* Checks the vertices of a draft, and turns its faces into triangles and quads. */
#include "scene/mesh/import.h"
#include "scene/polygon.h"

static bool check_positions(lp_mesh_import *import, const lp_mesh_draft *draft) {
    const float *numbers = (const float *)draft->positions;
    int faults = 0;
#pragma omp parallel for simd reduction(| : faults) if (parallel : draft->vertex_count > LP_MANY_VERTICES)
    for (size_t i = 0; i < 3 * draft->vertex_count; i++) {
        faults |= !isfinite(numbers[i]);
    }
    for (const float *at = numbers; faults; at += 3) {
        if (!isfinite(at[0]) || !isfinite(at[1]) || !isfinite(at[2])) {
            return LP_FAIL(import->error, "a vertex is at (%g, %g, %g), which is not finite", at[0], at[1], at[2]);
        }
    }
    return true;
}

static void finish_normals(const lp_mesh_draft *draft) {
#pragma omp parallel for if (draft->vertex_count > LP_MANY_VERTICES)
    for (size_t i = 0; i < draft->vertex_count; i++) {
        float *normal = draft->normals[i];
        const double length = lp_vec3_length((lp_vec3){normal[0], normal[1], normal[2]});
        for (int axis = 0; axis < 3; axis++) {
            normal[axis] = isfinite(length) && length > 0 ? (float)(normal[axis] / length) : 0;
        }
    }
}

static bool finish_uvs(lp_mesh_import *import, const lp_mesh_draft *draft, const lp_file_material *stated) {
    if (!draft->uvs) {
        const char *texture = stated->texture ? stated->texture : stated->emission_texture;
        return !texture ||
               LP_FAIL(import->error, "faces with the texture \"%.200s\" have no texture coordinates; export them%s",
                       texture, import->loader ? "" : ", " LP_OR_SET_MATERIAL);
    }
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const double given[] = {draft->uvs[i][0], draft->uvs[i][1]};
        for (int axis = 0; axis < 2; axis++) {
            const double *row = stated->uv_map[axis];
            const float value = (float)(row[0] * given[0] + row[1] * given[1] + row[2]);
            draft->uvs[i][axis] = isfinite(value) ? value : 0;
        }
    }
    return true;
}

static bool finish_colors(lp_mesh_import *import, const lp_mesh_draft *draft) {
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const float *color = draft->colors[i];
        if (!lp_is_reflectance(color[0]) || !lp_is_reflectance(color[1]) || !lp_is_reflectance(color[2])) {
            return LP_FAIL(import->error, "a vertex has the colour (%g, %g, %g); scale it to 0..1, " LP_OR_SET_MATERIAL,
                           color[0], color[1], color[2]);
        }
    }
#pragma omp parallel for if (draft->vertex_count > LP_MANY_VERTICES)
    for (size_t i = 0; i < draft->vertex_count; i++) {
        for (int channel = 0; channel < 3; channel++) {
            const double value = lp_clamp_reflectance(draft->colors[i][channel]);
            draft->colors[i][channel] = (float)(import->colors_are_srgb ? lp_linear_from_srgb(value) : value);
        }
    }
    return true;
}

static size_t count_corners(const lp_mesh_draft *draft, size_t face) {
    return draft->corners        ? draft->face_starts[face + 1] - draft->face_starts[face]
           : draft->assimp_faces ? draft->assimp_faces[face].mNumIndices
                                 : 3;
}

static uint32_t vertex_at(const lp_mesh_draft *draft, size_t face, size_t corner) {
    return draft->corners        ? draft->corners[draft->face_starts[face] + corner]
           : draft->assimp_faces ? draft->assimp_faces[face].mIndices[corner]
                                 : (uint32_t)(3 * face + corner);
}

/* Room for the largest face of a mesh. */
typedef struct polygon_room {
    lp_vec3 *points;
    uint32_t (*triangles)[3];
} polygon_room;

static bool cut_face(lp_mesh_import *import, const lp_mesh_draft *draft, size_t face, polygon_room room,
                     size_t *count) {
    const size_t corners = count_corners(draft, face);
    for (size_t i = 0; i < corners; i++) {
        const float *at = draft->positions[vertex_at(draft, face, i)];
        room.points[i] = (lp_vec3){at[0], at[1], at[2]};
    }
    if (lp_triangulate(room.points, corners, room.triangles, count, import->error)) {
        return true;
    }
    if (!lp_triangulate_leniently(room.points, corners, room.triangles, count, import->error)) {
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

static bool finish_faces(lp_mesh_import *import, const lp_mesh_draft *draft, lp_mesh *mesh) {
    size_t most = 0;
    size_t largest = 0;
    for (size_t face = 0; face < draft->face_count; face++) {
        const size_t corners = count_corners(draft, face);
        most += corners > 4 ? corners - 2 : corners >= 3;
        largest = corners > largest ? corners : largest;
    }
    uint32_t(*faces)[4] = lp_allocate(import->arena, most, sizeof *faces, import->error);
    const polygon_room room = {LP_NEW(&import->scratch, lp_vec3, largest, import->error),
                               lp_allocate(&import->scratch, largest, sizeof *room.triangles, import->error)};
    if (!faces || !room.points || !room.triangles) {
        return false;
    }
    for (size_t face = 0; face < draft->face_count; face++) {
        const size_t corners = count_corners(draft, face);
        size_t count = corners >= 3;
        if (corners > 4 && !cut_face(import, draft, face, room, &count)) {
            return false;
        }
        for (size_t i = 0; i < count; i++, mesh->face_count++) {
            for (uint32_t corner = 0; corner < 4; corner++) {
                const uint32_t kept = corner < 3 || corners == 4 ? corner : 2;
                faces[mesh->face_count][corner] = vertex_at(draft, face, corners > 4 ? room.triangles[i][kept] : kept);
            }
        }
    }
    mesh->faces = (const uint32_t(*)[4])faces;
    return true;
}

bool lp_finish_part(lp_mesh_import *import, const lp_mesh_draft *draft, const lp_file_material *stated,
                    lp_mesh_part *part) {
    part->mesh = (lp_mesh){.vertex_count = draft->vertex_count,
                           .positions = (const float(*)[3])draft->positions,
                           .normals = (const float(*)[3])draft->normals,
                           .uvs = (const float(*)[2])draft->uvs,
                           .colors = (const float(*)[3])draft->colors};
    if (!check_positions(import, draft) || !finish_faces(import, draft, &part->mesh)) {
        return false;
    }
    if (part->mesh.face_count == 0) {
        return true;
    }
    if (draft->normals) {
        finish_normals(draft);
    }
    return (!draft->colors || finish_colors(import, draft)) &&
           (!import->keep_materials || lp_finish_material(import, stated, draft->colors, &part->material)) &&
           finish_uvs(import, draft, stated);
}
