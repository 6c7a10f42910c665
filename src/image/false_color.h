/* Values as colours that can be read off a scale. */
#pragma once

#include "image/canvas.h"

enum {
    LP_RAMP_STEPS = 256
};

/* A step of the ramp; LP_RAMP_STEPS over white; or -1 for minus infinity, which stands for no value. */
int lp_find_ramp_step(const lp_display *display, double value);
lp_screen_color lp_ramp_color(int step);

/* The picture, and under it a labelled scale from 0 to the display's white. */
bool lp_paint_false_color(lp_arena *arena, const lp_image *image, const lp_display *display, lp_screen_image *screen,
                          lp_error *error);
