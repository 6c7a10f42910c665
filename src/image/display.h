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
    int decades;      /* that the scale spans under white, in fours; 0 for a linear one */
} lp_display;

/* From a share of white to the screen's light, 0..1. */
static inline double lp_apply_tone_map(lp_tone_map tone_map, double share) {
    return tone_map == LP_TONE_MAP_FILMIC && share > 0.5 ? 1 - 0.25 / share : share < 1 ? share : 1;
}

/* The least share of white that is shown so. */
static inline double lp_undo_tone_map(lp_tone_map tone_map, double shown) {
    return tone_map == LP_TONE_MAP_FILMIC && shown > 0.5 ? 0.25 / (1 - shown) : shown;
}

/* A white that shows this picture well, rounded to two digits; 1 for a black one. */
double lp_choose_white(const lp_image *image);

/* From 0 to 255, for a value that is not negative. */
int lp_screen_code(float value, const lp_display *display);

/* What a PNG holds. */
typedef struct lp_screen_image {
    int width, height;
    uint8_t *codes; /* sRGB, three to a pixel, top row first */
} lp_screen_image;

/* Each channel is round(255 sRGB(curve(value / white))), and NaN is 0. False colour makes a larger image, with the
 * picture at its top left. */
bool lp_display_image(lp_arena *arena, const lp_image *image, const lp_display *display, lp_screen_image *screen,
                      lp_error *error);
