#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

lp_arena test_arena;
char warnings[4096];
static char scratch_folder[] = "/tmp/lightproof-test-XXXXXX";

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double got, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(got - expected) <= tolerance)) {
        fail_at(file, line, "got %.9g, expected %.9g within %.3g", got, expected, tolerance);
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    static bool made;
    if (!made) {
        require(mkdtemp(scratch_folder), "cannot make a scratch folder");
        atexit(remove_scratch);
        made = true;
    }
    lp_error error = {0};
    const char *path = lp_format(&test_arena, &error, "%s/%s", scratch_folder, name);
    assert_ok(path, error);
    return path;
}

const char *write_scratch_bytes(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *stream = fopen(path, "wb");
    require(stream && fwrite(data, 1, size, stream) == size && fclose(stream) == 0, "cannot write %s", path);
    return path;
}

const char *write_scratch(const char *name, const char *text) {
    return write_scratch_bytes(name, text, strlen(text));
}

static void collect_warning(void *context, const char *message) {
    (void)context;
    const size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

lp_error listening_error(void) {
    warnings[0] = 0;
    return (lp_error){.warn = collect_warning};
}

double random_between(uint64_t *state, double low, double high) {
    /* SplitMix64 (Steele, Lea and Flood). */
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return low + (high - low) * (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

lp_vec3 random_direction(uint64_t *state) {
    const double height = random_between(state, -1, 1);
    const double turn = random_between(state, 0, 2 * LP_PI);
    const double radius = sqrt(1 - height * height);
    return (lp_vec3){radius * cos(turn), radius * sin(turn), height};
}
