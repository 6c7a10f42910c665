/* Writes constant C data, and adds up the room that it takes on an SH-2. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

typedef struct lp_c_source {
    FILE *stream; /* or null, only to count */
    size_t bytes;
} lp_c_source;

/* Counts nothing. */
LP_PRINTF(2) void lp_write_c(lp_c_source *source, const char *format, ...);

/* Integers that lie side by side. In a shape such as "{{#, #}, w, b}", each mark stands for the next one: # has 32 bits
 * and a sign, w has 16 and b has 8. */
void lp_write_c_record(lp_c_source *source, const char *shape, const void *record);

/* The same, as a designated initialiser. */
void lp_write_c_field(lp_c_source *source, const char *name, const char *shape, const void *record);

typedef struct lp_c_array {
    const char *type;
    const char *shape; /* of one item */
    const void *items;
    size_t count;
} lp_c_array;

/* Defines `static const TYPE NAME[]`, unless it is empty. The name is a format. */
LP_PRINTF(3) void lp_write_c_array(lp_c_source *source, lp_c_array array, const char *name, ...);

/* A string literal that holds exactly these bytes, whatever they are. */
void lp_write_c_string(lp_c_source *source, const char *text);
