/* render --checkpoint: reads the file, and replaces it from time to time. Only the first rank keeps one. */
#pragma once

#include "cli/command.h"
#include "render/checkpoint.h"

/* Zeroed, it keeps nothing. It must stay where it is. */
typedef struct lp_checkpoint_file {
    const char *path;
    const char *recipe;
    lp_checkpoint earlier;
    lp_keeper keeper;
    double start, next_save; /* s */
    bool is_written;
    lp_error failure; /* of the last save, or "" */
    lp_error *error;  /* for warnings */
} lp_checkpoint_file;

/* Reads the file if it is there. Unless the command line names a CPU level, the settings take a lower one from it. */
bool lp_open_checkpoint(lp_arena *arena, const lp_arguments *arguments, lp_settings *settings, lp_checkpoint_file *file,
                        lp_error *error);

/* Once the settings are final: fails if what was read is of another job. */
bool lp_accept_checkpoint(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene,
                          const lp_settings *settings, lp_checkpoint_file *file, lp_error *error);

/* For an lp_control, just before the work starts. Null if nothing is kept. */
const lp_keeper *lp_start_keeping(lp_checkpoint_file *file);

/* After a render that was cut short: says that it can be resumed, or fails if the last save did. */
bool lp_vouch_for_checkpoint(const lp_checkpoint_file *file, lp_error *error);
