/* Only the vertices of an STL are kept. Its normals belong to facets, which are flat anyway, and are often wrong.
 * Programs disagree on what its colour bits mean. */
#include "scene/mesh/import.h"
#include "scene/mesh/text.h"

enum {
    TITLE_BYTES = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50,
    NORMAL_BYTES = 12,
    SHORTEST_VERTEX = sizeof "vertex 0 0 0" - 1
};

static bool read_binary(lp_mesh_import *import, lp_bytes raw, lp_mesh_draft *draft) {
    if (raw.size < HEADER_BYTES) {
        return LP_FAIL(import->error, "it is cut short, or is not an STL file");
    }
    const size_t count = lp_little_endian_at(raw.data + TITLE_BYTES);
    const size_t present = (raw.size - HEADER_BYTES) / FACET_BYTES;
    if (count != present) {
        return LP_FAIL(import->error,
                       "its header counts %zu facets but it holds %zu; it is cut short, or is not an STL file", count,
                       present);
    }
    float *numbers = LP_NEW(import->arena, float, 9 * count, import->error);
    if (!numbers) {
        return false;
    }
#pragma omp parallel for if (count > LP_MANY_VERTICES)
    for (size_t facet = 0; facet < count; facet++) {
        const char *bytes = raw.data + HEADER_BYTES + facet * FACET_BYTES + NORMAL_BYTES;
        for (size_t i = 0; i < 9; i++) {
            numbers[9 * facet + i] = (lp_float_bits){.bits = lp_little_endian_at(bytes + 4 * i)}.value;
        }
    }
    draft->vertex_count = 3 * count;
    draft->positions = (float(*)[3])numbers;
    return true;
}

static bool read_vertex(lp_span line, float position[3], lp_error *error) {
    int count = 0;
    double number;
    for (lp_span word; lp_take_token(&line, &word); count++) {
        if (!lp_parse_mesh_number(word, &number)) {
            return LP_FAIL(error, "\"%.*s\" is not a finite number", LP_QUOTE(word));
        }
        position[count % 3] = (float)number;
    }
    return count == 3 || LP_FAIL(error, "a vertex needs 3 numbers, not %d", count);
}

/* All solids become one. */
static bool read_text(lp_mesh_import *import, lp_span rest, lp_mesh_draft *draft) {
    draft->positions =
        lp_allocate(import->arena, lp_length_of(rest) / SHORTEST_VERTEX + 1, sizeof *draft->positions, import->error);
    if (!draft->positions) {
        return false;
    }
    bool ended = false;
    int corners = 0;
    lp_span line;
    for (size_t number = 1; lp_take_line(&rest, &line); number++) {
        lp_span keyword;
        lp_take_token(&line, &keyword);
        if (lp_is_keyword(keyword, "vertex")) {
            if (!read_vertex(lp_without_comment(line), draft->positions[draft->vertex_count++], import->error)) {
                return LP_FAIL_IN(import->error, "line %zu", number);
            }
            corners++;
            ended = false;
        } else if (lp_length_of(keyword) > 0 && *keyword.start != '#') {
            if (!lp_check_keyword(keyword, import->error)) {
                return LP_FAIL_IN(import->error, "line %zu", number);
            }
            if (corners != 0 && corners != 3) {
                return LP_FAIL(import->error, "line %zu: a facet needs 3 vertices, not %d", number, corners);
            }
            corners = 0;
            ended =
                lp_is_keyword(keyword, "endsolid") ||
                (lp_is_keyword(keyword, "end") && lp_take_token(&line, &keyword) && lp_is_keyword(keyword, "solid"));
        }
    }
    return ended || LP_FAIL(import->error, "it does not end with \"endsolid\"; it is cut short, or is not an STL file");
}

bool lp_read_stl(lp_mesh_import *import, lp_bytes raw) {
    /* Binary files may start with "solid" too, but their count of facets alone holds a zero byte below 16 million. */
    lp_mesh_draft draft = {0};
    const bool is_read = strlen(raw.data) == raw.size ? read_text(import, lp_without_byte_order_mark(raw), &draft)
                                                      : read_binary(import, raw, &draft);
    draft.face_count = draft.vertex_count / 3;
    return is_read && lp_set_only_draft(import, draft);
}
