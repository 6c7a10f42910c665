/* The lines of a table of sensors: their cells, and whether they are a title, a header or a row. */
#pragma once

#include "base/text.h"

enum {
    LP_SENSOR_NUMBERS = 6, /* x, y, z, dx, dy and dz. A table of light goes on with these: */
    LP_RED_NUMBER = LP_SENSOR_NUMBERS,
    LP_GREEN_NUMBER,
    LP_BLUE_NUMBER,
    LP_VALUE_NUMBER,
    LP_LIGHT_NUMBERS,
    LP_MAX_TABLE_COLUMNS = 256
};

extern const char *const lp_sensor_column_names[LP_LIGHT_NUMBERS];

/* In the order in which a line is tried. The last two never give an empty cell between spaces. */
typedef enum lp_separator {
    LP_SEMICOLONS,
    LP_TABS,
    LP_COMMAS,
    LP_SPACES,
    LP_COMMAS_OR_SPACES,
    LP_SEPARATOR_COUNT
} lp_separator;

typedef struct lp_cells {
    size_t count;  /* all of them, though only the first LP_MAX_TABLE_COLUMNS are kept */
    size_t filled; /* up to the last that is not empty */
    lp_span cell[LP_MAX_TABLE_COLUMNS];
} lp_cells;

typedef struct lp_table_layout {
    lp_separator separator;
    size_t column_count;
    size_t columns[LP_LIGHT_NUMBERS]; /* where each number is, or SIZE_MAX */
    const char *repeated_name;        /* in a header that names one of them twice, or null */
} lp_table_layout;

/* Without its comment. Empty if nothing but separators is left. */
lp_span lp_table_line(lp_span line);

/* Cells lose their quotes and the spaces around them. */
void lp_split_cells(lp_span line, lp_separator separator, lp_cells *cells);

/* How many of the six columns a line names, under the separator that finds most. */
int lp_read_table_header(lp_span line, bool has_light, lp_table_layout *layout);

/* Whether a line may be a row, however mistyped, and so must not be skipped as a title. */
bool lp_resembles_row(lp_span line);

/* `mark` is its decimal point or comma, or null. */
bool lp_parse_cell(lp_span cell, double *number, const char **mark);

/* Light may be "nan" or "inf": that is a finding, not a typing mistake. */
bool lp_parse_non_number(lp_span cell, double *number);

/* One unit of a number's last written digit. */
double lp_last_place(lp_span cell);
