/* Lines, dots and text for scales and plots. Places are in pixels from the top left corner, so the first pixel's centre
 * is at (0.5, 0.5). Whatever is off the canvas is left out. */
#pragma once

#include "image/display.h"

typedef struct lp_screen_color {
    uint8_t codes[3];
} lp_screen_color;

typedef struct lp_canvas {
    lp_screen_image screen;
    uint8_t *cover; /* of each pixel by the path being drawn; boxes and text do without */
} lp_canvas;

typedef struct lp_canvas_point {
    double x, y;
} lp_canvas_point;

typedef struct lp_pen {
    lp_screen_color color;
    double width; /* pixels */
    double dash;  /* pixels drawn, and then as many left out; 0 for a solid line */
} lp_pen;

typedef enum lp_alignment {
    LP_ALIGN_LEFT,
    LP_ALIGN_CENTER,
    LP_ALIGN_RIGHT
} lp_alignment;

typedef struct lp_text_style {
    lp_screen_color color;
    int dot; /* pixels to a dot of the font */
    lp_alignment alignment;
} lp_text_style;

/* In dots. */
enum {
    LP_CAPITAL_HEIGHT = 7,
    LP_LINE_HEIGHT = 12
};

bool lp_create_canvas(lp_arena *arena, int width, int height, lp_screen_color paper, lp_canvas *canvas,
                      lp_error *error);

static inline lp_screen_color *lp_canvas_pixel(const lp_canvas *canvas, int x, int y) {
    return (lp_screen_color *)canvas->screen.codes + (size_t)y * (size_t)canvas->screen.width + (size_t)x;
}

void lp_fill_box(const lp_canvas *canvas, int left, int top, int width, int height, lp_screen_color color);

/* Anti-aliased, with round ends and joints. A point that is not finite leaves a gap. */
void lp_draw_path(const lp_canvas *canvas, const lp_canvas_point points[], size_t count, lp_pen pen);
void lp_draw_line(const lp_canvas *canvas, lp_canvas_point from, lp_canvas_point to, lp_pen pen);

/* One line of UTF-8, whose capitals start at `top`. The font has ASCII and the degree sign; the rest shows as "?". */
void lp_draw_text(const lp_canvas *canvas, int x, int top, const char *text, lp_text_style style);
int lp_text_width(const char *text, int dot);

/* The least of 1, 2 and 5 times a power of ten that is at least `least`, which is above 0. For an axis with at most n
 * steps, give it range / n. */
double lp_choose_tick_step(double least);
