/* The names of numbered files, such as "shot_####.png" or "shot_%04d.png". */
#pragma once

#include "base/file.h"

enum {
    LP_LAST_FRAME = 999999999
};

typedef struct lp_numbering {
    const char *path;
    int start, end; /* of the place that the number takes */
    int digits;     /* the fewest, made up with zeros */
} lp_numbering;

/* Finds the last run of '#', "%d" or "%0Nd" in the file's own name, not its folder's. */
bool lp_find_numbering(const char *path, lp_numbering *numbering);

/* Null without memory. */
char *lp_numbered_path(lp_arena *arena, const lp_numbering *numbering, int number, lp_error *error);

/* The numbers of the files that exist, rising. Fails only without memory. */
bool lp_list_numbers(lp_arena *arena, const lp_numbering *numbering, int **numbers, size_t *count, lp_error *error);
