/* What the tests of mesh files share. */
#pragma once

#include "scene/mesh/file.h"
#include "support/support.h"

#define TRIANGLE_VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

#define assert_rgb_near(got, red, green, blue)                                                                         \
    assert_vec3_near(((lp_vec3){(got).r, (got).g, (got).b}), red, green, blue, 1e-6)

static inline lp_mesh_file read_mesh(const char *path, bool keep_materials) {
    lp_error error = listening_error();
    lp_mesh_file file;
    assert_ok(lp_read_mesh_file(&test_arena, path, keep_materials, &file, &error), error);
    return file;
}

static inline void check_refused(const char *path, const char *cause) {
    lp_error error = {0};
    lp_mesh_file file;
    require(!lp_read_mesh_file(&test_arena, path, true, &file, &error), "accepted %s despite \"%s\"", path, cause);
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
}

static inline void check_every_cut_is_refused(const char *name, const void *data, size_t below, size_t step) {
    for (size_t size = 0; size < below; size += step) {
        check_refused(write_scratch_bytes(name, data, size), "");
    }
}

static inline lp_vec3 corner_of(const lp_mesh_part *part, size_t face, int corner) {
    const lp_shape shape = {.scene_from_shape = part->file_from_part, .mesh = part->mesh};
    return lp_shape_vertex(&shape, part->mesh.faces[face][corner]);
}

static inline lp_vec3 vector_of(const float values[3]) {
    return (lp_vec3){values[0], values[1], values[2]};
}

/* One pixel of (1, value, 0), as a little-endian PFM. */
static inline void write_texture(const char *name, float value) {
    const struct {
        char header[12];
        float rgb[3];
    } picture = {{'P', 'F', '\n', '1', ' ', '1', '\n', '-', '1', '.', '0', '\n'}, {1, value, 0}};
    write_scratch_bytes(name, &picture, sizeof picture);
}
