/* Exact visibility from a point: a polygon, with the shadow of every triangle in front of it cut away. */
#pragma once

#include "trace/silhouette.h"
#include "trace/sweep.h"

enum {
    LP_MOST_CORNERS = 16
};

typedef struct lp_convex {
    int count;
    lp_vec3 corners[LP_MOST_CORNERS];
} lp_convex;

typedef struct lp_beam {
    lp_vec3 apex;   /* on the grid of floats */
    lp_frame frame; /* z is its axis */
    /* Along the axis. What is nearer than the first blocks, what is past the second does not, and between them it is
     * not known. */
    double near_depth, far_depth;
    lp_convex outline; /* from the apex, anticlockwise about the axis */
} lp_beam;

/* One thread's. Only as much of it is touched as the shadows need. */
typedef struct lp_beam_space {
    lp_silhouette edges;
    lp_sweep sweep;
} lp_beam_space;

typedef enum lp_beam_outcome {
    LP_BEAM_CAST,
    LP_BEAM_TOO_WIDE, /* it holds more edges than there is room or time for */
    LP_BEAM_UNKNOWN   /* a curved shape may be in the way, or a triangle is between the two depths */
} lp_beam_outcome;

/* The part where normal . point >= offset. It has at most one corner more. */
void lp_clip_convex(const lp_convex *whole, lp_vec3 normal, double offset, lp_convex *part)
    LP_PER_LEVEL(lp_clip_convex);

/* Leaves the parts of the outline that the apex sees as the sweep's gaps, in the beam's frame at a depth of 1. Without
 * a tree that is all of it. */
lp_beam_outcome lp_cast_beam(const lp_wide_tree *tree, const lp_beam *beam, lp_beam_space *space)
    LP_PER_LEVEL(lp_cast_beam);

/* Where a point, given from the apex, appears at a depth of 1. */
static inline lp_flat_point lp_flatten(const lp_beam *beam, lp_vec3 offset) {
    const lp_vec3 seen = lp_frame_project(&beam->frame, offset);
    return (lp_flat_point){seen.x / seen.z, seen.y / seen.z};
}
