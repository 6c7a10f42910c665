#include "cli/model_summary.h"

#include <stdio.h>

#include "cli/shell.h"

enum {
    MOST_LIGHTS_SHOWN = 10
};

static const double FLOAT_ROUNDING = 1e-5; /* relative: an error that 32-bit floats cannot vouch for */

static double real_error(const lp_model_error *part) {
    return part->is_within_noise ? 0 : part->rmse;
}

static const char *quote_name(lp_arena *arena, const lp_report *report, size_t row, lp_error *error) {
    const char *name = lp_name_light(report, row);
    const char *quoted = name;
    for (const char *at = name; *at && quoted == name; at++) {
        if ((unsigned char)*at < ' ' || *at == 0x7F) {
            quoted = lp_quote_words(arena, (const char *[]){name, NULL}, error);
        }
    }
    return quoted ? quoted : "";
}

static void print_row(const lp_model_blame *blame, double unit, const char *name) {
    printf("  %-10.3g", blame->mean / unit);
    for (const lp_model_error *part = blame->parts; part < blame->parts + LP_PART_COUNT; part++) {
        char cell[48] = "within noise";
        if (!part->is_within_noise) {
            snprintf(cell, sizeof cell, part->relative > 0 ? "%.3g (%.3g%%)" : "%.3g", part->rmse / unit,
                     100 * part->relative);
        }
        printf(" %-21s", cell);
    }
    printf(" %s\n", name);
}

/* The row with the greatest error of that part, among those that are not marked. */
static size_t find_worst(const lp_report *report, lp_model_part part, const bool is_taken[]) {
    const lp_model_blame *lights = report->model->lights;
    size_t worst = SIZE_MAX;
    for (size_t row = 0; row < report->scene->light_count + LP_EXTRA_ROWS; row++) {
        const bool is_listed =
            (row < report->scene->light_count || lights[row].mean > 0) && !(is_taken && is_taken[row]);
        if (is_listed &&
            (worst == SIZE_MAX || real_error(&lights[row].parts[part]) > real_error(&lights[worst].parts[part]))) {
            worst = row;
        }
    }
    return worst;
}

static void print_lights(lp_arena *arena, const lp_report *report, lp_error *error) {
    bool *is_shown = LP_NEW(arena, bool, report->scene->light_count + LP_EXTRA_ROWS, error);
    for (int count = 0; is_shown; count++) {
        const size_t row = find_worst(report, LP_PART_SHADOWED, is_shown);
        if (row == SIZE_MAX || count == MOST_LIGHTS_SHOWN) {
            fputs(row == SIZE_MAX ? "" : "  The report has the other lights.\n", stdout);
            return;
        }
        is_shown[row] = true;
        print_row(&report->model->lights[row], lp_model_unit(report), quote_name(arena, report, row, error));
    }
}

void lp_print_model_errors(lp_arena *arena, const lp_report *report, lp_error *error) {
    const lp_model_blame *whole = &report->model->whole;
    const double unit = lp_model_unit(report);
    printf("By light, %s: the rmse without noise (and as a share of the light's rms)\n",
           report->gouraud ? "in steps at the corners" : "in shares of white");
    printf("  %-10s %-21s %-21s %-21s light\n", "mean", "shadowed", "unshadowed", "from shadows");
    print_row(whole, unit, "(all)");
    print_lights(arena, report, error);
    printf(whole->noise > 0 ? "The reference's noise is %.2g, with %.0f samples of each light.\n"
                            : "The reference has no noise.\n",
           whole->noise / unit, report->model->reference_samples);
    const bool is_shadows = real_error(&whole->parts[LP_PART_SHADOWS]) > real_error(&whole->parts[LP_PART_UNSHADOWED]);
    const lp_model_part part = is_shadows ? LP_PART_SHADOWS : LP_PART_UNSHADOWED;
    const size_t worst = find_worst(report, part, NULL);
    if (worst == SIZE_MAX || real_error(&whole->parts[part]) == 0 || whole->parts[part].relative < FLOAT_ROUNDING) {
        puts("No error stands out from noise and rounding.");
    } else {
        printf("The greater part of the error is from %s, most of all in %s.\n", is_shadows ? "shadows" : "the model",
               quote_name(arena, report, worst, error));
    }
}

void lp_warn_of_noise(const lp_report *report, lp_error *error) {
    const lp_model_error *total = &report->model->whole.parts[LP_PART_SHADOWED];
    const double white = report->display.white;
    if (report->finding.verdict.failure_count > 0 && 4 * total->noise > total->rmse) {
        lp_warn(error,
                "the metrics include a noise of %.2g, beside an rmse of %.2g without it; more --samples lower it",
                total->noise / white, real_error(total) / white);
    }
}
