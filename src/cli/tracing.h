/* What the commands that trace a scene share. */
#pragma once

#include "cli/command.h"

/* Loads the scene, and gives it the command line's size, white, view and frame. */
bool lp_open_scene(const lp_arguments *arguments, lp_scene *scene, lp_error *error);

/* Puts what the command line gives in place of the defaults, and says so if that leaves only direct light. */
bool lp_apply_arguments(const lp_arguments *arguments, lp_settings *settings, lp_error *error);

/* If the scene has no white, it is chosen from `picture`, which may be null if none is needed. */
lp_display lp_choose_display(const lp_arguments *arguments, const lp_scene *scene, const lp_settings *settings,
                             const lp_image *picture);
