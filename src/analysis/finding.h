/* All that is known of a pair, and the forms that it is written in. */
#pragma once

#include "analysis/json.h"
#include "analysis/verdict.h"

typedef enum lp_heat_map {
    LP_MAP_ERROR, /* each pixel's greatest difference in a channel, in the metrics' unit */
    LP_MAP_FLIP
} lp_heat_map;

typedef struct lp_finding {
    lp_pair pair;
    lp_difference difference;
    lp_verdict verdict;
    lp_heat_map heat_map;
} lp_finding;

/* A PNG with a legend. Masked pixels are grey, and those that are not finite white. */
bool lp_encode_heat_map(lp_arena *arena, const lp_finding *finding, lp_bytes *png, lp_error *error);
lp_display lp_heat_scale(const lp_finding *finding);

/* The greatest difference in a channel, undivided. Infinity if it is not finite, and minus infinity if masked. */
double lp_pixel_error(const lp_pair *pair, size_t pixel);

/* What the heat map shows, with the same two infinities. */
float lp_pixel_heat(const lp_finding *finding, size_t pixel);

/* An object for the caller to delete. Numbers that are not finite become null. */
cJSON *lp_describe_finding(const lp_finding *finding);

/* Adds `passed`, `limits` and `failures`. */
void lp_describe_verdict(const lp_verdict *verdict, const char *const metric_names[], cJSON *json);
