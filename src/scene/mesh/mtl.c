/* An OBJ's material libraries: the few statements that matter to a diffuse surface. */
#include "scene/mesh/import.h"
#include "scene/mesh/text.h"

enum {
    MAX_LIBRARY_BYTES = 64 << 20
};

/* Takes numbers while there are any, up to three. */
static int take_numbers(lp_span *line, double numbers[3]) {
    int count = 0;
    double number;
    for (lp_span rest = *line, word; count < 3 && lp_take_token(&rest, &word) && lp_parse_mesh_number(word, &number);) {
        numbers[count++] = number;
        *line = rest;
    }
    return count;
}

static bool read_texture(lp_mesh_import *import, lp_span line, lp_file_material *material) {
    for (line = lp_trim(line); line.start < line.end && *line.start == '-'; line = lp_trim(line)) {
        lp_span option;
        lp_take_token(&line, &option);
        double numbers[3];
        const int count = take_numbers(&line, numbers);
        for (int axis = 0; axis < count && axis < 2; axis++) {
            if (lp_is_keyword(option, "-s") || lp_is_keyword(option, "-o")) {
                material->uv_map[axis][lp_is_keyword(option, "-s") ? axis : 2] = numbers[axis];
            }
        }
        if (count == 0) {
            lp_take_token(&line, &option); /* a value such as "on" */
        }
    }
    if (lp_length_of(line) >= 2 && line.start[0] == '"' && line.end[-1] == '"') {
        line = (lp_span){line.start + 1, line.end - 1};
    }
    if (line.start == line.end) {
        return true;
    }
    material->texture = lp_format(&import->scratch, import->error, "%.*s", (int)lp_length_of(line), line.start);
    return material->texture != NULL;
}

static bool read_property(lp_mesh_import *import, lp_span keyword, lp_span line, lp_file_material *material) {
    if (lp_is_keyword(keyword, "map_Kd")) {
        return read_texture(import, line, material);
    }
    double numbers[3] = {0};
    const int count = take_numbers(&line, numbers);
    if (lp_is_keyword(keyword, "Kd")) {
        material->has_color = true;
        material->color = (lp_rgb){numbers[0], numbers[count == 3 ? 1 : 0], numbers[count == 3 ? 2 : 0]};
        return count == 3 || (count == 1 && lp_length_of(lp_trim(line)) == 0) ||
               LP_FAIL(import->error, "Kd needs one number or three");
    }
    material->emits_or_transmits |=
        lp_is_keyword(keyword, "map_d") || lp_is_keyword(keyword, "map_Ke") ||
        (lp_is_keyword(keyword, "d") && count > 0 && numbers[0] < 1) ||
        ((lp_is_keyword(keyword, "Ke") || lp_is_keyword(keyword, "Tr")) && numbers[0] + numbers[1] + numbers[2] > 0);
    return true;
}

static bool start_material(lp_mesh_import *import, const char *library, lp_span name) {
    lp_file_material *material = LP_NEW(&import->scratch, lp_file_material, 1, import->error);
    if (!material) {
        return false;
    }
    *material = LP_PLAIN_FILE_MATERIAL;
    material->name = lp_format(import->arena, import->error, "%.*s", (int)lp_length_of(name), name.start);
    material->named_in = library;
    if (!material->name) {
        return false;
    }
    material->next = import->materials;
    import->materials = material;
    return true;
}

static bool read_library(lp_mesh_import *import, lp_mesh_source *library) {
    if (library->is_read) {
        return true;
    }
    import->has_library = library->is_read = true;
    lp_span rest;
    if (!lp_read_text(&import->scratch, library->path, MAX_LIBRARY_BYTES, &rest, import->error)) {
        return false;
    }
    const lp_file_material *earlier = import->materials;
    lp_span line;
    for (size_t number = 1; lp_take_line(&rest, &line); number++) {
        lp_span keyword;
        lp_take_token(&line, &keyword);
        if (!lp_check_keyword(keyword, import->error) ||
            (lp_is_keyword(keyword, "newmtl")
                 ? !start_material(import, library->path, lp_material_name(line))
                 : import->materials != earlier &&
                       !read_property(import, keyword, lp_material_name(line), import->materials))) {
            return LP_FAIL_IN(import->error, "%s: line %zu", library->path, number);
        }
    }
    return true;
}

static lp_mesh_source *find_library(lp_mesh_import *import, lp_span name) {
    const char *text = lp_format(&import->scratch, import->error, "%.*s", (int)lp_length_of(name), name.start);
    return text ? lp_find_side_file(import, import->path, text) : NULL;
}

bool lp_read_material_libraries(lp_mesh_import *import, lp_span names) {
    /* A name may hold spaces, so it ends only with the line or with ".mtl". */
    const char *start = NULL;
    for (lp_span word; lp_take_word(&names, " \t\v\r\n\"", &word);) {
        start = start ? start : word.start;
        if (names.start == names.end ||
            (lp_length_of(word) >= 4 && lp_is_keyword((lp_span){word.end - 4, word.end}, ".mtl"))) {
            lp_mesh_source *library = find_library(import, (lp_span){start, word.end});
            if (!library) {
                const lp_error cause = *import->error;
                return LP_FAIL(import->error, "%s; supply it, " LP_OR_SET_MATERIAL, cause.message);
            }
            if (!read_library(import, library)) {
                return false;
            }
            start = NULL;
        }
    }
    return true;
}
