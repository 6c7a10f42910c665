#include "lobe.h"

typedef struct between {
    int32_t first;
    sp_unit share; /* of the next */
} between;

static between find_texels(sp_wide offset, sp_wide size, int32_t count) {
    const sp_wide place = sp_multiply(sp_ratio(size + offset, 2 * size), count - 1);
    const int32_t first = (int32_t)sp_least(place >> SP_UNIT_BITS, count - 2);
    return (between){first, (sp_unit)(place - sp_widen(first))};
}

static sp_rgb mix(sp_rgb from, sp_rgb to, sp_unit share) {
    return (sp_rgb){sp_mix(from.r, to.r, share), sp_mix(from.g, to.g, share), sp_mix(from.b, to.b, share)};
}

static bool is_open(const uint8_t *upper, const uint8_t *lower, between column, between row) {
    const int32_t above = sp_mix(upper[0] * SP_FIXED_ONE, upper[1] * SP_FIXED_ONE, column.share);
    const int32_t below = sp_mix(lower[0] * SP_FIXED_ONE, lower[1] * SP_FIXED_ONE, column.share);
    return 2 * sp_mix(above, below, row.share) > UINT8_MAX * SP_FIXED_ONE;
}

sp_rgb sp_read_lobe(const sp_lobe *lobe, sp_direction in_frame) {
    const sp_texture *table = lobe->table;
    const sp_wide size = (sp_wide)sp_abs(in_frame.x) + sp_abs(in_frame.y) + sp_abs(in_frame.z);
    const between column = find_texels((sp_wide)in_frame.x + in_frame.y, size, table->width);
    const between row = find_texels((sp_wide)in_frame.x - in_frame.y, size, table->height);
    const int32_t first = row.first * table->width + column.first;
    if (!is_open(&lobe->openness[first], &lobe->openness[first + table->width], column, row)) {
        return (sp_rgb){0, 0, 0};
    }
    const sp_texel *upper = &table->texels[first];
    const sp_texel *lower = upper + table->width;
    const sp_rgb value = mix(mix(sp_texel_color(upper[0]), sp_texel_color(upper[1]), column.share),
                             mix(sp_texel_color(lower[0]), sp_texel_color(lower[1]), column.share), row.share);
    return sp_filter(value, (sp_rgb){lobe->scale, lobe->scale, lobe->scale});
}
