/* The two video chips, at 320 x 224. Colours are RGB555 with red lowest, and show only if their top bit is set. */
#pragma once

#include <stdint.h>

enum {
    SCREEN_WIDTH = 320,
    SCREEN_HEIGHT = 224
};

extern volatile uint16_t vdp2_bitmap[256][512];

typedef enum video_layer {
    BITMAP,  /* the VDP2's, which starts black */
    POLYGONS /* the VDP1's */
} video_layer;

void start_video(video_layer shown);

/* Returns as the picture ends and the vertical blank begins. */
void wait_for_blank(void);
