/* Error bars are honest, and readings take the samples that they need. */
#include "render/shadowed_lights.h"

enum {
    SEEDS = 100
};

/* Of Student's t with 31 degrees of freedom. */
static const double WITHIN_ONE_ERROR = 0.675;
static const double WITHIN_TWO_ERRORS = 0.946;

/* Too few within two errors means false confidence, and too many within one means padding. */
static void check_error_bars(trial setup, lp_sensor sensor, double expected) {
    int within_one = 0;
    int within_two = 0;
    double sum = 0;
    double squares = 0;
    setup.settings.seed += SEEDS * trial_level; /* the same seeds would only repeat the last level's luck */
    for (int i = 0; i < SEEDS; i++) {
        setup.settings.seed++;
        const lp_reading reading = illuminance_at(&setup, sensor.position, sensor.direction);
        const double deviation = lp_luminance(reading.value) - expected;
        assert_true(reading.samples >= 16384 && reading.standard_error > 0);
        within_one += fabs(deviation) <= reading.standard_error;
        within_two += fabs(deviation) <= 2 * reading.standard_error;
        sum += deviation;
        squares += deviation * deviation;
    }
    require(binomial_chance(within_one, SEEDS, WITHIN_ONE_ERROR) > SIGNIFICANCE &&
                binomial_chance(within_two, SEEDS, WITHIN_TWO_ERRORS) > SIGNIFICANCE,
            "of %d readings, %d are within one error and %d within two", SEEDS, within_one, within_two);
    const double bias = sum / SEEDS;
    const double noise = sqrt((squares / SEEDS - bias * bias) / (SEEDS - 1));
    require(fabs(bias) <= ERRORS_ALLOWED * noise + 1e-6 * expected, "%.9g is off by %.3g, with noise of %.3g", expected,
            bias, noise);
}

TEST(error_bars_cover_an_area_light) {
    const lp_sensor sensor = {{0.2, 0, 0.3}, {1, 0.3, 0}};
    check_error_bars(set_up("{'lights': [" PANEL "]}"), sensor,
                     5 * polygon_illuminance(PANEL_OUTLINE, sensor.position, sensor.direction));
}

TEST(error_bars_cover_a_penumbra) {
    trial setup = set_up("{'render': {'bounces': 0}, 'shapes': [" AWNING "], 'lights': [" SUN "]}");
    setup.settings.precision = 0.005;
    check_error_bars(setup, in_penumbra(0.7), disc_share_beyond(0.7));
}

TEST(error_bars_cover_bounces) {
    trial setup = set_up("{'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}],"
                         "'lights': [{'type': 'omni', 'position': [0, 0.5, 0], 'intensity': 1}]}");
    setup.settings.precision = 0.01;
    check_error_bars(setup, (lp_sensor){{0, -1, 0}, {0, 1, 0}}, 1 / 2.25 + 1);
}

/* A sensor that faces an endless floor gets what the floor gets, times its albedo. Half of that is the sun's image. */
static trial set_up_polished_floor(const char *shape, double *expected) {
    *expected = 0.8 * glossy_albedo((glossy_model){0.05, 0, 0.03}, 0.8);
    return set_up("{'materials': {'m': {'type': 'glossy', 'color': [0.05, 0.05, 0.05], 'roughness': 0.03}},"
                  "'shapes': [{%s, 'material': 'm'}],"
                  "'lights': [{'type': 'sun', 'illuminance': 1, 'to_sun': [3, 4, 0]}]}",
                  shape);
}

TEST(error_bars_cover_the_sun_off_a_polished_floor) {
    double expected;
    trial setup = set_up_polished_floor(FLOOR(1e4), &expected);
    assert_grey(illuminance_at(&setup, UP, DOWN), expected);
    setup.settings.samples = 16384;
    check_error_bars(setup, (lp_sensor){UP, DOWN}, expected);
}

/* Bounces are aimed at images in planes alone, so off a planet one in 60,000 finds the sun's. */
TEST(a_rare_bright_path_is_waited_for_or_else_admitted) {
    double expected;
    trial setup = set_up_polished_floor("'type': 'sphere', 'center': [0, -1e6, 0], 'radius': 1e6", &expected);
    setup.settings.precision = 0.5;
    const lp_reading reading = illuminance_at(&setup, UP, DOWN);
    assert_true(reading.samples > 500000 && !reading.is_undersampled);
    /* That is about 13 sightings: enough to show the noise, but too skewed to hold to six errors. 70 are not. */
    setup.settings.precision = 0.01;
    setup.settings.samples = 1 << 22;
    const lp_reading longer = illuminance_at(&setup, UP, DOWN);
    assert_near(longer.value.g, expected, ERRORS_ALLOWED * longer.standard_error);
    setup.settings.samples = 65536;
    assert_true(illuminance_at(&setup, UP, DOWN).is_undersampled);
}

/* Lights are chosen by what they would give without shadows. */
TEST(a_bright_light_that_is_shut_out_does_not_starve_the_others) {
    const char *lights = "{'type': 'omni', 'position': [0, 5, 0], 'intensity': 1e8}";
    for (int i = 0; i < 40; i++) {
        lights = text_of("%s, {'type': 'omni', 'position': [0, 0, 0], 'intensity': 0.1}", lights);
    }
    trial setup = set_up("{'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 2}], 'lights': [%s]}", lights);
    setup.settings.samples = 65536;
    const lp_reading reading = illuminance_at(&setup, VEC(0, -2, 0), UP);
    assert_near(reading.value.g, 2, ERRORS_ALLOWED * reading.standard_error);
    assert_true(reading.precision < 0.05);
}

TEST(noise_takes_enough_samples_and_no_more_than_allowed) {
    trial setup = set_up("{'render': {'bounces': 0}, 'shapes': [" AWNING "], 'lights': [" SUN "]}");
    const lp_vec3 position = in_penumbra(0.5).position;
    setup.settings.precision = 0.5;
    lp_reading reading = illuminance_at(&setup, position, UP);
    assert_true(reading.samples >= 16384 && reading.samples < 65536 && !reading.is_undersampled);
    setup.settings.precision = 5e-4;
    assert_true(illuminance_at(&setup, position, UP).precision < 1.5 * 5e-4);
    setup.settings.precision = 1e-6;
    const int limits[] = {1, 31, 1000, 50000};
    for (size_t i = 0; i < LP_COUNT_OF(limits); i++) {
        setup.settings.samples = limits[i];
        reading = illuminance_at(&setup, position, UP);
        assert_in_range(reading.samples, (limits[i] + 1) / 2, limits[i]);
        assert_true(reading.is_undersampled == (limits[i] < 16384));
    }
}

TEST(one_sample_does_where_nothing_is_random) {
    const char *lights = UNIT_SUN("[0, 1, 0]");
    double expected = LP_PI;
    for (int i = 1; i <= 100; i++) { /* more than a picture would take one by one */
        lights = text_of("%s, {'type': 'omni', 'position': [%d, 2, 0], 'intensity': %d}", lights, i, i);
        expected += i * point_illuminance(VEC(i, 2, 0), ORIGIN, UP);
    }
    const char *settings[] = {"'version': 1", "'render': {'bounces': 0}, 'shapes': [{" FLOOR(1) "}]"};
    for (size_t i = 0; i < LP_COUNT_OF(settings); i++) {
        const trial setup = set_up("{%s, 'lights': [%s]}", settings[i], lights);
        const lp_reading reading = illuminance_at(&setup, ORIGIN, UP);
        assert_grey(reading, expected);
        assert_true(reading.samples == 1 && reading.standard_error == 0 && !reading.is_undersampled);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(error_bars_cover_an_area_light),
        cmocka_unit_test(error_bars_cover_a_penumbra),
        cmocka_unit_test(error_bars_cover_bounces),
        cmocka_unit_test(error_bars_cover_the_sun_off_a_polished_floor),
        cmocka_unit_test(a_rare_bright_path_is_waited_for_or_else_admitted),
        cmocka_unit_test(a_bright_light_that_is_shut_out_does_not_starve_the_others),
        cmocka_unit_test(noise_takes_enough_samples_and_no_more_than_allowed),
        cmocka_unit_test(one_sample_does_where_nothing_is_random),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
