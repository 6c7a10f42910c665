/* Repeatable randomness, with the ranges and the character of Radiance's but not its values. It has no branches and no
 * tables, and its loops are unrolled, so that a loop over a packet can use vectors. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#define LP_CAL_INLINE static inline __attribute__((always_inline))

/* What a step along each axis adds to a lattice point's key. */
static const uint32_t LP_CAL_STRIDES[3] = {0x9E3779B1U, 0x85EBCA77U, 0xC2B2AE3DU};

/* A cube of the unit lattice, and a point in it. */
typedef struct lp_cal_cell {
    uint32_t key;
    double x, y, z;
} lp_cal_cell;

/* A hash of x, uniform in [0, 1): SplitMix64's finaliser, twice. */
LP_CAL_INLINE double lp_cal_rand(double x) {
    const double unsigned_zero = x + 0.0;
    uint64_t bits;
    memcpy(&bits, &unsigned_zero, sizeof bits);
    for (int round = 0; round < 2; round++) {
        bits += 0x9E3779B97F4A7C15U;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
        bits ^= bits >> 31;
    }
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* The low 32 bits of a whole number, and something harmless for any other. */
LP_CAL_INLINE uint32_t lp_cal_low_bits(double whole) {
    const double shifted = whole + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (uint32_t)bits;
}

LP_CAL_INLINE lp_cal_cell lp_cal_find_cell(double x, double y, double z, uint32_t seed) {
    const uint32_t key = seed + lp_cal_low_bits(floor(x)) * LP_CAL_STRIDES[0] +
                         lp_cal_low_bits(floor(y)) * LP_CAL_STRIDES[1] + lp_cal_low_bits(floor(z)) * LP_CAL_STRIDES[2];
    return (lp_cal_cell){key, x - floor(x), y - floor(y), z - floor(z)};
}

/* MurmurHash3's finaliser. */
LP_CAL_INLINE uint32_t lp_cal_hash_corner(uint32_t key, unsigned corner) {
    key += (corner & 1) * LP_CAL_STRIDES[0] + (corner >> 1 & 1) * LP_CAL_STRIDES[1] + (corner >> 2) * LP_CAL_STRIDES[2];
    key = (key ^ key >> 16) * 0x85EBCA6BU;
    key = (key ^ key >> 13) * 0xC2B2AE35U;
    return key ^ key >> 16;
}

/* A corner's share along one axis, when the far side has `share`. */
LP_CAL_INLINE double lp_cal_side_share(unsigned is_far, double share) {
    return is_far ? share : 1 - share;
}

LP_CAL_INLINE double lp_cal_ease(double t) {
    return t * t * t * (10 + t * (6 * t - 15));
}

/* Perlin's gradient noise (2002): smooth, about -1 to 1, and 0 at whole coordinates. With an axis of 0 to 2, its slope
 * along that axis. */
LP_CAL_INLINE double lp_cal_noise(double x, double y, double z, int axis) {
    const lp_cal_cell cell = lp_cal_find_cell(x, y, z, 0x27D4EB2FU);
    double sum = 0;
#pragma GCC unroll 8
    for (unsigned corner = 0; corner < 8; corner++) {
        /* The gradient points to one of a cube's twelve edges. */
        const uint32_t hash = lp_cal_hash_corner(cell.key, corner);
        const uint32_t kept_axes = 7 ^ 1U << ((hash >> 8) * 3 >> 24);
        double height = 0;
        double slope = 0;
        double share = 1;
        double share_slope = 1;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            const unsigned is_far = corner >> i & 1;
            const double within = i == 0 ? cell.x : i == 1 ? cell.y : cell.z;
            const double gradient = (int)(kept_axes >> i & 1) - (int)((kept_axes & hash) >> i & 1) * 2;
            const double side = lp_cal_side_share(is_far, lp_cal_ease(within));
            const double bulge = within * (1 - within);
            height += gradient * (within - is_far);
            slope = i == axis ? gradient : slope;
            share *= side;
            share_slope *= i == axis ? (is_far ? 30 : -30) * bulge * bulge : side;
        }
        sum += axis < 0 ? share * height : share * slope + share_slope * height;
    }
    return sum;
}

/* Rough at every scale from 1 down to a 500th, with a standard deviation of 0.36. */
LP_CAL_INLINE double lp_cal_fractal_noise(double x, double y, double z) {
    double sum = 0;
#pragma GCC unroll 10
    for (unsigned octave = 0; octave < 10; octave++) {
        const double frequency = 1U << octave;
        const lp_cal_cell cell =
            lp_cal_find_cell(x * frequency, y * frequency, z * frequency, (octave + 1) * 0x165667B1U);
#pragma GCC unroll 8
        for (unsigned corner = 0; corner < 8; corner++) {
            const double share = lp_cal_side_share(corner & 1, cell.x) * lp_cal_side_share(corner & 2, cell.y) *
                                 lp_cal_side_share(corner & 4, cell.z);
            sum += share * (int32_t)lp_cal_hash_corner(cell.key, corner) * (0x1p-31 / frequency);
        }
    }
    return sum;
}
