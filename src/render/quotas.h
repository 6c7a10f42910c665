/* Shares a picture's samples among its pixels, from a short pilot, without bias and without wasting the pilot.
 *
 * A pixel's mean is unbiased only if its own samples have no say in how many there are. So its neighbours decide; or
 * for bounced light, which a block shares, the blocks around it. Totals come from the other colour of a chequerboard.
 */
#pragma once

#include "render/checkpoint.h"
#include "render/tile.h"

enum {
    LP_SQUARE_SIDE = 32 /* of that chequerboard, in pixels */
};

/* A part of the light that is sampled on its own. */
typedef struct lp_layer {
    lp_light_part part;
    float *rgb;               /* each pixel's mean so far */
    float *deviations;        /* of each pixel's pilot samples, over all channels */
    atomic_size_t efforts[2]; /* that the pilot took, for each colour of the board */
    uint8_t *doublings;       /* of the pilot's length, which make each pixel's quota; a block's is at its corner */
} lp_layer;

static inline int lp_square_color(int column, int row) {
    return (column / LP_SQUARE_SIDE + row / LP_SQUARE_SIDE) & 1;
}

/* The samples that each pixel takes first: a power of two, or 0 if all are to get the same. */
int lp_pilot_length(const lp_world *world) LP_PER_LEVEL(lp_pilot_length);

/* Fills in the doublings, so that all the work is about that of the settings' samples in every pixel. */
bool lp_set_quotas(const lp_world *world, lp_layer layers[], int layer_count, lp_error *error)
    LP_PER_LEVEL(lp_set_quotas);
