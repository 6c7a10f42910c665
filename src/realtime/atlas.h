/* The textures of rectangles, prefiltered as an engine keeps them: a mip chain of one 2048 x 2048 picture, with a cell
 * of 512 x 512 for each. From level 1 on, a cell is blurred by a gaussian of 1.5 of that level's texels. */
#pragma once

#include "base/lane_math.h"
#include "image/image.h"

enum {
    LP_CELL_SIDE = 512,
    LP_CELLS_ACROSS = 4,
    LP_CELL_COUNT = LP_CELLS_ACROSS * LP_CELLS_ACROSS,
    LP_ATLAS_LEVELS = 10 /* in the last, a cell is one texel: its mean */
};

/* A zeroed atlas is empty. */
typedef struct lp_atlas {
    float *rgb; /* the levels in turn, top row first. Pages that no cell touches cost nothing */
    int cell_count;
    struct {
        const lp_image *texture;
        size_t revision;
    } cells[LP_CELL_COUNT];
} lp_atlas;

/* Finds the texture's cell, and fills it if the texture is new or has another revision. Fails if all are taken. The
 * arena must last as long as the atlas. */
bool lp_enter_in_atlas(lp_arena *arena, lp_atlas *atlas, const lp_image *texture, size_t revision, int *cell,
                       lp_error *error) LP_PER_LEVEL(lp_enter_in_atlas);

/* Trilinear, and never from another cell. (0, 0) is the texture's bottom left. `blur` is the gaussian's standard
 * deviation, as a share of the texture's side. */
lp_rgb_lanes lp_read_atlas(const lp_atlas *atlas, int cell, const lp_vec2_lanes *uv, lp_floats blur)
    LP_PER_LEVEL(lp_read_atlas);
