/* Portable float maps: a text header, then floats with the bottom row first. */
#include <stdio.h>
#include <string.h>

#include "image/formats.h"

static const bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

bool lp_decode_pfm(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error) {
    const size_t channels = bytes.data[1] == 'F' ? 3 : 1;
    lp_span rest = {bytes.data + 2, bytes.data + bytes.size};
    double width;
    double height;
    if (!lp_take_image_side(&rest, &width, error) || !lp_take_image_side(&rest, &height, error) ||
        !lp_check_image_size(width, height, error)) {
        return false;
    }
    /* Only the scale's sign is used: programs disagree on whether its size multiplies or divides. */
    lp_span word;
    double scale;
    if (!lp_take_word(&rest, " \t\r\n", &word) || !lp_parse_number(word, &scale) || scale == 0) {
        return LP_FAIL(error, "the header must end in a number whose sign gives the byte order, such as -1.0");
    }
    const size_t row_size = (size_t)width * channels * sizeof(float);
    const size_t size = (size_t)height * row_size;
    const size_t left = (size_t)(rest.end - rest.start);
    /* One white-space character ends the header, or two where it was written with CRLF. */
    const size_t gap = left >= size + 2 && memcmp(rest.start, "\r\n", 2) == 0 ? 2 : 1;
    if (left < gap + size) {
        return LP_FAIL(error, LP_CUT_SHORT);
    }
    if (left > gap + size + 2) {
        return LP_FAIL(error, "holds more data than %.0f x %.0f pixels need", width, height);
    }
    if (!lp_create_image(arena, (int)width, (int)height, image, error)) {
        return false;
    }
    float *value = image->rgb;
    for (size_t y = (size_t)height; y-- > 0;) {
        const char *row = rest.start + gap + y * row_size;
        for (size_t i = 0; i < 3 * (size_t)width; i++) {
            uint32_t bits;
            memcpy(&bits, row + (channels == 3 ? i : i / 3) * sizeof bits, sizeof bits);
            bits = (scale < 0) == little_endian ? bits : __builtin_bswap32(bits);
            memcpy(value++, &bits, sizeof bits);
        }
    }
    return true;
}

bool lp_encode_pfm(lp_arena *arena, const lp_image *image, lp_bytes *file, lp_error *error) {
    char header[32];
    const size_t header_size = (size_t)snprintf(header, sizeof header, "PF\n%d %d\n%s\n", image->width, image->height,
                                                little_endian ? "-1.0" : "1.0");
    const size_t row_length = 3 * (size_t)image->width;
    const size_t row_size = row_length * sizeof(float);
    file->size = header_size + (size_t)image->height * row_size;
    if (!(file->data = LP_NEW(arena, char, file->size, error))) {
        return false;
    }
    memcpy(file->data, header, header_size);
#pragma omp parallel for if (lp_is_large(image))
    for (size_t y = 0; y < (size_t)image->height; y++) {
        memcpy(file->data + file->size - (y + 1) * row_size, &image->rgb[y * row_length], row_size);
    }
    return true;
}
