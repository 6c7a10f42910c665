#include "analysis/model_tally.h"

const char *const LP_PART_NAMES[LP_PART_COUNT] = {"shadowed", "unshadowed", "shadows"};

static const double CLEAR_OF_NOISE = 3; /* standard deviations */

/* Sums over the channels of each site, whose noise is all but the same in the three. */
typedef struct site_sums {
    double squares[LP_ACCOUNT_SITES], variances[LP_ACCOUNT_SITES], sums[LP_ACCOUNT_SITES], largest[LP_ACCOUNT_SITES];
} site_sums;

static inline void add_halves(site_sums *sites, int site, double one, double other) {
    const double mean = (one + other) / 2, noise = (one - other) / 2;
    sites->squares[site] += mean * mean;
    sites->variances[site] += noise * noise;
    sites->sums[site] += mean;
    sites->largest[site] = lp_greater(sites->largest[site], fabs(mean));
}

static void add_channel(const lp_model_estimates *estimates, size_t row, int channel,
                        site_sums lights[LP_SHADOWING_COUNT], site_sums errors[LP_PART_COUNT]) {
    double values[LP_SIDE_COUNT][LP_HALVES][LP_SHADOWING_COUNT][LP_ACCOUNT_SITES];
    for (int i = 0; i < LP_SIDE_COUNT * LP_HALVES * LP_SHADOWING_COUNT; i++) {
        const int side = i / 4, half = i / 2 % 2, shadowing = i % 2;
        const double *sums = estimates->accounts[side][half][row].sums[shadowing][channel];
        for (int site = 0; site < LP_ACCOUNT_SITES; site++) {
            values[side][half][shadowing][site] =
                lp_lesser(sums[site] * estimates->scales[side], estimates->ceilings[channel]);
        }
    }
    for (int site = 0; site < LP_ACCOUNT_SITES; site++) {
        double gaps[LP_SHADOWING_COUNT][LP_HALVES];
        for (int shadowing = 0; shadowing < LP_SHADOWING_COUNT; shadowing++) {
            for (int half = 0; half < LP_HALVES; half++) {
                gaps[shadowing][half] =
                    values[LP_TEST][half][shadowing][site] - values[LP_REFERENCE][half][shadowing][site];
            }
            add_halves(&lights[shadowing], site, values[LP_REFERENCE][0][shadowing][site],
                       values[LP_REFERENCE][1][shadowing][site]);
            add_halves(&errors[shadowing], site, gaps[shadowing][0], gaps[shadowing][1]);
        }
    }
}

/* Where the reference has no light, it has no shadows to differ from. */
lp_shadow_errors lp_find_shadow_errors(const lp_model_estimates *estimates, size_t row, lp_shadow_errors *sum) {
    lp_shadow_errors errors;
    const double scale = estimates->scales[LP_TEST];
    for (int i = 0; i < 3 * LP_HALVES; i++) {
        const int half = i / 3, channel = i % 3;
        const lp_account_row *reference = &estimates->accounts[LP_REFERENCE][half][row];
        const lp_account_row *test = &estimates->accounts[LP_TEST][half][row];
        const double ceiling = estimates->ceilings[channel];
        for (int site = 0; site < LP_ACCOUNT_SITES; site++) {
            const double whole = reference->sums[LP_UNSHADOWED][channel][site];
            const double seen = reference->sums[LP_SHADOWED][channel][site] / whole;
            const double error = lp_lesser(scale * test->sums[LP_SHADOWED][channel][site], ceiling) -
                                 lp_lesser(scale * test->sums[LP_UNSHADOWED][channel][site] * seen, ceiling);
            errors.values[half][channel][site] = whole > 0 ? error : 0;
            sum->values[half][channel][site] += errors.values[half][channel][site];
        }
    }
    return errors;
}

void lp_tally_sites(lp_model_tally *tally, const lp_model_estimates *estimates, size_t row,
                    const lp_shadow_errors *shadows, unsigned sites) {
    site_sums lights[LP_SHADOWING_COUNT] = {0};
    site_sums errors[LP_PART_COUNT] = {0};
    for (int channel = 0; channel < 3; channel++) {
        add_channel(estimates, row, channel, lights, errors);
        for (int site = 0; site < LP_ACCOUNT_SITES; site++) {
            add_halves(&errors[LP_PART_SHADOWS], site, shadows->values[0][channel][site],
                       shadows->values[1][channel][site]);
        }
    }
    for (int site = 0; site < LP_ACCOUNT_SITES; site++) {
        if (!(sites >> site & 1)) {
            continue;
        }
        tally->light += lights[LP_SHADOWED].sums[site];
        tally->light_variance += lights[LP_SHADOWED].variances[site];
        for (int shadowing = 0; shadowing < LP_SHADOWING_COUNT; shadowing++) {
            tally->light_squares[shadowing] += lights[shadowing].squares[site];
        }
        for (lp_model_part part = 0; part < LP_PART_COUNT; part++) {
            const double square = errors[part].squares[site], variance = errors[part].variances[site];
            tally->parts[part].products += square - variance;
            tally->parts[part].variance += variance;
            /* Without an error, this has the mean of the product's variance. */
            tally->parts[part].doubt += 4 * square * variance;
            tally->parts[part].sum += errors[part].sums[site];
            tally->parts[part].largest = lp_greater(tally->parts[part].largest, errors[part].largest[site]);
        }
    }
}

void lp_join_tallies(lp_model_tally *whole, const lp_model_tally *part) {
    whole->light += part->light;
    whole->light_variance += part->light_variance;
    for (int shadowing = 0; shadowing < LP_SHADOWING_COUNT; shadowing++) {
        whole->light_squares[shadowing] += part->light_squares[shadowing];
    }
    for (lp_model_part i = 0; i < LP_PART_COUNT; i++) {
        whole->parts[i].products += part->parts[i].products;
        whole->parts[i].variance += part->parts[i].variance;
        whole->parts[i].doubt += part->parts[i].doubt;
        whole->parts[i].sum += part->parts[i].sum;
        whole->parts[i].largest = lp_greater(whole->parts[i].largest, part->parts[i].largest);
    }
}

lp_model_blame lp_conclude_tally(const lp_model_tally *tally, size_t site_count) {
    const double values = 3 * (double)site_count;
    lp_model_blame blame = {.mean = tally->light / values, .noise = sqrt(tally->light_variance / values)};
    for (lp_model_part i = 0; i < LP_PART_COUNT; i++) {
        const double squares = fmax(tally->parts[i].products, 0);
        const double light = tally->light_squares[i == LP_PART_UNSHADOWED ? LP_UNSHADOWED : LP_SHADOWED];
        blame.parts[i] = (lp_model_error){.rmse = sqrt(squares / values),
                                          .max_abs = tally->parts[i].largest,
                                          .bias = tally->parts[i].sum / values,
                                          .relative = light > 0 ? sqrt(squares / light) : NAN,
                                          .noise = sqrt(tally->parts[i].variance / values),
                                          .is_within_noise = tally->parts[i].variance > 0 &&
                                                             squares <= CLEAR_OF_NOISE * sqrt(tally->parts[i].doubt)};
    }
    return blame;
}
