/* A level as the camera sees it, and as the VDP1 draws it. */
#pragma once

#include "backend/gouraud_level.h"
#include "saturn_port/gouraud_state.h"

enum {
    LP_NEUTRAL_STEP = 16,
    LP_TOP_STEP = 31
};

/* What is at the centre of a pixel. */
typedef struct lp_view_pixel {
    lp_place place;
    float across, up; /* where the VDP1 takes that to be, since it knows no perspective */
    uint8_t texel[3]; /* five bits each */
    bool is_covered;
    bool is_back; /* of the polygon */
} lp_view_pixel;

/* A pixel for each of the scene's. Casts the votes on which side of each patch is lit. */
bool lp_view_level(lp_arena *arena, lp_level *level, int threads, lp_view_pixel **pixels, lp_error *error);

/* The colour of a surface as RGB555, with the top bit set. */
uint16_t lp_find_texel(const lp_level *level, lp_place place);

static inline int lp_entry_channel(uint16_t entry, int channel) {
    return entry >> 5 * channel & LP_TOP_STEP;
}

/* The VDP1's sum, for a table's entry that need not be whole. */
static inline double lp_shade_texel(int texel, double entry) {
    return lp_lesser(lp_greater(texel + entry - LP_NEUTRAL_STEP, 0), LP_TOP_STEP);
}

/* From 0 to 31. */
int lp_draw_channel(const lp_view_pixel *pixel, const sp_gouraud_table tables[], int channel);

/* Fills an image of the scene's size with the screen's light. At this white, its codes are the five bits times 8. */
void lp_draw_level(const lp_view_pixel pixels[], const sp_gouraud_table tables[], double white, lp_image *image);
