/* EULUMDAT: one field a line, known by its position, so an empty line in the header counts. */
#include "photometry/reader.h"

typedef enum symmetry {
    SYMMETRY_NONE,
    SYMMETRY_ROUND,
    SYMMETRY_C0_C180,
    SYMMETRY_C90_C270,
    SYMMETRY_QUADRANT
} symmetry;

enum {
    LINES_PER_LAMP_SET = 6,
    MOST_LAMP_SETS = 1000,
    DIRECT_RATIO_LINES = 10
};

typedef struct file_header {
    int symmetry;
    int plane_count; /* around the whole turn, stored or not */
    int gamma_count;
    double factor; /* from the table to candela */
} file_header;

static bool take_line(lp_profile_reader *reader, const char *what, lp_span *line) {
    if (!lp_take_line(&reader->rest, line)) {
        return LP_FAIL(reader->error, "the file ends before %s; it may be cut short", what);
    }
    reader->place = line->start;
    return true;
}

static bool skip_lines(lp_profile_reader *reader, int count) {
    lp_span line;
    for (int i = 0; i < count; i++) {
        if (!take_line(reader, "its header is complete", &line)) {
            return false;
        }
    }
    return true;
}

static bool take_field(lp_profile_reader *reader, const char *what, double *number) {
    lp_span line;
    return take_line(reader, what, &line) && lp_parse_field(reader, lp_trim(line), what, number);
}

static bool take_whole(lp_profile_reader *reader, const char *what, int low, int high, int *whole) {
    double number;
    return take_field(reader, what, &number) && lp_check_whole(reader, what, number, low, high, whole);
}

static bool take_factor(lp_profile_reader *reader, const char *what, double *product) {
    double factor;
    if (!take_field(reader, what, &factor)) {
        return false;
    }
    *product *= factor;
    return factor > 0 || LP_FAIL(reader->error, "%s must be above 0, not %g", what, factor);
}

/* Lines 1 to 7. */
static bool read_counts(lp_profile_reader *reader, file_header *header) {
    double type;
    return skip_lines(reader, 1) && take_field(reader, "the type indicator", &type) &&
           take_whole(reader, "the symmetry", SYMMETRY_NONE, SYMMETRY_QUADRANT, &header->symmetry) &&
           take_whole(reader, "the count of C planes", 1, LP_MAX_PROFILE_ANGLES, &header->plane_count) &&
           skip_lines(reader, 1) &&
           take_whole(reader, "the count of gamma angles", 2, LP_MAX_PROFILE_ANGLES, &header->gamma_count) &&
           skip_lines(reader, 1);
}

/* From line 8 to the angles. Further lamp sets are alternatives to the first, not additions. */
static bool read_factor(lp_profile_reader *reader, file_header *header) {
    int set_count;
    header->factor = 1.0 / 1000;
    return skip_lines(reader, 16) && take_factor(reader, "the conversion factor", &header->factor) &&
           skip_lines(reader, 1) && take_whole(reader, "the count of lamp sets", 1, MOST_LAMP_SETS, &set_count) &&
           skip_lines(reader, 2) && take_factor(reader, "the flux of the lamps", &header->factor) &&
           skip_lines(reader, set_count * LINES_PER_LAMP_SET - 3 + DIRECT_RATIO_LINES);
}

bool lp_is_eulumdat(lp_span text) {
    lp_error ignored;
    file_header header;
    return read_counts(&(lp_profile_reader){.error = &ignored, .rest = text}, &header);
}

/* Every plane's angle is listed, but only some planes are stored. */
static bool read_planes(lp_profile_reader *reader, const file_header *header, lp_profile *profile) {
    profile->horizontal = LP_NEW(reader->arena, double, (size_t)header->plane_count, reader->error);
    if (!profile->horizontal) {
        return false;
    }
    if (header->symmetry == SYMMETRY_ROUND) {
        profile->horizontal_count = 1;
        return lp_skip_numbers(reader, "a C angle", header->plane_count);
    }
    double *listed;
    if (!lp_take_angles(reader, "a C angle", header->plane_count, 0, 360, &listed)) {
        return false;
    }
    for (int i = 0; header->symmetry == SYMMETRY_C90_C270 && i < header->plane_count; i++) {
        if (listed[i] >= 270 && listed[i] < 360) {
            profile->horizontal[profile->horizontal_count++] = listed[i] - 360;
        }
    }
    const double last = header->symmetry == SYMMETRY_NONE ? 360 : header->symmetry == SYMMETRY_C0_C180 ? 180 : 90;
    for (int i = 0; i < header->plane_count && listed[i] <= last; i++) {
        profile->horizontal[profile->horizontal_count++] = listed[i];
    }
    const double first = header->symmetry == SYMMETRY_C90_C270 ? -90 : 0;
    return header->symmetry == SYMMETRY_NONE ||
           (profile->horizontal_count > 1 && profile->horizontal[0] == first &&
            profile->horizontal[profile->horizontal_count - 1] == last) ||
           LP_FAIL(reader->error, "symmetry %d needs planes at C%g and C%g", header->symmetry,
                   first < 0 ? first + 360 : first, last);
}

bool lp_read_eulumdat(lp_profile_reader *reader, lp_profile *profile) {
    reader->separators = " \t\r\n\x1A";
    file_header header;
    if (!read_counts(reader, &header) || !read_factor(reader, &header) || !read_planes(reader, &header, profile)) {
        return false;
    }
    const char *planes_place = reader->place;
    profile->type = LP_TYPE_C;
    profile->vertical_count = header.gamma_count;
    if (!lp_expect_numbers(reader, (1.0 + profile->horizontal_count) * header.gamma_count) ||
        !lp_take_angles(reader, "a gamma angle", header.gamma_count, 0, 180, &profile->vertical)) {
        return false;
    }
    reader->place = planes_place;
    return lp_take_candela(reader, header.factor, profile);
}
