/* Reads values from objects that have been checked. */
#include "scene/json/form.h"

#include <string.h>

lp_object lp_match_form(const lp_json *document, const cJSON *json, const lp_form forms[]) {
    lp_object object = {.document = document, .json = json};
    const char *type = lp_get_text(&object, "type");
    for (const lp_form *form = forms; form->tables[0]; form++, object.type++) {
        if (!form->type || (type ? strcmp(type, form->type) == 0 : form->is_default)) {
            object.form = form;
            break;
        }
    }
    return object;
}

const lp_field *lp_find_field(const lp_form *form, const char *key) {
    for (int i = 0; i < LP_MAX_FORM_TABLES && form->tables[i]; i++) {
        for (const lp_field *field = form->tables[i]; field->name; field++) {
            if (strcmp(field->name, key) == 0) {
                return field;
            }
        }
    }
    return NULL;
}

size_t lp_list_fields(const lp_form *form, const lp_field *fields[LP_MAX_CHOICES]) {
    size_t count = 0;
    for (int i = 0; i < LP_MAX_FORM_TABLES && form->tables[i]; i++) {
        for (const lp_field *field = form->tables[i]; field->name; field++) {
            fields[count] = field;
            count += field->kind != LP_KIND_REFUSED;
        }
    }
    return count;
}

const cJSON *lp_get(const lp_object *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object->json, key);
}

double lp_get_number(const lp_object *object, const char *key) {
    const cJSON *json = lp_get(object, key);
    return json ? json->valuedouble : lp_find_field(object->form, key)->fallback;
}

int lp_get_integer(const lp_object *object, const char *key) {
    return (int)lp_get_number(object, key);
}

bool lp_get_boolean(const lp_object *object, const char *key) {
    const cJSON *json = lp_get(object, key);
    return json ? cJSON_IsTrue(json) : lp_get_number(object, key) != 0;
}

int lp_get_word(const lp_object *object, const char *key) {
    const char *const *words = lp_find_field(object->form, key)->words;
    const char *word = lp_get_text(object, key);
    int index = 0;
    while (word && strcmp(word, words[index]) != 0) {
        index++;
    }
    return index;
}

const char *lp_get_text(const lp_object *object, const char *key) {
    return cJSON_GetStringValue(lp_get(object, key));
}

lp_vec3 lp_json_vector(const cJSON *json) {
    double numbers[3] = {json->valuedouble, json->valuedouble, json->valuedouble};
    const cJSON *item = json->child;
    for (int i = 0; i < 3 && item; i++, item = item->next) {
        numbers[i] = item->valuedouble;
    }
    return (lp_vec3){numbers[0], numbers[1], numbers[2]};
}

lp_vec3 lp_get_vector(const lp_object *object, const char *key) {
    const cJSON *json = lp_get(object, key);
    return json ? lp_json_vector(json) : lp_vec3_scale((lp_vec3){1, 1, 1}, lp_get_number(object, key));
}

lp_rgb lp_get_color(const lp_object *object, const char *key) {
    const lp_vec3 numbers = lp_get_vector(object, key);
    return (lp_rgb){numbers.x, numbers.y, numbers.z};
}

lp_vec3 lp_get_direction(const lp_object *object, const char *key, lp_vec3 fallback) {
    const cJSON *json = lp_get(object, key);
    return json ? lp_vec3_normalize(lp_json_vector(json)) : fallback;
}

lp_object lp_get_object(const lp_object *object, const char *key) {
    return lp_match_form(object->document, lp_get(object, key), lp_find_field(object->form, key)->forms);
}

const cJSON *lp_get_items(const lp_object *object, const char *key) {
    const cJSON *json = lp_get(object, key);
    return json ? json->child : NULL;
}

void lp_place_error_at(const lp_object *object, const char *key) {
    const cJSON *json = key ? lp_get(object, key) : NULL;
    lp_place_error(object->document, json ? json : object->json);
}
