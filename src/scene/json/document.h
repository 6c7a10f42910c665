/* JSON text, through cJSON, with errors that point into it. */
#pragma once

#include <cJSON.h>

#include "base/text.h"

typedef struct lp_json {
    const char *path; /* null if the caller puts it in errors */
    cJSON *root;      /* to be released with cJSON_Delete */
    lp_error *error;
} lp_json;

/* For a list at the top level. A null key ends an array of these. */
typedef struct lp_list_limit {
    const char *key;
    size_t most;
} lp_list_limit;

/* A slip of syntax is reported as "path:line:column: cause". */
bool lp_read_json(const char *path, size_t size_limit, const lp_list_limit *list_limits, lp_json *document,
                  lp_error *error);

/* Puts the file and a value's place, such as "lights[2].width", before the error's cause. It searches the document, so
 * that nothing need keep track of places while all is well. */
void lp_place_error(const lp_json *document, const cJSON *value);

#define LP_FAIL_ON(document, value, ...)                                                                               \
    (lp_set_error((document)->error, __VA_ARGS__), lp_place_error(document, value), false)
