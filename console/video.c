#include "video.h"

#include <stddef.h>

/* The VDP2's registers, by their offset in words. */
enum {
    DISPLAY_MODE = 0x00 / 2,
    DISPLAY_STATUS = 0x04 / 2,
    RAM_CONTROL = 0x0E / 2,
    RAM_TIMETABLE = 0x10 / 2, /* two words for each of four banks */
    LAYERS_SHOWN = 0x20 / 2,
    LAYER_FORMAT = 0x28 / 2,
    LAYER_X_STEP = 0x78 / 2,
    LAYER_Y_STEP = 0x7C / 2,
    SPRITE_FORMAT = 0xE0 / 2,
    SPRITE_PRIORITY = 0xF0 / 2,
    LAYER_PRIORITY = 0xF8 / 2,
    REGISTER_COUNT = 0x120 / 2
};

enum {
    DISPLAY_ON = 0x8000,
    IN_BLANK = 0x0008,
    READ_BITMAP = 0x4444, /* in four slots of the timetable */
    LEAVE_TO_CPU = 0xEEEE,
    RGB555_BITMAP = 0x0032,
    RGB_SPRITES = 0x0020
};

extern volatile uint16_t vdp2[REGISTER_COUNT];

void start_video(video_layer shown) {
    for (size_t i = RAM_CONTROL; i < REGISTER_COUNT; i++) {
        vdp2[i] = 0;
    }
    for (size_t i = 0; i < 8; i++) {
        vdp2[RAM_TIMETABLE + i] = i == 0 || i == 2 ? READ_BITMAP : LEAVE_TO_CPU;
    }
    for (size_t row = 0; row < SCREEN_HEIGHT; row++) {
        for (size_t column = 0; column < SCREEN_WIDTH; column++) {
            vdp2_bitmap[row][column] = 0;
        }
    }
    vdp2[LAYER_FORMAT] = RGB555_BITMAP;
    vdp2[LAYER_X_STEP] = vdp2[LAYER_Y_STEP] = 1;
    vdp2[LAYER_PRIORITY] = 1;
    vdp2[SPRITE_FORMAT] = RGB_SPRITES;
    vdp2[SPRITE_PRIORITY] = shown == POLYGONS;
    vdp2[LAYERS_SHOWN] = shown == BITMAP;
    vdp2[DISPLAY_MODE] = DISPLAY_ON;
}

void wait_for_blank(void) {
    while (vdp2[DISPLAY_STATUS] & IN_BLANK) {
    }
    while (!(vdp2[DISPLAY_STATUS] & IN_BLANK)) {
    }
}
