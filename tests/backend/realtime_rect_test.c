/* The real-time rectangle, through the whole engine. */
#include "backend/in_engine.h"
#include "render/scenery.h"

#define PANEL "'type': 'rect', 'position': [0, 2, 0], 'width': 3, 'height': 2, 'luminance': 1"

static trial in_real_time(trial setup) {
    setup.settings.backend = &lp_realtime_backend;
    return setup;
}

/* The reference cuts the light's outline exactly when it is given this many sensors. */
TEST(diffuse_light_is_the_references_doors_and_all) {
    enum {
        COUNT = 2000
    };
    static const char *const DOORS[] = {"", ", 'barn_door': {'length': 0.8, 'angle_from_normal': 25}",
                                        ", 'barn_door': {'length': 1.5, 'angle_from_normal': 0}"};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * LP_COUNT_OF(DOORS); i++) {
        const trial setup = set_up("{'handedness': '%s', 'lights': [{" PANEL ", 'direction': [0.3, -1, 0.2], "
                                   "'color': [1, 0.5, 0.25]%s}]}",
                                   i % 2 ? "left" : "right", DOORS[i / 2]);
        lp_sensor sensors[COUNT];
        for (int j = 0; j < COUNT; j++) {
            const double distance = exp(random_between(&seed, -2, 5));
            sensors[j] = (lp_sensor){lp_vec3_add_scaled(VEC(0, 2, 0), random_direction(&seed), distance),
                                     random_direction(&seed)};
        }
        lp_reading expected[COUNT];
        lp_reading got[COUNT];
        const trial game = in_real_time(setup);
        read_sensors(&setup, sensors, COUNT, expected);
        read_sensors(&game, sensors, COUNT, got);
        int lit = 0;
        for (int j = 0; j < COUNT; j++) {
            assert_relative(got[j].value.r, expected[j].value.r, 0.002);
            assert_relative(got[j].value.b, expected[j].value.b, 0.002);
            lit += expected[j].value.r > 0;
        }
        assert_true(lit > 100);
    }
}

static lp_rgb glossy_floor(const char *material, const char *light, lp_vec3 eye, bool is_realtime) {
    const trial setup =
        set_up("{'materials': {'m': {'type': 'glossy', 'color': [0.9, 0.5, 0.1], %s}}, 'shapes': [{" FLOOR(
                   1) ", 'material': 'm'}], 'lights': [{%s}], 'render': {'bounces': 0}}",
               material, light);
    const trial used = is_realtime ? in_real_time(setup) : setup;
    return luminance_along(&used, eye, lp_vec3_normalize(lp_vec3_scale(eye, -1))).value;
}

/* The panel covers the peak of the lobe, where the fit is at its best. */
TEST(highlights_are_near_the_references) {
    static const char *const MATERIALS[] = {"'roughness': 0.03", "'roughness': 0.1, 'metallic': 1",
                                            "'roughness': 0.3, 'metallic': 0.5", "'roughness': 0.6",
                                            "'roughness': 0.5, 'metallic': 1"};
    for (size_t i = 0; i < LP_COUNT_OF(MATERIALS); i++) {
        const lp_rgb expected = glossy_floor(MATERIALS[i], PANEL, VEC(0.4, 1, 0.1), false);
        const lp_rgb got = glossy_floor(MATERIALS[i], PANEL, VEC(0.4, 1, 0.1), true);
        assert_relative(got.r, expected.r, i < 2 ? 0.005 : 0.05);
        assert_relative(got.b, expected.b, i < 2 ? 0.005 : 0.05);
    }
}

/* With the highlight off, a small light leaves the base as the coat lets it through. */
TEST(the_two_parts_have_their_own_factors) {
    const lp_vec3 eye = UNIT(3, 1, 0);
    const lp_vec3 to_light = UNIT(-4, 1, 0);
    const char *light =
        "'type': 'rect', 'position': [-4, 1, 0], 'direction': [4, -1, 0], 'width': 0.01, 'height': 0.01, "
        "'luminance': 170000, 'realtime': {'diffuse': 2, 'specular': 0}";
    const double grazing = pow(1 - lp_vec3_dot(eye, lp_vec3_normalize(lp_vec3_add(eye, to_light))), 5);
    const double head_on = 0.04 + (0.5 - 0.04) * 0.25;
    assert_relative(glossy_floor("'metallic': 0.25", light, eye, true).g,
                    2 * (1 - head_on) * (1 - grazing) * 0.75 * 0.5 / LP_PI * to_light.y, 1e-4);
}

TEST(the_texture_lies_as_the_references_does) {
    write_chart();
    for (int is_left = 0; is_left < 2; is_left++) {
        const trial setup =
            set_up("{'handedness': '%s', 'lights': [{" PANEL ", 'texture': 'chart.pfm'}]}", is_left ? "left" : "right");
        const trial game = in_real_time(setup);
        for (int i = 0; i < 6; i++) {
            const lp_vec3 close_by = {i % 3 - 1, 1.99, i < 3 ? -0.5 : 0.5};
            const lp_rgb texel = luminance_along(&setup, close_by, UP).value;
            const lp_rgb got = lp_rgb_scale(illuminance_at(&game, close_by, UP).value, 1 / LP_PI);
            assert_vec3_near(VEC(got.r, got.g, got.b), texel.r, texel.g, texel.b, 0.001);
        }
    }
}

/* From there the doors leave a ninth of the panel, all of one half. A squeezed texture would show both. */
TEST(doors_hide_part_of_the_texture) {
    write_texture("halves.pfm", 2, 1, (lp_rgb[]){{1, 0, 0}, {0, 1, 0}});
    const trial setup = set_up("{'lights': [{" PANEL
                               ", 'texture': 'halves.pfm', 'barn_door': {'length': 2, 'angle_from_normal': 0}}]}");
    const trial game = in_real_time(setup);
    for (int side = -1; side <= 1; side += 2) {
        const lp_vec3 place = {side * 12.17, -8, 0};
        const lp_rgb expected = illuminance_at(&setup, place, UP).value;
        const lp_rgb got = illuminance_at(&game, place, UP).value;
        assert_true(expected.r * expected.g == 0 && expected.r + expected.g > 0);
        assert_vec3_near(VEC(got.r, got.g, 0), expected.r, expected.g, 0, 0.01 * (expected.r + expected.g));
    }
}

TEST(lights_share_cells_and_a_17th_texture_is_refused_by_name) {
    const char *lights = "{" PANEL "}";
    for (int i = 0; i < 2 * 16; i++) {
        write_texture(text_of("%d.pfm", i), 1, 1, (lp_rgb[]){GREY(i)});
        lights = text_of("%s, {" PANEL ", 'texture': '%d.pfm'}", lights, i / 2);
    }
    const trial full = in_real_time(set_up("{'lights': [%s]}", lights));
    const double one = polygon_illuminance(patch(VEC(-1.5, 2, -1), VEC(3, 0, 0), VEC(0, 0, 2)), ORIGIN, UP);
    assert_grey(illuminance_at(&full, ORIGIN, UP), (1 + 15 * 16) * one);
    const trial over =
        in_real_time(set_up("{'lights': [%s, {" PANEL ", 'name': 'sign', 'texture': '16.pfm'}]}", lights));
    lp_reading reading;
    assert_contains(try_sensors(&over, &(lp_sensor){ORIGIN, UP}, 1, &reading), "sign: its texture would be the 17th");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diffuse_light_is_the_references_doors_and_all),
        cmocka_unit_test(highlights_are_near_the_references),
        cmocka_unit_test(the_two_parts_have_their_own_factors),
        cmocka_unit_test(the_texture_lies_as_the_references_does),
        cmocka_unit_test(doors_hide_part_of_the_texture),
        cmocka_unit_test(lights_share_cells_and_a_17th_texture_is_refused_by_name),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
