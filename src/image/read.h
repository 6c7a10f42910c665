/* Reads PNG, JPEG, OpenEXR, PFM and Radiance pictures, told apart by their contents. */
#pragma once

#include "base/file.h"
#include "image/display.h"

/* Integer formats are decoded from sRGB. A Radiance picture is divided by its EXPOSURE. Alpha is dropped. */
bool lp_decode_image(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);

/* The same from a file, which any error names. */
bool lp_read_image(lp_arena *arena, const char *path, lp_image *image, lp_error *error);

enum {
    LP_FULL_CODE = UINT16_MAX,
    LP_8_BIT_STEP = 257
};

/* A picture as its file holds it. */
typedef struct lp_stored_image {
    const char *path;
    lp_image image; /* photometric values, so 179 times a Radiance picture's; or sRGB codes up to LP_FULL_CODE */
    bool has_codes;
    lp_display display; /* as one of our PNGs records it; otherwise zeroed */
} lp_stored_image;

bool lp_read_stored_image(lp_arena *arena, const char *path, lp_stored_image *stored, lp_error *error);

/* Whether a file is meant as a picture, by its name or its first bytes. Reads nothing from a pipe. */
bool lp_is_image_file(const char *path);
