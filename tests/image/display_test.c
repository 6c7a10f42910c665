#include "image/display.h"

#include "base/color.h"
#include "support/support.h"

static lp_error error;

static lp_image blank_image(int width, int height) {
    lp_image image;
    assert_ok(lp_create_image(&test_arena, width, height, &image, &error), error);
    return image;
}

/* Pixels first..end - 1 become grey, spread evenly from low to high. */
static void paint(lp_image *image, int first, int end, double low, double high) {
    for (int i = first; i < end; i++) {
        float *rgb = &image->rgb[3 * i];
        rgb[0] = rgb[1] = rgb[2] = (float)(low == high ? low : low + (high - low) * (i - first) / (end - 1 - first));
    }
}

static lp_screen_image show(const lp_image *image, lp_display display) {
    lp_screen_image screen;
    assert_ok(lp_display_image(&test_arena, image, &display, &screen, &error), error);
    return screen;
}

TEST(codes_are_exact_on_both_sides_of_every_step) {
    uint64_t seed = 3;
    lp_image image = blank_image(255, 1);
    for (int trial = 0; trial < 20; trial++) {
        const double white = trial ? exp(random_between(&seed, -12, 12)) : 2e-38;
        for (int code = 0; code < 255; code++) {
            const double edge = (code + 0.5) / 255;
            float *rgb = &image.rgb[3 * code];
            rgb[1] = (float)(white * (edge < 0.04045 ? edge / 12.92 : pow((edge + 0.055) / 1.055, 2.4)));
            rgb[0] = nextafterf(rgb[1], 0);
            rgb[2] = nextafterf(rgb[1], INFINITY);
        }
        const lp_screen_image screen = show(&image, (lp_display){.white = white});
        for (int code = 0; code < 255; code++) {
            assert_int_equal(screen.codes[3 * code], code);
            assert_int_equal(screen.codes[3 * code + 2], code + 1);
        }
    }
}

TEST(tone_curves_give_known_codes) {
    const lp_image image = {3, 1, (float[]){-5, NAN, 0, 18, 50, 100, 400, 1e30F, INFINITY, 0}};
    assert_memory_equal(show(&image, (lp_display){.white = 100}).codes,
                        ((uint8_t[]){0, 0, 0, 118, 188, 255, 255, 255, 255}), 9);
    assert_memory_equal(show(&image, (lp_display){.white = 100, .tone_map = LP_TONE_MAP_FILMIC}).codes,
                        ((uint8_t[]){0, 0, 0, 118, 188, 225, 248, 255, 255}), 9);
}

static void assert_white_shows(const lp_image *image, double brightest) {
    const double white = lp_choose_white(image);
    require(white >= brightest && white <= 1.25 * brightest, "white is %g for a subject up to %g", white, brightest);
}

TEST(white_ignores_lamps_windows_and_background) {
    const struct {
        int count;
        double value;
    } others[] = {{0, 0},       {3, 1e9},    {300, 1e6}, {2000, 5000},    {9900, 0},
                  {8000, 0.01}, {5000, NAN}, {5000, -1}, {5000, INFINITY}};
    lp_image image = blank_image(100, 100);
    for (size_t i = 0; i < LP_COUNT_OF(others); i++) {
        paint(&image, 0, others[i].count, others[i].value, others[i].value);
        paint(&image, others[i].count, 10000, 10, 100);
        assert_white_shows(&image, 100);
    }
}

TEST(white_has_two_digits_at_any_scale) {
    lp_image image = blank_image(1, 1);
    assert_near(lp_choose_white(&image), 1, 0);
    for (int power = -78; power <= 80; power++) {
        image.rgb[2] = powf(3, (float)power);
        assert_white_shows(&image, image.rgb[2]);
        const double white = lp_choose_white(&image);
        const double digits = white / pow(10, floor(log10(white)) - 1);
        assert_near(digits, round(digits), 1e-9);
    }
}

static double lightness(const uint8_t *codes) {
    return cbrt(lp_luminance((lp_rgb){lp_linear_from_srgb(codes[0] / 255.0), lp_linear_from_srgb(codes[1] / 255.0),
                                      lp_linear_from_srgb(codes[2] / 255.0)}));
}

TEST(false_color_grows_lighter_and_marks_what_is_above_white) {
    lp_image image = blank_image(68, 1);
    paint(&image, 0, 65, 0, 0.3);
    paint(&image, 65, 66, 0.301, 0.301);
    paint(&image, 66, 67, NAN, NAN);
    image.rgb[3 * 67 + 1] = (float)(0.3 / 0.7152 * 0.999);
    const uint8_t *codes = show(&image, (lp_display){.white = 0.3, .false_color = true, .unit = "lux"}).codes;
    for (int x = 1; x < 65; x++) {
        require(lightness(&codes[3 * x]) > lightness(&codes[3 * x - 3]), "no lighter at %d", x);
    }
    assert_true(codes[3 * 64 + 2] < 128);
    assert_memory_equal(&codes[3 * 65], "\xFF\xFF\xFF", 3);
    assert_memory_equal(&codes[3 * 66], &codes[0], 3);
    assert_memory_equal(&codes[3 * 67], &codes[3 * 64], 3);
}

TEST(the_scale_hides_no_pixel_and_has_a_key_for_white) {
    const int sizes[][2] = {{1, 1}, {64, 36}, {1200, 300}, {3, 500}};
    const double whites[] = {1.2345678e-30, 0.05, 250, 9.9e30};
    for (size_t i = 0; i < LP_COUNT_OF(sizes) * LP_COUNT_OF(whites); i++) {
        lp_image image = blank_image(sizes[i / 4][0], sizes[i / 4][1]);
        const double white = whites[i % 4];
        paint(&image, 0, image.width * image.height, 2 * white, 2 * white);
        const lp_screen_image screen = show(&image, (lp_display){.white = white, .false_color = true, .unit = "cd/m2"});
        int white_in_picture = 0;
        int white_in_scale = 0;
        for (int pixel = 0; pixel < screen.width * screen.height; pixel++) {
            const bool in_picture = pixel % screen.width < image.width && pixel / screen.width < image.height;
            *(in_picture ? &white_in_picture : &white_in_scale) +=
                memcmp(&screen.codes[3 * pixel], "\xFF\xFF\xFF", 3) == 0;
        }
        assert_int_equal(white_in_picture, image.width * image.height);
        assert_true(white_in_scale > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_are_exact_on_both_sides_of_every_step),
        cmocka_unit_test(tone_curves_give_known_codes),
        cmocka_unit_test(white_ignores_lamps_windows_and_background),
        cmocka_unit_test(white_has_two_digits_at_any_scale),
        cmocka_unit_test(false_color_grows_lighter_and_marks_what_is_above_white),
        cmocka_unit_test(the_scale_hides_no_pixel_and_has_a_key_for_white),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
