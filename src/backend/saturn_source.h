/* The port's structures as C source: the parts of an export. Each adds its size on the SH-2 to the source's. */
#pragma once

#include "backend/c_source.h"
#include "backend/saturn_model.h"
#include "saturn_port/exported.h"

#define LP_VECTOR_SHAPE "{#, #, #}"
#define LP_FRAME_SHAPE "{" LP_VECTOR_SHAPE ", " LP_VECTOR_SHAPE ", " LP_VECTOR_SHAPE "}"

typedef struct lp_exported_scene {
    lp_saturn_model model;
    sp_screen screen;
} lp_exported_scene;

/* scene.c, in this order. */
void lp_write_saturn_shapes(lp_c_source *source, const lp_exported_scene *exported);
void lp_write_saturn_tree(lp_c_source *source, const lp_exported_scene *exported);
void lp_write_saturn_textures(lp_c_source *source, const lp_exported_scene *exported);
void lp_write_saturn_materials(lp_c_source *source, const lp_exported_scene *exported);
void lp_write_saturn_lights(lp_c_source *source, const lp_exported_scene *exported);
void lp_write_saturn_root(lp_c_source *source, const lp_exported_scene *exported);
