#include "image/image.h"

#include <math.h>

bool lp_check_image_size(double width, double height, lp_error *error) {
    if (!(width >= 1 && height >= 1)) {
        return LP_FAIL(error, "an image must be at least 1 x 1 pixels, not %.10g x %.10g", width, height);
    }
    if (width > LP_MAX_IMAGE_SIDE || height > LP_MAX_IMAGE_SIDE || width * height > LP_MAX_IMAGE_PIXELS) {
        return LP_FAIL(error, "%.10g x %.10g pixels is past the limit of %d on a side and %d million in all", width,
                       height, LP_MAX_IMAGE_SIDE, LP_MAX_IMAGE_PIXELS / 1000000);
    }
    return true;
}

bool lp_create_image(lp_arena *arena, int width, int height, lp_image *image, lp_error *error) {
    if (!lp_check_image_size(width, height, error)) {
        return false;
    }
    *image = (lp_image){.width = width, .height = height};
    image->rgb = LP_NEW(arena, float, 3 * lp_count_pixels(image) + 1, error);
    return image->rgb != NULL;
}

float lp_find_peak(const lp_image *image) {
    /* As whole numbers, floats from 0 up keep their order, and all that are negative or not finite lie above them. */
    uint32_t most = 0;
#pragma omp parallel for simd reduction(max : most) if (parallel : lp_is_large(image))
    for (size_t i = 0; i < 3 * lp_count_pixels(image); i++) {
        const uint32_t bits = (lp_float_bits){image->rgb[i] + 0.0F}.bits; /* the sum makes -0 into 0 */
        most = bits > most ? bits : most;
    }
    const float peak = (lp_float_bits){.bits = most}.value;
    return peak >= 0 && isfinite(peak) ? peak : NAN;
}
