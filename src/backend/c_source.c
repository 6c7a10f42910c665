#include "backend/c_source.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum {
    NUMBERS_IN_A_LINE = 8,
    ALIGNMENT = 4 /* the SH-2's greatest */
};

static size_t aligned(size_t bytes) {
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t size_of_mark(char mark) {
    return mark == '#' ? 4 : mark == 'w' ? 2 : mark == 'b';
}

void lp_write_c(lp_c_source *source, const char *format, ...) {
    if (source->stream) {
        va_list values;
        va_start(values, format);
        vfprintf(source->stream, format, values);
        va_end(values);
    }
}

void lp_write_c_record(lp_c_source *source, const char *shape, const void *record) {
    for (const unsigned char *next = record; *shape; next += size_of_mark(*shape++)) {
        union {
            int32_t whole;
            uint16_t half;
            uint8_t byte;
        } number = {0};
        const size_t size = size_of_mark(*shape);
        memcpy(&number, next, size);
        if (size == 0) {
            lp_write_c(source, "%c", *shape);
        } else {
            lp_write_c(source, "%" PRId32, size == 4 ? number.whole : size == 2 ? number.half : number.byte);
        }
    }
}

void lp_write_c_field(lp_c_source *source, const char *name, const char *shape, const void *record) {
    lp_write_c(source, ".%s = ", name);
    lp_write_c_record(source, shape, record);
    lp_write_c(source, ", ");
}

void lp_write_c_array(lp_c_source *source, lp_c_array array, const char *name, ...) {
    size_t item_size = 0;
    size_t number_count = 0;
    for (const char *mark = array.shape; *mark; mark++) {
        item_size += size_of_mark(*mark);
        number_count += size_of_mark(*mark) > 0;
    }
    source->bytes += aligned(array.count * item_size);
    if (!source->stream || array.count == 0) {
        return;
    }
    va_list values;
    va_start(values, name);
    lp_write_c(source, "\nstatic const %s ", array.type);
    vfprintf(source->stream, name, values);
    va_end(values);
    lp_write_c(source, "[] = {");
    for (size_t i = 0, in_line = NUMBERS_IN_A_LINE; i < array.count; i++, in_line += number_count) {
        in_line = in_line + number_count > NUMBERS_IN_A_LINE ? 0 : in_line;
        lp_write_c(source, "%s", in_line == 0 ? "\n    " : " ");
        lp_write_c_record(source, array.shape, (const char *)array.items + i * item_size);
        lp_write_c(source, ",");
    }
    lp_write_c(source, "\n};\n");
}

/* Two question marks could start a trigraph. An octal escape, unlike a hexadecimal one, ends after three digits. */
void lp_write_c_string(lp_c_source *source, const char *text) {
    source->bytes += aligned(strlen(text) + 1);
    lp_write_c(source, "\"");
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        const bool is_plain = *next >= ' ' && *next <= '~' && !strchr("\"\\?", *next);
        lp_write_c(source, is_plain ? "%c" : "\\%03o", *next);
    }
    lp_write_c(source, "\"");
}
