#include "analysis/finding.h"
#include "image/write.h"

double lp_pixel_error(const lp_pair *pair, size_t pixel) {
    double greatest = 0;
    for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++) {
        greatest = lp_greater(greatest, fabs((double)pair->sides[LP_TEST].rgb[i] - pair->sides[LP_REFERENCE].rgb[i]));
    }
    return pair->states[pixel] == LP_NOT_FINITE ? INFINITY : pair->states[pixel] == LP_MASKED ? -INFINITY : greatest;
}

float lp_pixel_heat(const lp_finding *finding, lp_heat_map map, size_t pixel) {
    const lp_pair *pair = &finding->pair;
    return map == LP_MAP_FLIP && pair->states[pixel] == LP_COMPARED ? finding->difference.flip_errors[pixel]
                                                                    : (float)(lp_pixel_error(pair, pixel) / pair->peak);
}

bool lp_encode_heat_map(lp_arena *arena, const lp_finding *finding, lp_heat_map map, double *top, lp_bytes *png,
                        lp_error *error) {
    const lp_pair *pair = &finding->pair;
    lp_arena scratch = {0};
    lp_image heat;
    bool is_done = lp_create_image(&scratch, pair->sides->width, pair->sides->height, &heat, error);
    if (is_done) {
        for (size_t pixel = 0; pixel < lp_count_pixels(&heat); pixel++) {
            float *rgb = &heat.rgb[3 * pixel];
            rgb[0] = rgb[1] = rgb[2] = lp_pixel_heat(finding, map, pixel);
        }
        const lp_display display = {.white = map == LP_MAP_FLIP ? 1 : lp_choose_white(&heat),
                                    .false_color = true,
                                    .unit = map == LP_MAP_FLIP    ? "FLIP"
                                            : pair->code_meanings ? "x 255"
                                                                  : "x white"};
        *top = display.white;
        is_done = lp_encode_image(arena, &heat, LP_FORMAT_PNG, &display, png, error);
    }
    lp_release_arena(&scratch);
    return is_done;
}
