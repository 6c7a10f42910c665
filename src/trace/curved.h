/* Exact curved shapes: spheres, perhaps stretched, and cones, cylinders and rings. They are solved in double precision,
 * so a planet is as smooth as a marble. */
#pragma once

#include "trace/geometry.h"

/* Rounded outwards to floats. */
lp_bounds lp_curved_bounds(const lp_curved_shape *shape) LP_PER_LEVEL(lp_curved_bounds);

/* The distance to the first crossing ahead of the origin, in lengths of `direction`; infinite if there is none. */
double lp_curved_distance(const lp_curved_shape *shape, lp_vec3 origin, lp_vec3 direction)
    LP_PER_LEVEL(lp_curved_distance);

/* The same for every lane at once, in the time of two or three. */
lp_floats lp_curved_distances(const lp_curved_shape *shape, const lp_vec3_lanes *origin, const lp_vec3_lanes *direction)
    LP_PER_LEVEL(lp_curved_distances);

/* A place on a curved shape. */
typedef struct lp_curved_place {
    lp_vec3 in_shape, position;
    lp_vec3 normal; /* of the front */
} lp_curved_place;

/* The place that stands for a point near the shape: on a round one, the nearest. */
lp_curved_place lp_curved_place_near(const lp_curved_shape *shape, lp_vec3 point) LP_PER_LEVEL(lp_curved_place_near);
