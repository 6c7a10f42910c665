/* Light that bounces, against closed forms, and the scenes that have no finite answer. */
#include "render/scenery.h"

#define BALL "'type': 'sphere', 'center': [0, 0, 0], 'radius': 2"
#define SMALL_PICTURE "'camera': {'position': [0.5, 0, 0], 'look_at': [0, 0, -1]}, 'image': {'width': 4, 'height': 4}"
#define LAMP "{'type': 'omni', 'position': [0, 0, 0], 'intensity': 4}"

/* Every part of a sphere's wall lights all others alike, so each bounce spreads evenly wherever the lamp is. */
TEST(an_integrating_sphere_sums_its_series) {
    const double reflectances[] = {0.8, 0.5, 0};
    const int limits[] = {0, 1, 2, LP_UNLIMITED_BOUNCES};
    trial setup = set_up("{'materials': {'m': {'type': 'diffuse', 'color': [0.8, 0.5, 0]}}, 'shapes': [{" BALL
                         ", 'material': 'm'}], 'lights': [{'type': 'omni', 'position': [0, 0.5, 0], 'intensity': 4}]}");
    for (size_t i = 0; i < LP_COUNT_OF(limits); i++) {
        double lux[3];
        for (int channel = 0; channel < 3; channel++) {
            const double reflectance = reflectances[channel];
            lux[channel] = 4 / 6.25 + reflectance * (1 - pow(reflectance, limits[i])) / (1 - reflectance);
        }
        setup.settings.bounces = limits[i];
        assert_color(illuminance_at(&setup, VEC(0, -2, 0), UP), RGB(lux[0], lux[1], lux[2]));
        assert_color(luminance_along(&setup, ORIGIN, DOWN), RGB(lux[0] * 0.8 / LP_PI, lux[1] * 0.5 / LP_PI, 0));
    }
}

TEST(long_paths_are_not_cut_short) {
    trial setup = set_up("{'materials': {'m': {'type': 'diffuse', 'color': [0.995, 0.995, 0.995]}},"
                         "'shapes': [{" BALL ", 'material': 'm'}], 'lights': [" LAMP "]}");
    setup.settings.samples = 8192;
    assert_grey(illuminance_at(&setup, VEC(0, -2, 0), UP), 200);
}

/* The gate lets in sin^2 of even light, but all of the lamp's, which comes along the normal. */
TEST(cutoff_gates_bounced_light_too) {
    const trial setup = set_up("{'materials': {'m': {'type': 'cutoff', 'color': [0.8, 0.8, 0.8], 'max_incidence': 45}},"
                               "'shapes': [{" BALL ", 'material': 'm'}], 'lights': [" LAMP "]}");
    assert_grey(illuminance_at(&setup, VEC(0, -2, 0), UP), 1 + 0.8 / (1 - 0.8 * 0.5));
}

#define WHITE_CLUTTER                                                                                                  \
    "{'type': 'box', 'min': [-0.5, -0.5, -0.5], 'max': [0.5, -0.4, 0.5], 'material': 'white'},"                        \
    "{'type': 'box', 'min': [-0.5, -0.4, -0.5], 'max': [0.5, 0.5, -0.4], 'material': 'white'},"                        \
    "{'type': 'sphere', 'center': [0, -0.1, -0.1], 'radius': 0.3, 'material': 'white'}"

static void assert_invisible_in_furnace(const char *more_shapes, const char *lights) {
    const lp_vec3 targets[] = {{0.2, -0.4, 0}, {0, 0, 0}, {0.45, -0.39, -0.4}};
    trial setup = set_up("{'materials': {'white': {'type': 'diffuse'}, 'glow': {'type': 'emissive', 'luminance': 1}},"
                         "'shapes': [%s " WHITE_CLUTTER "], 'lights': [%s]}",
                         more_shapes, lights);
    setup.settings.precision = 0.003;
    for (size_t i = 0; i < LP_COUNT_OF(targets); i++) {
        assert_grey(luminance_along(&setup, VEC(0.9, -0.2, 0.5), lp_vec3_subtract(targets[i], VEC(0.9, -0.2, 0.5))), 1);
    }
    assert_grey(illuminance_at(&setup, VEC(0.3, -0.4, -0.3), UP), LP_PI);
}

TEST(white_things_vanish_in_a_furnace) {
    assert_invisible_in_furnace("", FURNACE);
    assert_invisible_in_furnace(text_of("%s,", room_text("'material': 'glow'")), "");
}

TEST(a_sunlit_floor_lights_what_faces_it) {
    const trial setup = set_up("{'shapes': [{" FLOOR(2) "}], 'lights': [" UNIT_SUN("[-3, 4, 0]") "]}");
    const polygon floor = patch(VEC(-2, 0, -2), VEC(4, 0, 0), VEC(0, 0, 4));
    assert_grey(illuminance_at(&setup, VEC(1, 1, 0), VEC(1, -1, 1)),
                0.5 * 0.8 * polygon_illuminance(floor, VEC(1, 1, 0), VEC(1, -1, 1)));
    /* On the floor and facing along it, away from the sun, half of the view is floor. */
    assert_grey(illuminance_at(&setup, VEC(0.5, 0, 0.2), VEC(1, 0, 0)), 0.5 * 0.8 * LP_PI / 2);
}

/* The gain is 2 pi (1 - cos 40 degrees) = 1.47 times the colour. */
static trial set_up_gain(double color, const char *shapes, const char *lights) {
    return set_up("{" SMALL_PICTURE ", 'render': {'samples': 1}, 'shapes': [%s], 'lights': [%s], 'materials': {"
                  "'m': {'type': 'cutoff', 'lobe': 'flat', 'max_incidence': 40, 'color': [0, %g, 0]},"
                  "'black': {'type': 'diffuse', 'color': [0, 0, 0]}}}",
                  shapes, lights, color);
}

#define SHEET "{" FLOOR(1) ", 'material': 'm'}"
#define CUBE "{'type': 'box', 'min': [-1, -2, -1], 'max': [1, 0, 1], 'material': 'm'}"
#define SUN UNIT_SUN("[0, 1, 0]")

TEST(gain_is_refused_where_light_can_return) {
    const char *scenes[][2] = {
        {SHEET ", {'type': 'sphere', 'center': [0, 3, 0], 'radius': 1}", SUN},
        {SHEET ", {" FLOOR(1) ", 'transform': {'translate': [0, 1, 0]}}", SUN},
        {"{" BALL ", 'material': 'm'}", LAMP},
        {CUBE, "{'type': 'sky', 'luminance': 1, 'shadows': false}"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(scenes); i++) {
        lp_image image;
        trial setup = set_up_gain(0.69, scenes[i][0], scenes[i][1]);
        const char *refusal = try_picture(&setup, &image);
        assert_contains(refusal, "materials.m");
        assert_contains(refusal, "bounces");
        setup.settings.bounces = 5;
        assert_string_equal(try_picture(&setup, &image), "");
        setup = set_up_gain(0.67, scenes[i][0], scenes[i][1]);
        assert_string_equal(try_picture(&setup, &image), "");
    }
}

TEST(gain_is_allowed_where_light_cannot_return) {
    const char *shapes[] = {
        SHEET,
        SHEET ", {" FLOOR(1) ", 'transform': {'translate': [3, 0, 0]}}",
        SHEET ", {'type': 'sphere', 'center': [3, 3, 0], 'radius': 1, 'material': 'black'}",
        CUBE,
        "{'type': 'sphere', 'center': [0, -1, 0], 'radius': 1, 'material': 'm'}",
    };
    for (size_t i = 0; i < LP_COUNT_OF(shapes); i++) {
        const trial setup = set_up_gain(1, shapes[i], SUN);
        assert_color(luminance_along(&setup, UP, DOWN), RGB(0, LP_PI, 0));
    }
}

TEST(gain_compounds_over_the_bounces_allowed) {
    trial setup = set_up_gain(1, "{" BALL ", 'material': 'm'}", LAMP);
    setup.settings.bounces = 2;
    const double gain = 2 * LP_PI * (1 - cos(lp_radians(40)));
    assert_color(luminance_along(&setup, ORIGIN, DOWN), RGB(0, 1 + gain + gain * gain, 0));
}

static trial set_up_closed_room(const char *color, const char *lights) {
    return set_up("{" SMALL_PICTURE ", 'render': {'samples': 2}, 'materials': {'m': {'type': 'diffuse', 'color': %s}},"
                  "'shapes': [{" BALL ", 'material': 'm'}], 'lights': [%s]}",
                  color, lights);
}

TEST(a_closed_white_room_is_refused_when_lit) {
    const char *colors[] = {"[1, 1, 1]", "[0.5, 0.5, 1]"};
    for (size_t i = 0; i < LP_COUNT_OF(colors); i++) {
        trial setup = set_up_closed_room(colors[i], LAMP);
        setup.settings.samples = 32;
        lp_image image;
        lp_reading reading;
        assert_contains(try_picture(&setup, &image), "bounces");
        assert_contains(try_sensors(&setup, &(lp_sensor){{0, 1, 0}, {0, 1, 0}}, 1, &reading), "bounces");
        setup.settings.bounces = 300;
        assert_relative(illuminance_at(&setup, VEC(0, -2, 0), UP).value.b, 301, 1e-4);
    }
}

TEST(a_closed_white_room_is_black_when_the_light_is_outside) {
    trial setup = set_up_closed_room("[1, 1, 1]", SUN);
    const lp_image image = take_picture(&setup);
    for (int i = 0; i < 16; i++) {
        assert_pixel(&image, i % 4, i / 4, GREY(0));
    }
    setup.settings.samples = 256;
    assert_grey(illuminance_at(&setup, ORIGIN, UP), 0);
}

TEST(a_closed_room_is_finite_if_it_keeps_only_a_colour_that_is_not_there) {
    trial setup = set_up_closed_room("[1, 0.5, 0.5]",
                                     "{'type': 'omni', 'position': [0, 0, 0], 'intensity': 4, 'color': [0, 0, 1]}");
    setup.settings.samples = 256;
    assert_color(illuminance_at(&setup, VEC(0, -2, 0), UP), RGB(0, 0, 2));
}

#define JO_POINT "{'type': 'jo_point', 'position': [0, 0, 0], 'radius': 2}"

/* Its light does not bounce, so it cannot build up. */
TEST(a_closed_white_room_is_finite_under_a_jo_point) {
    const char *lights[] = {JO_POINT, JO_POINT "," SUN};
    for (size_t i = 0; i < LP_COUNT_OF(lights); i++) {
        const trial setup = set_up_closed_room("[1, 1, 1]", lights[i]);
        const lp_image image = take_picture(&setup);
        assert_pixel(&image, 1, 2, GREY(0.5));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_integrating_sphere_sums_its_series),
        cmocka_unit_test(long_paths_are_not_cut_short),
        cmocka_unit_test(cutoff_gates_bounced_light_too),
        cmocka_unit_test(white_things_vanish_in_a_furnace),
        cmocka_unit_test(a_sunlit_floor_lights_what_faces_it),
        cmocka_unit_test(gain_is_refused_where_light_can_return),
        cmocka_unit_test(gain_is_allowed_where_light_cannot_return),
        cmocka_unit_test(gain_compounds_over_the_bounces_allowed),
        cmocka_unit_test(a_closed_white_room_is_refused_when_lit),
        cmocka_unit_test(a_closed_white_room_is_black_when_the_light_is_outside),
        cmocka_unit_test(a_closed_room_is_finite_if_it_keeps_only_a_colour_that_is_not_there),
        cmocka_unit_test(a_closed_white_room_is_finite_under_a_jo_point),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
