/* The arithmetic of the language, and where it fails. Written once, for one ray and for loops over a packet. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "cal/noise.h"

/* As pow, which for vectors is slow unless every base is positive. */
LP_CAL_INLINE double lp_cal_power(double base, double exponent) {
    const double size = pow(fabs(base) + (base == 0), exponent);
    const double odd_part = exponent - 2 * floor(exponent / 2);
    const double for_negative = odd_part == 0 ? 1 : odd_part == 1 ? -1 : NAN;
    const double for_zero = exponent > 0 ? 0 : exponent == 0 ? 1 : INFINITY;
    return size * (base < 0 ? for_negative : base == 0 ? for_zero : 1);
}

/* X(operation, built-in function's name, operands, result for a b c, what a fault in it is called) */
#define LP_CAL_OPERATIONS(X)                                                                                           \
    X(ADD, NULL, 2, a + b, NULL)                                                                                       \
    X(SUBTRACT, NULL, 2, a - b, NULL)                                                                                  \
    X(MULTIPLY, NULL, 2, (a) * (b), NULL)                                                                              \
    X(NEGATE, NULL, 1, -a, NULL)                                                                                       \
    X(MAGNITUDE, NULL, 1, fabs(a), NULL)                                                                               \
    X(DIVIDE, NULL, 2, a / b, "division by zero")                                                                      \
    X(POWER, NULL, 2, lp_cal_power(a, b), "a power that is undefined, too large or too small")                         \
    X(SQUARE, NULL, 1, (a) * (a), "a power that is undefined, too large or too small")                                 \
    X(MIN, "min", 2, a < b ? a : b, "min of an infinite number")                                                       \
    X(MAX, "max", 2, a > b ? a : b, "max of an infinite number")                                                       \
    X(SQRT, "sqrt", 1, sqrt(a), "the square root of a negative number")                                                \
    X(SIN, "sin", 1, sin(a), "sin of an infinite number")                                                              \
    X(COS, "cos", 1, cos(a), "cos of an infinite number")                                                              \
    X(TAN, "tan", 1, tan(a), "tan of an infinite number")                                                              \
    X(ASIN, "asin", 1, asin(a), "asin of a number outside -1 to 1")                                                    \
    X(ACOS, "acos", 1, acos(a), "acos of a number outside -1 to 1")                                                    \
    X(ATAN, "atan", 1, atan(a), "atan of what is not a number")                                                        \
    X(ATAN2, "atan2", 2, atan2(a, b), "atan2 of what is not a number")                                                 \
    X(EXP, "exp", 1, exp(a), "exp of a number outside -745 to 709")                                                    \
    X(LOG, "log", 1, log(a), "log of a number that is not positive")                                                   \
    X(LOG10, "log10", 1, log10(a), "log10 of a number that is not positive")                                           \
    X(FLOOR, "floor", 1, floor(a), "floor of an infinite number")                                                      \
    X(CEIL, "ceil", 1, ceil(a), "ceil of an infinite number")                                                          \
    X(ERF, "erf", 1, erf(a), "erf of what is not a number")                                                            \
    X(ERFC, "erfc", 1, erfc(a), "erfc of what is not a number")                                                        \
    X(RAND, "rand", 1, lp_cal_rand(a), "rand of an infinite number")                                                   \
    X(NOISE, "noise3", 3, lp_cal_noise(a, b, c, -1), "noise at an infinite place")                                     \
    X(NOISE_X, "noise3x", 3, lp_cal_noise(a, b, c, 0), "noise at an infinite place")                                   \
    X(NOISE_Y, "noise3y", 3, lp_cal_noise(a, b, c, 1), "noise at an infinite place")                                   \
    X(NOISE_Z, "noise3z", 3, lp_cal_noise(a, b, c, 2), "noise at an infinite place")                                   \
    X(FRACTAL, "fnoise3", 3, lp_cal_fractal_noise(a, b, c), "noise at an infinite place")                              \
    X(IF, "if", 3, a > 0 ? b : c, "if of an infinite number")

typedef enum lp_cal_operation {
#define X(operation, ...) LP_CAL_##operation,
    LP_CAL_OPERATIONS(X)
#undef X
    /* These need more than their operands. */
    LP_CAL_SELECT,
    LP_CAL_ARG,
    LP_CAL_LOAD,
    LP_CAL_OPERATION_COUNT
} lp_cal_operation;

typedef struct lp_cal_operation_facts {
    const char *name;
    int operand_count;
    const char *fault; /* null if it has none */
} lp_cal_operation_facts;

static const lp_cal_operation_facts LP_CAL_FACTS[LP_CAL_OPERATION_COUNT] = {
    [LP_CAL_SELECT] = {"select", 1, "select with an index past its list"},
    [LP_CAL_ARG] = {"arg", 1, NULL},
#define X(operation, name, operand_count, result, fault) [LP_CAL_##operation] = {name, operand_count, fault},
    LP_CAL_OPERATIONS(X)
#undef X
};

LP_CAL_INLINE double lp_cal_compute(lp_cal_operation operation, double a, double b, double c) {
    switch (operation) {
#define X(operation, name, operand_count, result, fault)                                                               \
    case LP_CAL_##operation:                                                                                           \
        return result;
        LP_CAL_OPERATIONS(X)
#undef X
    default:
        return NAN;
    }
}

/* Radiance 6.0.2 counts an underflow to zero among them. Without branches, so that loops of it use vectors. */
LP_CAL_INLINE bool lp_cal_is_fault(lp_cal_operation operation, double a, double b, double result) {
    const bool can_underflow = operation == LP_CAL_EXP || operation == LP_CAL_POWER || operation == LP_CAL_SQUARE;
    if (operation == LP_CAL_DIVIDE) {
        return b == 0;
    }
    const bool is_unbounded = !(fabs(result) <= DBL_MAX);
    return LP_CAL_FACTS[operation].fault && (is_unbounded | (can_underflow & (result == 0) & (a != 0)));
}

/* What select and arg make of a number: 1 to `count` for an item, 0 for the count itself, or else -1. */
static inline int lp_cal_index(double number, int count) {
    return number >= -0.5 && number + 0.5 < count + 1.0 ? (int)(number + 0.5) : -1;
}
