/* Sample points as a pure function of (key, sample, dimension): the very points that the float renderer draws.
 *
 * Each dimension is the two-dimensional Sobol sequence under its own Owen scrambling and shuffling (Burley 2020). */
#pragma once

#include "vector.h"

typedef struct sp_sequence {
    uint32_t key;             /* one scrambling: a pixel's, or one of a sensor's */
    uint32_t reversed_sample; /* the sample's number, highest bit first */
} sp_sequence;

/* A key for `part` of `whole`, such as a pixel of a seed. */
uint32_t sp_derive_key(uint32_t whole, uint32_t part);

sp_sequence sp_start_sequence(uint32_t key, uint32_t sample);

/* Two units, strictly between 0 and 1. */
sp_pair sp_draw_pair(sp_sequence sequence, uint32_t dimension);

/* Even over the unit disc. Within 4 steps. */
sp_pair sp_sample_disc(sp_pair random);

/* Even over the cone about +z with this 1 - cos of its half-angle, up to 1. Within 4 steps. */
sp_direction sp_sample_cone(sp_fine versine, sp_pair random);
