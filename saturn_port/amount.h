/* Amounts of light, and the counts of all that did not fit. */
#pragma once

#include "vector.h"

/* Q32.30 in 64 bits, and never negative: lux or cd/m2, times the scene's exposure. The sun's disc is 2^30 times as
 * bright as a lamp-lit wall, so 32 bits could not hold both. */
typedef int64_t sp_amount;

#define SP_MOST_AMOUNT (((sp_amount)1 << 62) - 1)

enum {
    SP_NEAR_BITS = 10,
    SP_NEAR = 1 << SP_NEAR_BITS /* 1/64, as an sp_fixed: an intensity is the illuminance at this distance */
};

typedef struct sp_rgb {
    sp_unit r, g, b; /* linear, from 0 to 1 */
} sp_rgb;

typedef struct sp_rgb_amount {
    sp_amount r, g, b;
} sp_rgb_amount;

#define SP_WHITE ((sp_rgb){SP_ONE, SP_ONE, SP_ONE})

/* The only operations that can saturate. */
typedef enum sp_operation {
    SP_RAY_ORIGIN, /* a camera ray or a sensor is outside the world */
    SP_FALLOFF,    /* a light is too close */
    SP_LIGHT_GAIN, /* a sample of a sphere or of the sky weighs too much */
    SP_LIGHT_SUM,
    SP_OPERATION_COUNT
} sp_operation;

/* Each CPU keeps its own. */
typedef struct sp_overflows {
    uint32_t counts[SP_OPERATION_COUNT];
} sp_overflows;

/* Within 0.5 of a step. */
static inline sp_rgb sp_filter(sp_rgb a, sp_rgb b) {
    return (sp_rgb){sp_scale(a.r, b.r), sp_scale(a.g, b.g), sp_scale(a.b, b.b)};
}

/* Within 0.5 of a step. */
static inline sp_rgb_amount sp_tint(sp_amount amount, sp_rgb color) {
    return (sp_rgb_amount){sp_scale_wide(amount, color.r), sp_scale_wide(amount, color.g),
                           sp_scale_wide(amount, color.b)};
}

static inline bool sp_is_dark(sp_rgb_amount light) {
    return light.r == 0 && light.g == 0 && light.b == 0;
}

/* Exact, or saturated. */
void sp_accumulate(sp_rgb_amount *sum, sp_rgb_amount light, sp_overflows *overflows);

/* amount * 2^bits. Exact, or saturated. */
sp_amount sp_amplify(sp_amount amount, int bits, sp_overflows *overflows);

/* The inverse square law, at a distance above 0. Within 2e-8 of the result and a step, or saturated; nearer than
 * SP_NEAR, that step is 2 (SP_NEAR / distance)^2. */
sp_amount sp_fall_off(sp_amount intensity, sp_root distance, sp_overflows *overflows);
