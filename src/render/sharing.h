/* Lets neighbouring paths share what they find beyond their first bounce (after Bekaert, Sbert and Halton 2002).
 *
 * A matt surface that one path reaches sends the same luminance to every neighbour that sees it. So that luminance is
 * dealt out among them by the balance heuristic, at the price of a shadow ray each, where a path each would cost ten
 * times as much. Nothing is blurred: each neighbour weighs it by its own material, direction and view. */
#pragma once

#include "render/batch.h"

enum {
    LP_TEAM_SIZE = LP_FAN_SIZE /* consecutive slots, which must start close together in the picture */
};

/* Where a path's first bounce landed. */
typedef struct lp_landing {
    lp_float3 position, normal, shading_normal;
    float scale; /* from its total to the luminance there; 0 if it is not shared */
} lp_landing;

typedef struct lp_sharing {
    lp_vertex_lanes vertices[LP_BATCH_PACKETS]; /* the first ones */
    lp_ints squads[LP_BATCH_PACKETS]; /* within a team, those that lie on about one plane; -1 for one that is alone */
    lp_landing landings[LP_BATCH_SIZE];
} lp_sharing;

/* In this order: before the paths leave their first surfaces, as each packet reaches its second, and at the end. */
void lp_form_squads(lp_batch *batch) LP_PER_LEVEL(lp_form_squads);
void lp_note_landings(lp_batch *batch, int packet, const lp_surface_lanes *surface) LP_PER_LEVEL(lp_note_landings);
void lp_share_light(lp_batch *batch, int path_count) LP_PER_LEVEL(lp_share_light);
