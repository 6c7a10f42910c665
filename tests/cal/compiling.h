/* Compiles one primitive's request against a file of definitions. */
#pragma once

#include "cal/cal.h"
#include "support/support.h"

typedef struct compiled {
    lp_cal_library *library;
    const lp_cal_program *program; /* null if it was refused */
    lp_error error;
} compiled;

static inline compiled try_to_compile(const char *definitions, lp_cal_request request) {
    compiled result = {.error = listening_error()};
    result.library = lp_cal_new_library(&test_arena, &result.error);
    assert_ok(result.library, result.error);
    lp_cal_scope *scope =
        lp_cal_open(result.library, "test.cal", write_scratch("test.cal", definitions), &result.error);
    request.place = "scene.rad: line 3";
    result.program = scope ? lp_cal_compile(scope, &request, &result.error) : NULL;
    return result;
}

static inline compiled compile_request(const char *definitions, lp_cal_request request) {
    const compiled result = try_to_compile(definitions, request);
    assert_ok(result.program, result.error);
    return result;
}

static inline compiled compile(const char *definitions, const char *expression) {
    return compile_request(definitions, (lp_cal_request){.texts = {expression}});
}

/* `start`, then `middle` so many times, then `end`. */
static inline const char *repeated(const char *start, const char *middle, size_t times, const char *end) {
    lp_error error = {0};
    char *text = LP_NEW(&test_arena, char, strlen(start) + times * strlen(middle) + strlen(end) + 1, &error);
    assert_ok(text, error);
    char *next = stpcpy(text, start);
    for (size_t i = 0; i < times; i++) {
        next = stpcpy(next, middle);
    }
    stpcpy(next, end);
    return text;
}
