/* A back end with three known faults, on a floor where two suns give every pixel 100 and 50 cd/m2. */
#include "analysis/attribution.h"
#include "support/support.h"

#include <stdio.h>

static const double PIXELS = 6 * 4;

static bool load_floor(double second_scale, lp_scene *scene, lp_error *error) {
    char text[1024];
    snprintf(text, sizeof text,
             "{\"camera\": {\"position\": [0, 1, 0], \"look_at\": [0, 0, 0]}, \"image\": {\"width\": 6, \"height\": 4},"
             "\"shapes\": [{\"type\": \"polygon\", \"points\": [[-9, 0, 9], [9, 0, 9], [0, 0, -9]]}], \"lights\": ["
             "{\"type\": \"sun\", \"to_sun\": [0, 1, 0], \"angular_diameter\": 0, \"illuminance\": %.9g},"
             "{\"type\": \"sun\", \"to_sun\": [0, 1, 0], \"angular_diameter\": 0, \"illuminance\": %.9g}]}",
             200 * LP_PI, 100 * LP_PI * second_scale);
    return lp_load_scene(write_scratch("floor.json", text), scene, error);
}

static bool create(struct lp_world *world, void **state, lp_error *error) {
    (void)error;
    *state = world;
    return true;
}

/* The second sun is rounded up by 1 cd/m2. */
static bool round_scene(const void *state, lp_scene *rounded, lp_error *error) {
    (void)state;
    return load_floor(1.02, rounded, error);
}

/* The first sun comes out 3 cd/m2 short and, in one pixel, wrongly shadowed. Another pixel misses the floor. */
static lp_rgb trace(void *state, int thread, const lp_run *run, lp_run_detail *detail) {
    (void)state, (void)thread;
    const bool is_shadowed = run->column == 1 && run->row == 2;
    const bool is_missed = run->column == 5 && run->row == 0;
    const float lights[2] = {is_shadowed || is_missed ? 0 : 97, is_missed ? 0 : 51};
    for (int i = 0; i < run->sample_count; i++) {
        detail->sights[i] = is_missed ? LP_SAW_NOTHING : 0;
        detail->shares[0][i] = (lp_share){{lights[0], lights[0], lights[0]}, is_shadowed};
        detail->shares[1][i] = (lp_share){{lights[1], lights[1], lights[1]}, false};
    }
    return lp_rgb_scale((lp_rgb){1, 1, 1}, (double)(lights[0] + lights[1]) * run->sample_count);
}

static void get_status(const void *state, lp_backend_status *status) {
    (void)state;
    *status = (lp_backend_status){.units_per_metre = 7};
}

static lp_attribution attribute(int samples, double time_limit) {
    static const lp_backend faulty = {
        .name = "faulty", .create = create, .trace = trace, .get_status = get_status, .round_scene = round_scene};
    lp_error error = {0};
    lp_scene scene;
    assert_ok(load_floor(1, &scene, &error), error);
    lp_settings settings = lp_default_settings(&scene);
    settings.backend = &faulty;
    settings.samples = samples;
    settings.time_limit = time_limit;
    lp_attribution result;
    assert_ok(lp_attribute_errors(&test_arena, &scene, &settings, &(lp_control){0}, &result, &error), error);
    lp_release_scene(&scene);
    return result;
}

static void assert_size(lp_error_size size, double squares, double largest, double sum) {
    assert_near(size.rmse, sqrt(squares / PIXELS), 1e-4);
    assert_near(size.max_abs, largest, 1e-4);
    assert_near(size.bias, sum / PIXELS, 1e-4);
}

TEST(each_fault_is_laid_to_its_cause_and_its_light) {
    const lp_attribution result = attribute(100, INFINITY);
    const lp_blame *first = &result.lights[0];
    const lp_blame *second = &result.lights[1];
    assert_near(first->mean, 100, 1e-4);
    assert_size(first->causes[LP_CAUSE_INPUTS], 0, 0, 0);
    assert_size(first->causes[LP_CAUSE_ARITHMETIC], 22 * 9, 3, 22 * -3);
    assert_size(first->causes[LP_CAUSE_VISIBILITY], 2 * 100 * 100, 100, -200);
    assert_size(second->causes[LP_CAUSE_INPUTS], 24, 1, 24);
    assert_size(second->causes[LP_CAUSE_ARITHMETIC], 0, 0, 0);
    assert_size(second->causes[LP_CAUSE_VISIBILITY], 51 * 51, 51, -51);
    assert_size(result.whole.causes[LP_CAUSE_ALL], 22 * 4 + 99 * 99 + 150 * 150, 150, 22 * -2 - 99 - 150);
    assert_int_equal(first->flipped_pixels, 2);
    assert_int_equal(second->flipped_pixels, 1);
    assert_int_equal(result.flipped_hit_pixels, 1);
    assert_int_equal(result.flipped_shadow_pixels, 1);
    assert_near(result.reference.rgb[0], 150, 1e-4);
    assert_near(result.test.rgb[3 * (2 * 6 + 1)], 51, 0);
    assert_near(result.status.units_per_metre, 7, 0);
}

TEST(a_time_limit_gives_every_pixel_the_same_fewer_samples) {
    assert_int_equal(attribute(LP_MAX_SAMPLES, 0).samples, 1);
    const lp_attribution unhurried = attribute(40, 1e9);
    assert_int_equal(unhurried.samples, 40);
    assert_near(unhurried.whole.mean, 150, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_laid_to_its_cause_and_its_light),
        cmocka_unit_test(a_time_limit_gives_every_pixel_the_same_fewer_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
