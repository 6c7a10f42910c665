/* The header of a PLY: its format, its elements, and what each of their properties means. */
#include "scene/mesh/ply.h"
#include "scene/mesh/text.h"

static const lp_ply_type types[] = {
    {"char", "int8", 1, INT8_MIN, INT8_MAX},
    {"uchar", "uint8", 1, 0, UINT8_MAX},
    {"short", "int16", 2, INT16_MIN, INT16_MAX},
    {"ushort", "uint16", 2, 0, UINT16_MAX},
    {"int", "int32", 4, INT32_MIN, INT32_MAX},
    {"uint", "uint32", 4, 0, UINT32_MAX},
    {"float", "float32", 4, 0, 0},
    {"double", "float64", 8, 0, 0},
};

static bool read_format(lp_ply *ply, lp_span line) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    lp_span word;
    lp_take_token(&line, &word);
    for (size_t i = 0; i < LP_COUNT_OF(names) && !ply->has_format; i++) {
        if (lp_is_keyword(word, names[i])) {
            ply->has_format = true;
            ply->is_text = i == 0;
            ply->is_big_endian = i == 2;
            return true;
        }
    }
    return LP_FAIL(ply->error, "expected one format: ascii, binary_little_endian or binary_big_endian");
}

static bool read_element(lp_ply *ply, lp_span line) {
    lp_span name;
    lp_span word;
    double count;
    if (!lp_take_token(&line, &name) || !lp_take_token(&line, &word) || !lp_parse_number(word, &count) || count < 0 ||
        count > INT32_MAX || count != floor(count)) {
        return LP_FAIL(ply->error, "an element needs a name and a count from 0 to %d", INT32_MAX);
    }
    if (!ply->has_format || ply->element_count == LP_MAX_PLY_ELEMENTS) {
        return LP_FAIL(ply->error, "expected a format, then at most %d elements", LP_MAX_PLY_ELEMENTS);
    }
    if (lp_is_keyword(name, "tristrips") && count > 0) {
        return LP_FAIL(ply->error, "triangle strips are not read; export plain faces");
    }
    const bool is_vertex = lp_is_keyword(name, "vertex");
    const bool is_face = lp_is_keyword(name, "face");
    if (count > 0 && (is_vertex ? ply->vertex_count > 0 : is_face && (ply->vertex_count == 0 || ply->face_count > 0))) {
        return LP_FAIL(ply->error, "expected one vertex element, then one face element");
    }
    ply->elements[ply->element_count++] = (lp_ply_element){.name = name, .count = (size_t)count};
    ply->vertex_count += is_vertex ? (size_t)count : 0;
    ply->face_count += is_face ? (size_t)count : 0;
    return true;
}

static bool take_type(lp_ply *ply, lp_span *line, const lp_ply_type **type) {
    lp_span word;
    lp_take_token(line, &word);
    for (*type = types; *type < types + LP_COUNT_OF(types); ++*type) {
        if (lp_is_keyword(word, (*type)->name) || lp_is_keyword(word, (*type)->other_name)) {
            return true;
        }
    }
    return LP_FAIL(ply->error, "unknown type \"%.*s\"", LP_QUOTE(word));
}

static void name_vertex_property(lp_ply_property *property, lp_span name) {
    static const char *const names[LP_PLY_ARRAY_COUNT][3][4] = {
        [LP_PLY_POSITIONS] = {{"x"}, {"y"}, {"z"}},
        [LP_PLY_NORMALS] = {{"nx"}, {"ny"}, {"nz"}},
        [LP_PLY_UVS] = {{"u", "s", "texture_u", "tx"}, {"v", "t", "texture_v", "ty"}},
        [LP_PLY_COLORS] = {
            {"red", "r", "diffuse_red"}, {"green", "g", "diffuse_green"}, {"blue", "b", "diffuse_blue"}}};
    for (lp_ply_array array = 0; array < LP_PLY_ARRAY_COUNT; array++) {
        for (size_t axis = 0; axis < 3; axis++) {
            for (size_t i = 0; i < 4 && names[array][axis][i]; i++) {
                if (lp_is_keyword(name, names[array][axis][i])) {
                    property->array = array;
                    property->axis = axis;
                }
            }
        }
    }
}

static bool use_property(lp_ply *ply, const lp_ply_element *element, lp_ply_property *property, lp_span name) {
    if (lp_is_keyword(element->name, "vertex") && !property->count_type) {
        name_vertex_property(property, name);
    } else if (lp_is_keyword(element->name, "face") && property->count_type) {
        if (!ply->corner_type && (lp_is_keyword(name, "vertex_indices") || lp_is_keyword(name, "vertex_index"))) {
            property->array = LP_PLY_CORNERS;
            ply->corner_type = property->type;
        }
        ply->has_corner_uvs |= lp_is_keyword(name, "texcoord");
    }
    if (property->array == LP_PLY_COLORS) {
        ply->import->colors_are_srgb = property->type->most > 0;
        if (!ply->import->keep_materials) {
            property->array = LP_PLY_UNUSED;
        } else if (property->type->least < 0 || property->type->most > UINT16_MAX) {
            return LP_FAIL(ply->error,
                           "colours must be uchar, ushort, float or double; convert them, " LP_OR_SET_MATERIAL);
        }
    }
    if (property->array < LP_PLY_ARRAY_COUNT) {
        ply->axes[property->array] |= 1U << property->axis;
    }
    return true;
}

static bool read_property(lp_ply *ply, lp_span line) {
    lp_ply_element *element = ply->element_count ? &ply->elements[ply->element_count - 1] : NULL;
    if (!element || element->property_count == LP_MAX_PLY_PROPERTIES) {
        return LP_FAIL(ply->error, "expected an element, then at most %d properties", LP_MAX_PLY_PROPERTIES);
    }
    lp_ply_property *property = &element->properties[element->property_count++];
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
    property->array = LP_PLY_UNUSED;
    return element->count == 0 || use_property(ply, element, property, word);
}

static bool read_comment(lp_ply *ply, lp_span line) {
    lp_span word;
    if (!lp_take_token(&line, &word) || !lp_is_keyword(word, "TextureFile")) {
        return true;
    }
    line = lp_trim(line);
    ply->import->ply_texture =
        lp_format(&ply->import->scratch, ply->error, "%.*s", (int)lp_length_of(line), line.start);
    return ply->import->ply_texture != NULL;
}

bool lp_take_ply_row(lp_ply *ply) {
    do {
        ply->line_number++;
        if (!lp_take_line(&ply->rest, &ply->row)) {
            return false;
        }
        ply->row = lp_trim(ply->row);
    } while (ply->row.start == ply->row.end);
    return true;
}

static bool read_lines(lp_ply *ply) {
    if (!lp_take_ply_row(ply) || !lp_is_keyword(ply->row, "ply")) {
        return LP_FAIL(ply->error, "it does not start with \"ply\", so it is not a PLY file");
    }
    while (lp_take_ply_row(ply)) {
        lp_span keyword;
        lp_take_token(&ply->row, &keyword);
        if (lp_is_keyword(keyword, "end_header")) {
            return true;
        }
        if (ply->rest.start == ply->rest.end) {
            break;
        }
        if (!lp_check_keyword(keyword, ply->error) ||
            (lp_is_keyword(keyword, "format") && !read_format(ply, ply->row)) ||
            (lp_is_keyword(keyword, "element") && !read_element(ply, ply->row)) ||
            (lp_is_keyword(keyword, "property") && !read_property(ply, ply->row)) ||
            (lp_is_keyword(keyword, "comment") && !read_comment(ply, ply->row))) {
            return LP_FAIL_IN(ply->error, "line %zu", ply->line_number);
        }
    }
    return LP_FAIL(ply->error, "its header has no end_header; the file is cut short");
}

bool lp_read_ply_header(lp_ply *ply) {
    if (!read_lines(ply)) {
        return false;
    }
    if (!ply->corner_type || ply->axes[LP_PLY_POSITIONS] != 7) {
        return LP_FAIL(ply->error, "%s", ply->corner_type ? "its vertices need an x, a y and a z" : LP_NO_FACES);
    }
    return !(ply->has_corner_uvs && ply->import->ply_texture && ply->import->keep_materials) ||
           LP_FAIL(ply->error, "UVs on a PLY's faces are not read; export it as OBJ or glTF, " LP_OR_SET_MATERIAL);
}
