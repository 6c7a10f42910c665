/* Every statistical check is seeded, and would fail a right answer about once in a million seeds. */
#pragma once

#include <stddef.h>

#define SIGNIFICANCE 1e-6

/* How many standard errors that allows: Student's t with the 31 degrees of freedom that a reading's error has. */
#define ERRORS_ALLOWED 6

/* Pearson's test: the chance of counts at least this far from those expected. Thin cells are pooled. */
double chi_square_chance(const double observed[], const double expected[], size_t count);

/* The chance of a count at least this far out on its own side of the mean. */
double binomial_chance(int successes, int tries, double chance_each);
