#include "base/numbering.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>

static int find_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

bool lp_find_numbering(const char *path, lp_numbering *numbering) {
    *numbering = (lp_numbering){.path = path};
    for (int i = find_name(path); path[i]; i++) {
        const char *at = &path[i];
        if (at[0] == '#' && i >= numbering->end) {
            const int length = (int)strspn(at, "#");
            *numbering = (lp_numbering){path, i, i + length, length};
        } else if (strncmp(at, "%d", 2) == 0) {
            *numbering = (lp_numbering){path, i, i + 2, 1};
        } else if (strncmp(at, "%0", 2) == 0 && isdigit((unsigned char)at[2]) && at[3] == 'd') {
            *numbering = (lp_numbering){path, i, i + 4, at[2] - '0'};
        }
    }
    return numbering->end > 0;
}

char *lp_numbered_path(lp_arena *arena, const lp_numbering *numbering, int number, lp_error *error) {
    return lp_format(arena, error, "%.*s%0*d%s", numbering->start, numbering->path, numbering->digits, number,
                     numbering->path + numbering->end);
}

/* The number that gives just this name, or -1. */
static int read_number(const lp_numbering *numbering, const char *name) {
    const char *stem = numbering->path + find_name(numbering->path);
    const size_t before = (size_t)(numbering->path + numbering->start - stem);
    const char *tail = numbering->path + numbering->end;
    const int length = (int)strlen(name) - (int)before - (int)strlen(tail);
    if (length < 1 || length < numbering->digits || strncmp(name, stem, before) != 0 ||
        strcmp(name + before + length, tail) != 0 ||
        (length > numbering->digits && length > 1 && name[before] == '0')) {
        return -1;
    }
    int number = 0;
    for (const char *digit = name + before; digit < name + before + length; digit++) {
        if (!isdigit((unsigned char)*digit) || number > LP_LAST_FRAME / 10) {
            return -1;
        }
        number = 10 * number + (*digit - '0');
    }
    return number;
}

static int compare_numbers(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

bool lp_list_numbers(lp_arena *arena, const lp_numbering *numbering, int **numbers, size_t *count, lp_error *error) {
    const char *folder = lp_format(arena, error, "%.*s.", find_name(numbering->path), numbering->path);
    struct dirent **entries = NULL;
    const int entry_count = folder ? scandir(folder, &entries, NULL, NULL) : 0;
    *numbers = folder ? LP_NEW(arena, int, entry_count > 0 ? (size_t)entry_count : 0, error) : NULL;
    *count = 0;
    for (int i = 0; i < entry_count; i++) {
        const int number = read_number(numbering, entries[i]->d_name);
        if (*numbers && number >= 0) {
            (*numbers)[(*count)++] = number;
        }
        free(entries[i]);
    }
    free(entries);
    if (*numbers) {
        qsort(*numbers, *count, sizeof **numbers, compare_numbers);
    }
    return *numbers != NULL;
}
