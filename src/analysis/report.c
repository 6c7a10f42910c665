#include "analysis/report.h"

#include <stdlib.h>

const char *const LP_CAUSE_NAMES[LP_CAUSE_COUNT] = {"inputs", "arithmetic", "visibility", "total"};

enum {
    ALL_BITS = 0xFF,
    TOP_FIVE_BITS = 0xF8
};

static lp_code_agreement compare_codes(const lp_screen_image screens[], int test_bits) {
    const size_t pixel_count = (size_t)screens->width * (size_t)screens->height;
    uint64_t squares = 0;
    size_t close_pixels = 0;
    int most = 0;
    for (size_t pixel = 0; pixel < pixel_count; pixel++) {
        int greatest = 0;
        for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++) {
            const int gap = abs((screens[LP_TEST].codes[i] & test_bits) - screens[LP_REFERENCE].codes[i]);
            squares += (uint64_t)(gap * gap);
            greatest = gap > greatest ? gap : greatest;
        }
        close_pixels += greatest <= 1;
        most = greatest > most ? greatest : most;
    }
    return (lp_code_agreement){lp_psnr(sqrt((double)squares / (3 * (double)pixel_count)) / 255),
                               (double)close_pixels / (double)pixel_count, most};
}

static lp_error_size measure_rgb555(const lp_screen_image *screen, double white) {
    const size_t count = 3 * (size_t)screen->width * (size_t)screen->height;
    size_t uses[256] = {0};
    for (size_t i = 0; i < count; i++) {
        uses[screen->codes[i]]++;
    }
    lp_error_size size = {0};
    for (int code = 0; code < 256; code++) {
        const double loss =
            white * (lp_linear_from_srgb(code / 255.0) - lp_linear_from_srgb((code & TOP_FIVE_BITS) / 255.0));
        const double share = (double)uses[code] / (double)count;
        size.rmse += share * loss * loss;
        size.max_abs = uses[code] ? fmax(size.max_abs, loss) : size.max_abs;
        size.bias -= share * loss;
    }
    size.rmse = sqrt(size.rmse);
    return size;
}

bool lp_measure_screen_errors(const lp_image *reference, const lp_image *test, const lp_display *display,
                              lp_screen_errors *errors, lp_error *error) {
    const lp_display in_true_color = {.white = display->white, .tone_map = display->tone_map};
    lp_arena scratch = {0};
    lp_screen_image screens[LP_SIDE_COUNT];
    const bool is_shown = lp_display_image(&scratch, reference, &in_true_color, &screens[LP_REFERENCE], error) &&
                          lp_display_image(&scratch, test, &in_true_color, &screens[LP_TEST], error);
    if (is_shown) {
        *errors = (lp_screen_errors){compare_codes(screens, ALL_BITS), compare_codes(screens, TOP_FIVE_BITS),
                                     measure_rgb555(&screens[LP_TEST], display->white)};
    }
    lp_release_arena(&scratch);
    return is_shown;
}

const char *lp_name_light(const lp_report *report, size_t row) {
    const lp_scene *scene = report->scene;
    const bool is_emissive = report->model && row == scene->light_count + LP_EMISSIVE_ROW;
    return row < scene->light_count ? scene->lights[row].name
           : is_emissive            ? "(emissive shapes)"
                                    : "(lights seen directly)";
}

static void add_agreement(cJSON *json, const char *key, lp_code_agreement agreement) {
    cJSON *object = cJSON_AddObjectToObject(json, key);
    cJSON_AddNumberToObject(object, "psnr", agreement.psnr);
    cJSON_AddNumberToObject(object, "within_one_code", agreement.within_one);
    cJSON_AddNumberToObject(object, "max_codes", agreement.most_codes);
}

static cJSON *add_error_size(cJSON *json, const char *key, lp_error_size size, double white) {
    cJSON *object = cJSON_AddObjectToObject(json, key);
    cJSON_AddNumberToObject(object, "rmse", size.rmse / white);
    cJSON_AddNumberToObject(object, "max_abs", size.max_abs / white);
    cJSON_AddNumberToObject(object, "bias", size.bias / white);
    return object;
}

/* Returns the object of causes. */
static cJSON *add_blame(cJSON *json, const lp_blame *blame, double white) {
    cJSON_AddNumberToObject(json, "mean", blame->mean / white);
    cJSON_AddNumberToObject(json, "flipped_pixels", (double)blame->flipped_pixels);
    cJSON *causes = cJSON_AddObjectToObject(json, "causes");
    for (lp_cause cause = 0; cause < LP_CAUSE_COUNT; cause++) {
        add_error_size(causes, LP_CAUSE_NAMES[cause], blame->causes[cause], white);
    }
    return causes;
}

static void add_run(cJSON *json, const lp_report *report) {
    const lp_backend_status *status = &report->attribution.status;
    cJSON *overflows = cJSON_AddObjectToObject(json, "overflows");
    for (size_t i = 0; i < status->overflow_kind_count; i++) {
        cJSON_AddNumberToObject(overflows, status->overflows[i].operation, (double)status->overflows[i].count);
    }
    lp_add_vector(json, "origin", status->origin);
    cJSON_AddNumberToObject(json, "units_per_metre", status->units_per_metre);
    cJSON_AddNumberToObject(json, "exposure", status->exposure);
    cJSON_AddStringToObject(json, "scene", report->scene->files[0]);
    cJSON_AddStringToObject(json, "backend", report->settings->backend->name);
    cJSON_AddNumberToObject(json, "samples", report->attribution.samples);
    cJSON_AddNumberToObject(json, "seed", report->settings->seed);
    cJSON_AddStringToObject(json, "unit", report->display.unit);
    cJSON_AddStringToObject(json, "tone_map", report->display.tone_map == LP_TONE_MAP_FILMIC ? "filmic" : "clip");
    cJSON_AddStringToObject(json, "version", LP_VERSION);
    cJSON_AddStringToObject(json, "command", report->command);
}

static void add_attribution(cJSON *top, const lp_report *report) {
    const lp_attribution *attribution = &report->attribution;
    const double white = report->display.white;
    add_agreement(top, "png_rgb555", report->screen.png_after_rgb555);
    add_error_size(add_blame(top, &attribution->whole, white), "rgb555", report->screen.rgb555, white);
    cJSON_AddNumberToObject(top, "flipped_hit_pixels", (double)attribution->flipped_hit_pixels);
    cJSON_AddNumberToObject(top, "flipped_shadow_pixels", (double)attribution->flipped_shadow_pixels);
    cJSON *lights = cJSON_AddArrayToObject(top, "lights");
    for (size_t row = 0; row <= report->scene->light_count; row++) {
        const bool is_light = row < report->scene->light_count;
        cJSON *entry = is_light ? cJSON_CreateObject() : cJSON_AddObjectToObject(top, "seen_directly");
        cJSON_AddStringToObject(entry, "name", lp_name_light(report, row));
        add_blame(entry, &attribution->lights[row], white);
        if (is_light) {
            cJSON_AddItemToArray(lights, entry);
        }
    }
}

static void add_gouraud(cJSON *json, const lp_gouraud_errors *errors) {
    cJSON_AddNumberToObject(json, "pixels", (double)errors->probe_count);
    cJSON_AddNumberToObject(json, "noise", errors->noise);
    cJSON *causes = cJSON_AddObjectToObject(json, "causes");
    for (lp_gouraud_cause cause = 0; cause < LP_GOURAUD_CAUSE_COUNT; cause++) {
        add_error_size(causes, errors->cause_names[cause], errors->causes[cause], 1);
    }
    cJSON *cuts = cJSON_AddArrayToObject(json, "cuts");
    for (size_t i = 0; i < errors->cut_count; i++) {
        cJSON *cut = lp_append_object(cuts);
        cJSON_AddNumberToObject(cut, "polygons", (double)(errors->polygon_count << 2 * i));
        cJSON_AddNumberToObject(cut, "longest_edge", errors->longest_edge / (1 << i));
        add_error_size(cut, "interpolation", errors->cuts[i], 1);
    }
    cJSON *coarsest = cJSON_AddArrayToObject(json, "coarsest");
    for (const lp_coarse_polygon *coarse = errors->coarse; coarse < errors->coarse + errors->coarse_count; coarse++) {
        cJSON *entry = lp_append_object(coarsest);
        cJSON_AddNumberToObject(entry, "polygon", (double)coarse->polygon);
        cJSON_AddNumberToObject(entry, "shape", (double)coarse->shape);
        lp_add_vector(entry, "center", coarse->center);
        cJSON_AddNumberToObject(entry, "longest_edge", coarse->longest_edge);
        cJSON_AddNumberToObject(entry, "share", coarse->share);
    }
    cJSON *corners = cJSON_AddObjectToObject(json, "corners");
    cJSON_AddNumberToObject(corners, "count", 4 * (double)errors->polygon_count);
    cJSON_AddNumberToObject(corners, "differing", (double)errors->differing_corners);
    cJSON_AddNumberToObject(corners, "flipped", (double)errors->flipped_corners);
    cJSON_AddNumberToObject(corners, "max_steps", errors->worst_steps);
    cJSON_AddNumberToObject(corners, "worst_polygon", floor((double)errors->worst_corner / 4));
    cJSON_AddNumberToObject(corners, "worst_corner", (double)(errors->worst_corner % 4));
}

static void add_model_blame(cJSON *json, const lp_model_blame *blame, double unit) {
    cJSON_AddNumberToObject(json, "mean", blame->mean / unit);
    cJSON_AddNumberToObject(json, "noise", blame->noise / unit);
    for (lp_model_part i = 0; i < LP_PART_COUNT; i++) {
        const lp_model_error *part = &blame->parts[i];
        cJSON *object =
            add_error_size(json, LP_PART_NAMES[i], (lp_error_size){part->rmse, part->max_abs, part->bias}, unit);
        cJSON_AddNumberToObject(object, "relative", part->relative);
        cJSON_AddNumberToObject(object, "noise", part->noise / unit);
        cJSON_AddBoolToObject(object, "within_noise", part->is_within_noise);
    }
}

static void add_model(cJSON *top, const lp_report *report) {
    const double unit = lp_model_unit(report);
    const size_t light_count = report->scene->light_count;
    add_model_blame(top, &report->model->whole, unit);
    cJSON_AddNumberToObject(top, "reference_samples", report->model->reference_samples);
    cJSON *metrics = cJSON_AddObjectToObject(top, "without_shadows");
    for (lp_metric metric = 0; metric < LP_METRIC_COUNT; metric++) {
        cJSON_AddNumberToObject(metrics, LP_METRIC_NAMES[metric], report->unshadowed.difference.metrics[metric]);
    }
    cJSON *lights = cJSON_AddArrayToObject(top, "lights");
    for (size_t row = 0; row < light_count + LP_EXTRA_ROWS; row++) {
        const char *key = row == light_count + LP_EMISSIVE_ROW ? "emissive_shapes" : "seen_directly";
        cJSON *entry = row < light_count ? lp_append_object(lights) : cJSON_AddObjectToObject(top, key);
        cJSON_AddStringToObject(entry, "name", lp_name_light(report, row));
        add_model_blame(entry, &report->model->lights[row], unit);
    }
}

bool lp_encode_report(lp_arena *arena, const lp_report *report, lp_bytes *json, lp_error *error) {
    cJSON *top = lp_describe_finding(&report->finding);
    add_agreement(top, "png", report->screen.png);
    if (report->gouraud) {
        add_gouraud(cJSON_AddObjectToObject(top, "gouraud"), report->gouraud);
    }
    if (report->model) {
        add_model(top, report);
    } else if (!report->gouraud) {
        add_attribution(top, report);
    }
    add_run(top, report);
    return lp_finish_json(arena, top, json, error);
}
