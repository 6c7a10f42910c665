#include "render/estimate.h"

static const double RARE_PATH_SIGHTINGS = 16;
static const double VARIANCE_MARGIN = 2;     /* the pilot's own error is noisy */
static const double LONGEST_FORECAST = 8;    /* times the pilot's length */
static const double ARITHMETIC_ERROR = 1e-6; /* what floats add, which no number of samples removes */

lp_sample_budget lp_plan_budget(const lp_settings *settings, double rarest_chance) {
    const double fewest = rarest_chance > 0 ? RARE_PATH_SIGHTINGS / rarest_chance : 0;
    return (lp_sample_budget){settings->precision, settings->samples,
                              (int)fmin(fmax(fewest, LP_FEWEST_SAMPLES), LP_MAX_SAMPLES)};
}

static lp_round plan_round(const lp_sample_budget *budget, int number, double samples, bool is_last) {
    const int scrambles = budget->most < LP_SCRAMBLE_COUNT ? budget->most : LP_SCRAMBLE_COUNT;
    const int most_each = budget->most / scrambles;
    /* A few whole blocks of a power of two, each of which is evenly spread. */
    const double each = fmin(samples, budget->most) / scrambles;
    const double block = ldexp(1, (int)fmax(ilogb(each) - 1, 0));
    return (lp_round){number, scrambles, (int)fmin(ceil(each / block) * block, most_each), is_last};
}

lp_round lp_first_round(const lp_sample_budget *budget) {
    const bool has_no_choice = budget->most <= budget->fewest;
    return plan_round(budget, 0, has_no_choice ? budget->most : budget->fewest, has_no_choice);
}

lp_round lp_next_round(const lp_sample_budget *budget, lp_round pilot, const lp_reading *reading) {
    /* Even spreading often does better than this law of squares, so a long forecast is checked by a longer pilot. */
    const double needed =
        fmin(reading->samples * VARIANCE_MARGIN * pow(reading->precision / budget->precision, 2), budget->most);
    if (needed > LONGEST_FORECAST * reading->samples) {
        return plan_round(budget, pilot.number + 1, 4.0 * reading->samples, false);
    }
    return plan_round(budget, pilot.number + 1, fmax(needed, budget->fewest), true);
}

static double standard_error(const lp_rgb means[], int count, lp_rgb mean, lp_rgb weights) {
    double squares = 0;
    for (int i = 0; i < count; i++) {
        const double deviation = lp_weigh_channels(means[i], weights) - lp_weigh_channels(mean, weights);
        squares += deviation * deviation;
    }
    /* One sample says nothing of its error, except that it may be as large as itself. */
    return count > 1 ? sqrt(squares / count / (count - 1)) : lp_weigh_channels(mean, weights);
}

lp_reading lp_combine_estimates(const lp_sample_budget *budget, lp_round round, const lp_rgb means[]) {
    lp_rgb sum = {0};
    for (int i = 0; i < round.scrambles; i++) {
        sum = lp_rgb_add(sum, means[i]);
    }
    const lp_rgb mean = lp_rgb_scale(sum, 1.0 / round.scrambles);
    const lp_rgb errors = {standard_error(means, round.scrambles, mean, (lp_rgb){1, 0, 0}),
                           standard_error(means, round.scrambles, mean, (lp_rgb){0, 1, 0}),
                           standard_error(means, round.scrambles, mean, (lp_rgb){0, 0, 1})};
    const double noise = standard_error(means, round.scrambles, mean, LP_LUMINANCE_WEIGHTS);
    return (lp_reading){.value = mean,
                        .standard_error = noise > 0 ? hypot(noise, ARITHMETIC_ERROR * lp_luminance(mean)) : 0,
                        .precision = lp_brightest(mean) > 0 ? lp_brightest(errors) / lp_brightest(mean) : 0,
                        .samples = round.scrambles * round.samples_each,
                        .is_undersampled = budget->most < budget->fewest};
}
