#include "sequence.h"

#include "angle.h"

static const uint32_t GOLDEN_RATIO = 0x9E3779B9U;

/* A permutation in which each bit depends on all others (Wellons' constants). */
static uint32_t hash(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x21F0AAADU;
    bits = (bits ^ bits >> 15) * 0x735A2D97U;
    return bits ^ bits >> 15;
}

static uint32_t reverse_bits(uint32_t bits) {
    bits = bits << 16 | bits >> 16;
    bits = (bits & 0x00FF00FFU) << 8 | (bits >> 8 & 0x00FF00FFU);
    bits = (bits & 0x0F0F0F0FU) << 4 | (bits >> 4 & 0x0F0F0F0FU);
    bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
    return (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
}

/* Flips each bit by a hash of those below it (Laine and Karras, with Vegdahl's constants), then reverses them. */
static uint32_t scramble(uint32_t bits, uint32_t seed) {
    bits ^= bits * 0x3D20ADEAU;
    bits = (bits + seed) * (seed >> 16 | 1);
    bits ^= bits * 0x05526C56U;
    return reverse_bits(bits ^ bits * 0x53A22864U);
}

/* Keeps the 24 bits that a float can. */
static sp_unit to_fraction(uint32_t bits) {
    return (sp_unit)((bits >> 8 | 1) << (SP_UNIT_BITS - 24));
}

uint32_t sp_derive_key(uint32_t whole, uint32_t part) {
    return hash(hash(whole + GOLDEN_RATIO) ^ hash(part));
}

sp_sequence sp_start_sequence(uint32_t key, uint32_t sample) {
    return (sp_sequence){key, reverse_bits(sample)};
}

sp_pair sp_draw_pair(sp_sequence sequence, uint32_t dimension) {
    const uint32_t seed = sequence.key + 3 * dimension * GOLDEN_RATIO;
    const uint32_t index = scramble(sequence.reversed_sample, hash(seed));
    /* Sobol's second generator matrix is Pascal's triangle modulo 2. */
    uint32_t second = index ^ index >> 16;
    second ^= second >> 8 & 0x00FF00FFU;
    second ^= second >> 4 & 0x0F0F0F0FU;
    second ^= second >> 2 & 0x33333333U;
    second ^= second >> 1 & 0x55555555U;
    return (sp_pair){to_fraction(scramble(index, hash(seed + GOLDEN_RATIO))),
                     to_fraction(scramble(second, hash(seed + 2 * GOLDEN_RATIO)))};
}

static sp_pair sample_circle(sp_fine radius_squared, sp_unit random) {
    const sp_unit radius = sp_take_root(radius_squared).value;
    const sp_pair circle = sp_on_circle(random - SP_TURN / 2);
    return (sp_pair){sp_scale(circle.x, radius), sp_scale(circle.y, radius)};
}

sp_pair sp_sample_disc(sp_pair random) {
    return sample_circle(sp_widen(random.x), random.y);
}

sp_direction sp_sample_cone(sp_fine versine, sp_pair random) {
    const sp_fine drop = sp_scale_wide(versine, random.x);
    const sp_unit rough_drop = sp_narrow(drop);
    const sp_pair ring = sample_circle(2 * drop - sp_scale_wide(drop, rough_drop), random.y);
    return (sp_direction){ring.x, ring.y, SP_ONE - rough_drop};
}
