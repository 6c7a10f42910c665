/* Linearly transformed cosines (Heitz, Dupuy, Hill and Neubelt 2016): lobes whose integral over a polygon has a closed
 * form, since a matrix turns them into the cosine. */
#pragma once

#include "light/panel.h"

typedef struct lp_ggx_fit_lanes {
    lp_frame_lanes lobe; /* the columns of the matrix that turns it into the cosine about +z */
    lp_floats albedo;    /* with a reflectance of 1 */
    lp_floats grazing;   /* the lobe's mean of lp_grazing_share */
} lp_ggx_fit_lanes;

/* What a lobe gathers from the visible part of a panel. Where the share is 0, the rest means nothing. */
typedef struct lp_catch_lanes {
    lp_floats share;    /* of the lobe that the panel covers */
    lp_floats point[2]; /* on the panel, along the mean direction of that light */
    lp_floats reach;    /* the distance to there over the root of the whole panel's area, both after the matrix */
} lp_catch_lanes;

/* From the table, in the frame of the two vectors. `alpha` is the roughness squared. */
void lp_fit_ggx(float alpha, const lp_vec3_lanes *normal, const lp_vec3_lanes *to_viewer, lp_ggx_fit_lanes *fit)
    LP_PER_LEVEL(lp_fit_ggx);

/* The lobe is in the panel's frame. Null stands for the plain cosine about the view's normal. */
void lp_catch_panel(const lp_panel_view *view, const lp_frame_lanes *lobe, lp_catch_lanes *caught)
    LP_PER_LEVEL(lp_catch_panel);
