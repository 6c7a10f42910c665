/* Points, directions and frames in double precision, for reading and preparing a scene. */
#pragma once

#include <math.h>

#define LP_PI 3.14159265358979323846

typedef struct lp_vec3 {
    double x, y, z;
} lp_vec3;

/* Three axes: the columns of a matrix. */
typedef struct lp_frame {
    lp_vec3 x, y, z;
} lp_frame;

typedef struct lp_transform {
    lp_frame axes;
    lp_vec3 translation;
} lp_transform;

typedef struct lp_bounds {
    lp_vec3 low, high;
} lp_bounds;

#define LP_IDENTITY ((lp_transform){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})
#define LP_EMPTY_BOUNDS ((lp_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline double lp_radians(double degrees) {
    return degrees * (LP_PI / 180);
}

static inline double lp_degrees(double radians) {
    return radians * (180 / LP_PI);
}

/* 1 - cos(angle), without the loss of digits at small angles. */
static inline double lp_versine(double radians) {
    const double sine = sin(radians / 2);
    return 2 * sine * sine;
}

static inline double lp_vec3_at(lp_vec3 a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline lp_vec3 lp_vec3_add(lp_vec3 a, lp_vec3 b) {
    return (lp_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline lp_vec3 lp_vec3_subtract(lp_vec3 a, lp_vec3 b) {
    return (lp_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline lp_vec3 lp_vec3_scale(lp_vec3 a, double factor) {
    return (lp_vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
static inline lp_vec3 lp_vec3_add_scaled(lp_vec3 a, lp_vec3 b, double factor) {
    return lp_vec3_add(a, lp_vec3_scale(b, factor));
}

static inline double lp_vec3_dot(lp_vec3 a, lp_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline lp_vec3 lp_vec3_cross(lp_vec3 a, lp_vec3 b) {
    return (lp_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double lp_vec3_length(lp_vec3 a) {
    return sqrt(lp_vec3_dot(a, a));
}

static inline lp_vec3 lp_vec3_normalize(lp_vec3 a) {
    return lp_vec3_scale(a, 1 / lp_vec3_length(a));
}

/* What is left of `a` at right angles to a unit vector. */
static inline lp_vec3 lp_vec3_reject(lp_vec3 a, lp_vec3 unit) {
    return lp_vec3_add_scaled(a, unit, -lp_vec3_dot(a, unit));
}

static inline lp_vec3 lp_frame_apply(const lp_frame *frame, lp_vec3 a) {
    return lp_vec3_add_scaled(lp_vec3_add_scaled(lp_vec3_scale(frame->x, a.x), frame->y, a.y), frame->z, a.z);
}

/* By the transpose, which for unit axes at right angles is the inverse. */
static inline lp_vec3 lp_frame_project(const lp_frame *frame, lp_vec3 a) {
    return (lp_vec3){lp_vec3_dot(frame->x, a), lp_vec3_dot(frame->y, a), lp_vec3_dot(frame->z, a)};
}

static inline double lp_frame_determinant(const lp_frame *frame) {
    return lp_vec3_dot(lp_vec3_cross(frame->x, frame->y), frame->z);
}

/* The inverse transpose: applying it carries normals along, and projecting by it undoes the frame. */
static inline lp_frame lp_frame_dual(const lp_frame *frame) {
    const double factor = 1 / lp_frame_determinant(frame);
    return (lp_frame){lp_vec3_scale(lp_vec3_cross(frame->y, frame->z), factor),
                      lp_vec3_scale(lp_vec3_cross(frame->z, frame->x), factor),
                      lp_vec3_scale(lp_vec3_cross(frame->x, frame->y), factor)};
}

static inline lp_vec3 lp_transform_point(const lp_transform *transform, lp_vec3 point) {
    return lp_vec3_add(lp_frame_apply(&transform->axes, point), transform->translation);
}

/* Applies `inner` first. */
static inline lp_transform lp_transform_compose(const lp_transform *outer, const lp_transform *inner) {
    return (lp_transform){{lp_frame_apply(&outer->axes, inner->axes.x), lp_frame_apply(&outer->axes, inner->axes.y),
                           lp_frame_apply(&outer->axes, inner->axes.z)},
                          lp_transform_point(outer, inner->translation)};
}

static inline double lp_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double lp_greater(double a, double b) {
    return a > b ? a : b;
}

/* For qsort. */
static inline int lp_compare_doubles(const void *a, const void *b) {
    const double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static inline lp_bounds lp_bounds_join(lp_bounds a, lp_bounds b) {
    return (lp_bounds){
        {lp_lesser(a.low.x, b.low.x), lp_lesser(a.low.y, b.low.y), lp_lesser(a.low.z, b.low.z)},
        {lp_greater(a.high.x, b.high.x), lp_greater(a.high.y, b.high.y), lp_greater(a.high.z, b.high.z)}};
}

static inline lp_bounds lp_bounds_include(lp_bounds bounds, lp_vec3 point) {
    return lp_bounds_join(bounds, (lp_bounds){point, point});
}

static inline lp_bounds lp_bounds_around(lp_vec3 center, lp_vec3 half_size) {
    return (lp_bounds){lp_vec3_subtract(center, half_size), lp_vec3_add(center, half_size)};
}

static inline lp_vec3 lp_bounds_center(lp_bounds bounds) {
    return lp_vec3_scale(lp_vec3_add(bounds.low, bounds.high), 0.5);
}

static inline double lp_bounds_diagonal(lp_bounds bounds) {
    return bounds.low.x <= bounds.high.x ? lp_vec3_length(lp_vec3_subtract(bounds.high, bounds.low)) : 0;
}

/* Of the unit sphere under a transform. */
static inline lp_bounds lp_ellipsoid_bounds(const lp_transform *transform) {
    const lp_frame *axes = &transform->axes;
    return lp_bounds_around(transform->translation,
                            (lp_vec3){lp_vec3_length((lp_vec3){axes->x.x, axes->y.x, axes->z.x}),
                                      lp_vec3_length((lp_vec3){axes->x.y, axes->y.y, axes->z.y}),
                                      lp_vec3_length((lp_vec3){axes->x.z, axes->y.z, axes->z.z})});
}
