#include "scene/gouraud_table.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

#include "scene/sensors_table.h"

enum {
    POLYGON,
    CORNER,
    RED,
    GREEN,
    BLUE,
    RGB555,
    COLUMN_COUNT,
    SHORTEST_ROW = 6 /* bytes */
};

static const struct {
    const char *name, *other_name;
    double most;
} COLUMNS[COLUMN_COUNT] = {
    {"polygon", "quad", INT32_MAX}, {"corner", "corner", 3}, {"r", "red", 31}, {"g", "green", 31}, {"b", "blue", 31},
    {"rgb555", "entry", 0xFFFF}};

typedef struct table_reader {
    lp_span rest, line;
    size_t line_number;
    lp_separator separator;
    size_t column_count;
    size_t columns[COLUMN_COUNT]; /* counted from 1; 0 for one that is not there */
    const char *repeated_name;
} table_reader;

static bool is_named(lp_span cell, const char *name) {
    return (size_t)(cell.end - cell.start) == strlen(name) && strncasecmp(cell.start, name, strlen(name)) == 0;
}

static bool next_line(table_reader *reader) {
    for (lp_span line; lp_take_line(&reader->rest, &line);) {
        reader->line_number++;
        reader->line = lp_table_line(line);
        if (reader->line.start < reader->line.end) {
            return true;
        }
    }
    return false;
}

static bool try_header(table_reader *reader, lp_separator separator) {
    lp_cells cells;
    lp_split_cells(reader->line, separator, &cells);
    memset(reader->columns, 0, sizeof reader->columns);
    reader->separator = separator;
    reader->column_count = cells.filled;
    reader->repeated_name = NULL;
    for (size_t i = 0; i < cells.filled && i < LP_MAX_TABLE_COLUMNS; i++) {
        for (int column = 0; column < COLUMN_COUNT; column++) {
            if (is_named(cells.cell[i], COLUMNS[column].name) || is_named(cells.cell[i], COLUMNS[column].other_name)) {
                reader->repeated_name = reader->columns[column] ? COLUMNS[column].name : reader->repeated_name;
                reader->columns[column] = i + 1;
            }
        }
    }
    return reader->columns[POLYGON] && reader->columns[CORNER];
}

/* Sensors may be labelled with a polygon and a corner too, but they also have a direction. */
static bool find_header(table_reader *reader) {
    while (next_line(reader)) {
        lp_table_layout sensors;
        if (lp_read_table_header(reader->line, true, &sensors) == LP_SENSOR_NUMBERS) {
            return false;
        }
        for (lp_separator separator = 0; separator <= LP_SPACES; separator++) {
            if (try_header(reader, separator)) {
                return true;
            }
        }
        if (lp_resembles_row(reader->line)) {
            return false;
        }
    }
    return false;
}

bool lp_is_gouraud_table(lp_span text) {
    return find_header(&(table_reader){.rest = text});
}

static bool parse_hexadecimal(lp_span cell, double *number) {
    if (cell.end - cell.start < 3 || strncasecmp(cell.start, "0x", 2) != 0) {
        return false;
    }
    *number = 0;
    for (const char *at = cell.start + 2; at < cell.end; at++) {
        const int digit = tolower((unsigned char)*at);
        *number = isxdigit(digit) ? 16 * *number + (isdigit(digit) ? digit - '0' : digit - 'a' + 10) : NAN;
    }
    return true;
}

/* Four digits of bare hexadecimal would pass for a decimal, but never for one with the top bit set. */
static bool parse_step(lp_span cell, int column, int *step, lp_error *error) {
    const double least = column == RGB555 ? 0x8000 : 0;
    const char *mark;
    double number = NAN;
    const bool is_hexadecimal = parse_hexadecimal(cell, &number);
    if (!(is_hexadecimal || lp_parse_cell(cell, &number, &mark)) || number != floor(number) ||
        number < (is_hexadecimal ? 0 : least) || number > COLUMNS[column].most) {
        return LP_FAIL(error, "%s is \"%.*s\", but must be a whole number from %.0f to %.0f%s", COLUMNS[column].name,
                       LP_QUOTE(cell), least, COLUMNS[column].most,
                       column == RGB555 ? ", or hexadecimal such as 0xC210" : "");
    }
    *step = (int)number;
    return true;
}

static bool read_row(const table_reader *reader, lp_light_row *row, lp_error *error) {
    lp_cells cells;
    lp_split_cells(reader->line, reader->separator, &cells);
    if (cells.count < reader->column_count || cells.filled > reader->column_count) {
        return LP_FAIL(error, "expected %zu values (as in the header) but found %zu", reader->column_count,
                       cells.filled);
    }
    int numbers[COLUMN_COUNT] = {0};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (reader->columns[column] &&
            !parse_step(cells.cell[reader->columns[column] - 1], column, &numbers[column], error)) {
            return false;
        }
    }
    const int from_channels = numbers[BLUE] << 10 | numbers[GREEN] << 5 | numbers[RED];
    const int entry = reader->columns[RGB555] ? numbers[RGB555] & 0x7FFF : from_channels;
    *row = (lp_light_row){.color = {entry & 31, entry >> 5 & 31, entry >> 10},
                          .line_number = reader->line_number,
                          .polygon = numbers[POLYGON],
                          .corner = numbers[CORNER]};
    return !reader->columns[RED] || entry == from_channels ||
           LP_FAIL(error, "rgb555 disagrees with r, g and b; correct one, or remove its columns");
}

static bool read_rows(table_reader *reader, lp_light_table *table, lp_error *error) {
    const int channels = !!reader->columns[RED] + !!reader->columns[GREEN] + !!reader->columns[BLUE];
    if (reader->repeated_name) {
        return LP_FAIL(error, "the header names %s twice; remove or rename one", reader->repeated_name);
    }
    if (channels < 3 && (channels > 0 || !reader->columns[RGB555])) {
        return LP_FAIL(error, "the header must name all of r, g and b, or none of them and rgb555");
    }
    while (next_line(reader)) {
        lp_light_row row;
        if (!read_row(reader, &row, error)) {
            return false;
        }
        table->rows[table->count++] = row;
    }
    return table->count > 0 || LP_FAIL(error, "no corners follow the header");
}

static int compare_rows(const void *one, const void *other) {
    const lp_light_row *a = one, *b = other;
    return a->polygon != b->polygon ? a->polygon - b->polygon
           : a->corner != b->corner ? a->corner - b->corner
                                    : (a->line_number > b->line_number) - (a->line_number < b->line_number);
}

bool lp_read_gouraud_table(lp_arena *arena, lp_span text, lp_light_table *table, lp_error *error) {
    table_reader reader = {.rest = text};
    size_t most = 0;
    for (lp_span line; lp_take_line(&text, &line);) {
        most += line.end - line.start + 1 >= SHORTEST_ROW;
    }
    table->has_color = table->is_gouraud = true;
    if (!(table->rows = LP_NEW(arena, lp_light_row, most, error))) {
        return false;
    }
    if (!find_header(&reader) || !read_rows(&reader, table, error)) {
        return LP_FAIL_IN(error, "%s:%zu", table->name, reader.line_number);
    }
    qsort(table->rows, table->count, sizeof *table->rows, compare_rows);
    for (const lp_light_row *row = table->rows + 1; row < table->rows + table->count; row++) {
        if (row->polygon == row[-1].polygon && row->corner == row[-1].corner) {
            return LP_FAIL(error, "%s:%zu: corner %d of polygon %d is also on line %zu; count on from mesh to mesh",
                           table->name, row->line_number, row->corner, row->polygon, row[-1].line_number);
        }
    }
    return true;
}
