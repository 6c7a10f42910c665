/* Reads PNG, JPEG, OpenEXR, PFM and Radiance pictures, told apart by their contents. */
#pragma once

#include "base/file.h"
#include "image/image.h"

/* Integer formats are decoded from sRGB. A Radiance picture is divided by its EXPOSURE. Alpha is dropped. */
bool lp_decode_image(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);

/* The same from a file, which any error names. */
bool lp_read_image(lp_arena *arena, const char *path, lp_image *image, lp_error *error);
