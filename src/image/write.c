#include "image/write.h"

#include <stdlib.h>
#include <string.h>

#include "image/formats.h"

bool lp_choose_image_format(const char *path, lp_image_format *format, lp_error *error) {
    static const char *const extensions[] = {
        [LP_FORMAT_PNG] = ".png", [LP_FORMAT_EXR] = ".exr", [LP_FORMAT_PFM] = ".pfm", [LP_FORMAT_HDR] = ".hdr"};
    for (size_t i = 0; i < LP_COUNT_OF(extensions); i++) {
        if (strcasecmp(lp_path_extension(path), extensions[i]) == 0) {
            *format = (lp_image_format)i;
            return true;
        }
    }
    return LP_FAIL(error, "%s: cannot write this kind of image; end the name in .png, .exr, .pfm or .hdr", path);
}

static bool encode_to_stream(lp_arena *scratch, const lp_image *image, lp_image_format format,
                             const lp_display *display, FILE *stream, lp_error *error) {
    lp_screen_image screen;
    switch (format) {
    case LP_FORMAT_PNG:
        return lp_display_image(scratch, image, display, &screen, error) &&
               lp_encode_png(&screen, display, stream, error);
    case LP_FORMAT_EXR:
        return lp_encode_exr(scratch, image, stream, error);
    case LP_FORMAT_HDR:
        return lp_encode_hdr(scratch, image, stream, error);
    case LP_FORMAT_PFM:
        lp_encode_pfm(image, stream);
    }
    return true;
}

bool lp_encode_image(lp_arena *arena, const lp_image *image, lp_image_format format, const lp_display *display,
                     lp_bytes *bytes, lp_error *error) {
    char *grown = NULL;
    FILE *stream = open_memstream(&grown, &bytes->size);
    if (!stream) {
        return LP_FAIL(error, "out of memory while encoding an image");
    }
    lp_arena scratch = {0};
    const bool encoded = encode_to_stream(&scratch, image, format, display, stream, error);
    lp_release_arena(&scratch);
    const bool whole = !ferror(stream);
    const bool closed = fclose(stream) == 0 && grown;
    const bool done = encoded && ((whole && closed) || LP_FAIL(error, "out of memory while encoding an image"));
    bytes->data = done ? LP_NEW(arena, char, bytes->size, error) : NULL;
    if (bytes->data) {
        memcpy(bytes->data, grown, bytes->size);
    }
    free(grown);
    return bytes->data != NULL;
}
