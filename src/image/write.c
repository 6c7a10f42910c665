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

bool lp_encode_bands(lp_arena *arena, const lp_image *image, const lp_band_format *format, lp_bytes header,
                     lp_bytes *file, lp_error *error) {
    const int threads = lp_is_large(image) ? omp_get_max_threads() : 1;
    const size_t count = lp_count_bands(image);
    lp_arena scratch = {0};
    char *work = lp_allocate(&scratch, (size_t)threads, format->work_bytes, error);
    size_t *sizes = LP_NEW(&scratch, size_t, count, error);
    *file = (lp_bytes){LP_NEW(arena, char, header.size + count * format->most_bytes, error), 0};
    bool is_done = work && sizes && file->data;
    if (is_done) {
        /* Each band gets room for the worst case, and the gaps are closed afterwards. */
        lp_append_bytes(file, header.data, header.size);
        char *rooms = file->data + header.size;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (size_t i = 0; i < count; i++) {
            const int top = (int)i * LP_BAND_ROWS;
            const lp_image band = {image->width,
                                   image->height - top < LP_BAND_ROWS ? image->height - top : LP_BAND_ROWS,
                                   image->rgb + 3 * (size_t)top * (size_t)image->width};
            sizes[i] = format->encode(&band, top, work + (size_t)omp_get_thread_num() * format->work_bytes,
                                      rooms + i * format->most_bytes);
        }
        for (size_t i = 0; is_done && i < count; i++) {
            memmove(file->data + file->size, rooms + i * format->most_bytes, sizes[i]);
            file->size += sizes[i];
            is_done = sizes[i] > 0 || LP_FAIL(error, "out of memory while encoding an image");
        }
    }
    lp_release_arena(&scratch);
    return is_done;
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
