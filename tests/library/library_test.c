/* The C API, through the shared library. */
#include <fenv.h>
#include <locale.h>
#include <omp.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>

#include "lightproof/lightproof.h"
#include "support/support.h"

#define assert_done(call) require(call, "%s", messages.error)
#define assert_refused(call, part)                                                                                     \
    do {                                                                                                               \
        assert_false(call);                                                                                            \
        assert_contains(messages.error, part);                                                                         \
    } while (0)

/* 100 cd, 2.5 m over a floor that reflects half, seen from above through a pinhole so narrow that all pixels agree. */
#define FLOOR "{\"type\": \"box\", \"min\": [-9, -1, -9], \"max\": [9, 0, 9]}"
#define LAMP "{\"type\": \"omni\", \"position\": [0, 2.5, 0], \"intensity\": 100}"
#define CAMERA "\"camera\": {\"position\": [0, 2, 0], \"look_at\": [0, 0, 0], \"fov\": 0.1}"
#define SMALL "\"image\": {\"width\": 8, \"height\": 6, \"white\": 4.5}, \"render\": {\"samples\": 4}"
static const char LIT_FLOOR[] = "{" CAMERA ", " SMALL ", \"shapes\": [" FLOOR "], \"lights\": [" LAMP "]}";
static const char NOISY[] = "{" SMALL ", \"lights\": [{\"type\": \"sky\", \"luminance\": 10}], \"shapes\": [" FLOOR
                            ", {\"type\": \"sphere\", \"center\": [1, 1, 0], \"radius\": 0.9}]}";
static const double LUX = 100 / (2.5 * 2.5);
static const lightproof_sensor ORIGIN = {.direction = {0, 1, 0}};

static void note_warning(void *context, const char *warning) {
    (void)context;
    snprintf(warnings, sizeof warnings, "%s", warning);
}

static lightproof_messages messages = {.warn = note_warning};

static lightproof_scene *load(const char *text) {
    warnings[0] = 0;
    lightproof_scene *scene = lightproof_load_scene(write_scratch("scene.json", text), &messages);
    assert_done(scene);
    return scene;
}

static void assert_even(const lightproof_picture *picture, double value) {
    for (int i = 0; i < 3 * picture->width * picture->height; i++) {
        assert_relative(picture->rgb[i], value, 1e-4);
    }
}

TEST(measures_the_inverse_square_law_on_each_back_end) {
    lightproof_scene *scene = load(LIT_FLOOR);
    const lightproof_sensor sensors[] = {ORIGIN, {{2.5, 0, 0}, {0, 7, 0}}};
    lightproof_reading readings[2];
    lightproof_settings settings = lightproof_default_settings(scene);
    for (const char *const *name = (const char *[]){"reference", "saturn", "realtime", NULL}; *name; name++) {
        settings.backend = *name;
        assert_done(lightproof_measure(scene, &settings, sensors, 2, readings, &messages));
        assert_relative(readings[0].value, LUX, 1e-3);
        assert_relative(readings[1].rgb[2], LUX / sqrt(8), 1e-3);
        assert_true(readings[1].is_precise);
    }
    assert_contains(warnings, "the realtime back end computes direct light only");

    settings.backend = "reference";
    settings.sensors.quantity = LIGHTPROOF_LUMINANCE;
    assert_done(lightproof_measure(scene, &settings, &(lightproof_sensor){{0, 1, 0}, {0, -1, 0}}, 1, readings, NULL));
    assert_relative(readings[0].value, 0.5 * LUX / LP_PI, 1e-4);
    assert_done(lightproof_measure(scene, NULL, NULL, 0, NULL, &messages));
    lightproof_release_scene(scene);
}

TEST(takes_a_plug_in_by_its_path) {
    lightproof_scene *scene = load("{\"lights\": [{\"type\": \"spot\", \"position\": [0, 1, 0], \"intensity\": 100}]}");
    lightproof_settings settings = lightproof_default_settings(scene);
    settings.backend = PLUGIN;
    lightproof_reading reading;
    assert_done(lightproof_measure(scene, &settings, &ORIGIN, 1, &reading, &messages));
    assert_relative(reading.value, 100, 1e-3); /* at 1 m, where the example is right */
    assert_contains(warnings, "spot_model");
    lightproof_release_scene(scene);
}

TEST(chooses_a_frame) {
    assert_done(lightproof_write_picture(scratch_path("f_1.pfm"),
                                         &(lightproof_picture){1, 1, .rgb = (float[]){1, 1, 1}}, &messages));
    assert_done(lightproof_write_picture(scratch_path("f_2.pfm"),
                                         &(lightproof_picture){1, 1, .rgb = (float[]){3, 3, 3}}, &messages));
    lightproof_scene *scene = load("{\"lights\": [{\"type\": \"rect\", \"position\": [0, 10, 0], \"width\": 0.1, "
                                   "\"height\": 0.1, \"luminance\": 10000, \"texture\": \"f_#.pfm\"}]}");
    lightproof_reading reading;
    assert_done(lightproof_measure(scene, NULL, &ORIGIN, 1, &reading, &messages));
    assert_relative(reading.value, 1, 1e-3);
    assert_done(lightproof_choose_frame(scene, 2, &messages));
    assert_refused(lightproof_choose_frame(scene, 3, &messages), "3");
    assert_refused(lightproof_choose_frame(scene, -1, &messages), "-1");
    assert_done(lightproof_measure(scene, NULL, &ORIGIN, 1, &reading, &messages));
    assert_relative(reading.value, 3, 1e-3);
    lightproof_release_scene(scene);
}

TEST(chooses_a_camera) {
    const char *path = write_scratch(
        "two.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0, 1]}], "
        "\"nodes\": [{\"camera\": 0, \"name\": \"wide\"}, {\"camera\": 1, \"name\": \"square\"}], \"cameras\": ["
        "{\"type\": \"perspective\", \"perspective\": {\"yfov\": 1, \"znear\": 0.1, \"aspectRatio\": 2}}, "
        "{\"type\": \"perspective\", \"perspective\": {\"yfov\": 1, \"znear\": 0.1, \"aspectRatio\": 1}}]}");
    lightproof_scene *scene = lightproof_load_scene(path, &messages);
    assert_done(scene);
    const lightproof_settings wide = lightproof_default_settings(scene);
    assert_done(lightproof_choose_camera(scene, "square", &messages));
    const lightproof_settings square = lightproof_default_settings(scene);
    assert_int_equal(wide.picture.width, 2 * wide.picture.height);
    assert_int_equal(square.picture.width, square.picture.height);
    assert_refused(lightproof_choose_camera(scene, "round", &messages), "no camera is called");
    assert_refused(lightproof_choose_frame(scene, 1, &messages), "no light of the scene plays");
    lightproof_release_scene(scene);
}

TEST(measures_with_the_port_whatever_the_camera) {
    write_scratch("clipped.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"camera\": 0}], \"cameras\": ["
                                  "{\"type\": \"perspective\", \"perspective\": {\"yfov\": 1, \"znear\": 0.1}}]}");
    lightproof_scene *scene =
        load("{\"up\": \"y\", \"include\": [\"clipped.gltf\"], \"shapes\": [" FLOOR "], \"lights\": [" LAMP "]}");
    lightproof_settings settings = lightproof_default_settings(scene);
    settings.backend = "saturn";
    lightproof_reading reading;
    assert_done(lightproof_measure(scene, &settings, &ORIGIN, 1, &reading, &messages));
    require(fabs(reading.value / LUX - 1) < 0.01, "%g lux", reading.value);
    lightproof_release_scene(scene);
}

TEST(says_that_a_mesh_is_no_scene) {
    assert_refused(lightproof_load_scene(write_scratch("chair.obj", "v 0 0 0\n"), &messages), "this is a mesh");
}

TEST(says_when_samples_ran_out) {
    lightproof_scene *scene = load(NOISY);
    lightproof_settings settings = lightproof_default_settings(scene);
    settings.sensors.most_samples = 64;
    lightproof_reading reading;
    assert_done(lightproof_measure(scene, &settings, &ORIGIN, 1, &reading, &messages));
    assert_false(reading.is_precise);
    assert_true(reading.standard_error > 0);
    assert_contains(warnings, "1 of 1 sensors stopped short");
    lightproof_release_scene(scene);
}

TEST(renders_both_quantities_at_any_size) {
    lightproof_scene *scene = load(LIT_FLOOR);
    lightproof_settings settings = lightproof_default_settings(scene);
    settings.picture.quantity = LIGHTPROOF_ILLUMINANCE;
    settings.picture.width = 3;
    lightproof_picture lux;
    lightproof_picture luminance;
    assert_done(lightproof_render(scene, &settings, &lux, &messages));
    assert_done(lightproof_render(scene, NULL, &luminance, &messages));
    lightproof_release_scene(scene);
    assert_true(lux.width == 3 && luminance.width == 8 && luminance.height == 6 && luminance.white == 4.5);
    assert_even(&lux, LUX);
    assert_even(&luminance, 0.5 * LUX / LP_PI);
    lightproof_release_picture(&lux);
    lightproof_release_picture(&luminance);
    lightproof_release_picture(&luminance);
}

TEST(gives_the_same_bytes_to_threads_of_the_host) {
    enum {
        CALLS = 4
    };
    const char *path = write_scratch("noisy.json", NOISY);
    lightproof_picture pictures[CALLS] = {0};
#pragma omp parallel for num_threads(CALLS)
    for (int i = 0; i < CALLS; i++) {
        lightproof_scene *scene = lightproof_load_scene(path, NULL);
        lightproof_settings settings = lightproof_default_settings(scene);
        settings.threads = i + 1;
        settings.seed = i == CALLS - 1;
        lightproof_render(scene, &settings, &pictures[i], NULL);
        lightproof_release_scene(scene);
    }
    for (int i = CALLS - 1; i >= 0; i--) {
        lightproof_difference difference;
        assert_done(lightproof_diff(pictures, &pictures[i], 0, &difference, &messages));
        assert_int_equal(difference.max_abs > 0, i == CALLS - 1);
        lightproof_release_picture(&pictures[i]);
    }
}

/* One triangle, whose corners are a metre along each axis. */
static const char GLTF[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}],"
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
    "\"buffers\": [{\"uri\": \"triangle.bin\", \"byteLength\": 36}]}";

TEST(loads_meshes_on_threads_of_the_host) {
    const float corners[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    write_scratch_bytes("triangle.bin", corners, sizeof corners);
    const char *path = write_scratch("triangle.gltf", GLTF);
    int failures = 0;
#pragma omp parallel for num_threads(4) reduction(+ : failures)
    for (int i = 0; i < 1000; i++) {
        lightproof_scene *scene = lightproof_load_scene(path, NULL);
        failures += !scene;
        lightproof_release_scene(scene);
    }
    assert_int_equal(failures, 0);
}

static bool refuse_to_go_on(void *context, double share_done) {
    *(int *)context += share_done >= 0 && share_done <= 1;
    return false;
}

TEST(stops_when_asked) {
    lightproof_scene *scene = load(NOISY);
    lightproof_settings settings = lightproof_default_settings(scene);
    settings.picture.samples = 1 << 30; /* far more than could be finished */
    settings.picture.width = settings.picture.height = 200;
    int calls = 0;
    lightproof_messages impatient = {.report_progress = refuse_to_go_on, .context = &calls};
    lightproof_picture picture;
    assert_false(lightproof_render(scene, &settings, &picture, &impatient));
    assert_contains(impatient.error, "stopped");
    assert_int_equal(calls, 1);
    assert_null(picture.rgb);
    lightproof_release_scene(scene);
}

TEST(diffs_values_and_codes_without_changing_them) {
    float even[] = {2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2};
    float dented[] = {2, 2, 2, 2, 2, 2, 2, 1, 2, 2, 2, 2};
    const lightproof_picture reference = {2, 2, even, .white = 4};
    lightproof_difference difference;
    assert_done(lightproof_diff(&reference, &(lightproof_picture){2, 2, .rgb = dented}, 0, &difference, &messages));
    assert_near(difference.max_abs, 0.25, 1e-9);
    assert_near(difference.bias, -0.25 / 12, 1e-9);
    assert_near(difference.rmse, 0.25 / sqrt(12), 1e-9);
    assert_near(difference.psnr, 10 * log10(16 * 12), 1e-6);
    assert_near(difference.rel_mse, 0.0625 / 0.26 / 12, 1e-7);
    assert_near(difference.best_scale, 46 / 45.0, 1e-9);
    assert_true(difference.flip > 0 && difference.white == 4);
    assert_true(difference.worst_column == 0 && difference.worst_row == 1);

    float codes[] = {188, 188, 188, 188, 188, 185, 188, 188, 188, 188, 188, 188}; /* half of white is 187.5 */
    const lightproof_picture frame = {2, 2, codes, .has_codes = true};
    assert_done(lightproof_diff(&reference, &frame, 0, &difference, &messages));
    assert_near(difference.max_abs, 3 / 255.0, 1e-9);
    assert_true(even[0] == 2 && codes[0] == 188);

    codes[1] = 256;
    assert_refused(lightproof_diff(&reference, &frame, 0, &difference, &messages), "the test: rgb[1] is 256");
    dented[3] = NAN;
    assert_refused(lightproof_diff(&reference, &(lightproof_picture){2, 2, .rgb = dented}, 0, &difference, &messages),
                   "first at pixel 1, 0");
    assert_refused(lightproof_diff(&reference, &(lightproof_picture){4, 1, .rgb = even}, 0, &difference, &messages),
                   "the same size");
    assert_refused(lightproof_diff(&reference, &reference, NAN, &difference, &messages), "pixels_per_degree");
    assert_refused(lightproof_diff(&reference, NULL, 0, &difference, &messages), "the test has no pixels");
}

static void check_files(void) {
    const lightproof_picture mine = {1, 2, (float[]){0, 2.25F, 9, 1, 1, 1}, .white = 4.5};
    for (const char *const *name = (const char *[]){"a.exr", "a.pfm", "a.hdr", "a.png", NULL}; *name; name++) {
        lightproof_picture read;
        assert_done(lightproof_write_picture(scratch_path(*name), &mine, &messages));
        assert_done(lightproof_read_picture(scratch_path(*name), &read, &messages));
        assert_int_equal(read.has_codes, strcmp(*name, "a.png") == 0);
        assert_near(read.rgb[1], read.has_codes ? 188 : 2.25, strcmp(*name, "a.hdr") == 0 ? 9 / 128.0 : 0);
        assert_near(read.white, read.has_codes ? 4.5 : 0, 0);
        lightproof_release_picture(&read);
    }
}

TEST(reads_the_pictures_that_it_writes) {
    stbi_set_flip_vertically_on_load(true); /* as a host does for OpenGL */
    stbi_flip_vertically_on_write(true);
    check_files();
}

TEST(names_what_is_wrong) {
    assert_refused(lightproof_load_scene(scratch_path("absent.json"), &messages), "absent.json");
    assert_refused(lightproof_load_scene(write_scratch("bad.json", "{\"light\": []}"), &messages), "\"lights\"");
    assert_refused(lightproof_load_scene(NULL, &messages), "null");
    assert_null(lightproof_load_scene("absent.json", NULL));
    lightproof_picture picture;
    assert_refused(lightproof_render(NULL, NULL, &picture, &messages), "the scene is null");
    assert_refused(lightproof_read_picture("absent.png", &picture, &messages), "absent.png");
    assert_refused(lightproof_write_picture(scratch_path("a.png"), &picture, &messages), "has no pixels");

    lightproof_scene *scene = load(LIT_FLOOR);
    assert_string_equal(messages.error, "");
    assert_refused(lightproof_render(scene, &(lightproof_settings){0}, &picture, &messages), "default_settings");
    assert_refused(lightproof_render(scene, NULL, NULL, &messages), "the picture is null");
    lightproof_settings settings = lightproof_default_settings(scene);
    settings.picture.height = -1;
    assert_refused(lightproof_render(scene, &settings, &picture, &messages), "settings.picture");
    lightproof_reading readings[2];
    settings.backend = "satrun";
    assert_refused(lightproof_measure(scene, &settings, &ORIGIN, 1, readings, &messages), "did you mean \"saturn\"");
    settings.sensors.precision = NAN;
    assert_refused(lightproof_measure(scene, &settings, &ORIGIN, 1, readings, &messages), "sensors.precision");
    lightproof_sensor sensors[] = {ORIGIN, {.position = {0, 0, 0}}};
    assert_refused(lightproof_measure(scene, NULL, sensors, 2, readings, &messages), "sensors[1]: the direction");
    sensors[0].position[2] = NAN;
    assert_refused(lightproof_measure(scene, NULL, sensors, 2, readings, &messages), "sensors[0]: position[2]");
    lightproof_release_scene(scene);
}

static void note_decimal_mark(void *context, const char *warning) {
    (void)warning;
    *(char *)context = localeconv()->decimal_point[0];
}

/* Long enough to be read by several threads, in numbers too long for the short way. */
static void write_large_floor(void) {
    FILE *file = fopen(scratch_path("floor.obj"), "w");
    assert_non_null(file);
    for (int i = 0; i < 60000; i++) {
        fputs("v 0.12345678901234567890123 0.12345678901234567890123 0.12345678901234567890123\n", file);
    }
    fputs("v -9.5 0 -9.5\nv -9.5 0 9.5\nv 9.5 0 9.5\nv 9.5 0 -9.5\nf -4 -3 -2 -1\n", file);
    assert_int_equal(fclose(file), 0);
}

TEST(works_under_a_decimal_comma) {
    require(setlocale(LC_ALL, "tr_TR"), "LOCPATH must name the folder that this test was built in");
    omp_set_num_threads(4);
    write_large_floor();
    write_scratch("even.ies",
                  "IESNA:LM-63-2002\nTILT=NONE\n1 -1 0.5 2 1 1 2 0 0 0\n1.0 1.0 9.5\n0 180\n0\n200.0 200.0\n");
    lightproof_scene *scene =
        load("{" CAMERA ", " SMALL ", \"shapes\": [{\"type\": \"mesh\", \"file\": \"floor.obj\"}], "
             "\"lights\": [{\"type\": \"omni\", \"position\": [0, 2.5, 0], \"ies\": \"even.ies\"}]}");
    lightproof_settings settings = lightproof_default_settings(scene);
    settings.picture.quantity = LIGHTPROOF_ILLUMINANCE;
    settings.threads = 3;
    lightproof_picture picture;
    assert_done(lightproof_render(scene, &settings, &picture, &messages));
    assert_even(&picture, LUX);
    lightproof_release_picture(&picture);
    lightproof_release_scene(scene);
    check_files();
    assert_refused(lightproof_load_scene(write_scratch("bad.json", "{\"camera\": {\"fov\": 179.5}}"), &messages),
                   "not 179.5");

    /* The host keeps its own ways, even in the functions that it lends. */
    char mark = 0;
    lightproof_release_scene(lightproof_load_scene(
        write_scratch("dark.json", "{}"), &(lightproof_messages){.warn = note_decimal_mark, .context = &mark}));
    assert_int_equal(mark, ',');
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_int_equal(omp_get_max_threads(), 4);
    setlocale(LC_ALL, "C");
}

TEST(ignores_the_rounding_and_traps_of_the_host) {
    lightproof_picture pictures[2];
    for (int i = 0; i < 2; i++) {
        fesetround(i ? FE_UPWARD : FE_TONEAREST);
        feenableexcept(i ? FE_DIVBYZERO | FE_INVALID : 0);
        lightproof_scene *scene = load(NOISY);
        assert_done(lightproof_render(scene, NULL, &pictures[i], &messages));
        lightproof_release_scene(scene);
    }
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetenv(FE_DFL_ENV);
    assert_memory_equal(pictures[0].rgb, pictures[1].rgb, sizeof(float[6][8][3]));
    lightproof_release_picture(&pictures[0]);
    lightproof_release_picture(&pictures[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_the_inverse_square_law_on_each_back_end),
        cmocka_unit_test(takes_a_plug_in_by_its_path),
        cmocka_unit_test(chooses_a_frame),
        cmocka_unit_test(chooses_a_camera),
        cmocka_unit_test(measures_with_the_port_whatever_the_camera),
        cmocka_unit_test(says_that_a_mesh_is_no_scene),
        cmocka_unit_test(says_when_samples_ran_out),
        cmocka_unit_test(renders_both_quantities_at_any_size),
        cmocka_unit_test(gives_the_same_bytes_to_threads_of_the_host),
        cmocka_unit_test(loads_meshes_on_threads_of_the_host),
        cmocka_unit_test(stops_when_asked),
        cmocka_unit_test(diffs_values_and_codes_without_changing_them),
        cmocka_unit_test(reads_the_pictures_that_it_writes),
        cmocka_unit_test(names_what_is_wrong),
        cmocka_unit_test(works_under_a_decimal_comma),
        cmocka_unit_test(ignores_the_rounding_and_traps_of_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
