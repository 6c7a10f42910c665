/* Says what form_check.c checks in the words of JSON Schema's draft 7, which is the one that editors know best. */
#include "scene/json/schema.h"

#include "scene/json/loader.h"

static void describe_forms(cJSON *schema, const lp_form forms[]);

static cJSON *append_object(cJSON *list) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

static void append_text(cJSON *list, const char *text) {
    cJSON_AddItemToArray(list, cJSON_CreateString(text));
}

/* The list under this key, which is made on first use: the standard forbids some empty ones. */
static cJSON *list_at(cJSON *schema, const char *key) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(schema, key);
    return list ? list : cJSON_AddArrayToObject(schema, key);
}

static void require(cJSON *schema, const char *key) {
    append_text(list_at(schema, "required"), key);
}

/* One of the ways in which a value can pass. */
static cJSON *add_choice(cJSON *schema) {
    return append_object(list_at(schema, "anyOf"));
}

static void describe_range(cJSON *schema, double low, double high) {
    cJSON_AddNumberToObject(schema, "minimum", low);
    cJSON_AddNumberToObject(schema, "maximum", high);
}

static void describe_number(cJSON *schema, const lp_field *field) {
    const bool is_whole = field->kind == LP_KIND_INTEGER || field->kind == LP_KIND_INTEGERS;
    const bool is_factor = field->kind == LP_KIND_FACTORS_2 || field->kind == LP_KIND_FACTORS_3;
    const lp_range range = field->range;
    cJSON_AddStringToObject(schema, "type", is_whole ? "integer" : "number");
    describe_range(is_factor || field->or_zero ? add_choice(schema) : schema, range.low, range.high);
    if (is_factor) {
        describe_range(add_choice(schema), -range.high, 0 - range.low);
    }
    if (field->or_zero) {
        cJSON_AddNumberToObject(add_choice(schema), "const", 0);
    }
}

/* Returns the schema of its items. */
static cJSON *describe_list(cJSON *schema) {
    cJSON_AddStringToObject(schema, "type", "array");
    return cJSON_AddObjectToObject(schema, "items");
}

static void describe_numbers(cJSON *schema, const lp_field *field, int count) {
    describe_number(describe_list(schema), field);
    cJSON_AddNumberToObject(schema, "minItems", count);
    cJSON_AddNumberToObject(schema, "maxItems", count);
}

static void describe_text(cJSON *schema) {
    cJSON_AddStringToObject(schema, "type", "string");
    cJSON_AddNumberToObject(schema, "minLength", 1);
    cJSON_AddStringToObject(schema, "pattern", "^[^\\x00-\\x1f\\x7f]*$");
}

static cJSON *make_triple(double number) {
    return cJSON_CreateDoubleArray((double[]){number, number, number}, 3);
}

static void describe_value(cJSON *schema, const lp_field *field) {
    switch (field->kind) {
    case LP_KIND_NUMBER:
    case LP_KIND_INTEGER:
        describe_number(schema, field);
        break;
    case LP_KIND_BOOLEAN:
        cJSON_AddStringToObject(schema, "type", "boolean");
        break;
    case LP_KIND_WORD:
        for (const char *const *word = field->words; *word; word++) {
            append_text(list_at(schema, "enum"), *word);
        }
        break;
    case LP_KIND_TEXT:
        describe_text(schema);
        break;
    case LP_KIND_TEXTS:
        describe_text(add_choice(schema));
        describe_text(describe_list(add_choice(schema)));
        break;
    case LP_KIND_TRIPLE:
    case LP_KIND_INTEGERS:
        describe_numbers(schema, field, 3);
        break;
    case LP_KIND_DIRECTION:
        describe_numbers(schema, field, 3);
        cJSON_AddItemToObject(cJSON_AddObjectToObject(schema, "not"), "const", make_triple(0));
        break;
    case LP_KIND_FACTORS_2:
    case LP_KIND_FACTORS_3:
        describe_number(add_choice(schema), field);
        describe_numbers(add_choice(schema), field, field->kind == LP_KIND_FACTORS_2 ? 2 : 3);
        break;
    case LP_KIND_TRIPLES:
        describe_numbers(describe_list(schema), field, 3);
        break;
    case LP_KIND_OBJECT:
        describe_forms(schema, field->forms);
        break;
    case LP_KIND_LIST:
        describe_forms(describe_list(schema), field->forms);
        break;
    case LP_KIND_MAP:
        cJSON_AddStringToObject(schema, "type", "object");
        describe_forms(cJSON_AddObjectToObject(schema, "additionalProperties"), field->forms);
        break;
    case LP_KIND_IGNORED:
    case LP_KIND_REFUSED:
        break;
    }
}

/* Null where leaving the key out is not the same as giving it some value. */
static cJSON *make_default(const lp_field *field) {
    const double value = field->fallback;
    const bool is_allowed = (value >= field->range.low && value <= field->range.high) || (value == 0 && field->or_zero);
    if (field->presence != LP_OPTIONAL || (field->needs && value == 0)) {
        return NULL;
    }
    switch (field->kind) {
    case LP_KIND_BOOLEAN:
        return cJSON_CreateBool(value != 0);
    case LP_KIND_WORD:
        return cJSON_CreateString(field->words[0]);
    case LP_KIND_NUMBER:
    case LP_KIND_INTEGER:
    case LP_KIND_FACTORS_2:
    case LP_KIND_FACTORS_3:
        return is_allowed ? cJSON_CreateNumber(value) : NULL;
    case LP_KIND_TRIPLE:
    case LP_KIND_INTEGERS:
        return is_allowed ? make_triple(value) : NULL;
    default:
        return NULL;
    }
}

static void describe_field(cJSON *schema, const lp_field *field) {
    cJSON_AddStringToObject(schema, "description", field->about);
    cJSON_AddItemToObject(schema, "default", make_default(field));
    describe_value(schema, field);
}

/* Adds a field to the rules on which keys go together. */
static void describe_presence(cJSON *schema, cJSON *dependencies, const lp_form *form, const lp_field *field) {
    if (field->presence == LP_REQUIRED) {
        require(schema, field->name);
    } else if (field->presence == LP_ONE_OF) {
        require(add_choice(schema), field->name);
    }
    if (!field->needs && !lp_has_rivals(field)) {
        return;
    }
    cJSON *company = cJSON_AddObjectToObject(dependencies, field->name);
    if (field->needs) {
        require(company, field->needs);
    }
    const lp_field *fields[LP_MAX_CHOICES];
    for (size_t i = 0, count = lp_list_fields(form, fields); i < count && lp_has_rivals(field); i++) {
        if (fields[i] != field && lp_has_rivals(fields[i])) {
            require(cJSON_AddObjectToObject(append_object(list_at(company, "allOf")), "not"), fields[i]->name);
        }
    }
}

static void describe_form(cJSON *schema, const lp_form *form) {
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    cJSON *dependencies = cJSON_AddObjectToObject(schema, "dependencies");
    cJSON_AddFalseToObject(schema, "additionalProperties");
    if (form->type) {
        cJSON_AddStringToObject(cJSON_AddObjectToObject(properties, "type"), "description", form->about);
    }
    const lp_field *fields[LP_MAX_CHOICES];
    for (size_t i = 0, count = lp_list_fields(form, fields); i < count; i++) {
        describe_field(cJSON_AddObjectToObject(properties, fields[i]->name), fields[i]);
        describe_presence(schema, dependencies, form, fields[i]);
    }
}

/* With "if" and "then", rather than "oneOf", a validator complains only about the type that was meant. */
static void describe_forms(cJSON *schema, const lp_form forms[]) {
    cJSON_AddStringToObject(schema, "type", "object");
    if (!forms->type) {
        describe_form(schema, forms);
        return;
    }
    cJSON *type = cJSON_AddObjectToObject(cJSON_AddObjectToObject(schema, "properties"), "type");
    for (const lp_form *form = forms; form->type; form++) {
        append_text(list_at(type, "enum"), form->type);
        append_text(list_at(type, "enumDescriptions"), form->about); /* VS Code's, and ignored by others */
        cJSON *rule = append_object(list_at(schema, "allOf"));
        cJSON *condition = cJSON_AddObjectToObject(rule, "if");
        cJSON_AddStringToObject(cJSON_AddObjectToObject(cJSON_AddObjectToObject(condition, "properties"), "type"),
                                "const", form->type);
        if (form->is_default) {
            cJSON_AddStringToObject(type, "default", form->type);
        } else {
            require(condition, "type");
        }
        describe_form(cJSON_AddObjectToObject(rule, "then"), form);
    }
    if (!cJSON_HasObjectItem(type, "default")) {
        require(schema, "type");
    }
}

cJSON *lp_describe_scenes(void) {
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddStringToObject(schema, "$schema", "http://json-schema.org/draft-07/schema#");
    cJSON_AddStringToObject(schema, "title", "Lightproof scene");
    cJSON_AddStringToObject(schema, "description",
                            "Lengths are in metres and angles in degrees. Paths are relative to this file.");
    describe_forms(schema, lp_scene_forms);
    return schema;
}
