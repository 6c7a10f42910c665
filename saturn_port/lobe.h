/* A reflection function as a table, which the host makes from a Radiance cal file. */
#pragma once

#include "texture.h"

/* The table holds the BRDF times the cosine. A direction in the surface's upright frame is scaled so that
 * |x| + |y| + z is 1, and is then at column x + y and row x - y, each from -1 at the first texel to 1 at the last. */
typedef struct sp_lobe {
    const sp_texture *table; /* at least 2 texels each way */
    /* For each texel, the share out of 255 of the directions around it in which the function is not 0. It is taken as 0
     * where that is under half, so the edge of a gate stays sharp, and is placed to a fraction of a texel. */
    const uint8_t *openness;
    sp_unit scale; /* a texel of 1 stands for this times 2^bits */
    int bits;
    sp_unit diffuse_share; /* of the material's colour, that is left to reflect as Lambert's surface does */
} sp_lobe;

/* Before the 2^bits, between the four nearest texels. Within 2 steps, at a place within 1e-8 of the table's width. */
sp_rgb sp_read_lobe(const sp_lobe *lobe, sp_direction in_frame);
