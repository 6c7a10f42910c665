/* From measured values to what a screen shows. */
#pragma once

#include <stdint.h>

#include "image/image.h"

typedef enum lp_tone_map {
    LP_TONE_MAP_CLIP,
    LP_TONE_MAP_FILMIC
} lp_tone_map;

typedef struct lp_display {
    double white; /* in the image's unit: full white, or the top of the false-colour scale */
    lp_tone_map tone_map;
    bool false_color;
    const char *unit; /* "lux" or "cd/m2", for the scale */
} lp_display;

/* A white that shows this picture well, rounded to two digits; 1 for a black one. */
double lp_choose_white(const lp_image *image);

/* What a PNG holds. */
typedef struct lp_screen_image {
    int width, height;
    uint8_t *codes; /* sRGB, three to a pixel, top row first */
} lp_screen_image;

/* Each channel is round(255 sRGB(curve(value / white))), and NaN is 0. The clipping curve is min(x, 1); the filmic one
 * is x up to 1/2 and 1 - 1/(4x) above. False colour makes a larger image, with the picture at its top left. */
bool lp_display_image(lp_arena *arena, const lp_image *image, const lp_display *display, lp_screen_image *screen,
                      lp_error *error);
