/* What every writer of JSON needs. */
#pragma once

#include <cJSON.h>

#include "base/file.h"
#include "base/vector.h"

/* Deletes it, and gives it as text that ends in a new line. Bytes that are not UTF-8 become U+FFFD. */
bool lp_finish_json(lp_arena *arena, cJSON *json, lp_bytes *text, lp_error *error);

void lp_add_vector(cJSON *object, const char *key, lp_vec3 vector);
cJSON *lp_append_object(cJSON *array);

/* How many bytes make the character that `text` starts with; 0 if they are not UTF-8. */
int lp_utf8_length(const char *text);
