/* Exact visibility from a point: a polygon, with the shadow of every triangle in front of it cut away. */
#pragma once

#include "trace/wide_tree.h"

enum {
    LP_MOST_CORNERS = 16,
    LP_MOST_PIECES = 48
};

typedef struct lp_convex {
    int count;
    lp_vec3 corners[LP_MOST_CORNERS];
} lp_convex;

typedef struct lp_beam {
    lp_vec3 apex; /* on the grid of floats */
    lp_vec3 axis;
    /* Along the axis. What is nearer than the first blocks, what is past the second does not, and between them it is
     * not known. */
    double near_depth, far_depth;
    int piece_count;
    lp_convex pieces[LP_MOST_PIECES]; /* from the apex, in one plane across the axis, anticlockwise about it */
} lp_beam;

/* The part where normal . point >= offset. It has at most one corner more. */
void lp_clip_convex(const lp_convex *whole, lp_vec3 normal, double offset, lp_convex *part)
    LP_PER_LEVEL(lp_clip_convex);

/* Cuts the beam's one piece down to those that the apex sees. False if they are too many, or a sphere is in the way. */
bool lp_cast_beam(const lp_wide_tree *tree, lp_beam *beam) LP_PER_LEVEL(lp_cast_beam);
