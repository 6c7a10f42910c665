/* Gouraud tables as text: what `measure --gouraud` prints, or what a game dumps. */
#pragma once

#include "base/text.h"
#include "scene/sensors.h"

/* Whether a line above the first row names the columns polygon and corner. */
bool lp_is_gouraud_table(lp_span text);

/* The table has its name. Its rows come out in the order of polygons and corners, and their colours are steps. */
bool lp_read_gouraud_table(lp_arena *arena, lp_span text, lp_light_table *table, lp_error *error);
