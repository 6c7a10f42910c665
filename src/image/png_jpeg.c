/* The two integer formats, through stb. It forgives damage, so a file's framing is checked here first. */
#include <arpa/inet.h>
#include <string.h>

#include <stb_image.h>
#include <stb_image_write.h>
#include <zlib.h>

#include "image/formats.h"

enum {
    PNG_SIGNATURE_SIZE = 8,
    PNG_CHUNK_FRAME = 12, /* length and type before the data, checksum after */
    PNG_HEADER_SIZE = PNG_SIGNATURE_SIZE + PNG_CHUNK_FRAME + 13,
    JPEG_START_OF_SCAN = 0xDA
};

/* Text chunks: a keyword, a zero, and the text. Sizes taken with sizeof count that zero. */
#define WHITE_CHUNK "tEXtlightproof:white"
#define FILMIC_CHUNK "tEXtlightproof:curve\0filmic"
#define FALSE_COLOR_CHUNK "tEXtlightproof:curve\0false-color"

/* Three 16-bit codes to a pixel, for the caller to free; an 8-bit code comes as 257 times itself. */
static uint16_t *load_codes(lp_bytes bytes, int *width, int *height, lp_error *error) {
    const stbi_uc *data = (const stbi_uc *)bytes.data;
    if (!stbi_info_from_memory(data, (int)bytes.size, width, height, NULL)) {
        lp_set_error(error, "the header is damaged, or states a size or kind of image that cannot be read");
        return NULL;
    }
    if (!lp_check_image_size(*width, *height, error)) {
        return NULL;
    }
    uint16_t *codes = stbi_load_16_from_memory(data, (int)bytes.size, width, height, &(int){0}, 3);
    if (!codes) {
        const char *reason = stbi_failure_reason();
        lp_set_error(error, "cannot decode the image: %s", reason && *reason ? reason : "it is damaged");
    }
    return codes;
}

static bool decode_codes(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error) {
    int width;
    int height;
    uint16_t *codes = load_codes(bytes, &width, &height, error);
    const bool created = codes && lp_create_image(arena, width, height, image, error);
    for (size_t i = 0, count = created ? 3 * lp_count_pixels(image) : 0; i < count; i++) {
        image->rgb[i] = codes[i];
    }
    stbi_image_free(codes);
    return created;
}

static uint32_t read_big_endian(const char *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return ntohl(number);
}

bool lp_decode_png(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error) {
    for (size_t at = PNG_SIGNATURE_SIZE; bytes.size - at >= PNG_CHUNK_FRAME;) {
        const uint32_t length = read_big_endian(bytes.data + at);
        const char *type = bytes.data + at + 4;
        if (length > bytes.size - at - PNG_CHUNK_FRAME) {
            break;
        }
        /* A small first letter marks a chunk that the pixels do not depend on. */
        if (type[0] < 'a' && crc32(0, (const Bytef *)type, 4 + length) != read_big_endian(type + 4 + length)) {
            return LP_FAIL(error, "the file is damaged: the chunk at byte %zu has a wrong checksum", at);
        }
        if (memcmp(type, "IEND", 4) == 0) {
            return decode_codes(arena, bytes, image, error);
        }
        at += PNG_CHUNK_FRAME + (size_t)length;
    }
    return LP_FAIL(error, LP_CUT_SHORT);
}

static bool take_chunk_start(lp_span *chunk, const char *start, size_t size) {
    const bool found = (size_t)(chunk->end - chunk->start) >= size && memcmp(chunk->start, start, size) == 0;
    chunk->start += found ? size : 0;
    return found;
}

bool lp_read_png_display(lp_bytes bytes, lp_display *display, lp_error *error) {
    for (const char *type = bytes.data + PNG_SIGNATURE_SIZE + 4; memcmp(type, "IEND", 4) != 0;) {
        lp_span chunk = {type, type + 4 + read_big_endian(type - 4)};
        if (take_chunk_start(&chunk, WHITE_CHUNK, sizeof WHITE_CHUNK)) {
            if (!lp_parse_number(chunk, &display->white) || display->white <= 0) {
                return LP_FAIL(error, "the file is damaged: its recorded white is not a number above 0");
            }
        } else if (take_chunk_start(&chunk, FILMIC_CHUNK, sizeof FILMIC_CHUNK - 1)) {
            display->tone_map = LP_TONE_MAP_FILMIC;
        } else if (take_chunk_start(&chunk, FALSE_COLOR_CHUNK, sizeof FALSE_COLOR_CHUNK - 1)) {
            display->false_color = true;
        }
        type = chunk.end + PNG_CHUNK_FRAME - 4;
    }
    return true;
}

bool lp_decode_jpeg(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error) {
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
    return decode_codes(arena, bytes, image, error);
}

static void write_chunk(const char *type_and_data, size_t size, FILE *stream) {
    const uint32_t length = htonl((uint32_t)size - 4);
    const uint32_t checksum = htonl((uint32_t)crc32(0, (const Bytef *)type_and_data, (uInt)size));
    fwrite(&length, sizeof length, 1, stream);
    fwrite(type_and_data, 1, size, stream);
    fwrite(&checksum, sizeof checksum, 1, stream);
}

typedef struct png_output {
    FILE *stream;
    const lp_display *display;
} png_output;

/* stb hands over the whole file at once. Our chunks go after its header. */
static void write_with_chunks(void *context, void *data, int size) {
    const png_output *output = context;
    char text[64];
    const int length = snprintf(text, sizeof text, WHITE_CHUNK "%c%.17g", 0, output->display->white);
    fwrite(data, 1, PNG_HEADER_SIZE, output->stream);
    write_chunk("sRGB\1", 5, output->stream); /* relative colorimetric intent */
    write_chunk(text, (size_t)length, output->stream);
    if (output->display->false_color) {
        write_chunk(FALSE_COLOR_CHUNK, sizeof FALSE_COLOR_CHUNK - 1, output->stream);
    } else if (output->display->tone_map == LP_TONE_MAP_FILMIC) {
        write_chunk(FILMIC_CHUNK, sizeof FILMIC_CHUNK - 1, output->stream);
    }
    fwrite((const char *)data + PNG_HEADER_SIZE, 1, (size_t)size - PNG_HEADER_SIZE, output->stream);
}

bool lp_encode_png(const lp_screen_image *screen, const lp_display *display, FILE *stream, lp_error *error) {
    png_output output = {stream, display};
    return stbi_write_png_to_func(write_with_chunks, &output, screen->width, screen->height, 3, screen->codes, 0) ||
           LP_FAIL(error, "out of memory while compressing a PNG");
}
