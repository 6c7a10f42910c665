#include "support/statistics.h"

#include <math.h>

/* Below this a count is too far from normal for so small a significance. */
static const double FEWEST_EXPECTED = 20;

double chi_square_chance(const double observed[], const double expected[], size_t count) {
    double sum = 0;
    double terms = 1;
    double pooled_observed = 0;
    double pooled_expected = 0;
    for (size_t i = 0; i < count; i++) {
        if (expected[i] < FEWEST_EXPECTED) {
            pooled_observed += observed[i];
            pooled_expected += expected[i];
        } else {
            sum += pow(observed[i] - expected[i], 2) / expected[i];
            terms++;
        }
    }
    sum += pow(pooled_observed - pooled_expected, 2) / fmax(pooled_expected, FEWEST_EXPECTED);
    /* The cube root is nearly normal (Wilson and Hilferty). */
    const double variance = 2 / (9 * terms);
    return erfc((cbrt(sum / terms) - 1 + variance) / sqrt(2 * variance)) / 2;
}

double binomial_chance(int successes, int tries, double chance_each) {
    const int step = successes < tries * chance_each ? -1 : 1;
    double sum = 0;
    for (int i = successes; i >= 0 && i <= tries; i += step) {
        sum += exp(lgamma(tries + 1) - lgamma(i + 1) - lgamma(tries - i + 1) + i * log(chance_each) +
                   (tries - i) * log1p(-chance_each));
    }
    return sum;
}
