#include "scene/json/document.h"

#include <ctype.h>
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

static const char *explain_fault(lp_span text, const char *at) {
    const char before = letter_before(text, at);
    const bool follows_value = before && !is_one_of(before, "{[,:");
    if (at == text.end) {
        return before ? "the text ends early; a closing bracket is missing" : "the file is empty; it needs at least {}";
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
        return "brackets are nested too deeply";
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
    document->root = cJSON_ParseWithOpts(text.start, &stop, false);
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

bool lp_read_json(const char *path, size_t size_limit, lp_json *document, lp_error *error) {
    *document = (lp_json){.path = path, .error = error};
    lp_arena arena = {0};
    lp_span text;
    const bool read = lp_read_text(&arena, path, size_limit, &text, error) && parse(document, text);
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
