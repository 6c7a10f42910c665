/* One table of options, from which come the parsing, the help, the man page and the completion. */
#pragma once

#include "cli/command.h"

typedef enum lp_value_kind {
    LP_TAKES_NOTHING,
    LP_TAKES_WHOLE_NUMBER,
    LP_TAKES_NUMBER,
    LP_TAKES_NUMBER_OR_WORD, /* its one word stands for -1 */
    LP_TAKES_WORD,
    LP_TAKES_BACKEND,
    LP_TAKES_BOUNCES,
    LP_TAKES_SIZE,
    LP_TAKES_RANGE,
    LP_TAKES_INTERVAL,
    LP_TAKES_LIMIT,
    LP_TAKES_NAME,
    LP_TAKES_PATH,
    LP_TAKES_CAL_TEXT,
    LP_TAKES_OUTPUT
} lp_value_kind;

typedef struct lp_option {
    const char *name;
    char letter; /* or 0 */
    unsigned group;
    const char *placeholder; /* empty if it takes no value */
    const char *help;
    lp_value_kind kind;
    size_t offset; /* in lp_arguments */
    double least, most;
    const char *const *words;
    size_t word_count;
} lp_option;

enum {
    LP_MOST_OPTIONS = 128
};

/* The command's first option after null, and null after its last. */
const lp_option *lp_next_option(const lp_command *command, const lp_option *previous);
