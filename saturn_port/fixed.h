/* Fixed-point numbers, on the SH-2's arithmetic: a 32 x 32 -> 64 multiply and a saturating 64 / 32 divide.
 *
 * Error bounds are in steps: the last bit of the result's format. Nothing here is undefined or left to the compiler
 * for inputs in the stated ranges, so every machine gives the same bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int32_t sp_fixed; /* Q16.16: positions, lengths and texture coordinates */
typedef int32_t sp_unit;  /* Q2.30: directions, cosines, colours and other shares */
typedef int64_t sp_wide;  /* the exact product of two of those, or a sum of a few */
typedef int64_t sp_fine;  /* Q4.60, the product of two units: 1 - cos of a narrow cone */

enum {
    SP_FIXED_BITS = 16,
    SP_UNIT_BITS = 30,
    SP_FIXED_ONE = 1 << SP_FIXED_BITS,
    SP_ONE = 1 << SP_UNIT_BITS,
    SP_HALF = SP_ONE / 2
};

#define SP_FINE_ONE ((sp_fine)1 << 2 * SP_UNIT_BITS)

typedef struct sp_pair {
    int32_t x, y;
} sp_pair;

/* DMULS.L. Exact. */
static inline sp_wide sp_multiply(int32_t a, int32_t b) {
    return (sp_wide)a * b;
}

/* DMULU.L. Exact. */
static inline uint64_t sp_multiply_unsigned(uint32_t a, uint32_t b) {
    return (uint64_t)a * b;
}

/* The divider. Rounds towards zero; a quotient that does not fit, or a divisor of 0, gives the nearest limit.
 * Each CPU has its own, which an interrupt handler must leave alone. SP_NO_DIVIDER is for other SuperH chips. */
#if defined(__sh__) && !defined(SP_NO_DIVIDER)
typedef volatile struct { int32_t divisor, unused[3], high, low; } * sp_division;

static inline sp_division sp_start_division(sp_wide dividend, int32_t divisor) {
    const sp_division divider = (sp_division)0xFFFFFF00;
    divider->divisor = divisor;
    divider->high = (int32_t)(dividend >> 32);
    divider->low = (int32_t)dividend;
    return divider;
}

/* Waits for what is left of 39 cycles. For a divisor above 0, and with no other division in between. */
static inline int32_t sp_finish_division(sp_division divider) {
    return divider->low;
}
#else
typedef int32_t sp_division;

static inline sp_division sp_start_division(sp_wide dividend, int32_t divisor) {
    if (divisor == 0 || dividend == INT64_MIN) {
        return (dividend < 0) == (divisor < 0) ? INT32_MAX : INT32_MIN;
    }
    const sp_wide quotient = dividend / divisor;
    return quotient > INT32_MAX ? INT32_MAX : quotient < INT32_MIN ? INT32_MIN : (int32_t)quotient;
}

static inline int32_t sp_finish_division(sp_division quotient) {
    return quotient;
}
#endif

static inline int32_t sp_divide(sp_wide dividend, int32_t divisor) {
    const int32_t quotient = sp_finish_division(sp_start_division(dividend, divisor));
    /* The divider misses one overflow: negative numbers whose quotient is exactly 2^31. */
    return divisor < 0 && dividend < 0 && quotient < 0 ? INT32_MAX : quotient;
}

/* The SH-2 shifts only by constants, and multiplies in a few cycles. So there, a shift by a variable is a product. */
extern const uint32_t SP_POWERS_OF_TWO[32];

static inline uint32_t sp_power_of_two(int exponent) {
#ifdef __sh__
    return SP_POWERS_OF_TWO[exponent];
#else
    return (uint32_t)1 << exponent;
#endif
}

/* By 0 to 62 bits. */
static inline uint64_t sp_shift_left(uint64_t value, int bits) {
#ifdef __sh__
    const uint32_t factor = sp_power_of_two(bits & 31);
    const uint64_t low = sp_multiply_unsigned((uint32_t)value, factor);
    return bits < 32 ? low + ((uint64_t)((uint32_t)(value >> 32) * factor) << 32) : low << 32;
#else
    return value << bits;
#endif
}

/* By 1 to 63 bits. */
static inline uint64_t sp_shift_right(uint64_t value, int bits) {
#ifdef __sh__
    const uint32_t factor = sp_power_of_two(-bits & 31);
    const uint64_t high = sp_multiply_unsigned((uint32_t)(value >> 32), factor);
    return bits > 32 ? high >> 32 : high | sp_multiply_unsigned((uint32_t)value, factor) >> 32;
#else
    return value >> bits;
#endif
}

/* value / 2^bits, to the nearest and with halves going up. It compiles to one shift, but shifts no negative number.
 * On the SH-2 it is slow unless `bits` is a constant. */
static inline sp_wide sp_shift_down(sp_wide value, int bits) {
    const sp_wide raised = value + ((sp_wide)1 << bits >> 1);
    return raised < 0 ? ~(~raised >> bits) : raised >> bits;
}

/* Any format times a unit, as an exact product and back again. The result must fit. Within 0.5. */
static inline sp_wide sp_widen(int32_t value) {
    return sp_multiply(value, SP_ONE);
}

static inline int32_t sp_narrow(sp_wide product) {
#ifdef __sh__
    int32_t high = (int32_t)(product >> 32); /* through the carry bit, which needs no constant */
    uint32_t low = (uint32_t)product;
    __asm__("shll %1; rotcl %0; shll %1; rotcl %0; shll %1; movt %1; add %1,%0" : "+r"(high), "+r"(low) : : "t");
    return high;
#else
    return (int32_t)sp_shift_down(product, SP_UNIT_BITS);
#endif
}

static inline int32_t sp_scale(int32_t value, sp_unit share) {
    return sp_narrow(sp_multiply(value, share));
}

/* For a value from 0 to 2^62, and a share from 0 to just over 1. Within 0.5. */
static inline sp_wide sp_scale_wide(sp_wide value, sp_unit share) {
    const uint64_t high = sp_multiply_unsigned((uint32_t)(value >> 32), (uint32_t)share);
    const uint64_t low = sp_multiply_unsigned((uint32_t)value, (uint32_t)share);
    return (sp_wide)((high << (32 - SP_UNIT_BITS)) + ((low + SP_HALF) >> SP_UNIT_BITS));
}

/* For a share from 0 to 1. Within 0.5. */
static inline int32_t sp_mix(int32_t from, int32_t to, sp_unit share) {
    return sp_narrow(sp_multiply(from, SP_ONE - share) + sp_multiply(to, share));
}

/* Not for the most negative number. */
static inline int32_t sp_abs(int32_t value) {
    return value < 0 ? -value : value;
}

static inline sp_wide sp_abs_wide(sp_wide value) {
    return value < 0 ? -value : value;
}

static inline sp_wide sp_least(sp_wide a, sp_wide b) {
    return a < b ? a : b;
}

static inline sp_wide sp_greatest(sp_wide a, sp_wide b) {
    return a > b ? a : b;
}

/* How far `part` is from 0 to `whole`, in any one format: 0 up to the first, and 1 from the second. Within 2. */
sp_unit sp_ratio(sp_wide part, sp_wide whole);

/* A square root r, and its inverse with all its digits whatever the size: 1 / r = inverse / 2^exponent. */
typedef struct sp_root {
    int32_t value;   /* within 1 */
    sp_unit inverse; /* from 1/2 to 1; within 2 */
    int exponent;    /* from 0 to 30 */
} sp_root;

/* Of a product below 2^62 - 2^33, so the root has the format of its factors. All is 0 for one that is not above 0. */
sp_root sp_take_root(sp_wide square);

/* part / whole, for a part that is no larger. Within 5. */
static inline sp_unit sp_share_of(int32_t part, sp_root whole) {
    return sp_scale(part * (int32_t)sp_power_of_two(SP_UNIT_BITS - whole.exponent), whole.inverse);
}

/* The sine for a cosine, or the reverse. Within 1. */
static inline sp_unit sp_complement(sp_unit cosine) {
    return sp_take_root(SP_FINE_ONE - sp_multiply(cosine, cosine)).value;
}
