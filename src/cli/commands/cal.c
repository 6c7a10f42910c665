/* lightproof cal */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/command.h"

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    (void)scene;
    double value;
    if (!lp_cal_calculate(arena, arguments->cal_texts, arguments->cal_text_count, arguments->files[0], &value, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    /* The fewest digits that read back as the same number, and no sign on a zero. */
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value + 0.0);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    puts(text);
    return LP_EXIT_DONE;
}

const lp_command lp_cal_command = {
    .name = "cal",
    .summary = "Evaluate an expression in Radiance's function language.",
    .usage = "[-f FILE] [-e DEFINITIONS] -- EXPRESSION",
    .details = "Files and definitions are read in order, after the prelude. There is no ray, so define any ray\n"
               "variables that are needed. Files are also looked for along RAYPATH.",
    .examples = "  lightproof cal -- 'Acos(0.5) / DEGREE'\n"
                "  lightproof cal -f shade.cal -e 'Nx=0; Ny=-1; Nz=0' -- 'gate(0, -1, 0)'\n",
    .needed_files = {"expression"},
    .most_files = 1,
    .option_groups = LP_CAL_OPTIONS,
    .run = run,
};
