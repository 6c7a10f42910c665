/* Picks a point of a rectangular panel in proportion to texture x geometry.
 *
 * A sample walks down the texture's pyramid, weighing each cell by its brightness, by how much of it the barn doors
 * leave and by about how well the receiver sees it. Within the last cell it is spread by angle along each axis (Kulla
 * and Fajardo 2012), which keeps its weight bounded however close the receiver is. */
#pragma once

#include "light/panel.h"
#include "light/texture_pyramid.h"

/* Both return the density per unit area at the point: 0 if no lit part can be seen. */
lp_floats lp_sample_panel(const lp_panel_view *view, const lp_vec2_lanes *random, lp_floats point[2])
    LP_PER_LEVEL(lp_sample_panel);
lp_floats lp_panel_density(const lp_panel_view *view, const lp_floats point[2]) LP_PER_LEVEL(lp_panel_density);

/* A simpler light, whose illuminance is known: the same texture, with one geometry term for each top cell of the
 * pyramid. Returns that illuminance, for a luminance of 1, and the term at the point, per unit area. */
lp_rgb_lanes lp_simplify_panel(const lp_panel_view *view, const lp_floats point[2], lp_floats *term)
    LP_PER_LEVEL(lp_simplify_panel);
