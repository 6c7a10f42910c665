/* Our own code reports a failed allocation as an error. The libraries do not: OpenMP exits with the status that means
 * "past a limit", those in C++ abort, tinyexr follows the null pointer, and cJSON leaves values out. None of them runs
 * while files are being replaced. */
#include "cli/exhaustion.h"

#include <cJSON.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/command.h"

static bool is_exit_allowed;

static _Noreturn void give_up(void) {
    static const char message[] = "lightproof: out of memory, or no more threads can start; allow the program more, or "
                                  "try fewer --threads or a smaller job\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(LP_EXIT_BAD_INPUT);
}

static void explain_exit(void) {
    if (!is_exit_allowed && (errno == ENOMEM || errno == EAGAIN)) {
        give_up();
    }
}

/* Any other crash takes its usual course. */
static void explain_crash(int signal_number) {
    explain_exit();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void *allocate_for_json(size_t size) {
    void *memory = malloc(size);
    if (!memory) {
        give_up();
    }
    return memory;
}

void lp_handle_exhaustion(void) {
    /* The write then fails, and is reported like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const struct sigaction on_crash = {.sa_handler = explain_crash};
    /* Without a cap, allocations all but never fail, and an old errno could disguise a true crash. */
    struct rlimit space;
    struct rlimit data;
    if (getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
        (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY)) {
        sigaction(SIGSEGV, &on_crash, NULL);
    }
    sigaction(SIGABRT, &on_crash, NULL);
    atexit(explain_exit);
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
}

void lp_allow_exit(void) {
    is_exit_allowed = true;
}
