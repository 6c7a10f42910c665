#include "image/display.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/color.h"
#include "image/false_color.h"

enum {
    CODE_BIN_SHIFT = 15, /* 256 bins to a stop; codes lie at least 0.8% apart */
    BIN_SHIFT = 17,
    BINS_PER_STOP = 1 << (23 - BIN_SHIFT),
    FIRST_BIN = BINS_PER_STOP,     /* below it are zero and the subnormal numbers */
    END_BIN = 255 * BINS_PER_STOP, /* from it on are infinity, NaN and the negative numbers */
    DARK_STOPS = 9,                /* this far under the bright parts, a pixel is background */
    GLARE_STOPS = 3                /* this far over the bulk of the picture, it is a lamp, window or sun patch */
};

/* The bin that holds the given share of the pixels in bins low..end - 1; `end` if there are none. */
static int find_quantile(const uint32_t *histogram, int low, int end, double share) {
    low = low < FIRST_BIN ? FIRST_BIN : low;
    end = end > END_BIN ? END_BIN : end;
    double total = 0;
    for (int bin = low; bin < end; bin++) {
        total += histogram[bin];
    }
    double sum = 0;
    for (int bin = low; bin < end; bin++) {
        sum += histogram[bin];
        if (sum > share * total) {
            return bin;
        }
    }
    return end;
}

/* Sets aside the background and the glare, and puts white a little above nearly all that is left. */
double lp_choose_white(const lp_image *image) {
    uint32_t histogram[END_BIN] = {0};
#pragma omp parallel for reduction(+ : histogram) if (lp_is_large(image))
    for (size_t i = 0; i < lp_count_pixels(image); i++) {
        const float *rgb = &image->rgb[3 * i];
        const lp_float_bits brightest = {(float)lp_brightest((lp_rgb){rgb[0], rgb[1], rgb[2]})};
        if (brightest.bits >> BIN_SHIFT < END_BIN) {
            histogram[brightest.bits >> BIN_SHIFT]++;
        }
    }
    const int bright = find_quantile(histogram, FIRST_BIN, END_BIN, 0.9);
    if (bright == END_BIN) {
        return 1;
    }
    const int dark = bright - DARK_STOPS * BINS_PER_STOP;
    const int glare = find_quantile(histogram, dark, END_BIN, 0.75) + GLARE_STOPS * BINS_PER_STOP;
    const lp_float_bits top = {.bits = (uint32_t)find_quantile(histogram, dark, glare, 0.99) << BIN_SHIFT};
    char two_digits[32];
    snprintf(two_digits, sizeof two_digits, "%.1e", 1.15 * top.value);
    return strtod(two_digits, NULL);
}

int lp_screen_code(float value, const lp_display *display) {
    return (int)round(255 * lp_srgb_from_linear(lp_apply_tone_map(display->tone_map, value / display->white)));
}

/* The least value that is shown as `code` or more. */
static float find_threshold(int code, const lp_display *display) {
    lp_float_bits below = {0};
    lp_float_bits reached = {INFINITY};
    while (reached.bits - below.bits > 1) {
        const lp_float_bits middle = {.bits = (below.bits + reached.bits) / 2};
        *(lp_screen_code(middle.value, display) >= code ? &reached : &below) = middle;
    }
    return reached.value;
}

/* Gives exactly the formula's codes, without a power for each. */
typedef struct code_table {
    float thresholds[257];        /* the last is never reached */
    uint8_t least_codes[1 << 16]; /* for each bin of floats that share their high bits */
} code_table;

static void fill_code_table(const lp_display *display, code_table *table) {
    for (int code = 1; code < 256; code++) {
        table->thresholds[code] = find_threshold(code, display);
    }
    table->thresholds[256] = NAN;
    int code = 0;
    for (uint32_t bin = 0; bin < LP_COUNT_OF(table->least_codes); bin++) {
        while ((lp_float_bits){.bits = bin << CODE_BIN_SHIFT}.value >= table->thresholds[code + 1]) {
            code++;
        }
        table->least_codes[bin] = (uint8_t)code;
    }
}

static uint8_t look_up_code(const code_table *table, float value) {
    int code = table->least_codes[(lp_float_bits){value > 0 ? value : 0}.bits >> CODE_BIN_SHIFT];
    code += value >= table->thresholds[code + 1];
    while (value >= table->thresholds[code + 1]) { /* only a bin of subnormal numbers holds several */
        code++;
    }
    return (uint8_t)code;
}

bool lp_display_image(lp_arena *arena, const lp_image *image, const lp_display *display, lp_screen_image *screen,
                      lp_error *error) {
    if (display->false_color) {
        return lp_paint_false_color(arena, image, display, screen, error);
    }
    const size_t count = 3 * lp_count_pixels(image);
    const float *values = image->rgb;
    uint8_t *codes = LP_NEW(arena, uint8_t, count, error);
    code_table *table = LP_NEW(arena, code_table, 1, error);
    if (!codes || !table) {
        return false;
    }
    fill_code_table(display, table);
#pragma omp parallel for if (lp_is_large(image))
    for (size_t i = 0; i < count; i++) {
        codes[i] = look_up_code(table, values[i]);
    }
    *screen = (lp_screen_image){image->width, image->height, codes};
    return true;
}
