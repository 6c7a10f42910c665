#include "base/color.h"
#include "support/support.h"

TEST(the_srgb_curve_has_its_known_values) {
    static const double pairs[][2] = {{0, 0}, {0.01292, 0.001}, {0.4613561, 0.18}, {0.5, 0.2140411}, {1, 1}};
    for (size_t i = 0; i < LP_COUNT_OF(pairs); i++) {
        assert_near(lp_linear_from_srgb(pairs[i][0]), pairs[i][1], 1e-7);
        assert_near(lp_srgb_from_linear(pairs[i][1]), pairs[i][0], 1e-7);
    }
}

TEST(every_byte_survives_a_round_trip) {
    for (int code = 0; code < 256; code++) {
        assert_near(255 * lp_srgb_from_linear(lp_linear_from_srgb(code / 255.0)), code, 1e-9);
    }
}

TEST(white_has_luminance_one) {
    assert_near(lp_luminance((lp_rgb){1, 1, 1}), 1, 1e-15);
    assert_near(lp_luminance((lp_rgb){0, 1, 0}), 0.7152, 0);
    assert_near(lp_brightest((lp_rgb){1, 3, 2}), 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_srgb_curve_has_its_known_values),
        cmocka_unit_test(every_byte_survives_a_round_trip),
        cmocka_unit_test(white_has_luminance_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
