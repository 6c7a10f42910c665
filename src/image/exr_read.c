/* Reads OpenEXR, through tinyexr. */
#include <string.h>

#include <tinyexr.h>

#include "image/formats.h"

static bool fail_in_tinyexr(const char *cause, const char *message, lp_error *error) {
    const char *detail = message ? message : "no reason given";
    lp_set_error(error, "%s (%.*s)", cause, (int)strcspn(detail, ".\n"), detail);
    FreeEXRErrorMessage(message);
    return false;
}

static int find_channel(const EXRHeader *header, const char *name) {
    for (int i = 0; i < header->num_channels; i++) {
        if (strcmp(header->channels[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

/* R, G and B, or one grey channel with or without alpha. */
static bool choose_channels(const EXRHeader *header, int chosen[3], lp_error *error) {
    const int alpha = find_channel(header, "A");
    const bool grey = header->num_channels == (alpha < 0 ? 1 : 2);
    for (int i = 0; i < 3; i++) {
        chosen[i] = grey ? alpha == 0 : find_channel(header, (const char *[]){"R", "G", "B"}[i]);
        if (chosen[i] < 0) {
            return LP_FAIL(error, "needs channels named R, G and B, or a single grey one; save one layer by itself");
        }
        if (header->pixel_types[chosen[i]] == TINYEXR_PIXELTYPE_UINT) {
            return LP_FAIL(error, "holds integers; save it with half or float channels");
        }
    }
    for (int i = 0; i < header->num_channels; i++) {
        if (header->channels[i].x_sampling != 1 || header->channels[i].y_sampling != 1) {
            return LP_FAIL(error, "has subsampled channels; save it as plain RGB");
        }
    }
    return true;
}

/* A tile, or the whole of an untiled image. Its rows are `stride` values apart. */
static void copy_block(const EXRTile *block, int left, int top, int stride, const int channels[3], lp_image *image) {
    for (int i = 0; i < 3; i++) {
        const float *plane = (const float *)block->images[channels[i]];
        for (int y = 0; y < block->height; y++) {
            float *row = &image->rgb[3 * ((size_t)(top + y) * (size_t)image->width + (size_t)left)];
            for (int x = 0; x < block->width; x++) {
                row[3 * x + i] = plane[(size_t)y * (size_t)stride + (size_t)x];
            }
        }
    }
}

static bool copy_pixels(const EXRHeader *header, const EXRImage *loaded, const int channels[3], lp_image *image,
                        lp_error *error) {
    if (!header->tiled) {
        const EXRTile whole = {.width = image->width, .height = image->height, .images = loaded->images};
        copy_block(&whole, 0, 0, image->width, channels, image);
    }
    for (int i = 0; i < loaded->num_tiles; i++) {
        const EXRTile *tile = &loaded->tiles[i];
        const int64_t left = (int64_t)tile->offset_x * header->tile_size_x;
        const int64_t top = (int64_t)tile->offset_y * header->tile_size_y;
        if (left < 0 || top < 0 || left + tile->width > image->width || top + tile->height > image->height) {
            return LP_FAIL(error, "the file is damaged: a tile lies outside the image");
        }
        copy_block(tile, (int)left, (int)top, header->tile_size_x, channels, image);
    }
    return true;
}

static bool load_pixels(lp_arena *arena, lp_bytes bytes, EXRHeader *header, lp_image *image, lp_error *error) {
    const double width = 1.0 + header->data_window.max_x - header->data_window.min_x;
    const double height = 1.0 + header->data_window.max_y - header->data_window.min_y;
    int channels[3];
    if (!lp_check_image_size(width, height, error) || !choose_channels(header, channels, error) ||
        (header->tiled && !lp_check_image_size(header->tile_size_x, header->tile_size_y, error))) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        header->requested_pixel_types[channels[i]] = TINYEXR_PIXELTYPE_FLOAT;
    }
    /* The order in which rows are stored does not change the picture, but tinyexr would turn it upside down. */
    header->line_order = 0;
    /* On failure tinyexr frees the image itself, but only as many planes as this count says. */
    EXRImage loaded = {.num_channels = header->num_channels};
    const char *message = NULL;
    if (LoadEXRImageFromMemory(&loaded, header, (const uint8_t *)bytes.data, bytes.size, &message) != TINYEXR_SUCCESS) {
        return fail_in_tinyexr(LP_CUT_SHORT " or damaged", message, error);
    }
    const bool copied = lp_create_image(arena, (int)width, (int)height, image, error) &&
                        copy_pixels(header, &loaded, channels, image, error);
    FreeEXRImage(&loaded);
    return copied;
}

/* tinyexr aborts if the optional attribute "type" disagrees with the rest of the header. Each attribute is a name, the
 * name of its type, a size in four bytes and a value. */
static bool has_sound_type(lp_bytes bytes, bool tiled) {
    const char *expected = tiled ? "tiledimage" : "scanlineimage";
    bool has_tiles = false;
    for (size_t at = 8; at < bytes.size && bytes.data[at];) {
        const char *name = bytes.data + at;
        for (int i = 0; i < 2 && at < bytes.size; i++) {
            at += strnlen(bytes.data + at, bytes.size - at) + 1;
        }
        if (at + 4 > bytes.size) {
            return false;
        }
        const uint8_t *digits = (const uint8_t *)bytes.data + at;
        const size_t size = digits[0] | (size_t)digits[1] << 8 | (size_t)digits[2] << 16 | (size_t)digits[3] << 24;
        const char *value = bytes.data + at + 4;
        at += 4 + size;
        if (at > bytes.size ||
            (strcmp(name, "type") == 0 && (size < strlen(expected) || strncmp(value, expected, size) != 0))) {
            return false;
        }
        has_tiles |= strcmp(name, "tiles") == 0;
    }
    return has_tiles || !tiled;
}

bool lp_decode_exr(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error) {
    const uint8_t *data = (const uint8_t *)bytes.data;
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, data, bytes.size) != TINYEXR_SUCCESS) {
        return LP_FAIL(error, LP_CUT_SHORT " or damaged");
    }
    if (version.multipart || version.non_image) {
        return LP_FAIL(error, "holds several parts or deep data; save one flat image by itself");
    }
    if (!has_sound_type(bytes, version.tiled)) {
        return LP_FAIL(error, LP_CUT_SHORT " or damaged");
    }
    EXRHeader header = {0};
    const char *message = NULL;
    const int status = ParseEXRHeaderFromMemory(&header, &version, data, bytes.size, &message);
    const bool decoded = status == TINYEXR_SUCCESS ? load_pixels(arena, bytes, &header, image, error)
                                                   : fail_in_tinyexr(status == TINYEXR_ERROR_UNSUPPORTED_FORMAT
                                                                         ? "needs ZIP, PIZ, RLE or no compression"
                                                                         : LP_CUT_SHORT " or damaged",
                                                                     message, error);
    FreeEXRHeader(&header);
    return decoded;
}
