#include "scene/wrong_kind.h"

#include <strings.h>

#include "base/file.h"
#include "image/read.h"
#include "scene/mesh/file.h"

bool lp_explain_wrong_kind(const char *path, lp_error *error) {
    static const char *const RADIANCE_KINDS[][2] = {
        {".oct", "an octree; give the .rad file that it was made from, or list several in a JSON scene's \"include\""},
        {".mat", "a list of materials; put it before the .rad files in a JSON scene's \"include\""},
        {".cal", "a function file; give a .rad file that names it, or try it with lightproof cal -f"},
        {".vf", "a view; give a scene, and this after --view-file"}};
    for (size_t i = 0; i < LP_COUNT_OF(RADIANCE_KINDS); i++) {
        if (strcasecmp(lp_path_extension(path), RADIANCE_KINDS[i][0]) == 0) {
            return LP_FAIL(error, "%s: this is %s", path, RADIANCE_KINDS[i][1]);
        }
    }
    if (lp_is_gltf_file(path)) {
        return false;
    }
    if (lp_is_mesh_file(path)) {
        return LP_FAIL(error,
                       "%s: this is a mesh; give a scene with lights and the shape {\"type\": \"mesh\", \"file\": ...}",
                       path);
    }
    return strcasecmp(lp_path_extension(path), ".rad") != 0 && lp_is_image_file(path) &&
           LP_FAIL(error, "%s: this is a picture, not a scene", path);
}
