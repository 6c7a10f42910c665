#include "fixed.h"

const uint32_t SP_POWERS_OF_TWO[32] = {0x1,        0x2,        0x4,        0x8,       0x10,      0x20,      0x40,
                                       0x80,       0x100,      0x200,      0x400,     0x800,     0x1000,    0x2000,
                                       0x4000,     0x8000,     0x10000,    0x20000,   0x40000,   0x80000,   0x100000,
                                       0x200000,   0x400000,   0x800000,   0x1000000, 0x2000000, 0x4000000, 0x8000000,
                                       0x10000000, 0x20000000, 0x40000000, 0x80000000};

/* The place of the highest bit that is set. The SH-2 has no instruction for it. */
static int highest_bit(sp_wide positive) {
    const uint32_t high = (uint32_t)(positive >> 32);
    uint32_t bits = high ? high : (uint32_t)positive;
    bits |= bits >> 1;
    bits |= bits >> 2;
    bits |= bits >> 4;
    bits |= bits >> 8;
    bits |= bits >> 16;
    /* The multiplier is a de Bruijn sequence: each of the 32 runs of ones leaves different top bits. */
    static const uint8_t PLACES[32] = {0, 9,  1,  10, 13, 21, 2,  29, 11, 14, 16, 18, 22, 25, 3, 30,
                                       8, 12, 20, 28, 15, 17, 24, 7,  19, 27, 23, 6,  26, 5,  4, 31};
    return PLACES[bits * 0x07C4ACDDU >> 27] + (high ? 32 : 0);
}

sp_unit sp_ratio(sp_wide part, sp_wide whole) {
    if (part <= 0 || part >= whole) {
        return part <= 0 ? 0 : SP_ONE;
    }
    if (whole > INT32_MAX) {
        const int excess = highest_bit(whole) - 30;
        part = (sp_wide)sp_shift_right((uint64_t)part, excess);
        whole = (sp_wide)sp_shift_right((uint64_t)whole, excess);
    }
    return sp_divide(sp_widen((int32_t)part) + (uint32_t)whole / 2, (int32_t)whole);
}

/* For a Q2.30 number from 1 to 4, in Q1.31: a guess within 3%, then Newton's method, which needs no division. */
static uint32_t inverse_root(uint32_t square) {
    static const uint8_t GUESSES[24] = {248, 235, 223, 214, 205, 197, 190, 184, 178, 173, 168, 164,
                                        160, 156, 153, 149, 146, 143, 141, 138, 136, 133, 131, 129};
    uint32_t inverse = (uint32_t)GUESSES[(square >> 27) - 8] << 23;
    for (int i = 0; i < 3; i++) {
        const uint32_t root = (uint32_t)(sp_multiply_unsigned(square, inverse) >> 31);
        const uint32_t nearly_one = (uint32_t)(sp_multiply_unsigned(root, inverse) >> 31);
        inverse = (uint32_t)(sp_multiply_unsigned(inverse, 3U * SP_ONE - nearly_one) >> 31);
    }
    return inverse;
}

sp_root sp_take_root(sp_wide square) {
    if (square <= 0) {
        return (sp_root){0, 0, 0};
    }
    const int exponent = (int)((unsigned)highest_bit(square) / 2);
    const int spare_bits = SP_UNIT_BITS - exponent;
    const sp_fine scaled = (sp_fine)sp_shift_left((uint64_t)square, 2 * spare_bits);
    const uint32_t top = (uint32_t)(scaled >> SP_UNIT_BITS);
    const uint32_t inverse = inverse_root(top);
    const sp_unit rounded_inverse = (sp_unit)((inverse + 1) >> 1);
    /* One more step, on the root itself, brings in the bits that `top` left out. */
    const uint32_t rough = (uint32_t)(sp_multiply_unsigned(top, inverse) >> 31);
    const int32_t lack = (int32_t)sp_shift_down(scaled - (sp_fine)sp_multiply_unsigned(rough, rough), 8);
    const uint32_t root = rough + (uint32_t)sp_shift_down(sp_multiply(lack, rounded_inverse), 2 * SP_UNIT_BITS + 1 - 8);
    return (sp_root){sp_narrow((sp_wide)sp_multiply_unsigned(root, sp_power_of_two(exponent))), rounded_inverse,
                     exponent};
}
