#include "realtime/atlas.h"
#include "support/sampler.h"

static lp_error error;

static lp_image *paint(int width, int height, lp_float3 color) {
    lp_image *image = LP_NEW(&test_arena, lp_image, 1, &error);
    assert_ok(image && lp_create_image(&test_arena, width, height, image, &error), error);
    for (size_t i = 0; i < lp_count_pixels(image); i++) {
        memcpy(&image->rgb[3 * i], &color, sizeof color);
    }
    return image;
}

static int enter(lp_atlas *atlas, const lp_image *texture, size_t revision) {
    int cell;
    assert_ok(lp_enter_in_atlas(&test_arena, atlas, texture, revision, &cell, &error), error);
    return cell;
}

static lp_vec3 read_at(const lp_atlas *atlas, int cell, double u, double v, double blur) {
    const lp_vec2_lanes uv = {lp_spread((float)u), lp_spread((float)v)};
    return vector_in_lane(lp_read_atlas(atlas, cell, &uv, lp_spread((float)blur)), 0);
}

/* Black cells lie between bright ones as on a chess board, so the least leak shows. */
TEST(no_cell_bleeds_into_another_and_a_17th_is_refused) {
    static const double PLACES[] = {-3, 0, 0.0004, 0.3, 0.9996, 1, 4, NAN};
    lp_atlas atlas = {0};
    float values[LP_CELL_COUNT];
    for (int i = 0; i < LP_CELL_COUNT; i++) {
        values[i] = (i + i / 4) % 2 ? 0 : 1e6F * (float)(i + 1);
        assert_int_equal(enter(&atlas, paint(1 + i, 3, (lp_float3){values[i], 0, values[i] / 2}), 0), i);
    }
    for (int cell = 0; cell < LP_CELL_COUNT; cell++) {
        for (int i = 0; i < 64 * 26; i++) {
            const lp_vec3 color = read_at(&atlas, cell, PLACES[i % 8], PLACES[i / 8 % 8], 4 * exp2(-0.5 * (i >> 6)));
            assert_vec3_near(color, values[cell], 0, values[cell] / 2, 1e-5 * values[cell]);
        }
    }
    assert_int_equal(enter(&atlas, atlas.cells[5].texture, 0), 5);
    int cell;
    assert_false(lp_enter_in_atlas(&test_arena, &atlas, paint(1, 1, (lp_float3){0}), 0, &cell, &error));
    assert_contains(error.message, "17th");
}

TEST(a_sharp_reading_is_the_texel_the_right_way_up) {
    lp_atlas atlas = {0};
    lp_image *image = paint(3, 2, (lp_float3){0});
    for (int i = 0; i < 6; i++) {
        image->rgb[3 * i + 1] = (float)i;
    }
    const int cell = enter(&atlas, image, 0);
    for (int i = 0; i < 6; i++) {
        assert_vec3_near(read_at(&atlas, cell, (i % 3 + 0.5) / 3, i < 3 ? 0.75 : 0.25, 0), 0, i, 0, 1e-5);
    }
}

/* A blurred step is the error function. The bilinear reading adds a little blur of its own. */
TEST(each_level_is_a_gaussian_of_its_stated_width) {
    lp_atlas atlas = {0};
    lp_image *image = paint(2, 2, (lp_float3){0});
    image->rgb[3] = image->rgb[9] = image->rgb[1] = image->rgb[4] = 1; /* red on the right, green at the top */
    const int cell = enter(&atlas, image, 0);
    for (int level = 3; level <= 6; level++) {
        const double blur = ldexp(1.5 / 512, level);
        for (int step = -4; step <= 4; step++) {
            const double expected = erfc(-step / 2.0 / sqrt(2)) / 2;
            assert_near(read_at(&atlas, cell, 0.5 + step * blur / 2, 0.3, blur).x, expected, 0.015);
            assert_near(read_at(&atlas, cell, 0.3, 0.5 + step * blur / 2, blur).y, expected, 0.015);
        }
    }
}

TEST(the_last_level_is_the_mean_at_any_size) {
    static const int SIZES[][2] = {{1, 1}, {7, 300}, {512, 512}, {1300, 513}, {3001, 2}};
    uint64_t seed = 1;
    lp_atlas atlas = {0};
    for (size_t i = 0; i < LP_COUNT_OF(SIZES); i++) {
        lp_image *image = paint(SIZES[i][0], SIZES[i][1], (lp_float3){0});
        const size_t count = lp_count_pixels(image);
        double sum = 0;
        for (size_t j = 0; j < count; j++) {
            sum += image->rgb[3 * j] = (float)random_between(&seed, 0, 1);
        }
        image->rgb[1] = image->rgb[3 * count - 1] = (float)count; /* two corners hold all their channel's light */
        assert_vec3_near(read_at(&atlas, enter(&atlas, image, 0), 0.9, 0.1, 100), sum / (double)count, 1, 1, 1e-4);
    }
}

TEST(only_a_new_revision_is_filtered_again) {
    lp_atlas atlas = {0};
    lp_image *images[] = {paint(1, 1, (lp_float3){1, 0, 0}), paint(1, 1, (lp_float3){1, 0, 0})};
    for (size_t turn = 0; turn < 2; turn++) {
        assert_int_equal(enter(&atlas, images[0], 7), 0);
        assert_int_equal(enter(&atlas, images[1], 7 + turn), 1);
        images[0]->rgb[0] = images[1]->rgb[0] = 2;
    }
    assert_near(read_at(&atlas, 0, 0.5, 0.5, 0.1).x, 1, 1e-5);
    assert_near(read_at(&atlas, 1, 0.5, 0.5, 0.1).x, 2, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_cell_bleeds_into_another_and_a_17th_is_refused),
        cmocka_unit_test(a_sharp_reading_is_the_texel_the_right_way_up),
        cmocka_unit_test(each_level_is_a_gaussian_of_its_stated_width),
        cmocka_unit_test(the_last_level_is_the_mean_at_any_size),
        cmocka_unit_test(only_a_new_revision_is_filtered_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
