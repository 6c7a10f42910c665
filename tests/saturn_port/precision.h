/* The port's numbers as doubles, and seeded inputs of every size. */
#pragma once

#include "saturn_port/render.h"
#include "support/support.h"

enum {
    TRIALS = 100000
};

static uint64_t seed = 1;

static inline double between(double low, double high) {
    return random_between(&seed, low, high);
}

/* From 1 to 2^bits, even in the logarithm, with every bit in use. */
static inline int64_t any_size(double bits) {
    const int64_t rough = (int64_t)exp2(between(0, bits));
    return rough > (int64_t)1 << 50 ? rough ^ (int64_t)between(0, 0x1p14) : rough;
}

static inline int32_t any_int(void) {
    return (int32_t)(between(0, 1) < 0.5 ? any_size(31) : -any_size(31));
}

static inline sp_unit any_share(void) {
    return (sp_unit)between(0, SP_ONE + 1.0);
}

static inline sp_vector held(lp_vec3 a, double steps) {
    return (sp_vector){(int32_t)lrint(a.x * steps), (int32_t)lrint(a.y * steps), (int32_t)lrint(a.z * steps)};
}

static inline lp_vec3 in_steps(sp_vector a) {
    return (lp_vec3){a.x, a.y, a.z};
}

static inline lp_vec3 exact(sp_direction a) {
    return lp_vec3_normalize(in_steps(a));
}

static inline sp_direction any_direction(void) {
    return held(random_direction(&seed), SP_ONE);
}

static inline sp_point any_point(double limit) {
    return held((lp_vec3){between(-1, 1), between(-1, 1), between(-1, 1)}, limit);
}

static inline sp_pair any_pair(void) {
    return (sp_pair){(sp_unit)between(1, SP_ONE), (sp_unit)between(1, SP_ONE)};
}

static inline lp_frame any_frame(void) {
    const lp_vec3 z = random_direction(&seed);
    const lp_vec3 x = lp_vec3_normalize(lp_vec3_cross(random_direction(&seed), z));
    return (lp_frame){x, lp_vec3_cross(z, x), z};
}

static inline sp_frame held_frame(lp_frame frame) {
    return (sp_frame){held(frame.x, SP_ONE), held(frame.y, SP_ONE), held(frame.z, SP_ONE)};
}

/* The worst component's error, in steps. */
static inline double error_of(sp_vector got, lp_vec3 expected, double steps) {
    return fmax(fmax(fabs(got.x - expected.x * steps), fabs(got.y - expected.y * steps)),
                fabs(got.z - expected.z * steps));
}

#define assert_vector(got, expected, steps, bound) assert_near(error_of(got, expected, steps), 0, bound)
