/* Sample points as a pure function of (key, sample, dimension), in integers alone.
 *
 * Each dimension is the two-dimensional Sobol sequence under its own Owen scrambling and shuffling (Burley 2020). A
 * point is uniform on its own, and the first 2^k points of a key are evenly spread. */
#pragma once

#include "base/lane_math.h"

typedef struct lp_sequence_lanes {
    lp_bits key;             /* one scrambling: a pixel's, or one of a sensor's */
    lp_bits reversed_sample; /* the sample's number, highest bit first */
} lp_sequence_lanes;

/* A permutation in which each bit depends on all others (Wellons' constants). */
LP_INLINE lp_bits lp_hash(lp_bits bits) {
    bits = (bits ^ bits >> 16) * 0x21F0AAADU;
    bits = (bits ^ bits >> 15) * 0x735A2D97U;
    return bits ^ bits >> 15;
}

/* A key for `part` of `whole`, such as a pixel of a seed. */
LP_INLINE lp_bits lp_derive_key(lp_bits whole, lp_bits part) {
    return lp_hash(lp_hash(whole + 0x9E3779B9U) ^ lp_hash(part));
}

LP_INLINE lp_sequence_lanes lp_start_sequence(lp_bits key, lp_ints sample) {
    return (lp_sequence_lanes){key, lp_reverse_bits((lp_bits)sample)};
}

/* Flips each bit by a hash of those below it (Laine and Karras, with Vegdahl's constants), then reverses them. */
LP_INLINE lp_bits lp_scramble(lp_bits bits, lp_bits seed) {
    bits ^= bits * 0x3D20ADEAU;
    bits = (bits + seed) * (seed >> 16 | 1);
    bits ^= bits * 0x05526C56U;
    return lp_reverse_bits(bits ^ bits * 0x53A22864U);
}

/* Strictly between 0 and 1. */
LP_INLINE lp_floats lp_to_fraction(lp_bits bits) {
    return lp_to_floats((lp_ints)(bits >> 8 | 1)) * 0x1p-24F;
}

LP_INLINE lp_bits lp_dimension_seed(lp_sequence_lanes sequence, uint32_t dimension) {
    return sequence.key + 3 * dimension * 0x9E3779B9U;
}

LP_INLINE lp_bits lp_shuffled_index(lp_sequence_lanes sequence, uint32_t dimension) {
    return lp_scramble(sequence.reversed_sample, lp_hash(lp_dimension_seed(sequence, dimension)));
}

LP_INLINE lp_vec2_lanes lp_sobol_point(lp_bits index, lp_bits seed) {
    /* Sobol's second generator matrix is Pascal's triangle modulo 2. */
    lp_bits second = index ^ index >> 16;
    second ^= second >> 8 & 0x00FF00FFU;
    second ^= second >> 4 & 0x0F0F0F0FU;
    second ^= second >> 2 & 0x33333333U;
    second ^= second >> 1 & 0x55555555U;
    return (lp_vec2_lanes){lp_to_fraction(lp_scramble(index, lp_hash(seed + 0x9E3779B9U))),
                           lp_to_fraction(lp_scramble(second, lp_hash(seed + 2 * 0x9E3779B9U)))};
}

LP_INLINE lp_vec2_lanes lp_draw_pair(lp_sequence_lanes sequence, uint32_t dimension) {
    return lp_sobol_point(lp_shuffled_index(sequence, dimension), lp_dimension_seed(sequence, dimension));
}

/* Each pair of bits, as a member of the field of four, times its generator; or times that squared. */
LP_INLINE lp_bits lp_turn_digits(lp_bits digits, bool is_twice) {
    const lp_bits low = digits & 0x55555555U;
    const lp_bits high = digits >> 1 & 0x55555555U;
    return is_twice ? low << 1 | (high ^ low) : (high ^ low) << 1 | high;
}

/* As even as any pair, and even in four dimensions together with dimension 0: in base 4, the two pairs are Faure's
 * sequence. */
LP_INLINE lp_vec2_lanes lp_draw_pair_with_first(lp_sequence_lanes sequence, uint32_t dimension) {
    lp_bits index = lp_shuffled_index(sequence, 0);
    index ^= lp_turn_digits(index >> 2 & 0x33333333U, false);
    index ^= lp_turn_digits(index >> 4 & 0x0F0F0F0FU, true);
    index ^= lp_turn_digits(index >> 8 & 0x00FF00FFU, false);
    index ^= lp_turn_digits(index >> 16, true);
    return lp_sobol_point(index, lp_dimension_seed(sequence, dimension));
}
