/* Estimators, CPU levels and numbers of threads agree with each other. */
#include <stdio.h>

#include "render/scenery.h"

#define MATERIALS                                                                                                      \
    "'materials': {'plastic': {'type': 'glossy', 'color': [0.2, 0.4, 0.6], 'roughness': 0.35},"                        \
    "'metal': {'type': 'glossy', 'color': [0.9, 0.6, 0.3], 'metallic': 1, 'roughness': 0.25},"                         \
    "'gate': {'type': 'cutoff', 'max_incidence': 50, 'plane': 'vertical'},"                                            \
    "'glow': {'type': 'emissive', 'luminance': 6, 'color': [1, 0.8, 0.5]}}"
#define FURNITURE                                                                                                      \
    "{" FLOOR(6) ", 'material': 'plastic'}, {'type': 'box', 'min': [-6, 0, -3.2], 'max': [6, 3, -3]},"                 \
                 "{'type': 'box', 'min': [-3, 0, -2], 'max': [-2, 1, -1], 'material': 'gate'},"                        \
                 "{'type': 'box', 'min': [-2, 0.8, 0], 'max': [0, 0.9, 1], 'material': 'metal'},"                      \
                 "{'type': 'sphere', 'center': [2, 0.6, 0], 'radius': 0.6, 'material': 'metal'}"
#define PICTURE "'camera': {'position': [0, 1.7, 6], 'look_at': [0, 0.5, 0]}, 'image': {'width': 40, 'height': 24}"
#define DAYLIGHT                                                                                                       \
    "{'type': 'sky', 'luminance': 0.5, 'distribution': 'overcast'},"                                                   \
    "{'type': 'sun', 'illuminance': 3, 'to_sun': [1, 2, 1], 'angular_diameter': 10}"
#define SCREEN                                                                                                         \
    "{'type': 'rect', 'position': [0, 1.5, -2.9], 'direction': [0, 0, 1], 'width': 3, 'height': 2, 'luminance': 5,"    \
    "'texture': 'chart.pfm', 'barn_door': {'length': 0.4, 'angle_from_normal': 20}}"

/* Each meets a different material, and as a sensor faces it from close by. */
static const lp_sensor PROBES[] = {
    {{0.3, 0.5, 2}, {0, -0.5, -1}},  {{2, 1.2, 1}, {0, -0.4, -1}}, {{-2.5, 0.6, 0}, {0, 0, -1}},
    {{-1, 1.5, 1.5}, {0, -0.6, -1}}, {{3, 1, -2}, {0.3, 1, -1}},
};

enum {
    PROBE_COUNT = LP_COUNT_OF(PROBES)
};

typedef struct survey {
    lp_reading readings[2 * PROBE_COUNT];
} survey;

static survey take_survey(trial setup, int samples) {
    survey result;
    setup.settings.samples = samples;
    setup.settings.quantity = LP_LUMINANCE;
    read_sensors(&setup, PROBES, PROBE_COUNT, result.readings);
    setup.settings.quantity = LP_ILLUMINANCE;
    read_sensors(&setup, PROBES, PROBE_COUNT, result.readings + PROBE_COUNT);
    return result;
}

static void assert_surveys_agree(const survey *a, const survey *b) {
    double mean_noise = 0;
    for (int i = 0; i < 2 * PROBE_COUNT; i++) {
        const lp_rgb difference = lp_rgb_add(a->readings[i].value, lp_rgb_scale(b->readings[i].value, -1));
        const double worst = fmax(lp_brightest(difference), lp_brightest(lp_rgb_scale(difference, -1)));
        const double share = worst / lp_brightest(a->readings[i].value);
        const double noise = hypot(a->readings[i].precision, b->readings[i].precision);
        require(share <= ERRORS_ALLOWED * noise + 1e-5, "probe %d differs by a share of %.3g, with noise of %.3g", i,
                share, noise);
        mean_noise += noise / (2 * PROBE_COUNT);
    }
    require(mean_noise < 0.025, "noise of %.3g would hide a difference", mean_noise);
}

static void assert_estimators_agree(trial setup, int tuned_samples, int plain_samples) {
    const survey tuned = take_survey(setup, tuned_samples);
    setup.settings.estimator = LP_PLAIN;
    setup.settings.seed++;
    const survey plain = take_survey(setup, plain_samples);
    assert_surveys_agree(&plain, &tuned);
}

TEST(tuned_is_plain_on_glossy_surfaces) {
    write_chart();
    assert_estimators_agree(set_up("{" MATERIALS ", 'shapes': [" FURNITURE "], 'lights': [" DAYLIGHT "," SCREEN "]}"),
                            16384, 16384);
}

TEST(tuned_is_plain_under_a_thousand_lights) {
    assert_estimators_agree(set_up("{" MATERIALS ", 'render': {'bounces': 0}, 'shapes': [" FURNITURE
                                   "], 'lights': [%s]}",
                                   mixed_lights_text(1000)),
                            16384, 256);
}

TEST(tuned_is_plain_where_bounces_choose_among_lights) {
    assert_estimators_agree(set_up("{" MATERIALS ", 'render': {'bounces': 2}, 'shapes': [" FURNITURE "],"
                                   "'lights': [%s, " DAYLIGHT ", " UNIT_SUN("[-1, 1, 2]") "]}",
                                   mixed_lights_text(12)),
                            16384, 8192);
}

/* A rippled sheet over x and z from -1 to 1, facing down, in `layers` copies whose vertices differ in colour. */
static void write_sheet(int side, int layers) {
    const int points = (side + 1) * (side + 1);
    FILE *file = fopen(scratch_path("sheet.ply"), "w");
    require(file, "cannot write the sheet");
    fprintf(file,
            "ply\nformat ascii 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face %d\n"
            "property list uchar int vertex_indices\nend_header\n",
            layers * points, layers * side * side);
    for (int i = 0; i < layers * points; i++) {
        const int row = i % points / (side + 1);
        const double x = 2.0 * (i % points % (side + 1)) / side - 1;
        const double z = 2.0 * row / side - 1;
        fprintf(file, "%g %g %g %d %d %d\n", x, 0.2 * sin(4 * x + 2 * z), z, i * 37 % 256, i * 59 % 256, i * 83 % 256);
    }
    for (int i = 0; i < layers * points; i++) {
        if (i % points % (side + 1) < side && i % points / (side + 1) < side) {
            fprintf(file, "4 %d %d %d %d\n", i, i + 1, i + side + 2, i + side + 1);
        }
    }
    require(fclose(file) == 0, "cannot write the sheet");
}

TEST(tuned_is_plain_under_emissive_meshes) {
    write_sheet(5, 1);
    assert_estimators_agree(set_up("{" MATERIALS ", 'render': {'bounces': 1}, 'shapes': [" FURNITURE ","
                                   "{'type': 'mesh', 'file': 'sheet.ply', 'material': 'glow', 'transform': {'scale': "
                                   "2, 'translate': [0, 3, 0]}},"
                                   "{'type': 'sphere', 'center': [0, 2, 3], 'radius': 0.8, 'material': 'glow', "
                                   "'transform': {'scale': [3, 1, 1]}}]}"),
                            16384, 4096);
}

static trial set_up_everything(const char *more_shapes, int samples) {
    write_chart();
    return set_up("{" MATERIALS "," PICTURE ", 'render': {'samples': %d}, 'shapes': [" FURNITURE "%s,"
                  "{'type': 'sphere', 'center': [4, 1, 2], 'radius': 0.5, 'material': 'glow'}],"
                  "'lights': [%s, " DAYLIGHT "," SCREEN ", {'type': 'jo_point', 'position': [0, 2, 1], 'radius': 1}]}",
                  samples, more_shapes, mixed_lights_text(40));
}

static double mean_difference(const lp_image *a, const lp_image *b) {
    double sum = 0;
    for (size_t i = 0; i < 3 * lp_count_pixels(a); i++) {
        sum += fabs((double)a->rgb[i] - b->rgb[i]);
    }
    return sum / 3 / (double)lp_count_pixels(a);
}

/* Levels draw the same points, so they differ only where rounding sends a path another way. */
TEST(each_level_agrees_with_the_next) {
    trial setup = set_up_everything("", 8);
    const lp_image image = take_picture(&setup);
    const survey readings = take_survey(setup, 16384);
    setup.settings.cpu_level = trial_level < lp_best_cpu_level() ? trial_level + 1 : LP_CPU_BASELINE;
    const lp_image other_level = take_picture(&setup);
    const survey other_readings = take_survey(setup, 16384);
    assert_surveys_agree(&readings, &other_readings);
    setup.settings.seed++;
    const lp_image other_seed = take_picture(&setup);
    assert_true(mean_difference(&image, &other_level) < 0.1 * mean_difference(&other_seed, &other_level));
}

static void assert_threads_change_nothing(trial setup) {
    const lp_image alone = take_picture(&setup);
    const survey read_alone = take_survey(setup, 512);
    for (setup.settings.threads = 2; setup.settings.threads <= 7; setup.settings.threads += 5) {
        const lp_image image = take_picture(&setup);
        assert_memory_equal(image.rgb, alone.rgb, 3 * sizeof(float) * lp_count_pixels(&image));
        const survey read = take_survey(setup, 512);
        for (int i = 0; i < 2 * PROBE_COUNT; i++) {
            assert_memory_equal(&read.readings[i], &read_alone.readings[i], offsetof(lp_reading, is_undersampled));
        }
    }
}

TEST(one_two_and_seven_threads_give_equal_bytes) {
    assert_threads_change_nothing(set_up_everything("", 21));
}

/* Which of them a ray meets depends on the order in the tree, which several threads build. */
TEST(coincident_triangles_give_equal_bytes_too) {
    write_sheet(40, 6);
    assert_threads_change_nothing(set_up_everything(
        ", {'type': 'mesh', 'file': 'sheet.ply', 'transform': {'scale': [5, 1, 4], 'translate': [0, 0.2, 1]}}", 2));
}

TEST(readings_in_several_rounds_give_equal_bytes) {
    enum {
        COUNT = 6
    };
    trial setup =
        set_up("{'shapes': [{'type': 'sphere', 'center': [0, 2, 0], 'radius': 1}], 'lights': [" DAYLIGHT "]}");
    setup.settings.quantity = LP_ILLUMINANCE;
    setup.settings.precision = 3e-4;
    lp_sensor sensors[COUNT];
    lp_reading readings[3][COUNT];
    for (int i = 0; i < COUNT; i++) {
        sensors[i] = (lp_sensor){{-i, 0, -1}, {0, 1, 0}};
    }
    for (int run = 0; run < 3; run++) {
        setup.settings.threads = (int[]){1, 2, 7}[run];
        read_sensors(&setup, sensors, COUNT, readings[run]);
        for (int i = 0; i < COUNT; i++) {
            assert_memory_equal(&readings[run][i], &readings[0][i], offsetof(lp_reading, is_undersampled));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tuned_is_plain_on_glossy_surfaces),
        cmocka_unit_test(tuned_is_plain_under_a_thousand_lights),
        cmocka_unit_test(tuned_is_plain_where_bounces_choose_among_lights),
        cmocka_unit_test(tuned_is_plain_under_emissive_meshes),
        cmocka_unit_test(each_level_agrees_with_the_next),
        cmocka_unit_test(one_two_and_seven_threads_give_equal_bytes),
        cmocka_unit_test(coincident_triangles_give_equal_bytes_too),
        cmocka_unit_test(readings_in_several_rounds_give_equal_bytes),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
