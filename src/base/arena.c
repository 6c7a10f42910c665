#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ALIGNMENT = 64
};

typedef struct lp_allocation {
    struct lp_allocation *previous;
} lp_allocation;

void *lp_allocate(lp_arena *arena, size_t count, size_t size, lp_error *error) {
    /* calloc, aligned by hand: its pages cost nothing until they are touched. */
    const bool fits = size == 0 || count <= SIZE_MAX / 2 / size;
    lp_allocation *allocation = fits ? calloc(1, count * size + ALIGNMENT) : NULL;
    if (!allocation) {
        lp_set_error(error, "out of memory: %.0f MB more were needed", (double)count * (double)size / 1e6);
        return NULL;
    }
    allocation->previous = arena->newest;
    arena->newest = allocation;
    return (char *)allocation + (ALIGNMENT - (uintptr_t)allocation % ALIGNMENT);
}

char *lp_format(lp_arena *arena, lp_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = LP_NEW(arena, char, size, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void lp_release_arena(lp_arena *arena) {
    while (arena->newest) {
        lp_allocation *allocation = arena->newest;
        arena->newest = allocation->previous;
        free(allocation);
    }
}
