/* What `compare` prints of a light model. */
#pragma once

#include "analysis/report.h"

void lp_print_model_errors(lp_arena *arena, const lp_report *report, lp_error *error);

/* The metrics are those of the pictures, noise and all, so noise can take one past its limit. */
void lp_warn_of_noise(const lp_report *report, lp_error *error);
