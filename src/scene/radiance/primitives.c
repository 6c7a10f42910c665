#include "scene/radiance/primitives.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static void advance(lp_primitive_reader *reader) {
    const char *at = reader->rest.start++;
    reader->line_breaks += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static bool skip_space(lp_primitive_reader *reader) {
    while (isspace((unsigned char)*reader->rest.start)) {
        advance(reader);
    }
    return reader->rest.start < reader->rest.end;
}

bool lp_has_primitive(lp_primitive_reader *reader) {
    while (skip_space(reader) && *reader->rest.start == '#') {
        reader->rest.start += strcspn(reader->rest.start, "\r\n");
    }
    reader->line = reader->line_breaks + 1;
    return reader->rest.start < reader->rest.end;
}

/* Null on failure. */
static const char *take_word(lp_primitive_reader *reader, const char *wanted) {
    if (!skip_space(reader)) {
        lp_set_error(reader->error, "the file ends before %s", wanted);
        return NULL;
    }
    const char quote = *reader->rest.start;
    const bool is_quoted = quote == '"' || quote == '\'';
    const char *word = reader->rest.start += is_quoted;
    while (*reader->rest.start &&
           (is_quoted ? *reader->rest.start != quote : !isspace((unsigned char)*reader->rest.start))) {
        advance(reader);
    }
    char *end = (char *)reader->rest.start;
    if (*end) {
        advance(reader);
        *end = 0;
    } else if (is_quoted) {
        lp_set_error(reader->error, "a quote is never closed");
        return NULL;
    }
    return word;
}

static bool refuse_word(lp_primitive_reader *reader, size_t line, const char *word, const char *wanted) {
    reader->line = line;
    return LP_FAIL(reader->error, "expected %s, not \"%.40s\"%s", wanted, word,
                   word[0] == '#'             ? "; a comment can stand only between primitives"
                   : strstr(word, "\xC2\xA0") ? "; retype its no-break space as a plain one"
                   : strchr(word, ',')        ? "; numbers have a decimal point, and white space between them"
                                              : "; check the counts before it");
}

static bool take_number(lp_primitive_reader *reader, const char *wanted, bool is_count, double *number) {
    skip_space(reader);
    const size_t line = reader->line_breaks + 1;
    const char *word = take_word(reader, wanted);
    return word && ((lp_parse_number((lp_span){word, word + strlen(word)}, number) &&
                     (!is_count || (*number >= 0 && *number == floor(*number)))) ||
                    refuse_word(reader, line, word, wanted));
}

static bool take_count(lp_primitive_reader *reader, const char *wanted, size_t *count) {
    double number;
    if (!take_number(reader, wanted, true, &number)) {
        return false;
    }
    if (2 * number > (double)(reader->rest.end - reader->rest.start) + 1) {
        return LP_FAIL(reader->error, "%s is %.15g, but the file ends before that many", wanted, number);
    }
    *count = (size_t)number;
    return true;
}

bool lp_read_primitive_head(lp_primitive_reader *reader) {
    lp_primitive *primitive = &reader->primitive;
    if (*reader->rest.start == '!') {
        const lp_span command = {reader->rest.start, reader->rest.start + strcspn(reader->rest.start, "\r\n")};
        return LP_FAIL(reader->error,
                       "\"%.*s\" is a command, and a scene never runs one; if you trust the file, expand it first "
                       "with: xform -e FILE > expanded.rad",
                       LP_QUOTE(command));
    }
    primitive->modifier = take_word(reader, "a modifier");
    primitive->type = primitive->modifier ? take_word(reader, "the primitive's type") : NULL;
    primitive->name = primitive->type ? take_word(reader, "the primitive's name") : NULL;
    return primitive->name != NULL;
}

static void *make_room(lp_primitive_reader *reader, void *items, size_t count, size_t size, size_t *room) {
    if (items && count <= *room) {
        return items;
    }
    *room = 2 * count;
    return lp_allocate(reader->arena, *room, size, reader->error);
}

bool lp_read_primitive_arguments(lp_primitive_reader *reader) {
    lp_primitive *primitive = &reader->primitive;
    if (strcmp(primitive->type, "alias") == 0) {
        primitive->original = take_word(reader, "the name that the alias copies");
        return primitive->original != NULL;
    }
    if (!take_count(reader, "the count of string arguments", &primitive->string_count)) {
        return false;
    }
    primitive->strings =
        make_room(reader, primitive->strings, primitive->string_count, sizeof(char *), &reader->string_room);
    bool is_read = primitive->strings != NULL;
    for (size_t i = 0; is_read && i < primitive->string_count; i++) {
        primitive->strings[i] = take_word(reader, "a string argument");
        is_read = primitive->strings[i] != NULL;
    }
    double integer_count;
    if (!is_read || !take_number(reader, "the count of integer arguments", true, &integer_count)) {
        return false;
    }
    if (integer_count != 0) {
        return LP_FAIL(reader->error, "the second count is of integer arguments and must be 0, not %.15g",
                       integer_count);
    }
    if (!take_count(reader, "the count of real arguments", &primitive->real_count)) {
        return false;
    }
    primitive->reals = make_room(reader, primitive->reals, primitive->real_count, sizeof(double), &reader->real_room);
    is_read = primitive->reals != NULL;
    for (size_t i = 0; is_read && i < primitive->real_count; i++) {
        is_read = take_number(reader, "a real argument", false, &primitive->reals[i]);
    }
    return is_read;
}
