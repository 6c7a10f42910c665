/* What `lightproof export` defines. To link several exports, rename these as you compile each: -Dsp_exported=cellar. */
#pragma once

#include "lamp.h"
#include "screen.h"

typedef struct sp_export {
    sp_scene scene;
    sp_screen screen;
    const char *const *material_names; /* in the order of the scene's materials */
    const char *const *light_names;    /* and of its lights */
} sp_export;

/* The scene as quads. Its jo_points are the lamps, and all other light is baked. */
typedef struct sp_level {
    const sp_gouraud_memory *memory; /* just enough */
    size_t mesh_count, lamp_count;
    sp_gouraud_mesh *meshes; /* added in this order, their polygons are numbered as below */
    const sp_lamp *lamps;
    const uint16_t *colors;         /* of each polygon, as RGB555 */
    const sp_gouraud_table *tables; /* of each, with the lamps' light: all that a game needs if they never change */
} sp_level;

extern const sp_export sp_exported;      /* scene.c */
extern const sp_level sp_exported_level; /* level.c */
