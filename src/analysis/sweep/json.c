#include "analysis/sweep/report.h"
#include "scene/lights.h"

static const char *const AXIS_KEYS[LP_AXIS_COUNT] = {"distance", "angle", "incidence"};

static void add_interval(cJSON *object, const char *key, lp_interval interval) {
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray((double[]){interval.low, interval.high}, 2));
}

static void add_box(cJSON *object, const lp_sweep_box *box) {
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis++) {
        add_interval(object, AXIS_KEYS[axis], box->along[axis]);
    }
}

static void add_place(cJSON *object, const lp_sweep_space *space, const lp_sweep_place *place) {
    cJSON_AddStringToObject(object, "point", lp_write_sensor(space, place).text);
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis++) {
        cJSON_AddNumberToObject(object, AXIS_KEYS[axis], place->at[axis]);
    }
}

static void add_point(cJSON *parent, const char *key, const lp_sweep_space *space, const lp_sweep_point *point) {
    cJSON *object = cJSON_AddObjectToObject(parent, key);
    cJSON_AddNumberToObject(object, "error", point->error);
    cJSON_AddNumberToObject(object, "share", point->share);
    add_place(object, space, &point->place);
    lp_add_vector(object, "reference", (lp_vec3){point->reference.r, point->reference.g, point->reference.b});
    lp_add_vector(object, "test", (lp_vec3){point->test.r, point->test.g, point->test.b});
}

static void add_overflows(cJSON *object, const lp_sweep_result *result) {
    static const char *const SIDES[LP_OVERFLOW_SIDE_COUNT] = {"loading", "far", "near", "throughout"};
    cJSON *list = cJSON_AddArrayToObject(object, "first_overflows");
    for (lp_overflow_side side = 0; side < LP_OVERFLOW_SIDE_COUNT; side++) {
        const lp_sweep_overflow *overflow = &result->overflows[side];
        if (overflow->operation) {
            cJSON *item = lp_append_object(list);
            cJSON_AddStringToObject(item, "where", SIDES[side]);
            cJSON_AddStringToObject(item, "operation", overflow->operation);
            if (side != LP_ON_LOADING) {
                add_place(item, &result->space, &overflow->place);
            }
        }
    }
}

static void add_cuts(cJSON *object, const lp_sweep_result *result) {
    cJSON *cuts = cJSON_AddObjectToObject(object, "by");
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis++) {
        const lp_sweep_cut *cut = &result->cuts[axis];
        cJSON *list = cJSON_AddArrayToObject(cuts, AXIS_KEYS[axis]);
        for (const lp_sweep_band *band = cut->bands; band < cut->bands + cut->band_count; band++) {
            cJSON *item = lp_append_object(list);
            lp_sweep_box box = cut->box;
            box.along[axis] = band->span;
            add_box(item, &box);
            cJSON_AddNumberToObject(item, "worst_error", band->worst_error);
            cJSON_AddNumberToObject(item, "worst_share", band->worst_share);
            cJSON_AddNumberToObject(item, "mean_share", band->mean_share);
        }
    }
}

static void add_light(cJSON *object, const lp_scene *scene, const lp_swept_light *swept) {
    const lp_sweep_result *result = swept->result;
    cJSON_AddStringToObject(object, "name", result->space.light->name);
    cJSON_AddNumberToObject(object, "number", (double)swept->index + 1);
    cJSON_AddStringToObject(object, "type", lp_light_type_name(result->space.light));
    cJSON *alike = cJSON_AddArrayToObject(object, "alike");
    for (size_t i = 0; i < swept->alike_count; i++) {
        cJSON_AddItemToArray(alike, cJSON_CreateString(scene->lights[swept->alike[i]].name));
    }
    cJSON_AddNumberToObject(object, "points", (double)result->point_count);
    add_interval(object, "distance", result->space.whole.along[LP_DISTANCE]);
    for (lp_sweep_metric metric = 0; metric < LP_SWEEP_METRIC_COUNT; metric++) {
        cJSON_AddNumberToObject(object, LP_SWEEP_METRIC_NAMES[metric], result->metrics[metric]);
    }
    add_point(object, "worst_error", &result->space, &result->worst_error);
    add_point(object, "worst_share", &result->space, &result->worst_share);
    cJSON_AddNumberToObject(object, "shared_samples", result->shared_samples);
    cJSON_AddNumberToObject(object, "noise", result->doubt);
    add_overflows(object, result);
    cJSON *ranges = cJSON_AddArrayToObject(object, "safe");
    for (const lp_safe_range *range = result->safe; range < result->safe + LP_SAFE_RANGE_COUNT; range++) {
        if (range->exists) {
            cJSON *item = lp_append_object(ranges);
            cJSON_AddNumberToObject(item, "tolerance", range->tolerance);
            add_box(item, &range->box);
        }
    }
    if (result->law.holds) {
        cJSON *law = cJSON_AddObjectToObject(object, "pattern");
        cJSON_AddNumberToObject(law, "factor", result->law.factor);
        cJSON_AddNumberToObject(law, "power", result->law.power);
    }
    add_cuts(object, result);
    if (swept->plot) {
        cJSON_AddStringToObject(object, "plot", swept->plot);
    }
}

bool lp_encode_sweep_json(lp_arena *arena, const lp_sweep_report *report, lp_bytes *text, lp_error *error) {
    cJSON *json = cJSON_CreateObject();
    for (lp_sweep_metric metric = 0; metric < LP_SWEEP_METRIC_COUNT; metric++) {
        cJSON_AddNumberToObject(json, LP_SWEEP_METRIC_NAMES[metric], lp_worst_of_sweeps(report, metric));
    }
    lp_describe_verdict(&report->verdict, LP_SWEEP_METRIC_NAMES, json);
    cJSON_AddStringToObject(json, "backend", report->backend);
    cJSON_AddNumberToObject(json, "tolerance", report->tolerance);
    cJSON *lights = cJSON_AddArrayToObject(json, "lights");
    for (size_t i = 0; i < report->count; i++) {
        add_light(lp_append_object(lights), report->scene, &report->lights[i]);
    }
    return lp_finish_json(arena, json, text, error);
}
