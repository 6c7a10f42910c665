#include <errno.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/completion.h"
#include "cli/exhaustion.h"
#include "cli/manual.h"
#include "cli/ranks.h"

static const lp_command *const COMMANDS[] = {
    &lp_render_command, &lp_measure_command, &lp_diff_command, &lp_compare_command, &lp_sweep_command,
    &lp_export_command, &lp_bench_command,   &lp_ies_command,  &lp_cal_command,     &lp_schema_command};

static void print_overview(FILE *stream) {
    fputs("usage: lightproof COMMAND [options]\n\nA ray tracer that tells you whether a light model is right.\n\n",
          stream);
    for (size_t i = 0; i < LP_COUNT_OF(COMMANDS); i++) {
        fprintf(stream, "  %-10s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    }
    fputs("\nlightproof COMMAND --help gives options and examples, and lightproof --version the build.\n", stream);
}

static void print_warning(void *context, const char *message) {
    (void)context;
    fprintf(stderr, "lightproof: warning: %s\n", message);
}

/* With >> the results would be added to an input. With > the shell has emptied it, which this at least explains. */
static bool check_standard_output(const lp_arguments *arguments, lp_error *error) {
    struct stat status;
    const bool is_file = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    for (size_t i = 0; is_file && i < LP_COUNT_OF(arguments->files); i++) {
        if (lp_is_same_file("/dev/stdout", arguments->files[i])) {
            return LP_FAIL(error, "%s: standard output goes to this file, which is an input; choose another",
                           arguments->files[i]);
        }
    }
    return true;
}

static lp_exit_status run_command(int count, char *words[], lp_arena *arena, lp_error *error) {
    const char *names[LP_COUNT_OF(COMMANDS)];
    for (size_t i = 0; i < LP_COUNT_OF(COMMANDS); i++) {
        names[i] = COMMANDS[i]->name;
    }
    /* Parsing reorders the words. */
    const char **typed = LP_NEW(arena, const char *, (size_t)count + 1, error);
    for (int i = 0; typed && i < count; i++) {
        typed[i] = words[i];
    }
    int index;
    lp_arguments arguments;
    if (!typed || !lp_choose_word("command", words[0], names, LP_COUNT_OF(names), &index, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    const lp_command *command = lp_find_action(COMMANDS[index], words[1]);
    const int skipped = command != COMMANDS[index];
    if (!lp_parse_arguments(command, count - skipped, words + skipped, &arguments, error) ||
        !check_standard_output(&arguments, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    if (arguments.help) {
        lp_print_help(command);
        return LP_EXIT_DONE;
    }
    if (!command->uses_ranks && !lp_works_alone(command->name)) {
        return LP_EXIT_DONE;
    }
    if (arguments.threads > 0) {
        omp_set_num_threads((int)arguments.threads); /* for reading, writing and metrics too */
    }
    arguments.words = typed;
    lp_scene scene = {0};
    const lp_exit_status status = command->run(&arguments, &scene, arena, error);
    lp_release_scene(&scene);
    return status;
}

int main(int count, char *words[]) {
    if (count < 2) {
        print_overview(stderr);
        return LP_EXIT_BAD_INPUT;
    }
    if (count > 2 && strcmp(words[1], "help") == 0) {
        words[1] = words[2];
        words[2] = "--help";
    }
    lp_handle_interrupts();
    lp_handle_exhaustion();
    lp_error error = {.warn = print_warning};
    lp_exit_status status = LP_EXIT_DONE;
    if (!lp_start_ranks(words + 1, &error)) {
        status = LP_EXIT_BAD_INPUT;
    } else if (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0 || strcmp(words[1], "help") == 0) {
        print_overview(stdout);
    } else if (strcmp(words[1], "--version") == 0) {
        printf("lightproof %s (%s, Embree %d%s)\n", LP_VERSION, LP_CPU_LEVEL_NAMES[lp_best_cpu_level()],
               LP_EMBREE_MAJOR, lp_has_mpi() ? ", MPI" : "");
    } else if (strcmp(words[1], "--manual") == 0) {
        lp_print_manual(COMMANDS, LP_COUNT_OF(COMMANDS));
    } else if (strcmp(words[1], "--complete") == 0) {
        lp_complete(COMMANDS, LP_COUNT_OF(COMMANDS), words + 2, count - 2);
    } else {
        lp_arena arena = {0};
        status = run_command(count - 1, words + 1, &arena, &error);
        lp_release_arena(&arena);
    }
    lp_allow_exit();
    if (status != LP_EXIT_BAD_INPUT && (fflush(stdout) != 0 || ferror(stdout))) {
        lp_set_error(&error, "cannot write to standard output: %s", strerror(errno));
        status = LP_EXIT_BAD_INPUT;
    }
    if (status == LP_EXIT_BAD_INPUT) {
        lp_blame_rank(&error);
        fprintf(stderr, "lightproof: %s\n", error.message);
    } else if (lp_was_interrupted()) {
        status = LP_EXIT_INTERRUPTED;
    }
    lp_leave_cluster(status == LP_EXIT_BAD_INPUT ? error.message : NULL);
    return lp_is_first_rank() ? (int)status : LP_EXIT_DONE; /* the first speaks for all */
}
