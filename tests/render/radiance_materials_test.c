/* Radiance's materials, against the closed forms that define them. */
#include "support/radiance.h"

/* Sums the reflections inside a pane one by one, from Fresnel's equations in terms of angles. */
static double pane(double transmissivity, double angle, bool is_reflected) {
    const double inner = asin(sin(angle) / 1.52);
    const double kept = pow(transmissivity, 1 / cos(inner));
    const double faces[] = {pow(sin(angle - inner) / sin(angle + inner), 2),
                            pow(tan(angle - inner) / tan(angle + inner), 2)};
    double sum = 0;
    for (int i = 0; i < 2; i++) {
        sum += is_reflected * faces[i];
        for (int crossings = 1 + is_reflected; crossings < 100; crossings += 2) {
            sum += pow(1 - faces[i], 2) * pow(kept, crossings) * pow(faces[i], crossings - 1);
        }
    }
    return sum / 2;
}

static lp_rgb tinted_pane(double angle, bool is_reflected) {
    return RGB(pane(0.96, angle, is_reflected), pane(0.5, angle, is_reflected), pane(0, angle, is_reflected));
}

#define GLASS "void glass g 0 0 3 .96 .5 0\n"

TEST(glass_filters_shadow_rays_once_for_each_pane) {
    trial setup = set_up_radiance(GLASS "g" SHEET(1) "g" SHEET(2), POINT_SUN("[0, 4, 3]"));
    setup.settings.bounces = 0;
    const lp_rgb once = tinted_pane(atan2(4, 3), false);
    assert_color(illuminance_at(&setup, VEC(0, 0, 1.5), ZENITH), lp_rgb_scale(once, 0.6));
    assert_color(illuminance_at(&setup, VEC(0, 0, 0), ZENITH), lp_rgb_scale(lp_rgb_multiply(once, once), 0.6));
    assert_near(pane(0.96, 1e-6, false), 0.88, 0.003); /* the standard pane of Radiance's manual */
}

TEST(glass_passes_and_mirrors_the_view_without_a_bounce) {
    trial setup = set_up_radiance(GLASS "g" SHEET(0) GLOWING("0 0 1 180"), "");
    setup.settings.bounces = 0;
    for (int i = 0; i < 3; i++) {
        const double angle = 0.1 + 0.65 * i;
        const lp_vec3 up = polar_direction(angle, 1);
        assert_color(luminance_along(&setup, NADIR, up), lp_rgb_scale(tinted_pane(angle, false), WATTS(1)));
        assert_color(luminance_along(&setup, ZENITH, lp_vec3_scale(up, -1)),
                     lp_rgb_scale(tinted_pane(angle, true), WATTS(1)));
    }
}

TEST(lamps_show_on_both_sides_of_glass) {
    const trial setup =
        set_up_radiance(GLASS "g" SHEET(0) "void light l 0 0 3 1 1 1 l sphere ball 0 0 4 0 0 1 .1\n"
                                           "l ring disc 0 0 8 5 0 1 0 0 -1 0 1",
                        "'lights': [{'type': 'omni', 'position': [9, 0, 1], 'radius': 1, 'intensity': 1}]");
    const lp_rgb filtered = lp_rgb_scale(tinted_pane(1e-6, false), WATTS(1));
    assert_color(luminance_along(&setup, NADIR, ZENITH), filtered);
    assert_color(luminance_along(&setup, VEC(5, 0, -1), ZENITH), filtered);
    assert_grey(luminance_along(&setup, VEC(9, 0, 3), NADIR), 1 / LP_PI);
}

TEST(a_crowd_of_sensors_is_not_shadowed_by_glass) {
    enum {
        COUNT = 4096
    };
    trial setup = set_up_radiance(GLASS "g" SHEET(1) "void light l 0 0 3 1 1 1 l source sun 0 0 4 0 0 1 1", "");
    setup.settings.bounces = 0;
    setup.settings.samples = 32;
    setup.settings.quantity = LP_ILLUMINANCE;
    static lp_sensor sensors[COUNT];
    static lp_reading readings[COUNT];
    for (int i = 0; i < COUNT; i++) {
        sensors[i] = (lp_sensor){{0.01 * i, 0, 0}, ZENITH};
    }
    read_sensors(&setup, sensors, COUNT, readings);
    assert_color(readings[COUNT - 1],
                 lp_rgb_scale(tinted_pane(1e-6, false), WATTS(LP_PI * pow(sin(lp_radians(0.5)), 2))));
}

TEST(a_picture_of_illuminance_looks_through_glass) {
    trial setup = set_up_radiance(GLASS "g" SHEET(1) "void plastic p 0 0 5 .5 .5 .5 0 0 p" SHEET(0),
                                  "'camera': {'position': [0, 0, 3], 'look_at': [0, 0, 0]}, "
                                  "'image': {'width': 2, 'height': 2}, " POINT_SUN("[0, 0, 1]"));
    setup.settings.bounces = 0;
    setup.settings.quantity = LP_ILLUMINANCE;
    const lp_image image = take_picture(&setup);
    assert_pixel(&image, 1, 0, tinted_pane(1e-6, false));
}

TEST(a_mirror_shows_a_source_but_throws_only_glow) {
#define MIRROR "void BRTDfunc m 10 .5 .5 .5 0 0 0 0 0 0 . 0 9 0 0 0 0 0 0 0 0 0 m" SHEET(0)
    for (lp_estimator estimator = LP_TUNED; estimator <= LP_PLAIN; estimator++) {
        trial setup = set_up_radiance(MIRROR "void light l 0 0 3 1 1 1 l source wide 0 0 4 0 0 1 60", "");
        setup.settings.estimator = estimator;
        assert_grey(luminance_along(&setup, ZENITH, NADIR), WATTS(0.5));
        assert_grey(illuminance_at(&setup, ZENITH, NADIR), 0);
        setup = set_up_radiance(MIRROR GLOWING("0 0 1 60"), "");
        setup.settings.estimator = estimator;
        assert_grey(illuminance_at(&setup, ZENITH, NADIR), WATTS(0.5 * LP_PI / 4));
    }
}

TEST(lossless_materials_vanish_in_a_furnace) {
    const char *const materials[] = {
        "glass m 0 0 3 1 1 1",          "plastic m 0 0 5 1 1 1 .3 0",     "metal m 0 0 5 1 1 1 1 .2",
        "plastic m 0 0 5 1 1 1 .5 .05", "trans m 0 0 7 1 1 1 .1 0 .6 .5", "trans m 0 0 7 1 1 1 .1 .3 .6 .5"};
    for (size_t i = 0; i < LP_COUNT_OF(materials); i++) {
        trial setup = set_up_radiance(text_of("void %s m" SHEET(0) GLOWING("1 0 0 360"), materials[i]), "");
        setup.settings.precision = 0.002;
        assert_grey(luminance_along(&setup, ZENITH, VEC(1, 0, -1)), WATTS(1));
        assert_grey(luminance_along(&setup, ZENITH, VEC(1, 0, -0.1)), WATTS(1));
    }
}

static double fresnel(double cosine) {
    return exp(-5.85 * cosine) - 0.00202943064;
}

/* The sun is at a cosine of 0.8, and the view at 0.6 on the other side of the normal. */
static void assert_lit(const char *material, bool is_sun_behind, lp_rgb expected) {
    write_scratch("lobe.cal", "f(x, y, z) = 2 + y; g(x, y, z) = 1;");
    const trial setup = set_up_radiance(text_of("void %s m" SHEET(0), material),
                                        is_sun_behind ? POINT_SUN("[0, 3, -4]") : POINT_SUN("[0, 3, 4]"));
    assert_color(luminance_along(&setup, VEC(0, -4, 3), VEC(0, 4, -3)), expected);
}

/* For a colour of (1, 0.5, 0). */
static lp_rgb mixed(double colored, double white) {
    return RGB(colored + white, colored / 2 + white, white);
}

TEST(sources_are_reflected_by_each_materials_formula) {
    const double lambert = 0.8 / LP_PI;
    const double ward =
        0.8 * 2 * exp(-(2 - 1.96) / (1.96 * 0.04)) / (LP_PI * 0.04 * 1.96 * 1.96); /* h = (0, -.2, 1.4) */
    const double passed = sqrt(0.8 / 0.6) * exp((2 * 0.96 - 2) / 0.04) / (LP_PI * 0.04);
    const double polished = (1 - fresnel(0.6)) * (1 - fresnel(0.8));
    assert_lit("plastic m 0 0 5 1 .5 0 .1 .2", false, mixed(0.9 * lambert, 0.1 * ward));
    assert_lit("metal m 0 0 5 1 .5 0 .7 .2", false, mixed(0.3 * lambert + 0.7 * ward, 0));
    assert_lit("plastic m 0 0 5 1 .5 0 .1 0", false, mixed(0.9 * polished * lambert, 0));
    assert_lit("plastic m 0 0 5 1 .5 0 .01 0", false, mixed(0.99 * lambert, 0));
    assert_lit("plastic m 0 0 5 1 .5 0 .1 .2", true, mixed(0, 0));
    assert_lit("trans m 0 0 7 1 .5 0 .2 .2 .5 .25", true, mixed(0.3 * lambert + 0.1 * passed, 0));
    assert_lit("plasfunc m 2 f lobe.cal 0 4 1 .5 0 .3", false, mixed(0.7 * lambert, 0.3 * 2.6 * 0.8));
    assert_lit("metfunc m 2 f lobe.cal 0 4 1 .5 0 .3", false, mixed(0.7 * lambert + 0.3 * 2.6 * 0.8, 0));
    assert_lit("transfunc m 2 f lobe.cal 0 6 1 .5 0 .2 .5 .25", false, mixed(0.4 * lambert, 0.2 * 2.6 * 0.8));
    assert_lit("transfunc m 2 f lobe.cal 0 6 1 .5 0 .2 .5 .25", true, mixed(0.3 * lambert + 0.1 * 2.6 * 0.8, 0));
    assert_lit("BRTDfunc m 10 0 0 0 0 0 0 f g 0 lobe.cal 0 9 .1 .1 .1 .2 .2 .2 .3 .3 .3", true,
               lp_rgb_add(GREY(0.3 * lambert), RGB(2.6 * 0.8, 0.8, 0)));
    assert_lit("BRTDfunc m 10 0 0 0 0 0 0 0 g g lobe.cal 0 9 0 0 0 0 0 0 0 0 0", false, GREY(0));
}

TEST(a_function_gates_sources_and_not_glow) {
    write_scratch("gate.cal", "steep(x, y, z) = if(z - cos(30*DEGREE), 1/PI, 0);");
#define GATE "void plasfunc m 2 steep gate.cal 0 4 .5 .5 .5 1 m" SHEET(0)
    const struct {
        const char *light;
        double expected;
    } cases[] = {{"light l 0 0 3 1 1 1 l source s 0 0 4 0 0 1 180", 0.25},
                 {"light l 0 0 3 1 1 1 l ring r 0 0 8 0 0 2 0 0 -1 0 2", 0.25},
                 {"glow l 0 0 4 1 1 1 0 l source s 0 0 4 0 0 1 180", 0.5},
                 {"glow l 0 0 4 1 1 1 0 l ring r 0 0 8 0 0 2 0 0 -1 0 2", 0.25},
                 {"glow l 0 0 4 1 1 1 2.5 l ring r 0 0 8 0 0 2 0 0 -1 0 2", 0.25 + 0.5 * (0.5 - 0.36)},
                 {"glow l 0 0 4 1 1 1 -1 l ring r 0 0 8 0 0 2 0 0 -1 0 2", 0}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const trial setup = set_up_radiance(text_of(GATE "void %s", cases[i].light), "");
        assert_grey(luminance_along(&setup, ZENITH, NADIR), WATTS(cases[i].expected));
    }
}

TEST(a_straight_through_term_filters_every_ray) {
    write_scratch("shade.cal", "open = if(RdotP - cos(30*DEGREE), .8, 0);");
    const trial setup =
        set_up_radiance("void BRTDfunc m 10 0 0 0 open open open 0 0 0 shade.cal 0 9 0 0 0 0 0 0 0 0 0\n"
                        "m" SHEET(1) "void plastic p 0 0 5 .5 .5 .5 0 0 p" SHEET(0) GLOWING("0 0 1 180"),
                        "");
    const double floor = WATTS(0.8 * 0.25 * 0.5);
    assert_grey(illuminance_at(&setup, VEC(0, 0, 0), ZENITH), WATTS(0.8 * LP_PI / 4));
    assert_grey(luminance_along(&setup, VEC(0, 0, 2), NADIR), 0.8 * floor);
    assert_grey(luminance_along(&setup, VEC(0, 0, 2), VEC(1, 0, -1)), 0);
    assert_grey(illuminance_at(&setup, VEC(0, 0, 2), NADIR), 0.8 * floor * LP_PI / 4);
}

/* From under a sheet at a height of 2 whose front is up, and by way of a clear one. */
static void assert_pattern_sees(const char *expressions, lp_rgb expected) {
    write_scratch(
        "scene.rad",
        text_of("void colorfunc c %s 0 1 .25 c plastic m 0 0 5 1 1 1 0 0\n"
                "m polygon p 0 0 9 2e5 0 2 200100 0 2 2e5 100 2\n"
                "void BRTDfunc t 10 0 0 0 1 1 1 0 0 0 . 0 9 0 0 0 0 0 0 0 0 0 t ring r 0 0 8 2e5 0 1 0 0 1 0 99",
                expressions));
    trial setup = set_up("{'up': 'y', 'include': 'scene.rad', " POINT_SUN("[0, -1, 0]") "}");
    setup.settings.bounces = 0;
    assert_color(luminance_along(&setup, VEC(200001, -2, -1), VEC(0, 4, -3)), lp_rgb_scale(expected, 1 / LP_PI));
}

TEST(patterns_see_radiances_frame_from_any_scene) {
    assert_pattern_sees("4 Px-2e5 Py Pz .", RGB(1, 4, 2));
    assert_pattern_sees("4 Dy Nz -Rdot .", RGB(0.6, 1, 0.8));
    assert_pattern_sees("4 T A1 -1 .", RGB(5, 0.25, 0));
    assert_pattern_sees("8 Px Dx T . -rz 90 -s 2", RGB(2, 0.6, 2.5));
}

TEST(a_maths_error_skips_the_pattern_and_is_reported_once) {
    assert_pattern_sees("4 sqrt(-Pz) .5 .5 .", GREY(1));
    assert_contains(warnings, "scene.rad: line 1");
    assert_int_equal(strchr(warnings, '\n')[1], 0);
}

TEST(a_colour_above_one_needs_a_limit_on_bounces) {
    const trial setup =
        set_up_radiance("void plastic p 0 0 5 1.2 1 1 0 0 p" SHEET(0) "p" SHEET(1) GLOWING("0 0 1 180"), "");
    const char *message = try_sensors(&setup, &(lp_sensor){ZENITH, ZENITH}, 1, &(lp_reading){0});
    assert_contains(message, "material p: its colour gives back up to 1.2 times");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glass_filters_shadow_rays_once_for_each_pane),
        cmocka_unit_test(glass_passes_and_mirrors_the_view_without_a_bounce),
        cmocka_unit_test(lamps_show_on_both_sides_of_glass),
        cmocka_unit_test(a_crowd_of_sensors_is_not_shadowed_by_glass),
        cmocka_unit_test(a_picture_of_illuminance_looks_through_glass),
        cmocka_unit_test(a_mirror_shows_a_source_but_throws_only_glow),
        cmocka_unit_test(lossless_materials_vanish_in_a_furnace),
        cmocka_unit_test(sources_are_reflected_by_each_materials_formula),
        cmocka_unit_test(a_function_gates_sources_and_not_glow),
        cmocka_unit_test(a_straight_through_term_filters_every_ray),
        cmocka_unit_test(patterns_see_radiances_frame_from_any_scene),
        cmocka_unit_test(a_maths_error_skips_the_pattern_and_is_reported_once),
        cmocka_unit_test(a_colour_above_one_needs_a_limit_on_bounces),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
