/* Takes the colour noise out of a textured light, where a matt surface sees all of it.
 *
 * A sample can follow a texture's brightness, but not three channels at once. So each is given a correction whose mean
 * is exactly 0, and which cancels most of its error if nothing is in the way. In a shadow it would only add noise, so
 * it is kept only where a few fixed points of the light are all in sight. */
#pragma once

#include "render/batch.h"

/* The correction for a sample of that emitter, as the path would gather it. */
lp_rgb_lanes lp_find_correction(const lp_batch *batch, int packet, const lp_emitter *emitter,
                                const lp_arrival_lanes *arrival) LP_PER_LEVEL(lp_find_correction);

/* Takes one for each packet. The shadow queue must be empty. */
void lp_gather_corrections(lp_batch *batch, const lp_emitter *emitter, const lp_rgb_lanes corrections[])
    LP_PER_LEVEL(lp_gather_corrections);
