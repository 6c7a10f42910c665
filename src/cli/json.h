/* For the commands that print JSON. */
#pragma once

#include "analysis/json.h"

/* On standard output. Deletes it too. */
bool lp_print_json(lp_arena *arena, cJSON *json, lp_error *error);
