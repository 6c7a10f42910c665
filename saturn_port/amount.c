#include "amount.h"

enum {
    AMOUNT_BITS = 62
};

static sp_amount saturate(sp_operation operation, sp_overflows *overflows) {
    overflows->counts[operation]++;
    return SP_MOST_AMOUNT;
}

static sp_amount add(sp_amount a, sp_amount b, sp_overflows *overflows) {
    return a > SP_MOST_AMOUNT - b ? saturate(SP_LIGHT_SUM, overflows) : a + b;
}

static sp_amount shift_up(sp_amount amount, int bits, sp_operation operation, sp_overflows *overflows) {
    return sp_shift_right((uint64_t)amount, AMOUNT_BITS - bits) ? saturate(operation, overflows)
                                                                : (sp_amount)sp_shift_left((uint64_t)amount, bits);
}

void sp_accumulate(sp_rgb_amount *sum, sp_rgb_amount light, sp_overflows *overflows) {
    sum->r = add(sum->r, light.r, overflows);
    sum->g = add(sum->g, light.g, overflows);
    sum->b = add(sum->b, light.b, overflows);
}

sp_amount sp_amplify(sp_amount amount, int bits, sp_overflows *overflows) {
    return shift_up(amount, bits, SP_LIGHT_GAIN, overflows);
}

sp_amount sp_fall_off(sp_amount intensity, sp_root distance, sp_overflows *overflows) {
    const sp_amount scaled = sp_scale_wide(intensity, sp_scale(distance.inverse, distance.inverse));
    const int bits = 2 * (distance.exponent - SP_NEAR_BITS);
    return bits > 0 ? (sp_amount)((sp_shift_right((uint64_t)scaled, bits - 1) + 1) / 2)
                    : shift_up(scaled, -bits, SP_FALLOFF, overflows);
}
