#include "photometry/reader.h"

#include <math.h>
#include <string.h>

/* Far above any searchlight, and far below what overflows a float. */
static const double most_candela = 1e15;

bool lp_parse_field(lp_profile_reader *reader, lp_span field, const char *what, double *number) {
    reader->place = field.start;
    char digits[128];
    const size_t length = (size_t)(field.end - field.start);
    for (size_t i = 0; i < length && i < sizeof digits; i++) {
        digits[i] = (char)(field.start[i] == ',' ? '.' : field.start[i]);
    }
    return (length < sizeof digits && lp_parse_number((lp_span){digits, digits + length}, number)) ||
           LP_FAIL(reader->error, "%s must be a finite number, not \"%.*s\"", what, LP_QUOTE(field));
}

bool lp_check_whole(lp_profile_reader *reader, const char *what, double number, int low, int high, int *whole) {
    if (number < low || number > high || number != floor(number)) {
        return LP_FAIL(reader->error, "%s must be a whole number from %d to %d, not %.10g", what, low, high, number);
    }
    *whole = (int)number;
    return true;
}

bool lp_take_number(lp_profile_reader *reader, const char *what, double *number) {
    lp_span word;
    if (!lp_take_word(&reader->rest, reader->separators, &word)) {
        return LP_FAIL(reader->error, "the file ends before %s; it may be cut short", what);
    }
    return lp_parse_field(reader, word, what, number);
}

bool lp_skip_numbers(lp_profile_reader *reader, const char *what, int count) {
    double ignored;
    for (int i = 0; i < count; i++) {
        if (!lp_take_number(reader, what, &ignored)) {
            return false;
        }
    }
    return true;
}

bool lp_expect_numbers(lp_profile_reader *reader, double count) {
    lp_span rest = reader->rest;
    lp_span word;
    for (int found = 0; found < count; found++) {
        if (!lp_take_word(&rest, reader->separators, &word)) {
            return LP_FAIL(reader->error,
                           "the file ends after %d of the %.0f angles and intensities that its counts call for; it "
                           "may be cut short",
                           found, count);
        }
        reader->place = word.start;
    }
    lp_error not_a_number;
    lp_profile_reader ahead = {.error = &not_a_number, .rest = rest, .separators = reader->separators};
    double surplus;
    if (lp_take_number(&ahead, "", &surplus)) {
        reader->place = ahead.place;
        return LP_FAIL(reader->error, "more numbers than the %.0f angles and intensities that the counts call for; %s",
                       count,
                       strchr(reader->separators, ',') ? "check the counts, and write any decimal commas as points"
                                                       : "check the counts and the symmetry");
    }
    return true;
}

bool lp_take_angles(lp_profile_reader *reader, const char *what, int count, double low, double high, double **angles) {
    double *list = *angles = LP_NEW(reader->arena, double, (size_t)count, reader->error);
    for (int i = 0; list && i < count; i++) {
        if (!lp_take_number(reader, what, &list[i])) {
            return false;
        }
        /* To a millionth of a degree, so that distinct angles stay distinct when they are mirrored or turned. */
        const double rounded = round(list[i] * 1e6) / 1e6;
        if (rounded < low || rounded > high) {
            return LP_FAIL(reader->error, "%s must be from %g to %g, not %.10g", what, low, high, list[i]);
        }
        if (i > 0 && rounded <= list[i - 1]) {
            return LP_FAIL(reader->error, "angles must increase, but %s of %.10g follows %.10g", what, list[i],
                           list[i - 1]);
        }
        list[i] = rounded;
    }
    return list != NULL;
}

bool lp_take_candela(lp_profile_reader *reader, double factor, lp_profile *profile) {
    const char *angles_place = reader->place;
    const size_t count = (size_t)profile->horizontal_count * (size_t)profile->vertical_count;
    profile->candela = LP_NEW(reader->arena, double, count, reader->error);
    for (size_t i = 0; profile->candela && i < count; i++) {
        double value;
        if (!lp_take_number(reader, "an intensity", &value)) {
            return false;
        }
        profile->candela[i] = value > 0 ? value * factor : 0;
        if (profile->candela[i] > most_candela) {
            return LP_FAIL(reader->error, "an intensity of %g x %g is past the limit of %g cd", value, factor,
                           most_candela);
        }
    }
    reader->place = angles_place;
    return profile->candela != NULL;
}
