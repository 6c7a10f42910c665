/* What every reader of text needs. Nothing here depends on the locale, which the program never sets. */
#pragma once

#include "base/file.h"

/* Part of a longer text, not terminated: print it with "%.*s" and LP_QUOTE. */
typedef struct lp_span {
    const char *start;
    const char *end;
} lp_span;

/* Cut short, since a binary file may be a single word. */
#define LP_QUOTE(span) (int)((span).end - (span).start < 40 ? (span).end - (span).start : 40), (span).start

/* lp_read_file without a UTF-8 byte-order mark. Refuses what is not 8-bit text, such as UTF-16. */
bool lp_read_text(lp_arena *arena, const char *path, size_t limit, lp_span *text, lp_error *error);

/* Moves the next line, which ends in LF, CRLF, CR or nothing, from `rest` to `line`. False at the end. */
bool lp_take_line(lp_span *rest, lp_span *line);

/* Skips any of `separators`, then moves all up to the next one from `rest` to `word`. False if nothing is left. */
bool lp_take_word(lp_span *rest, const char *separators, lp_span *word);

/* Without white space at either end. */
lp_span lp_trim(lp_span span);

/* Whether the whole span is one finite decimal number. */
bool lp_parse_number(lp_span span, double *number);

enum {
    LP_LONGEST_NUMBER = 32 /* bytes */
};

/* Writes what "%.*g" would, for 1 to 17 digits, and returns its end. No zero need follow. */
char *lp_print_number(char *text, double number, int most_digits);

/* The candidate that `word` is likely a misspelling of, or null. */
const char *lp_closest_word(const char *word, const char *const candidates[], size_t count);

/* Fails with `unknown KIND "word"; did you mean "other"?`, or with the choices if none is close. */
bool lp_fail_unknown(lp_error *error, const char *kind, const char *word, const char *const choices[], size_t count);

/* Finds `word` among the choices, or fails as lp_fail_unknown does. */
bool lp_choose_word(const char *kind, const char *word, const char *const choices[], size_t count, int *index,
                    lp_error *error);
