/* A scratch folder with a copy of every seed, which is all of the disk that a parser under test can see. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Returns the path, which lasts until the next call. */
const char *put_in_sandbox(const char *name, const void *data, size_t size);

/* While this is set, no file outside the folder exists. */
extern bool is_confined;

/* Counts down with each allocation, and the one that takes it to 0 fails. */
extern long allocations_to_failure;
