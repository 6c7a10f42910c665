/* Checks a document against its tables. */
#include "scene/json/form.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool check_object(const lp_json *document, const cJSON *json, const lp_form forms[]);

static bool fail_kind(const lp_json *document, const cJSON *json, const char *wanted) {
    if (cJSON_IsString(json)) {
        return LP_FAIL_ON(document, json, "must be %s, not the text \"%.40s\"", wanted, json->valuestring);
    }
    if (cJSON_IsArray(json)) {
        const int count = cJSON_GetArraySize(json);
        return LP_FAIL_ON(document, json, "must be %s, not a list of %d%s", wanted, count,
                          count > 3 && cJSON_IsNumber(json->child) ? "; write any decimal commas as points" : "");
    }
    if (cJSON_IsNumber(json)) {
        return LP_FAIL_ON(document, json, "must be %s, not %.15g", wanted, json->valuedouble);
    }
    return LP_FAIL_ON(document, json, "must be %s, not %s", wanted,
                      cJSON_IsObject(json) ? "an object"
                      : cJSON_IsNull(json) ? "null"
                      : cJSON_IsTrue(json) ? "true"
                                           : "false");
}

/* In words, what `number` fails to be. Of a wide range, only the end that it is past matters. */
static void describe_range(const lp_field *field, double number, char *text, size_t size) {
    const lp_range range = field->range;
    const bool is_low = number < range.low;
    if (range.low == range.high) {
        snprintf(text, size, "%g", range.low);
    } else if (range.low == LP_TINY && number <= 0) {
        snprintf(text, size, field->or_zero ? "at least 0" : "above 0");
    } else if (range.low == LP_TINY || range.high > 1e5) {
        snprintf(text, size, "%sat %s %.10g", is_low && field->or_zero ? "0 or " : "", is_low ? "least" : "most",
                 is_low ? range.low : range.high);
    } else {
        snprintf(text, size, "from %g to %g", range.low, range.high);
    }
}

static bool check_number(const lp_json *document, const cJSON *json, const lp_field *field) {
    const bool is_whole = field->kind == LP_KIND_INTEGER || field->kind == LP_KIND_INTEGERS;
    const bool is_factor = field->kind == LP_KIND_FACTORS_2 || field->kind == LP_KIND_FACTORS_3;
    const double number = is_factor ? fabs(json->valuedouble) : json->valuedouble;
    if (!cJSON_IsNumber(json) || (is_whole && number != floor(number))) {
        return fail_kind(document, json, is_whole ? "a whole number" : "a number");
    }
    if ((number >= field->range.low && number <= field->range.high) || (number == 0 && field->or_zero)) {
        return true;
    }
    char range[80];
    describe_range(field, number, range, sizeof range);
    return LP_FAIL_ON(document, json, "must be %s%s, not %.15g%s%s", range, is_factor ? " in size" : "",
                      json->valuedouble, field->hint ? "; " : "", field->hint ? field->hint : "");
}

static bool check_numbers(const lp_json *document, const cJSON *json, const lp_field *field, int count,
                          const char *wanted) {
    if (!cJSON_IsArray(json) || cJSON_GetArraySize(json) != count) {
        return fail_kind(document, json, wanted);
    }
    bool valid = true;
    for (const cJSON *item = json->child; valid && item; item = item->next) {
        valid = check_number(document, item, field);
    }
    return valid;
}

static bool check_triple(const lp_json *document, const cJSON *json, const lp_field *field) {
    return check_numbers(document, json, field, 3, "a list of 3 numbers");
}

static bool check_text(const lp_json *document, const cJSON *json) {
    if (!cJSON_IsString(json)) {
        return fail_kind(document, json, "text in quotes");
    }
    for (const char *letter = json->valuestring; *letter; letter++) {
        if (iscntrl((unsigned char)*letter)) {
            return LP_FAIL_ON(document, json,
                              "holds a control character, such as \\t or \\n; in a path, write / for \\");
        }
    }
    return json->valuestring[0] || LP_FAIL_ON(document, json, "must not be empty");
}

static bool check_texts(const lp_json *document, const cJSON *json) {
    bool valid = cJSON_IsArray(json) || check_text(document, json);
    for (const cJSON *item = json->child; valid && item; item = item->next) {
        valid = check_text(document, item);
    }
    return valid;
}

static bool check_word(const lp_json *document, const cJSON *json, const char *kind, const char *const words[]) {
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    int index;
    return check_text(document, json) &&
           (lp_choose_word(kind, json->valuestring, words, count, &index, document->error) ||
            (lp_place_error(document, json), false));
}

static bool check_items(const lp_json *document, const cJSON *json, const lp_field *field) {
    const bool is_map = field->kind == LP_KIND_MAP;
    if (is_map ? !cJSON_IsObject(json) : !cJSON_IsArray(json)) {
        return fail_kind(document, json, is_map ? "an object of the form {\"name\": {...}}" : "a list in [ ]");
    }
    bool valid = true;
    for (const cJSON *item = json->child; valid && item; item = item->next) {
        valid = field->forms ? check_object(document, item, field->forms) : check_triple(document, item, field);
    }
    return valid;
}

static bool check_value(const lp_json *document, const cJSON *json, const lp_field *field) {
    switch (field->kind) {
    case LP_KIND_NUMBER:
    case LP_KIND_INTEGER:
        return check_number(document, json, field);
    case LP_KIND_BOOLEAN:
        return cJSON_IsBool(json) || fail_kind(document, json, "true or false");
    case LP_KIND_WORD:
        return check_word(document, json, field->name, field->words);
    case LP_KIND_TEXT:
        return check_text(document, json);
    case LP_KIND_TEXTS:
        return check_texts(document, json);
    case LP_KIND_TRIPLE:
    case LP_KIND_INTEGERS:
        return check_triple(document, json, field);
    case LP_KIND_DIRECTION:
        return check_triple(document, json, field) &&
               (lp_vec3_length(lp_json_vector(json)) > 1e-100 ||
                LP_FAIL_ON(document, json, "is a direction, so its length must not be 0"));
    case LP_KIND_FACTORS_2:
        return cJSON_IsNumber(json) ? check_number(document, json, field)
                                    : check_numbers(document, json, field, 2, "a number or a list of 2");
    case LP_KIND_FACTORS_3:
        return cJSON_IsNumber(json) ? check_number(document, json, field)
                                    : check_numbers(document, json, field, 3, "a number or a list of 3");
    case LP_KIND_TRIPLES:
    case LP_KIND_LIST:
    case LP_KIND_MAP:
        return check_items(document, json, field);
    case LP_KIND_OBJECT:
        return check_object(document, json, field->forms);
    case LP_KIND_REFUSED:
        return LP_FAIL_ON(document, json, "%s", field->hint);
    case LP_KIND_IGNORED:
        break;
    }
    return true;
}

static void append_choice(char *list, size_t size, const char *choice) {
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s\"%s\"", used ? ", " : "", choice);
}

static bool check_type(const lp_object *object, const lp_form forms[]) {
    const char *types[LP_MAX_CHOICES] = {0};
    char list[200] = "";
    for (size_t i = 0; forms[i].type; i++) {
        types[i] = forms[i].type;
    }
    const cJSON *type = lp_get(object, "type");
    if (types[0] && type) {
        return check_word(object->document, type, "type", types);
    }
    if (object->form) {
        return true;
    }
    for (const cJSON *member = object->json->child; member; member = member->next) {
        if (lp_closest_word(member->string, LP_WORDS("type"), 1)) {
            lp_fail_unknown(object->document->error, "key", member->string, LP_WORDS("type"), 1);
            return LP_FAIL_UNDER(object, NULL);
        }
    }
    for (size_t i = 0; types[i]; i++) {
        append_choice(list, sizeof list, types[i]);
    }
    return LP_FAIL_AT(object, NULL, "needs a \"type\": one of %s", list);
}

static bool fail_unknown_key(const lp_object *object, const char *key, const lp_form forms[]) {
    const lp_field *fields[LP_MAX_CHOICES];
    const char *keys[LP_MAX_CHOICES] = {"type"};
    size_t key_count = object->form->type != NULL;
    for (size_t i = 0, count = lp_list_fields(object->form, fields); i < count; i++) {
        keys[key_count++] = fields[i]->name;
    }
    lp_error *error = object->document->error;
    lp_fail_unknown(error, "key", key, keys, key_count);
    for (const lp_form *other = forms; other->type; other++) {
        if (lp_find_field(other, key)) {
            const lp_error cause = *error;
            return LP_FAIL_AT(object, NULL, "%s (type \"%s\" takes it, but \"%s\" does not)", cause.message,
                              other->type, object->form->type);
        }
    }
    return LP_FAIL_UNDER(object, NULL);
}

static bool check_presence(const lp_object *object) {
    const lp_field *fields[LP_MAX_CHOICES];
    const char *chosen = NULL;
    char choices[200] = "";
    for (size_t i = 0, count = lp_list_fields(object->form, fields); i < count; i++) {
        const lp_field *field = fields[i];
        if (field->presence == LP_ONE_OF) {
            append_choice(choices, sizeof choices, field->name);
        }
        if (!lp_get(object, field->name)) {
            if (field->presence == LP_REQUIRED) {
                return LP_FAIL_AT(object, NULL, "needs \"%s\"", field->name);
            }
            continue;
        }
        if (lp_has_rivals(field)) {
            if (chosen) {
                return LP_FAIL_AT(object, NULL, "has both \"%s\" and \"%s\"; keep one", chosen, field->name);
            }
            chosen = field->name;
        }
        if (field->needs && !lp_get(object, field->needs)) {
            return LP_FAIL_AT(object, NULL, "has \"%s\", so it needs \"%s\" too", field->name, field->needs);
        }
    }
    return chosen || !choices[0] || LP_FAIL_AT(object, NULL, "needs one of %s", choices);
}

static bool check_object(const lp_json *document, const cJSON *json, const lp_form forms[]) {
    if (!cJSON_IsObject(json)) {
        return fail_kind(document, json, "an object in { }");
    }
    const lp_object object = lp_match_form(document, json, forms);
    if (!check_type(&object, forms) || !object.form) {
        return false;
    }
    /* Each search is short: all the members before this one are different, and in the form. */
    for (const cJSON *member = json->child; member; member = member->next) {
        const lp_field *field = lp_find_field(object.form, member->string);
        if (lp_get(&object, member->string) != member) {
            return LP_FAIL_ON(document, member, "this key is repeated; keep one");
        }
        if (!field && !(object.form->type && strcmp(member->string, "type") == 0)) {
            return fail_unknown_key(&object, member->string, forms);
        }
        if (field && !check_value(document, member, field)) {
            return false;
        }
    }
    return check_presence(&object);
}

bool lp_check_document(const lp_json *document, const lp_form forms[], lp_object *root) {
    *root = (lp_object){.document = document, .json = document->root, .form = forms};
    return check_object(document, document->root, forms);
}
