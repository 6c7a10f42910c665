/* lightproof_diff */
#include "analysis/flip.h"
#include "analysis/verdict.h"
#include "library/picture.h"

static bool compare(lp_call *call, const lp_stored_image images[], double pixels_per_degree,
                    lightproof_difference *result) {
    lp_error *error = &call->error;
    if (!(pixels_per_degree >= 1 && pixels_per_degree <= 1000)) {
        return LP_FAIL(error, "pixels_per_degree: must be 0, or from 1 to 1000, not %g", pixels_per_degree);
    }
    const bool has_codes = images[LP_REFERENCE].has_codes || images[LP_TEST].has_codes;
    const lp_pairing pairing = {.white = has_codes ? 0 : images[LP_REFERENCE].display.white, .test_scale = 1};
    lp_pair pair;
    lp_difference difference;
    lp_verdict verdict;
    if (!lp_pair_images(&call->scratch, images, &pairing, &pair, error) ||
        !lp_measure_difference(&call->scratch, &pair, pixels_per_degree, &difference, error) ||
        !lp_judge(&pair, &difference, &(lp_limits){0}, &verdict, error)) {
        return false;
    }
    if (verdict.failure_count > 0) {
        return LP_FAIL(error, "%s", verdict.failures[0]);
    }
    const double *metrics = difference.metrics;
    const int worst_pixel = (int)(difference.worst / 3);
    *result = (lightproof_difference){.rmse = metrics[LP_RMSE],
                                      .max_abs = metrics[LP_MAX_ABS],
                                      .bias = metrics[LP_BIAS],
                                      .rel_mse = metrics[LP_REL_MSE],
                                      .psnr = metrics[LP_PSNR],
                                      .flip = metrics[LP_FLIP],
                                      .white = pair.white,
                                      .best_scale = difference.best_scale,
                                      .worst_column = worst_pixel % pair.sides->width,
                                      .worst_row = worst_pixel / pair.sides->width};
    return true;
}

bool lightproof_diff(const lightproof_picture *reference, const lightproof_picture *test, double pixels_per_degree,
                     lightproof_difference *difference, lightproof_messages *messages) {
    lp_call call;
    lp_begin_call(&call, messages);
    lp_stored_image images[LP_SIDE_COUNT];
    const bool is_done =
        (difference || LP_FAIL(&call.error, "the difference is null")) &&
        lp_take_picture(&call, reference, "the reference", &images[LP_REFERENCE]) &&
        lp_take_picture(&call, test, "the test", &images[LP_TEST]) &&
        compare(&call, images, pixels_per_degree == 0 ? LP_DEFAULT_PIXELS_PER_DEGREE : pixels_per_degree, difference);
    return lp_end_call(&call, is_done);
}
