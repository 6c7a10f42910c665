/* What --gouraud makes of render, measure and compare. */
#pragma once

#include "analysis/gouraud_errors.h"
#include "cli/command.h"

/* Refuses the options that have no meaning with it, and gives the defaults for a corner. */
bool lp_prepare_gouraud(const lp_arguments *arguments, lp_settings *defaults, lp_error *error);

/* Gives the scene the white that was used, and no tone map. */
bool lp_render_gouraud(lp_scene *scene, const lp_settings *settings, const lp_control *control, lp_image *image,
                       size_t *polygon_count, lp_error *error);

/* Prints nothing if interrupted. */
bool lp_measure_gouraud(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene,
                        const lp_settings *settings, lp_error *error);

void lp_print_gouraud_errors(const lp_gouraud_errors *errors);
