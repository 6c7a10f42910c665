#include "angle.h"

/* The highest power comes first. */
static sp_unit polynomial(const sp_unit coefficients[], int count, sp_unit x) {
    sp_unit sum = coefficients[0];
    for (int i = 1; i < count; i++) {
        sum = sp_scale(sum, x) + coefficients[i];
    }
    return sum;
}

/* Taylor series, about the nearest quarter turn. */
sp_pair sp_on_circle(sp_angle angle) {
    static const sp_unit COSINE[] = {-296, 26631, -1491308, 44739243, -SP_HALF, SP_ONE};
    static const sp_unit SINE[] = {-27, 2959, -213044, 8947849, -178956971, SP_ONE};
    const uint32_t shifted = (uint32_t)angle + SP_TURN / 8;
    const sp_unit eighths = 8 * ((int32_t)(shifted % (SP_TURN / 4)) - SP_TURN / 8);
    const sp_unit radians = sp_scale(eighths, SP_QUARTER_PI);
    const sp_unit square = sp_scale(radians, radians);
    const sp_unit cosine = polynomial(COSINE, 6, square);
    const sp_unit sine = sp_scale(radians, polynomial(SINE, 6, square));
    const uint32_t quarters = shifted / (SP_TURN / 4);
    const sp_pair turned = quarters & 1 ? (sp_pair){-sine, cosine} : (sp_pair){cosine, sine};
    return quarters & 2 ? (sp_pair){-turned.x, -turned.y} : turned;
}

/* Abramowitz and Stegun 4.4.49, within the first eighth of a turn. */
sp_angle sp_atan2(int32_t y, int32_t x) {
    static const sp_unit SERIES[] = {3077586,    -17357828, 46073847,   -80841635, 114420763,
                                     -152566896, 214679118, -357911922, SP_ONE};
    const sp_wide across = sp_abs_wide(x);
    const sp_wide up = sp_abs_wide(y);
    const sp_unit slope = sp_ratio(sp_least(across, up), sp_greatest(across, up));
    const sp_unit radians = sp_scale(slope, polynomial(SERIES, 9, sp_scale(slope, slope)));
    sp_angle angle = sp_scale(radians, SP_INVERSE_PI / 2);
    angle = up > across ? SP_TURN / 4 - angle : angle;
    angle = x < 0 ? SP_TURN / 2 - angle : angle;
    return y < 0 ? -angle : angle;
}
