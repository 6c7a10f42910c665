#include "cli/crash.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "lightproof/plugin.h"

static const struct {
    int signal_number;
    const char *cause;
} CRASHES[] = {{SIGSEGV, "it used memory that is not its own; look at the indices, and at texels, which may be null"},
               {SIGFPE, "it divided an integer by 0, or the quotient overflowed"},
               {SIGILL, "it met a trap, or an instruction that this processor lacks"},
               {SIGABRT, "it aborted, as a failed assertion or an uncaught exception does"}};

static const char *name;
static lightproof_shade *shade;
static _Thread_local const lightproof_light *volatile light_in_hand;

static void shade_watched(const lightproof_light *light, size_t count, const lightproof_point points[],
                          lightproof_rgb illuminance[]) {
    light_in_hand = light;
    shade(light, count, points, illuminance);
    light_in_hand = NULL;
}

static void explain(int signal_number) {
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    /* Threads crash together, and the second must not end the program before the first has spoken. */
    while (atomic_flag_test_and_set(&is_taken)) {
        pause();
    }
    for (size_t i = 0; light_in_hand && i < LP_COUNT_OF(CRASHES); i++) {
        const char *words[] = {"lightproof: ", light_in_hand->name, ": ", name, " crashed: ", CRASHES[i].cause, "\n"};
        for (size_t j = 0; CRASHES[i].signal_number == signal_number && j < LP_COUNT_OF(words); j++) {
            if (write(STDERR_FILENO, words[j], strlen(words[j])) < 0) {
                break;
            }
        }
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void lp_explain_crashes(lp_backend *plugin) {
    static lightproof_plugin watched;
    watched = *plugin->plugin;
    name = plugin->name;
    shade = watched.shade;
    watched.shade = shade_watched;
    plugin->plugin = &watched;
    for (size_t i = 0; i < LP_COUNT_OF(CRASHES); i++) {
        sigaction(CRASHES[i].signal_number, &(struct sigaction){.sa_handler = explain}, NULL);
    }
}
