/* The points at which light is measured. */
#pragma once

#include "base/arena.h"
#include "base/color.h"
#include "base/vector.h"

typedef struct lp_sensor {
    lp_vec3 position;  /* m */
    lp_vec3 direction; /* as typed: any length whose square is finite and above 0 */
} lp_sensor;

/* Reads rows of `x y z dx dy dz`, at least one. A null path reads standard input. */
bool lp_read_sensors(lp_arena *arena, const char *path, lp_sensor **sensors, size_t *count, lp_error *error);

typedef struct lp_light_row {
    lp_sensor sensor;
    lp_rgb color; /* r, g and b, or `value` three times; perhaps not finite */
    size_t line_number;
    int polygon, corner; /* in a gouraud table, in place of the sensor */
} lp_light_row;

/* Sensors with the light that was found at each. */
typedef struct lp_light_table {
    const char *name;
    size_t count;
    lp_light_row *rows;
    bool has_color;  /* or only `value` */
    bool is_gouraud; /* see gouraud_table.h */
} lp_light_table;

/* The same for rows that go on with r, g and b, or `value`, or both. Without a header they go on as `measure`'s do. */
bool lp_read_light_table(lp_arena *arena, const char *path, lp_light_table *table, lp_error *error);
