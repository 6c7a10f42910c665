/* From samples to the colours that the Saturn shows. */
#pragma once

#include "render.h"

enum {
    SP_SCREEN_LEVELS = 32
};

/* The thresholds stand for white, the tone map and the sRGB curve together, so the port needs none of those. */
typedef struct sp_screen {
    uint32_t samples;                       /* for each pixel */
    int spare_bits;                         /* each sample is first divided by 2^this, so that their sum fits */
    sp_amount thresholds[SP_SCREEN_LEVELS]; /* the least sum that shows as each level; rising from 0 */
} sp_screen;

/* Five bits a channel with red lowest, and the top bit set, as both video chips take it. */
uint16_t sp_draw_pixel(const sp_scene *scene, const sp_screen *screen, int32_t column, int32_t row,
                       sp_overflows *overflows);
