/* A PLY file while it is read. */
#pragma once

#include "scene/mesh/import.h"

enum {
    LP_MAX_PLY_ELEMENTS = 32,
    LP_MAX_PLY_PROPERTIES = 256
};

typedef struct lp_ply_type {
    const char *name, *other_name;
    size_t size;
    double least, most; /* both 0 unless it is an integer */
} lp_ply_type;

/* What a vertex holds. Each has up to three numbers. */
typedef enum lp_ply_array {
    LP_PLY_POSITIONS,
    LP_PLY_NORMALS,
    LP_PLY_UVS,
    LP_PLY_COLORS,
    LP_PLY_ARRAY_COUNT,
    LP_PLY_CORNERS = LP_PLY_ARRAY_COUNT, /* of a face */
    LP_PLY_UNUSED
} lp_ply_array;

typedef struct lp_ply_property {
    const lp_ply_type *type;
    const lp_ply_type *count_type; /* null unless it is a list */
    lp_ply_array array;
    size_t axis;
} lp_ply_property;

typedef struct lp_ply_element {
    lp_span name;
    size_t count, property_count;
    lp_ply_property properties[LP_MAX_PLY_PROPERTIES];
} lp_ply_element;

typedef struct lp_ply {
    lp_mesh_import *import;
    lp_error *error;
    lp_span rest;
    lp_span row; /* what is left of the line, in a text file */
    size_t line_number;
    bool has_format, is_text, is_big_endian, has_corner_uvs;
    unsigned axes[LP_PLY_ARRAY_COUNT]; /* a bit for each that the vertices have */
    const lp_ply_type *corner_type;    /* null without faces */
    size_t vertex_count, face_count, element_count;
    lp_ply_element elements[LP_MAX_PLY_ELEMENTS];
} lp_ply;

/* Takes the next line that is not empty. */
bool lp_take_ply_row(lp_ply *ply);

bool lp_read_ply_header(lp_ply *ply);
