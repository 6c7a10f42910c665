#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

bool lp_read_text(lp_arena *arena, const char *path, size_t limit, lp_span *text, lp_error *error) {
    lp_bytes bytes;
    if (!lp_read_file(arena, path, limit, &bytes, error)) {
        return false;
    }
    if (strlen(bytes.data) != bytes.size) {
        return LP_FAIL(error, "%s: holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text",
                       path ? path : "standard input");
    }
    *text = (lp_span){bytes.data + (strncmp(bytes.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), bytes.data + bytes.size};
    return true;
}

/* A stretch at a time, or in a file without LF each line would be a search to its end. */
static const char *find_line_end(lp_span text) {
    while (text.start < text.end) {
        const size_t stretch = text.end - text.start < 256 ? (size_t)(text.end - text.start) : 256;
        const char *feed = memchr(text.start, '\n', stretch);
        const char *carriage_return = memchr(text.start, '\r', feed ? (size_t)(feed - text.start) : stretch);
        if (feed || carriage_return) {
            return carriage_return ? carriage_return : feed;
        }
        text.start += stretch;
    }
    return text.end;
}

bool lp_take_line(lp_span *rest, lp_span *line) {
    const char *end = find_line_end(*rest);
    *line = (lp_span){rest->start, end};
    if (end < rest->end) {
        end += end + 1 < rest->end && end[0] == '\r' && end[1] == '\n' ? 2 : 1;
    }
    rest->start = end;
    return line->start < rest->end;
}

bool lp_take_word(lp_span *rest, const char *separators, lp_span *word) {
    while (rest->start < rest->end && strchr(separators, *rest->start)) {
        rest->start++;
    }
    word->start = rest->start;
    while (rest->start < rest->end && !strchr(separators, *rest->start)) {
        rest->start++;
    }
    word->end = rest->start;
    return word->start < word->end;
}

lp_span lp_trim(lp_span span) {
    while (span.start < span.end && isspace((unsigned char)span.start[0])) {
        span.start++;
    }
    while (span.start < span.end && isspace((unsigned char)span.end[-1])) {
        span.end--;
    }
    return span;
}

enum {
    LONGEST_WORD = 64
};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t count_edits(const char *from, size_t from_length, const char *to, size_t to_length) {
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= from_length; i++) {
        for (size_t j = 0; j <= to_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            const size_t change = strncasecmp(&from[i - 1], &to[j - 1], 1) != 0;
            edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1, edits[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    return edits[from_length][to_length];
}

const char *lp_closest_word(const char *word, const char *const candidates[], size_t count) {
    const size_t length = strnlen(word, LONGEST_WORD);
    const char *closest = NULL;
    size_t fewest = 1 + (length + 1) / 3;
    for (size_t i = 0; i < count; i++) {
        size_t edits = count_edits(word, length, candidates[i], strnlen(candidates[i], LONGEST_WORD));
        /* A shortened or lengthened word, such as "pos" or "rectangle". */
        const size_t shared = least(length, strlen(candidates[i]));
        if (shared >= 3 && strncasecmp(word, candidates[i], shared) == 0) {
            edits = least(edits, 1);
        }
        if (edits < fewest) {
            fewest = edits;
            closest = candidates[i];
        }
    }
    return closest;
}

bool lp_fail_unknown(lp_error *error, const char *kind, const char *word, const char *const choices[], size_t count) {
    const char *closest = lp_closest_word(word, choices, count);
    if (closest) {
        return LP_FAIL(error, "unknown %s \"%.80s\"; did you mean \"%s\"?", kind, word, closest);
    }
    char list[400] = "";
    size_t used = 0;
    for (size_t i = 0; i < count && used < sizeof list; i++) {
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "; choose from ", choices[i]);
    }
    return LP_FAIL(error, "unknown %s \"%.80s\"%s%s", kind, word, list, used >= sizeof list ? "..." : "");
}

bool lp_choose_word(const char *kind, const char *word, const char *const choices[], size_t count, int *index,
                    lp_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(word, choices[i]) == 0) {
            *index = (int)i;
            return true;
        }
    }
    return lp_fail_unknown(error, kind, word, choices, count);
}
