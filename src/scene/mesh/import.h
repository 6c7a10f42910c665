/* What the parts of the mesh reader share. A file is checked and tidied, parsed by Assimp, then copied out. */
#pragma once

#include <assimp/scene.h>

#include "base/text.h"
#include "scene/mesh/file.h"

#define LP_MAX_MESH_BYTES ((size_t)2047 << 20) /* Assimp counts bytes in 32 bits, and tidying may add some */
#define LP_NO_FACES "it holds no faces; points and lines have no surface to light"
#define LP_OR_SET_MATERIAL "or give the shape a \"material\""

typedef enum lp_mesh_format {
    LP_MESH_OBJ,
    LP_MESH_PLY,
    LP_MESH_GLTF,
    LP_MESH_GLB,
    LP_MESH_STL,
    LP_MESH_FBX
} lp_mesh_format;

/* A material as its file states it. */
typedef struct lp_file_material {
    const char *name;
    bool has_color;
    lp_rgb color;
    const char *texture;  /* its name, or null */
    const char *named_in; /* the file that the texture's name is relative to */
    unsigned uv_set;
    double uv_map[2][3]; /* each row times (u, v, 1) */
    bool emits_or_transmits;
    struct lp_file_material *next; /* in an OBJ's libraries */
} lp_file_material;

#define LP_PLAIN_FILE_MATERIAL ((lp_file_material){.name = "", .uv_map = {{1, 0, 0}, {0, 1, 0}}})

/* A file or embedded picture that has been used. */
typedef struct lp_mesh_source {
    const char *path; /* or the name of what is embedded */
    bool embedded;
    size_t size;           /* bytes, of a file */
    bool is_read;          /* of a material library */
    lp_bytes bytes;        /* of a buffer, while Assimp works */
    const lp_image *image; /* of a texture */
    struct lp_mesh_source *next;
} lp_mesh_source;

typedef struct lp_mesh_import {
    const char *path;
    lp_mesh_format format;
    bool keep_materials;
    lp_error *error;
    lp_arena *arena;  /* the caller's */
    lp_arena scratch; /* until the import ends */
    lp_arena input;   /* until Assimp has parsed it */
    const struct aiScene *scene;
    lp_mesh_source *sources;
    bool colors_are_srgb;        /* those of vertices */
    const char *ply_texture;     /* or null */
    bool has_library;            /* an OBJ names one */
    lp_file_material *materials; /* from those libraries */
    bool warned_of_materials, warned_of_library, warned_of_crossing;
} lp_mesh_import;

/* Each refuses what Assimp would misread or hang on, and writes the rest to `input` in a form that it reads rightly.
 * They may change `raw`. Errors leave out the mesh's path. */
bool lp_tidy_obj(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy);
bool lp_tidy_ply(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy);
bool lp_tidy_gltf(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy);
bool lp_tidy_stl(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy);
bool lp_tidy_fbx(lp_mesh_import *import, lp_bytes raw, lp_bytes *tidy);

/* Adds the materials of the .mtl files on an OBJ's `mtllib` line to `materials`. */
bool lp_read_material_libraries(lp_mesh_import *import, lp_span names);

/* Sets `scene`, which the caller releases. */
bool lp_parse_with_assimp(lp_mesh_import *import, const char *extension, lp_bytes tidy);

/* The entry, made at first use, for the regular file that `referrer` calls `name`. Null on failure. */
lp_mesh_source *lp_find_side_file(lp_mesh_import *import, const char *referrer, const char *name);

/* The same for a path or embedded name that is known to be right. */
lp_mesh_source *lp_note_source(lp_mesh_import *import, const char *path, bool embedded);

/* Finds what the file says of a mesh's material, and loads its texture. */
bool lp_copy_material(lp_mesh_import *import, const struct aiMesh *source, bool has_vertex_colors,
                      lp_file_material *stated, lp_material *material);

/* Leaves `face_count` at 0 for a mesh of points and lines. */
bool lp_copy_mesh(lp_mesh_import *import, const struct aiMesh *source, lp_mesh_part *part);

/* Whether a colour's channel is within 0..1, but for an exporter's rounding. */
static inline bool lp_is_reflectance(double value) {
    return value >= -1e-3 && value <= 1 + 1e-3;
}

static inline double lp_clamp_reflectance(double value) {
    return lp_lesser(lp_greater(value, 0), 1);
}
