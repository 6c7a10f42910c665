/* Cuts polygons into triangles. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/vector.h"

enum {
    LP_MAX_POLYGON_POINTS = 10000
};

/* Twice the area, along the front's normal (Newell). */
lp_vec3 lp_polygon_normal(const lp_vec3 points[], size_t count);

/* Writes at most count - 2 triangles, which keep the polygon's winding. It may be concave, and may reach a hole along a
 * doubled edge. Fails if its edges cross. */
bool lp_triangulate(const lp_vec3 points[], size_t count, uint32_t triangles[][3], size_t *triangle_count,
                    lp_error *error);

/* The same for a face that has to be drawn somehow: where its edges cross, triangles overlap or spill over. */
bool lp_triangulate_leniently(const lp_vec3 points[], size_t count, uint32_t triangles[][3], size_t *triangle_count,
                              lp_error *error);

/* The corner, 0 or 1, from which a quad's diagonal must run to stay inside it. */
int lp_quad_diagonal(const lp_vec3 corners[4]);
