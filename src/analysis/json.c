#include "analysis/json.h"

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

bool lp_finish_json(lp_arena *arena, cJSON *json, lp_bytes *text, lp_error *error) {
    char *printed = cJSON_Print(json);
    cJSON_Delete(json);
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

cJSON *lp_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}
