#include "photometry/bake.h"

#include "image/image.h"
#include "photometry/bake_error.h"
#include "photometry/bake_lookup.h"
#include "support/support.h"

static lp_error error;

static lp_profile lm63(int type, int vertical_count, int horizontal_count, const char *table) {
    const char *text = lp_format(&test_arena, &error, "TILT=NONE\n1 -1 1 %d %d %d 2 0 0 0\n1 1 10\n%s", vertical_count,
                                 horizontal_count, type, table);
    lp_profile profile;
    error = listening_error();
    assert_ok(lp_read_profile(&test_arena, write_scratch("lamp.ies", text), &profile, &error), error);
    return profile;
}

/* 100 cd up to that angle from the aim. */
static lp_profile even_cone(double degrees) {
    return lm63(1, 2, 1, lp_format(&test_arena, &error, "0 %g  0  100 100", degrees));
}

/* Smooth, lit everywhere, and without symmetry. */
static lp_profile lopsided(void) {
    return lm63(1, 3, 4, "0 90 180  0 90 180 270  60 100 30  60 70 30  60 40 30  60 10 30");
}

static lp_bake_options sharp_options(int side) {
    lp_bake_options options = lp_default_bake_options();
    options.layout.width = options.layout.height = side;
    options.blur_radius = 0;
    return options;
}

static lp_baked_profile bake(lp_profile profile, lp_bake_options options) {
    lp_baked_profile baked;
    assert_ok(lp_check_bake_options(&profile, &options, &error), error);
    assert_ok(lp_bake_profile(&test_arena, &profile, &options, &baked, &error), error);
    return baked;
}

static lp_vec3_lanes towards(double theta, double phi) {
    const double sine = sin(lp_radians(theta));
    return lp_spread3(
        lp_narrow((lp_vec3){sine * cos(lp_radians(phi)), sine * sin(lp_radians(phi)), cos(lp_radians(theta))}));
}

static double read_at(const lp_baked_profile *baked, double theta, double phi) {
    return lp_read_baked_profile(baked, towards(theta, phi))[0];
}

static void assert_place(lp_bake_layout layout, double theta, double phi, double u, double v) {
    const lp_vec2_lanes uv = lp_place_on_map(&layout, towards(theta, phi));
    assert_near(uv.x[0], u, 1e-6);
    assert_near(uv.y[0], v, 1e-6);
}

TEST(best_scales_are_the_engines) {
    const double scales[][2] = {{20, 2.69493}, {45, 1.62065},  {58, 1.37968}, {90, 0.96970},
                                {93, 0.92503}, {120, 0.71568}, {180, 1}};
    const lp_profile all_round = even_cone(180);
    for (size_t i = 0; i < LP_COUNT_OF(scales); i++) {
        const lp_profile cone = even_cone(scales[i][0]);
        lp_bake_options options = lp_default_bake_options();
        const lp_bake_layout best = lp_best_bake_layout(&cone, &options);
        assert_near(best.scale, scales[i][1], 5e-6);
        assert_int_equal(best.is_rotated, scales[i][0] < 180);
        options.theta_max = scales[i][0];
        assert_near(lp_best_bake_layout(&all_round, &options).scale, scales[i][1], 5e-6);
    }
}

/* Both figures are on a screenshot in the engine's manual. */
TEST(the_scale_is_rounded_down_and_then_stored) {
    const lp_profile cone = even_cone(58);
    lp_bake_options options = lp_default_bake_options();
    options.layout = lp_best_bake_layout(&cone, &options);
    options.layout.scale = lp_suggested_scale(options.layout.scale);
    assert_near(options.layout.scale, 1.3796, 1e-12);
    assert_near(bake(cone, options).layout.scale, 1.379395, 5e-7);
}

TEST(the_best_layout_passes_in_silence_and_keeps_the_light) {
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        const double angle = random_between(&seed, 0.5, 180);
        const lp_profile cone = even_cone(angle);
        lp_bake_options options = sharp_options(32);
        options.blur_radius = i % 3;
        options.layout.map = i % 4 ? LP_MAP_OCTAHEDRAL : LP_MAP_SPHERICAL;
        options.layout = lp_best_bake_layout(&cone, &options);
        options.layout.scale = lp_suggested_scale(options.layout.scale);
        const lp_baked_profile baked = bake(cone, options);
        assert_string_equal(warnings, "");
        for (int phi = 0; phi < 360; phi += 15) {
            require(read_at(&baked, 0.99 * angle, phi) > 0.05, "a cone of %g is cropped at phi %d", angle, phi);
        }
    }
}

TEST(waste_is_a_warning_and_cropping_an_error) {
    const lp_profile half = even_cone(90);
    lp_bake_options options = lp_default_bake_options();
    assert_ok(lp_check_bake_options(&half, &options, &error), error);
    assert_contains(warnings, "wastes 47% of the texture; the best is 0.9696, with rotation");
    options.layout.is_rotated = true;
    assert_false(lp_check_bake_options(&half, &options, &error));
    assert_contains(error.message, "crops the light, which reaches 90 degrees");

    /* No rotated map holds all of 150 degrees, nor a fade that goes on past the limit. */
    const lp_profile wide = even_cone(150);
    options.layout.scale = LP_LEAST_BAKE_SCALE;
    assert_false(lp_check_bake_options(&wide, &options, &error));
    options.layout.scale = 1.6;
    options.theta_max = 45;
    assert_ok(lp_check_bake_options(&wide, &options, &error), error);
    options.edge_fade = 13;
    assert_false(lp_check_bake_options(&wide, &options, &error));
    assert_contains(error.message, "1.3796");
}

TEST(directions_land_where_the_engine_puts_them) {
    lp_bake_layout layout = {.width = 5, .height = 5, .scale = 1};
    assert_place(layout, 0, 0, 0.5, 0.5);
    assert_place(layout, 45, 0, 0.75, 0.5);
    assert_place(layout, 90, 90, 0.5, 1);
    assert_place(layout, 180, 45, 1, 1);
    assert_place(layout, lp_degrees(acos(-1 / sqrt(3))), 135, 1 / 6.0, 5 / 6.0);
    layout.is_rotated = true;
    assert_place(layout, 90, 0, 1, 0);
    layout.scale = 2;
    assert_place(layout, 45, 90, 1, 1);
    layout = (lp_bake_layout){5, 5, LP_MAP_SPHERICAL, 2, false};
    assert_place(layout, 45, 90, 0.2, 0.5);
    assert_place(layout, 90, 270, 0.6, 1);
    assert_place(layout, 18, 0, 0.8, 0.2);
}

TEST(codes_follow_the_engines_curve) {
    const double codes[][2] = {{0.001, 3}, {0.01, 26}, {0.18, 117}, {0.5, 188}, {1, 255}};
    for (size_t i = 0; i < LP_COUNT_OF(codes); i++) {
        const char *table = lp_format(&test_arena, &error, "0 170 180  0  %g %g 1", codes[i][0], codes[i][0]);
        const lp_baked_profile baked = bake(lm63(1, 3, 1, table), sharp_options(8));
        assert_int_equal(baked.codes[4 * 8 + 4], (int)codes[i][1]);
        assert_near(read_at(&baked, 0, 0), codes[i][0], 0.0046);
    }
}

TEST(a_custom_texture_is_filtered_by_its_red_codes) {
    float rgb[] = {0, 1, 1, 1, 0, 0, 0};
    lp_baked_profile baked;
    assert_ok(lp_adopt_light_texture(&test_arena, &(lp_image){2, 1, rgb}, (lp_bake_layout){.scale = 2}, &baked, &error),
              error);
    assert_near(read_at(&baked, 0, 0), lp_linear_from_srgb(0.5), 0.0046);
    assert_near(read_at(&baked, 40, 0), 1, 1e-4);
    assert_near(read_at(&baked, 40, 180), 0, 0);
    assert_near(read_at(&baked, 50, 0), 0, 0);
    for (int code = 0; code < 256; code++) {
        rgb[0] = (float)lp_linear_from_srgb(code / 255.0);
        assert_ok(lp_adopt_light_texture(&test_arena, &(lp_image){1, 1, rgb}, baked.layout, &baked, &error), error);
        assert_int_equal(baked.codes[0], code);
    }
}

TEST(every_layout_gives_the_profile_back) {
    const lp_bake_layout layouts[] = {{128, 128, LP_MAP_OCTAHEDRAL, 1, false},
                                      {127, 90, LP_MAP_OCTAHEDRAL, 0.8, false},
                                      {128, 128, LP_MAP_OCTAHEDRAL, 0.71, true},
                                      {128, 64, LP_MAP_SPHERICAL, 1, false},
                                      {99, 99, LP_MAP_SPHERICAL, 0.9, false}};
    for (size_t i = 0; i < LP_COUNT_OF(layouts); i++) {
        lp_bake_options options = sharp_options(0);
        options.layout = layouts[i];
        options.theta_max = layouts[i].is_rotated ? 120 : 180;
        const lp_baked_profile baked = bake(lopsided(), options);
        uint64_t seed = 2;
        for (int j = 0; j < 3000; j++) {
            const double theta = random_between(&seed, 0, options.theta_max - 6);
            const double phi = random_between(&seed, 0, 360);
            const double level = phi < 270 ? 1 - phi / 300 : 0.1 + (phi - 270) / 100;
            const double pole = theta < 90 ? 0.6 : 0.3;
            assert_near(read_at(&baked, theta, phi), level + (pole - level) * fabs(theta - 90) / 90, 0.02);
        }
    }
}

/* Each is lit only for V and H from 20 to 40. */
TEST(types_a_and_b_are_baked_by_direction) {
    for (int type = 2; type <= 3; type++) {
        const lp_profile profile = lm63(type, 2, 2, "20 40  20 40  1 1  1 1");
        const lp_baked_profile baked = bake(profile, sharp_options(128));
        const double theta = lp_degrees(acos(0.75));
        const double phi = lp_degrees(type == 2 ? atan2(-0.5, sqrt(3) / 4) : atan2(-sqrt(3) / 4, 0.5));
        assert_near(read_at(&baked, theta, phi), 1, 1e-4);
        assert_near(read_at(&baked, theta, -phi), 0, 0);
        assert_near(read_at(&baked, theta, 180 - phi), 0, 0);
        assert_near(lp_lit_angle(&profile), lp_degrees(acos(pow(cos(lp_radians(40)), 2))), 1e-9);
    }
}

TEST(texels_match_along_the_folds) {
    lp_bake_options options = sharp_options(16);
    options.layout.height = 9;
    const uint8_t(*codes)[16] = (const void *)bake(lopsided(), options).codes;
    for (int i = 0; i < 16; i++) {
        assert_int_equal(codes[0][i], codes[0][15 - i]);
        assert_int_equal(codes[8][i], codes[8][15 - i]);
        assert_int_equal(codes[i % 9][0], codes[8 - i % 9][0]);
        assert_int_equal(codes[i % 9][15], codes[8 - i % 9][15]);
    }
    assert_int_not_equal(codes[1][5], codes[1][10]);
    options.layout.map = LP_MAP_SPHERICAL;
    const lp_baked_profile baked = bake(lopsided(), options);
    for (int row = 0; row < 9; row++) {
        assert_int_equal(baked.codes[16 * row], baked.codes[16 * row + 15]);
    }
    assert_near(read_at(&baked, 90, 11.99), read_at(&baked, 90, 12.01), 1e-3);
}

/* Of the spread of a step at the horizon, in square degrees. */
static double edge_variance(const lp_baked_profile *baked, double phi) {
    double variance = 0;
    for (int i = 0; i < 100; i++) {
        const double past = (i + 0.5) * 0.1;
        variance += past * (read_at(baked, 90 + past, phi) + 1 - read_at(baked, 90 - past, phi)) * 0.2;
    }
    return variance;
}

/* The variance of a Gaussian that is cut off at 2.5 deviations adds to that of the texels. */
TEST(the_blur_is_round_and_of_its_stated_size) {
    lp_bake_options options = sharp_options(256);
    const lp_baked_profile sharp = bake(even_cone(90), options);
    options.blur_radius = 6;
    const lp_baked_profile blurred = bake(even_cone(90), options);
    const double tail = exp(-3.125);
    const double spread = 6 / 2.5 * sqrt(1 - 3.125 * tail / (1 - tail));
    /* Between the axes, where the map has creases that the filter rounds off. */
    for (int phi = 15; phi < 360; phi += 30) {
        assert_relative(sqrt(edge_variance(&blurred, phi) - edge_variance(&sharp, phi)), spread, 0.05);
    }
}

TEST(light_is_whole_within_the_limits_and_fades_outside_them) {
    lp_bake_options options = sharp_options(256);
    options.theta_min = 30;
    options.theta_max = 80;
    options.phi_min = 300;
    options.phi_max = 40;
    options.edge_fade = 20;
    const lp_baked_profile baked = bake(even_cone(180), options);
    const double cases[][3] = {{32, 0, 1},    {78, 302, 1},      {50, 38, 1},       {90, 0, 0.5}, {20, 0, 0.5},
                               {50, 50, 0.5}, {50, 295, 0.8438}, {95, 350, 0.1562}, {102, 0, 0},  {50, 180, 0}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_near(read_at(&baked, cases[i][0], cases[i][1]), cases[i][2], 0.01);
    }
    options.phi_min = -60;
    const lp_baked_profile from_negative = bake(even_cone(180), options);
    for (int i = 0; i < 256 * 256; i++) {
        assert_near(from_negative.codes[i], baked.codes[i], 1);
    }
}

/* The horizon runs through the corners of texels, where |column| + |row| is half the side. */
TEST(the_automatic_fade_is_one_diagonal_texel_wide) {
    for (int side = 32; side <= 128; side *= 4) {
        lp_bake_options options = sharp_options(side);
        options.theta_max = 90;
        const uint8_t *fading = &bake(even_cone(180), options).codes[side * (3 * side / 4) + 3 * side / 4];
        assert_int_equal(fading[-2], 255);
        assert_in_range(fading[0], 150, 220);
        assert_int_equal(fading[2], 0);
        options.edge_fade = 0;
        assert_int_equal(bake(even_cone(180), options).codes[side * (3 * side / 4) + 3 * side / 4 + 1], 0);
    }
}

TEST(the_error_of_a_known_texture_is_measured) {
    uint8_t white = 255;
    const lp_baked_profile even = {{.width = 1, .height = 1, .scale = 1}, &white};
    const lp_profile cone = even_cone(60);
    lp_bake_error measured;
    assert_ok(lp_measure_bake_error(&test_arena, &cone, &even, &measured, &error), error);
    assert_relative(measured.flux, 400 * LP_PI, 1e-4);
    assert_relative(measured.misplaced, 3, 1e-4);
    const lp_profile profile = lopsided();
    assert_ok(lp_measure_bake_error(&test_arena, &profile, &even, &measured, &error), error);
    assert_near(measured.worst, 0.9, 0.002);
    assert_near(measured.worst_bearing.gamma, 90, 0.1);
    assert_near(measured.worst_bearing.c, 270, 0.3);
}

TEST(symmetry_is_found_in_the_intensities) {
    const struct {
        lp_profile profile;
        lp_symmetry symmetry;
    } cases[] = {{even_cone(30), LP_SYMMETRY_ROUND},
                 {lm63(1, 2, 3, "0 90  0 180 360  2 1  2 1  2 1"), LP_SYMMETRY_ROUND},
                 {lm63(1, 2, 2, "0 90  0 90  2 1  2 3"), LP_SYMMETRY_QUADRANT},
                 {lm63(1, 2, 3, "0 90  0 50 180  2 1  2 3  2 4"), LP_SYMMETRY_C0_C180},
                 {lm63(1, 2, 3, "0 90  90 130 270  2 1  2 3  2 4"), LP_SYMMETRY_C90_C270},
                 {lopsided(), LP_SYMMETRY_NONE},
                 {lm63(2, 2, 2, "-10 20  0 30  2 2  1 1"), LP_SYMMETRY_C0_C180},
                 {lm63(3, 2, 2, "-20 20  -10 30  2 2  1 1"), LP_SYMMETRY_C90_C270}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_int_equal(lp_find_symmetry(&cases[i].profile), cases[i].symmetry);
    }
}

TEST(beam_and_field_angles_are_those_of_straight_ramps) {
    const struct {
        lp_profile profile;
        double angles[2][2];
    } cases[] = {{lm63(1, 2, 1, "0 3  0  10 0"), {{3, 5.4}, {3, 5.4}}},
                 {lm63(1, 2, 1, "140 180  0  0 10"), {{40, 72}, {40, 72}}},
                 {lm63(1, 3, 1, "0 30 60  0  0 10 0"), {{90, 114}, {90, 114}}},
                 {lm63(1, 3, 2, "0 20 60  0 90  10 0 0  10 10 0"), {{20, 36}, {80, 112}}},
                 {lm63(2, 3, 2, "20 30 50  0 10  0 10 0  0 10 0"), {{15, 27}, {0, 0}}},
                 {even_cone(180), {{360, 360}, {360, 360}}}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        lp_cut cuts[] = {{.c = 0}, {.c = 90}};
        assert_ok(lp_cut_profile(&test_arena, &cases[i].profile, cuts, 2, &error), error);
        for (int j = 0; j < 2; j++) {
            assert_near(cuts[j].beam_angle, cases[i].angles[j][0], 0.01);
            assert_near(cuts[j].field_angle, cases[i].angles[j][1], 0.01);
        }
    }
    const lp_profile tilted = lm63(2, 2, 2, "0 45  -30 45  1 1  1 2");
    assert_near(lp_find_peak_bearing(&tilted).gamma, 60, 1e-9);
    assert_near(lp_find_peak_bearing(&tilted).c, 360 - lp_degrees(atan(M_SQRT2)), 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(best_scales_are_the_engines),
        cmocka_unit_test(the_scale_is_rounded_down_and_then_stored),
        cmocka_unit_test(the_best_layout_passes_in_silence_and_keeps_the_light),
        cmocka_unit_test(waste_is_a_warning_and_cropping_an_error),
        cmocka_unit_test(directions_land_where_the_engine_puts_them),
        cmocka_unit_test(codes_follow_the_engines_curve),
        cmocka_unit_test(a_custom_texture_is_filtered_by_its_red_codes),
        cmocka_unit_test(every_layout_gives_the_profile_back),
        cmocka_unit_test(types_a_and_b_are_baked_by_direction),
        cmocka_unit_test(texels_match_along_the_folds),
        cmocka_unit_test(the_blur_is_round_and_of_its_stated_size),
        cmocka_unit_test(light_is_whole_within_the_limits_and_fades_outside_them),
        cmocka_unit_test(the_automatic_fade_is_one_diagonal_texel_wide),
        cmocka_unit_test(the_error_of_a_known_texture_is_measured),
        cmocka_unit_test(symmetry_is_found_in_the_intensities),
        cmocka_unit_test(beam_and_field_angles_are_those_of_straight_ramps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
