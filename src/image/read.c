#include "image/read.h"

#include <math.h>
#include <string.h>

#include "image/formats.h"

static const struct {
    const char *signature;
    bool (*decode)(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error);
} formats[] = {{"\x89PNG\r\n\x1A\n", lp_decode_png},
               {"\xFF\xD8\xFF", lp_decode_jpeg},
               {"v/1\x01", lp_decode_exr},
               {"PF", lp_decode_pfm},
               {"Pf", lp_decode_pfm},
               {"#?", lp_decode_hdr}};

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

bool lp_decode_image(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error) {
    if (bytes.size > most_bytes) {
        return LP_FAIL(error, "larger than the limit of %zu MiB", most_bytes >> 20);
    }
    for (size_t i = 0; i < LP_COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i].signature);
        if (bytes.size >= length && memcmp(bytes.data, formats[i].signature, length) == 0) {
            return formats[i].decode(arena, bytes, image, error);
        }
    }
    return LP_FAIL(error, bytes.size == 0 ? "the file is empty"
                                          : "not a PNG, JPEG, OpenEXR, PFM or Radiance picture; convert it to one");
}

bool lp_read_image(lp_arena *arena, const char *path, lp_image *image, lp_error *error) {
    lp_arena scratch = {0};
    lp_bytes bytes;
    const bool read = lp_read_file(&scratch, path, most_bytes, &bytes, error) &&
                      (lp_decode_image(arena, bytes, image, error) || LP_FAIL_IN(error, "%s", path));
    lp_release_arena(&scratch);
    return read;
}
