/* Values as colours that can be read off a scale. */
#pragma once

#include "image/display.h"

enum {
    LP_RAMP_STEPS = 256
};

typedef struct lp_screen_color {
    uint8_t codes[3];
} lp_screen_color;

lp_screen_color lp_ramp_color(int step);

/* The picture, and under it a labelled scale that is linear from 0 to the display's white.
 * Minus infinity stands for no value, and is grey. */
bool lp_paint_false_color(lp_arena *arena, const lp_image *image, const lp_display *display, lp_screen_image *screen,
                          lp_error *error);
