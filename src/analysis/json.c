#include <string.h>

#include "analysis/finding.h"

static const char *const SIDE_KEYS[LP_SIDE_COUNT] = {"reference", "test"};

int lp_utf8_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    const int length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xC2 ? 0 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    const int start = length > 2 ? bytes[0] << 8 | bytes[1] : 0xE0A0;
    const bool is_overlong = start < 0xE0A0 || (start >= 0xF000 && start < 0xF090);
    const bool is_surrogate = start >= 0xEDA0 && start < 0xEE00;
    return is_overlong || is_surrogate || start >= 0xF490 ? 0 : length;
}

bool lp_print_json(lp_arena *arena, const cJSON *json, lp_bytes *text, lp_error *error) {
    char *printed = cJSON_Print(json);
    if (!printed) {
        return LP_FAIL(error, "out of memory while writing JSON");
    }
    *text = (lp_bytes){LP_NEW(arena, char, 3 * strlen(printed) + 2, error), 0};
    if (text->data) {
        char *end = text->data;
        for (const char *at = printed; *at;) {
            const int length = lp_utf8_length(at);
            end = length ? mempcpy(end, at, (size_t)length) : stpcpy(end, "\xEF\xBF\xBD");
            at += length ? length : 1;
        }
        text->size = (size_t)(stpcpy(end, "\n") - text->data);
    }
    cJSON_free(printed);
    return text->data != NULL;
}

void lp_add_vector(cJSON *object, const char *key, lp_vec3 vector) {
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray((double[]){vector.x, vector.y, vector.z}, 3));
}

static cJSON *describe_place(const lp_pair *pair, size_t pixel) {
    cJSON *place = cJSON_CreateObject();
    const lp_light_row *row = pair->tables ? &pair->tables[LP_TEST].rows[pixel] : NULL;
    if (row && lp_is_in_steps(pair)) {
        cJSON_AddNumberToObject(place, "polygon", row->polygon);
        cJSON_AddNumberToObject(place, "corner", row->corner);
        cJSON_AddNumberToObject(place, "line", (double)row->line_number);
    } else if (row) {
        cJSON_AddNumberToObject(place, "row", (double)pixel + 1);
        cJSON_AddNumberToObject(place, "line", (double)row->line_number);
        lp_add_vector(place, "position", row->sensor.position);
        lp_add_vector(place, "direction", row->sensor.direction);
    } else {
        const int y = (int)pixel / pair->sides->width;
        cJSON_AddNumberToObject(place, "x", (int)pixel % pair->sides->width);
        cJSON_AddNumberToObject(place, "y", y);
    }
    const double step = pair->code_meanings ? LP_8_BIT_STEP : 1;
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        const float *rgb = &pair->sides[side].rgb[3 * pixel];
        lp_add_vector(place, SIDE_KEYS[side], (lp_vec3){rgb[0] / step, rgb[1] / step, rgb[2] / step});
    }
    return place;
}

void lp_describe_verdict(const lp_verdict *verdict, const char *const metric_names[], cJSON *json) {
    cJSON_AddBoolToObject(json, "passed", verdict->failure_count == 0);
    cJSON *limits = cJSON_AddObjectToObject(json, "limits");
    for (lp_metric metric = 0; metric < LP_METRIC_COUNT; metric++) {
        if (verdict->limits.is_set[metric]) {
            cJSON_AddNumberToObject(limits, metric_names[metric], verdict->limits.most[metric]);
        }
    }
    cJSON *failures = cJSON_AddArrayToObject(json, "failures");
    for (size_t i = 0; i < verdict->failure_count; i++) {
        cJSON_AddItemToArray(failures, cJSON_CreateString(verdict->failures[i]));
    }
}

cJSON *lp_describe_finding(const lp_finding *finding) {
    static const char *const white_sources[] = {"unknown", "option", "scene", "reference", "one_png", "both_pngs"};
    const lp_pair *pair = &finding->pair;
    const lp_difference *difference = &finding->difference;
    cJSON *json = cJSON_CreateObject();
    for (lp_metric metric = 0; metric < LP_METRIC_COUNT; metric++) {
        cJSON_AddNumberToObject(json, LP_METRIC_NAMES[metric], difference->metrics[metric]);
    }
    lp_describe_verdict(&finding->verdict, LP_METRIC_NAMES, json);
    cJSON_AddStringToObject(json, "compared_as",
                            pair->code_meanings    ? "codes"
                            : lp_is_in_steps(pair) ? "steps"
                                                   : "values");
    cJSON_AddNumberToObject(json, pair->tables ? "rows" : "width", pair->sides->width);
    if (!pair->tables) {
        cJSON_AddNumberToObject(json, "height", pair->sides->height);
    }
    cJSON_AddNumberToObject(json, "compared", (double)difference->compared_pixels);
    cJSON_AddNumberToObject(json, "not_finite", (double)difference->not_finite_pixels);
    cJSON_AddNumberToObject(json, "white", pair->white > 0 ? pair->white : NAN);
    cJSON_AddStringToObject(json, "white_source", white_sources[pair->white_source]);
    cJSON_AddNumberToObject(json, "ppd", difference->pixels_per_degree);
    cJSON_AddNumberToObject(json, "test_scale", pair->test_scale);
    cJSON_AddNumberToObject(json, "best_fit_scale", difference->best_scale);
    cJSON *clipped = cJSON_AddObjectToObject(json, "clipped");
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        cJSON_AddNumberToObject(clipped, SIDE_KEYS[side], difference->clipped[side]);
    }
    cJSON_AddItemToObject(
        json, "worst", difference->compared_pixels ? describe_place(pair, difference->worst / 3) : cJSON_CreateNull());
    return json;
}
