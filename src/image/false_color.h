/* Values as colours that can be read off a scale. */
#pragma once

#include "image/display.h"

/* The picture, and under it a labelled scale that is linear from 0 to the display's white. */
bool lp_paint_false_color(lp_arena *arena, const lp_image *image, const lp_display *display, lp_screen_image *screen,
                          lp_error *error);
