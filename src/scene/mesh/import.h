/* What the parts of the mesh reader share. A file becomes drafts, which are then checked and finished alike.
 * Assimp parses glTF and FBX, once they are tidied. The three flat formats are read directly: all their numbers have to
 * be parsed to check them, and Assimp would take several times the time and memory to do it again. */
#pragma once

#include <assimp/scene.h>

#include "base/text.h"
#include "scene/mesh/file.h"

#define LP_MAX_MESH_BYTES ((size_t)2047 << 20) /* Assimp counts bytes in 32 bits, and tidying may add some */
#define LP_NO_FACES "it holds no faces; points and lines have no surface to light"
#define LP_OR_SET_MATERIAL "or give the shape a \"material\""

enum {
    LP_MANY_VERTICES = 1 << 17 /* worth waking other threads for */
};

typedef enum lp_mesh_format {
    LP_MESH_OBJ,
    LP_MESH_PLY,
    LP_MESH_GLTF,
    LP_MESH_GLB,
    LP_MESH_STL,
    LP_MESH_FBX
} lp_mesh_format;

/* The numbers of a material in a glTF scene. */
typedef struct lp_gltf_surface {
    const char *name;
    lp_rgb color;
    double metallic, roughness;
    lp_rgb emission; /* cd/m2 */
    bool is_two_sided, has_no_specular;
} lp_gltf_surface;

extern const lp_gltf_surface LP_DEFAULT_GLTF_SURFACE;

static inline bool lp_emits(const lp_gltf_surface *surface) {
    return lp_brightest(surface->emission) >= LP_TINY;
}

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
    const lp_gltf_surface *surface;               /* in a glTF scene, */
    const char *emission_texture, *gloss_texture; /* where these may be set too */
    struct lp_file_material *next;                /* in an OBJ's libraries */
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
    bool has_mean;         /* of one that holds gloss */
    lp_rgb mean;
    struct lp_mesh_source *next;
} lp_mesh_source;

/* Vertices and faces as their file states them. */
typedef struct lp_mesh_draft {
    size_t vertex_count, face_count;
    float (*positions)[3], (*normals)[3], (*colors)[3],
        (*uvs)[2]; /* in the caller's arena; the last three may be null */
    /* Faces come in one of these two forms. With neither, every three vertices are one. */
    const uint32_t *face_starts, *corners; /* a face's corners end where the next one's start */
    const struct aiFace *assimp_faces;
    const char *material_name; /* in an OBJ */
} lp_mesh_draft;

/* A glTF node's use of a mesh, which is one of the children of Assimp's root. */
typedef struct lp_mesh_placement {
    unsigned child;
    lp_transform file_from_mesh;
} lp_mesh_placement;

typedef struct lp_mesh_import {
    const char *path;
    lp_mesh_format format;
    bool keep_materials;
    lp_loader *loader; /* null unless the file is a glTF scene */
    lp_error *error;
    lp_arena *arena;  /* the caller's */
    lp_arena scratch; /* until the import ends */
    lp_arena input;   /* until the file has been parsed */
    size_t draft_count;
    lp_mesh_draft *drafts;       /* of a flat format */
    lp_bytes for_assimp;         /* of any other, */
    const struct aiScene *scene; /* which then gives this */
    size_t placement_count;
    lp_mesh_placement *placements; /* of a glTF */
    lp_gltf_surface *surfaces;     /* of a glTF scene; Assimp knows each material by its index here, as its name */
    lp_mesh_source *sources;
    void *source_tree;           /* the same, for tsearch */
    bool colors_are_srgb;        /* those of vertices */
    const char *ply_texture;     /* or null */
    bool has_library;            /* an OBJ names one */
    lp_file_material *materials; /* from those libraries */
    bool warned_of_materials, warned_of_library, warned_of_crossing, warned_of_uv_sets;
} lp_mesh_import;

static inline bool lp_imports_gltf(const lp_mesh_import *import) {
    return import->format == LP_MESH_GLTF || import->format == LP_MESH_GLB;
}

/* lp_read_mesh_file, for an import that has its path, its choices, its error and its arena. */
bool lp_import_mesh_file(lp_mesh_import *import, lp_mesh_file *file);

/* Each sets `drafts`, and may change `raw`. Here and below, errors leave out the mesh's path. */
bool lp_read_obj(lp_mesh_import *import, lp_bytes raw);
bool lp_read_ply(lp_mesh_import *import, lp_bytes raw);
bool lp_read_stl(lp_mesh_import *import, lp_bytes raw);
bool lp_set_only_draft(lp_mesh_import *import, lp_mesh_draft draft);

/* Each refuses what Assimp would misread or hang on, and sets `for_assimp` to the rest in a form that it reads rightly.
 */
bool lp_tidy_gltf(lp_mesh_import *import, lp_bytes raw);
bool lp_tidy_fbx(lp_mesh_import *import, lp_bytes raw);

/* Adds the materials of the .mtl files on an OBJ's `mtllib` line to `materials`. */
bool lp_read_material_libraries(lp_mesh_import *import, lp_span names);

/* Sets `scene`, which the caller releases. */
bool lp_parse_with_assimp(lp_mesh_import *import, const char *extension);

/* Makes a part wherever a node of `scene` uses a mesh. */
bool lp_place_nodes(lp_mesh_import *import, lp_mesh_file *file);

/* The entry, made at first use, for the regular file that `referrer` calls `name`. Null on failure. */
lp_mesh_source *lp_find_side_file(lp_mesh_import *import, const char *referrer, const char *name);

/* The same for a path or embedded name that is known to be right. */
lp_mesh_source *lp_note_source(lp_mesh_import *import, const char *path, bool embedded);

/* What the file says of the material of a draft from a flat format, or of one of Assimp's. */
bool lp_find_draft_material(lp_mesh_import *import, const lp_mesh_draft *draft, lp_file_material *stated);
bool lp_read_assimp_material(lp_mesh_import *import, unsigned index, lp_file_material *stated);

/* Checks it, and loads its texture. */
bool lp_finish_material(lp_mesh_import *import, const lp_file_material *stated, bool has_vertex_colors,
                        lp_material *material);

/* Gives a finished material the gloss and emission of its `surface`. */
bool lp_finish_gltf_material(lp_mesh_import *import, const lp_file_material *stated, lp_material *material);

/* The entry for a picture, embedded or not, that `referrer` calls `name`. Null on failure. */
lp_mesh_source *lp_find_texture(lp_mesh_import *import, const char *referrer, const char *name);
bool lp_decode_texture(lp_mesh_import *import, const lp_mesh_source *source, lp_arena *arena, lp_image *image);

/* Both of those, once for each picture, whose values must be within 0..1. */
bool lp_load_texture(lp_mesh_import *import, const char *referrer, const char *name, const lp_image **texture);

/* The part takes over the draft's arrays. Leaves `face_count` at 0 for a draft of points and lines. */
bool lp_finish_part(lp_mesh_import *import, const lp_mesh_draft *draft, const lp_file_material *stated,
                    lp_mesh_part *part);

/* Whether a colour's channel is within 0..1, but for an exporter's rounding. */
static inline bool lp_is_reflectance(double value) {
    return value >= -1e-3 && value <= 1 + 1e-3;
}

static inline double lp_clamp_reflectance(double value) {
    return lp_lesser(lp_greater(value, 0), 1);
}
