/* The single formats behind read.h and write.h. */
#pragma once

#include "base/text.h"
#include "image/display.h"

#define LP_CUT_SHORT "the file is cut short"
#define LP_LUMENS_PER_WATT 179.0 /* Radiance's */

enum {
    LP_PNG_SIGNATURE_SIZE = 8,
    LP_PNG_CHUNK_FRAME = 12 /* length and type before the data, checksum after */
};

/* A PNG's text chunks: a keyword, a zero, and the text. Sizes taken with sizeof count that zero. */
#define LP_WHITE_CHUNK "tEXtlightproof:white"
#define LP_FILMIC_CHUNK "tEXtlightproof:curve\0filmic"
#define LP_FALSE_COLOR_CHUNK "tEXtlightproof:curve\0false-color"

/* A PNG or JPEG is checked, then decoded to linear light or to 16-bit codes. */
bool lp_check_png(lp_bytes bytes, lp_error *error);
bool lp_check_jpeg(lp_bytes bytes, lp_error *error);
bool lp_decode_codes(lp_arena *arena, lp_bytes bytes, bool as_light, lp_image *image, lp_error *error);

bool lp_decode_exr(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);
bool lp_decode_pfm(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);
bool lp_decode_hdr(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);

/* What lp_encode_png recorded, from a file that lp_check_png has accepted. */
bool lp_read_png_display(lp_bytes bytes, lp_display *display, lp_error *error);

bool lp_encode_png(lp_arena *arena, const lp_image *image, const lp_display *display, lp_bytes *file, lp_error *error);
bool lp_encode_exr(lp_arena *arena, const lp_image *image, lp_bytes *file, lp_error *error);
bool lp_encode_pfm(lp_arena *arena, const lp_image *image, lp_bytes *file, lp_error *error);
bool lp_encode_hdr(lp_arena *arena, const lp_image *image, lp_bytes *file, lp_error *error);

enum {
    LP_BAND_ROWS = 16
};

/* A format that encodes each band of rows by itself. */
typedef struct lp_band_format {
    size_t most_bytes; /* of an encoded band */
    size_t work_bytes; /* that encoding one needs, as `work` */
    /* The band starts at row `top`. Returns its size; 0 without memory. */
    size_t (*encode)(const lp_image *band, int top, void *work, char *encoded);
} lp_band_format;

/* The header, and then the bands, which are encoded on all threads. */
bool lp_encode_bands(lp_arena *arena, const lp_image *image, const lp_band_format *format, lp_bytes header,
                     lp_bytes *file, lp_error *error);

static inline size_t lp_count_bands(const lp_image *image) {
    return ((size_t)image->height + LP_BAND_ROWS - 1) / LP_BAND_ROWS;
}

/* Takes a width or height from a text header. */
bool lp_take_image_side(lp_span *rest, double *pixels, lp_error *error);
