#include "cli/terminal.h"

#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/command.h"

enum {
    BAR_WIDTH = 30
};

static const double REDRAW_SECONDS = 0.1;

static atomic_bool is_working, is_interrupted;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    if (!is_working) {
        _exit(LP_EXIT_INTERRUPTED);
    }
    is_interrupted = true;
}

static const struct sigaction NOTING = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};

void lp_handle_interrupts(void) {
    sigaction(SIGINT, &NOTING, NULL);
}

void lp_handle_termination(void) {
    sigaction(SIGTERM, &NOTING, NULL);
}

const atomic_bool *lp_interrupt_flag(void) {
    return &is_interrupted;
}

void lp_defer_interrupts(void) {
    is_working = true;
}

bool lp_was_interrupted(void) {
    return is_interrupted;
}

static void draw_bar(void *context, double share_done) {
    lp_progress *progress = context;
    const double now = omp_get_wtime();
    if (now - progress->last_drawn < REDRAW_SECONDS) {
        return;
    }
    const double elapsed = now - progress->start;
    const double share = fmin(fmax(share_done, elapsed / progress->time_limit), 1);
    const long left = lround(fmin(elapsed * (1 - share) / share, 1e9));
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '.';
    }
    fprintf(stderr, "\r[%s] %3d%%  %ld:%02ld left\033[K", bar, (int)(100 * share), left / 60, left % 60);
    progress->last_drawn = now;
    progress->is_drawn = true;
}

lp_control lp_begin_work(lp_progress *progress, double time_limit, bool is_quiet) {
    const double now = omp_get_wtime();
    *progress = (lp_progress){.start = now, .last_drawn = now, .time_limit = time_limit};
    lp_defer_interrupts();
    return (lp_control){.interrupt = &is_interrupted,
                        .report_progress = !is_quiet && isatty(STDERR_FILENO) ? draw_bar : NULL,
                        .context = progress};
}

double lp_end_work(lp_progress *progress) {
    if (progress->is_drawn) {
        fputs("\r\033[K", stderr);
    }
    return omp_get_wtime() - progress->start;
}
