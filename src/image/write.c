#include "image/write.h"

#include <omp.h>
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

bool lp_append_bands(const lp_image *image, lp_band_encoder *encode, lp_bytes *file, lp_error *error) {
    const int threads = lp_is_large(image) ? omp_get_max_threads() : 1;
    const size_t row_length = 3 * (size_t)image->width;
    const size_t room_length = LP_BAND_ROWS * row_length + LP_BAND_SPARE_BYTES / sizeof(float);
    lp_arena scratch = {0};
    float *all_rooms = LP_NEW(&scratch, float, (size_t)threads *LP_BAND_ROOMS *room_length, error);
    if (!all_rooms) {
        return false;
    }
    bool is_whole = true;
#pragma omp parallel for ordered schedule(dynamic) num_threads(threads)
    for (int top = 0; top < image->height; top += LP_BAND_ROWS) {
        void *rooms[LP_BAND_ROOMS];
        for (int i = 0; i < LP_BAND_ROOMS; i++) {
            rooms[i] = all_rooms + (size_t)(omp_get_thread_num() * LP_BAND_ROOMS + i) * room_length;
        }
        const int rows = image->height - top < LP_BAND_ROWS ? image->height - top : LP_BAND_ROWS;
        const lp_span band = encode(&(lp_image){image->width, rows, image->rgb + (size_t)top * row_length}, top, rooms);
#pragma omp ordered
        if (band.start) {
            lp_append_bytes(file, band.start, (size_t)(band.end - band.start));
        } else {
            is_whole = false;
        }
    }
    lp_release_arena(&scratch);
    return is_whole || LP_FAIL(error, "out of memory while encoding an image");
}

bool lp_encode_image(lp_arena *arena, const lp_image *image, lp_image_format format, const lp_display *display,
                     lp_bytes *bytes, lp_error *error) {
    switch (format) {
    case LP_FORMAT_PNG:
        return lp_encode_png(arena, image, display, bytes, error);
    case LP_FORMAT_EXR:
        return lp_encode_exr(arena, image, bytes, error);
    case LP_FORMAT_HDR:
        return lp_encode_hdr(arena, image, bytes, error);
    case LP_FORMAT_PFM:
        break;
    }
    return lp_encode_pfm(arena, image, bytes, error);
}
