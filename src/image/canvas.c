#include "image/canvas.h"

#include <string.h>

#include <stb_easy_font.h>

#include "base/vector.h"

bool lp_create_canvas(lp_arena *arena, int width, int height, lp_screen_color paper, lp_canvas *canvas,
                      lp_error *error) {
    const size_t count = (size_t)width * (size_t)height;
    *canvas =
        (lp_canvas){{width, height, LP_NEW(arena, uint8_t, 3 * count, error)}, LP_NEW(arena, uint8_t, count, error)};
    if (!canvas->screen.codes || !canvas->cover) {
        return false;
    }
    lp_fill_box(canvas, 0, 0, width, height, paper);
    return true;
}

void lp_fill_box(const lp_canvas *canvas, int left, int top, int width, int height, lp_screen_color color) {
    for (int y = top < 0 ? 0 : top; y < top + height && y < canvas->screen.height; y++) {
        for (int x = left < 0 ? 0 : left; x < left + width && x < canvas->screen.width; x++) {
            *lp_canvas_pixel(canvas, x, y) = color;
        }
    }
}

static double clamp(double value, double least, double most) {
    return lp_lesser(lp_greater(value, least), most);
}

/* One straight piece of a path. */
typedef struct segment {
    lp_canvas_point from, step;
    double length, length_before;
} segment;

static double cover_at(const segment *piece, const lp_pen *pen, int column, int row) {
    const double x = column + 0.5 - piece->from.x;
    const double y = row + 0.5 - piece->from.y;
    const double along = (x * piece->step.x + y * piece->step.y) / piece->length;
    const double share = clamp(along / piece->length, 0, 1);
    const double distance = hypot(x - share * piece->step.x, y - share * piece->step.y);
    const double cover = clamp(pen->width / 2 + 0.5 - distance, 0, lp_lesser(pen->width, 1));
    if (pen->dash == 0 || cover == 0) {
        return cover;
    }
    const double from_middle = remainder(piece->length_before + along - pen->dash / 2, 2 * pen->dash);
    return cover * clamp(pen->dash / 2 + 0.5 - fabs(from_middle), 0, 1);
}

/* Either notes how the segment covers the pixels near it, or inks them by what was noted and forgets it. */
static void visit_segment(const lp_canvas *canvas, const segment *piece, const lp_pen *pen, bool is_inking) {
    const double reach = pen->width / 2 + 1;
    const int top = (int)clamp(piece->from.y + lp_lesser(piece->step.y, 0) - reach, 0, canvas->screen.height);
    const int bottom = (int)clamp(piece->from.y + lp_greater(piece->step.y, 0) + reach, 0, canvas->screen.height);
    for (int y = top; y < bottom; y++) {
        const double rise = y + 0.5 - piece->from.y;
        const double ends[2] = {piece->step.x * clamp((rise - reach) / piece->step.y, 0, 1),
                                piece->step.x * clamp((rise + reach) / piece->step.y, 0, 1)};
        const int left = (int)clamp(piece->from.x + lp_lesser(ends[0], ends[1]) - reach, 0, canvas->screen.width);
        const int right = (int)clamp(piece->from.x + lp_greater(ends[0], ends[1]) + reach, 0, canvas->screen.width);
        for (int x = left; x < right; x++) {
            uint8_t *cover = &canvas->cover[(size_t)y * (size_t)canvas->screen.width + (size_t)x];
            uint8_t *codes = lp_canvas_pixel(canvas, x, y)->codes;
            for (int i = 0; is_inking && i < 3; i++) {
                codes[i] = (uint8_t)((codes[i] * (255 - *cover) + pen->color.codes[i] * *cover + 127) / 255);
            }
            *cover = is_inking ? 0 : (uint8_t)lp_greater(*cover, 255 * cover_at(piece, pen, x, y) + 0.5);
        }
    }
}

/* Inking comes after all of the covering, so that a pixel near several segments is inked once. */
void lp_draw_path(const lp_canvas *canvas, const lp_canvas_point points[], size_t count, lp_pen pen) {
    for (int is_inking = 0; is_inking < 2; is_inking++) {
        double length_before = 0;
        for (size_t i = 1; i < count; i++) {
            const lp_canvas_point step = {points[i].x - points[i - 1].x, points[i].y - points[i - 1].y};
            const segment piece = {points[i - 1], step, hypot(step.x, step.y), length_before};
            if (isfinite(piece.length)) {
                visit_segment(canvas, &piece, &pen, is_inking);
                length_before += piece.length;
            }
        }
    }
}

void lp_draw_line(const lp_canvas *canvas, lp_canvas_point from, lp_canvas_point to, lp_pen pen) {
    lp_draw_path(canvas, (lp_canvas_point[]){from, to}, 2, pen);
}

/* In dots. */
typedef struct glyph {
    struct {
        float x, y, z;
        uint8_t color[4];
    } strokes[32][4]; /* boxes, of which corners 0 and 2 are opposite */
    int stroke_count;
    int advance; /* with the dot that is left after each letter */
} glyph;

static glyph take_glyph(const char **text) {
    static const char degree_sign[] = "°";
    static const glyph ring = {{{{.x = 1}, [2] = {.x = 3, .y = 1}},
                                {{.x = 1, .y = 3}, [2] = {.x = 3, .y = 4}},
                                {{.y = 1}, [2] = {.x = 1, .y = 3}},
                                {{.x = 3, .y = 1}, [2] = {.x = 4, .y = 3}}},
                               .stroke_count = 4,
                               .advance = 5};
    const char *start = (*text)++;
    while ((**text & 0xC0) == 0x80) {
        ++*text;
    }
    if (strncmp(start, degree_sign, sizeof degree_sign - 1) == 0) {
        return ring;
    }
    char letter[2] = "?";
    if (*start >= ' ' && *start <= '~') {
        letter[0] = *start;
    }
    glyph shape = {.advance = stb_easy_font_width(letter)};
    shape.stroke_count = stb_easy_font_print(0, 0, letter, NULL, shape.strokes, sizeof shape.strokes);
    return shape;
}

int lp_text_width(const char *text, int dot) {
    int dots = *text ? -1 : 0;
    while (*text) {
        dots += take_glyph(&text).advance;
    }
    return dots * dot;
}

void lp_draw_text(const lp_canvas *canvas, int x, int top, const char *text, lp_text_style style) {
    const int dot = style.dot;
    x -= lp_text_width(text, dot) * (int)style.alignment / LP_ALIGN_RIGHT;
    while (*text) {
        const glyph shape = take_glyph(&text);
        for (int i = 0; i < shape.stroke_count; i++) {
            const int left = (int)shape.strokes[i][0].x;
            const int y = (int)shape.strokes[i][0].y;
            lp_fill_box(canvas, x + left * dot, top + y * dot, ((int)shape.strokes[i][2].x - left) * dot,
                        ((int)shape.strokes[i][2].y - y) * dot, style.color);
        }
        x += shape.advance * dot;
    }
}

double lp_choose_tick_step(double least) {
    const double decade = pow(10, floor(log10(least)));
    const double multiple = least / decade * (1 - 1e-12);
    return decade * (multiple <= 1 ? 1 : multiple <= 2 ? 2 : multiple <= 5 ? 5 : 10);
}
