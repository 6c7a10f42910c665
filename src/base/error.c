#include "base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

/* Messages quote users' files, whose control characters must not reach a terminal. */
static void format_message(lp_error *error, const char *format, va_list arguments) {
    vsnprintf(error->message, sizeof error->message, format, arguments);
    for (char *letter = error->message; *letter; letter++) {
        if (iscntrl((unsigned char)*letter)) {
            *letter = '?';
        }
    }
}

void lp_set_error(lp_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_message(error, format, arguments);
    va_end(arguments);
}

void lp_prefix_error(lp_error *error, const char *format, ...) {
    const lp_error cause = *error;
    lp_error place;
    va_list arguments;
    va_start(arguments, format);
    format_message(&place, format, arguments);
    va_end(arguments);
    lp_set_error(error, "%s: %s", place.message, cause.message);
}

void lp_warn(lp_error *error, const char *format, ...) {
    lp_error warning;
    va_list arguments;
    va_start(arguments, format);
    format_message(&warning, format, arguments);
    va_end(arguments);
    if (error->warn) {
        error->warn(error->context, warning.message);
    }
}
