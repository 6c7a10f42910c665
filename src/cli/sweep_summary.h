/* What `sweep` prints. */
#pragma once

#include "analysis/sweep/report.h"

bool lp_print_sweeps(lp_arena *arena, const lp_sweep_report *report, const lp_settings *settings, lp_error *error);
