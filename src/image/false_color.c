#include "image/false_color.h"

#include <float.h>
#include <stdio.h>

#include "base/color.h"
#include "base/vector.h"

/* The scale's layout, in dots: squares of whole pixels that grow with the picture. */
enum {
    LEAST_WIDTH = 256,
    MARGIN = 6,
    BAR_TOP = 5,
    BAR_HEIGHT = 9,
    TICK_HEIGHT = 3,
    LABEL_TOP = BAR_TOP + BAR_HEIGHT + TICK_HEIGHT + 2,
    LABEL_GAP = 14,
    STRIP_HEIGHT = LABEL_TOP + 12
};

static const lp_screen_color above_white = {{255, 255, 255}};
static const lp_screen_color paper = {{64, 64, 64}};
static const lp_screen_color ink = {{240, 240, 240}};

int lp_find_ramp_step(const lp_display *display, double value) {
    /* A value that equals white but for its rounding to a float is still on the scale. */
    double share = value / display->white;
    if (share > 1 + FLT_EPSILON || share == -INFINITY) {
        return share > 0 ? LP_RAMP_STEPS : -1;
    }
    share = display->decades && share > 0 ? 1 + log10(share) / display->decades : share;
    return share > 0 ? (int)lp_lesser(share * LP_RAMP_STEPS, LP_RAMP_STEPS - 1) : 0;
}

/* A spiral through Oklab (Ottosson, 2020) from dark blue by purple and red to yellow, with evenly rising lightness. */
lp_screen_color lp_ramp_color(int step) {
    if (step < 0 || step == LP_RAMP_STEPS) {
        return step < 0 ? paper : above_white;
    }
    const double share = step / (LP_RAMP_STEPS - 1.0);
    const double lightness = 0.2 + 0.66 * share;
    const double chroma = 0.09 + 0.075 * share + 0.06 * sin(LP_PI * share) * (1 - share);
    const double hue = lp_radians(268 + 190 * share);
    const double a = chroma * cos(hue);
    const double b = chroma * sin(hue);
    const lp_vec3 cones = {pow(lightness + 0.39634 * a + 0.21580 * b, 3), pow(lightness - 0.10556 * a - 0.06385 * b, 3),
                           pow(lightness - 0.08948 * a - 1.29149 * b, 3)};
    static const lp_vec3 rgb_from_cones[] = {
        {4.07674, -3.30771, 0.23097}, {-1.26844, 2.60976, -0.34132}, {-0.00420, -0.70342, 1.70761}};
    lp_screen_color color;
    for (int i = 0; i < 3; i++) {
        const double linear = fmin(fmax(lp_vec3_dot(rgb_from_cones[i], cones), 0), 1);
        color.codes[i] = (uint8_t)round(255 * lp_srgb_from_linear(linear));
    }
    return color;
}

/* The part of the screen image under the picture. */
typedef struct strip {
    lp_canvas canvas;
    int dot; /* pixels */
} strip;

static void draw_label(const strip *scale, int x, lp_alignment alignment, const char *text) {
    lp_draw_text(&scale->canvas, x, LABEL_TOP * scale->dot, text, (lp_text_style){ink, scale->dot, alignment});
}

/* The finest step that makes at most ten and leaves room between the labels. */
static double choose_tick_step(const strip *scale, double white, int bar_width) {
    for (double step = lp_choose_tick_step(fmax(white / 10.5, DBL_MIN));; step = lp_choose_tick_step(1.5 * step)) {
        bool fits = true;
        for (int tick = 1; fits && tick <= white / step + 1e-9; tick++) {
            char label[32];
            snprintf(label, sizeof label, "%.7g", tick * step);
            fits = lp_text_width(label, scale->dot) + LABEL_GAP * scale->dot <= step / white * bar_width;
        }
        if (fits) {
            return step;
        }
    }
}

static void draw_scale(const strip *scale, const lp_screen_color *ramp, const lp_display *display) {
    const lp_canvas *canvas = &scale->canvas;
    const int dot = scale->dot;
    char label[64];
    snprintf(label, sizeof label, "> %.7g %s", display->white, display->unit);
    const int key_width = lp_text_width(label, dot);
    const int key_left = canvas->screen.width - MARGIN * dot - key_width;
    lp_fill_box(canvas, key_left, BAR_TOP * dot, key_width, BAR_HEIGHT * dot, above_white);
    draw_label(scale, key_left, LP_ALIGN_LEFT, label);

    /* The last tick's label may overhang the bar by half of itself. */
    snprintf(label, sizeof label, "%.7g", display->white);
    const int bar_left = MARGIN * dot;
    const int bar_width = key_left - bar_left - LABEL_GAP * dot - lp_text_width(label, dot) / 2;
    for (int x = 0; x < bar_width; x++) {
        lp_fill_box(canvas, bar_left + x, BAR_TOP * dot, 1, BAR_HEIGHT * dot,
                    ramp[(2 * x + 1) * LP_RAMP_STEPS / (2 * bar_width)]);
    }
    const double step = display->decades ? display->white / 4 : choose_tick_step(scale, display->white, bar_width);
    for (int tick = 0; tick <= display->white / step + 1e-9; tick++) {
        const int x = bar_left + (int)round(tick * step / display->white * (bar_width - 1));
        lp_fill_box(canvas, x - dot / 2, (BAR_TOP + BAR_HEIGHT) * dot, dot, TICK_HEIGHT * dot, ink);
        const double value =
            display->decades && tick ? display->white * pow(10, (tick / 4.0 - 1) * display->decades) : tick * step;
        snprintf(label, sizeof label, "%.7g", value);
        draw_label(scale, x, LP_ALIGN_CENTER, label);
    }
}

bool lp_paint_false_color(lp_arena *arena, const lp_image *image, const lp_display *display, lp_screen_image *screen,
                          lp_error *error) {
    const int dot = 1 + (int)fmin(image->width, 4.0 * image->height) / 560;
    screen->width = image->width > LEAST_WIDTH ? image->width : LEAST_WIDTH;
    screen->height = image->height + STRIP_HEIGHT * dot;
    screen->codes = LP_NEW(arena, uint8_t, 3 * (size_t)screen->width * (size_t)screen->height, error);
    if (!screen->codes) {
        return false;
    }
    lp_screen_color colors[LP_RAMP_STEPS + 2];
    lp_screen_color *ramp = colors + 1;
    for (int step = -1; step <= LP_RAMP_STEPS; step++) {
        ramp[step] = lp_ramp_color(step);
    }
    const lp_canvas canvas = {.screen = *screen};
    lp_fill_box(&canvas, image->width, 0, screen->width, image->height, paper);
    lp_fill_box(&canvas, 0, image->height, screen->width, screen->height, paper);
#pragma omp parallel for if (lp_is_large(image))
    for (int y = 0; y < image->height; y++) {
        const float *rgb = &image->rgb[3 * (size_t)y * (size_t)image->width];
        for (int x = 0; x < image->width; x++, rgb += 3) {
            *lp_canvas_pixel(&canvas, x, y) =
                ramp[lp_find_ramp_step(display, lp_luminance((lp_rgb){rgb[0], rgb[1], rgb[2]}))];
        }
    }
    const strip scale = {
        {.screen = {screen->width, STRIP_HEIGHT * dot, lp_canvas_pixel(&canvas, 0, image->height)->codes}}, dot};
    draw_scale(&scale, ramp, display);
    return true;
}
