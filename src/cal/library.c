/* Names, and the files that define them. */
#include "cal/library.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cal/evaluator.h"

enum {
    BUCKET_COUNT = 1 << 16,
    LARGEST_FILE = 8 << 20,                /* bytes */
    FOLDING_STEPS = LP_CAL_MOST_STEPS / 5, /* for all files together; the rest is computed when it is used */
    MOST_SUGGESTIONS = 2048
};

static lp_span whole(const char *text) {
    return (lp_span){text, text + strlen(text)};
}

/* FNV-1a. */
static lp_cal_symbol **bucket_of(const lp_cal_library *library, lp_span name) {
    uint32_t hash = 2166136261U;
    for (const char *letter = name.start; letter < name.end; letter++) {
        hash = (hash ^ (unsigned char)*letter) * 16777619U;
    }
    return &library->buckets[(hash ^ hash >> 16) % BUCKET_COUNT];
}

lp_cal_symbol *lp_cal_find_symbol(const lp_cal_library *library, const lp_cal_scope *scope, lp_span name) {
    const size_t length = (size_t)(name.end - name.start);
    lp_cal_symbol *symbol = *bucket_of(library, name);
    while (symbol &&
           (symbol->scope != scope || strncmp(symbol->name, name.start, length) != 0 || symbol->name[length])) {
        symbol = symbol->next_in_bucket;
    }
    return symbol;
}

lp_cal_symbol *lp_cal_find_or_add_symbol(lp_cal_library *library, const lp_cal_scope *scope, lp_span name,
                                         lp_error *error) {
    const size_t length = (size_t)(name.end - name.start);
    lp_cal_symbol *symbol = lp_cal_find_symbol(library, scope, name);
    if (!symbol && (symbol = lp_allocate(library->arena, 1, sizeof *symbol + length + 1, error))) {
        lp_cal_symbol **bucket = bucket_of(library, name);
        memcpy(symbol->name, name.start, length);
        symbol->scope = scope;
        symbol->next_in_bucket = *bucket;
        *bucket = symbol;
    }
    return symbol;
}

const char *lp_cal_closest_name(const lp_cal_library *library, const lp_cal_symbol *symbol) {
    const char *names[MOST_SUGGESTIONS];
    size_t count = 0;
    for (size_t i = 0; i < BUCKET_COUNT; i++) {
        for (const lp_cal_symbol *other = library->buckets[i]; other; other = other->next_in_bucket) {
            if (count < MOST_SUGGESTIONS && other->meaning != LP_CAL_UNDEFINED &&
                (other->scope ? other->scope == symbol->scope : !strchr(other->name, '`'))) {
                names[count++] = other->name;
            }
        }
    }
    /* Any short name is close to one of the prelude's. */
    const char *closest = lp_closest_word(symbol->name, names, count);
    return closest && (strlen(symbol->name) > 4 || strcasecmp(closest, symbol->name) == 0) ? closest : NULL;
}

const lp_cal_source *lp_cal_add_source(lp_cal_library *library, const char *name, lp_span text, bool is_expression,
                                       lp_error *error) {
    const size_t length = (size_t)(text.end - text.start);
    lp_cal_source *source = LP_NEW(library->arena, lp_cal_source, 1, error);
    char *copy = LP_NEW(library->arena, char, length + 1, error);
    if (!source || !copy || !(name = lp_format(library->arena, error, "%s", name))) {
        return NULL;
    }
    memcpy(copy, text.start, length);
    *source = (lp_cal_source){name, {copy, copy + length}, is_expression, library->sources};
    return library->sources = source;
}

lp_cal_library *lp_cal_new_library(lp_arena *arena, lp_error *error) {
    lp_cal_library *library = LP_NEW(arena, lp_cal_library, 1, error);
    if (!library || !(library->buckets = LP_NEW(arena, lp_cal_symbol *, BUCKET_COUNT, error))) {
        return NULL;
    }
    library->arena = arena;
    library->bare_scope.library = library;
    library->folding_steps = FOLDING_STEPS;
    for (lp_cal_operation operation = 0; operation < LP_CAL_OPERATION_COUNT; operation++) {
        if (LP_CAL_FACTS[operation].name) {
            lp_cal_symbol *symbol =
                lp_cal_find_or_add_symbol(library, NULL, whole(LP_CAL_FACTS[operation].name), error);
            if (!symbol) {
                return NULL;
            }
            symbol->meaning = LP_CAL_BUILT_IN;
            symbol->operation = operation;
            symbol->is_from_ray = operation == LP_CAL_ARG;
            symbol->is_constant = !symbol->is_from_ray;
        }
    }
    return lp_cal_parse_definitions(library, NULL, whole(LP_CAL_PRELUDE), error) ? library : NULL;
}

bool lp_cal_read_file(lp_cal_scope *scope, const char *path, lp_error *error) {
    lp_arena scratch = {0};
    lp_span text;
    const lp_cal_source *source = lp_read_text(&scratch, path, LARGEST_FILE, &text, error)
                                      ? lp_cal_add_source(scope->library, path, text, false, error)
                                      : NULL;
    lp_release_arena(&scratch);
    return source && lp_cal_parse_definitions(scope->library, scope, source->text, error);
}

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

const char *lp_cal_find_file(lp_arena *arena, const char *name, const char *referrer, lp_error *error) {
    const char *search_path = getenv("RAYPATH");
    lp_span rest = whole(search_path ? search_path : "");
    const char *path = lp_path_beside(arena, referrer, name, error);
    for (lp_span folder; path && !is_file(path);) {
        if (!lp_take_word(&rest, ":", &folder)) {
            lp_set_error(error, "cannot find %s %s%s, %s%s", name, *referrer ? "beside " : "in this folder", referrer,
                         search_path ? "nor along RAYPATH, which is " : "and RAYPATH is not set",
                         search_path ? search_path : "");
            return NULL;
        }
        path = lp_format(arena, error, "%.*s/", (int)(folder.end - folder.start), folder.start);
        path = path ? lp_path_beside(arena, path, name, error) : NULL;
    }
    return path;
}

lp_cal_scope *lp_cal_open(lp_cal_library *library, const char *name, const char *referrer, lp_error *error) {
    if (strcmp(name, ".") == 0 || strcmp(name, "rayinit.cal") == 0) {
        return &library->bare_scope;
    }
    const char *path = lp_cal_find_file(library->arena, name, referrer, error);
    if (!path) {
        return NULL;
    }
    lp_cal_scope *scope = library->scopes;
    while (scope && strcmp(scope->path, path) != 0) {
        scope = scope->previous;
    }
    if (!scope && (scope = LP_NEW(library->arena, lp_cal_scope, 1, error))) {
        *scope = (lp_cal_scope){.library = library, .path = path, .previous = library->scopes};
        if (!lp_cal_read_file(scope, path, error)) {
            return NULL;
        }
        library->scopes = scope;
    }
    return scope;
}

const char *lp_cal_path(const lp_cal_scope *scope) {
    return scope->path;
}
