/* Writes PNG through stb_image_write, which is compiled here so that it compresses with libdeflate. */
#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

#include "image/formats.h"
#include "image/pack.h"
#include "image/write.h"

enum {
    LARGE_PICTURE_BYTES = 4 << 20 /* from here on, speed counts for more than the last few percent of size */
};

static unsigned char *pack_for_stb(const unsigned char *data, int size, int *packed_size, int quality) {
    (void)quality;
    const size_t room = lp_packed_bound((size_t)size);
    unsigned char *packed = malloc(room);
    *packed_size = packed ? (int)lp_pack(data, (size_t)size, size < LARGE_PICTURE_BYTES ? 6 : 1, packed, room) : 0;
    if (*packed_size == 0) {
        free(packed);
        return NULL;
    }
    return packed;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ZLIB_COMPRESS pack_for_stb
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, (size_t)(size))
#include <stb_image_write.h>

enum {
    PNG_HEADER_SIZE = LP_PNG_SIGNATURE_SIZE + LP_PNG_CHUNK_FRAME + 13,
    MOST_ADDED_BYTES = 256
};

typedef struct png_output {
    lp_arena *arena;
    const lp_display *display; /* or null */
    lp_bytes *file;
    lp_error *error;
} png_output;

static void add_chunk(lp_bytes *file, const char *type_and_data, size_t size) {
    lp_append_bytes(file, &(uint32_t){htonl((uint32_t)size - 4)}, 4);
    lp_append_bytes(file, type_and_data, size);
    lp_append_bytes(file, &(uint32_t){htonl(libdeflate_crc32(0, type_and_data, size))}, 4);
}

static void record_display(lp_bytes *file, const lp_display *display) {
    char text[64];
    const int length = snprintf(text, sizeof text, LP_WHITE_CHUNK "%c%.17g", 0, display->white);
    add_chunk(file, "sRGB\1", 5); /* relative colorimetric intent */
    add_chunk(file, text, (size_t)length);
    if (display->false_color) {
        add_chunk(file, LP_FALSE_COLOR_CHUNK, sizeof LP_FALSE_COLOR_CHUNK - 1);
    } else if (display->tone_map == LP_TONE_MAP_FILMIC) {
        add_chunk(file, LP_FILMIC_CHUNK, sizeof LP_FILMIC_CHUNK - 1);
    }
}

/* stb hands over the whole file at once. Our chunks go after its header. */
static void keep_with_chunks(void *context, void *data, int size) {
    const png_output *output = context;
    lp_bytes *file = output->file;
    if (!(file->data = LP_NEW(output->arena, char, (size_t)size + MOST_ADDED_BYTES, output->error))) {
        return;
    }
    lp_append_bytes(file, data, PNG_HEADER_SIZE);
    if (output->display) {
        record_display(file, output->display);
    }
    lp_append_bytes(file, (const char *)data + PNG_HEADER_SIZE, (size_t)size - PNG_HEADER_SIZE);
}

static bool encode_codes(png_output *output, int width, int height, int channels, const uint8_t *codes) {
    *output->file = (lp_bytes){0};
    return stbi_write_png_to_func(keep_with_chunks, output, width, height, channels, codes, 0)
               ? output->file->data != NULL
               : LP_FAIL(output->error, "out of memory while compressing a PNG");
}

bool lp_encode_plain_png(lp_arena *arena, int width, int height, int channels, const uint8_t *codes, lp_bytes *file,
                         lp_error *error) {
    return encode_codes(&(png_output){arena, NULL, file, error}, width, height, channels, codes);
}

bool lp_encode_png(lp_arena *arena, const lp_image *image, const lp_display *display, lp_bytes *file, lp_error *error) {
    lp_arena scratch = {0};
    lp_screen_image screen;
    const bool is_done =
        lp_display_image(&scratch, image, display, &screen, error) &&
        encode_codes(&(png_output){arena, display, file, error}, screen.width, screen.height, 3, screen.codes);
    lp_release_arena(&scratch);
    return is_done;
}
