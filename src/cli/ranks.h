/* What the program does when a launcher has started several ranks of it. Alone, none of this has any effect. */
#pragma once

#include "cli/command.h"
#include "cli/terminal.h"
#include "cluster/cluster.h"

/* Joins the ranks, silences all but the first, and checks that they were given the same words, which end in a null.
 * Call lp_leave_cluster whether or not this succeeds. */
bool lp_start_ranks(char *const words[], lp_error *error);

/* For a command that cannot share its work: whether this is the rank to do it. */
bool lp_works_alone(const char *command_name);

/* Settles on a CPU level that every rank has, and checks that all have read the same files. */
bool lp_agree_on_job(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene, lp_settings *settings,
                     lp_error *error);

/* As lp_begin_work, for work that every rank takes part in. */
lp_control lp_begin_shared_work(lp_progress *progress, double time_limit, bool is_quiet);

/* The first rank's array, or for a later rank a copy of it. Null on failure. */
void *lp_share_array(lp_arena *arena, void *items, size_t *count, size_t item_size, lp_error *error);
