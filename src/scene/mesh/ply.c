/* Assimp trusts a PLY's header and counts, and loses its place at an empty line or an element that it does not know.
 * So every row is checked, and it is given the vertices and faces alone. */
#include <stdio.h>

#include "scene/mesh/import.h"
#include "scene/mesh/text.h"

enum {
    MAX_ELEMENTS = 32,
    MAX_PROPERTIES = 256
};

typedef struct ply_type {
    const char *name, *other_name;
    size_t size;
    double least, most; /* both 0 unless it is an integer */
} ply_type;

static const ply_type types[] = {
    {"char", "int8", 1, INT8_MIN, INT8_MAX},
    {"uchar", "uint8", 1, 0, UINT8_MAX},
    {"short", "int16", 2, INT16_MIN, INT16_MAX},
    {"ushort", "uint16", 2, 0, UINT16_MAX},
    {"int", "int32", 4, INT32_MIN, INT32_MAX},
    {"uint", "uint32", 4, 0, UINT32_MAX},
    {"float", "float32", 4, 0, 0},
    {"double", "float64", 8, 0, 0},
};

typedef struct ply_property {
    const ply_type *type;
    const ply_type *count_type; /* null unless it is a list */
    bool names_vertices;
} ply_property;

typedef struct ply_element {
    lp_span name;
    bool kept;
    size_t count, property_count;
    ply_property properties[MAX_PROPERTIES];
} ply_element;

typedef struct ply_checker {
    lp_mesh_import *import;
    lp_error *error;
    lp_bytes *tidy;
    lp_span rest;
    lp_span row; /* what is left of the line, in a text file */
    size_t line_number;
    bool has_format, is_text, is_big_endian, has_faces, has_corner_uvs;
    unsigned axes; /* a bit for each of x, y and z */
    size_t vertex_count, element_count;
    ply_element elements[MAX_ELEMENTS];
} ply_checker;

static bool read_format(ply_checker *ply, lp_span line) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    lp_span word;
    lp_take_token(&line, &word);
    for (size_t i = 0; i < LP_COUNT_OF(names) && !ply->has_format; i++) {
        if (lp_is_keyword(word, names[i])) {
            ply->has_format = true;
            ply->is_text = i == 0;
            ply->is_big_endian = i == 2;
            ply->tidy->size += (size_t)sprintf(ply->tidy->data + ply->tidy->size, "ply\nformat %s 1.0\n", names[i]);
            return true;
        }
    }
    return LP_FAIL(ply->error, "expected one format: ascii, binary_little_endian or binary_big_endian");
}

static bool read_element(ply_checker *ply, lp_span line) {
    lp_span name;
    lp_span word;
    double count;
    if (!lp_take_token(&line, &name) || !lp_take_token(&line, &word) || !lp_parse_number(word, &count) || count < 0 ||
        count > INT32_MAX || count != floor(count)) {
        return LP_FAIL(ply->error, "an element needs a name and a count from 0 to %d", INT32_MAX);
    }
    if (!ply->has_format || ply->element_count == MAX_ELEMENTS) {
        return LP_FAIL(ply->error, "expected a format, then at most %d elements", MAX_ELEMENTS);
    }
    if (lp_is_keyword(name, "tristrips") && count > 0) {
        return LP_FAIL(ply->error, "triangle strips are not read; export plain faces");
    }
    const bool is_vertex = lp_is_keyword(name, "vertex");
    const bool kept = count > 0 && (is_vertex || lp_is_keyword(name, "face"));
    if (kept && (is_vertex ? ply->vertex_count > 0 : ply->vertex_count == 0 || ply->has_faces)) {
        return LP_FAIL(ply->error, "expected one vertex element, then one face element");
    }
    ply->elements[ply->element_count++] = (ply_element){.name = name, .kept = kept, .count = (size_t)count};
    if (kept) {
        ply->vertex_count += is_vertex ? (size_t)count : 0;
        ply->tidy->size += (size_t)sprintf(ply->tidy->data + ply->tidy->size, "element %s %.0f\n",
                                           is_vertex ? "vertex" : "face", count);
    }
    return true;
}

static bool take_type(ply_checker *ply, lp_span *line, const ply_type **type) {
    lp_span word;
    lp_take_token(line, &word);
    for (*type = types; *type < types + LP_COUNT_OF(types); ++*type) {
        if (lp_is_keyword(word, (*type)->name) || lp_is_keyword(word, (*type)->other_name)) {
            return true;
        }
    }
    return LP_FAIL(ply->error, "unknown type \"%.*s\"", LP_QUOTE(word));
}

/* Assimp's name for a property of a vertex. */
static const char *name_vertex_property(lp_span name) {
    static const char *const names[][4] = {{"x"},
                                           {"y"},
                                           {"z"},
                                           {"nx"},
                                           {"ny"},
                                           {"nz"},
                                           {"u", "s", "texture_u", "tx"},
                                           {"v", "t", "texture_v", "ty"},
                                           {"red", "r", "diffuse_red"},
                                           {"green", "g", "diffuse_green"},
                                           {"blue", "b", "diffuse_blue"}};
    for (size_t i = 0; i < LP_COUNT_OF(names); i++) {
        for (size_t j = 0; j < 4 && names[i][j]; j++) {
            if (lp_is_keyword(name, names[i][j])) {
                return names[i][0];
            }
        }
    }
    return "other";
}

static bool keep_property(ply_checker *ply, const ply_element *element, ply_property *property, lp_span name) {
    const char *known = "other";
    if (lp_is_keyword(element->name, "vertex") && !property->count_type) {
        known = name_vertex_property(name);
        ply->axes |= known[0] >= 'x' ? 1U << (known[0] - 'x') : 0;
    } else if (lp_is_keyword(element->name, "face") && property->count_type) {
        property->names_vertices = lp_is_keyword(name, "vertex_indices") || lp_is_keyword(name, "vertex_index");
        known = property->names_vertices ? "vertex_indices" : known;
        ply->has_faces |= property->names_vertices;
        ply->has_corner_uvs |= lp_is_keyword(name, "texcoord");
    }
    if (strcmp(known, "red") == 0 && ply->import->keep_materials) {
        ply->import->colors_are_srgb = property->type->most > 0;
        if (property->type->least < 0 || property->type->most > UINT16_MAX) {
            return LP_FAIL(ply->error,
                           "colours must be uchar, ushort, float or double; convert them, " LP_OR_SET_MATERIAL);
        }
    }
    ply->tidy->size +=
        (size_t)sprintf(ply->tidy->data + ply->tidy->size, "property %s%s %s %s\n", property->count_type ? "list " : "",
                        property->count_type ? property->count_type->name : "", property->type->name, known);
    return true;
}

static bool read_property(ply_checker *ply, lp_span line) {
    ply_element *element = ply->element_count ? &ply->elements[ply->element_count - 1] : NULL;
    if (!element || element->property_count == MAX_PROPERTIES) {
        return LP_FAIL(ply->error, "expected an element, then at most %d properties", MAX_PROPERTIES);
    }
    ply_property *property = &element->properties[element->property_count++];
    lp_span after_list = line;
    lp_span word;
    if (lp_take_token(&after_list, &word) && lp_is_keyword(word, "list")) {
        line = after_list;
        if (!take_type(ply, &line, &property->count_type)) {
            return false;
        }
    }
    if (!take_type(ply, &line, &property->type)) {
        return false;
    }
    lp_take_token(&line, &word);
    return !element->kept || keep_property(ply, element, property, word);
}

static bool read_comment(ply_checker *ply, lp_span line) {
    lp_span word;
    if (!lp_take_token(&line, &word) || !lp_is_keyword(word, "TextureFile")) {
        return true;
    }
    line = lp_trim(line);
    ply->import->ply_texture =
        lp_format(&ply->import->scratch, ply->error, "%.*s", (int)lp_length_of(line), line.start);
    return ply->import->ply_texture != NULL;
}

/* Takes the next line that is not empty. */
static bool take_row(ply_checker *ply) {
    do {
        ply->line_number++;
        if (!lp_take_line(&ply->rest, &ply->row)) {
            return false;
        }
        ply->row = lp_trim(ply->row);
    } while (ply->row.start == ply->row.end);
    return true;
}

static bool read_header(ply_checker *ply) {
    if (!take_row(ply) || !lp_is_keyword(ply->row, "ply")) {
        return LP_FAIL(ply->error, "it does not start with \"ply\", so it is not a PLY file");
    }
    while (take_row(ply)) {
        lp_span keyword;
        lp_take_token(&ply->row, &keyword);
        if (lp_is_keyword(keyword, "end_header")) {
            /* After a bare LF, Assimp would drop a first byte of binary data that happens to be LF too. */
            lp_append_text(ply->tidy, ply->is_text ? "end_header\n" : "end_header\r\n");
            return true;
        }
        if (ply->rest.start == ply->rest.end) {
            break;
        }
        if ((lp_is_keyword(keyword, "format") && !read_format(ply, ply->row)) ||
            (lp_is_keyword(keyword, "element") && !read_element(ply, ply->row)) ||
            (lp_is_keyword(keyword, "property") && !read_property(ply, ply->row)) ||
            (lp_is_keyword(keyword, "comment") && !read_comment(ply, ply->row))) {
            return LP_FAIL_IN(ply->error, "line %zu", ply->line_number);
        }
    }
    return LP_FAIL(ply->error, "its header has no end_header; the file is cut short");
}

static bool take_text_value(ply_checker *ply, const ply_type *type, bool kept, double *value) {
    lp_span word;
    if (!lp_take_token(&ply->row, &word)) {
        return LP_FAIL(ply->error, "it has fewer numbers than the header says");
    }
    const bool is_number = lp_parse_mesh_number(word, value);
    if (type->most > 0 && (!is_number || *value != floor(*value) || *value < type->least || *value > type->most)) {
        return LP_FAIL(ply->error, "\"%.*s\" is not a whole number that fits the type %s", LP_QUOTE(word), type->name);
    }
    if (!is_number) { /* a normal may be NaN; a position is checked later */
        const lp_span letters = {word.start + (*word.start == '-'), word.end};
        if (!lp_is_keyword(letters, "nan") && !lp_is_keyword(letters, "inf")) {
            return LP_FAIL(ply->error, "\"%.*s\" is not a number", LP_QUOTE(word));
        }
        *value = NAN;
    }
    if (kept && type->most > 0 && strspn(word.start, "0123456789") < lp_length_of(word)) {
        return LP_FAIL(ply->error, "write \"%.*s\" in digits alone", LP_QUOTE(word));
    }
    if (kept) {
        lp_append(ply->tidy, word);
        lp_append_text(ply->tidy, " ");
    }
    return true;
}

static bool take_binary_value(ply_checker *ply, const ply_type *type, double *value) {
    if (lp_length_of(ply->rest) < type->size) {
        return LP_FAIL(ply->error, "the file is cut short");
    }
    const unsigned char *bytes = (const unsigned char *)ply->rest.start;
    ply->rest.start += type->size;
    uint32_t bits = 0;
    for (size_t i = 0; type->most > 0 && i < type->size; i++) {
        bits = bits << 8 | bytes[ply->is_big_endian ? i : type->size - 1 - i];
    }
    *value = bits > type->most ? bits + 2 * type->least : bits;
    return true;
}

static bool take_value(ply_checker *ply, const ply_type *type, bool kept, double *value) {
    return ply->is_text ? take_text_value(ply, type, kept, value) : take_binary_value(ply, type, value);
}

static bool check_row(ply_checker *ply, const ply_element *element) {
    if (ply->is_text && !take_row(ply)) {
        return LP_FAIL(ply->error, "the file is cut short");
    }
    for (const ply_property *property = element->properties; property < element->properties + element->property_count;
         property++) {
        double count = 1;
        if (property->count_type && !take_value(ply, property->count_type, element->kept, &count)) {
            return false;
        }
        if (count < (property->names_vertices ? 1 : 0)) {
            return LP_FAIL(ply->error, "it has a list of %.0f items", count);
        }
        for (size_t i = 0; i < (size_t)count; i++) {
            double value;
            if (!take_value(ply, property->type, element->kept, &value)) {
                return false;
            }
            if (property->names_vertices && (value < 0 || value >= (double)ply->vertex_count)) {
                return LP_FAIL(ply->error, "it names vertex %.0f, but they run from 0 to %zu", value,
                               ply->vertex_count - 1);
            }
        }
    }
    if (ply->is_text && element->kept) {
        lp_append_text(ply->tidy, "\n");
    }
    return !ply->is_text || lp_length_of(lp_trim(lp_without_comment(ply->row))) == 0 ||
           LP_FAIL(ply->error, "it has more numbers than the header says");
}

static bool check_body(ply_checker *ply) {
    for (const ply_element *element = ply->elements; element < ply->elements + ply->element_count; element++) {
        const char *start = ply->rest.start;
        for (size_t i = 0; i < element->count && element->property_count > 0; i++) {
            if (!check_row(ply, element)) {
                lp_prefix_error(ply->error, "%.*s %zu of %zu", LP_QUOTE(element->name), i + 1, element->count);
                return ply->is_text && LP_FAIL_IN(ply->error, "line %zu", ply->line_number);
            }
        }
        if (!ply->is_text && element->kept) {
            lp_append(ply->tidy, (lp_span){start, ply->rest.start});
        }
    }
    return lp_length_of(lp_trim(ply->rest)) == 0 ||
           LP_FAIL(ply->error, "it goes on after the last face; the counts in its header are too low");
}

bool lp_tidy_ply(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy) {
    ply_checker *ply = LP_NEW(&import->scratch, ply_checker, 1, import->error);
    /* A row of text gains at most a space and a line end, and a line of the header less than its own length. */
    *tidy = (lp_bytes){LP_NEW(&import->input, char, 2 * raw.size + 64, import->error), 0};
    if (!ply || !tidy->data) {
        return false;
    }
    ply->import = import;
    ply->error = import->error;
    ply->tidy = tidy;
    ply->rest = lp_without_byte_order_mark(raw);
    if (!read_header(ply)) {
        return false;
    }
    if (!ply->has_faces || ply->axes != 7) {
        return LP_FAIL(ply->error, "%s", ply->has_faces ? "its vertices need an x, a y and a z" : LP_NO_FACES);
    }
    /* Assimp keeps one UV for each vertex, which smears the texture along every seam. */
    if (ply->has_corner_uvs && import->ply_texture && import->keep_materials) {
        return LP_FAIL(ply->error, "UVs on a PLY's faces are not read; export it as OBJ or glTF, " LP_OR_SET_MATERIAL);
    }
    return check_body(ply);
}
