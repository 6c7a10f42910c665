/* An OBJ as its lines state it, before its faces are dealt out to parts. */
#pragma once

#include "scene/mesh/import.h"

typedef enum lp_obj_vector {
    LP_OBJ_POSITION,
    LP_OBJ_UV,
    LP_OBJ_NORMAL,
    LP_OBJ_VECTOR_KINDS
} lp_obj_vector;

typedef struct lp_obj_counts {
    size_t vectors[LP_OBJ_VECTOR_KINDS];
    size_t faces, corners, statements;
} lp_obj_counts;

/* A `usemtl` or `mtllib`. */
typedef struct lp_obj_statement {
    bool is_library;
    lp_span names;
    size_t next_face;
} lp_obj_statement;

typedef struct lp_obj {
    lp_span text;
    bool keep_materials;
    lp_obj_counts counts;
    size_t colored_count; /* of positions */
    float (*vectors[LP_OBJ_VECTOR_KINDS])[3];
    float (*colors)[3];
    uint32_t *face_starts;                  /* into the corners, and then their count */
    uint32_t *corners[LP_OBJ_VECTOR_KINDS]; /* each counts from 1; 0 where the corner has none */
    lp_obj_statement *statements;
} lp_obj;

/* Fills in all after `keep_materials`, on all threads. It may change the text, but not where its lines end. */
bool lp_parse_obj(lp_arena *arena, lp_obj *obj, lp_error *error);
