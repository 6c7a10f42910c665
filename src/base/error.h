/* How the library tells its caller what went wrong. It never prints and never exits. */
#pragma once

#include <stdbool.h>

#define LP_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Zero it, and set `warn` to hear of what is odd but not fatal. */
typedef struct lp_error {
    char message[2048]; /* "file: place: cause; fix", without a final full stop */
    void (*warn)(void *context, const char *message);
    void *context;
} lp_error;

LP_PRINTF(2) void lp_set_error(lp_error *error, const char *format, ...);
LP_PRINTF(2) void lp_prefix_error(lp_error *error, const char *format, ...);
LP_PRINTF(2) void lp_warn(lp_error *error, const char *format, ...);

/* `return LP_FAIL(error, "cause")` states a failure; `return LP_FAIL_IN(error, "place")` puts "place: " before it. */
#define LP_FAIL(...) (lp_set_error(__VA_ARGS__), false)
#define LP_FAIL_IN(...) (lp_prefix_error(__VA_ARGS__), false)
