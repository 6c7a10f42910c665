/* cmocka, and what every test adds to it. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/arena.h"
#include "base/vector.h"

/* For memory that may live until the program ends. */
extern lp_arena test_arena;

/* Fails the test. Unlike cmocka's own, the analyser knows that it does not return. */
LP_PRINTF(3) _Noreturn void fail_at(const char *file, int line, const char *format, ...);

#define require(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))
#define assert_ok(call, error) require(call, "%s", (error).message)
#define assert_contains(text, part) require(strstr(text, part), "\"%s\" is not in \"%s\"", part, text)
#define assert_near(got, expected, tolerance) check_near(got, expected, tolerance, __FILE__, __LINE__)
#define assert_relative(got, expected, share) assert_near(got, expected, (share)*fabs((double)(expected)))
#define assert_vec3_near(got, x, y, z, tolerance)                                                                      \
    assert_near(lp_vec3_length(lp_vec3_subtract(got, (lp_vec3){x, y, z})), 0, tolerance)

void check_near(double got, double expected, double tolerance, const char *file, int line);

/* Paths in a folder that is removed when the program ends. */
const char *scratch_path(const char *name);
const char *write_scratch_bytes(const char *name, const void *data, size_t size);
const char *write_scratch(const char *name, const char *text);

/* An error whose warnings are collected, one to a line, in `warnings`, which this empties. */
extern char warnings[4096];
lp_error listening_error(void);

/* Uniform in [low, high), from a seeded state. */
double random_between(uint64_t *state, double low, double high);
lp_vec3 random_direction(uint64_t *state);

/* Defines a test that needs no cmocka state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)
