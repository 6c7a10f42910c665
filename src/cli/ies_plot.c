#include "cli/ies_plot.h"

#include <stdio.h>

#include "base/vector.h"

/* In dots of the font. */
enum {
    MARGIN = 8,
    HEADING_HEIGHT = MARGIN + 2 * LP_LINE_HEIGHT,
    RIM = 30, /* for the angles' labels */
    SWATCH = 20
};

static const lp_screen_color ink = {{32, 32, 32}};
static const lp_screen_color faint_ink = {{104, 104, 104}};
static const lp_screen_color grid = {{212, 212, 212}};

/* Told apart by dashes too, and by people who confuse red with green. */
static const lp_pen curve_pens[LP_MOST_PLOTTED_CUTS] = {
    {{{213, 94, 0}}, 1.4, 0}, {{{0, 94, 178}}, 1.2, 5}, {{{0, 148, 105}}, 1.2, 1.5}};

typedef struct diagram {
    const lp_canvas *canvas;
    int dot; /* pixels */
    lp_canvas_point center;
    double radius;           /* pixels */
    double rim_candela;      /* at that radius */
    lp_canvas_point *points; /* room for a cut */
} diagram;

/* `turns` run from straight down, up the right side. */
static lp_canvas_point place(const diagram *plot, double turns, double radius) {
    return (lp_canvas_point){plot->center.x + radius * sin(2 * LP_PI * turns),
                             plot->center.y + radius * cos(2 * LP_PI * turns)};
}

static void write_text(const diagram *plot, double x, double middle, const char *text, lp_screen_color color,
                       lp_alignment alignment) {
    lp_draw_text(plot->canvas, (int)round(x), (int)round(middle - plot->dot * LP_CAPITAL_HEIGHT / 2.0), text,
                 (lp_text_style){color, plot->dot, alignment});
}

static void draw_grid(const diagram *plot, int rings) {
    enum {
        SIDES = 240
    };
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const double start = degrees % 90 ? plot->radius / rings : 0;
        lp_draw_line(plot->canvas, place(plot, degrees / 360.0, start), place(plot, degrees / 360.0, plot->radius),
                     (lp_pen){grid, plot->dot / 2.0, 0});
        char label[16];
        snprintf(label, sizeof label, "%d°", degrees > 180 ? 360 - degrees : degrees);
        const double gap = (9 + 6 * fabs(sin(lp_radians(degrees)))) * plot->dot;
        const lp_canvas_point at = place(plot, degrees / 360.0, plot->radius + gap);
        write_text(plot, at.x, at.y, degrees % 30 ? "" : label, faint_ink, LP_ALIGN_CENTER);
    }
    for (int ring = 1; ring <= rings; ring++) {
        for (int i = 0; i <= SIDES; i++) {
            plot->points[i] = place(plot, (double)i / SIDES, plot->radius * ring / rings);
        }
        lp_draw_path(plot->canvas, plot->points, SIDES + 1,
                     (lp_pen){ring < rings ? grid : faint_ink, plot->dot / 2.0, 0});
    }
}

/* Along the upward axis, or the downward one if the peak is above the horizon. */
static void label_rings(const diagram *plot, int rings, bool is_peak_upward) {
    for (int ring = 1; ring <= rings; ring++) {
        char label[32];
        snprintf(label, sizeof label, "%.7g%s", plot->rim_candela * ring / rings, ring == rings ? " cd" : "");
        const lp_canvas_point at = place(plot, is_peak_upward ? 0 : 0.5, plot->radius * ring / rings - 7 * plot->dot);
        write_text(plot, at.x + 3 * plot->dot, at.y, label, ink, LP_ALIGN_LEFT);
    }
}

static void draw_cut(const diagram *plot, const lp_cut *cut, double peak, lp_pen pen, double legend_middle) {
    pen.width *= plot->dot;
    pen.dash *= plot->dot;
    size_t count = 0;
    for (int i = 0; i <= LP_CUT_STEPS; i++) {
        const lp_canvas_point point =
            place(plot, (double)i / LP_CUT_STEPS, cut->shares[i] * peak / plot->rim_candela * plot->radius);
        const lp_canvas_point last = plot->points[count ? count - 1 : 0];
        if (i % LP_CUT_STEPS == 0 || hypot(point.x - last.x, point.y - last.y) > 0.5) {
            plot->points[count++] = point;
        }
    }
    lp_draw_path(plot->canvas, plot->points, count, pen);

    const double left = MARGIN * plot->dot;
    lp_draw_line(plot->canvas, (lp_canvas_point){left, legend_middle},
                 (lp_canvas_point){left + SWATCH * plot->dot, legend_middle}, pen);
    char label[128];
    snprintf(label, sizeof label, "C%.4g right, C%.4g left: beam %.1f°, field %.1f°", cut->c, fmod(cut->c + 180, 360),
             cut->beam_angle, cut->field_angle);
    write_text(plot, left + (SWATCH + MARGIN) * plot->dot, legend_middle, label, ink, LP_ALIGN_LEFT);
}

bool lp_plot_profile(lp_arena *arena, const lp_canvas *canvas, const char *title, const lp_profile *profile,
                     const lp_cut cuts[], int cut_count, lp_error *error) {
    const int width = canvas->screen.width;
    const int height = canvas->screen.height;
    const int dot = (width < height ? width : height) / LP_LEAST_PLOT_SIDE;
    const int top = HEADING_HEIGHT * dot;
    const int bottom = height - (MARGIN + cut_count * LP_LINE_HEIGHT) * dot;
    const double step = lp_choose_tick_step(lp_greater(profile->peak, 1e-300) / 7);
    const int rings = (int)ceil(profile->peak / step);
    const diagram plot = {.canvas = canvas,
                          .dot = dot,
                          .center = {width / 2.0, (top + bottom) / 2.0},
                          .radius = lp_lesser(width / 2.0 - RIM * dot, (bottom - top) / 2.0 - RIM * dot * 0.6),
                          .rim_candela = rings * step,
                          .points = LP_NEW(arena, lp_canvas_point, LP_CUT_STEPS + 1, error)};
    if (!plot.points) {
        return false;
    }
    draw_grid(&plot, rings);
    for (int i = 0; i < cut_count; i++) {
        draw_cut(&plot, &cuts[i], profile->peak, curve_pens[i], bottom + (i + 0.5) * LP_LINE_HEIGHT * dot);
    }
    const lp_bearing peak = lp_find_peak_bearing(profile);
    label_rings(&plot, rings, peak.gamma > 90);
    char facts[128];
    snprintf(facts, sizeof facts, "%.6g lm; peak %.6g cd at gamma %.4g°, C%.4g", profile->flux, profile->peak,
             peak.gamma, peak.c);
    lp_draw_text(canvas, MARGIN * dot, MARGIN * dot, title, (lp_text_style){ink, dot, LP_ALIGN_LEFT});
    lp_draw_text(canvas, MARGIN * dot, (MARGIN + LP_LINE_HEIGHT) * dot, facts,
                 (lp_text_style){faint_ink, dot, LP_ALIGN_LEFT});
    return true;
}
