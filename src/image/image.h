/* A picture in linear Rec. 709. */
#pragma once

#include "base/arena.h"

enum {
    LP_MAX_IMAGE_SIDE = 32768,
    LP_MAX_IMAGE_PIXELS = 1 << 27
};

typedef struct lp_image {
    int width, height;
    float *rgb; /* three to a pixel, top row first; one spare float follows, so four can be loaded at any pixel */
} lp_image;

/* Fails if a side is below 1 or the size is past the limits. */
bool lp_check_image_size(double width, double height, lp_error *error);

/* A black image, after lp_check_image_size. */
bool lp_create_image(lp_arena *arena, int width, int height, lp_image *image, lp_error *error);

static inline size_t lp_count_pixels(const lp_image *image) {
    return (size_t)image->width * (size_t)image->height;
}
