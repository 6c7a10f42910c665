/* Left to itself, Assimp skips an OBJ line that is indented, holds ".5" or is a number short, which shifts every later
 * vertex. So it is given only checked vertices, faces and material names. */
#include <ctype.h>
#include <stdlib.h>

#include "scene/mesh/import.h"
#include "scene/mesh/text.h"

enum {
    POSITION,
    UV,
    NORMAL
};

typedef struct obj_tidier {
    lp_mesh_import *import;
    lp_bytes *tidy;
    size_t line_number;
    long counts[3];      /* of positions, UVs and normals so far */
    long highest_vertex; /* that a face names */
    size_t highest_line; /* where it does */
    bool has_faces;
    long colored_count; /* of vertices */
} obj_tidier;

static bool tidy_vector(obj_tidier *obj, int kind, lp_span line) {
    static const char *const keywords[] = {"v", "vt", "vn"};
    const size_t start = obj->tidy->size;
    lp_append_text(obj->tidy, keywords[kind]);
    obj->counts[kind]++;
    int count = 0;
    for (lp_span word; lp_take_token(&line, &word); count++) {
        double number;
        if (!lp_parse_mesh_number(word, &number)) {
            if (kind != NORMAL) {
                return LP_FAIL(obj->import->error, "\"%.*s\" is not a finite number", LP_QUOTE(word));
            }
            obj->tidy->size = start;
            lp_append_text(obj->tidy, "vn 0 0 0\n");
            return true;
        }
        if (count < 6) { /* a seventh is the colour's alpha */
            lp_append_text(obj->tidy, *word.start == '.' || *word.start == ',' ? " 0" : " ");
            lp_append(obj->tidy, word);
        }
    }
    const bool complete = kind == UV ? count >= 1 && count <= 3
                                     : count == 3 || (kind == POSITION && (count == 4 || count == 6 || count == 7));
    obj->colored_count += count >= 6;
    lp_append_text(obj->tidy, count == 1 ? " 0\n" : "\n");
    return complete ||
           LP_FAIL(obj->import->error, "\"%s\" needs %d numbers, not %d", keywords[kind], kind == UV ? 2 : 3, count);
}

/* One of the numbers in "v/vt/vn", without a plus or leading zeros, which Assimp would read twice. */
static bool tidy_index(obj_tidier *obj, int kind, lp_span *rest) {
    const bool negative = *rest->start == '-';
    rest->start += negative || *rest->start == '+';
    while (rest->start < rest->end && *rest->start == '0') {
        rest->start++;
    }
    lp_span digits = {rest->start, rest->start};
    long index = 0;
    for (; digits.end < rest->end && isdigit((unsigned char)*digits.end) && index < 100000000; digits.end++) {
        index = 10 * index + (*digits.end - '0');
    }
    rest->start = digits.end;
    if (kind != POSITION && (index == 0 || obj->counts[kind] == 0)) {
        return true; /* some exporters number what they never wrote */
    }
    if (kind == POSITION && !negative && index > obj->highest_vertex) {
        obj->highest_vertex = index;
        obj->highest_line = obj->line_number;
    }
    lp_append_text(obj->tidy, negative ? "-" : "");
    lp_append(obj->tidy, digits);
    return index > 0 && (!negative || index <= obj->counts[kind]);
}

static bool tidy_face(obj_tidier *obj, lp_span line) {
    const size_t start = obj->tidy->size;
    lp_append_text(obj->tidy, "f");
    int count = 0;
    for (lp_span word; lp_take_token(&line, &word); count++) {
        lp_span rest = word;
        lp_append_text(obj->tidy, " ");
        bool valid = tidy_index(obj, POSITION, &rest);
        for (int kind = UV; valid && kind <= NORMAL && rest.start < rest.end && *rest.start == '/'; kind++) {
            lp_append_text(obj->tidy, "/");
            valid = ++rest.start == rest.end || tidy_index(obj, kind, &rest);
        }
        if (!valid || rest.start < rest.end) {
            return LP_FAIL(obj->import->error, "\"%.*s\" names no vertex; they count from 1, or back from -1",
                           LP_QUOTE(word));
        }
    }
    lp_append_text(obj->tidy, "\n");
    obj->has_faces |= count >= 3;
    obj->tidy->size = count >= 3 ? obj->tidy->size : start; /* a point or a line */
    return true;
}

static bool tidy_line(obj_tidier *obj, lp_span line) {
    lp_span keyword;
    lp_take_token(&line, &keyword);
    if (lp_is_keyword(keyword, "v")) {
        return tidy_vector(obj, POSITION, lp_without_comment(line));
    }
    if (lp_is_keyword(keyword, "f")) {
        return tidy_face(obj, lp_without_comment(line));
    }
    if (lp_is_keyword(keyword, "vt") || lp_is_keyword(keyword, "vn")) {
        return tidy_vector(obj, lp_is_keyword(keyword, "vt") ? UV : NORMAL, lp_without_comment(line));
    }
    if (lp_is_keyword(keyword, "surf")) {
        return LP_FAIL(obj->import->error, "free-form surfaces are not read; export them as polygons");
    }
    if (obj->import->keep_materials && lp_is_keyword(keyword, "usemtl")) {
        lp_append_text(obj->tidy, "usemtl ");
        lp_append(obj->tidy, lp_material_name(line));
        lp_append_text(obj->tidy, " \n");
    }
    return !obj->import->keep_materials || !lp_is_keyword(keyword, "mtllib") ||
           lp_read_material_libraries(obj->import, lp_trim(lp_without_comment(line)));
}

/* Takes a line and those that backslashes join to it. A comment that ends in one is a Windows folder. */
static bool take_statement(obj_tidier *obj, char *data, lp_span *rest, lp_span *line) {
    if (!lp_take_line(rest, line)) {
        return false;
    }
    obj->line_number++;
    lp_span next;
    while (line->end > line->start && line->end[-1] == '\\' && *line->start != '#' && lp_take_line(rest, &next)) {
        memset(data + (line->end - 1 - data), ' ', (size_t)(next.start - line->end) + 1);
        line->end = next.end;
        obj->line_number++;
    }
    return true;
}

bool lp_tidy_obj(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy) {
    if (strlen(raw.data) != raw.size) {
        return LP_FAIL(import->error, "holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text");
    }
    /* No line grows to more than twice its length. */
    *tidy = (lp_bytes){LP_NEW(&import->input, char, 2 * raw.size + 64, import->error), 0};
    if (!tidy->data) {
        return false;
    }
    import->colors_are_srgb = true;
    lp_append_text(tidy, "usemtl (null)\n"); /* or faces before the first usemtl would take its material */
    obj_tidier obj = {.import = import, .tidy = tidy};
    for (lp_span rest = lp_without_byte_order_mark(raw), line; take_statement(&obj, raw.data, &rest, &line);) {
        if (!tidy_line(&obj, line)) {
            return LP_FAIL_IN(import->error, "line %zu", obj.line_number);
        }
    }
    if (obj.highest_vertex > obj.counts[POSITION]) {
        return LP_FAIL(import->error, "line %zu: a face names vertex %ld, but there are %ld", obj.highest_line,
                       obj.highest_vertex, obj.counts[POSITION]);
    }
    if (import->keep_materials && obj.colored_count > 0 && obj.colored_count < obj.counts[POSITION]) {
        return LP_FAIL(import->error,
                       "only %ld of its %ld vertices have a colour; colour all or none, " LP_OR_SET_MATERIAL,
                       obj.colored_count, obj.counts[POSITION]);
    }
    return obj.has_faces || LP_FAIL(import->error, LP_NO_FACES);
}
