/* The frames of a scene whose lights play numbered textures: --frame and --frames. */
#pragma once

#include "cli/command.h"

/* Without --frames there is one, which the scene already shows. */
typedef struct lp_frames {
    int first, count;
    int lead; /* rendered before the rest, which follow in order */
} lp_frames;

/* For a scene just loaded: shows the frame that the command line picks, and finds any that is missing. */
bool lp_pick_frame(const lp_arguments *arguments, lp_scene *scene, lp_error *error);

/* Checks the outputs of every frame. If a picture is to choose the white for all, the brightest frame leads. */
bool lp_plan_frames(lp_arena *arena, const lp_arguments *arguments, lp_scene *scene, bool chooses_white,
                    lp_frames *frames, lp_error *error);

/* Shows the frame whose turn it is, and gives the paths of its outputs. */
bool lp_turn_to_frame(lp_arena *arena, const lp_arguments *arguments, const lp_frames *frames, int turn,
                      lp_scene *scene, const char *paths[], lp_error *error);
