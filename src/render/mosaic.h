/* The illuminance from the parts of a textured panel that a point sees, without sampling. The texture is held as grids
 * of ever finer tiles. Each tile counts by just how much of it is seen, and from where that part's centre is. */
#pragma once

#include "image/image.h"
#include "trace/beam.h"

enum {
    LP_MOSAIC_LEVELS = 3,
    LP_MOST_TILES_A_SIDE = 1024
};

/* Neighbours in a row. The last two are for the worst channel, and 0 if the tile is within one texel. */
typedef struct lp_tile_lanes {
    lp_rgb_lanes mean;
    lp_floats spread;    /* the standard deviation within it */
    lp_floats imbalance; /* the first moment about its middle, in sides */
} lp_tile_lanes;

typedef struct lp_tile_grid {
    int columns, rows;
    int packets;          /* in a row */
    lp_tile_lanes *tiles; /* top row first */
} lp_tile_grid;

typedef struct lp_mosaic {
    const lp_image *image;
    int level_count;
    lp_tile_grid levels[LP_MOSAIC_LEVELS];
} lp_mosaic;

/* The seen part of each tile, with its first moments about the tile's middle. */
typedef struct lp_share_lanes {
    lp_floats area;
    lp_vec2_lanes moment;
} lp_share_lanes;

/* One thread's; zeroed before and after use. */
typedef struct lp_mosaic_space {
    lp_share_lanes shares[LP_MOST_TILES_A_SIDE * LP_MOST_TILES_A_SIDE / LP_LANE_COUNT];
} lp_mosaic_space;

/* All in the frame of a beam, at a depth of 1. */
typedef struct lp_mosaic_view {
    lp_flat_point corner, size; /* of the texture, from its top left; its height is negative in a left-handed scene */
    lp_vec3 normal;             /* the receiver's */
    const lp_sweep *seen;
} lp_mosaic_view;

/* For a luminance of 1. */
typedef struct lp_mosaic_light {
    lp_rgb illuminance;
    double error; /* a bound for each channel; infinite from too close */
} lp_mosaic_light;

bool lp_prepare_mosaic(lp_arena *arena, const lp_image *image, int threads, lp_mosaic *mosaic, lp_error *error)
    LP_PER_LEVEL(lp_prepare_mosaic);

/* From the coarsest grid whose error is within `precision` of the brightest channel, or else the finest. */
lp_mosaic_light lp_integrate_mosaic(const lp_mosaic *mosaic, const lp_mosaic_view *view, double precision,
                                    lp_mosaic_space *space) LP_PER_LEVEL(lp_integrate_mosaic);
