/* Several numbers worked on at once. Code that includes this is compiled once per CPU level, at that level's width,
 * and this is the only file that knows the instruction set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512DQ__)
#include <immintrin.h>
#define LP_LANE_COUNT 16
#define LP_X86(operation) _mm512_##operation##_ps
#elif defined(__AVX2__)
#include <immintrin.h>
#define LP_LANE_COUNT 8
#define LP_X86(operation) _mm256_##operation##_ps
#elif defined(__SSE2__)
#include <emmintrin.h>
#define LP_LANE_COUNT 4
#define LP_X86(operation) _mm_##operation##_ps
#else
#define LP_LANE_COUNT 4
#endif

/* Follows a declaration, and gives each level's copy its own name in the linker. */
#define LP_PER_LEVEL(name) __asm__(#name "_" LP_LEVEL_NAME)
#define LP_INLINE static inline __attribute__((always_inline))

typedef float lp_floats __attribute__((vector_size(4 * LP_LANE_COUNT)));
typedef int32_t lp_ints __attribute__((vector_size(4 * LP_LANE_COUNT)));
typedef uint32_t lp_bits __attribute__((vector_size(4 * LP_LANE_COUNT)));
typedef lp_ints lp_mask; /* all ones or all zeros, as comparisons give */

LP_INLINE lp_floats lp_spread(float value) {
    return value - (lp_floats){0};
}

LP_INLINE lp_ints lp_spread_int(int32_t value) {
    return value - (lp_ints){0};
}

LP_INLINE lp_ints lp_lane_numbers(void) {
    static const int32_t COUNTING[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    lp_ints numbers;
    memcpy(&numbers, COUNTING, sizeof numbers);
    return numbers;
}

LP_INLINE lp_floats lp_to_floats(lp_ints value) {
    return __builtin_convertvector(value, lp_floats);
}

LP_INLINE lp_ints lp_truncate(lp_floats value) {
    return __builtin_convertvector(value, lp_ints);
}

LP_INLINE lp_ints lp_select_ints(lp_mask mask, lp_ints if_set, lp_ints otherwise) {
#if LP_LANE_COUNT == 8
    return (lp_ints)_mm256_blendv_ps((lp_floats)otherwise, (lp_floats)if_set, (lp_floats)mask);
#else
    return (mask & if_set) | (~mask & otherwise);
#endif
}

LP_INLINE lp_floats lp_select(lp_mask mask, lp_floats if_set, lp_floats otherwise) {
    return (lp_floats)lp_select_ints(mask, (lp_ints)if_set, (lp_ints)otherwise);
}

/* Zero elsewhere, even where the value is not a number. */
LP_INLINE lp_floats lp_keep(lp_mask mask, lp_floats value) {
    return (lp_floats)(mask & (lp_ints)value);
}

/* Lane 0 is the lowest bit. */
LP_INLINE unsigned lp_mask_bits(lp_mask mask) {
#if LP_LANE_COUNT == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(LP_X86)
    return (unsigned)LP_X86(movemask)((lp_floats)mask);
#else
    const lp_ints bits = mask & (lp_ints){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

LP_INLINE bool lp_any(lp_mask mask) {
    return lp_mask_bits(mask) != 0;
}

/* The first lane that is set, or LP_LANE_COUNT. */
LP_INLINE int lp_first_lane(unsigned bits) {
    return __builtin_ctz(bits | 1U << LP_LANE_COUNT);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared here
#define LP_FOR_EACH_BIT(lane, bits)                                                                                    \
    for (int lane##_bits = (int)(bits), lane = lp_first_lane((unsigned)lane##_bits); lane##_bits;                      \
         lane##_bits &= lane##_bits - 1, lane = lp_first_lane((unsigned)lane##_bits))
// NOLINTEND(bugprone-macro-parentheses)
#define LP_FOR_EACH_LANE(lane, mask) LP_FOR_EACH_BIT(lane, lp_mask_bits(mask))

LP_INLINE lp_ints lp_select_by_bits(unsigned bits, lp_ints if_set, lp_ints otherwise) {
#if LP_LANE_COUNT == 16
    return (lp_ints)_mm512_mask_blend_epi32((__mmask16)bits, (__m512i)otherwise, (__m512i)if_set);
#else
    return lp_select_ints((lp_spread_int((int32_t)bits) & 1 << lp_lane_numbers()) != 0, if_set, otherwise);
#endif
}

/* The bits of a <= b, without the detour through a mask. */
LP_INLINE unsigned lp_at_most(lp_floats a, lp_floats b) {
#if LP_LANE_COUNT == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#else
    return lp_mask_bits(a <= b);
#endif
}

/* Any 32-bit values, at any alignment. */
LP_INLINE lp_ints lp_load_ints(const void *from) {
    lp_ints values;
    memcpy(&values, from, sizeof values);
    return values;
}

LP_INLINE lp_floats lp_load_floats(const float *from) {
    return (lp_floats)lp_load_ints(from);
}

LP_INLINE void lp_store_ints(void *to, lp_ints values) {
    memcpy(to, &values, sizeof values);
}

/* Moves the lanes whose bits are set to the front, in order. What follows them is arbitrary. */
LP_INLINE lp_ints lp_pack_lanes(unsigned bits, lp_ints values) {
#if LP_LANE_COUNT == 16
    return (lp_ints)_mm512_mask_compress_epi32((__m512i)values, (__mmask16)bits, (__m512i)values);
#else
    /* For four bits, the numbers of those that are set, a byte each. */
    static const uint32_t ORDERS[16] = {0, 0,     1,     0x100,   2,     0x200,   0x201,   0x20100,
                                        3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100};
    const uint32_t order = ORDERS[bits & 15];
#if LP_LANE_COUNT == 8
    const uint64_t orders = order | (uint64_t)(ORDERS[bits >> 4] + 0x04040404U) << 8 * __builtin_popcount(bits & 15);
    return (lp_ints)_mm256_permutevar8x32_epi32((__m256i)values,
                                                _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)orders)));
#else
    return (lp_ints){values[order & 3], values[order >> 8 & 3], values[order >> 16 & 3], values[order >> 24]};
#endif
#endif
}

LP_INLINE int lp_count_bits(unsigned bits) {
#if LP_LANE_COUNT > 4
    return __builtin_popcount(bits);
#else
    return (int)(0x4332322132212110U >> 4 * bits & 15);
#endif
}

/* Takes from `remaining` the lanes that share the first one's key, so that a loop visits each distinct key once. */
LP_INLINE bool lp_take_group(lp_ints keys, lp_mask *remaining, int *key, lp_mask *group) {
    const unsigned bits = lp_mask_bits(*remaining);
    if (!bits) {
        return false;
    }
    *key = keys[lp_first_lane(bits)];
    *group = *remaining & (keys == *key);
    *remaining &= ~*group;
    return true;
}

/* Both give `b` where either is not a number. */
LP_INLINE lp_floats lp_min(lp_floats a, lp_floats b) {
#ifdef LP_X86
    return LP_X86(min)(a, b);
#else
    return lp_select(a < b, a, b);
#endif
}

LP_INLINE lp_floats lp_max(lp_floats a, lp_floats b) {
#ifdef LP_X86
    return LP_X86(max)(a, b);
#else
    return lp_select(a > b, a, b);
#endif
}

LP_INLINE lp_floats lp_sqrt(lp_floats value) {
#ifdef LP_X86
    return LP_X86(sqrt)(value);
#else
    return (lp_floats){__builtin_sqrtf(value[0]), __builtin_sqrtf(value[1]), __builtin_sqrtf(value[2]),
                       __builtin_sqrtf(value[3])};
#endif
}

/* Within each four lanes. */
LP_INLINE void lp_transpose4(const lp_floats rows[4], lp_floats columns[4]) {
#ifdef LP_X86
    const lp_floats low[2] = {LP_X86(unpacklo)(rows[0], rows[1]), LP_X86(unpacklo)(rows[2], rows[3])};
    const lp_floats high[2] = {LP_X86(unpackhi)(rows[0], rows[1]), LP_X86(unpackhi)(rows[2], rows[3])};
    columns[0] = LP_X86(shuffle)(low[0], low[1], 0x44);
    columns[1] = LP_X86(shuffle)(low[0], low[1], 0xEE);
    columns[2] = LP_X86(shuffle)(high[0], high[1], 0x44);
    columns[3] = LP_X86(shuffle)(high[0], high[1], 0xEE);
#else
    for (int i = 0; i < 4; i++) {
        columns[i] = (lp_floats){rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
    }
#endif
}

/* The least of each lane and those a multiple of four away. */
LP_INLINE lp_floats lp_fold_to_four(lp_floats values) {
#if LP_LANE_COUNT == 16
    values = lp_min(values, _mm512_shuffle_f32x4(values, values, 0x4E));
    return lp_min(values, _mm512_shuffle_f32x4(values, values, 0xB1));
#elif LP_LANE_COUNT == 8
    return lp_min(values, _mm256_permute2f128_ps(values, values, 1));
#else
    return values;
#endif
}

/* The least lane of each of four rows of numbers. */
LP_INLINE void lp_least_lanes4(const lp_floats rows[4], float least[4]) {
    lp_floats columns[4];
    lp_transpose4(rows, columns);
    const lp_floats folded = lp_fold_to_four(lp_min(lp_min(columns[0], columns[1]), lp_min(columns[2], columns[3])));
    memcpy(least, &folded, 4 * sizeof least[0]);
}

/* The least of some numbers, in every lane. */
LP_INLINE lp_floats lp_spread_least(lp_floats values) {
    values = lp_fold_to_four(values);
#ifdef LP_X86
    values = lp_min(values, LP_X86(shuffle)(values, values, 0x4E));
    return lp_min(values, LP_X86(shuffle)(values, values, 0xB1));
#else
    values = lp_min(values, (lp_floats){values[2], values[3], values[0], values[1]});
    return lp_min(values, (lp_floats){values[1], values[0], values[3], values[2]});
#endif
}

/* Loads four neighbouring 32-bit values from `index` x `stride` bytes into the table, for each lane. Whole loads and a
 * transposition beat four hardware gathers. */
LP_INLINE void lp_gather4(const void *table, size_t stride, lp_ints index, lp_floats columns[4]) {
    typedef float row __attribute__((vector_size(16), aligned(4), may_alias));
#define LP_ROW(lane) (*(const row *)((const char *)table + stride * (uint32_t)index[lane]))
#if LP_LANE_COUNT == 16
    lp_floats rows[4];
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(LP_ROW(i + 4), LP_ROW(i))),
                                     _mm256_set_m128(LP_ROW(i + 12), LP_ROW(i + 8)), 1);
    }
#elif LP_LANE_COUNT == 8
    const lp_floats rows[4] = {_mm256_set_m128(LP_ROW(4), LP_ROW(0)), _mm256_set_m128(LP_ROW(5), LP_ROW(1)),
                               _mm256_set_m128(LP_ROW(6), LP_ROW(2)), _mm256_set_m128(LP_ROW(7), LP_ROW(3))};
#else
    const lp_floats rows[4] = {LP_ROW(0), LP_ROW(1), LP_ROW(2), LP_ROW(3)};
#endif
#undef LP_ROW
    lp_transpose4(rows, columns);
}

#if LP_LANE_COUNT > 4
/* Within each 16 bytes, takes the bytes of `table` that `indices` name. */
LP_INLINE lp_bits lp_shuffle_bytes(lp_bits table, lp_bits indices) {
#if LP_LANE_COUNT == 16
    return (lp_bits)_mm512_shuffle_epi8((__m512i)table, (__m512i)indices);
#else
    return (lp_bits)_mm256_shuffle_epi8((__m256i)table, (__m256i)indices);
#endif
}
#endif

LP_INLINE lp_bits lp_reverse_bits(lp_bits bits) {
#if LP_LANE_COUNT > 4
    const lp_bits word = (lp_bits)lp_lane_numbers() & 3;
    const lp_bits reversed_nibbles = 0x0C040800U + (word >> 1 | (word & 1) << 1) * 0x01010101U;
    bits = lp_shuffle_bytes(bits, 0x00010203U + word * 0x04040404U);
    return lp_shuffle_bytes(reversed_nibbles, bits & 0x0F0F0F0FU) << 4 |
           lp_shuffle_bytes(reversed_nibbles, bits >> 4 & 0x0F0F0F0FU);
#else
    bits = bits << 16 | bits >> 16;
    bits = (bits & 0x00FF00FFU) << 8 | (bits >> 8 & 0x00FF00FFU);
    bits = (bits & 0x0F0F0F0FU) << 4 | (bits >> 4 & 0x0F0F0F0FU);
    bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
    return (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
#endif
}
