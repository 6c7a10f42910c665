#include "cli/manual.h"

#include <stdio.h>

#include "cli/options.h"

static const char OPENING[] =
    ".TH LIGHTPROOF 1 \"\" \"Lightproof " LP_VERSION "\"\n"
    ".nh\n"
    ".ad l\n"
    ".SH NAME\n"
    "lightproof \\- a ray tracer that tells you whether a light model is right\n"
    ".SH SYNOPSIS\n"
    ".B lightproof\n"
    ".I COMMAND\n"
    "[options]\n"
    ".br\n"
    ".B lightproof \\-\\-help\n"
    "|\n"
    ".B \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "Lightproof renders scenes in photometric units, measures light with error bars, and shows how far an\n"
    "approximation is from the truth, where, and why.\n"
    "Lengths are in metres and angles in degrees; light is in candela, lumens, lux and cd/m2.\n"
    "Results go to standard output; progress, warnings and errors go to standard error.\n"
    ".SH COMMANDS\n";

static const char CLOSING[] = ".SH ENVIRONMENT\n"
                              ".TP\n"
                              ".B RAYPATH\n"
                              "Folders, between colons, in which Radiance's function files are also looked for.\n"
                              ".TP\n"
                              ".B OMP_NUM_THREADS\n"
                              "The default of \\fB\\-\\-threads\\fR.\n"
                              ".SH FILES\n"
                              "These are under the prefix of the installation, such as /usr or /usr/local.\n"
                              ".TP\n"
                              ".I share/doc/lightproof/README.md\n"
                              "The full manual starts here. The scene format is in docs/scene.md beside it.\n"
                              ".TP\n"
                              ".I share/lightproof/\n"
                              "Example scenes and programs, the schema of scenes, and the sources of the Saturn port.\n"
                              ".TP\n"
                              ".I include/lightproof/\n"
                              "The headers of the library and of plug-ins.\n";

/* `text` is escaped, so that it is shown, and can be pasted, as it is. The other two are roff. */
static void print_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    for (const char *letter = text; *letter; letter++) {
        if (*letter == '.' && (letter == text || letter[-1] == '\n')) {
            fputs("\\&", stdout); /* or it would start a request */
        }
        fputs(*letter == '\\'   ? "\\e"
              : *letter == '-'  ? "\\-"
              : *letter == '\'' ? "\\(aq"
              : *letter == '^'  ? "\\(ha"
              : *letter == '~'  ? "\\(ti"
                                : (char[]){*letter, 0},
              stdout);
    }
    fputs(after, stdout);
}

static void print_command(const lp_command *command) {
    if (command->actions) {
        for (size_t i = 0; i < command->action_count; i++) {
            print_command(&command->actions[i]);
        }
        return;
    }
    print_between(".SS lightproof ", command->name, "");
    print_between(" ", command->usage, "\n");
    print_between("", command->summary, "\n");
    print_between("", command->details, "\n");
    for (const lp_option *option = NULL; (option = lp_next_option(command, option));) {
        puts(".TP");
        if (option->letter) {
            printf("\\fB\\-%c\\fR, ", option->letter);
        }
        print_between("\\fB\\-\\-", option->name, "\\fR");
        print_between(option->placeholder[0] ? " \\fI" : "", option->placeholder, "\\fR\n");
        print_between("", option->help, "\n");
    }
    print_between(".PP\nExamples:\n.PP\n.nf\n", command->examples, ".fi\n");
}

void lp_print_manual(const lp_command *const commands[], size_t count) {
    fputs(OPENING, stdout);
    for (size_t i = 0; i < count; i++) {
        print_command(commands[i]);
    }
    printf(".SH EXIT STATUS\n"
           ".TP\n%d\nDone.\n"
           ".TP\n%d\nA \\fB\\-\\-fail\\-above\\fR limit was exceeded, or a value was NaN or infinite.\n"
           ".TP\n%d\nBad usage or input. Earlier outputs are as they were.\n"
           ".TP\n%d\nInterrupted.\n",
           LP_EXIT_DONE, LP_EXIT_PAST_LIMIT, LP_EXIT_BAD_INPUT, LP_EXIT_INTERRUPTED);
    fputs(CLOSING, stdout);
}

void lp_print_help(const lp_command *command) {
    printf("usage: lightproof %s %s\n\n%s\n%s\n\noptions:\n", command->name, command->usage, command->summary,
           command->details);
    for (const lp_option *option = NULL; (option = lp_next_option(command, option));) {
        printf("  %3s --%s %-*s %s\n", option->letter ? (char[]){'-', option->letter, ',', 0} : "", option->name,
               19 - (int)strlen(option->name), option->placeholder, option->help);
    }
    printf("\nexamples:\n%s", command->examples);
}
