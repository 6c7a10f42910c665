/* What `compare` tells of a back end: report.json and report.html. */
#pragma once

#include "analysis/gouraud_errors.h"

/* How two pictures' 8-bit codes agree. */
typedef struct lp_code_agreement {
    double psnr;       /* dB */
    double within_one; /* the share of pixels in which no channel is more than one code out */
    int most_codes;
} lp_code_agreement;

/* What a screen makes of the two pictures. */
typedef struct lp_screen_errors {
    lp_code_agreement png;
    lp_code_agreement png_after_rgb555; /* with the test's codes cut to five bits */
    lp_error_size rgb555;               /* of that cut alone, as light, in the picture's unit */
} lp_screen_errors;

typedef struct lp_report {
    const lp_scene *scene;
    const lp_settings *settings;
    const char *command;
    lp_display display;
    lp_attribution attribution;
    const lp_gouraud_errors *gouraud; /* or null; it takes the place of the attribution's blame */
    const lp_model_errors *model;     /* or null; and so does this */
    lp_screen_errors screen;
    lp_finding finding;
    lp_finding unshadowed; /* with a model: of its pictures without shadows */
} lp_report;

extern const char *const LP_CAUSE_NAMES[LP_CAUSE_COUNT];

bool lp_measure_screen_errors(const lp_image *reference, const lp_image *test, const lp_display *display,
                              lp_screen_errors *errors, lp_error *error);

/* Of a row of the model's lights, or else of the attribution's. */
const char *lp_name_light(const lp_report *report, size_t row);

/* What a model's errors are divided by: they are shown as shares of white, or in gouraud steps. */
static inline double lp_model_unit(const lp_report *report) {
    return report->gouraud ? 1 : report->display.white;
}

bool lp_encode_report(lp_arena *arena, const lp_report *report, lp_bytes *json, lp_error *error);

/* One file that needs no other. `json` is from lp_encode_report. */
bool lp_encode_page(lp_arena *arena, const lp_report *report, lp_bytes json, lp_bytes *html, lp_error *error);
