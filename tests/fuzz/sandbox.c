/* The linker sends the library's calls of each __wrap_ function here: see CMakeLists.txt. */
#include "fuzz/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sanitizer/asan_interface.h>

#include "base/file.h"

bool is_confined;
long allocations_to_failure;
static char folder[] = "/tmp/lightproof-fuzz-XXXXXX";

static void insist(bool holds, const char *what) {
    if (!holds) {
        perror(what);
        abort();
    }
}

static void for_each_file(const char *pattern, void (*act)(const char *path)) {
    glob_t found;
    insist(glob(pattern, 0, NULL, &found) == 0, pattern);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        act(found.gl_pathv[i]);
    }
    globfree(&found);
}

static void copy_in(const char *path) {
    lp_arena arena = {0};
    lp_bytes bytes;
    insist(lp_read_file(&arena, path, 1 << 20, &bytes, &(lp_error){0}), path);
    put_in_sandbox(strrchr(path, '/') + 1, bytes.data, bytes.size);
    lp_release_arena(&arena);
}

static void remove_file(const char *path) {
    unlink(path);
}

static void remove_folder(void) {
    char pattern[sizeof folder + 2];
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    for_each_file(pattern, remove_file);
    rmdir(folder);
}

const char *put_in_sandbox(const char *name, const void *data, size_t size) {
    static bool is_made;
    if (!is_made) {
        is_made = true;
        insist(mkdtemp(folder) && atexit(remove_folder) == 0 && unsetenv("RAYPATH") == 0, folder);
        for_each_file(SEEDS "/*/*", copy_in);
    }
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    /* Emptying it first would make some file systems write it to the disk each time. */
    const int file = open(path, O_WRONLY | O_CREAT, 0600);
    insist(file >= 0 && write(file, data, size) == (ssize_t)size && ftruncate(file, (off_t)size) == 0, path);
    close(file);
    return path;
}

/* The folder holds no links, so the text of a path tells where it leads. */
static bool is_hidden(const char *path) {
    const size_t length = sizeof folder - 1;
    if (!is_confined || (strncmp(path, folder, length) == 0 && path[length] == '/' && !strstr(path, "/.."))) {
        return false;
    }
    errno = ENOENT;
    return true;
}

/* Parsers only read. libFuzzer writes out the input that made one crash. */
FILE *__real_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode) {
    return mode[0] == 'r' && is_hidden(path) ? NULL : __real_fopen(path, mode);
}

int __real_stat(const char *path, struct stat *status);
int __wrap_stat(const char *path, struct stat *status) {
    return is_hidden(path) ? -1 : __real_stat(path, status);
}

int __real_access(const char *path, int mode);
int __wrap_access(const char *path, int mode) {
    return is_hidden(path) ? -1 : __real_access(path, mode);
}

int __real_scandir(const char *path, void *entries, void *filter, void *order);
int __wrap_scandir(const char *path, void *entries, void *filter, void *order) {
    return is_hidden(path) ? -1 : __real_scandir(path, entries, filter, order);
}

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size) {
    return is_confined && --allocations_to_failure == 0 ? NULL : __real_calloc(count, size);
}

/* An arena's block has up to 63 spare bytes at its end, in which AddressSanitizer would miss an overrun. */
void *__real_lp_allocate(lp_arena *arena, size_t count, size_t size, lp_error *error);
void *__wrap_lp_allocate(lp_arena *arena, size_t count, size_t size, lp_error *error) {
    char *block = __real_lp_allocate(arena, count, size, error);
    if (block) {
        ASAN_POISON_MEMORY_REGION(block + count * size, 64 - (size_t)(block - (char *)arena->newest));
    }
    return block;
}
