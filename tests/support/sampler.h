/* The chi-square test that every sampler of directions takes: does it draw with the density that it reports? */
#pragma once

#include "base/lane_math.h"
#include "support/statistics.h"
#include "support/support.h"

typedef struct sampler {
    const void *context;
    /* A direction whose density is not above 0 counts as no sample. */
    lp_vec3_lanes (*draw)(const void *context, lp_vec2_lanes random);
    lp_floats (*density)(const void *context, lp_vec3_lanes direction);
    lp_vec3 axis; /* the cells cover the sphere, and are finest around this */
    double width; /* rad: about how far from it the density stays high */
} sampler;

typedef struct sampler_fit {
    double chance;   /* of a fit this poor, if the density is right */
    double drawn;    /* the share of tries that gave a sample */
    double integral; /* of the density */
} sampler_fit;

sampler_fit fit_sampler(const sampler *subject);
bool is_good_fit(sampler_fit fit);
void assert_sampler_fits(const sampler *subject, const char *name);

/* Independent, and strictly between 0 and 1. */
lp_floats random_lanes(uint64_t *seed);

static inline lp_vec3_lanes spread_vector(lp_vec3 vector) {
    return lp_spread3(lp_narrow(vector));
}

static inline lp_vec3 vector_in_lane(lp_vec3_lanes vectors, int lane) {
    return lp_widen(lp_get_lane(&vectors, lane));
}
