#include "analysis/verdict.h"

#include <stdio.h>

static const double GROSS_FACTOR = 1.5;
static const double GOOD_FIT = 0.8;        /* from here on the test is the reference at another brightness */
static const double MOSTLY_HIDDEN = 0.75;  /* of all channels */
static const double ALL_BUT_CLIPPED = 0.9; /* of the channels that are not black */

#define ADD_FAILURE(verdict, ...)                                                                                      \
    snprintf((verdict)->failures[(verdict)->failure_count++], sizeof *(verdict)->failures, __VA_ARGS__)

lp_place_name lp_name_place(const lp_pair *pair, size_t pixel) {
    lp_place_name name;
    const size_t width = (size_t)pair->sides->width;
    if (lp_is_in_steps(pair)) {
        const lp_light_row *row = &pair->tables->rows[pixel];
        snprintf(name.text, sizeof name.text, "polygon %d, corner %d", row->polygon, row->corner);
    } else if (pair->tables) {
        snprintf(name.text, sizeof name.text, "row %zu", pixel + 1);
    } else {
        snprintf(name.text, sizeof name.text, "pixel %zu, %zu", pixel % width, pixel / width);
    }
    return name;
}

/* Every metric is small where both sides are dim, and FLIP and codes end at white. */
static void check_brightness(const lp_pair *pair, const lp_difference *difference, lp_verdict *verdict,
                             lp_error *error) {
    const double factor = 1 / difference->best_scale;
    if (!(difference->scale_fit > GOOD_FIT && (factor > GROSS_FACTOR || factor < 1 / GROSS_FACTOR))) {
        return;
    }
    bool sees_past_white = false;
    for (lp_metric metric = 0; metric < LP_METRIC_COUNT; metric++) {
        sees_past_white |= verdict->limits.is_set[metric] && metric != LP_FLIP && !pair->code_meanings;
    }
    const double hidden = difference->dim_in_both + (sees_past_white ? 0 : difference->clipped_in_both);
    if (hidden < MOSTLY_HIDDEN) {
        lp_warn(error, "the test is %.3g times as bright as the reference, yet within the limits", factor);
        return;
    }
    ADD_FAILURE(
        verdict,
        "the test is %.3g times as bright as the reference; the limits miss that because %.3g%% of the channels "
        "are %sunder 1%% of white",
        factor, 100 * hidden, sees_past_white ? "" : "clipped or ");
}

/* Codes that are all black or all white would be the same at twice the light. */
static bool check_codes_tell(const lp_pair *pair, const lp_difference *difference, lp_error *error) {
    const double lit = 1 - difference->black_in_both;
    if (!pair->code_meanings || difference->clipped_in_both < ALL_BUT_CLIPPED * lit) {
        return true;
    }
    lp_set_error(error,
                 "%s in both pictures, so no limit could catch a wrong brightness; render with a %s --white, or "
                 "compare .exr files",
                 lit > 0 ? "nearly all the light is clipped" : "all is black", lit > 0 ? "higher" : "lower");
    /* Without a white, the codes are not known to stand for anything but themselves. */
    if (pair->white_source == LP_WHITE_UNKNOWN) {
        lp_warn(error, "%s", error->message);
    }
    return pair->white_source == LP_WHITE_UNKNOWN;
}

bool lp_judge(const lp_pair *pair, const lp_difference *difference, const lp_limits *limits, lp_verdict *verdict,
              lp_error *error) {
    *verdict = (lp_verdict){.limits = *limits};
    if (difference->not_finite_pixels > 0) {
        ADD_FAILURE(verdict, "NaN or infinity in %zu %s%s, first at %s", difference->not_finite_pixels,
                    pair->tables ? "row" : "pixel", difference->not_finite_pixels == 1 ? "" : "s",
                    lp_name_place(pair, difference->first_not_finite).text);
    }
    for (lp_metric metric = 0; metric < LP_METRIC_COUNT; metric++) {
        const double value = difference->metrics[metric];
        verdict->has_limits |= limits->is_set[metric];
        verdict->is_exceeded[metric] = limits->is_set[metric] && !(fabs(value) <= limits->most[metric]);
        if (verdict->is_exceeded[metric]) {
            ADD_FAILURE(verdict, "%s is %.6g, past the limit of %g", LP_METRIC_NAMES[metric], value,
                        limits->most[metric]);
        }
    }
    if (verdict->has_limits && verdict->failure_count == 0) {
        check_brightness(pair, difference, verdict, error);
    }
    return !verdict->has_limits || verdict->failure_count > 0 || check_codes_tell(pair, difference, error);
}
