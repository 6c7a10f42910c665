/* The text of a Radiance scene file, one primitive at a time. */
#pragma once

#include "base/text.h"

typedef struct lp_primitive {
    const char *modifier, *type, *name;
    const char *original; /* what an alias copies; it has no arguments */
    size_t string_count, real_count;
    const char **strings;
    double *reals;
} lp_primitive;

/* Set the first three, and zero the rest. */
typedef struct lp_primitive_reader {
    lp_span rest; /* which is cut into words in place */
    lp_arena *arena;
    lp_error *error;
    size_t line_breaks;     /* before `rest` */
    size_t line;            /* on which the primitive starts, or its text goes wrong */
    lp_primitive primitive; /* its words last as long as the text, and its lists until the next is read */
    size_t string_room, real_room;
} lp_primitive_reader;

/* Skips white space and comments. False at the end. */
bool lp_has_primitive(lp_primitive_reader *reader);

/* The modifier, the type and the name; then all else. Errors leave the place to the caller. */
bool lp_read_primitive_head(lp_primitive_reader *reader);
bool lp_read_primitive_arguments(lp_primitive_reader *reader);
