#include "image/read.h"

#include <stdlib.h>

#include "image/samples.h"
#include "support/support.h"

#define BYTES(literal) ((lp_bytes){(char *)(literal), sizeof(literal) - 1})
#define RADIANCE "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n"

/* Red is 128.5 to 131.5 times the step. */
#define FOUR_PIXELS "\x80\0\0\x88\x81\0\0\x88\x82\0\0\x88\x83\0\0\x88"
#define CODED_ROW "\2\2\0\x08\x86\x80\2\x81\x82\x88\0\x88\0\x88\x88"

static lp_error error;

static lp_image decode(lp_bytes bytes, int width, int height) {
    lp_image image;
    assert_ok(lp_decode_image(&test_arena, bytes, &image, &error), error);
    require(image.width == width && image.height == height, "the size is %d x %d", image.width, image.height);
    return image;
}

/* From a copy of the exact size, so that a sanitizer sees any read past its end. */
static void assert_refused(lp_bytes bytes, const char *message) {
    char *copy = memcpy(malloc(bytes.size + (bytes.size == 0)), bytes.data, bytes.size);
    lp_image image;
    const bool decoded = lp_decode_image(&test_arena, (lp_bytes){copy, bytes.size}, &image, &error);
    free(copy);
    require(!decoded, "%zu bytes were accepted", bytes.size);
    assert_contains(error.message, message);
}

static void assert_channel(lp_image image, size_t channel, const double *expected, double tolerance) {
    for (size_t i = 0; i < lp_count_pixels(&image); i++) {
        assert_near(image.rgb[3 * i + channel], expected[i], tolerance);
    }
}

TEST(integer_formats_are_srgb) {
    const lp_image color = decode(BYTES(png_rgba), 2, 1);
    assert_channel(color, 0, (double[]){1, 0.003035270}, 1e-7);
    assert_channel(color, 1, (double[]){0.215860500, 0}, 1e-7);
    assert_channel(color, 2, (double[]){0, 1}, 1e-7);
    assert_channel(decode(BYTES(png_grey_16), 2, 1), 2, (double[]){1 / 65535.0 / 12.92, 0.214048202}, 1e-7);
    assert_channel(decode(BYTES(jpeg_grey), 1, 1), 1, (double[]){0.215860500}, 1e-7);
}

TEST(exr_is_read_in_any_layout) {
    assert_channel(decode(BYTES(exr_grey_bottom_up), 1, 2), 1, (double[]){0.5, 1000}, 0);
    const lp_image tiled = decode(BYTES(exr_tiled), 3, 1);
    assert_channel(tiled, 0, (double[]){1, 4, 7}, 0);
    assert_channel(tiled, 2, (double[]){3, 6, 9}, 0);
}

TEST(pfm_is_read_in_both_byte_orders) {
    assert_channel(decode(BYTES("Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\0\x40"), 1, 2), 2, (double[]){2, 1}, 0);
    assert_channel(decode(BYTES("Pf\r\n2 1\r\n1\r\n\x3F\x80\0\0\x40\0\0\0"), 2, 1), 0, (double[]){1, 2}, 0);
    assert_channel(decode(BYTES("PF 1 1 1.0\n\0\0\0\0\x41\x20\0\0\0\0\0\0"), 1, 1), 1, (double[]){10}, 0);
    /* The first byte of the data looks like white space. */
    assert_channel(decode(BYTES("Pf\n1 1\n-1\n\n\0\0\x4B"), 1, 1), 0, (double[]){8388618}, 0);
}

TEST(radiance_pictures_are_read_in_any_orientation) {
    assert_channel(decode(BYTES(RADIANCE "\n-Y 2 +X 2\n" FOUR_PIXELS), 2, 2), 0, (double[]){128.5, 129.5, 130.5, 131.5},
                   0);
    assert_channel(decode(BYTES(RADIANCE "\n+Y 2 -X 2\n" FOUR_PIXELS), 2, 2), 0, (double[]){131.5, 130.5, 129.5, 128.5},
                   0);
    assert_channel(decode(BYTES(RADIANCE "\n+X 2 +Y 2\n" FOUR_PIXELS), 2, 2), 0, (double[]){129.5, 131.5, 128.5, 130.5},
                   0);
    assert_channel(decode(BYTES(RADIANCE "\n+X 4 -Y 1\n" FOUR_PIXELS), 4, 1), 0, (double[]){128.5, 129.5, 130.5, 131.5},
                   0);
}

TEST(radiance_runs_and_exposures_are_undone) {
    const double row[] = {128.5, 128.5, 128.5, 128.5, 128.5, 128.5, 129.5, 130.5};
    assert_channel(decode(BYTES(RADIANCE "\n-Y 1 +X 8\n" CODED_ROW), 8, 1), 0, row, 0);
    assert_channel(decode(BYTES("#?RGBE\r\n\r\n-Y 1 +X 7\r\n\x80\0\0\x88\1\1\1\5\x81\0\0\x88"), 7, 1), 0, row, 0);
    const lp_image exposed = decode(
        BYTES(RADIANCE "EXPOSURE= 2\n\tEXPOSURE=7\nEXPOSURE=5e0\nCOLORCORR=1 2 1\n\n-Y 1 +X 2\n\x80\x80\0\x88\0\0\0\0"),
        2, 1);
    assert_channel(exposed, 0, (double[]){12.85, 0}, 1e-6);
    assert_channel(exposed, 1, (double[]){6.425, 0}, 1e-6);
}

TEST(a_file_cut_anywhere_is_refused) {
    const lp_bytes files[] = {BYTES(png_rgba),
                              BYTES(jpeg_grey),
                              BYTES(exr_grey_bottom_up),
                              BYTES(exr_tiled),
                              BYTES("Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\0\x40"),
                              BYTES(RADIANCE "\n-Y 2 +X 2\n" FOUR_PIXELS),
                              BYTES(RADIANCE "\n-Y 2 +X 8\n" CODED_ROW CODED_ROW)};
    for (size_t i = 0; i < LP_COUNT_OF(files); i++) {
        for (size_t size = 0; size < files[i].size; size++) {
            assert_refused((lp_bytes){files[i].data, size}, size >= 12 ? "cut short" : "");
        }
    }
}

TEST(bad_files_are_refused_with_the_cause) {
    assert_refused(BYTES(""), "empty");
    assert_refused(BYTES("GIF89a"), "not a PNG, JPEG");
    assert_refused(BYTES("PF\n0 1\n-1\n"), "at least 1 x 1");
    assert_refused(BYTES("PF\n1.5 1\n-1\n"), "whole numbers");
    assert_refused(BYTES("PF\n20000 20000\n-1\n"), "past the limit");
    assert_refused(BYTES("Pf\n1 1\n0\n1234"), "byte order");
    assert_refused(BYTES("Pf\n1 1\n1\n123456789012"), "more data");
    assert_refused(BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n1234"), "ra_xyze");
    assert_refused(BYTES(RADIANCE "EXPOSURE=0\n\n-Y 1 +X 1\n1234"), "\"EXPOSURE=0\" must give a factor above 0");
    assert_refused(BYTES(RADIANCE "\n-Y 1 +Y 1\n1234"), "both X and Y");
    assert_refused(BYTES(RADIANCE "\n-Y 1 +X 40000\n1234"), "past the limit");
    assert_refused(BYTES(RADIANCE "\n-Y 1 +X 8\n\2\2\0\x08\x89\1\1\1"), "damaged in row 1");
    assert_refused(BYTES(RADIANCE "\n-Y 1 +X 2\n\1\1\1\2\0\0\0\0"), "damaged in row 1");

    char damaged[sizeof png_rgba];
    memcpy(damaged, png_rgba, sizeof damaged);
    damaged[45] ^= 1;
    assert_refused(BYTES(damaged), "wrong checksum");
}

TEST(an_exr_with_a_damaged_type_is_refused) {
    const char *const parts[] = {"tiledimage", "tiles"};
    for (size_t i = 0; i < LP_COUNT_OF(parts); i++) {
        char damaged[sizeof exr_tiled];
        memcpy(damaged, exr_tiled, sizeof damaged);
        *(char *)memmem(damaged, sizeof damaged, parts[i], strlen(parts[i])) = 'x';
        assert_refused(BYTES(damaged), "damaged");
    }
}

TEST(errors_name_the_file) {
    lp_image image;
    assert_ok(lp_read_image(&test_arena, write_scratch_bytes("a.txt", png_rgba, sizeof png_rgba), &image, &error),
              error);
    assert_false(lp_read_image(&test_arena, write_scratch_bytes("cut.png", png_rgba, 40), &image, &error));
    assert_contains(error.message, "cut.png: the file is cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_formats_are_srgb),
        cmocka_unit_test(exr_is_read_in_any_layout),
        cmocka_unit_test(pfm_is_read_in_both_byte_orders),
        cmocka_unit_test(radiance_pictures_are_read_in_any_orientation),
        cmocka_unit_test(radiance_runs_and_exposures_are_undone),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(an_exr_with_a_damaged_type_is_refused),
        cmocka_unit_test(errors_name_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
