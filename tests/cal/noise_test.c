/* The spreads are those of rtrace's own functions, over 50,000 points. */
#include "cal/noise.h"
#include "support/statistics.h"
#include "support/support.h"

enum {
    POINTS = 20000
};

static double smooth(lp_vec3 at) {
    return lp_cal_noise(at.x, at.y, at.z, -1);
}

static double slope(lp_vec3 at) {
    return lp_cal_noise(at.x, at.y, at.z, 0);
}

static double fractal(lp_vec3 at) {
    return lp_cal_fractal_noise(at.x, at.y, at.z);
}

static lp_vec3 random_point(uint64_t *seed) {
    return lp_vec3_scale(random_direction(seed), 500);
}

/* The root mean square of its values or, with a step, of their changes. */
static double spread_of(double (*noise)(lp_vec3), double step, double limit) {
    uint64_t seed = 1;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < POINTS; i++) {
        const lp_vec3 at = random_point(&seed);
        const double value = noise(at) - (step > 0 ? noise(lp_vec3_add_scaled(at, (lp_vec3){1, 0, 0.37}, step)) : 0);
        assert_near(value, 0, limit);
        sum += value;
        squares += value * value;
    }
    assert_near(sum, 0, 5 * sqrt(squares));
    return sqrt(squares / POINTS);
}

TEST(noise_has_radiances_range_and_grain) {
    assert_relative(spread_of(smooth, 0, 1.04), 0.2706, 0.05);
    assert_relative(spread_of(smooth, 0.1, 1), 0.0729, 0.05);
    assert_relative(spread_of(smooth, 1, 2.08), 0.3906, 0.05);
    assert_relative(spread_of(slope, 0, 3), 0.6938, 0.05);
    assert_near(smooth((lp_vec3){3, -7, 1e6}), 0, 0);
}

TEST(fractal_noise_is_as_rough_as_radiances) {
    assert_relative(spread_of(fractal, 0, 2), 0.3634, 0.05);
    assert_relative(spread_of(fractal, 0.01, 1), 0.01564, 0.25);
    assert_relative(spread_of(fractal, 0.1, 2), 0.1035, 0.25);
    assert_relative(spread_of(fractal, 1, 4), 0.4704, 0.1);
}

TEST(the_slopes_are_those_of_the_noise) {
    uint64_t seed = 2;
    for (int i = 0; i < 3000; i++) {
        const lp_vec3 at = i < 30 ? (lp_vec3){i - 15, 0.3, -2} : random_point(&seed);
        const lp_vec3 along = {i % 3 == 0, i % 3 == 1, i % 3 == 2};
        const double rise = smooth(lp_vec3_add_scaled(at, along, 1e-5)) - smooth(lp_vec3_add_scaled(at, along, -1e-5));
        assert_near(lp_cal_noise(at.x, at.y, at.z, i % 3), rise / 2e-5, 1e-6);
    }
}

TEST(rand_is_even_and_independent_for_neighbouring_seeds) {
    static const double STEPS[] = {1, -0.001, 1e-300};
    for (size_t i = 0; i < LP_COUNT_OF(STEPS); i++) {
        double observed[256] = {0};
        double expected[256];
        for (int pair = 0; pair < POINTS; pair++) {
            const double first = lp_cal_rand(2 * pair * STEPS[i]);
            assert_true(first >= 0 && first < 1);
            observed[16 * (int)(16 * first) + (int)(16 * lp_cal_rand((2 * pair + 1) * STEPS[i]))]++;
            expected[pair % 256] = POINTS / 256.0;
        }
        assert_true(chi_square_chance(observed, expected, 256) > SIGNIFICANCE);
    }
    assert_true(lp_cal_rand(-0.0) == lp_cal_rand(0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_has_radiances_range_and_grain),
        cmocka_unit_test(fractal_noise_is_as_rough_as_radiances),
        cmocka_unit_test(the_slopes_are_those_of_the_noise),
        cmocka_unit_test(rand_is_even_and_independent_for_neighbouring_seeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
