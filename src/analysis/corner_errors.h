/* A light model's errors at the corners of a gouraud level, light by light. */
#pragma once

#include "analysis/model_errors.h"
#include "backend/gouraud.h"

/* In steps, before they are rounded unless the model itself does that. The stage must have its white. Also fills in
 * each corner's error from shadows. */
bool lp_find_corner_errors(lp_arena *arena, const lp_stage *stage, const lp_settings *settings,
                           const lp_control *control, lp_model_errors *errors, double (*shadow_errors)[3],
                           lp_error *error);
