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

/* A structure of 32-bit integers: each # of the shape, such as "{{#, #}, #}", stands for the next one. */
void lp_write_c_record(lp_c_source *source, const char *shape, const void *record);

typedef struct lp_c_array {
    const char *type;
    const char *shape; /* of one item; a shape may have w for an unsigned 16-bit number, or b for a byte */
    const void *items;
    size_t count;
} lp_c_array;

/* Defines `static const TYPE NAME[]`, unless it is empty. The name is a format. */
LP_PRINTF(3) void lp_write_c_array(lp_c_source *source, lp_c_array array, const char *name, ...);

/* A string literal that holds exactly these bytes, whatever they are. */
void lp_write_c_string(lp_c_source *source, const char *text);
