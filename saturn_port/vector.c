#include "vector.h"

sp_span sp_measure(sp_vector a) {
    const sp_root length = sp_take_root(sp_dot(a, a));
    return (sp_span){{sp_share_of(a.x, length), sp_share_of(a.y, length), sp_share_of(a.z, length)}, length};
}

/* Opposite units are 2 apart, which fits only without a sign. */
static uint64_t square_of_gap(sp_unit a, sp_unit b) {
    const uint32_t gap = a > b ? (uint32_t)a - (uint32_t)b : (uint32_t)b - (uint32_t)a;
    return sp_multiply_unsigned(gap, gap);
}

sp_fine sp_versine_between(sp_direction a, sp_direction b) {
    return (sp_fine)((square_of_gap(a.x, b.x) + square_of_gap(a.y, b.y) + square_of_gap(a.z, b.z)) / 2);
}

sp_frame sp_frame_around(sp_direction z) {
    const int32_t sign = z.z < 0 ? -1 : 1;
    const sp_unit factor = sp_ratio(SP_ONE, (sp_wide)SP_ONE + sp_abs(z.z));
    const sp_unit scaled_x = sp_scale(z.x, factor);
    const sp_unit shear = -sp_scale(scaled_x, z.y);
    return (sp_frame){{SP_ONE - sp_scale(scaled_x, z.x), shear, -sign * z.x},
                      {sign * shear, sign * (SP_ONE - sp_scale(sp_scale(z.y, factor), z.y)), -z.y},
                      z};
}

static sp_vector cross(sp_direction a, sp_direction b) {
    return (sp_vector){sp_narrow(sp_multiply(a.y, b.z) - sp_multiply(a.z, b.y)),
                       sp_narrow(sp_multiply(a.z, b.x) - sp_multiply(a.x, b.z)),
                       sp_narrow(sp_multiply(a.x, b.y) - sp_multiply(a.y, b.x))};
}

sp_frame sp_upright_frame(sp_direction z, sp_direction up) {
    const sp_unit least_tilt = SP_ONE / 10000;
    const sp_vector level = cross(up, z);
    const bool is_tilted = sp_dot(level, level) > sp_multiply(least_tilt, least_tilt);
    const sp_direction x = sp_measure(is_tilted ? level : sp_reject((sp_direction){SP_ONE, 0, 0}, z)).direction;
    return (sp_frame){x, cross(z, x), z};
}
