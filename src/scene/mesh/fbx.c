/* Assimp loads the first part of a cut FBX as if it were whole. */
#include "scene/mesh/import.h"
#include "scene/mesh/text.h"

enum {
    MAX_FBX_NESTING = 64
};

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

bool lp_tidy_fbx(lp_mesh_import *import, lp_bytes raw) {
    const lp_span contents = lp_without_byte_order_mark(raw);
    import->colors_are_srgb = true;
    if (!(strncmp(raw.data, "Kaydara FBX Binary", 18) == 0 ? check_fbx_records(raw, import->error)
                                                           : check_fbx_braces(contents, import->error)) ||
        !(import->for_assimp.data = LP_NEW(&import->input, char, lp_length_of(contents) + 1, import->error))) {
        return false;
    }
    lp_append_bytes(&import->for_assimp, contents.start, lp_length_of(contents));
    return true;
}
