#include "image/write.h"

#include <omp.h>
#include <stdlib.h>

#include "image/read.h"
#include "support/support.h"

static lp_error error;

static lp_bytes encode(const lp_image *image, lp_image_format format, double white) {
    lp_bytes bytes;
    assert_ok(lp_encode_image(&test_arena, image, format, &(lp_display){.white = white}, &bytes, &error), error);
    return bytes;
}

TEST(the_extension_chooses_the_format) {
    const char *const paths[] = {[LP_FORMAT_PNG] = "a.PNG",
                                 [LP_FORMAT_EXR] = "a.png.exr",
                                 [LP_FORMAT_PFM] = "a/b.Pfm",
                                 [LP_FORMAT_HDR] = "a.hdr"};
    lp_image_format format;
    for (size_t i = 0; i < LP_COUNT_OF(paths); i++) {
        assert_ok(lp_choose_image_format(paths[i], &format, &error), error);
        assert_int_equal(format, i);
    }
    assert_false(lp_choose_image_format("a.jpg", &format, &error));
    assert_contains(error.message, "a.jpg: cannot write this kind of image");
}

TEST(a_pfm_starts_with_its_bottom_row) {
    const lp_bytes bytes = encode(&(lp_image){1, 2, (float[]){1, 0, 0, 0, 0, -2, 0}}, LP_FORMAT_PFM, 1);
    const char expected[] = "PF\n1 2\n-1.0\n\0\0\0\0\0\0\0\0\0\0\0\xC0\0\0\x80\x3F\0\0\0\0\0\0\0\0";
    assert_int_equal(bytes.size, sizeof expected - 1);
    assert_memory_equal(bytes.data, expected, bytes.size);
}

TEST(a_radiance_picture_holds_watts_and_nothing_negative) {
    const lp_bytes bytes = encode(&(lp_image){2, 1, (float[]){179, 89.5F, -1, NAN, 0, 0, 0}}, LP_FORMAT_HDR, 1);
    const char end[] = "\n\n-Y 1 +X 2\n\x80\x40\0\x81\0\0\0\0";
    assert_memory_equal(bytes.data, "#?RADIANCE\n", 11);
    assert_memory_equal(bytes.data + bytes.size - (sizeof end - 1), end, sizeof end - 1);
}

TEST(a_png_is_marked_srgb_and_records_its_white) {
    const lp_bytes bytes = encode(&(lp_image){1, 1, (float[4]){0}}, LP_FORMAT_PNG, LP_PI);
    assert_memory_equal(bytes.data + 33, "\0\0\0\1sRGB\1\xD9\xC9\x2C\x7F", 13);
    assert_string_equal(bytes.data + 50, "tEXtlightproof:white");
    assert_near(strtod(lp_format(&test_arena, &error, "%.*s", bytes.data[49] - 17, bytes.data + 71), NULL), LP_PI, 0);
}

TEST(every_format_reads_back_within_its_precision) {
    const struct {
        double scale, tolerance;
    } formats[] = {[LP_FORMAT_PNG] = {300, 300 * 0.0045},
                   [LP_FORMAT_EXR] = {1, 0},
                   [LP_FORMAT_PFM] = {1, 0},
                   [LP_FORMAT_HDR] = {179, 179.0 / 256 + 1e-4}};
    uint64_t seed = 5;
    for (int trial = 0; trial < 40; trial++) {
        const lp_image_format format = (lp_image_format)(trial % 4);
        lp_image image;
        assert_ok(lp_create_image(&test_arena, 1 + trial / 4 * trial / 2, 40 - trial, &image, &error), error);
        for (size_t i = 0; i < 3 * lp_count_pixels(&image); i++) {
            image.rgb[i] = i % 600 < 450 && i > 450 ? 7 : (float)random_between(&seed, 0, 300);
        }
        lp_image read;
        assert_ok(lp_decode_image(&test_arena, encode(&image, format, 300), &read, &error), error);
        assert_int_equal(read.width, image.width);
        assert_int_equal(read.height, image.height);
        for (size_t i = 0; i < 3 * lp_count_pixels(&image); i++) {
            assert_near(read.rgb[i] * formats[format].scale, image.rgb[i], formats[format].tolerance);
        }
    }
}

TEST(large_pictures_read_back_and_do_not_depend_on_threads) {
    uint64_t seed = 9;
    lp_image image;
    assert_ok(lp_create_image(&test_arena, 301, 230, &image, &error), error);
    for (size_t i = 0; i < 3 * lp_count_pixels(&image); i++) {
        image.rgb[i] = (float)random_between(&seed, 0, 300);
    }
    /* Nothing can shrink these rows. */
    for (size_t i = 0; i < sizeof(float) * 3 * 301 * 40; i++) {
        ((uint8_t *)image.rgb)[i] = (uint8_t)random_between(&seed, 0, 256);
    }
    for (lp_image_format format = LP_FORMAT_PNG; format <= LP_FORMAT_HDR; format++) {
        omp_set_num_threads(1);
        const lp_bytes alone = encode(&image, format, 300);
        omp_set_num_threads(7);
        const lp_bytes together = encode(&image, format, 300);
        assert_int_equal(alone.size, together.size);
        assert_memory_equal(alone.data, together.data, alone.size);
        lp_image read;
        assert_ok(lp_decode_image(&test_arena, together, &read, &error), error);
        if (format == LP_FORMAT_EXR || format == LP_FORMAT_PFM) {
            assert_memory_equal(read.rgb, image.rgb, sizeof(float) * 3 * lp_count_pixels(&image));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_extension_chooses_the_format),
        cmocka_unit_test(a_pfm_starts_with_its_bottom_row),
        cmocka_unit_test(a_radiance_picture_holds_watts_and_nothing_negative),
        cmocka_unit_test(a_png_is_marked_srgb_and_records_its_white),
        cmocka_unit_test(every_format_reads_back_within_its_precision),
        cmocka_unit_test(large_pictures_read_back_and_do_not_depend_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
