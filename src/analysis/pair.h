/* Two pictures or tables, brought to one footing so that their numbers can be subtracted. */
#pragma once

#include "image/read.h"
#include "scene/sensors.h"

typedef enum lp_side {
    LP_REFERENCE,
    LP_TEST,
    LP_SIDE_COUNT
} lp_side;

typedef enum lp_pixel_state {
    LP_COMPARED,
    LP_MASKED,
    LP_NOT_FINITE /* on either side */
} lp_pixel_state;

typedef enum lp_white_source {
    LP_WHITE_UNKNOWN,
    LP_WHITE_FROM_OPTION,
    LP_WHITE_FROM_SCENE,
    LP_WHITE_FROM_REFERENCE, /* chosen from its values */
    LP_WHITE_FROM_ONE_PNG,
    LP_WHITE_FROM_BOTH_PNGS
} lp_white_source;

/* What an sRGB code stands for. */
typedef struct lp_code_meaning {
    float shown; /* the screen's light, 0..1 */
    float share; /* of white, before the tone map */
} lp_code_meaning;

typedef struct lp_pair {
    lp_image sides[LP_SIDE_COUNT];        /* a table is one row of pixels */
    uint8_t *states;                      /* an lp_pixel_state for each pixel */
    double peak;                          /* what the sides' numbers are divided by: white, or the full code */
    const lp_code_meaning *code_meanings; /* for each code; null if the sides hold values */
    const lp_light_table *tables;         /* for each side; null for pictures */
    double white;
    lp_white_source white_source;
    double test_scale; /* already applied */
} lp_pair;

typedef struct lp_pairing {
    double white; /* or 0 */
    lp_white_source white_source;
    double test_scale;
    const lp_stored_image *mask; /* or null. Pixels under half its brightest are left out */
} lp_pairing;

/* Fails unless the mask has this size and leaves something to compare. */
bool lp_check_mask(const lp_stored_image *mask, int width, int height, lp_error *error);

/* The pair takes over the pictures' pixels, and may change them. */
bool lp_pair_images(lp_arena *arena, const lp_stored_image images[LP_SIDE_COUNT], const lp_pairing *pairing,
                    lp_pair *pair, lp_error *error);

static inline bool lp_is_in_steps(const lp_pair *pair) {
    return pair->tables && pair->tables->is_gouraud;
}

/* Their rows must be the same points, or the same corners. The tables must outlive the pair. */
bool lp_pair_tables(lp_arena *arena, const lp_light_table tables[LP_SIDE_COUNT], const lp_pairing *pairing,
                    lp_pair *pair, lp_error *error);
