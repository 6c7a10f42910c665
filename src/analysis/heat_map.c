#include "analysis/finding.h"
#include "image/write.h"

double lp_pixel_error(const lp_pair *pair, size_t pixel) {
    double greatest = 0;
    for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++) {
        greatest = lp_greater(greatest, fabs((double)pair->sides[LP_TEST].rgb[i] - pair->sides[LP_REFERENCE].rgb[i]));
    }
    return pair->states[pixel] == LP_NOT_FINITE ? INFINITY : pair->states[pixel] == LP_MASKED ? -INFINITY : greatest;
}

float lp_pixel_heat(const lp_finding *finding, size_t pixel) {
    const lp_pair *pair = &finding->pair;
    return finding->heat_map == LP_MAP_FLIP && pair->states[pixel] == LP_COMPARED
               ? finding->difference.flip_errors[pixel]
               : (float)(lp_pixel_error(pair, pixel) / pair->peak);
}

/* A flipped shadow is thousands of times a rounding error, and only a logarithmic scale shows both. */
lp_display lp_heat_scale(const lp_finding *finding) {
    if (finding->heat_map == LP_MAP_FLIP) {
        return (lp_display){.white = 1, .false_color = true, .unit = "FLIP"};
    }
    const lp_pair *pair = &finding->pair;
    const double greatest = finding->difference.metrics[LP_MAX_ABS];
    const double top = greatest > 0 && greatest < 1 ? pow(10, ceil(log10(greatest))) : 1;
    size_t on_short_scale = 0;
    for (size_t pixel = 0; pixel < lp_count_pixels(pair->sides); pixel++) {
        on_short_scale += lp_pixel_error(pair, pixel) > 1e-4 * top * pair->peak;
    }
    const bool is_short = pair->code_meanings || 4 * on_short_scale > finding->difference.compared_pixels;
    return (lp_display){.white = top,
                        .false_color = true,
                        .unit = pair->code_meanings ? "x 255" : "x white",
                        .decades = is_short ? 4 : 8};
}

bool lp_encode_heat_map(lp_arena *arena, const lp_finding *finding, lp_bytes *png, lp_error *error) {
    lp_arena scratch = {0};
    lp_image heat;
    bool is_done = lp_create_image(&scratch, finding->pair.sides->width, finding->pair.sides->height, &heat, error);
    for (size_t pixel = 0; is_done && pixel < lp_count_pixels(&heat); pixel++) {
        float *rgb = &heat.rgb[3 * pixel];
        rgb[0] = rgb[1] = rgb[2] = lp_pixel_heat(finding, pixel);
    }
    const lp_display scale = lp_heat_scale(finding);
    is_done = is_done && lp_encode_image(arena, &heat, LP_FORMAT_PNG, &scale, png, error);
    lp_release_arena(&scratch);
    return is_done;
}
