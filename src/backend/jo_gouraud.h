/* A level's jo_points, as Jo Engine itself would put them into its gouraud tables. */
#pragma once

#include "backend/gouraud_level.h"
#include "render/renderer.h"
#include "saturn_port/gouraud.h"

/* Adds to the baked tables. The renderer is the realtime back end's, at the baseline CPU level. */
bool lp_run_jo_engine(const lp_renderer *renderer, const lp_level *level, double white, sp_gouraud_table tables[],
                      lp_error *error);
