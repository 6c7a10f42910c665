/* Logarithms and exponentials on lanes. */
#pragma once

#include "base/lane_math.h"

#define LP_LN_2 0.69314718F

/* Within 1e-7 and a rounding, for a value above 1e-37. */
LP_INLINE lp_floats lp_log2(lp_floats value) {
    const lp_ints octave = ((lp_ints)value - 0x3F3504F3) >> 23; /* leaves a mantissa about 1 */
    const lp_floats mantissa = (lp_floats)((lp_bits)value - ((lp_bits)octave << 23));
    const lp_floats s = (mantissa - 1) / (mantissa + 1);
    const lp_floats s2 = s * s;
    return lp_to_floats(octave) + s * (2.88539008F + s2 * (0.96179669F + s2 * (0.57707802F + s2 * 0.41219858F)));
}

/* Within 4e-7 of itself, from -126 to 127 octaves. */
LP_INLINE lp_floats lp_exp2(lp_floats octaves) {
    const lp_ints whole = lp_truncate(octaves + 127.5F);
    const lp_floats x = (octaves - lp_to_floats(whole - 127)) * LP_LN_2;
    const lp_floats x2 = x * x;
    const lp_floats series = 1 + x + x2 * (0.5F + x * (1 / 6.F) + x2 * (1 / 24.F + x * (1 / 120.F) + x2 * (1 / 720.F)));
    return series * (lp_floats)((lp_bits)whole << 23);
}

/* e to the minus `rate`: 0 from a rate of 60, and for what is not a number. */
LP_INLINE lp_floats lp_decay(lp_floats rate) {
    return lp_keep(rate < 60, lp_exp2(lp_clamp(rate, -60, 60) * (-1 / LP_LN_2)));
}
