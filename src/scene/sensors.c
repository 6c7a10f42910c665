#include "scene/sensors.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "scene/gouraud_table.h"
#include "scene/sensors_table.h"

enum {
    MAX_FILE_BYTES = 1 << 30,
    SHORTEST_ROW = 12 /* bytes */
};

static const double max_coordinate = 1e12; /* m */

typedef struct table_place {
    size_t line_number; /* 0: nowhere */
    const char *line_start;
    lp_span text;
} table_place;

/* Where numbers were seen that tell what a comma in one means. */
typedef struct decimal_marks {
    table_place point, comma; /* a decimal point; a comma that can only be decimal */
    table_place doubtful;     /* as in 1,234 */
} decimal_marks;

typedef struct sensor_reader {
    const char *name;
    lp_error *error;
    lp_span line;
    size_t line_number;
    bool has_header;
    lp_table_layout layout; /* without a header, its separator is that of the last row */
    lp_cells cells;
    decimal_marks marks;
    size_t count;
    lp_sensor *sensors;    /* where the rows go, */
    lp_light_table *table; /* or here if they hold light */
} sensor_reader;

static table_place place_of(const sensor_reader *reader, lp_span text) {
    return (table_place){reader->line_number, reader->line.start, text};
}

static bool fail_at(const sensor_reader *reader, table_place place) {
    return LP_FAIL_IN(reader->error, "%s:%zu:%td", reader->name, place.line_number,
                      place.text.start - place.line_start + 1);
}

static bool contains(lp_span span, char letter) {
    return memchr(span.start, letter, (size_t)(span.end - span.start)) != NULL;
}

static void note_mark(sensor_reader *reader, lp_span cell, const char *mark) {
    const char *first = cell.start + (*cell.start == '-' || *cell.start == '+');
    const bool may_group =
        cell.end - mark == 4 && isdigit((unsigned char)mark[2]) && mark > first && mark - first <= 3 && *first != '0';
    decimal_marks *marks = &reader->marks;
    table_place *seen = *mark == '.' ? &marks->point : may_group ? &marks->doubtful : &marks->comma;
    if (!seen->line_number) {
        *seen = place_of(reader, cell);
    }
}

static bool check_marks(const sensor_reader *reader) {
    const decimal_marks *marks = &reader->marks;
    const table_place comma = marks->comma.line_number ? marks->comma : marks->doubtful;
    if (comma.line_number && marks->point.line_number) {
        lp_set_error(
            reader->error,
            "\"%.*s\" has a comma but \"%.*s\" on line %zu has a point; use one decimal mark, and no thousands "
            "separators",
            LP_QUOTE(comma.text), LP_QUOTE(marks->point.text), marks->point.line_number);
        return fail_at(reader, comma);
    }
    if (marks->doubtful.line_number && !marks->comma.line_number) {
        lp_set_error(
            reader->error,
            "the comma in \"%.*s\" may mark decimals or thousands; use decimal points, and no thousands separators",
            LP_QUOTE(comma.text));
        return fail_at(reader, comma);
    }
    return true;
}

static int count_numbers(const sensor_reader *reader) {
    return reader->table ? LP_LIGHT_NUMBERS : LP_SENSOR_NUMBERS;
}

/* The first number that the layout has and `cells` does not give, or -1. */
static int parse_cells(const sensor_reader *reader, double numbers[], const char *marks[]) {
    for (int i = 0; i < count_numbers(reader); i++) {
        const size_t column = reader->layout.columns[i];
        if (column != SIZE_MAX &&
            (column >= reader->cells.count ||
             !(lp_parse_cell(reader->cells.cell[column], &numbers[i], &marks[i]) ||
               (i >= LP_SENSOR_NUMBERS && lp_parse_non_number(reader->cells.cell[column], &numbers[i]))))) {
            return i;
        }
    }
    return -1;
}

/* Whether a word is one number with a decimal comma, which splitting at commas and spaces would make two. */
static bool has_decimal_comma(lp_span line) {
    for (lp_span word; lp_take_word(&line, " \t", &word);) {
        double number;
        const char *mark;
        if (contains(word, ',') && lp_parse_cell(word, &number, &mark)) {
            return true;
        }
    }
    return false;
}

static bool fits_layout(const sensor_reader *reader) {
    return reader->cells.count >= reader->layout.column_count && reader->cells.filled <= reader->layout.column_count;
}

static bool try_row(sensor_reader *reader, lp_separator separator, double numbers[]) {
    const char *marks[LP_LIGHT_NUMBERS] = {0};
    lp_split_cells(reader->line, separator, &reader->cells);
    if (!fits_layout(reader) || parse_cells(reader, numbers, marks) >= 0 ||
        (separator == LP_COMMAS_OR_SPACES && has_decimal_comma(reader->line))) {
        return false;
    }
    for (int i = 0; i < count_numbers(reader); i++) {
        if (marks[i]) {
            note_mark(reader, reader->cells.cell[reader->layout.columns[i]], marks[i]);
        }
    }
    reader->layout.separator = separator;
    return true;
}

/* A fixed count of numbers cannot shift unseen, so its separator may differ from row to row. Among text it could. */
static bool may_change_separator(const sensor_reader *reader) {
    return !reader->has_header || reader->layout.column_count == LP_SENSOR_NUMBERS;
}

static bool parse_row(sensor_reader *reader, double numbers[]) {
    if (try_row(reader, reader->layout.separator, numbers)) {
        return true;
    }
    for (lp_separator other = 0; may_change_separator(reader) && other < LP_SEPARATOR_COUNT; other++) {
        if (try_row(reader, other, numbers)) {
            return true;
        }
    }
    return false;
}

/* Leaves in `cells` the reading of a bad row that its author most likely meant. */
static lp_separator split_as_meant(sensor_reader *reader) {
    lp_separator separator = reader->layout.separator;
    if (may_change_separator(reader)) {
        lp_split_cells(reader->line, LP_TABS, &reader->cells);
        separator = contains(reader->line, ';')                                       ? LP_SEMICOLONS
                    : reader->cells.count >= LP_SENSOR_NUMBERS                        ? LP_TABS
                    : contains(reader->line, ',') && !has_decimal_comma(reader->line) ? LP_COMMAS
                                                                                      : LP_SPACES;
    }
    lp_split_cells(reader->line, separator, &reader->cells);
    return separator;
}

static bool explain_row(sensor_reader *reader, bool may_be_title) {
    const lp_separator separator = split_as_meant(reader);
    const lp_cells *cells = &reader->cells;
    const size_t expected = reader->layout.column_count;
    double numbers[LP_LIGHT_NUMBERS];
    const char *marks[LP_LIGHT_NUMBERS];
    const int bad = parse_cells(reader, numbers, marks);
    if (bad >= 0 && fits_layout(reader)) {
        const lp_span cell = cells->cell[reader->layout.columns[bad]];
        if (cell.start == cell.end) {
            lp_set_error(reader->error, "the cell for %s is empty", lp_sensor_column_names[bad]);
        } else {
            lp_set_error(reader->error, "%s is \"%.*s\", which is not a finite number%s", lp_sensor_column_names[bad],
                         LP_QUOTE(cell),
                         contains(cell, ',') ? "; use a decimal point and no thousands separators" : "");
        }
        return fail_at(reader, place_of(reader, cell));
    }
    const bool too_many = cells->filled > expected;
    lp_set_error(reader->error, "expected %zu values (%s) but found %zu%s%s%s", expected,
                 reader->has_header ? "as in the header"
                 : reader->table    ? "x y z dx dy dz r g b value std_error"
                                    : "x y z dx dy dz",
                 cells->filled,
                 reader->has_header ? ""
                 : reader->table    ? "; to have other columns, add a header that names them"
                 : too_many         ? "; to have other columns, add a header that names these six"
                                    : "",
                 too_many && separator == LP_COMMAS && !contains(reader->line, '.')
                     ? "; decimal commas need semicolons between the values"
                     : "",
                 may_be_title ? "; if this is a title, start it with #" : "");
    return fail_at(reader,
                   place_of(reader, too_many ? cells->cell[expected] : (lp_span){reader->line.end, reader->line.end}));
}

static bool check_sensor(const sensor_reader *reader, const double numbers[], lp_sensor *sensor) {
    *sensor = (lp_sensor){{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}};
    for (int i = 0; i < LP_SENSOR_NUMBERS; i++) {
        if (fabs(numbers[i]) > max_coordinate) {
            lp_set_error(reader->error, "%s is %g, past the limit of %g", lp_sensor_column_names[i], numbers[i],
                         max_coordinate);
            return fail_at(reader, place_of(reader, reader->cells.cell[reader->layout.columns[i]]));
        }
    }
    if (!isnormal(lp_vec3_dot(sensor->direction, sensor->direction))) {
        lp_set_error(reader->error, "the direction is zero; dx dy dz must point the way that the sensor faces");
        return fail_at(reader, place_of(reader, reader->cells.cell[reader->layout.columns[3]]));
    }
    return true;
}

/* A row whose value and channels disagree has no one meaning, and to drop either could hide an error. */
static bool read_light(const sensor_reader *reader, const double numbers[], lp_rgb *color) {
    const size_t *columns = reader->layout.columns;
    const double value = numbers[LP_VALUE_NUMBER];
    const bool has_value = columns[LP_VALUE_NUMBER] != SIZE_MAX;
    if (columns[LP_RED_NUMBER] == SIZE_MAX || (has_value && !isfinite(value))) {
        *color = (lp_rgb){value, value, value};
        return true;
    }
    *color = (lp_rgb){numbers[LP_RED_NUMBER], numbers[LP_GREEN_NUMBER], numbers[LP_BLUE_NUMBER]};
    const double gap = fabs(value - lp_luminance(*color));
    if (has_value && isfinite(gap) && gap > 0.01 * fabs(value)) {
        const lp_span cell = reader->cells.cell[columns[LP_VALUE_NUMBER]];
        if (gap >= lp_last_place(cell)) {
            lp_set_error(
                reader->error,
                "value is %.7g, but 0.2126 r + 0.7152 g + 0.0722 b is %.7g; correct one, or remove its columns", value,
                lp_luminance(*color));
            return fail_at(reader, place_of(reader, cell));
        }
    }
    return true;
}

static bool keep_row(sensor_reader *reader, const double numbers[]) {
    if (!reader->table) {
        return check_sensor(reader, numbers, &reader->sensors[reader->count++]);
    }
    lp_light_row *row = &reader->table->rows[reader->count++];
    row->line_number = reader->line_number;
    reader->table->has_color |= reader->layout.columns[LP_RED_NUMBER] != SIZE_MAX;
    return check_sensor(reader, numbers, &row->sensor) && read_light(reader, numbers, &row->color);
}

static bool accept_header(sensor_reader *reader, const lp_table_layout *layout) {
    if (layout->repeated_name) {
        lp_set_error(reader->error, "the header names this column twice; remove or rename one");
        return fail_at(reader, place_of(reader, (lp_span){layout->repeated_name, layout->repeated_name}));
    }
    if (layout->column_count >= LP_MAX_TABLE_COLUMNS) {
        lp_set_error(reader->error, "the header has more than %d columns", LP_MAX_TABLE_COLUMNS - 1);
        return fail_at(reader, place_of(reader, reader->line));
    }
    int channels = 0;
    for (int i = LP_RED_NUMBER; i <= LP_BLUE_NUMBER; i++) {
        channels += layout->columns[i] != SIZE_MAX;
    }
    if (reader->table && channels < 3 && (channels > 0 || layout->columns[LP_VALUE_NUMBER] == SIZE_MAX)) {
        lp_set_error(reader->error, "the header must name all of r, g and b, or none of them and value");
        return fail_at(reader, place_of(reader, reader->line));
    }
    reader->layout = *layout;
    reader->has_header = true;
    return true;
}

static bool explain_header(sensor_reader *reader, const lp_table_layout *layout) {
    int missing = 0;
    while (layout->columns[missing] != SIZE_MAX) {
        missing++;
    }
    lp_set_error(
        reader->error,
        "the header has no column \"%s\"; it needs x, y and z in metres, and dx, dy and dz. If this is a title, start "
        "it with #",
        lp_sensor_column_names[missing]);
    return fail_at(reader, place_of(reader, reader->line));
}

static bool read_rows(sensor_reader *reader, lp_span rest) {
    bool in_doubt = false; /* of a line above the table, which a header below it would clear; the error is set */
    for (lp_span line; lp_take_line(&rest, &line);) {
        reader->line_number++;
        reader->line = lp_table_line(line);
        double numbers[LP_LIGHT_NUMBERS] = {0};
        if (reader->line.start == reader->line.end) {
            continue;
        }
        if (parse_row(reader, numbers)) {
            if (in_doubt || !keep_row(reader, numbers)) {
                return false;
            }
            continue;
        }
        lp_table_layout layout;
        const int named = lp_read_table_header(reader->line, reader->table != NULL, &layout);
        if (named == LP_SENSOR_NUMBERS) {
            if (!accept_header(reader, &layout)) {
                return false;
            }
            in_doubt = false;
        } else if (reader->count > 0 || reader->has_header) {
            return explain_row(reader, false);
        } else if (!in_doubt && (named >= 3 || lp_resembles_row(reader->line))) {
            in_doubt = !(named >= 3 ? explain_header(reader, &layout) : explain_row(reader, true));
        }
    }
    return !in_doubt && check_marks(reader) &&
           (reader->count > 0 ||
            LP_FAIL(reader->error, "%s: no points; each needs a row of x y z dx dy dz", reader->name));
}

static bool read_file(lp_arena *arena, const char *path, size_t column_count, sensor_reader *reader) {
    reader->name = path ? path : "standard input";
    reader->layout = (lp_table_layout){LP_SPACES, column_count, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, NULL};
    lp_arena scratch = {0};
    lp_span text;
    bool done = lp_read_text(&scratch, path, MAX_FILE_BYTES, &text, reader->error);
    if (done && reader->table && lp_is_gouraud_table(text)) {
        reader->table->name = reader->name;
        done = lp_read_gouraud_table(arena, text, reader->table, reader->error);
        reader->count = reader->table->count;
    } else if (done) {
        size_t most = 0;
        for (lp_span rest = text, line; lp_take_line(&rest, &line);) {
            most += line.end - line.start + 1 >= SHORTEST_ROW;
        }
        done = reader->table ? (reader->table->rows = LP_NEW(arena, lp_light_row, most, reader->error)) != NULL
                             : (reader->sensors = LP_NEW(arena, lp_sensor, most, reader->error)) != NULL;
        done = done && read_rows(reader, text);
    }
    lp_release_arena(&scratch);
    return done;
}

bool lp_read_sensors(lp_arena *arena, const char *path, lp_sensor **sensors, size_t *count, lp_error *error) {
    sensor_reader reader = {.error = error};
    const bool done = read_file(arena, path, LP_SENSOR_NUMBERS, &reader);
    *sensors = reader.sensors;
    *count = reader.count;
    return done;
}

bool lp_read_light_table(lp_arena *arena, const char *path, lp_light_table *table, lp_error *error) {
    *table = (lp_light_table){0};
    sensor_reader reader = {.error = error, .table = table};
    const bool done = read_file(arena, path, LP_LIGHT_NUMBERS + 1, &reader);
    table->name = reader.name;
    table->count = reader.count;
    return done;
}
