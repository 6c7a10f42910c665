/* Whole files, read and replaced. Every error names the file. */
#pragma once

#include <string.h>

#include "base/arena.h"

typedef struct lp_bytes {
    char *data; /* when read from a file, followed by a 0 that `size` does not count */
    size_t size;
} lp_bytes;

/* The caller has made room. */
static inline void lp_append_bytes(lp_bytes *bytes, const void *data, size_t size) {
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

/* Refuses more than `limit` bytes. A null path reads standard input. */
bool lp_read_file(lp_arena *arena, const char *path, size_t limit, lp_bytes *bytes, lp_error *error);

/* Explains the errno value that an attempt to open the file gave, and gives false. */
bool lp_fail_to_open(const char *path, int cause, lp_error *error);

/* Whether lp_replace_files could write here. Changes nothing. */
bool lp_check_writable(const char *path, lp_error *error);

/* Writes every file beside its place and only then renames them, so a failure leaves the earlier ones as they were. */
bool lp_replace_files(size_t count, const char *const paths[], const lp_bytes contents[], lp_error *error);

/* Whether both name one existing file. */
bool lp_is_same_file(const char *path, const char *other_path);

/* The first of `paths` that is one of `others` under any name, or null. Any of those may be null. Fails only without
 * memory. */
bool lp_find_shared_file(const char *const paths[], size_t count, const char *const others[], size_t other_count,
                         const char **shared, lp_error *error);

/* Where `name` is when the file at `referrer` names it. Backslashes count as slashes. Null without memory. */
char *lp_path_beside(lp_arena *arena, const char *referrer, const char *name, lp_error *error);

/* From the last dot of the file's name, or "". */
const char *lp_path_extension(const char *path);
