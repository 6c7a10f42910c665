/* Assimp loads the first part of a cut STL or FBX as if it were whole. */
#include "scene/mesh/import.h"
#include "scene/mesh/text.h"

enum {
    STL_TITLE_BYTES = 80,
    STL_HEADER_BYTES = 84,
    STL_FACET_BYTES = 50,
    MAX_FBX_NESTING = 64
};

static bool keep(lp_mesh_import *import, lp_span span, lp_bytes *tidy) {
    *tidy = (lp_bytes){LP_NEW(&import->input, char, lp_length_of(span) + 1, import->error), 0};
    if (tidy->data) {
        lp_append(tidy, span);
    }
    return tidy->data != NULL;
}

static bool tidy_binary_stl(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy) {
    if (raw.size < STL_HEADER_BYTES) {
        return LP_FAIL(import->error, "it is cut short, or is not an STL file");
    }
    const size_t count = lp_little_endian_at(raw.data + STL_TITLE_BYTES);
    const size_t present = (raw.size - STL_HEADER_BYTES) / STL_FACET_BYTES;
    if (count != present) {
        return LP_FAIL(import->error,
                       "its header counts %zu facets but it holds %zu; it is cut short, or is not an STL file", count,
                       present);
    }
    memset(raw.data, ' ', STL_TITLE_BYTES); /* which Assimp would search for colours and byte-order marks */
    return (count > 0 || LP_FAIL(import->error, LP_NO_FACES)) &&
           keep(import, (lp_span){raw.data, raw.data + STL_HEADER_BYTES + count * STL_FACET_BYTES}, tidy);
}

static bool tidy_stl_vertex(lp_span line, lp_bytes *tidy, lp_error *error) {
    lp_append_text(tidy, "vertex");
    int count = 0;
    double number;
    for (lp_span word; lp_take_token(&line, &word); count++) {
        if (!lp_parse_mesh_number(word, &number)) {
            return LP_FAIL(error, "\"%.*s\" is not a finite number", LP_QUOTE(word));
        }
        lp_append_text(tidy, " ");
        lp_append(tidy, word);
    }
    lp_append_text(tidy, "\n");
    return count == 3 || LP_FAIL(error, "a vertex needs 3 numbers, not %d", count);
}

/* All solids become one, with nothing in it but vertices. */
static bool tidy_text_stl(lp_mesh_import *import, lp_span rest, lp_bytes *tidy) {
    *tidy = (lp_bytes){LP_NEW(&import->input, char, 2 * lp_length_of(rest) + 64, import->error), 0};
    if (!tidy->data) {
        return false;
    }
    lp_append_text(tidy, "solid all\n");
    bool ended = false;
    bool has_faces = false;
    int corners = 0;
    lp_span line;
    for (size_t number = 1; lp_take_line(&rest, &line); number++) {
        lp_span keyword;
        lp_take_token(&line, &keyword);
        const bool ends =
            lp_is_keyword(keyword, "endsolid") ||
            (lp_is_keyword(keyword, "end") && lp_take_token(&line, &keyword) && lp_is_keyword(keyword, "solid"));
        if (lp_is_keyword(keyword, "vertex")) {
            lp_append_text(tidy, corners++ == 0 ? "facet normal 0 0 0\n" : "");
            if (!tidy_stl_vertex(lp_without_comment(line), tidy, import->error)) {
                return LP_FAIL_IN(import->error, "line %zu", number);
            }
            has_faces = true;
        } else if (lp_length_of(keyword) > 0 && *keyword.start != '#') {
            if (corners != 0 && corners != 3) {
                return LP_FAIL(import->error, "line %zu: a facet needs 3 vertices, not %d", number, corners);
            }
            corners = 0;
        } else {
            continue;
        }
        ended = ends;
    }
    lp_append_text(tidy, "endsolid all\n");
    return (ended ||
            LP_FAIL(import->error, "it does not end with \"endsolid\"; it is cut short, or is not an STL file")) &&
           (has_faces || LP_FAIL(import->error, LP_NO_FACES));
}

bool lp_tidy_stl(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy) {
    /* Binary files may start with "solid" too, but their count of facets alone holds a zero byte below 16 million. */
    return strlen(raw.data) == raw.size ? tidy_text_stl(import, lp_without_byte_order_mark(raw), tidy)
                                        : tidy_binary_stl(import, raw, tidy);
}

static bool check_fbx_braces(lp_span rest, lp_error *error) {
    int depth = 0;
    for (lp_span line; lp_take_line(&rest, &line);) {
        bool quoted = false;
        for (const char *at = line.start; at < line.end && (quoted || *at != ';'); at++) {
            quoted ^= *at == '"';
            depth += quoted ? 0 : (*at == '{') - (*at == '}');
            if (depth > MAX_FBX_NESTING) {
                return LP_FAIL(error, "it nests more than %d deep", MAX_FBX_NESTING);
            }
        }
    }
    return depth == 0 || LP_FAIL(error, "its braces do not match; it is cut short, or is not an FBX file");
}

/* Each record at the top of a binary FBX starts with the place of its end, and one of zeros follows the last. */
static bool check_fbx_records(lp_bytes raw, lp_error *error) {
    for (size_t place = 27; place + 13 <= raw.size;) {
        const size_t end = lp_little_endian_at(raw.data + place);
        if (end == 0) {
            return true;
        }
        place = end > place ? end : raw.size;
    }
    return LP_FAIL(error, "it is cut short or damaged");
}

bool lp_tidy_fbx(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy) {
    const lp_span contents = lp_without_byte_order_mark(raw);
    import->colors_are_srgb = true;
    return (strncmp(raw.data, "Kaydara FBX Binary", 18) == 0 ? check_fbx_records(raw, import->error)
                                                             : check_fbx_braces(contents, import->error)) &&
           keep(import, contents, tidy);
}
