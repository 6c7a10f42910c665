#include <omp.h>

#include "analysis/finding.h"
#include "analysis/flip.h"
#include "support/support.h"

static lp_error error;

/* Blocks of colour. Version 1 is shifted and speckled. */
static lp_stored_image make_blocks(int width, int height, int version, bool has_codes) {
    lp_stored_image stored = {.path = "blocks", .has_codes = has_codes};
    assert_ok(lp_create_image(&test_arena, width, height, &stored.image, &error), error);
    for (int i = 0; i < 3 * width * height; i++) {
        const int c = i % 3;
        const int x = i / 3 % width;
        const int y = i / 3 / width;
        const int code =
            ((x + version) / 5 * (37 + c * 20) + y / 4 * (91 - c * 30) + version * ((x * x + 3 * y + c) % 7) * 6) % 256;
        stored.image.rgb[i] = (float)(has_codes ? code * LP_8_BIT_STEP : 300 * lp_linear_from_srgb(code / 255.0));
    }
    return stored;
}

static lp_difference measure(lp_stored_image reference, lp_stored_image test, double pixels_per_degree) {
    lp_pair pair;
    lp_difference difference;
    const lp_pairing pairing = {.white = 300, .test_scale = 1};
    assert_ok(lp_pair_images(&test_arena, (lp_stored_image[]){reference, test}, &pairing, &pair, &error), error);
    assert_ok(lp_measure_difference(&test_arena, &pair, pixels_per_degree, &difference, &error), error);
    return difference;
}

TEST(flip_agrees_with_nvidias_on_codes_and_on_values) {
    /* From flip-evaluator 1.7. */
    static const struct {
        int width, height;
        double pixels_per_degree, mean;
        double first_middle_last[3];
    } cases[] = {
        {53, 41, 67.0206, 0.557345, {0.190273, 0.550147, 0.616082}},
        {53, 41, 16, 0.614061, {0.092838, 0.440497, 0.490629}},
        {53, 41, 4, 0.611714, {0.090404, 0.257085, 0.482944}},
        {53, 41, 200, 0.352970, {0.354821, 0.369638, 0.552483}},
        {1, 1, 67.0206, 0.074923, {0.074923, 0.074923, 0.074923}},
        {3, 70, 30, 0.508514, {0.113715, 0.755908, 0.339549}},
    };
    for (size_t i = 0; i < 2 * LP_COUNT_OF(cases); i++) {
        const int width = cases[i / 2].width;
        const int height = cases[i / 2].height;
        const lp_difference found = measure(make_blocks(width, height, 0, i % 2), make_blocks(width, height, 1, i % 2),
                                            cases[i / 2].pixels_per_degree);
        assert_near(found.metrics[LP_FLIP], cases[i / 2].mean, 2e-5);
        const int pixels[] = {0, height / 2 * width + width / 2, width * height - 1};
        for (int place = 0; place < 3; place++) {
            assert_near(found.flip_errors[pixels[place]], cases[i / 2].first_middle_last[place], 1e-4);
        }
    }
}

TEST(equal_pictures_score_exactly_nothing) {
    static const double densities[] = {1, LP_DEFAULT_PIXELS_PER_DEGREE, 1000};
    for (size_t i = 0; i < LP_COUNT_OF(densities); i++) {
        const lp_difference found = measure(make_blocks(37, 19, 1, false), make_blocks(37, 19, 1, false), densities[i]);
        for (lp_metric metric = 0; metric < LP_METRIC_COUNT; metric++) {
            assert_true(found.metrics[metric] == (metric == LP_PSNR ? INFINITY : 0));
        }
    }
}

TEST(the_thread_count_changes_no_bit) {
    const lp_stored_image reference = make_blocks(501, 307, 0, false);
    const lp_stored_image test = make_blocks(501, 307, 1, false);
    omp_set_num_threads(1);
    const lp_difference alone = measure(reference, test, LP_DEFAULT_PIXELS_PER_DEGREE);
    for (int threads = 2; threads < 30; threads *= 3) {
        omp_set_num_threads(threads);
        const lp_difference shared = measure(reference, test, LP_DEFAULT_PIXELS_PER_DEGREE);
        assert_memory_equal(shared.flip_errors, alone.flip_errors, 501 * 307 * sizeof(float));
        assert_memory_equal(shared.metrics, alone.metrics, sizeof alone.metrics);
        assert_int_equal(shared.worst, alone.worst);
    }
}

TEST(utf8_has_no_long_forms_surrogates_or_cut_characters) {
    static const char *const good[] = {"\x7F",         "\xC2\x80",         "\xE0\xA0\x80",    "\xED\x9F\xBF",
                                       "\xEE\x80\x80", "\xF0\x90\x80\x80", "\xF4\x8F\xBF\xBF"};
    static const char *const bad[] = {"\x80",
                                      "\xC1\xBF",
                                      "\xC2",
                                      "\xE0\x9F\xBF",
                                      "\xED\xA0\x80",
                                      "\xE2\x80",
                                      "\xF0\x8F\xBF\xBF",
                                      "\xF4\x90\x80\x80",
                                      "\xFF\x80\x80\x80"};
    for (size_t i = 0; i < LP_COUNT_OF(good); i++) {
        assert_int_equal(lp_utf8_length(good[i]), strlen(good[i]));
    }
    for (size_t i = 0; i < LP_COUNT_OF(bad); i++) {
        assert_int_equal(lp_utf8_length(bad[i]), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flip_agrees_with_nvidias_on_codes_and_on_values),
        cmocka_unit_test(equal_pictures_score_exactly_nothing),
        cmocka_unit_test(the_thread_count_changes_no_bit),
        cmocka_unit_test(utf8_has_no_long_forms_surrogates_or_cut_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
