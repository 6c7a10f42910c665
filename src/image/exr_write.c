/* Writes OpenEXR's plainest compressed form: scan lines of 32-bit B, G and R, zipped in bands. tinyexr would pack the
 * bands one by one with zlib, which takes several times as long. */
#include <endian.h>
#include <string.h>

#include "image/formats.h"
#include "image/pack.h"

enum {
    MOST_HEADER_BYTES = 512,
    BAND_HEADER_BYTES = 8, /* its first row and its size */
    ZIP_COMPRESSION = 3,   /* which has bands of LP_BAND_ROWS */
    FLOAT_ONE = 0x3F800000
};

static void put_word(char *place, size_t value) {
    memcpy(place, &(uint32_t){htole32((uint32_t)value)}, 4);
}

static void add_attribute(lp_bytes *file, const char *name, const char *type, const void *value, size_t size) {
    char *end = stpcpy(stpcpy(file->data + file->size, name) + 1, type) + 1;
    put_word(end, size);
    memcpy(end + 4, value, size);
    file->size = (size_t)(end - file->data) + 4 + size;
}

static void add_header(lp_bytes *file, const lp_image *image) {
    /* After its name, a channel states that it holds floats, at every pixel of every row. */
#define CHANNEL(name) name "\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0"
    static const char channels[] = CHANNEL("B") CHANNEL("G") CHANNEL("R");
    const uint32_t window[] = {0, 0, htole32((uint32_t)image->width - 1), htole32((uint32_t)image->height - 1)};
    const uint32_t one = htole32(FLOAT_ONE);
    memcpy(file->data, "v/1\1\2\0\0", 8);
    file->size = 8;
    add_attribute(file, "channels", "chlist", channels, sizeof channels);
    add_attribute(file, "compression", "compression", &(char){ZIP_COMPRESSION}, 1);
    add_attribute(file, "dataWindow", "box2i", window, sizeof window);
    add_attribute(file, "displayWindow", "box2i", window, sizeof window);
    add_attribute(file, "lineOrder", "lineOrder", &(char){0}, 1);
    add_attribute(file, "pixelAspectRatio", "float", &one, sizeof one);
    add_attribute(file, "screenWindowCenter", "v2f", (uint32_t[2]){0}, 8);
    add_attribute(file, "screenWindowWidth", "float", &one, sizeof one);
    file->size++; /* a zero ends them */
}

/* Each row holds all its blue, then green, then red. */
static void separate_channels(const lp_image *band, uint32_t *restrict words) {
    const size_t width = (size_t)band->width;
    for (const float *row = band->rgb; row < band->rgb + 3 * lp_count_pixels(band); row += 3 * width) {
        for (size_t x = 0; x < width; x++) {
            uint32_t rgb[3];
            memcpy(rgb, row + 3 * x, sizeof rgb);
            words[x] = htole32(rgb[2]);
            words[width + x] = htole32(rgb[1]);
            words[2 * width + x] = htole32(rgb[0]);
        }
        words += 3 * width;
    }
}

/* The even bytes and then the odd ones, each as 128 more than its step from the one before. */
static void predict(const uint8_t *restrict bytes, size_t size, uint8_t *restrict steps) {
    const size_t half = size / 2;
    steps[0] = bytes[0];
    steps[half] = (uint8_t)(bytes[1] - bytes[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        steps[i] = (uint8_t)(bytes[2 * i] - bytes[2 * i - 2] + 128);
        steps[half + i] = (uint8_t)(bytes[2 * i + 1] - bytes[2 * i - 1] + 128);
    }
}

static size_t encode_band(const lp_image *band, int top, void *work, char *encoded) {
    const size_t plain_size = sizeof(float[3]) * lp_count_pixels(band);
    uint8_t *steps = (uint8_t *)work + plain_size;
    separate_channels(band, work);
    predict(work, plain_size, steps);
    size_t size = lp_pack(steps, plain_size, 1, encoded + BAND_HEADER_BYTES, plain_size - 1);
    if (size == 0) { /* a band that does not shrink is stored as it is */
        size = plain_size;
        memcpy(encoded + BAND_HEADER_BYTES, work, size);
    }
    put_word(encoded, (size_t)top);
    put_word(encoded + 4, size);
    return BAND_HEADER_BYTES + size;
}

bool lp_encode_exr(lp_arena *arena, const lp_image *image, lp_bytes *file, lp_error *error) {
    const size_t table_size = lp_count_bands(image) * sizeof(uint64_t); /* the place of each band ends the header */
    lp_bytes header = {LP_NEW(arena, char, MOST_HEADER_BYTES + table_size, error), 0};
    if (!header.data) {
        return false;
    }
    add_header(&header, image);
    header.size += table_size;
    const size_t plain_size = LP_BAND_ROWS * (size_t)image->width * sizeof(float[3]);
    const lp_band_format format = {BAND_HEADER_BYTES + plain_size, 2 * plain_size, encode_band};
    if (!lp_encode_bands(arena, image, &format, header, file, error)) {
        return false;
    }
    for (size_t entry = header.size - table_size, place = header.size; entry < header.size; entry += sizeof(uint64_t)) {
        put_word(file->data + entry, place); /* the largest picture is under 4 GB */
        uint32_t size;
        memcpy(&size, file->data + place + 4, sizeof size);
        place += BAND_HEADER_BYTES + le32toh(size);
    }
    return true;
}
