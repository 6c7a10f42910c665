/* The statistics of a sensor: its value and error from independent estimates, and how many samples it needs. */
#pragma once

#include "render/renderer.h"

enum {
    LP_SCRAMBLE_COUNT = 32,
    LP_FEWEST_SAMPLES = 16384
};

/* Samples are taken in rounds, each with fresh scramblings. Pilot rounds only decide how long the next one is, and only
 * the last is reported: stopping as soon as the error looks small would favour runs that missed the rare bright paths.
 */
typedef struct lp_round {
    int number;
    int scrambles, samples_each;
    bool is_last;
} lp_round;

typedef struct lp_sample_budget {
    double precision;
    int most;
    int fewest; /* before an error is trusted: enough for the rarest bright path to have shown itself */
} lp_sample_budget;

/* `rarest_chance` is that path's, or 0. */
lp_sample_budget lp_plan_budget(const lp_settings *settings, double rarest_chance);

lp_round lp_first_round(const lp_sample_budget *budget);
lp_round lp_next_round(const lp_sample_budget *budget, lp_round pilot, const lp_reading *reading);

/* From the mean of each scrambling. */
lp_reading lp_combine_estimates(const lp_sample_budget *budget, lp_round round, const lp_rgb means[]);
