#include "image/read.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "image/formats.h"

typedef struct file_format {
    const char *signature;
    bool (*check_codes)(lp_bytes bytes, lp_error *error); /* an integer format has this, and any other the next */
    bool (*decode)(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);
} file_format;

static const file_format formats[] = {{"\x89PNG\r\n\x1A\n", lp_check_png, NULL},
                                      {"\xFF\xD8\xFF", lp_check_jpeg, NULL},
                                      {"v/1\x01", NULL, lp_decode_exr},
                                      {"PF", NULL, lp_decode_pfm},
                                      {"Pf", NULL, lp_decode_pfm},
                                      {"#?", NULL, lp_decode_hdr}};

/* stb counts bytes in an int. The largest image that we write fits. */
static const size_t most_bytes = (size_t)2000 << 20;

bool lp_take_image_side(lp_span *rest, double *pixels, lp_error *error) {
    lp_span word;
    if (!lp_take_word(rest, " \t\r\n", &word)) {
        return LP_FAIL(error, "the header gives no width and height");
    }
    return (lp_parse_number(word, pixels) && *pixels == floor(*pixels)) ||
           LP_FAIL(error, "the width and height must be whole numbers, not \"%.*s\"", LP_QUOTE(word));
}

static const file_format *find_format(lp_bytes bytes) {
    for (size_t i = 0; i < LP_COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i].signature);
        if (bytes.size >= length && memcmp(bytes.data, formats[i].signature, length) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

/* Returns the format, or null on failure. */
static const file_format *decode(lp_arena *arena, lp_bytes bytes, bool as_light, lp_image *image, lp_error *error) {
    const file_format *format = find_format(bytes);
    if (bytes.size > most_bytes) {
        lp_set_error(error, "larger than the limit of %zu MiB", most_bytes >> 20);
    } else if (!format) {
        lp_set_error(error, bytes.size == 0 ? "the file is empty"
                                            : "not a PNG, JPEG, OpenEXR, PFM or Radiance picture; convert it to one");
    } else if (format->decode
                   ? format->decode(arena, bytes, image, error)
                   : format->check_codes(bytes, error) && lp_decode_codes(arena, bytes, as_light, image, error)) {
        return format;
    }
    return NULL;
}

bool lp_decode_image(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error) {
    return decode(arena, bytes, true, image, error) != NULL;
}

bool lp_read_image(lp_arena *arena, const char *path, lp_image *image, lp_error *error) {
    lp_arena scratch = {0};
    lp_bytes bytes;
    const bool read = lp_read_file(&scratch, path, most_bytes, &bytes, error) &&
                      (lp_decode_image(arena, bytes, image, error) || LP_FAIL_IN(error, "%s", path));
    lp_release_arena(&scratch);
    return read;
}

static bool decode_stored(lp_arena *arena, lp_bytes bytes, lp_stored_image *stored, lp_error *error) {
    const file_format *format = decode(arena, bytes, false, &stored->image, error);
    if (!format) {
        return false;
    }
    stored->has_codes = format->check_codes != NULL;
    for (size_t i = 0; format->decode == lp_decode_hdr && i < 3 * lp_count_pixels(&stored->image); i++) {
        stored->image.rgb[i] *= (float)LP_LUMENS_PER_WATT;
    }
    return format->check_codes != lp_check_png || lp_read_png_display(bytes, &stored->display, error);
}

bool lp_read_stored_image(lp_arena *arena, const char *path, lp_stored_image *stored, lp_error *error) {
    *stored = (lp_stored_image){.path = path};
    lp_arena scratch = {0};
    lp_bytes bytes;
    const bool read = lp_read_file(&scratch, path, most_bytes, &bytes, error) &&
                      (decode_stored(arena, bytes, stored, error) || LP_FAIL_IN(error, "%s", path));
    lp_release_arena(&scratch);
    return read;
}

bool lp_is_image_file(const char *path) {
    /* With some that cannot be read, so that the refusal speaks of pictures. */
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".exr", ".pfm",  ".hdr", ".bmp",
                                             ".gif", ".ppm", ".tga",  ".tif", ".tiff", ".webp"};
    for (size_t i = 0; i < LP_COUNT_OF(extensions); i++) {
        if (strcasecmp(lp_path_extension(path), extensions[i]) == 0) {
            return true;
        }
    }
    struct stat status;
    const bool may_be = strcasecmp(lp_path_extension(path), ".csv") != 0;
    FILE *stream = may_be && stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream) {
        return false;
    }
    char start[8];
    const lp_bytes bytes = {start, fread(start, 1, sizeof start, stream)};
    fclose(stream);
    return find_format(bytes) != NULL;
}
