#include "cli/json.h"

#include <stdio.h>

bool lp_print_json(lp_arena *arena, cJSON *json, lp_error *error) {
    lp_bytes text;
    if (!lp_finish_json(arena, json, &text, error)) {
        return false;
    }
    fputs(text.data, stdout);
    return true;
}
