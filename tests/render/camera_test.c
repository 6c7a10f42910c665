/* Where each pixel looks, and what it holds. */
#include "render/scenery.h"

#define LAMP "{'type': 'omni', 'position': [0.7, 2, -0.4], 'intensity': 10}"

/* The floor's brightness under the lamp tells where each pixel's ray has landed. Neither side fills whole tiles. */
static void check_view(bool is_perspective, lp_vec3 up, lp_quantity quantity) {
    const lp_vec3 position = {1, 5, 2};
    const lp_vec3 forward = UNIT(-0.5, -5, -2);
    const lp_vec3 right = lp_vec3_normalize(lp_vec3_cross(forward, up));
    const lp_frame frame = {right, lp_vec3_cross(right, forward), forward};
    trial setup = set_up("{'camera': {%s, 'position': [1, 5, 2], 'look_at': [0.5, 0, 0], 'up': %s},"
                         "'image': {'width': 45, 'height': 27, 'pixel_filter': 'center'}, 'render': {'samples': 3},"
                         "'shapes': [{" FLOOR(50) "}], 'lights': [" LAMP "]}",
                         is_perspective ? "'fov': 50" : "'type': 'orthographic', 'height': 4", vector_text(up));
    setup.settings.quantity = quantity;
    const lp_image image = take_picture(&setup);
    const double pixel = (is_perspective ? 2 * tan(lp_radians(25)) : 4) / 27;
    for (int row = 0; row < 27; row++) {
        for (int column = 0; column < 45; column++) {
            const lp_vec3 offset = lp_frame_apply(&frame, VEC((column - 22) * pixel, (13 - row) * pixel, 0));
            const lp_vec3 origin = is_perspective ? position : lp_vec3_add(position, offset);
            const lp_vec3 direction = is_perspective ? lp_vec3_add(forward, offset) : forward;
            const lp_vec3 point = lp_vec3_add_scaled(origin, direction, -origin.y / direction.y);
            const double lux = 10 * point_illuminance(VEC(0.7, 2, -0.4), point, UP);
            assert_pixel(&image, column, row, GREY(quantity == LP_ILLUMINANCE ? lux : lux * 0.5 / LP_PI));
        }
    }
}

TEST(both_projections_put_each_pixel_in_its_place) {
    check_view(true, UP, LP_LUMINANCE);
    check_view(true, VEC(1, 1, 0), LP_ILLUMINANCE);
    check_view(false, UP, LP_ILLUMINANCE);
    check_view(false, VEC(-1, 0, 0.3), LP_LUMINANCE);
}

/* Pixels are 1 m across. The panel covers x from 0.7 to 3.4 and y from 0.2 to 1.9. */
static lp_image photograph_panel(const char *filter, int samples) {
    const trial setup =
        set_up("{'camera': {'type': 'orthographic', 'height': 3, 'position': [2, 1.5, 1], 'look_at': [2, 1.5, 0]},"
               "'image': {'width': 4, 'height': 3, 'pixel_filter': '%s'}, 'render': {'samples': %d},"
               "'lights': [{'type': 'rect', 'position': [2.05, 1.05, 0], 'direction': [0, 0, 1],"
               "'width': 2.7, 'height': 1.7, 'luminance': 1}]}",
               filter, samples);
    return take_picture(&setup);
}

TEST(a_box_filter_averages_the_pixel_and_a_center_one_does_not) {
    const double across[] = {0.3, 1, 1, 0.4};
    const double down[] = {0, 0.9, 0.8};
    const lp_image box = photograph_panel("box", 1 << 14);
    const lp_image center = photograph_panel("center", 7);
    for (int i = 0; i < 12; i++) {
        /* The most that a net of 2^14 points can miscount a corner by is about 7 of them. */
        assert_near(pixel_at(&box, i % 4, i / 4).g, across[i % 4] * down[i / 4], 8.0 / (1 << 14));
        assert_pixel(&center, i % 4, i / 4, GREY(across[i % 4] > 0.5 && down[i / 4] > 0.5));
    }
}

TEST(any_number_of_samples_is_averaged_fairly) {
    const int counts[] = {1, 2, 5, 17, 100, 513, 9001};
    for (size_t i = 0; i < LP_COUNT_OF(counts); i++) {
        const trial setup =
            set_up("{'camera': {'position': [0, 0, 0], 'look_at': [0, 1, 0]}, 'render': {'samples': %d},"
                   "'image': {'width': %d, 'height': 3}, 'lights': [{'type': 'sky', 'luminance': 7}]}",
                   counts[i], counts[i] < 200 ? 3 : 1);
        const lp_image image = take_picture(&setup);
        for (int pixel = 0; pixel < image.width * 3; pixel++) {
            assert_pixel(&image, pixel / 3, pixel % 3, GREY(7));
        }
    }
}

/* Lights, the sky and what the surface is made of all stay out of it. */
TEST(the_illuminance_view_shows_only_what_arrives) {
    const char *materials[] = {"'diffuse', 'color': [0, 0, 0]", "'glossy', 'metallic': 1", "'cutoff'",
                               "'emissive', 'luminance': 50"};
    for (size_t i = 0; i < LP_COUNT_OF(materials); i++) {
        trial setup = set_up("{'camera': {'position': [0, 1, 0], 'look_at': [0, 1, -1], 'fov': 90},"
                             "'image': {'width': 1, 'height': 2, 'pixel_filter': 'center'},"
                             "'materials': {'m': {'type': %s}}, 'shapes': [{" FLOOR(
                                 9) ", 'material': 'm'}],"
                                    "'lights': [{'type': 'sky', 'luminance': 2}, " UNIT_SUN("[4, 3, 0]") "]}",
                             materials[i]);
        setup.settings.quantity = LP_ILLUMINANCE;
        const lp_image image = take_picture(&setup);
        assert_pixel(&image, 0, 0, GREY(0));
        assert_pixel(&image, 0, 1, GREY(2.6 * LP_PI));
    }
}

TEST(a_picture_that_runs_out_of_time_has_a_sample_in_every_pixel) {
    trial setup =
        set_up("{'camera': {'position': [0, 0, 0], 'look_at': [0, 1, 0]}, 'image': {'width': 150, 'height': 130},"
               "'lights': [{'type': 'sky', 'luminance': 7}]}");
    setup.settings.time_limit = 1e-9;
    lp_error error = {0};
    lp_image image;
    double samples_done = 0;
    assert_ok(lp_create_image(&test_arena, 150, 130, &image, &error) &&
                  lp_render(prepare(&setup), &(lp_control){0}, &image, &samples_done, &error),
              error);
    assert_true(samples_done >= 1 && samples_done < setup.settings.samples);
    for (int pixel = 0; pixel < 150 * 130; pixel++) {
        assert_pixel(&image, pixel % 150, pixel / 150, GREY(7));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_projections_put_each_pixel_in_its_place),
        cmocka_unit_test(a_box_filter_averages_the_pixel_and_a_center_one_does_not),
        cmocka_unit_test(any_number_of_samples_is_averaged_fairly),
        cmocka_unit_test(the_illuminance_view_shows_only_what_arrives),
        cmocka_unit_test(a_picture_that_runs_out_of_time_has_a_sample_in_every_pixel),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
