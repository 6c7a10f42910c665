/* Small steps in reading and rewriting mesh files. */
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

static inline bool lp_take_token(lp_span *rest, lp_span *token) {
    return lp_take_word(rest, " \t", token);
}

/* In any letter case. */
static inline bool lp_is_keyword(lp_span word, const char *keyword) {
    return lp_length_of(word) == strlen(keyword) && strncasecmp(word.start, keyword, lp_length_of(word)) == 0;
}

/* Up to a # that starts a word. */
static inline lp_span lp_without_comment(lp_span line) {
    for (const char *at = line.start; (at = memchr(at, '#', (size_t)(line.end - at))); at++) {
        if (at == line.start || at[-1] == ' ' || at[-1] == '\t') {
            return (lp_span){line.start, at};
        }
    }
    return line;
}

/* The caller has made room. */
static inline void lp_append(lp_bytes *bytes, lp_span span) {
    memcpy(bytes->data + bytes->size, span.start, lp_length_of(span));
    bytes->size += lp_length_of(span);
}

static inline void lp_append_text(lp_bytes *bytes, const char *text) {
    lp_append(bytes, (lp_span){text, text + strlen(text)});
}

/* Exporters that follow their user's locale write decimal commas. */
static inline bool lp_parse_mesh_number(lp_span word, double *number) {
    const char *comma = memchr(word.start, ',', lp_length_of(word));
    char digits[64];
    if (!comma || lp_length_of(word) > sizeof digits) {
        return lp_parse_number(word, number);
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
