/* Images as textures: each texel is a patch of one colour. */
#pragma once

#include "base/lane_math.h"
#include "image/image.h"

/* (0, 0) is the bottom left corner and (1, 1) the top right. Beyond them the edge continues. */
LP_INLINE lp_rgb_lanes lp_read_texels(const lp_image *image, lp_vec2_lanes uv) {
    const lp_ints column = lp_to_index(uv.x * (float)image->width, image->width);
    const lp_ints row = lp_to_index((1 - uv.y) * (float)image->height, image->height);
    return lp_gather3(image->rgb, row * image->width + column);
}
