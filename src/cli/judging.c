#include "cli/judging.h"

#include <stdio.h>

#include "analysis/flip.h"

bool lp_choose_pairing(lp_arena *arena, const lp_arguments *arguments, lp_pairing *pairing, lp_error *error) {
    lp_stored_image *mask = arguments->mask ? LP_NEW(arena, lp_stored_image, 1, error) : NULL;
    *pairing = (lp_pairing){arguments->white, LP_WHITE_FROM_OPTION,
                            arguments->test_scale > 0 ? arguments->test_scale : 1, mask};
    return !arguments->mask || (mask && lp_read_stored_image(arena, arguments->mask, mask, error));
}

bool lp_complete_finding(lp_arena *arena, const lp_arguments *arguments, lp_finding *finding, lp_error *error) {
    finding->heat_map = (lp_heat_map)arguments->heat_map;
    const double ppd = arguments->pixels_per_degree > 0 ? arguments->pixels_per_degree : LP_DEFAULT_PIXELS_PER_DEGREE;
    return lp_measure_difference(arena, &finding->pair, ppd, &finding->difference, error) &&
           lp_judge(&finding->pair, &finding->difference, &arguments->limits, &finding->verdict, error);
}

static void print_footing(const lp_finding *finding) {
    static const char *const white_sources[] = {[LP_WHITE_FROM_OPTION] = "from --white",
                                                [LP_WHITE_FROM_SCENE] = "from the scene",
                                                [LP_WHITE_FROM_REFERENCE] = "chosen from the reference",
                                                [LP_WHITE_FROM_ONE_PNG] = "recorded in one PNG, and taken for both",
                                                [LP_WHITE_FROM_BOTH_PNGS] = "recorded in both"};
    const lp_pair *pair = &finding->pair;
    if (finding->difference.compared_pixels < lp_count_pixels(pair->sides)) {
        printf("%zu of ", finding->difference.compared_pixels);
    }
    if (pair->tables) {
        printf("%d %s of %s", pair->sides->width, lp_is_in_steps(pair) ? "corners" : "rows",
               pair->tables[LP_REFERENCE].has_color && pair->tables[LP_TEST].has_color ? "r, g and b" : "value alone");
    } else {
        printf("%dx%d pixels", pair->sides->width, pair->sides->height);
    }
    printf(", compared as %s", pair->code_meanings ? "code / 255" : lp_is_in_steps(pair) ? "steps" : "value / white");
    if (pair->white_source != LP_WHITE_UNKNOWN) {
        printf("; white %g (%s)", pair->white, white_sources[pair->white_source]);
    }
    if (pair->test_scale != 1) {
        printf("; test times %g", pair->test_scale);
    }
    printf("\n");
}

static void print_metric(const lp_finding *finding, lp_metric metric) {
    const lp_verdict *verdict = &finding->verdict;
    const double value = finding->difference.metrics[metric];
    printf("  %-11s ", LP_METRIC_NAMES[metric]);
    if (metric == LP_PSNR) {
        printf(isinf(value) ? "infinite: they are equal" : "%.2f dB", value);
    } else {
        printf(metric == LP_BIAS && value != 0 ? "%+.6g" : "%.6g", value);
    }
    if (metric == LP_FLIP) {
        printf(" at %.3g pixels per degree", finding->difference.pixels_per_degree);
    }
    if (verdict->limits.is_set[metric]) {
        printf("  (%s limit %g)", verdict->is_exceeded[metric] ? "PAST the" : "within the",
               verdict->limits.most[metric]);
    }
    printf("\n");
}

static void print_worst(const lp_pair *pair, size_t pixel) {
    printf("  %-11s %s", "worst", lp_name_place(pair, pixel).text);
    if (pair->tables && !lp_is_in_steps(pair)) {
        const lp_vec3 position = pair->tables[LP_TEST].rows[pixel].sensor.position;
        printf(" (%.10g %.10g %.10g)", position.x, position.y, position.z);
    }
    const double step = pair->code_meanings ? LP_8_BIT_STEP : 1;
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        const float *rgb = &pair->sides[side].rgb[3 * pixel];
        printf("%s %.6g %.6g %.6g", side == LP_TEST ? ", test" : ": reference", rgb[0] / step, rgb[1] / step,
               rgb[2] / step);
    }
    printf("\n");
}

static void print_best_scale(double scale) {
    static const struct {
        double factor;
        const char *name;
    } usual_mistakes[] = {{LP_PI, "pi"},       {2 * LP_PI, "2 pi"},
                          {4 * LP_PI, "4 pi"}, {179, "179, Radiance's lm/W"},
                          {683, "683 lm/W"},   {10.7639, "10.76 lux to the foot-candle"}};
    printf("  %-11s %.6g x test fits the reference best", "best scale", scale);
    for (size_t i = 0; i < LP_COUNT_OF(usual_mistakes); i++) {
        if (scale > 0 && fabs(fabs(log(scale)) - log(usual_mistakes[i].factor)) < 0.01) {
            printf(": a factor of %s", usual_mistakes[i].name);
        }
    }
    printf("\n");
}

void lp_print_finding(const lp_finding *finding) {
    const lp_difference *difference = &finding->difference;
    print_footing(finding);
    for (lp_metric metric = 0; metric < LP_METRIC_COUNT; metric++) {
        if (!isnan(difference->metrics[metric])) {
            print_metric(finding, metric);
        }
    }
    if (difference->metrics[LP_MAX_ABS] > 0) {
        print_worst(&finding->pair, difference->worst / 3);
    }
    if (isfinite(difference->best_scale)) {
        print_best_scale(difference->best_scale);
    }
    if (!finding->pair.tables && difference->compared_pixels > 0) {
        printf("  %-11s %.3g%% of the reference, %.3g%% of the test%s\n", "clipped",
               100 * difference->clipped[LP_REFERENCE], 100 * difference->clipped[LP_TEST],
               finding->pair.code_meanings ? "" : " (for flip only)");
    }
}

lp_exit_status lp_announce_verdict(const lp_verdict *verdict) {
    fflush(stdout);
    for (size_t i = 0; i < verdict->failure_count; i++) {
        fprintf(stderr, "lightproof: failed: %s\n", verdict->failures[i]);
    }
    return verdict->failure_count > 0 ? LP_EXIT_PAST_LIMIT : LP_EXIT_DONE;
}
