#include "cli/shell.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "analysis/json.h"

static bool is_printable(const char *word) {
    for (int length; *word; word += length) {
        const bool is_line_break = strncmp(word, "\xE2\x80\xA8", 3) == 0 || strncmp(word, "\xE2\x80\xA9", 3) == 0;
        if (!(length = lp_utf8_length(word)) || iscntrl((unsigned char)*word) || is_line_break) {
            return false;
        }
    }
    return true;
}

/* Returns the end of what it wrote: at most four bytes for each, and three more. */
static char *quote_word(const char *word, char *end) {
    bool is_plain = *word != 0;
    for (const char *at = word; *at; at++) {
        is_plain &= isalnum((unsigned char)*at) || strchr("_-+=.,/:@%", *at);
    }
    if (is_plain) {
        return stpcpy(end, word);
    }
    const bool needs_escapes = !is_printable(word);
    end = stpcpy(end, needs_escapes ? "$'" : "'");
    for (const unsigned char *at = (const unsigned char *)word; *at; at++) {
        if (needs_escapes && (!isprint(*at) || *at == '\'' || *at == '\\')) {
            end += sprintf(end, "\\%03o", *at);
        } else {
            end = *at == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, at, 1);
        }
    }
    return stpcpy(end, "'");
}

char *lp_quote_words(lp_arena *arena, const char *const words[], lp_error *error) {
    size_t room = 1;
    for (size_t i = 0; words[i]; i++) {
        room += 4 * strlen(words[i]) + 4;
    }
    char *line = LP_NEW(arena, char, room, error);
    char *end = line;
    for (size_t i = 0; line && words[i]; i++) {
        end = quote_word(words[i], stpcpy(end, i ? " " : ""));
    }
    return line;
}
