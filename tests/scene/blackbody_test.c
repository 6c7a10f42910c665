#include "scene/blackbody.h"
#include "support/support.h"

/* Planck's law against colour-science's table of the CIE 1931 observer, with negative blue raised to 0. */
TEST(colours_match_the_observer) {
    static const double cases[][4] = {
        {1000, 4.57135, 0.03933, 0},        {1500, 3.24991, 0.43214, 0},        {2000, 2.52050, 0.64691, 0.02042},
        {2700, 1.93522, 0.80359, 0.19179},  {4000, 1.41405, 0.92402, 0.53341},  {6500, 1.04339, 0.98357, 1.03496},
        {10000, 0.87196, 0.99459, 1.43065}, {40000, 0.70126, 0.98315, 2.04661},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const lp_rgb color = lp_blackbody_color(cases[i][0]);
        assert_near(color.r, cases[i][1], 2e-4);
        assert_near(color.g, cases[i][2], 2e-4);
        assert_near(color.b, cases[i][3], 2e-4);
    }
}

TEST(hotter_is_bluer_at_the_same_luminance) {
    lp_rgb cooler = {INFINITY, 0, 0};
    for (int kelvin = LP_MIN_KELVIN; kelvin <= LP_MAX_KELVIN; kelvin += 50) {
        const lp_rgb color = lp_blackbody_color(kelvin);
        assert_near(lp_luminance(color), 1, 1e-12);
        assert_true(color.r < cooler.r && color.g > 0 && color.b >= cooler.b);
        cooler = color;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_match_the_observer),
        cmocka_unit_test(hotter_is_bluer_at_the_same_luminance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
