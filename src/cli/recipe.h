/* All that decides a job's bytes, as lines of "key value". Ranks must agree on it, and a checkpoint holds it. A file
 * counts by its contents and not by its path, so that a project can be moved. */
#pragma once

#include "base/text.h"
#include "cli/command.h"

/* Reads every file of the scene again. Null on failure. */
const char *lp_write_recipe(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene,
                            const lp_settings *settings, lp_error *error);

/* Empty if the key is not there. */
lp_span lp_look_in_recipe(const char *recipe, const char *key);

/* Fails with the first difference but the program's version, as in "seed is 2, but 1 WHERE". */
bool lp_match_recipe(const char *recipe, const char *other, const char *where, lp_error *error);

/* The same for that version. */
bool lp_match_version(const char *recipe, const char *other, const char *where, lp_error *error);
