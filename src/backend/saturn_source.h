/* The port's structures as C source: the parts of an export. Each adds its size on the SH-2 to the source's. */
#pragma once

#include "backend/c_source.h"
#include "backend/gouraud.h"
#include "backend/saturn_model.h"
#include "saturn_port/exported.h"

#define LP_VECTOR_SHAPE "{#, #, #}"
#define LP_FRAME_SHAPE "{" LP_VECTOR_SHAPE ", " LP_VECTOR_SHAPE ", " LP_VECTOR_SHAPE "}"

typedef struct lp_exported_scene {
    const lp_saturn_model *model;
    sp_screen screen;
    lp_lit_level lit;
    uint16_t *colors; /* of its polygons */
} lp_exported_scene;

typedef void lp_part_writer(lp_c_source *source, const lp_exported_scene *exported);

/* Each refers to those before it in its file. */
lp_part_writer lp_write_saturn_shapes, lp_write_saturn_tree, lp_write_saturn_textures, lp_write_saturn_materials,
    lp_write_saturn_lights, lp_write_saturn_root;
lp_part_writer lp_write_saturn_quads, lp_write_saturn_tables, lp_write_saturn_level;
