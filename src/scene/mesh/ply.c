/* The rows of a PLY, as text or binary. Each is checked against the header, and the vertices and faces are kept. */
#include "scene/mesh/ply.h"

#include "scene/mesh/text.h"

static const size_t array_widths[LP_PLY_ARRAY_COUNT] = {3, 3, 2, 3};

typedef struct ply_contents {
    float *arrays[LP_PLY_ARRAY_COUNT]; /* or null */
    uint32_t *face_starts, *corners;
} ply_contents;

static bool take_text_value(lp_ply *ply, const lp_ply_type *type, double *value) {
    lp_span word;
    if (!lp_take_token(&ply->row, &word)) {
        return LP_FAIL(ply->error, "it has fewer numbers than the header says");
    }
    const bool is_number = lp_parse_mesh_number(word, value);
    if (type->most > 0 && (!is_number || *value < type->least || *value > type->most || *value != floor(*value))) {
        return LP_FAIL(ply->error, "\"%.*s\" is not a whole number that fits the type %s", LP_QUOTE(word), type->name);
    }
    if (!is_number) { /* a normal may be NaN; a position is checked later */
        const lp_span letters = {word.start + (*word.start == '-'), word.end};
        if (!lp_is_keyword(letters, "nan") && !lp_is_keyword(letters, "inf")) {
            return LP_FAIL(ply->error, "\"%.*s\" is not a number", LP_QUOTE(word));
        }
        *value = NAN;
    }
    return true;
}

static inline double binary_value(const char *bytes, const lp_ply_type *type, bool is_big_endian) {
    if (type->size == sizeof(double)) {
        uint64_t bits;
        memcpy(&bits, bytes, sizeof bits);
        double value;
        memcpy(&value, &(uint64_t){is_big_endian ? be64toh(bits) : le64toh(bits)}, sizeof value);
        return value;
    }
    const uint8_t *digits = (const uint8_t *)bytes;
    const uint32_t bits = type->size == 1   ? digits[0]
                          : type->size == 2 ? 256U * digits[!is_big_endian] + digits[is_big_endian]
                          : is_big_endian   ? __builtin_bswap32(lp_little_endian_at(bytes))
                                            : lp_little_endian_at(bytes);
    return type->most == 0 ? (lp_float_bits){.bits = bits}.value : bits > type->most ? bits + 2 * type->least : bits;
}

static inline bool take_value(lp_ply *ply, const lp_ply_type *type, double *value) {
    if (ply->is_text) {
        return take_text_value(ply, type, value);
    }
    if (lp_length_of(ply->rest) < type->size) {
        return LP_FAIL(ply->error, "the file is cut short");
    }
    *value = binary_value(ply->rest.start, type, ply->is_big_endian);
    ply->rest.start += type->size;
    return true;
}

static bool read_list(lp_ply *ply, const lp_ply_property *property, size_t row, const ply_contents *contents) {
    const bool is_face = property->array == LP_PLY_CORNERS;
    double count;
    if (!take_value(ply, property->count_type, &count)) {
        return false;
    }
    if (!(count >= (is_face ? 1 : 0) && count <= INT32_MAX)) {
        return LP_FAIL(ply->error, "it has a list of %.0f items", count);
    }
    const uint32_t start = is_face ? contents->face_starts[row] : 0;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        double value;
        if (!take_value(ply, property->type, &value)) {
            return false;
        }
        if (is_face && !(value >= 0 && value < (double)ply->vertex_count && value == (uint32_t)value)) {
            return LP_FAIL(ply->error, "it names vertex %.10g, but they run from 0 to %zu", value,
                           ply->vertex_count - 1);
        }
        if (is_face) {
            contents->corners[start + i] = (uint32_t)value;
        }
    }
    if (is_face) {
        contents->face_starts[row + 1] = start + (uint32_t)count;
    }
    return true;
}

static bool read_row(lp_ply *ply, const lp_ply_element *element, size_t row, const ply_contents *contents) {
    if (ply->is_text && !lp_take_ply_row(ply)) {
        return LP_FAIL(ply->error, "the file is cut short");
    }
    for (size_t i = 0; i < element->property_count; i++) {
        const lp_ply_property *property = &element->properties[i];
        double value = 0;
        if (!(property->count_type ? read_list(ply, property, row, contents)
                                   : take_value(ply, property->type, &value))) {
            return false;
        }
        if (property->array < LP_PLY_ARRAY_COUNT) {
            const bool is_code = property->array == LP_PLY_COLORS && property->type->most > 0;
            contents->arrays[property->array][array_widths[property->array] * row + property->axis] =
                (float)(is_code ? value / property->type->most : value);
        }
    }
    return !ply->is_text || lp_length_of(lp_trim(lp_without_comment(ply->row))) == 0 ||
           LP_FAIL(ply->error, "it has more numbers than the header says");
}

static bool read_rows(lp_ply *ply, const ply_contents *contents) {
    for (const lp_ply_element *element = ply->elements; element < ply->elements + ply->element_count; element++) {
        for (size_t i = 0; i < element->count && element->property_count > 0; i++) {
            if (!read_row(ply, element, i, contents)) {
                lp_prefix_error(ply->error, "%.*s %zu of %zu", LP_QUOTE(element->name), i + 1, element->count);
                return ply->is_text && LP_FAIL_IN(ply->error, "line %zu", ply->line_number);
            }
        }
    }
    return lp_length_of(lp_trim(ply->rest)) == 0 ||
           LP_FAIL(ply->error, "it goes on after the last face; the counts in its header are too low");
}

/* No more is asked for than the rest of the file could fill, whatever the header claims. */
static bool make_room(lp_ply *ply, ply_contents *contents) {
    const size_t bytes = lp_length_of(ply->rest);
    const size_t vertices = ply->vertex_count < bytes / 3 ? ply->vertex_count : bytes / 3 + 1;
    const size_t faces = ply->face_count < bytes / 2 ? ply->face_count : bytes / 2;
    for (size_t i = 0; i < LP_PLY_ARRAY_COUNT; i++) {
        if (ply->axes[i] &&
            !(contents->arrays[i] = LP_NEW(ply->import->arena, float, array_widths[i] * vertices, ply->error))) {
            return false;
        }
    }
    lp_arena *scratch = &ply->import->scratch;
    contents->face_starts = LP_NEW(scratch, uint32_t, faces + 1, ply->error);
    contents->corners = LP_NEW(scratch, uint32_t, bytes / (ply->is_text ? 2 : ply->corner_type->size), ply->error);
    return contents->face_starts && contents->corners;
}

bool lp_read_ply(lp_mesh_import *import, lp_bytes raw) {
    lp_ply *ply = LP_NEW(&import->input, lp_ply, 1, import->error);
    if (!ply) {
        return false;
    }
    ply->import = import;
    ply->error = import->error;
    ply->rest = lp_without_byte_order_mark(raw);
    ply_contents contents = {0};
    return lp_read_ply_header(ply) && make_room(ply, &contents) && read_rows(ply, &contents) &&
           lp_set_only_draft(import, (lp_mesh_draft){.vertex_count = ply->vertex_count,
                                                     .face_count = ply->face_count,
                                                     .positions = (float(*)[3])contents.arrays[LP_PLY_POSITIONS],
                                                     .normals = (float(*)[3])contents.arrays[LP_PLY_NORMALS],
                                                     .colors = (float(*)[3])contents.arrays[LP_PLY_COLORS],
                                                     .uvs = (float(*)[2])contents.arrays[LP_PLY_UVS],
                                                     .face_starts = contents.face_starts,
                                                     .corners = contents.corners});
}
