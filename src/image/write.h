/* Encodes PNG, OpenEXR, PFM and Radiance pictures in memory, so that the caller can write them safely. */
#pragma once

#include "base/file.h"
#include "image/display.h"

typedef enum lp_image_format {
    LP_FORMAT_PNG,
    LP_FORMAT_EXR,
    LP_FORMAT_PFM,
    LP_FORMAT_HDR
} lp_image_format;

/* By the extension, in any letter case. The error names the path. */
bool lp_choose_image_format(const char *path, lp_image_format *format, lp_error *error);

/* Only a PNG depends on `display`, and it records the white and the curve. A Radiance picture holds value / 179. */
bool lp_encode_image(lp_arena *arena, const lp_image *image, lp_image_format format, const lp_display *display,
                     lp_bytes *bytes, lp_error *error);

/* A PNG of these very codes, top row first: one to a pixel for grey, or three, as a canvas holds. It records no white.
 */
bool lp_encode_plain_png(lp_arena *arena, int width, int height, int channels, const uint8_t *codes, lp_bytes *file,
                         lp_error *error);
