/* Numbers from text and back. The common cases give what strtod and printf give, several times sooner. */
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

enum {
    EXACT_DIGITS = 15,
    EXACT_POWER = 22
};

static const double POWERS_OF_TEN[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Rounds only once, since the power is exact. */
static double shift_point(double number, int places) {
    return places < 0 ? number / POWERS_OF_TEN[-places] : number * POWERS_OF_TEN[places];
}

/* Returns how many it took. Past 19 the sum wraps round. */
static ptrdiff_t take_digits(lp_span *rest, uint64_t *digits) {
    const char *start = rest->start;
    for (; rest->start < rest->end && *rest->start >= '0' && *rest->start <= '9'; rest->start++) {
        *digits = 10 * *digits + (uint64_t)(*rest->start - '0');
    }
    return rest->start - start;
}

static bool take_letter(lp_span *rest, char letter) {
    const bool found = rest->start < rest->end && *rest->start == letter;
    rest->start += found;
    return found;
}

static int take_sign(lp_span *rest) {
    return take_letter(rest, '+') ? 1 : 1 - 2 * take_letter(rest, '-');
}

static bool parse_short_decimal(lp_span rest, double *number) {
    const int sign = take_sign(&rest);
    uint64_t digits = 0;
    const ptrdiff_t whole_count = take_digits(&rest, &digits);
    const ptrdiff_t fraction_count = take_letter(&rest, '.') ? take_digits(&rest, &digits) : 0;
    ptrdiff_t places = -fraction_count;
    if (take_letter(&rest, 'e') || take_letter(&rest, 'E')) {
        const int exponent_sign = take_sign(&rest);
        uint64_t exponent = 0;
        const ptrdiff_t count = take_digits(&rest, &exponent);
        if (count == 0 || count > 3) {
            return false;
        }
        places += exponent_sign * (ptrdiff_t)exponent;
    }
    const ptrdiff_t count = whole_count + fraction_count;
    if (rest.start < rest.end || count == 0 || count > 19 || digits >> DBL_MANT_DIG || labs(places) > EXACT_POWER) {
        return false;
    }
    *number = sign * shift_point((double)(int64_t)digits, (int)places);
    return true;
}

bool lp_parse_number(lp_span span, double *number) {
    if (parse_short_decimal(span, number)) {
        return true;
    }
    char digits[128];
    const size_t length = (size_t)(span.end - span.start);
    if (length == 0 || length >= sizeof digits) {
        return false;
    }
    memcpy(digits, span.start, length);
    digits[length] = 0;
    char *end;
    /* The library's host may have set a locale with decimal commas, and this runs on any thread. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    *number = strtod_l(digits, &end, plain);
    freelocale(plain);
    return end == digits + length && isfinite(*number) && !strpbrk(digits, "xX");
}

/* size = digits / 10^places, with exactly `count` digits. False where the rounding is too close to call. */
static bool round_to_digits(double size, int count, uint64_t *digits, int *places) {
    if (!(size >= 1e-7 && size < 1e15)) {
        return false;
    }
    *places = count - 1 - (int)floor(ilogb(size) * 0.30103); /* right, or one too many */
    *places -= shift_point(size, *places) >= POWERS_OF_TEN[count];
    const double shifted = shift_point(size, *places);
    *digits = (uint64_t)(int64_t)(shifted + 0.5);
    return fabs(shifted - (double)*digits) < 0.5 - shifted * DBL_EPSILON && shifted >= POWERS_OF_TEN[count - 1] &&
           (double)*digits < POWERS_OF_TEN[count];
}

char *lp_print_number(char *text, double number, int most_digits) {
    uint64_t digits = 0;
    int places = 0;
    if (number != 0 && (most_digits > EXACT_DIGITS || !round_to_digits(fabs(number), most_digits, &digits, &places) ||
                        places < 0 || places > most_digits + 3)) { /* the last two need an exponent */
        return text + snprintf(text, LP_LONGEST_NUMBER, "%.*g", most_digits, number);
    }
#pragma GCC unroll 4
    for (int zeros = 8; zeros > 0; zeros /= 2) {
        const uint64_t power = (uint64_t)POWERS_OF_TEN[zeros];
        if (places >= zeros && digits % power == 0) {
            digits /= power;
            places -= zeros;
        }
    }
    char backwards[LP_LONGEST_NUMBER];
    int length = 0;
    for (; digits > 0 || length <= places; digits /= 10) {
        backwards[length++] = (char)('0' + digits % 10);
    }
    *text = '-';
    text += signbit(number) != 0;
    while (length > 0) {
        if (length == places) {
            *text++ = '.';
        }
        *text++ = backwards[--length];
    }
    return text;
}
