/* Checked values from a glTF's JSON. */
#include "scene/mesh/gltf.h"

bool lp_index_gltf_list(lp_gltf *gltf, const cJSON *json, lp_gltf_list *list) {
    if (json && !cJSON_IsArray(json)) {
        return LP_FAIL_IN_GLTF(gltf, json, "must be a list in [ ]");
    }
    *list = (lp_gltf_list){
        .items = LP_NEW(&gltf->import->input, const cJSON *, (size_t)cJSON_GetArraySize(json), gltf->import->error)};
    for (const cJSON *item = json && list->items ? json->child : NULL; item; item = item->next) {
        if (!cJSON_IsObject(item)) {
            return LP_FAIL_IN_GLTF(gltf, item, "must be an object in { }");
        }
        list->items[list->count++] = item;
    }
    return list->items != NULL;
}

bool lp_read_gltf_index(lp_gltf *gltf, const cJSON *json, const char *kind, const lp_gltf_list *list, size_t *index) {
    const double number = cJSON_GetNumberValue(json);
    if (number != floor(number)) {
        return LP_FAIL_IN_GLTF(gltf, json, "must be the index of a %s", kind);
    }
    if (number < 0 || number >= (double)list->count) {
        return LP_FAIL_IN_GLTF(gltf, json, "%s %g does not exist; the file has %zu", kind, number, list->count);
    }
    *index = (size_t)number;
    return true;
}

bool lp_read_gltf_numbers(lp_gltf *gltf, const cJSON *object, const char *key, int count, double low, double high,
                          double numbers[]) {
    const cJSON *json = lp_member(object, key);
    if (json && count > 1 && (!cJSON_IsArray(json) || cJSON_GetArraySize(json) != count)) {
        return LP_FAIL_IN_GLTF(gltf, json, "must be a list of %d numbers", count);
    }
    const cJSON *item = json && count > 1 ? json->child : json;
    for (int i = 0; item && i < count; i++, item = item->next) {
        if (!cJSON_IsNumber(item)) {
            return LP_FAIL_IN_GLTF(gltf, item, "must be a number");
        }
        if (item->valuedouble < low || item->valuedouble > high) {
            return LP_FAIL_IN_GLTF(gltf, item, "must be from %g to %g, not %.15g", low, high, item->valuedouble);
        }
        numbers[i] = item->valuedouble;
    }
    return true;
}
