/* How the engine's shader reads a baked profile.
 *
 * In the engine's frame (theta, phi) is the direction (sin theta cos phi, sin theta sin phi, cos theta): +z is the aim,
 * +x is C0 and +y is C90 = C0 x aim. That is lp_profile's frame with z negated, so it is left-handed. */
#pragma once

#include "base/lane_math.h"
#include "photometry/bake.h"

/* From the profile's frame to the engine's, or back. */
LP_INLINE lp_vec3_lanes lp_swap_engine_frame(lp_vec3_lanes direction) {
    return (lp_vec3_lanes){direction.x, direction.y, -direction.z};
}

/* Opens the back half of the octahedron out into the corners of the square, or closes it again. */
LP_INLINE lp_vec2_lanes lp_fold_octahedron(lp_vec2_lanes point, lp_mask is_behind) {
    return (lp_vec2_lanes){lp_select(is_behind, (1 - lp_abs(point.y)) * lp_sign(point.x), point.x),
                           lp_select(is_behind, (1 - lp_abs(point.x)) * lp_sign(point.y), point.y)};
}

/* (0, 0) is the texture's top left corner and (1, 1) its bottom right. The direction may have any length. */
LP_INLINE lp_vec2_lanes lp_place_on_map(const lp_bake_layout *layout, lp_vec3_lanes direction) {
    const float scale = (float)layout->scale;
    if (layout->map == LP_MAP_SPHERICAL) {
        /* The last column repeats the first, so a turn is one column short of the width. */
        const float turn = 1 - 1 / (float)layout->width;
        const lp_floats u = lp_atan2(direction.y, direction.x) * (turn / (2 * LP_PI_F));
        const lp_floats theta = lp_atan2(lp_sqrt(direction.x * direction.x + direction.y * direction.y), direction.z);
        return (lp_vec2_lanes){lp_select(u < (1 - turn) / 2, u + turn, u), theta * (scale / LP_PI_F)};
    }
    const lp_vec3_lanes on_faces = lp_scale(direction, 1 / lp_sum(lp_abs3(direction)));
    lp_vec2_lanes point = lp_fold_octahedron((lp_vec2_lanes){on_faces.x, on_faces.y}, on_faces.z < 0);
    if (layout->is_rotated) {
        point = (lp_vec2_lanes){point.x + point.y, point.y - point.x};
    }
    return (lp_vec2_lanes){0.5F + scale / 2 * point.x, 0.5F + scale / 2 * point.y};
}

/* Bilinear between the centres of texels, with the edge continued; from 0 to 1, and still encoded. */
LP_INLINE lp_floats lp_filter_codes(const lp_baked_profile *baked, lp_vec2_lanes uv) {
    const int width = baked->layout.width;
    const int height = baked->layout.height;
    const lp_floats x = lp_clamp(uv.x * (float)width - 0.5F, 0, (float)(width - 1));
    const lp_floats y = lp_clamp(uv.y * (float)height - 0.5F, 0, (float)(height - 1));
    const lp_ints column = lp_truncate(x);
    const lp_ints row = lp_truncate(y);
    const lp_ints first = row * width + column;
    const lp_ints right = (column < width - 1) & 1;
    const lp_ints down = (row < height - 1) & width;
    lp_ints packed = {0};
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        const uint8_t *upper = &baked->codes[first[lane]];
        const uint8_t *lower = upper + down[lane];
        packed[lane] = (int32_t)((uint32_t)lower[right[lane]] << 24 |
                                 (uint32_t)(lower[0] << 16 | upper[right[lane]] << 8 | upper[0]));
    }
    const lp_floats across = x - lp_to_floats(column);
    return lp_mix(lp_mix(lp_to_floats(packed & 255), lp_to_floats(packed >> 8 & 255), across),
                  lp_mix(lp_to_floats(packed >> 16 & 255), lp_to_floats(packed >> 24 & 255), across),
                  y - lp_to_floats(row)) *
           (1 / 255.F);
}

/* The engine's stand-in for the sRGB curve. */
LP_INLINE lp_floats lp_decode_engine_srgb(lp_floats encoded) {
    return lp_select(encoded < 0.04045F, encoded * (1 / 12.92F),
                     35.34864F - 7.43605F * encoded - 31.24297F * lp_sqrt(1.279924F - 0.53792F * encoded));
}

/* The intensity towards a direction in the engine's frame, as a share of the profile's peak; 0 off the texture. */
LP_INLINE lp_floats lp_read_baked_profile(const lp_baked_profile *baked, lp_vec3_lanes direction) {
    const lp_vec2_lanes uv = lp_place_on_map(&baked->layout, direction);
    const lp_mask is_on_texture = lp_max(lp_abs(uv.x - 0.5F), lp_abs(uv.y - 0.5F)) <= 0.5F + 8 * LP_ROUNDING;
    return lp_keep(is_on_texture, lp_decode_engine_srgb(lp_filter_codes(baked, uv)));
}
