#include "image/canvas.h"

#include "support/support.h"

enum {
    SIDE = 100
};

static const lp_screen_color white = {{255, 255, 255}};

static lp_canvas black_canvas(void) {
    lp_error error;
    lp_canvas canvas;
    assert_ok(lp_create_canvas(&test_arena, SIDE, SIDE, (lp_screen_color){0}, &canvas, &error), error);
    return canvas;
}

/* In pixels. */
static double inked_area(const lp_canvas *canvas) {
    double area = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        area += canvas->screen.codes[3 * i] / 255.0;
    }
    return area;
}

TEST(lines_and_dots_cover_their_area) {
    uint64_t seed = 1;
    for (int i = 0; i < 50; i++) {
        const double angle = i < 4 ? i * LP_PI / 2 : random_between(&seed, 0, 2 * LP_PI);
        const lp_canvas_point from = {random_between(&seed, 49, 51), random_between(&seed, 49, 51)};
        const lp_canvas_point to = {from.x + 40 * cos(angle), from.y + 40 * sin(angle)};
        const lp_canvas line = black_canvas();
        lp_draw_line(&line, from, to, (lp_pen){white, 4, 0});
        assert_relative(inked_area(&line), 4 * 40 + 4 * LP_PI, 0.02);
        const lp_canvas dot = black_canvas();
        lp_draw_line(&dot, to, to, (lp_pen){white, 12, 0});
        assert_relative(inked_area(&dot), 36 * LP_PI, 0.01);
    }
}

TEST(a_line_in_many_pieces_looks_like_one) {
    lp_canvas_point points[501];
    for (int i = 0; i <= 500; i++) {
        points[i] = (lp_canvas_point){10 + i * 0.16, 20 + i * 0.07};
    }
    const lp_canvas pieces = black_canvas();
    const lp_canvas whole = black_canvas();
    lp_draw_path(&pieces, points, 501, (lp_pen){white, 2, 0});
    lp_draw_line(&whole, points[0], points[500], (lp_pen){white, 2, 0});
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        assert_near(pieces.screen.codes[i], whole.screen.codes[i], 1);
    }
}

TEST(dashes_leave_gaps_however_short_the_pieces) {
    lp_canvas_point points[201];
    for (int i = 0; i <= 200; i++) {
        points[i] = (lp_canvas_point){i * 0.5, 50};
    }
    const lp_canvas canvas = black_canvas();
    lp_draw_path(&canvas, points, 201, (lp_pen){white, 6, 5});
    for (int x = 0; x < SIDE; x++) {
        assert_int_equal(lp_canvas_pixel(&canvas, x, 50)->codes[0], x % 10 < 5 ? 255 : 0);
    }
}

TEST(what_is_off_the_canvas_or_not_finite_is_left_out) {
    const lp_canvas canvas = black_canvas();
    const lp_canvas_point points[] = {{-1e12, 50}, {1e12, 50}, {NAN, 3}, {5, 5}, {INFINITY, 5}, {-9, -9}, {-9, 200}};
    lp_draw_path(&canvas, points, LP_COUNT_OF(points), (lp_pen){white, 2, 0});
    lp_draw_text(&canvas, SIDE, -3, "off", (lp_text_style){white, 2, LP_ALIGN_LEFT});
    assert_near(inked_area(&canvas), 2 * SIDE, 0.1);
}

TEST(text_is_aligned_and_may_hold_any_bytes) {
    const lp_canvas left = black_canvas();
    const lp_canvas right = black_canvas();
    lp_draw_text(&left, 90 - lp_text_width("?H??°", 2), 9, "?H??°", (lp_text_style){white, 2, LP_ALIGN_LEFT});
    lp_draw_text(&right, 90, 9,
                 "é"
                 "H\n\xFF°",
                 (lp_text_style){white, 2, LP_ALIGN_RIGHT});
    assert_memory_equal(left.screen.codes, right.screen.codes, 3 * SIDE * SIDE);
    assert_int_equal(lp_canvas_pixel(&right, 89, 12)->codes[0], 255);
    assert_int_equal(lp_canvas_pixel(&right, 90, 12)->codes[0], 0);
}

TEST(tick_steps_are_round) {
    const double steps[][2] = {{1, 1}, {1.01, 2}, {0.2, 0.2}, {30, 50}, {5.1e-7, 1e-6}, {1000, 1000}};
    for (size_t i = 0; i < LP_COUNT_OF(steps); i++) {
        assert_relative(lp_choose_tick_step(steps[i][0]), steps[i][1], 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_and_dots_cover_their_area),
        cmocka_unit_test(a_line_in_many_pieces_looks_like_one),
        cmocka_unit_test(dashes_leave_gaps_however_short_the_pieces),
        cmocka_unit_test(what_is_off_the_canvas_or_not_finite_is_left_out),
        cmocka_unit_test(text_is_aligned_and_may_hold_any_bytes),
        cmocka_unit_test(tick_steps_are_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
