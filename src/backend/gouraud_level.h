/* A scene as a Saturn game would hold it: nothing but quads, cut as finely as its `saturn` key says. */
#pragma once

#include "scene/scene.h"

enum {
    LP_MOST_POLYGONS = 1 << 20
};

/* A face of a mesh, or a whole curved shape, and the grid that it is cut into. */
typedef struct lp_patch {
    const lp_shape *shape;
    uint32_t vertices[4]; /* of a face */
    int columns, rows;    /* from corner 0 towards corner 1, and towards corner 3 */
    int back_votes;       /* pixels that see its back, less those that see its front. Above 0, it is lit from behind */
} lp_patch;

typedef struct lp_cell {
    lp_patch *patch;
    int column, row;
} lp_cell;

/* Polygons are in the order of the shapes, of their faces, and then of each face's rows. */
typedef struct lp_level {
    const lp_scene *scene;
    size_t polygon_count;
    lp_cell *cells;
    lp_vec3 (*corners)[4]; /* m */
    double inset;          /* m: how far inside its polygon a corner's light is read, to be on its side of a wall */
} lp_level;

/* A place in a polygon: shares of the way from corner 0 to corner 1, and to corner 3. */
typedef struct lp_place {
    uint32_t polygon;
    float across, up;
} lp_place;

/* What the uncut shape is like at a place. */
typedef struct lp_spot {
    lp_vec3 position; /* m */
    lp_vec3 normal;   /* for shading, on the side that is lit */
    double uv[2];
    lp_rgb color; /* from the vertices */
} lp_spot;

bool lp_cut_level(lp_arena *arena, const lp_scene *scene, lp_level *level, lp_error *error);

lp_spot lp_find_spot(const lp_level *level, lp_place place);

/* Towards the front, across the diagonals. Zero for a polygon without area. */
lp_vec3 lp_face_normal(const lp_level *level, size_t polygon);

double lp_longest_edge(const lp_level *level, size_t polygon);

/* Moves a place that is on its polygon's edge in by the level's inset. */
lp_place lp_inset_place(const lp_level *level, lp_place place);

static inline lp_place lp_corner_place(size_t polygon, int corner) {
    return (lp_place){(uint32_t)polygon, corner == 1 || corner == 2 ? 1 : 0, corner >= 2 ? 1 : 0};
}

/* Bilinear. */
static inline double lp_corner_weight(double across, double up, int corner) {
    return (corner == 1 || corner == 2 ? across : 1 - across) * (corner >= 2 ? up : 1 - up);
}
