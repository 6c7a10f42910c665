/* The error of a light model, told apart from noise.
 *
 * Every value is estimated twice, independently. The product of the two errors has the true square as its mean, so
 * noise adds nothing to it; and half their difference is the noise. */
#pragma once

#include "analysis/pair.h"
#include "render/account.h"

enum {
    LP_HALVES = 2,
    LP_ALL_SITES = (1 << LP_ACCOUNT_SITES) - 1
};

typedef enum lp_model_part {
    LP_PART_SHADOWED,   /* test - reference */
    LP_PART_UNSHADOWED, /* the same with shadows off on both sides: the model's own */
    LP_PART_SHADOWS,    /* test - its own unshadowed light under the reference's shadows */
    LP_PART_COUNT
} lp_model_part;

extern const char *const LP_PART_NAMES[LP_PART_COUNT];

/* Over all sites and channels. */
typedef struct lp_model_error {
    double rmse; /* with the noise taken out */
    double max_abs, bias;
    double relative;      /* the rmse over the rms of the reference's light; NaN if there is none */
    double noise;         /* the rms standard error */
    bool is_within_noise; /* so that it may well be 0 */
} lp_model_error;

typedef struct lp_model_blame {
    double mean;  /* of the reference's channels */
    double noise; /* the reference's own */
    lp_model_error parts[LP_PART_COUNT];
} lp_model_blame;

typedef struct lp_model_tally {
    double light, light_variance;
    double light_squares[LP_SHADOWING_COUNT];
    struct {
        double products, variance, doubt, largest, sum;
    } parts[LP_PART_COUNT];
} lp_model_tally;

/* The accounts of a group of sites: each half of each side. */
typedef struct lp_model_estimates {
    const lp_account_row *accounts[LP_SIDE_COUNT][LP_HALVES];
    double scales[LP_SIDE_COUNT]; /* from sums to values */
    double ceilings[3];           /* a channel's greatest value */
} lp_model_estimates;

typedef struct lp_shadow_errors {
    double values[LP_HALVES][3][LP_ACCOUNT_SITES];
} lp_shadow_errors;

/* Of one light, since each has its own shadows. They are also added to `sum`. */
lp_shadow_errors lp_find_shadow_errors(const lp_model_estimates *estimates, size_t row, lp_shadow_errors *sum);

/* `sites` has a bit for each that counts. */
void lp_tally_sites(lp_model_tally *tally, const lp_model_estimates *estimates, size_t row,
                    const lp_shadow_errors *shadows, unsigned sites);
void lp_join_tallies(lp_model_tally *whole, const lp_model_tally *part);
lp_model_blame lp_conclude_tally(const lp_model_tally *tally, size_t site_count);
