/* Small steps in reading mesh files. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

static inline size_t lp_length_of(lp_span span) {
    return (size_t)(span.end - span.start);
}

static inline lp_span lp_without_byte_order_mark(lp_bytes bytes) {
    return (lp_span){bytes.data + (strncmp(bytes.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), bytes.data + bytes.size};
}

/* Spaces, tabs and all other control characters. */
static inline bool lp_is_blank(char letter) {
    return (unsigned char)letter <= ' ';
}

/* False if nothing else is left. */
static inline bool lp_skip_blanks(lp_span *rest) {
    while (rest->start < rest->end && lp_is_blank(*rest->start)) {
        rest->start++;
    }
    return rest->start < rest->end;
}

static inline bool lp_take_token(lp_span *rest, lp_span *token) {
    lp_skip_blanks(rest);
    const char *end = rest->start;
    while (end < rest->end && !lp_is_blank(*end)) {
        end++;
    }
    *token = (lp_span){rest->start, end};
    rest->start = end;
    return token->start < end;
}

/* In any letter case. */
static inline bool lp_is_keyword(lp_span word, const char *keyword) {
    const size_t length = strlen(keyword);
    return lp_length_of(word) == length &&
           (memcmp(word.start, keyword, length) == 0 ||
            ((*word.start | ' ') == (*keyword | ' ') && strncasecmp(word.start, keyword, length) == 0));
}

/* Unknown keywords are skipped, and text that was pasted from a web page would lose lines that way. */
static inline bool lp_check_keyword(lp_span word, lp_error *error) {
    return lp_length_of(word) == 0 || *word.start == '#' || !memmem(word.start, lp_length_of(word), "\xC2\xA0", 2) ||
           LP_FAIL(error, "\"%.*s\" holds a no-break space; retype it as a plain one", LP_QUOTE(word));
}

/* Counts from 1. */
static inline size_t lp_line_number(lp_span text, const char *place) {
    size_t number = 0;
    for (lp_span line; text.start <= place && lp_take_line(&text, &line);) {
        number++;
    }
    return number;
}

/* Up to a # that starts a word. */
static inline lp_span lp_without_comment(lp_span line) {
    for (const char *at = line.start; (at = memchr(at, '#', (size_t)(line.end - at))); at++) {
        if (at == line.start || lp_is_blank(at[-1])) {
            return (lp_span){line.start, at};
        }
    }
    return line;
}

/* Exporters that follow their user's locale write decimal commas. */
static inline bool lp_parse_mesh_number(lp_span word, double *number) {
    if (lp_parse_number(word, number)) {
        return true;
    }
    const char *comma = memchr(word.start, ',', lp_length_of(word));
    char digits[64];
    if (!comma || lp_length_of(word) > sizeof digits) {
        return false;
    }
    memcpy(digits, word.start, lp_length_of(word));
    digits[comma - word.start] = '.';
    return lp_parse_number((lp_span){digits, digits + lp_length_of(word)}, number);
}

/* What follows `usemtl` or `newmtl`. 3ds Max writes names such as "Material #25", so a comment needs a space after its
 * #. */
static inline lp_span lp_material_name(lp_span line) {
    const char *comment = memmem(line.start, lp_length_of(line), " # ", 3);
    return lp_trim((lp_span){line.start, comment ? comment : line.end});
}

static inline uint32_t lp_little_endian_at(const char *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}
