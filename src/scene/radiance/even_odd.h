/* Radiance's rule for any outline: a point is inside if a line from it crosses an odd number of edges. So a hole may
 * run either way round, and the seam that leads to it may cross other edges. */
#pragma once

#include "scene/scene.h"

/* Replaces the mesh, whose exact positions are the outline, with trapezoids in its mean plane. */
bool lp_fill_even_odd(lp_arena *arena, lp_mesh *mesh, lp_error *error);
