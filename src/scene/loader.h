/* A scene while it is being read: what the readers of JSON and of Radiance's files share. */
#pragma once

#include "scene/scene.h"

enum {
    LP_MAX_TRIANGLES = 200000000,
    LP_MAX_EMISSIVE_TRIANGLES = 1 << 24,
    LP_MAX_SHAPES = 4000000, /* each part of a mesh file counts */
    LP_MAX_LIGHTS = 1000000
};

#define LP_MAX_COORDINATE 1e12 /* m */
#define LP_MAX_AMOUNT 1e15     /* cd, lm, lux or cd/m2: on the smallest sphere allowed, it still fits a float */

/* As the low end of a range, this is what "above 0" means. It keeps squares and their inverses within a float. */
#define LP_TINY 1e-9

typedef struct lp_loader {
    lp_scene *scene;
    lp_error *error;
    lp_arena scratch; /* for what the scene does not keep */
    void *names;      /* a tsearch tree of all that has been named */
    size_t material_room, shape_room, light_room, file_room;
    size_t named_material_count; /* those after them come with meshes */
    size_t triangle_count, emissive_triangle_count;
} lp_loader;

typedef enum lp_name_kind {
    LP_NAME_MATERIAL,
    LP_NAME_DEFAULT_MATERIAL,
    LP_NAME_FILE,
    LP_NAME_TEXTURE,
    LP_NAME_SEQUENCE,
    LP_NAME_PROFILE,
    LP_NAME_BARE_MESH,
    LP_NAME_MESH_WITH_MATERIALS,
    LP_NAME_MODIFIER
} lp_name_kind;

/* The `size` bytes kept under a name, which are zeroed at first and last as long as the scene. A new name must last as
 * long as the loader. Null without memory. */
void *lp_look_up(lp_loader *loader, lp_name_kind kind, const char *name, size_t size, bool *is_new);

/* Null if the name is new. */
void *lp_find_name(const lp_loader *loader, lp_name_kind kind, const char *name);

/* Adds to the scene's files, unless it is there. */
bool lp_note_file(lp_loader *loader, const char *path);

bool lp_add_material(lp_loader *loader, const lp_material *material);

/* These three fail past a limit, with a cause that the caller gives its place. */
bool lp_add_shape(lp_loader *loader, const lp_shape *shape);
bool lp_add_light(lp_loader *loader, const lp_light *light);
bool lp_count_geometry(lp_loader *loader, lp_bounds bounds, size_t triangle_count);

size_t lp_count_triangles(const lp_mesh *mesh);

/* Of tsearch, whose entries are in an arena. */
void lp_release_tree(void *tree);

void lp_release_loader(lp_loader *loader);
