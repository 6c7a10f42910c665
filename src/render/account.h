/* Each light's direct light at a few sites, with and without shadows, from one set of rays. */
#pragma once

#include <stdint.h>

#include "scene/sensors.h"

enum {
    LP_ACCOUNT_SIDE = 4,
    LP_ACCOUNT_SITES = LP_ACCOUNT_SIDE * LP_ACCOUNT_SIDE
};

typedef enum lp_shadowing {
    LP_SHADOWED,
    LP_UNSHADOWED,
    LP_SHADOWING_COUNT
} lp_shadowing;

/* An account has a row for each of the scene's lights, and then these. */
enum {
    LP_EMISSIVE_ROW,
    LP_SEEN_ROW, /* what the camera sees of lights and emissive shapes */
    LP_EXTRA_ROWS
};

/* Sums over samples, in the unit of the quantity. */
typedef struct lp_account_row {
    double sums[LP_SHADOWING_COUNT][3][LP_ACCOUNT_SITES];
} lp_account_row;

/* The sites are a square of pixels, row by row, or else sensors. */
typedef struct lp_account_run {
    int column, row;          /* of the top left pixel */
    int place_count;          /* the samples go round and round a picture's first so many places in each pixel */
    const lp_sensor *sensors; /* or null */
    uint32_t scrambling;      /* each gives independent samples of the lights, from the same places */
    int first_sample, sample_count;
} lp_account_run;
