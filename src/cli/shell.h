/* Words as a shell must be given them. */
#pragma once

#include "base/arena.h"

/* Joins words, up to a null, with spaces. What a terminal would not show as it is takes bash's $'...'. Null without
 * memory. */
char *lp_quote_words(lp_arena *arena, const char *const words[], lp_error *error);
