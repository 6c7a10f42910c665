/* What each cell of a layer may expect, going by its neighbours' pilot samples alone. A cell is a pixel, or a block. */
#pragma once

#include "render/quotas.h"

enum {
    LP_SURVEY_MARGIN = LP_BLOCK_SIDE /* pixels: no neighbour that has a say is further off */
};

typedef struct lp_survey {
    int cell_side; /* pixels */
    int columns, rows;
    ptrdiff_t stride; /* between rows; a whole packet can be read from any cell */
    float *means, *variances;
} lp_survey;

bool lp_survey_layer(lp_arena *arena, const lp_world *world, const lp_layer *layer, lp_survey *survey, lp_error *error)
    LP_PER_LEVEL(lp_survey_layer);
