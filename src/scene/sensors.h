/* The points at which light is measured. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

typedef struct lp_sensor {
    lp_vec3 position;  /* m */
    lp_vec3 direction; /* as typed: any length whose square is finite and above 0 */
} lp_sensor;

/* Reads rows of `x y z dx dy dz`, at least one. A null path reads standard input. */
bool lp_read_sensors(lp_arena *arena, const char *path, lp_sensor **sensors, size_t *count, lp_error *error);
