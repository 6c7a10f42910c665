#include "scene/sensors_table.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const lp_sensor_column_names[LP_LIGHT_NUMBERS] = {"x", "y", "z", "dx", "dy", "dz", "r", "g", "b", "value"};

static const char any_separator[] = " \t,;\"";

static bool starts_with_any(lp_span text, const char *const starts[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(starts[i]);
        if (length <= (size_t)(text.end - text.start) && strncasecmp(text.start, starts[i], length) == 0) {
            return true;
        }
    }
    return false;
}

lp_span lp_table_line(lp_span line) {
    /* What a spreadsheet leaves in a cell whose formula failed is no comment. */
    static const char *const failures[] = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"};
    bool quoted = false;
    for (const char *at = memchr(line.start, '#', (size_t)(line.end - line.start)) ? line.start : line.end;
         at < line.end; at++) {
        /* A spreadsheet quotes a comment that holds its separator. */
        const bool opens_line = at == line.start + 1 && quoted && at + 1 < line.end && at[1] == ' ';
        quoted ^= *at == '"';
        if (*at == '#' && (!quoted || opens_line) &&
            !starts_with_any((lp_span){at, line.end}, failures, LP_COUNT_OF(failures))) {
            line.end = at;
        }
    }
    const char *at = line.start;
    while (at < line.end && strchr(any_separator, *at)) {
        at++;
    }
    return (lp_span){line.start, at < line.end ? line.end : line.start};
}

static const char *skip_blanks(const char *at, const char *end, char separator) {
    while (at < end && (*at == ' ' || *at == '\t') && *at != separator) {
        at++;
    }
    return at;
}

void lp_split_cells(lp_span line, lp_separator separator, lp_cells *cells) {
    const char mark = ";\t,\0,"[separator];
    const bool blanks_separate = separator >= LP_SPACES;
    cells->count = cells->filled = 0;
    for (const char *at = line.start;; at += *at == mark) {
        at = skip_blanks(at, line.end, mark);
        lp_span cell = {at, at};
        for (bool quoted = false; at < line.end; at++) {
            const bool blank = *at == ' ' || *at == '\t';
            if (!quoted && (*at == mark || (blank && blanks_separate))) {
                break;
            }
            quoted ^= *at == '"';
            cell.end = blank ? cell.end : at + 1;
        }
        if (cell.end - cell.start >= 2 && cell.start[0] == '"' && cell.end[-1] == '"') {
            cell = lp_trim((lp_span){cell.start + 1, cell.end - 1});
        }
        if (cells->count < LP_MAX_TABLE_COLUMNS) {
            cells->cell[cells->count] = cell;
        }
        cells->count++;
        cells->filled = cell.start < cell.end ? cells->count : cells->filled;
        at = skip_blanks(at, line.end, mark);
        if (at == line.end) {
            return;
        }
    }
}

/* Which of the six a cell names, or -1. Case and punctuation do not count, nor does a unit of "m". */
static int column_named(lp_span cell, bool *is_exact) {
    static const struct {
        const char *pattern; /* ? is the axis */
        int first_column;
    } names[] = {{"?", 0},  {"d?", 3}, {"?m", 0},   {"p?", 0},   {"pos?", 0},       {"position?", 0}, {"d?m", 3},
                 {"n?", 3}, {"v?", 3}, {"dir?", 3}, {"?dir", 3}, {"direction?", 3}, {"normal?", 3}};
    char name[16] = "";
    size_t length = 0;
    int axis = -1;
    for (const char *at = cell.start; at < cell.end && length + 1 < sizeof name; at++) {
        const int letter = tolower((unsigned char)*at);
        axis = letter >= 'x' && letter <= 'z' ? letter - 'x' : axis;
        if (isalnum(letter) || letter > 127) {
            name[length++] = (char)(letter >= 'x' && letter <= 'z' ? '?' : letter);
        }
    }
    for (size_t i = 0; i < LP_COUNT_OF(names); i++) {
        if (strcmp(name, names[i].pattern) == 0) {
            *is_exact = i < 2;
            return names[i].first_column + axis;
        }
    }
    return -1;
}

/* The same for the columns of light, whose names a unit in brackets may follow. */
static int light_column_named(lp_span cell, bool *is_exact) {
    static const struct {
        const char *name;
        int column;
    } names[] = {{"r", LP_RED_NUMBER},          {"g", LP_GREEN_NUMBER},   {"b", LP_BLUE_NUMBER},
                 {"value", LP_VALUE_NUMBER},    {"red", LP_RED_NUMBER},   {"green", LP_GREEN_NUMBER},
                 {"blue", LP_BLUE_NUMBER},      {"lux", LP_VALUE_NUMBER}, {"illuminance", LP_VALUE_NUMBER},
                 {"luminance", LP_VALUE_NUMBER}};
    lp_span name = {cell.start, cell.start};
    lp_take_word(&cell, "([", &name);
    name = lp_trim(name);
    for (size_t i = 0; i < LP_COUNT_OF(names); i++) {
        if ((size_t)(name.end - name.start) == strlen(names[i].name) && starts_with_any(name, &names[i].name, 1)) {
            *is_exact = i < 4;
            return names[i].column;
        }
    }
    return -1;
}

/* Sets `columns`, and returns how many of the six it found. An exact name outranks another spelling. */
static int match_names(const lp_cells *cells, bool has_light, lp_table_layout *layout) {
    int ranks[LP_LIGHT_NUMBERS] = {0};
    int found = 0;
    memset(layout->columns, 0xFF, sizeof layout->columns);
    layout->repeated_name = NULL;
    const char *repeats[LP_LIGHT_NUMBERS] = {0};
    for (size_t i = 0; i < cells->filled && i < LP_MAX_TABLE_COLUMNS; i++) {
        bool is_exact;
        int named = column_named(cells->cell[i], &is_exact);
        named = named < 0 && has_light ? light_column_named(cells->cell[i], &is_exact) : named;
        if (named >= 0 && 1 + is_exact >= ranks[named]) {
            found += ranks[named] == 0 && named < LP_SENSOR_NUMBERS;
            repeats[named] = 1 + is_exact == ranks[named] ? cells->cell[i].start : NULL;
            ranks[named] = 1 + is_exact;
            layout->columns[named] = i;
        }
    }
    for (int i = 0; i < LP_LIGHT_NUMBERS; i++) {
        layout->repeated_name = repeats[i] ? repeats[i] : layout->repeated_name;
    }
    return found;
}

int lp_read_table_header(lp_span line, bool has_light, lp_table_layout *layout) {
    int most = -1;
    for (lp_separator separator = 0; separator <= LP_SPACES; separator++) {
        lp_cells cells;
        lp_split_cells(line, separator, &cells);
        lp_table_layout trial = {.separator = separator, .column_count = cells.filled};
        const int found = match_names(&cells, has_light, &trial);
        if (found > most) {
            most = found;
            *layout = trial;
        }
    }
    return most;
}

bool lp_resembles_row(lp_span line) {
    static const char *const non_numbers[] = {"nan", "inf", "-nan", "-inf", "na", "n/a", "null", "#"};
    int words = 0;
    int numbers = 0;
    for (lp_span word; lp_take_word(&line, any_separator, &word); words++) {
        double number;
        if (words == 0 && lp_parse_number(word, &number)) {
            return true;
        }
        bool has_digit = false;
        for (const char *at = word.start; at < word.end; at++) {
            has_digit |= isdigit((unsigned char)*at) != 0;
        }
        numbers +=
            has_digit || (word.end - word.start <= 4 && starts_with_any(word, non_numbers, LP_COUNT_OF(non_numbers)));
    }
    return numbers >= 5 || (numbers >= 3 && 2 * numbers >= words) || (numbers == words && numbers > 1);
}

bool lp_parse_cell(lp_span cell, double *number, const char **mark) {
    const size_t length = (size_t)(cell.end - cell.start);
    char digits[64];
    *mark = memchr(cell.start, ',', length);
    if (!*mark || length > sizeof digits) {
        *mark = memchr(cell.start, '.', length);
        return lp_parse_number(cell, number);
    }
    memcpy(digits, cell.start, length);
    digits[*mark - cell.start] = '.';
    return *mark + 1 < cell.end && isdigit((unsigned char)(*mark)[1]) &&
           lp_parse_number((lp_span){digits, digits + length}, number);
}

bool lp_parse_non_number(lp_span cell, double *number) {
    char text[16];
    char *end;
    snprintf(text, sizeof text, "%.*s", LP_QUOTE(cell));
    *number = strtod(text, &end);
    return end - text == cell.end - cell.start && !isfinite(*number);
}

double lp_last_place(lp_span cell) {
    int power = 0;
    const char *at = cell.start;
    for (bool is_fraction = false; at < cell.end && tolower((unsigned char)*at) != 'e'; at++) {
        power -= is_fraction;
        is_fraction |= *at == '.' || *at == ',';
    }
    double exponent = 0;
    return pow(10, at < cell.end && lp_parse_number((lp_span){at + 1, cell.end}, &exponent) ? power + exponent : power);
}
