/* The polar diagram of a profile. */
#pragma once

#include "image/canvas.h"
#include "photometry/beam.h"

enum {
    LP_MOST_PLOTTED_CUTS = 3,
    LP_LEAST_PLOT_SIDE = 400,
    LP_MOST_PLOT_SIDE = 4096
};

/* On a white canvas, with the aim pointing down. */
bool lp_plot_profile(lp_arena *arena, const lp_canvas *canvas, const char *title, const lp_profile *profile,
                     const lp_cut cuts[], int cut_count, lp_error *error);
