/* The progress bar and Ctrl-C. */
#pragma once

#include "render/renderer.h"

typedef struct lp_progress {
    double start, last_drawn; /* s */
    double time_limit;        /* s */
    bool is_drawn;
} lp_progress;

/* From now on Ctrl-C ends the program at once, with status 130. */
void lp_handle_interrupts(void);

/* From now on SIGTERM counts as Ctrl-C. */
void lp_handle_termination(void);

/* From now on it is only noted, so that no file is left half written. */
void lp_defer_interrupts(void);

/* The same, and it asks the work to stop. The bar is drawn only on a terminal. */
lp_control lp_begin_work(lp_progress *progress, double time_limit, bool is_quiet);

/* Removes the bar, and returns the seconds that the work took. */
double lp_end_work(lp_progress *progress);

bool lp_was_interrupted(void);
const atomic_bool *lp_interrupt_flag(void);
