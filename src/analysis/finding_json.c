#include "analysis/finding.h"

static const char *const SIDE_KEYS[LP_SIDE_COUNT] = {"reference", "test"};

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
