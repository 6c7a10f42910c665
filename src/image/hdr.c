/* Radiance pictures: a text header, then rows of three mantissas and a shared exponent, perhaps run-length coded. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <stb_image_write.h>

#include "image/formats.h"

/* One of the two halves of a line such as "-Y 480 +X 640". */
typedef struct scan_axis {
    bool vertical;
    bool reversed; /* runs to the left or upwards */
    int length;    /* pixels */
} scan_axis;

typedef struct picture_header {
    double gain[3];        /* what the stored values have been multiplied by */
    scan_axis rows, along; /* from row to row, and within one */
} picture_header;

static bool take_prefix(lp_span *span, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool found = (size_t)(span->end - span->start) >= length && memcmp(span->start, prefix, length) == 0;
    span->start += found ? length : 0;
    return found;
}

/* Multiplies the gains by one number for all, or by one each. */
static bool take_gain(lp_span numbers, bool one_each, double gain[3]) {
    double factor = 0;
    for (int i = 0; i < 3; i++) {
        lp_span word;
        if ((i == 0 || one_each) && !(lp_take_word(&numbers, " \t\r", &word) && lp_parse_number(word, &factor))) {
            return false;
        }
        gain[i] *= factor;
        if (!(gain[i] > 1e-100 && gain[i] < 1e100)) {
            return false;
        }
    }
    return true;
}

/* Only LF ends a line, since the byte after the last one is a pixel's. */
static bool take_header_line(lp_span *rest, lp_span *line, lp_error *error) {
    const char *end = memchr(rest->start, '\n', (size_t)(rest->end - rest->start));
    if (!end) {
        return LP_FAIL(error, LP_CUT_SHORT);
    }
    *line = (lp_span){rest->start, end > rest->start && end[-1] == '\r' ? end - 1 : end};
    rest->start = end + 1;
    return true;
}

static bool read_variables(lp_span *rest, double gain[3], lp_error *error) {
    for (lp_span line; take_header_line(rest, &line, error);) {
        if (line.start == line.end) {
            return true;
        }
        lp_span value = line;
        if (take_prefix(&value, "FORMAT=")) {
            value = lp_trim(value);
            if (!take_prefix(&value, "32-bit_rle_rgbe")) {
                return LP_FAIL(error, "\"%.*s\" is not an RGB picture; convert it with ra_xyze -r", LP_QUOTE(line));
            }
        } else if (take_prefix(&value, "EXPOSURE=")
                       ? !take_gain(value, false, gain)
                       : take_prefix(&value, "COLORCORR=") && !take_gain(value, true, gain)) {
            return LP_FAIL(error, "\"%.*s\" must give a factor above 0", LP_QUOTE(line));
        }
    }
    return false;
}

static bool take_axis(lp_span *line, scan_axis *axis, double *length, lp_error *error) {
    *line = lp_trim(*line);
    const bool up = take_prefix(line, "+Y");
    axis->vertical = up || take_prefix(line, "-Y");
    axis->reversed = axis->vertical ? up : take_prefix(line, "-X");
    if (!axis->vertical && !axis->reversed && !take_prefix(line, "+X")) {
        return LP_FAIL(error, "the header must be followed by a size such as \"-Y 480 +X 640\"");
    }
    return lp_take_image_side(line, length, error);
}

static bool read_header(lp_span *rest, picture_header *header, lp_error *error) {
    *header = (picture_header){.gain = {1, 1, 1}};
    lp_span line;
    double row_count;
    double row_length;
    if (!read_variables(rest, header->gain, error) || !take_header_line(rest, &line, error) ||
        !take_axis(&line, &header->rows, &row_count, error) || !take_axis(&line, &header->along, &row_length, error) ||
        !lp_check_image_size(row_length, row_count, error)) {
        return false;
    }
    header->rows.length = (int)row_count;
    header->along.length = (int)row_length;
    return header->rows.vertical != header->along.vertical || LP_FAIL(error, "the size must name both X and Y");
}

/* Null if fewer are left. */
static const uint8_t *take_bytes(lp_span *rest, int count) {
    if (rest->end - rest->start < count) {
        rest->start = rest->end;
        return NULL;
    }
    rest->start += count;
    return (const uint8_t *)rest->start - count;
}

/* The four components in turn, each as runs of one byte and stretches of different ones. */
static bool take_coded_row(lp_span *rest, int length, uint8_t (*row)[4]) {
    for (int component = 0; component < 4; component++) {
        for (int x = 0; x < length;) {
            const uint8_t *code = take_bytes(rest, 1);
            const bool run = code && *code > 128;
            const int count = run ? *code - 128 : code ? *code : 0;
            const uint8_t *values = take_bytes(rest, run ? 1 : count);
            if (!values || count == 0 || count > length - x) {
                return false;
            }
            for (int i = 0; i < count; i++) {
                row[x++][component] = values[run ? 0 : i];
            }
        }
    }
    return true;
}

/* Whole pixels. (1, 1, 1, n) repeats the last one n times, and a second such mark counts in 256s. */
static bool take_flat_row(lp_span *rest, int length, uint8_t (*row)[4]) {
    for (int x = 0, unit = 1; x < length;) {
        const uint8_t *pixel = take_bytes(rest, 4);
        if (!pixel) {
            return false;
        }
        const bool repeats = memcmp(pixel, "\1\1\1", 3) == 0;
        const int count = repeats ? pixel[3] * unit : 1;
        if ((repeats && (x == 0 || unit > 256)) || count > length - x) {
            return false;
        }
        for (int i = 0; i < count; i++, x++) {
            memcpy(row[x], repeats ? row[x - 1] : pixel, 4);
        }
        unit = repeats ? unit * 256 : 1;
    }
    return true;
}

static bool take_row(lp_span *rest, int length, uint8_t (*row)[4]) {
    lp_span after_mark = *rest;
    const uint8_t *mark = take_bytes(&after_mark, 4);
    if (length < 8 || length > 0x7FFF || !mark || mark[0] != 2 || mark[1] != 2 || mark[2] >= 128) {
        return take_flat_row(rest, length, row);
    }
    *rest = after_mark;
    return 256 * mark[2] + mark[3] == length && take_coded_row(rest, length, row);
}

/* How many pixels into the image a step count along an axis leads. */
static size_t offset_along(const scan_axis *axis, int steps, const lp_image *image) {
    return (size_t)(axis->reversed ? axis->length - 1 - steps : steps) * (size_t)(axis->vertical ? image->width : 1);
}

/* Without an image, only checks that the rows are whole. */
static bool read_rows(lp_span rest, const picture_header *header, uint8_t (*row)[4], lp_image *image, lp_error *error) {
    for (int y = 0; y < header->rows.length; y++) {
        if (!take_row(&rest, header->along.length, row)) {
            return rest.start == rest.end ? LP_FAIL(error, LP_CUT_SHORT)
                                          : LP_FAIL(error, "the file is damaged in row %d", y + 1);
        }
        for (int x = 0; image && x < header->along.length; x++) {
            float *rgb =
                &image->rgb[3 * (offset_along(&header->rows, y, image) + offset_along(&header->along, x, image))];
            const double step = row[x][3] == 0 ? 0 : ldexp(1, row[x][3] - 136);
            for (int i = 0; i < 3; i++) {
                /* Writers round mantissas down, so the middle of the step is the best estimate. */
                rgb[i] = (float)((row[x][i] + 0.5) * step / header->gain[i]);
            }
        }
    }
    return true;
}

bool lp_decode_hdr(lp_arena *arena, lp_bytes bytes, lp_image *image, lp_error *error) {
    lp_span rest = {bytes.data, bytes.data + bytes.size};
    picture_header header;
    if (!read_header(&rest, &header, error)) {
        return false;
    }
    const int width = header.rows.vertical ? header.along.length : header.rows.length;
    const int height = header.rows.vertical ? header.rows.length : header.along.length;
    uint8_t(*row)[4] = lp_allocate(arena, (size_t)header.along.length, sizeof *row, error);
    return row && read_rows(rest, &header, row, NULL, error) && lp_create_image(arena, width, height, image, error) &&
           read_rows(rest, &header, row, image, error);
}

static void keep_piece(void *bytes, void *data, int size) {
    lp_append_bytes(bytes, data, (size_t)size);
}

/* stb writes each band as a picture of its own, whose header is then left out. */
static size_t encode_band(const lp_image *band, int top, void *work, char *encoded) {
    (void)top;
    float *watts = work;
    for (size_t i = 0; i < 3 * lp_count_pixels(band); i++) {
        /* The format has no sign, NaN or infinity. */
        const float value = band->rgb[i];
        watts[i] = value > 0 ? (float)((value < FLT_MAX ? value : FLT_MAX) / LP_LUMENS_PER_WATT) : 0;
    }
    lp_bytes picture = {encoded, 0};
    if (!stbi_write_hdr_to_func(keep_piece, &picture, band->width, band->height, 3, watts)) {
        return 0;
    }
    const char *rows = strchr(strstr(encoded, "\n\n") + 2, '\n') + 1;
    const size_t size = picture.size - (size_t)(rows - encoded);
    memmove(encoded, rows, size);
    return size;
}

bool lp_encode_hdr(lp_arena *arena, const lp_image *image, lp_bytes *file, lp_error *error) {
    char header[256];
    const int size = snprintf(header, sizeof header, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n",
                              image->height, image->width);
    /* Coding runs adds less than a byte to each pixel's four, and eight to each row. */
    const size_t width = (size_t)image->width;
    const lp_band_format format = {sizeof header + LP_BAND_ROWS * (5 * width + 8),
                                   LP_BAND_ROWS * width * sizeof(float[3]), encode_band};
    return lp_encode_bands(arena, image, &format, (lp_bytes){header, (size_t)size}, file, error);
}
