/* Tables that say what a JSON object may hold. A document is first checked against them as a whole; reading a value
 * afterwards cannot fail, and gives the table's default for one that was left out. */
#pragma once

#include "base/color.h"
#include "base/vector.h"
#include "scene/json/document.h"
#include "scene/loader.h"

typedef enum lp_field_kind {
    LP_KIND_NUMBER,
    LP_KIND_INTEGER,
    LP_KIND_BOOLEAN,
    LP_KIND_WORD,      /* one of `words`; the first is the default */
    LP_KIND_TEXT,      /* a name or a path */
    LP_KIND_TEXTS,     /* a list of them, or one alone */
    LP_KIND_TRIPLE,    /* three numbers, each in the range */
    LP_KIND_INTEGERS,  /* three whole ones */
    LP_KIND_DIRECTION, /* three that are not all 0 */
    LP_KIND_FACTORS_2, /* two, or one number for both; the range is of their size, whatever their sign */
    LP_KIND_FACTORS_3,
    LP_KIND_TRIPLES, /* a list of them */
    LP_KIND_OBJECT,  /* of one of `forms` */
    LP_KIND_LIST,    /* of such objects */
    LP_KIND_MAP,     /* of such objects, under names that the user chooses */
    LP_KIND_IGNORED,
    LP_KIND_REFUSED /* a likely mistake, which `hint` explains */
} lp_field_kind;

typedef enum lp_presence {
    LP_OPTIONAL,
    LP_REQUIRED,
    LP_ONE_OF,        /* exactly one of a form's fields that say so */
    LP_AT_MOST_ONE_OF /* or none */
} lp_presence;

typedef struct lp_range {
    double low, high;
} lp_range;

typedef struct lp_field {
    const char *name; /* null ends a table */
    lp_field_kind kind;
    lp_range range;
    bool or_zero;    /* 0 is allowed too */
    double fallback; /* the default, of every component */
    lp_presence presence;
    const char *needs;        /* a key that must come with this one */
    const char *about;        /* what an editor shows: its meaning, its unit, and any default that is not `fallback` */
    const char *hint;         /* follows a range error */
    const char *const *words; /* null ends them */
    const struct lp_form *forms; /* one without tables ends them */
} lp_field;

static inline bool lp_has_rivals(const lp_field *field) {
    return field->presence == LP_ONE_OF || field->presence == LP_AT_MOST_ONE_OF;
}

enum {
    LP_MAX_CHOICES = 32, /* keys of one form, types of one field, or words */
    LP_MAX_FORM_TABLES = 4
};

/* Where a field has several forms, the object's "type" picks one. */
typedef struct lp_form {
    const char *type;
    const lp_field *tables[LP_MAX_FORM_TABLES]; /* several, so that forms can share them */
    bool is_default;
    const char *about; /* of the type */
} lp_form;

#define LP_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LP_ONE_FORM(table) ((const lp_form[]){{.tables = {table}}, {0}})

/* One that has been checked. */
typedef struct lp_object {
    const lp_json *document;
    const cJSON *json; /* null if it was left out, and then all its values are defaults */
    const lp_form *form;
    int type; /* the form's index */
} lp_object;

/* Checks the whole document, and gives its outermost object. */
bool lp_check_document(const lp_json *document, const lp_form forms[], lp_object *root);

/* `json` with the form that its "type" picks, which is null if there is none. */
lp_object lp_match_form(const lp_json *document, const cJSON *json, const lp_form forms[]);

/* Those that a user may give. Returns how many. */
size_t lp_list_fields(const lp_form *form, const lp_field *fields[LP_MAX_CHOICES]);

/* These two give null if there is none. */
const lp_field *lp_find_field(const lp_form *form, const char *key);
const cJSON *lp_get(const lp_object *object, const char *key);

double lp_get_number(const lp_object *object, const char *key);
int lp_get_integer(const lp_object *object, const char *key);
bool lp_get_boolean(const lp_object *object, const char *key);
int lp_get_word(const lp_object *object, const char *key);         /* its index */
const char *lp_get_text(const lp_object *object, const char *key); /* or null */
lp_vec3 lp_get_vector(const lp_object *object, const char *key);
lp_rgb lp_get_color(const lp_object *object, const char *key);
lp_vec3 lp_get_direction(const lp_object *object, const char *key, lp_vec3 fallback); /* of unit length */
lp_object lp_get_object(const lp_object *object, const char *key);

/* The first item of a list or a map, or null. The others follow by `next`. */
const cJSON *lp_get_items(const lp_object *object, const char *key);

/* From a list of up to three numbers, or from one number for all. */
lp_vec3 lp_json_vector(const cJSON *json);

/* Puts the key's place before the error's cause; the object's own, if the key is null or was left out. */
void lp_place_error_at(const lp_object *object, const char *key);

/* `return LP_FAIL_AT(object, key, "cause")` states a failure; `return LP_FAIL_UNDER(object, key)` passes one on. */
#define LP_FAIL_UNDER(object, key) (lp_place_error_at(object, key), false)
#define LP_FAIL_AT(object, key, ...) (lp_set_error((object)->document->error, __VA_ARGS__), LP_FAIL_UNDER(object, key))
