/* The parsers under test. Each reads one file, and aborts if what it gives breaks a promise of its header. */
#pragma once

#include "base/file.h"

typedef struct fuzz_target {
    const char *name;      /* also its folder in seeds/, and its line in words.txt */
    const char *file_name; /* under which an input is saved */
    bool (*read)(lp_arena *arena, const char *path, lp_error *error);
} fuzz_target;

/* Exits, with the choices, if there is none. */
const fuzz_target *find_target(const char *name);

/* Whether the parser accepted the contents. */
bool run_target(const fuzz_target *target, const void *data, size_t size, lp_error *error);
