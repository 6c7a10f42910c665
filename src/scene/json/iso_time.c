#include "scene/json/iso_time.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#define EXAMPLE "\"2024-06-21T12:00:00+02:00\""

/* Moves past the next character if it is one of these. */
static bool take(const char **text, const char *letters) {
    const bool found = **text && strchr(letters, **text);
    *text += found;
    return found;
}

/* Exactly `count` digits, which may follow one of the separators. Moves only if they are there. */
static bool take_digits(const char **text, const char *separators, int count, int *number) {
    const char *next = *text;
    take(&next, separators);
    int value = 0;
    for (int i = 0; i < count; i++, next++) {
        if (!isdigit((unsigned char)*next)) {
            return false;
        }
        value = 10 * value + (*next - '0');
    }
    *text = next;
    *number = value;
    return true;
}

static double take_seconds(const char **text) {
    int digits = 0;
    const bool has_fraction = take_digits(text, ":", 2, &digits) && take(text, ".,");
    double seconds = digits;
    double unit = 1;
    while (has_fraction && take_digits(text, "", 1, &digits)) {
        unit /= 10;
        seconds += digits * unit;
    }
    return seconds;
}

/* In minutes east of Greenwich. It must be all that is left. */
static bool parse_offset(const char *text, int *offset) {
    take(&text, " ");
    const int sign = *text == '-' ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (take(&text, "+-") && take_digits(&text, "", 2, &hours)) {
        take_digits(&text, ":", 2, &minutes);
    } else if (!take(&text, "Zz")) {
        return false;
    }
    *offset = sign * (60 * hours + minutes);
    return !*text && hours <= 14 && minutes < 60;
}

bool lp_parse_iso_time(const char *text, double *days, lp_error *error) {
    const char *rest = text;
    int year, month, day, hour, minute, offset;
    if (!take_digits(&rest, "", 4, &year) || !take_digits(&rest, "-", 2, &month) || !take_digits(&rest, "-", 2, &day) ||
        !take(&rest, "Tt ") || !take_digits(&rest, "", 2, &hour) || !take_digits(&rest, ":", 2, &minute)) {
        return LP_FAIL(error, "\"%.40s\" is not an ISO 8601 date and time, such as " EXAMPLE, text);
    }
    const double seconds = take_seconds(&rest);
    if (!parse_offset(rest, &offset)) {
        return LP_FAIL(error, "\"%.40s\" must end in Z for UTC, or in its offset from UTC, as in " EXAMPLE, text);
    }
    /* timegm carries a day that a month lacks over into the next. */
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    const time_t midnight = timegm(&date);
    if (date.tm_mon != month - 1 || date.tm_mday != day) {
        return LP_FAIL(error, "there is no date %04d-%02d-%02d; the order is year, month, day", year, month, day);
    }
    const bool ends_day = hour == 24 && minute == 0 && seconds == 0;
    if ((hour > 23 && !ends_day) || minute > 59 || seconds >= 61) {
        return LP_FAIL(error, "there is no time of day %02d:%02d:%02d", hour, minute, (int)seconds);
    }
    const double days_from_1970_to_epoch = 10957.5;
    *days = ((double)midnight + 60 * (60 * hour + minute - offset) + seconds) / 86400 - days_from_1970_to_epoch;
    return true;
}
