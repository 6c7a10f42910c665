/* Arithmetic, trigonometry and vectors on lanes. */
#pragma once

#include "base/color.h"
#include "base/lanes.h"
#include "base/vector.h"

#define LP_PI_F ((float)LP_PI)
#define LP_ROUNDING 0x1p-24F /* the greatest relative error of one float operation */
#define LP_BELOW_ONE (1 - LP_ROUNDING)

/* A point, direction or colour as prepared scenes store it. */
typedef struct lp_float3 {
    float x, y, z;
} lp_float3;

typedef struct lp_float_frame {
    lp_float3 x, y, z;
} lp_float_frame;

typedef struct lp_vec2_lanes {
    lp_floats x, y;
} lp_vec2_lanes;

typedef struct lp_vec3_lanes {
    lp_floats x, y, z;
} lp_vec3_lanes;

typedef lp_vec3_lanes lp_rgb_lanes;

typedef struct lp_frame_lanes {
    lp_vec3_lanes x, y, z;
} lp_frame_lanes;

LP_INLINE lp_floats lp_abs(lp_floats value) {
    return (lp_floats)((lp_bits)value & 0x7FFFFFFFU);
}

/* 1 or -1. */
LP_INLINE lp_floats lp_sign(lp_floats value) {
    return (lp_floats)(((lp_bits)value & 0x80000000U) | (lp_bits)lp_spread(1));
}

LP_INLINE lp_floats lp_positive(lp_floats value) {
    return lp_max(value, lp_spread(0));
}

/* Gives `low` for what is not a number. */
LP_INLINE lp_floats lp_clamp(lp_floats value, float low, float high) {
    return lp_min(lp_max(value, lp_spread(low)), lp_spread(high));
}

/* The whole part, as a valid index whatever the value. */
LP_INLINE lp_ints lp_to_index(lp_floats value, int count) {
    return lp_truncate(lp_clamp(value, 0, (float)(count - 1)));
}

LP_INLINE lp_floats lp_mix(lp_floats from, lp_floats to, lp_floats share) {
    return from + (to - from) * share;
}

/* The sine for a cosine, or the reverse. */
LP_INLINE lp_floats lp_complement(lp_floats cosine) {
    return lp_sqrt(lp_positive(1 - cosine * cosine));
}

/* Within 4e-7 (Abramowitz and Stegun 4.4.49), and 0 at the origin. */
LP_INLINE lp_floats lp_atan2(lp_floats y, lp_floats x) {
    const lp_floats ratio = lp_positive(lp_min(lp_abs(x), lp_abs(y)) / lp_max(lp_abs(x), lp_abs(y)));
    const lp_floats r2 = ratio * ratio;
    const lp_floats r4 = r2 * r2;
    const lp_floats low = (-0.3333314528F + 0.1999355085F * r2) + (-0.1420889944F + 0.1065626393F * r2) * r4;
    const lp_floats high = (-0.0752896400F + 0.0429096138F * r2) + (-0.0161657367F + 0.0028662257F * r2) * r4;
    lp_floats angle = ratio + ratio * r2 * (low + high * (r4 * r4));
    angle = lp_select(lp_abs(y) > lp_abs(x), LP_PI_F / 2 - angle, angle);
    return lp_select(x < 0, LP_PI_F - angle, angle) * lp_sign(y);
}

/* The cosine and sine of an angle within -pi..pi, from the Taylor series of its half. */
LP_INLINE lp_vec2_lanes lp_on_circle(lp_floats angle) {
    const lp_floats half = 0.5F * angle;
    const lp_floats h2 = half * half;
    const lp_floats h4 = h2 * h2;
    const lp_floats sine =
        half *
        ((1 - h2 * (1 / 6.F)) + h4 * ((1 / 120.F - h2 * (1 / 5040.F)) + h4 * (1 / 362880.F - h2 * (1 / 39916800.F))));
    const lp_floats cosine =
        (1 - h2 * 0.5F) +
        h4 * ((1 / 24.F - h2 * (1 / 720.F)) + h4 * (1 / 40320.F - h2 * (1 / 3628800.F) + h4 * (1 / 479001600.F)));
    return (lp_vec2_lanes){1 - 2 * sine * sine, 2 * sine * cosine};
}

static inline lp_float3 lp_narrow(lp_vec3 a) {
    return (lp_float3){(float)a.x, (float)a.y, (float)a.z};
}

static inline lp_float3 lp_narrow_rgb(lp_rgb color) {
    return (lp_float3){(float)color.r, (float)color.g, (float)color.b};
}

static inline lp_float_frame lp_narrow_frame(lp_frame frame) {
    return (lp_float_frame){lp_narrow(frame.x), lp_narrow(frame.y), lp_narrow(frame.z)};
}

static inline lp_vec3 lp_widen(lp_float3 a) {
    return (lp_vec3){a.x, a.y, a.z};
}

LP_INLINE lp_vec3_lanes lp_spread3(lp_float3 a) {
    return (lp_vec3_lanes){lp_spread(a.x), lp_spread(a.y), lp_spread(a.z)};
}

LP_INLINE lp_frame_lanes lp_spread_frame(const lp_float_frame *frame) {
    return (lp_frame_lanes){lp_spread3(frame->x), lp_spread3(frame->y), lp_spread3(frame->z)};
}

LP_INLINE lp_float3 lp_get_lane(const lp_vec3_lanes *a, int lane) {
    return (lp_float3){a->x[lane], a->y[lane], a->z[lane]};
}

LP_INLINE void lp_set_lane(lp_vec3_lanes *a, int lane, lp_float3 value) {
    a->x[lane] = value.x;
    a->y[lane] = value.y;
    a->z[lane] = value.z;
}

/* From a table of three floats a row, which one spare float must follow. */
LP_INLINE lp_vec3_lanes lp_gather3(const void *table, lp_ints index) {
    lp_floats columns[4];
    lp_gather4(table, sizeof(lp_float3), index, columns);
    return (lp_vec3_lanes){columns[0], columns[1], columns[2]};
}

LP_INLINE lp_vec3_lanes lp_select3(lp_mask mask, lp_vec3_lanes if_set, lp_vec3_lanes otherwise) {
    return (lp_vec3_lanes){lp_select(mask, if_set.x, otherwise.x), lp_select(mask, if_set.y, otherwise.y),
                           lp_select(mask, if_set.z, otherwise.z)};
}

LP_INLINE lp_vec3_lanes lp_keep3(lp_mask mask, lp_vec3_lanes a) {
    return (lp_vec3_lanes){lp_keep(mask, a.x), lp_keep(mask, a.y), lp_keep(mask, a.z)};
}

LP_INLINE lp_vec3_lanes lp_abs3(lp_vec3_lanes a) {
    return (lp_vec3_lanes){lp_abs(a.x), lp_abs(a.y), lp_abs(a.z)};
}

LP_INLINE lp_vec3_lanes lp_add(lp_vec3_lanes a, lp_vec3_lanes b) {
    return (lp_vec3_lanes){a.x + b.x, a.y + b.y, a.z + b.z};
}

LP_INLINE lp_vec3_lanes lp_subtract(lp_vec3_lanes a, lp_vec3_lanes b) {
    return (lp_vec3_lanes){a.x - b.x, a.y - b.y, a.z - b.z};
}

LP_INLINE lp_vec3_lanes lp_negate(lp_vec3_lanes a) {
    return (lp_vec3_lanes){-a.x, -a.y, -a.z};
}

LP_INLINE lp_vec3_lanes lp_multiply(lp_vec3_lanes a, lp_vec3_lanes b) {
    return (lp_vec3_lanes){a.x * b.x, a.y * b.y, a.z * b.z};
}

LP_INLINE lp_vec3_lanes lp_scale(lp_vec3_lanes a, lp_floats factor) {
    return (lp_vec3_lanes){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
LP_INLINE lp_vec3_lanes lp_add_scaled(lp_vec3_lanes a, lp_vec3_lanes b, lp_floats factor) {
    return lp_add(a, lp_scale(b, factor));
}

LP_INLINE lp_floats lp_dot(lp_vec3_lanes a, lp_vec3_lanes b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LP_INLINE lp_vec3_lanes lp_cross(lp_vec3_lanes a, lp_vec3_lanes b) {
    return (lp_vec3_lanes){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LP_INLINE lp_floats lp_sum(lp_vec3_lanes a) {
    return a.x + a.y + a.z;
}

LP_INLINE lp_floats lp_largest(lp_vec3_lanes a) {
    return lp_max(lp_max(a.x, a.y), a.z);
}

LP_INLINE lp_floats lp_least(lp_vec3_lanes a) {
    return lp_min(lp_min(a.x, a.y), a.z);
}

LP_INLINE lp_vec3_lanes lp_min3(lp_vec3_lanes a, lp_vec3_lanes b) {
    return (lp_vec3_lanes){lp_min(a.x, b.x), lp_min(a.y, b.y), lp_min(a.z, b.z)};
}

LP_INLINE lp_vec3_lanes lp_max3(lp_vec3_lanes a, lp_vec3_lanes b) {
    return (lp_vec3_lanes){lp_max(a.x, b.x), lp_max(a.y, b.y), lp_max(a.z, b.z)};
}

LP_INLINE lp_floats lp_length_squared(lp_vec3_lanes a) {
    return lp_dot(a, a);
}

LP_INLINE lp_floats lp_length(lp_vec3_lanes a) {
    return lp_sqrt(lp_length_squared(a));
}

LP_INLINE lp_vec3_lanes lp_normalize(lp_vec3_lanes a) {
    return lp_scale(a, 1 / lp_length(a));
}

/* What is left of `a` at right angles to a unit vector. */
LP_INLINE lp_vec3_lanes lp_reject(lp_vec3_lanes a, lp_vec3_lanes unit) {
    return lp_add_scaled(a, unit, -lp_dot(a, unit));
}

/* Turned half way round a unit axis. */
LP_INLINE lp_vec3_lanes lp_mirror(lp_vec3_lanes a, lp_vec3_lanes axis) {
    return lp_add_scaled(lp_negate(a), axis, 2 * lp_dot(a, axis));
}

/* 1 - cos of the angle between unit vectors, with all its digits however small it is. */
LP_INLINE lp_floats lp_versine_between(lp_vec3_lanes a, lp_vec3_lanes b) {
    return 0.5F * lp_length_squared(lp_subtract(a, b));
}

LP_INLINE lp_vec3_lanes lp_from_frame(lp_frame_lanes frame, lp_vec3_lanes a) {
    return lp_add_scaled(lp_add_scaled(lp_scale(frame.x, a.x), frame.y, a.y), frame.z, a.z);
}

LP_INLINE lp_vec3_lanes lp_into_frame(lp_frame_lanes frame, lp_vec3_lanes a) {
    return (lp_vec3_lanes){lp_dot(frame.x, a), lp_dot(frame.y, a), lp_dot(frame.z, a)};
}

/* Some right-handed frame with this unit z (Duff et al. 2017). */
LP_INLINE lp_frame_lanes lp_frame_around(lp_vec3_lanes z) {
    const lp_floats sign = lp_sign(z.z);
    const lp_floats factor = -1 / (sign + z.z);
    const lp_floats shear = z.x * z.y * factor;
    return (lp_frame_lanes){
        {1 + sign * z.x * z.x * factor, sign * shear, -sign * z.x}, {shear, sign + z.y * z.y * factor, -z.y}, z};
}

/* The frame with this unit z whose x is level and whose y climbs. If z is vertical, x is east. */
LP_INLINE lp_frame_lanes lp_upright_frame(lp_vec3_lanes z, lp_vec3_lanes up) {
    const lp_vec3_lanes level = lp_cross(up, z);
    const lp_vec3_lanes east = lp_reject(lp_spread3((lp_float3){1, 0, 0}), z);
    const lp_vec3_lanes x = lp_normalize(lp_select3(lp_length_squared(level) > 1e-8F, level, east));
    return (lp_frame_lanes){x, lp_cross(z, x), z};
}
