/* Points, directions and frames. Error bounds are in steps, for each component.
 *
 * Every point lies within SP_WORLD_LIMIT of the origin along each axis. So the offset between any two fits, as does its
 * length, and no geometry can overflow. */
#pragma once

#include "fixed.h"

enum {
    SP_WORLD_LIMIT = 8191 * SP_FIXED_ONE
};

typedef struct sp_vector {
    int32_t x, y, z;
} sp_vector;

typedef sp_vector sp_point;     /* of sp_fixed; offsets too */
typedef sp_vector sp_direction; /* of sp_unit, with a length of 1 */

typedef struct sp_frame {
    sp_direction x, y, z;
} sp_frame;

static inline sp_vector sp_add(sp_vector a, sp_vector b) {
    return (sp_vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sp_vector sp_subtract(sp_vector a, sp_vector b) {
    return (sp_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sp_vector sp_negate(sp_vector a) {
    return (sp_vector){-a.x, -a.y, -a.z};
}

/* Exact. */
static inline sp_wide sp_dot(sp_vector a, sp_vector b) {
    return sp_multiply(a.x, b.x) + sp_multiply(a.y, b.y) + sp_multiply(a.z, b.z);
}

/* How far `a` goes in a direction, in its own format. Within 0.5. */
static inline int32_t sp_along(sp_vector a, sp_direction direction) {
    return sp_narrow(sp_dot(a, direction));
}

/* The vector of this length, in the length's format. Within 0.5. */
static inline sp_vector sp_stretch(sp_direction direction, int32_t length) {
    return (sp_vector){sp_scale(length, direction.x), sp_scale(length, direction.y), sp_scale(length, direction.z)};
}

/* What is left of `a` at right angles to a direction. Within 1. */
static inline sp_vector sp_reject(sp_vector a, sp_direction direction) {
    return sp_subtract(a, sp_stretch(direction, sp_along(a, direction)));
}

/* Within 0.5. */
static inline sp_vector sp_into_frame(const sp_frame *frame, sp_vector a) {
    return (sp_vector){sp_along(a, frame->x), sp_along(a, frame->y), sp_along(a, frame->z)};
}

/* a * weights.x + b * weights.y + c * weights.z, where one side or the other is of units. Within 0.5. */
static inline sp_vector sp_blend(sp_vector a, sp_vector b, sp_vector c, sp_vector weights) {
    return sp_into_frame(&(sp_frame){{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}, weights);
}

static inline sp_vector sp_from_frame(const sp_frame *frame, sp_vector a) {
    return sp_blend(frame->x, frame->y, frame->z, a);
}

typedef struct sp_span {
    sp_direction direction; /* within 5; zero for a zero vector */
    sp_root length;
} sp_span;

/* For an offset between points, or any other vector whose length fits. */
sp_span sp_measure(sp_vector a);

/* 1 - cos of the angle between directions, from the chord, which keeps its digits however small it is. Within 1. */
sp_fine sp_versine_between(sp_direction a, sp_direction b);

/* Some right-handed frame with this z (Duff et al. 2017). Within 4. */
sp_frame sp_frame_around(sp_direction z);

/* The frame with this z whose x is level and whose y climbs; if z is vertical, x is east. Within 8 / sin(tilt). */
sp_frame sp_upright_frame(sp_direction z, sp_direction up);
