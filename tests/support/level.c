/* Linked into each program that is compiled for one CPU level, and runs before any of that code. */
#include <stdlib.h>

#include "support/trial.h"

enum {
    SKIPPED = 77 /* as CTest is told */
};

__attribute__((constructor)) static void choose_level(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
#endif
    while (strcmp(level_name(trial_level), LP_LEVEL_NAME) != 0) {
        trial_level++;
    }
    if (trial_level > lp_best_cpu_level()) {
        exit(SKIPPED);
    }
}
