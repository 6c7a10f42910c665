/* Textures: each texel is a patch of one colour. */
#pragma once

#include "amount.h"

enum {
    SP_TEXEL_ONE = 1 << 15
};

/* The square root of each channel in Q1.15, so that dark texels keep their digits and one MULU.W gives a unit. */
typedef struct sp_texel {
    uint16_t r, g, b;
} sp_texel;

typedef struct sp_texture {
    int32_t width, height;
    const sp_texel *texels; /* top row first */
} sp_texture;

static inline sp_rgb sp_texel_color(sp_texel texel) {
    return (sp_rgb){(sp_unit)texel.r * texel.r, (sp_unit)texel.g * texel.g, (sp_unit)texel.b * texel.b};
}

static inline int32_t sp_texel_index(sp_unit place, int32_t count) {
    return (int32_t)sp_least(sp_multiply(place, count) >> SP_UNIT_BITS, count - 1);
}

/* At units from (0, 0), the bottom left corner, to (1, 1), the top right. No texture is white. Exact. */
static inline sp_rgb sp_read_texture(const sp_texture *texture, sp_pair place) {
    if (!texture) {
        return SP_WHITE;
    }
    const int32_t row = sp_texel_index(SP_ONE - place.y, texture->height);
    return sp_texel_color(texture->texels[row * texture->width + sp_texel_index(place.x, texture->width)]);
}

/* Where in a repeating texture a coordinate falls that is an sp_fixed times a unit. Within 1 step. */
static inline sp_unit sp_wrap(sp_wide coordinate) {
    return (sp_unit)((uint64_t)coordinate >> SP_FIXED_BITS & (SP_ONE - 1));
}
