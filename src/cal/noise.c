#include "cal/noise.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    OCTAVES = 10
};

/* A cube of the unit lattice, and a point in it. */
typedef struct cell {
    uint64_t key;
    double within[3];
} cell;

/* What a step along each axis adds to a lattice point's key. */
static const uint64_t STRIDES[3] = {0x9E3779B97F4A7C15U, 0xC2B2AE3D27D4EB4FU, 0x165667B19E3779F9U};

/* SplitMix64's finaliser. */
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static double to_unit(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

static cell find_cell(const double point[3], double frequency) {
    cell found = {.key = STRIDES[0] >> 1};
    for (int axis = 0; axis < 3; axis++) {
        const double at = point[axis] * frequency;
        const int64_t whole = fabs(at) < 0x1p62 ? (int64_t)at - ((double)(int64_t)at > at) : 0;
        found.key += (uint64_t)whole * STRIDES[axis];
        found.within[axis] = fabs(at) < 0x1p62 ? at - (double)whole : at - at;
    }
    return found;
}

static uint64_t hash_corner(const cell *cube, unsigned corner) {
    return scramble(cube->key + (corner & 1) * STRIDES[0] + (corner >> 1 & 1) * STRIDES[1] +
                    (corner >> 2) * STRIDES[2]);
}

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static double blend(const double corners[8], const double shares[3]) {
    return mix(mix(mix(corners[0], corners[1], shares[0]), mix(corners[2], corners[3], shares[0]), shares[1]),
               mix(mix(corners[4], corners[5], shares[0]), mix(corners[6], corners[7], shares[0]), shares[1]),
               shares[2]);
}

double lp_cal_rand(double x) {
    const double unsigned_zero = x == 0 ? 0 : x;
    uint64_t bits;
    memcpy(&bits, &unsigned_zero, sizeof bits);
    return to_unit(scramble(scramble(bits + STRIDES[0])));
}

double lp_cal_noise(double x, double y, double z, int axis) {
    static const double EDGES[12][3] = {{1, 1, 0},  {-1, 1, 0},  {1, -1, 0}, {-1, -1, 0}, {1, 0, 1},  {-1, 0, 1},
                                        {1, 0, -1}, {-1, 0, -1}, {0, 1, 1},  {0, -1, 1},  {0, 1, -1}, {0, -1, -1}};
    const cell cube = find_cell((double[]){x, y, z}, 1);
    const double *at = cube.within;
    double heights[8];
    double slopes[8];
    for (unsigned corner = 0; corner < 8; corner++) {
        const double *gradient = EDGES[(hash_corner(&cube, corner) >> 32) * 12 >> 32];
        heights[corner] = gradient[0] * (at[0] - (corner & 1)) + gradient[1] * (at[1] - (corner >> 1 & 1)) +
                          gradient[2] * (at[2] - (corner >> 2));
        slopes[corner] = gradient[axis < 0 ? 0 : axis];
    }
    double shares[3];
    for (int i = 0; i < 3; i++) {
        shares[i] = at[i] * at[i] * at[i] * (10 + at[i] * (6 * at[i] - 15));
    }
    if (axis < 0) {
        return blend(heights, shares);
    }
    /* The product rule: the corners' own slopes, and the change in their shares. */
    const double slope = blend(slopes, shares);
    const double bulge = at[axis] * (1 - at[axis]);
    shares[axis] = 1;
    const double far_side = blend(heights, shares);
    shares[axis] = 0;
    return slope + 30 * bulge * bulge * (far_side - blend(heights, shares));
}

double lp_cal_fractal_noise(double x, double y, double z) {
    double sum = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        const double frequency = 1 << octave;
        cell cube = find_cell((double[]){x, y, z}, frequency);
        cube.key += (uint64_t)octave << 59;
        double heights[8];
        for (unsigned corner = 0; corner < 8; corner++) {
            heights[corner] = 2 * to_unit(hash_corner(&cube, corner)) - 1;
        }
        sum += blend(heights, cube.within) / frequency;
    }
    return sum;
}
