#include "cli/sweep_summary.h"

#include <stdio.h>

#include "cli/shell.h"
#include "scene/lights.h"

enum {
    MOST_FULL_SUMMARIES = 8
};

#define ROUNDED(value) lp_write_rounded(value).text
#define PERCENT(share) lp_write_rounded(100 * (share)).text
#define SIGN(value) ((value) > 0 ? "+" : "")

static void start_row(const char *heading) {
    printf("  %-13s ", heading);
}

static void print_range(const lp_sweep_space *space, const lp_safe_range *range) {
    const lp_sweep_text words = lp_write_box(space, &range->box, LP_AXIS_COUNT);
    const bool has_no_terms =
        lp_spans_axis(space, &range->box, LP_ANGLE) && lp_spans_axis(space, &range->box, LP_INCIDENCE);
    if (!range->exists || !*words.text) {
        puts(range->exists ? "everywhere" : "nowhere");
    } else {
        printf("%s%s\n", words.text, has_no_terms ? ", in any direction and for any normal" : "");
    }
}

static void print_place(const lp_sweep_space *space, const lp_sweep_place *place) {
    printf("at %s m, ", ROUNDED(place->at[LP_DISTANCE]));
    if (!space->is_distant) {
        printf("%s° off the axis, ", ROUNDED(place->at[LP_ANGLE]));
    }
    printf("%s° of incidence", ROUNDED(place->at[LP_INCIDENCE]));
}

/* A jo_point's own unit is the gouraud step. */
static lp_sweep_text write_lux(const lp_light *light, double lux) {
    lp_sweep_text words;
    snprintf(words.text, sizeof words.text, light->type == LP_JO_POINT ? "%.20s lux (%.20s steps)" : "%.20s lux",
             ROUNDED(lux), ROUNDED(fabs(lux) / LP_LUX_PER_STEP));
    return words;
}

static void print_worst(const char *heading, const lp_sweep_result *result, const lp_sweep_point *point) {
    const lp_sweep_space *space = &result->space;
    static const char *const CHANNELS[] = {" in red", " in green", " in blue"};
    start_row(heading);
    if (point->error == 0) {
        puts("none found");
        return;
    }
    printf("%s%s", SIGN(point->error), write_lux(space->light, point->error).text);
    const bool is_grey = point->test.r == point->test.g && point->test.g == point->test.b &&
                         point->reference.r == point->reference.g && point->reference.g == point->reference.b;
    printf(", %s%s%%%s: %.7g for %s %.7g%s\n", SIGN(point->share), PERCENT(point->share),
           point->is_lit ? "" : " of the floor", lp_channel_of(point->test, point->channel),
           result->shared_samples ? "the reference's" : "a true", lp_channel_of(point->reference, point->channel),
           is_grey ? "" : CHANNELS[point->channel]);
    start_row("");
    print_place(space, &point->place);
    const lp_interval clean = result->cuts[LP_DISTANCE].box.along[LP_DISTANCE];
    const double distance = point->place.at[LP_DISTANCE];
    puts(distance < clean.low || distance > clean.high ? ", past the first overflow" : "");
}

static void print_overflows(const lp_sweep_result *result) {
    static const char *const FORMS[LP_OVERFLOW_SIDE_COUNT] = {
        [LP_GOING_OUT] = "first at ", [LP_GOING_IN] = "within ", [LP_THROUGHOUT] = "here and there, as at "};
    if (result->metrics[LP_SWEEP_OVERFLOWS] == 0) {
        start_row("overflow");
        puts("none reported");
    }
    for (lp_overflow_side side = 0; side < LP_OVERFLOW_SIDE_COUNT; side++) {
        const lp_sweep_overflow *overflow = &result->overflows[side];
        if (!overflow->operation) {
            continue;
        }
        start_row("overflow");
        if (side == LP_ON_LOADING) {
            printf("on loading the light (%s)\n", overflow->operation);
        } else {
            printf("%s%.5g m (%s): %s\n", FORMS[side], overflow->place.at[LP_DISTANCE], overflow->operation,
                   lp_write_sensor(&result->space, &overflow->place).text);
        }
    }
}

static void print_law(const lp_sweep_law *law) {
    start_row("pattern");
    printf("wherever there is light, it is the true value");
    if (fabs(law->factor - 1) > 0.001 || law->power == 0) {
        printf(" x %.4g", law->factor);
    }
    if (law->power != 0) {
        printf(law->power > 0 ? " x distance" : " / distance");
    }
    if (law->power != 0 && fabs(law->power) != 1) {
        printf("^%g", fabs(law->power));
    }
    printf("\n");
}

/* Both how wrong it is and how wide. */
static double weigh_band(const lp_sweep_band *band, double tolerance) {
    return (double)band->surveyed * pow(log1p(band->mean_share / tolerance), 2);
}

/* The band that weighs most, with those beside it that are about as wrong. False if it does not stand out. */
static bool find_fault(const lp_sweep_cut *cut, double tolerance, lp_sweep_band *fault) {
    const lp_sweep_band *end = cut->bands + cut->band_count;
    const lp_sweep_band *worst = cut->bands;
    double least = INFINITY;
    for (const lp_sweep_band *band = cut->bands; band < end; band++) {
        least = fmin(least, band->mean_share);
        worst = weigh_band(band, tolerance) > weigh_band(worst, tolerance) ? band : worst;
    }
    const lp_sweep_band *band = worst;
    while (band > cut->bands && 2 * band[-1].mean_share > worst->mean_share) {
        band--;
    }
    for (*fault = (lp_sweep_band){.span = band->span}; band < end && 2 * band->mean_share > worst->mean_share; band++) {
        fault->span.high = band->span.high;
        fault->worst_error = fmax(fault->worst_error, fabs(band->worst_error));
    }
    return worst->mean_share > fmax(2 * least, tolerance);
}

static void print_faults(const lp_sweep_result *result, double tolerance) {
    const char *heading = "most wrong";
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis++) {
        lp_sweep_band fault;
        if (find_fault(&result->cuts[axis], tolerance, &fault)) {
            lp_sweep_box box = result->space.whole;
            box.along[axis] = fault.span;
            start_row(heading);
            printf("at %s, by up to %s\n", lp_write_box(&result->space, &box, LP_AXIS_COUNT).text,
                   write_lux(result->space.light, fault.worst_error).text);
            heading = "and elsewhere";
        }
    }
}

static void print_cut(const lp_sweep_result *result, lp_sweep_axis axis, double tolerance) {
    static const char *const HEADINGS[] = {"distance, m", "degrees off the axis", "degrees of incidence"};
    const lp_sweep_cut *cut = &result->cuts[axis];
    const lp_sweep_text terms = lp_write_box(&result->space, &cut->box, axis);
    if (cut->band_count < 2) {
        return;
    }
    printf("\n  %-22s %11s %12s %12s%s%s\n", HEADINGS[axis], "worst lux", "worst share", "mean share",
           *terms.text ? "  at " : "", terms.text);
    for (const lp_sweep_band *band = cut->bands; band < cut->bands + cut->band_count; band++) {
        char cells[3][48];
        snprintf(cells[0], sizeof *cells, "%.20s to %.20s", ROUNDED(band->span.low), ROUNDED(band->span.high));
        snprintf(cells[1], sizeof *cells, "%s%.20s", SIGN(band->worst_error), ROUNDED(band->worst_error));
        snprintf(cells[2], sizeof *cells, "%s%.20s", SIGN(band->worst_share), PERCENT(band->worst_share));
        printf("  %-22s %11s %11s%% %11s%%  %s%s\n", cells[0], cells[1], cells[2], PERCENT(band->mean_share),
               fabs(band->worst_share) > tolerance ? "WRONG"
               : band->is_unsure                   ? "unsure"
                                                   : "right",
               band->lit == 0 && band->surveyed > 0 ? ", in the dark" : "");
    }
}

static const char *quote(lp_arena *arena, const char *word, lp_error *error) {
    return lp_quote_words(arena, (const char *[]){word, NULL}, error);
}

static bool print_commands(lp_arena *arena, const lp_sweep_report *report, const lp_settings *settings,
                           const lp_swept_light *swept, lp_error *error) {
    const lp_sweep_result *result = swept->result;
    size_t found;
    const bool is_named = lp_find_light(report->scene, result->space.light->name, &found, &(lp_error){0});
    const char *name = is_named ? result->space.light->name : lp_format(arena, error, "%zu", swept->index + 1);
    const char *start = lp_quote_words(arena, (const char *[]){report->scene->files[0], "--alone", name, NULL}, error);
    const char *backend = quote(arena, report->backend, error);
    if (!name || !start || !backend) {
        return false;
    }
    printf("\n  The worst error, and the true value there:\n");
    for (int side = 0; side < 2; side++) {
        printf("    echo %s | lightproof measure %s", lp_write_sensor(&result->space, &result->worst_error.place).text,
               start);
        if (result->shared_samples) {
            printf(" --samples %d%s", result->shared_samples, side ? " --estimator plain" : "");
        }
        if (settings->seed != report->scene->render.seed) {
            printf(" --seed %u", settings->seed);
        }
        printf("%s%s\n", side ? "" : " --backend ", side ? "" : backend);
    }
    return true;
}

static bool print_in_full(lp_arena *arena, const lp_sweep_report *report, const lp_settings *settings,
                          const lp_swept_light *swept, lp_error *error) {
    const lp_sweep_result *result = swept->result;
    const lp_sweep_space *space = &result->space;
    const char *name = quote(arena, space->light->name, error);
    if (!name) {
        return false;
    }
    printf("%s (%s): %s against the reference, at %zu points from %s to %s m\n", name, lp_light_type_name(space->light),
           report->backend, result->point_count, ROUNDED(space->whole.along[LP_DISTANCE].low),
           ROUNDED(space->whole.along[LP_DISTANCE].high));
    if (swept->alike_count > 0) {
        start_row("stands for");
        printf("%zu more, alike but for position; --every-light sweeps each\n", swept->alike_count);
    }
    for (const lp_safe_range *range = result->safe; range < result->safe + LP_SAFE_RANGE_COUNT && range->tolerance > 0;
         range++) {
        char heading[32];
        snprintf(heading, sizeof heading, "safe to %g%%", 100 * range->tolerance);
        start_row(heading);
        print_range(space, range);
    }
    if (result->law.holds) {
        print_law(&result->law);
    } else {
        print_faults(result, report->tolerance);
    }
    print_overflows(result);
    print_worst("worst error", result, &result->worst_error);
    if (fabs(result->worst_share.share) > 1.001 * fabs(result->worst_error.share)) {
        print_worst("worst share", result, &result->worst_share);
    }
    if (result->doubt > report->tolerance / 10) {
        start_row("noise");
        printf("can hide about %.2g%%, and so narrow the safe range; --samples lowers it\n", 100 * result->doubt);
    }
    if (swept->plot) {
        start_row("plot");
        puts(swept->plot);
    }
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT && !result->law.holds; axis++) {
        print_cut(result, axis, report->tolerance);
    }
    return result->worst_error.error == 0 || print_commands(arena, report, settings, swept, error);
}

static bool print_list(lp_arena *arena, const lp_sweep_report *report, lp_error *error) {
    printf("%6s  %-20s %5s %11s %12s  %-8s  safe to %g%%\n", "number", "light", "alike", "worst lux", "worst share",
           "overflow", 100 * report->tolerance);
    for (const lp_swept_light *swept = report->lights; swept < report->lights + report->count; swept++) {
        const lp_sweep_result *result = swept->result;
        const char *name = quote(arena, result->space.light->name, error);
        if (!name) {
            return false;
        }
        printf("%6zu  %-20s %5zu %11s %11s%%  %-8s  ", swept->index + 1, name, swept->alike_count,
               ROUNDED(result->metrics[LP_SWEEP_MAX_ABS]), PERCENT(result->metrics[LP_SWEEP_MAX_REL]),
               result->metrics[LP_SWEEP_OVERFLOWS] > 0 ? "yes" : "no");
        print_range(&result->space, result->safe);
    }
    printf("\nThe one with the worst share follows; --light shows any other.\n\n");
    return true;
}

bool lp_print_sweeps(lp_arena *arena, const lp_sweep_report *report, const lp_settings *settings, lp_error *error) {
    const bool is_listed = report->count > MOST_FULL_SUMMARIES;
    bool is_done = !is_listed || print_list(arena, report, error);
    for (size_t i = 0; is_done && i < report->count; i++) {
        if (!is_listed || i == report->worst[LP_SWEEP_MAX_REL]) {
            is_done = print_in_full(arena, report, settings, &report->lights[i], error);
            printf("\n");
        }
    }
    printf(
        "A share is of the true value, or of a floor if that is more: %g%% of the brightest light at that distance.\n",
        100 * LP_FLOOR_SHARE);
    return is_done;
}
