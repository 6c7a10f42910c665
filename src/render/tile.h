/* A patch of the picture, and the samples that its pixels take in one pass. */
#pragma once

#include "render/crew.h"

enum {
    LP_LARGEST_TILE_SIDE = 16,
    LP_BLOCK_SIDE = 8
};

typedef struct lp_tile_pixel {
    int column, row;
    int scrambling;
    int first_sample, end_sample;
    lp_rgb sum;
    double squares; /* over all channels */
} lp_tile_pixel;

typedef struct lp_tile {
    int pixel_count;
    lp_tile_pixel pixels[LP_LARGEST_TILE_SIDE * LP_LARGEST_TILE_SIDE];
} lp_tile;

/* Adds each pixel's samples to its sums, in order. Returns how many pixels are done: all, unless the crew must stop. */
int lp_sample_tile(const lp_crew *crew, lp_batch *batch, lp_tile *tile) LP_PER_LEVEL(lp_sample_tile);

/* The same for bounced light, which the pixels of a block share. The tile holds whole blocks, each in Z order and with
 * one range of samples. */
int lp_sample_blocks(const lp_crew *crew, lp_batch *batch, lp_tile *tile) LP_PER_LEVEL(lp_sample_blocks);
