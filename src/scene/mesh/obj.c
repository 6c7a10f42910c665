/* Makes a part of each run of an OBJ's faces that share a material. Corners that name the same position, UV and normal
 * share a vertex. */
#include "scene/mesh/obj.h"

#include "scene/mesh/text.h"

enum {
    LONGEST_SEARCH = 8 /* among the vertices at one position, which at the tip of a cone may be thousands */
};

typedef struct obj_vertex {
    uint32_t indices[LP_OBJ_VECTOR_KINDS];
    uint32_t earlier; /* the vertex before it at this position */
} obj_vertex;

/* Vertices count from 1 through the whole file, so that no part needs to clear `latest`. */
typedef struct vertex_finder {
    const lp_obj *obj;
    uint32_t *latest; /* the last vertex made at each position */
    obj_vertex *made; /* those of this part */
    uint32_t first, end;
} vertex_finder;

/* Returns its index in the part. */
static uint32_t find_vertex(vertex_finder *finder, size_t corner) {
    obj_vertex wanted;
    for (int kind = 0; kind < LP_OBJ_VECTOR_KINDS; kind++) {
        wanted.indices[kind] = finder->obj->corners[kind] ? finder->obj->corners[kind][corner] : 0;
    }
    uint32_t *latest = &finder->latest[wanted.indices[LP_OBJ_POSITION]];
    uint32_t vertex = wanted.earlier = *latest;
    for (int i = 0; i < LONGEST_SEARCH && vertex >= finder->first; i++) {
        const obj_vertex *known = &finder->made[vertex - finder->first];
        if (known->indices[LP_OBJ_UV] == wanted.indices[LP_OBJ_UV] &&
            known->indices[LP_OBJ_NORMAL] == wanted.indices[LP_OBJ_NORMAL]) {
            return vertex - finder->first;
        }
        vertex = known->earlier;
    }
    *latest = finder->end++;
    finder->made[*latest - finder->first] = wanted;
    return *latest - finder->first;
}

/* The first `width` numbers of what each vertex names. Leaves null if none names any. */
static bool gather(lp_mesh_import *import, const vertex_finder *finder, lp_obj_vector kind, float (*source)[3],
                   size_t width, void **gathered) {
    const size_t count = finder->end - finder->first;
    float *values = NULL;
    for (size_t i = 0; source && i < count; i++) {
        const uint32_t index = finder->made[i].indices[kind];
        if (index && !values && !(values = LP_NEW(import->arena, float, width *count, import->error))) {
            return false;
        }
        for (size_t j = 0; index && j < width; j++) {
            values[width * i + j] = source[index - 1][j];
        }
    }
    *gathered = values;
    return true;
}

static bool add_part(lp_mesh_import *import, vertex_finder *finder, lp_span material, size_t first_face,
                     size_t end_face) {
    const lp_obj *obj = finder->obj;
    finder->first = finder->end;
    for (const uint32_t *start = obj->face_starts + first_face; start < obj->face_starts + end_face; start++) {
        const bool has_area = start[1] - start[0] >= 3;
        for (uint32_t corner = start[0]; has_area && corner < start[1]; corner++) {
            obj->corners[LP_OBJ_POSITION][corner] = find_vertex(finder, corner);
        }
    }
    if (finder->end == finder->first) {
        return true;
    }
    const bool has_colors = obj->keep_materials && obj->colored_count > 0;
    const char *name = lp_format(import->arena, import->error, "%.*s", (int)lp_length_of(material), material.start);
    void *positions;
    void *normals;
    void *colors;
    void *uvs;
    if (!name || !gather(import, finder, LP_OBJ_POSITION, obj->vectors[LP_OBJ_POSITION], 3, &positions) ||
        !gather(import, finder, LP_OBJ_NORMAL, obj->vectors[LP_OBJ_NORMAL], 3, &normals) ||
        !gather(import, finder, LP_OBJ_POSITION, has_colors ? obj->colors : NULL, 3, &colors) ||
        !gather(import, finder, LP_OBJ_UV, obj->vectors[LP_OBJ_UV], 2, &uvs)) {
        return false;
    }
    import->drafts[import->draft_count++] = (lp_mesh_draft){.vertex_count = finder->end - finder->first,
                                                            .face_count = end_face - first_face,
                                                            .positions = positions,
                                                            .normals = normals,
                                                            .colors = colors,
                                                            .uvs = uvs,
                                                            .face_starts = obj->face_starts + first_face,
                                                            .corners = obj->corners[LP_OBJ_POSITION],
                                                            .material_name = name};
    return true;
}

static bool add_parts(lp_mesh_import *import, const lp_obj *obj) {
    vertex_finder finder = {obj,
                            LP_NEW(&import->input, uint32_t, obj->counts.vectors[LP_OBJ_POSITION] + 1, import->error),
                            LP_NEW(&import->input, obj_vertex, obj->counts.corners, import->error), 1, 1};
    import->drafts = LP_NEW(&import->scratch, lp_mesh_draft, obj->counts.statements + 1, import->error);
    if (!finder.latest || !finder.made || !import->drafts) {
        return false;
    }
    lp_span material = {obj->text.start, obj->text.start};
    size_t first_face = 0;
    for (const lp_obj_statement *next = obj->statements; next < obj->statements + obj->counts.statements; next++) {
        const lp_span name = lp_material_name(next->names);
        if (next->is_library) {
            if (!lp_read_material_libraries(import, lp_trim(lp_without_comment(next->names)))) {
                return LP_FAIL_IN(import->error, "line %zu", lp_line_number(obj->text, next->names.start));
            }
        } else if (lp_length_of(name) != lp_length_of(material) ||
                   memcmp(name.start, material.start, lp_length_of(name)) != 0) {
            if (!add_part(import, &finder, material, first_face, next->next_face)) {
                return false;
            }
            material = name;
            first_face = next->next_face;
        }
    }
    return add_part(import, &finder, material, first_face, obj->counts.faces);
}

bool lp_read_obj(lp_mesh_import *import, lp_bytes raw) {
    if (strlen(raw.data) != raw.size) {
        return LP_FAIL(import->error, "holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text");
    }
    import->colors_are_srgb = true;
    lp_obj obj = {.text = lp_without_byte_order_mark(raw), .keep_materials = import->keep_materials};
    if (!lp_parse_obj(&import->scratch, &obj, import->error)) {
        return false;
    }
    const size_t position_count = obj.counts.vectors[LP_OBJ_POSITION];
    if (import->keep_materials && obj.colored_count > 0 && obj.colored_count < position_count) {
        return LP_FAIL(import->error,
                       "only %zu of its %zu vertices have a colour; colour all or none, " LP_OR_SET_MATERIAL,
                       obj.colored_count, position_count);
    }
    return add_parts(import, &obj);
}
