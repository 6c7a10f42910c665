/* The single formats behind read.h and write.h. */
#pragma once

#include <stdio.h>

#include "base/text.h"
#include "image/display.h"

#define LP_CUT_SHORT "the file is cut short"
#define LP_LUMENS_PER_WATT 179.0 /* Radiance's */

/* PNG and JPEG give 16-bit codes. */
bool lp_decode_png(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);
bool lp_decode_jpeg(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);
bool lp_decode_exr(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);
bool lp_decode_pfm(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);
bool lp_decode_hdr(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);

/* What lp_encode_png recorded, from a file that lp_decode_png has accepted. */
bool lp_read_png_display(lp_bytes bytes, lp_display *display, lp_error *error);

/* The caller checks the stream for errors, and releases `scratch`. */
bool lp_encode_png(const lp_screen_image *screen, const lp_display *display, FILE *stream, lp_error *error);
bool lp_encode_exr(lp_arena *scratch, const lp_image *image, FILE *stream, lp_error *error);
void lp_encode_pfm(const lp_image *image, FILE *stream);
bool lp_encode_hdr(lp_arena *scratch, const lp_image *image, FILE *stream, lp_error *error);

/* Takes a width or height from a text header. */
bool lp_take_image_side(lp_span *rest, double *pixels, lp_error *error);
