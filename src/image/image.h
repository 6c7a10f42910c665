/* A picture in linear Rec. 709. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

enum {
    LP_MAX_IMAGE_SIDE = 32768,
    LP_MAX_IMAGE_PIXELS = 1 << 27
};

typedef struct lp_image {
    int width, height;
    float *rgb; /* three to a pixel, top row first; one spare float follows, so four can be loaded at any pixel */
} lp_image;

/* Floats that are not negative sort as their bits do, and those bits are close to a logarithm. */
typedef union lp_float_bits {
    float value;
    uint32_t bits;
} lp_float_bits;

/* Fails if a side is below 1 or the size is past the limits. */
bool lp_check_image_size(double width, double height, lp_error *error);

/* A black image, after lp_check_image_size. */
bool lp_create_image(lp_arena *arena, int width, int height, lp_image *image, lp_error *error);

/* The greatest value of any channel; NaN if one is negative or not finite. */
float lp_find_peak(const lp_image *image);

static inline size_t lp_count_pixels(const lp_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

/* Whether a pass over its pixels is worth waking other threads for. */
static inline bool lp_is_large(const lp_image *image) {
    return lp_count_pixels(image) > 1 << 16;
}
