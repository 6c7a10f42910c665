/* IES LM-63, in its editions from 1986 to 2019: free text, a TILT line, and then only numbers. */
#include <string.h>

#include "photometry/reader.h"

typedef struct angle_limits {
    double vertical_low, vertical_high, horizontal_low, horizontal_high; /* degrees */
} angle_limits;

static const angle_limits limits_of_type[] = {
    [LP_TYPE_C] = {0, 180, -180, 360}, [LP_TYPE_B] = {-180, 180, -90, 90}, [LP_TYPE_A] = {-90, 90, -180, 180}};

/* Removes `word`, in any letter case, and the white space around it. */
static bool take_prefix(lp_span *span, const char *word) {
    const lp_span trimmed = lp_trim(*span);
    const size_t length = strlen(word);
    if ((size_t)(trimmed.end - trimmed.start) < length || strncasecmp(trimmed.start, word, length) != 0) {
        return false;
    }
    *span = lp_trim((lp_span){trimmed.start + length, trimmed.end});
    return true;
}

static bool is_word(lp_span span, const char *word) {
    return take_prefix(&span, word) && span.start == span.end;
}

static bool contains(lp_span span, const char *word) {
    return memmem(span.start, (size_t)(span.end - span.start), word, strlen(word)) != NULL;
}

/* Consumes the text up to the end of the TILT line. */
static bool take_tilt_line(lp_span *rest, lp_span *tilt) {
    while (lp_take_line(rest, tilt)) {
        if (take_prefix(tilt, "TILT") && take_prefix(tilt, "=")) {
            return true;
        }
    }
    return false;
}

/* The 1986 edition has no version line. */
static bool is_before_1995(lp_span preamble) {
    for (lp_span line; lp_take_line(&preamble, &line);) {
        if (take_prefix(&line, "IESNA") || take_prefix(&line, "IES:")) {
            return contains(line, "91") || contains(line, "86");
        }
    }
    return true;
}

bool lp_is_lm63(lp_span text) {
    lp_span tilt;
    return take_tilt_line(&text, &tilt);
}

static bool take_whole(lp_profile_reader *reader, const char *what, int low, int high, int *whole) {
    double number;
    return lp_take_number(reader, what, &number) && lp_check_whole(reader, what, number, low, high, whole);
}

/* Many files leave a factor that they do not use at 0. */
static bool take_ballast_factor(lp_profile_reader *reader, const char *what, double *product) {
    double factor;
    if (!lp_take_number(reader, what, &factor)) {
        return false;
    }
    *product *= factor == 0 ? 1 : factor;
    return factor >= 0 || LP_FAIL(reader->error, "%s must not be negative, but is %g", what, factor);
}

static bool skip_tilt(lp_profile_reader *reader, lp_span tilt) {
    if (is_word(tilt, "INCLUDE")) {
        int count;
        return lp_skip_numbers(reader, "the lamp's geometry", 1) &&
               take_whole(reader, "the count of tilt angles", 0, LP_MAX_PROFILE_ANGLES, &count) &&
               lp_skip_numbers(reader, "a tilt angle or factor", 2 * count);
    }
    if (tilt.start < tilt.end && !is_word(tilt, "NONE")) {
        lp_warn(reader->error, "%s: the tilt file \"%.*s\" is ignored; the lamp is taken as it was measured",
                reader->path, LP_QUOTE(tilt));
    }
    return true;
}

/* The thirteen numbers before the angles. `factor` takes the table to candela. */
static bool read_header(lp_profile_reader *reader, bool before_1995, lp_profile *profile, double *factor) {
    if (!lp_skip_numbers(reader, "the count of lamps", 1) || !lp_skip_numbers(reader, "the lumens per lamp", 1) ||
        !lp_take_number(reader, "the candela multiplier", factor)) {
        return false;
    }
    if (*factor <= 0) {
        return LP_FAIL(reader->error, "the candela multiplier must be above 0, not %g", *factor);
    }
    int type;
    if (!take_whole(reader, "the count of vertical angles", 2, LP_MAX_PROFILE_ANGLES, &profile->vertical_count) ||
        !take_whole(reader, "the count of horizontal angles", 1, LP_MAX_PROFILE_ANGLES, &profile->horizontal_count) ||
        !take_whole(reader, "the photometric type", 1, 3, &type)) {
        return false;
    }
    profile->type = type == 1 ? LP_TYPE_C : type == 2 ? LP_TYPE_B : LP_TYPE_A;
    return lp_skip_numbers(reader, "the unit of length", 1) && lp_skip_numbers(reader, "a size of the opening", 3) &&
           take_ballast_factor(reader, "the ballast factor", factor) &&
           (before_1995 ? take_ballast_factor(reader, "the ballast-lamp factor", factor)
                        : lp_skip_numbers(reader, "the file generation type", 1)) &&
           lp_skip_numbers(reader, "the input watts", 1);
}

/* A comma parts numbers in this format, so a decimal one shifts all that follow. Gives false. */
static bool suspect_decimal_commas(lp_span numbers, lp_error *error) {
    if (contains(numbers, ",") && !contains(numbers, ".")) {
        const lp_error cause = *error;
        lp_set_error(error, "%s; write any decimal commas as points", cause.message);
    }
    return false;
}

bool lp_read_lm63(lp_profile_reader *reader, lp_profile *profile) {
    const char *start = reader->rest.start;
    lp_span tilt;
    if (!take_tilt_line(&reader->rest, &tilt)) {
        return LP_FAIL(reader->error, "no line starts with TILT=; an LM-63 file has TILT=NONE just before its numbers");
    }
    reader->place = tilt.start;
    reader->separators = " \t\r\n\f\x1A,";
    double factor;
    if (!skip_tilt(reader, tilt) ||
        !read_header(reader, is_before_1995((lp_span){start, tilt.start}), profile, &factor)) {
        return suspect_decimal_commas((lp_span){tilt.end, reader->rest.end}, reader->error);
    }
    const angle_limits *limits = &limits_of_type[profile->type];
    const double vertical_count = profile->vertical_count;
    return lp_expect_numbers(reader, vertical_count + (1 + vertical_count) * profile->horizontal_count) &&
           lp_take_angles(reader, "a vertical angle", profile->vertical_count, limits->vertical_low,
                          limits->vertical_high, &profile->vertical) &&
           lp_take_angles(reader, "a horizontal angle", profile->horizontal_count, limits->horizontal_low,
                          limits->horizontal_high, &profile->horizontal) &&
           lp_take_candela(reader, factor, profile);
}
