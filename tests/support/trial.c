#include "support/trial.h"

#include <stdio.h>
#include <stdlib.h>

#include "image/write.h"
#include "scene/loading.h"

enum {
    MOST_SENSOR_SAMPLES = 1 << 20
};

lp_cpu_level trial_level;
static lp_error last_error;
static lp_renderer renderer;

const char *level_name(lp_cpu_level level) {
    static const char *const names[] = {
        [LP_CPU_BASELINE] = "baseline", [LP_CPU_AVX2] = "avx2", [LP_CPU_AVX512] = "avx512"};
    require(level < LP_COUNT_OF(names), "a CPU level has no name here");
    return names[level];
}

int run_tests_at_each_level(const struct CMUnitTest tests[], size_t count) {
    int failures = 0;
    for (trial_level = LP_CPU_BASELINE; trial_level <= lp_best_cpu_level(); trial_level++) {
        print_message("At the %s level:\n", level_name(trial_level));
        failures += _cmocka_run_group_tests(level_name(trial_level), tests, count, NULL, NULL);
    }
    return failures;
}

static const char *text_of_list(const char *format, va_list arguments) {
    char *made = NULL;
    require(vasprintf(&made, format, arguments) >= 0, "out of memory");
    const char *kept = lp_format(&test_arena, &last_error, "%s", made);
    free(made);
    assert_ok(kept, last_error);
    return kept;
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_of_list(format, arguments);
    va_end(arguments);
    return text;
}

const char *vector_text(lp_vec3 vector) {
    return text_of("[%.17g, %.17g, %.17g]", vector.x, vector.y, vector.z);
}

const char *room_text(const char *keys) {
    static const char *const walls[] = {
        "[-1,-1,-1], [-1,-1,1], [1,-1,1], [1,-1,-1]", "[-1,1,-1], [1,1,-1], [1,1,1], [-1,1,1]",
        "[-1,-1,-1], [-1,1,-1], [-1,1,1], [-1,-1,1]", "[1,-1,-1], [1,-1,1], [1,1,1], [1,1,-1]",
        "[-1,-1,-1], [1,-1,-1], [1,1,-1], [-1,1,-1]", "[-1,-1,1], [-1,1,1], [1,1,1], [1,-1,1]"};
    const char *text = "";
    for (size_t i = 0; i < LP_COUNT_OF(walls); i++) {
        text = text_of("%s%s{'type': 'polygon', 'points': [%s], %s}", text, i ? ", " : "", walls[i], keys);
    }
    return text;
}

static const char *mixed_lights_from(int first, int count) {
    static const char *const kinds[] = {
        "'omni', 'intensity': 3",
        "'omni', 'intensity': 2, 'radius': 0.15, 'color': [1, 0.5, 0.1]",
        "'spot', 'intensity': 20, 'inner_angle': 10, 'outer_angle': 35",
        "'spot', 'intensity': 8, 'outer_angle': 110, 'radius': 0.1, 'color': [0, 0, 1]",
        "'rect', 'luminance': 30, 'width': 0.6, 'height': 0.2",
        "'rect', 'luminance': 40, 'width': 0.3, 'height': 0.4, 'barn_door': {'length': 0.2, 'angle_from_normal': 30}",
    };
    if (count > 1) { /* by halves, so that the text is not copied once for each light */
        return text_of("%s, %s", mixed_lights_from(first, count / 2),
                       mixed_lights_from(first + count / 2, count - count / 2));
    }
    uint64_t seed = (uint64_t)first;
    const double x = random_between(&seed, -5, 5);
    const double y = random_between(&seed, 2, 2.6);
    const double z = random_between(&seed, -5, 5);
    const double scale = exp(random_between(&seed, -2, 1));
    const lp_vec3 aim = lp_vec3_add(random_direction(&seed), VEC(0, -0.7, 0));
    return text_of("{'type': %s, 'position': %s, 'direction': %s, 'scale': %g}",
                   kinds[(size_t)first % LP_COUNT_OF(kinds)], vector_text(VEC(x, y, z)), vector_text(aim), scale);
}

const char *mixed_lights_text(int count) {
    return mixed_lights_from(0, count);
}

void write_texture(const char *name, int width, int height, const lp_rgb texels[]) {
    lp_image image;
    lp_bytes bytes;
    assert_ok(lp_create_image(&test_arena, width, height, &image, &last_error), last_error);
    for (size_t i = 0; i < lp_count_pixels(&image); i++) {
        image.rgb[3 * i] = (float)texels[i].r;
        image.rgb[3 * i + 1] = (float)texels[i].g;
        image.rgb[3 * i + 2] = (float)texels[i].b;
    }
    assert_ok(lp_encode_image(&test_arena, &image, LP_FORMAT_PFM, &(lp_display){0}, &bytes, &last_error), last_error);
    write_scratch_bytes(name, bytes.data, bytes.size);
}

trial set_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_of_list(format, arguments);
    va_end(arguments);
    lp_release_renderer(&renderer);
    trial setup = {.scene = load(text)};
    setup.settings = lp_default_settings(setup.scene);
    setup.settings.cpu_level = trial_level;
    setup.settings.threads = 1;
    setup.settings.samples = MOST_SENSOR_SAMPLES;
    return setup;
}

static bool try_to_prepare(const trial *setup) {
    lp_release_renderer(&renderer);
    last_error = listening_error();
    return lp_create_renderer(setup->scene, &setup->settings, &renderer, &last_error);
}

const lp_renderer *prepare(const trial *setup) {
    assert_ok(try_to_prepare(setup), last_error);
    return &renderer;
}

const char *try_picture(const trial *setup, lp_image *image) {
    const lp_scene *scene = setup->scene;
    trial picture = *setup;
    picture.settings.samples = scene->render.samples;
    assert_ok(lp_create_image(&test_arena, scene->image.width, scene->image.height, image, &last_error), last_error);
    double samples_done = 0;
    if (!try_to_prepare(&picture) || !lp_render(&renderer, &(lp_control){0}, image, &samples_done, &last_error)) {
        return last_error.message;
    }
    assert_near(samples_done, scene->render.samples, 1e-9);
    return "";
}

const char *try_sensors(const trial *setup, const lp_sensor sensors[], size_t count, lp_reading readings[]) {
    const bool is_read =
        try_to_prepare(setup) && lp_measure(&renderer, &(lp_control){0}, sensors, count, readings, &last_error);
    return is_read ? "" : last_error.message;
}

lp_image take_picture(const trial *setup) {
    lp_image image;
    assert_ok(!*try_picture(setup, &image), last_error);
    return image;
}

void read_sensors(const trial *setup, const lp_sensor sensors[], size_t count, lp_reading readings[]) {
    assert_ok(!*try_sensors(setup, sensors, count, readings), last_error);
}

static lp_reading read_quantity(trial setup, lp_quantity quantity, lp_sensor sensor) {
    lp_reading reading = {0};
    setup.settings.quantity = quantity;
    read_sensors(&setup, &sensor, 1, &reading);
    return reading;
}

lp_reading illuminance_at(const trial *setup, lp_vec3 position, lp_vec3 direction) {
    return read_quantity(*setup, LP_ILLUMINANCE, (lp_sensor){position, direction});
}

lp_reading luminance_along(const trial *setup, lp_vec3 position, lp_vec3 direction) {
    return read_quantity(*setup, LP_LUMINANCE, (lp_sensor){position, direction});
}

lp_rgb pixel_at(const lp_image *image, int column, int row) {
    const float *rgb = &image->rgb[3 * ((size_t)row * (size_t)image->width + (size_t)column)];
    return RGB(rgb[0], rgb[1], rgb[2]);
}

void check_reading(lp_reading reading, lp_rgb expected, const char *file, int line) {
    const lp_rgb got = reading.value;
    const double tolerance = (1e-4 + ERRORS_ALLOWED * reading.precision) * lp_brightest(expected);
    if (!(reading.precision < 0.005 && fabs(got.r - expected.r) <= tolerance && fabs(got.g - expected.g) <= tolerance &&
          fabs(got.b - expected.b) <= tolerance)) {
        fail_at(file, line, "got (%.7g, %.7g, %.7g) to a precision of %.2g, expected (%.7g, %.7g, %.7g)", got.r, got.g,
                got.b, reading.precision, expected.r, expected.g, expected.b);
    }
}
