/* What the commands share: their options, their messages and their exit status. */
#pragma once

#include "analysis/verdict.h"
#include "backend/choice.h"
#include "cal/cal.h"
#include "photometry/bake.h"
#include "render/renderer.h"

typedef enum lp_exit_status {
    LP_EXIT_DONE = 0,
    LP_EXIT_PAST_LIMIT = 1,
    LP_EXIT_BAD_INPUT = 2,
    LP_EXIT_INTERRUPTED = 130
} lp_exit_status;

static inline lp_exit_status lp_exit_status_of(bool is_done) {
    return is_done ? LP_EXIT_DONE : LP_EXIT_BAD_INPUT;
}

enum {
    LP_MOST_OUTPUTS = 16,
    LP_MOST_CAL_TEXTS = 256
};

/* A command line. What it leaves out is 0 or null, or negative where 0 is a choice. */
typedef struct lp_arguments {
    const char *const *words; /* as typed, from the command's name to a null */
    unsigned option_groups;   /* the command's */
    const char *files[2];
    const char *outputs[LP_MOST_OUTPUTS];
    size_t output_count;
    lp_cal_text cal_texts[LP_MOST_CAL_TEXTS];
    size_t cal_text_count;
    int backend, quantity, estimator, cpu_level, heat_map;
    double samples, bounces, seed, threads, precision, time_limit, white, pixels_per_degree, test_scale, rays;
    double corner_samples;
    double tolerance, points, distances[2];
    const char *light;
    bool every_light;
    double frame;
    int frames[2]; /* the first and the last */
    const char *mask, *view_file, *camera, *plugin, *checkpoint;
    lp_limits limits;
    lp_bake_options bake; /* the defaults, where left out; a negative scale asks for the best */
    double plane;
    int width, height;
    bool false_color, gouraud, simplify, json, quiet, help;
} lp_arguments;

typedef enum lp_option_group {
    LP_TRACING_OPTIONS = 1,
    LP_PICTURE_OPTIONS = 2,
    LP_SENSOR_OPTIONS = 4,
    LP_JUDGING_OPTIONS = 8,
    LP_BACKEND_OPTIONS = 16, /* for commands whose default is the reference */
    LP_RENDER_OPTIONS = 32,
    LP_DIFF_OPTIONS = 64,
    LP_COMPARE_OPTIONS = 128,
    LP_CAL_OPTIONS = 256,
    LP_BENCH_OPTIONS = 512,
    LP_EXPORT_OPTIONS = 1024,
    LP_IES_INFO_OPTIONS = 2048,
    LP_IES_PLOT_OPTIONS = 4096,
    LP_IES_BAKE_OPTIONS = 8192,
    LP_CAMERA_OPTIONS = LP_PICTURE_OPTIONS | LP_BENCH_OPTIONS | LP_EXPORT_OPTIONS,
    LP_SWEEP_OPTIONS = 1 << 20,
    LP_HELP_OPTION = 1 << 30, /* for commands that have no other */
    LP_ALL_OPTIONS = INT32_MAX
} lp_option_group;

typedef struct lp_command {
    const char *name;
    const char *summary;
    const char *usage; /* after the name */
    const char *details;
    const char *examples;
    const char *needed_files[2]; /* what they are called, as in "no scene given" */
    int most_files;
    unsigned option_groups;
    bool uses_ranks; /* or else only the first runs it */
    /* Memory from the arena lasts until the command ends. Bad input sets the error. */
    lp_exit_status (*run)(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error);
    /* In place of `run`: commands whose names are this one's and one more word. */
    const struct lp_command *actions;
    size_t action_count;
} lp_command;

extern const lp_command lp_render_command, lp_measure_command, lp_diff_command, lp_compare_command, lp_sweep_command,
    lp_bench_command, lp_cal_command, lp_ies_command, lp_export_command, lp_schema_command;

/* The action that a word names, or else the command itself. The word may be null. */
const lp_command *lp_find_action(const lp_command *command, const char *word);

/* `words` starts at the command's name. */
bool lp_parse_arguments(const lp_command *command, int count, char *words[], lp_arguments *arguments, lp_error *error);

/* Fails if an output is one of the inputs, under any name. An input may be null. `reader` is who needs them. */
bool lp_check_inputs_survive(const char *const outputs[], size_t output_count, const char *const inputs[],
                             size_t input_count, const char *reader, lp_error *error);

extern const char *const LP_CPU_LEVEL_NAMES[3];
