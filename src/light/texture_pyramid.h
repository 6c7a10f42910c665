/* A light's texture as ever finer grids of mean brightness, down which a sample finds the bright parts. */
#pragma once

#include "light/emitter.h"

enum {
    LP_PYRAMID_TOP_SIDE = 4,
    LP_PYRAMID_MOST_LEVELS = 9
};

/* The top level is stored row by row from the bottom left. Cell i of any level is split, in that same order, into cells
 * 4 i to 4 i + 3 of the next. A cell is above 0 if any texel that it touches is. */
typedef struct lp_texture_pyramid {
    struct lp_texture_pyramid *next;
    const lp_image *image;
    size_t revision; /* of the image */
    float *cells;    /* which hold the levels */
    lp_rgb mean;
    lp_float3 top_colors[LP_PYRAMID_TOP_SIDE * LP_PYRAMID_TOP_SIDE]; /* the means of those cells */
    double color_variance; /* relative, of a sample that follows the brightness perfectly */
    int level_count;       /* ends where a finer one would not lower the noise */
    const float *levels[LP_PYRAMID_MOST_LEVELS];
} lp_texture_pyramid;

/* Of the light's texture. The plain estimator gets the top level only. Null without memory. */
const lp_texture_pyramid *lp_prepare_pyramid(lp_light_workshop *workshop, const lp_rect *rect)
    LP_PER_LEVEL(lp_prepare_pyramid);
