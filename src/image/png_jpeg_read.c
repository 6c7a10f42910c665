/* Reads the two integer formats, through stb. It forgives damage, so a file's framing is checked here first. */
#include <arpa/inet.h>
#include <string.h>

#include <libdeflate.h>
#include <stb_image.h>

#include "base/color.h"
#include "image/formats.h"
#include "image/read.h"

enum {
    JPEG_START_OF_SCAN = 0xDA
};

/* Three codes to a pixel, for the caller to free. */
static void *load_codes(lp_bytes bytes, bool is_deep, int *width, int *height, lp_error *error) {
    const stbi_uc *data = (const stbi_uc *)bytes.data;
    if (!stbi_info_from_memory(data, (int)bytes.size, width, height, NULL)) {
        lp_set_error(error, "the header is damaged, or states a size or kind of image that cannot be read");
        return NULL;
    }
    if (!lp_check_image_size(*width, *height, error)) {
        return NULL;
    }
    void *codes = is_deep ? (void *)stbi_load_16_from_memory(data, (int)bytes.size, width, height, &(int){0}, 3)
                          : stbi_load_from_memory(data, (int)bytes.size, width, height, &(int){0}, 3);
    if (!codes) {
        const char *reason = stbi_failure_reason();
        lp_set_error(error, "cannot decode the image: %s", reason && *reason ? reason : "it is damaged");
    }
    return codes;
}

static bool look_up_codes(const void *codes, bool is_deep, bool as_light, lp_image *image, lp_error *error) {
    const size_t step = is_deep ? 1 : LP_8_BIT_STEP;
    lp_arena scratch = {0};
    float *values = LP_NEW(&scratch, float, LP_FULL_CODE / step + 1, error);
    if (!values) {
        return false;
    }
    for (size_t code = 0; code <= LP_FULL_CODE; code += step) {
        values[code / step] = as_light ? (float)lp_linear_from_srgb((double)code / LP_FULL_CODE) : (float)code;
    }
#pragma omp parallel for if (lp_is_large(image))
    for (size_t i = 0; i < 3 * lp_count_pixels(image); i++) {
        image->rgb[i] = values[is_deep ? ((const uint16_t *)codes)[i] : ((const uint8_t *)codes)[i]];
    }
    lp_release_arena(&scratch);
    return true;
}

bool lp_decode_codes(lp_arena *arena, lp_bytes bytes, bool as_light, lp_image *image, lp_error *error) {
    const bool is_deep = stbi_is_16_bit_from_memory((const stbi_uc *)bytes.data, (int)bytes.size);
    int width;
    int height;
    void *codes = load_codes(bytes, is_deep, &width, &height, error);
    const bool is_done = codes && lp_create_image(arena, width, height, image, error) &&
                         look_up_codes(codes, is_deep, as_light, image, error);
    stbi_image_free(codes);
    return is_done;
}

static uint32_t read_big_endian(const char *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return ntohl(number);
}

bool lp_check_png(lp_bytes bytes, lp_error *error) {
    for (size_t at = LP_PNG_SIGNATURE_SIZE; bytes.size - at >= LP_PNG_CHUNK_FRAME;) {
        const uint32_t length = read_big_endian(bytes.data + at);
        const char *type = bytes.data + at + 4;
        if (length > bytes.size - at - LP_PNG_CHUNK_FRAME) {
            break;
        }
        /* A small first letter marks a chunk that the pixels do not depend on. */
        if (type[0] < 'a' && libdeflate_crc32(0, type, 4 + length) != read_big_endian(type + 4 + length)) {
            return LP_FAIL(error, "the file is damaged: the chunk at byte %zu has a wrong checksum", at);
        }
        if (memcmp(type, "IEND", 4) == 0) {
            return true;
        }
        at += LP_PNG_CHUNK_FRAME + (size_t)length;
    }
    return LP_FAIL(error, LP_CUT_SHORT);
}

static bool take_chunk_start(lp_span *chunk, const char *start, size_t size) {
    const bool found = (size_t)(chunk->end - chunk->start) >= size && memcmp(chunk->start, start, size) == 0;
    chunk->start += found ? size : 0;
    return found;
}

bool lp_read_png_display(lp_bytes bytes, lp_display *display, lp_error *error) {
    for (const char *type = bytes.data + LP_PNG_SIGNATURE_SIZE + 4; memcmp(type, "IEND", 4) != 0;) {
        lp_span chunk = {type, type + 4 + read_big_endian(type - 4)};
        if (take_chunk_start(&chunk, LP_WHITE_CHUNK, sizeof LP_WHITE_CHUNK)) {
            if (!lp_parse_number(chunk, &display->white) || display->white <= 0) {
                return LP_FAIL(error, "the file is damaged: its recorded white is not a number above 0");
            }
        } else if (take_chunk_start(&chunk, LP_FILMIC_CHUNK, sizeof LP_FILMIC_CHUNK - 1)) {
            display->tone_map = LP_TONE_MAP_FILMIC;
        } else if (take_chunk_start(&chunk, LP_FALSE_COLOR_CHUNK, sizeof LP_FALSE_COLOR_CHUNK - 1)) {
            display->false_color = true;
        }
        type = chunk.end + LP_PNG_CHUNK_FRAME - 4;
    }
    return true;
}

bool lp_check_jpeg(lp_bytes bytes, lp_error *error) {
    /* The end marker counts only after the first scan: a segment before it may hold a whole thumbnail. */
    const uint8_t *data = (const uint8_t *)bytes.data;
    size_t at = 2;
    while (at + 4 <= bytes.size && !(data[at] == 0xFF && data[at + 1] == JPEG_START_OF_SCAN)) {
        const bool padding = data[at] != 0xFF || data[at + 1] == 0xFF;
        at += padding ? 1 : 2 + 256 * (size_t)data[at + 2] + data[at + 3];
    }
    if (at + 4 > bytes.size || !memmem(data + at, bytes.size - at, "\xFF\xD9", 2)) {
        return LP_FAIL(error, LP_CUT_SHORT);
    }
    return true;
}
