#include "scene/json/document.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool is_one_of(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

/* The last character before `at` that is not white space, or 0. */
static char letter_before(lp_span text, const char *at) {
    const lp_span before = lp_trim((lp_span){text.start, at});
    return (char)(before.start < before.end ? before.end[-1] : 0);
}

/* Where a key should start and does not, cJSON reports the character after the faulty one. */
static const char *find_fault(lp_span text, const char *reported) {
    if (reported == text.start || isspace((unsigned char)reported[-1]) || is_one_of(reported[-1], "\"[{0123456789")) {
        return reported;
    }
    const char before = letter_before(text, reported - 1);
    return before == ',' || (before == '{' && reported[-1] != '}') ? reported - 1 : reported;
}

/* As in "scale": 0,25, where cJSON takes the 2 for the start of a key. */
static bool follows_decimal_comma(lp_span text, const char *at) {
    if (at - text.start < 3 || !isdigit((unsigned char)at[-1]) || at[-2] != ',') {
        return false;
    }
    const char *number = at - 2;
    while (number > text.start && is_one_of(number[-1], "-0123456789")) {
        number--;
    }
    return number < at - 2 && letter_before(text, number) == ':';
}

static const char *explain_fault(lp_span text, const char *at) {
    const char before = letter_before(text, at);
    const bool follows_value = before && !is_one_of(before, "{[,:");
    if (at == text.end) {
        return before ? "the text ends early; a closing bracket is missing" : "the file is empty; it needs at least {}";
    }
    if (follows_decimal_comma(text, at)) {
        return "a number has a decimal point, not a comma";
    }
    if (*at == '\\') {
        return "a backslash must be doubled; in a path, / does as well";
    }
    if (is_one_of(*at, "/#")) {
        return "JSON has no comments; remove this one";
    }
    if (*at == '\'') {
        return "JSON needs double quotes, not single ones";
    }
    if ((unsigned char)*at > 127) {
        return "this character is not plain ASCII; retype any curly quote, dash or special space";
    }
    if (is_one_of(*at, "}]")) {
        return before == ','   ? "the comma before this bracket must go"
               : before == ':' ? "a value is missing"
                               : "this bracket does not match the one that is open, or a key has no value";
    }
    if (*at == ',') {
        return follows_value ? "a colon and a value are missing" : "a value is missing, or this comma is one too many";
    }
    if (before == '"' && at[-1] == '"' && isalpha((unsigned char)*at)) {
        return "a closing quote is missing, in this text or the one before";
    }
    if (follows_value) {
        return before == '"' ? "a comma or a colon is missing before this"
               : *at == ':'  ? "a colon belongs only after a key"
               : isspace((unsigned char)at[-1]) || is_one_of(*at, "\"{[")
                   ? "a comma is missing before this"
                   : "expected a comma or a closing bracket; a number takes no unit or arithmetic";
    }
    if (is_one_of(*at, ".+-") || strncmp(at, "NaN", 3) == 0 || strncmp(at, "Infinity", 8) == 0) {
        return "write numbers as in 0.5, -2 and 1e3; they must be finite";
    }
    if (is_one_of(*at, "{[")) {
        return "brackets are nested too deeply, past the limit of 1000";
    }
    return before ? "keys and text need double quotes; the only bare words are true and false"
                  : "this is not JSON, which starts with {";
}

static bool fail_in_text(const lp_json *document, lp_span text, const char *at, const char *cause) {
    size_t line = 1;
    size_t column = 1;
    for (const char *letter = text.start; letter < at; letter++) {
        if (*letter == '\n' || (*letter == '\r' && letter[1] != '\n')) {
            line++;
            column = 1;
        } else {
            column += (*letter & 0xC0) != 0x80; /* the later bytes of a UTF-8 character take no room */
        }
    }
    return LP_FAIL(document->error, "%s:%zu:%zu: %s", document->path, line, column, cause);
}

static bool parse(lp_json *document, lp_span text) {
    const char *stop = text.start;
    errno = 0;
    document->root = cJSON_ParseWithOpts(text.start, &stop, false);
    if (!document->root && errno == ENOMEM) {
        return LP_FAIL(document->error, "%s: out of memory", document->path);
    }
    if (!document->root) {
        const char *at = find_fault(text, stop);
        return fail_in_text(document, text, at, explain_fault(text, at));
    }
    const lp_span rest = lp_trim((lp_span){stop, text.end});
    return rest.start == rest.end ||
           fail_in_text(document, text, rest.start,
                        is_one_of(*rest.start, "/#") ? explain_fault(text, rest.start)
                                                     : "text after the end; one pair of { } must enclose it all");
}

/* From an opening quote to the closing one, or to the end. */
static const char *skip_text(const char *at) {
    for (at++; *at && *at != '"'; at++) {
        at += at[0] == '\\' && at[1];
    }
    return at;
}

static bool check_list(const lp_json *document, const char *key, size_t count, const lp_list_limit *limits) {
    for (; limits->key; limits++) {
        const size_t length = strlen(limits->key);
        if (count > limits->most && strncmp(key, limits->key, length) == 0 && key[length] == '"') {
            return LP_FAIL(document->error, "%s: %s: there are %zu; the limit is %zu", document->path, limits->key,
                           count, limits->most);
        }
    }
    return true;
}

/* Counts in the text, since to parse a list that long takes seconds and gigabytes. Bad syntax is left to the parser. */
static bool check_lists(const lp_json *document, const char *at, const lp_list_limit *limits) {
    const char *key = "";
    size_t commas = 0;
    for (ptrdiff_t depth = 0; *at; at += *at != 0) {
        if (*at == '"') {
            key = depth == 1 ? at + 1 : key;
            at = skip_text(at);
        } else if (*at == '[' || *at == '{') {
            commas = ++depth == 2 ? 0 : commas;
        } else if (*at == ',') {
            commas += depth == 2;
        } else if ((*at == ']' || *at == '}') && depth-- == 2 && !check_list(document, key, commas + 1, limits)) {
            return false;
        }
    }
    return true;
}

bool lp_read_json(const char *path, size_t size_limit, const lp_list_limit *list_limits, lp_json *document,
                  lp_error *error) {
    *document = (lp_json){.path = path, .error = error};
    lp_arena arena = {0};
    lp_span text;
    const bool read = lp_read_text(&arena, path, size_limit, &text, error) &&
                      check_lists(document, text.start, list_limits) && parse(document, text);
    lp_release_arena(&arena);
    return read;
}

enum {
    PLACE_SIZE = 400
};

/* Whether `value` is within `parent`. If so, the steps to it are now at the front of `place`. */
static bool find_place(const cJSON *parent, const cJSON *value, char place[PLACE_SIZE]) {
    size_t index = 0;
    for (const cJSON *child = parent->child; child; child = child->next, index++) {
        if (child == value || find_place(child, value, place)) {
            char rest[PLACE_SIZE];
            memcpy(rest, place, PLACE_SIZE);
            if (child->string) {
                snprintf(place, PLACE_SIZE, ".%.80s%.300s", child->string, rest);
            } else {
                snprintf(place, PLACE_SIZE, "[%zu]%.300s", index, rest);
            }
            return true;
        }
    }
    return false;
}

void lp_place_error(const lp_json *document, const cJSON *value) {
    char place[PLACE_SIZE] = "";
    if (find_place(document->root, value, place)) {
        lp_prefix_error(document->error, "%s", place + (place[0] == '.'));
    }
    if (document->path) {
        lp_prefix_error(document->error, "%s", document->path);
    }
}
