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
