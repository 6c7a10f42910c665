/* A sweep's errors against distance, angle and incidence: as shares above, and in lux below. */
#include <stdio.h>

#include "analysis/sweep/report.h"
#include "image/canvas.h"
#include "image/write.h"
#include "scene/lights.h"

enum {
    PANEL_WIDTH = 400,
    PANEL_HEIGHT = 250,
    LEFT = 70, /* of each panel, for its labels */
    RIGHT = 40,
    TOP = 130,
    ROW_GAP = 56,
    BOTTOM = 56,
    MOST_DECADES = 16,
    CURVE_COUNT = 2
};

static const lp_screen_color PAPER = {{255, 255, 255}};
static const lp_screen_color INK = {{30, 30, 30}};
static const lp_screen_color GRID = {{222, 222, 222}};
static const lp_screen_color SAFE = {{218, 241, 222}};
static const lp_screen_color OVERFLOWING = {{252, 226, 219}};
static const lp_pen LIMIT_PEN = {{{20, 130, 60}}, 1.5, 5};
static const lp_pen PENS[CURVE_COUNT] = {{{{213, 94, 0}}, 3, 0}, {{{0, 100, 175}}, 1.5, 0}};

/* From a value to a pixel. */
typedef struct ruler {
    lp_interval values, pixels;
    bool is_logarithmic;
} ruler;

typedef struct panel {
    const lp_canvas *canvas;
    const lp_sweep_result *result;
    lp_sweep_axis axis;
    bool is_in_lux;
    ruler x, y;
} panel;

static double to_pixel(const ruler *scale, double value) {
    const lp_interval range = scale->values;
    value = fmin(fmax(value, range.low), range.high);
    const double share = scale->is_logarithmic ? log(value / range.low) / log(range.high / range.low)
                                               : (value - range.low) / (range.high - range.low);
    return scale->pixels.low + share * (scale->pixels.high - scale->pixels.low);
}

static void label(const lp_canvas *canvas, double x, double top, const char *text, lp_alignment alignment) {
    lp_draw_text(canvas, (int)x, (int)top, text, (lp_text_style){INK, 1, alignment});
}

static const lp_sweep_band *bins_of(const lp_sweep_result *result, lp_sweep_axis axis, int curve) {
    return curve == 0 ? result->everywhere[axis] : axis == LP_DISTANCE ? result->facing : result->cuts[axis].bins;
}

static double height_of(const lp_sweep_band *bin, bool is_in_lux) {
    return fabs(is_in_lux ? bin->worst_error : bin->worst_share);
}

/* Whole decades, the same for a row of panels. */
static lp_interval choose_heights(const lp_sweep_result *result, bool is_in_lux) {
    const double tolerance = result->safe[0].tolerance;
    lp_interval range = is_in_lux ? (lp_interval){INFINITY, 0} : (lp_interval){tolerance / 2, 2 * tolerance};
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis++) {
        for (int i = 0; i < CURVE_COUNT * result->space.scales[axis].count; i++) {
            const double height = height_of(&bins_of(result, axis, i % CURVE_COUNT)[i / CURVE_COUNT], is_in_lux);
            range = height > 0 ? (lp_interval){fmin(range.low, height), fmax(range.high, height)} : range;
        }
    }
    const double top = range.high > 0 ? floor(log10(range.high) + 0.1) + 1 : 0;
    const double lowest = is_in_lux ? top - MOST_DECADES : fmin(-8, log10(tolerance) - 1);
    return (lp_interval){pow(10, floor(fmax(fmin(log10(range.low) - 0.1, top - 2), lowest))), pow(10, top)};
}

static void shade(const panel *plot, lp_interval span, lp_screen_color color) {
    const int left = (int)lround(to_pixel(&plot->x, span.low));
    lp_fill_box(plot->canvas, left, (int)plot->y.pixels.high, (int)lround(to_pixel(&plot->x, span.high)) - left,
                PANEL_HEIGHT, color);
}

static void shade_ranges(const panel *plot) {
    const lp_sweep_result *result = plot->result;
    if (result->safe[0].exists &&
        (plot->axis == LP_DISTANCE || !lp_spans_axis(&result->space, &result->safe[0].box, plot->axis))) {
        shade(plot, result->safe[0].box.along[plot->axis], SAFE);
    }
    for (lp_overflow_side side = LP_GOING_OUT; plot->axis == LP_DISTANCE && side <= LP_GOING_IN; side++) {
        const double first = result->overflows[side].place.at[LP_DISTANCE];
        if (result->overflows[side].operation) {
            shade(plot, side == LP_GOING_IN ? (lp_interval){0, first} : (lp_interval){first, INFINITY}, OVERFLOWING);
        }
    }
}

/* Returns how many. Over less than two decades they are evenly spaced. */
static int choose_ticks(const ruler *scale, double ticks[16]) {
    const lp_interval range = scale->values;
    const bool has_decades = scale->is_logarithmic && range.high > 99 * range.low;
    const lp_interval even = has_decades ? (lp_interval){log10(range.low), log10(range.high)} : range;
    const double length = even.high - even.low;
    const double step = has_decades ? ceil(length / 9) : length == 180 ? 30 : lp_choose_tick_step(length / 7);
    int count = 0;
    for (const double first = ceil(even.low / step - 1e-9); (first + count) * step <= even.high + 1e-9 * step;
         count++) {
        ticks[count] = has_decades ? pow(10, (first + count) * step) : (first + count) * step;
    }
    return count;
}

static void draw_grid(const panel *plot) {
    const int left = (int)plot->x.pixels.low;
    const int top = (int)plot->y.pixels.high;
    double ticks[16];
    char text[32];
    for (int i = choose_ticks(&plot->x, ticks); i-- > 0;) {
        const int x = (int)lround(to_pixel(&plot->x, ticks[i]));
        lp_fill_box(plot->canvas, x, top, 1, PANEL_HEIGHT + 4, GRID);
        snprintf(text, sizeof text, "%g", ticks[i] + 0.0);
        label(plot->canvas, x, top + PANEL_HEIGHT + 8, text, LP_ALIGN_CENTER);
    }
    for (int i = choose_ticks(&plot->y, ticks); i-- > 0;) {
        const int y = (int)lround(to_pixel(&plot->y, ticks[i]));
        lp_fill_box(plot->canvas, left - 4, y, PANEL_WIDTH + 4, 1, GRID);
        snprintf(text, sizeof text, plot->is_in_lux ? "%g" : "%g%%", plot->is_in_lux ? ticks[i] : 100 * ticks[i]);
        label(plot->canvas, left - 8, y - 3, text, LP_ALIGN_RIGHT);
    }
    lp_fill_box(plot->canvas, left, top, 1, PANEL_HEIGHT, INK);
    lp_fill_box(plot->canvas, left, top + PANEL_HEIGHT, PANEL_WIDTH + 1, 1, INK);
}

/* A step for each bin. No error at all lies on the bottom. */
static void draw_curve(const panel *plot, int curve) {
    const lp_sweep_band *bins = bins_of(plot->result, plot->axis, curve);
    lp_canvas_point points[2 * LP_MOST_BINS];
    size_t count = 0;
    for (const lp_sweep_band *bin = bins;
         bin < bins + plot->result->space.scales[plot->axis].count && bin->span.low < plot->x.values.high; bin++) {
        const double y = bin->count ? to_pixel(&plot->y, height_of(bin, plot->is_in_lux)) : NAN;
        points[count++] = (lp_canvas_point){to_pixel(&plot->x, bin->span.low), y};
        points[count++] = (lp_canvas_point){to_pixel(&plot->x, bin->span.high), y};
    }
    lp_draw_path(plot->canvas, points, count, PENS[curve]);
}

static void draw_panel(const panel *plot) {
    static const char *const TITLES[] = {"Distance, m", "Angle off the light's axis, degrees", "Incidence, degrees"};
    const lp_interval across = plot->x.pixels;
    shade_ranges(plot);
    draw_grid(plot);
    if (!plot->is_in_lux) {
        const double y = to_pixel(&plot->y, plot->result->safe[0].tolerance);
        lp_draw_line(plot->canvas, (lp_canvas_point){across.low, y}, (lp_canvas_point){across.high, y}, LIMIT_PEN);
    }
    for (int curve = 0; curve < CURVE_COUNT; curve++) {
        draw_curve(plot, curve);
    }
    label(plot->canvas, across.low, plot->y.pixels.high - 14,
          plot->is_in_lux ? "Worst error, lux" : "Worst error, as a share of the true value", LP_ALIGN_LEFT);
    label(plot->canvas, (across.low + across.high) / 2, plot->y.pixels.low + 22, TITLES[plot->axis], LP_ALIGN_CENTER);
}

static void draw_key(const panel *plot) {
    const lp_sweep_result *result = plot->result;
    lp_sweep_box boxes[CURVE_COUNT] = {result->cuts[LP_DISTANCE].box, result->cuts[plot->axis].box};
    if (plot->axis == LP_DISTANCE) {
        boxes[1].along[LP_INCIDENCE].high = LP_FACING_DEGREES;
    }
    for (int curve = 0; curve < CURVE_COUNT; curve++) {
        const lp_sweep_text part = lp_write_box(&result->space, &boxes[curve], plot->axis);
        const double x = plot->x.pixels.low;
        const double y = TOP - 48 + 14 * curve;
        lp_draw_line(plot->canvas, (lp_canvas_point){x, y}, (lp_canvas_point){x + 20, y}, PENS[curve]);
        label(plot->canvas, x + 28, y - 4, *part.text ? part.text : "all points", LP_ALIGN_LEFT);
    }
}

static void draw_heading(const lp_canvas *canvas, const lp_sweep_report *report, const lp_sweep_result *result) {
    const lp_light *light = result->space.light;
    char text[256];
    snprintf(text, sizeof text, "%.40s (%s): %.40s against the reference", light->name, lp_light_type_name(light),
             report->backend);
    lp_draw_text(canvas, LEFT, 18, text, (lp_text_style){INK, 2, LP_ALIGN_LEFT});
    const lp_sweep_text range = lp_write_box(&result->space, &result->safe[0].box, LP_AXIS_COUNT);
    snprintf(text, sizeof text, "safe to %g%%: %s", 100 * report->tolerance,
             !result->safe[0].exists ? "nowhere"
             : *range.text           ? range.text
                                     : "everywhere");
    lp_fill_box(canvas, LEFT, 48, 20, 11, SAFE);
    label(canvas, LEFT + 28, 50, text, LP_ALIGN_LEFT);
    if (result->overflows[LP_GOING_OUT].operation || result->overflows[LP_GOING_IN].operation) {
        const int x = LEFT + 56 + lp_text_width(text, 1);
        lp_fill_box(canvas, x, 48, 20, 11, OVERFLOWING);
        label(canvas, x + 28, 50, "past the first overflow", LP_ALIGN_LEFT);
    }
}

bool lp_encode_sweep_plot(lp_arena *arena, const lp_sweep_report *report, const lp_sweep_result *result, lp_bytes *png,
                          lp_error *error) {
    const lp_sweep_space *space = &result->space;
    const int width = (LP_AXIS_COUNT - space->is_distant) * (LEFT + PANEL_WIDTH) + RIGHT;
    const int height = TOP + 2 * PANEL_HEIGHT + ROW_GAP + BOTTOM;
    lp_canvas canvas;
    if (!lp_create_canvas(arena, width, height, PAPER, &canvas, error)) {
        return false;
    }
    draw_heading(&canvas, report, result);
    for (int row = 0; row < 2; row++) {
        const double top = TOP + row * (PANEL_HEIGHT + ROW_GAP);
        const ruler y = {choose_heights(result, row), {top + PANEL_HEIGHT, top}, true};
        double left = LEFT;
        for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis += 1 + space->is_distant) {
            lp_interval shown = space->whole.along[axis];
            shown.high = axis == LP_ANGLE && space->spread < 30 ? 3 * space->spread : shown.high;
            const panel plot = {&canvas, result, axis, row, {shown, {left, left + PANEL_WIDTH}, axis == LP_DISTANCE},
                                y};
            draw_panel(&plot);
            if (row == 0) {
                draw_key(&plot);
            }
            left += LEFT + PANEL_WIDTH;
        }
    }
    return lp_encode_plain_png(arena, width, height, 3, canvas.screen.codes, png, error);
}
