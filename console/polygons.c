#include "polygons.h"

#include "video.h"

typedef struct command {
    uint16_t control, link, mode, color, texture, size;
    int16_t corners[4][2];
    uint16_t table, unused; /* the table's address, in eights of bytes */
} command;

enum {
    SET_UP_COMMANDS = 3,
    DRAW_QUAD = 4,
    SET_CLIPPING = 9,
    SET_ORIGIN = 10,
    END_OF_COMMANDS = 0x8000,
    OPAQUE_GOURAUD = 0x00C4,
    OPAQUE_FLAT = 0x00C0,
    DRAW_NOW = 1,
    HAS_DRAWN = 2,
    SWAP_ONCE = 3,
    READ_BY_4_WRITE_BY_2 = 0x101,
    DMA_GO = 0x101,
    START_ON_GO = 7,
    DMA_IS_BUSY = 0x30
};

typedef struct vdp1_memory {
    command commands[SET_UP_COMMANDS + MOST_QUADS + 1];
    sp_gouraud_table tables[MOST_QUADS];
} vdp1_memory;

extern volatile vdp1_memory vdp1_ram;
extern volatile struct { uint16_t format, buffer_mode, trigger, unused[5], status; } vdp1;
extern volatile struct {
    const volatile void *from, *to;
    uint32_t bytes, steps, enable, mode;
} dma;
extern volatile uint32_t dma_status;

static size_t quad_count;

void wait_for_upload(void) {
    while (dma_status & DMA_IS_BUSY) {
    }
}

void upload_tables(void *context, size_t first, const sp_gouraud_table *tables, size_t count) {
    (void)context;
    wait_for_upload();
    dma.from = tables;
    dma.to = &vdp1_ram.tables[first];
    dma.bytes = (uint32_t)(count * sizeof *tables);
    dma.steps = READ_BY_4_WRITE_BY_2;
    dma.mode = START_ON_GO;
    dma.enable = DMA_GO;
}

void add_quad(const sp_pair corners[4], uint16_t color, size_t table) {
    command quad = {.control = DRAW_QUAD,
                    .mode = OPAQUE_GOURAUD,
                    .color = color,
                    .table = (uint16_t)(offsetof(vdp1_memory, tables) / sizeof(sp_gouraud_table) + table)};
    for (int i = 0; i < 4; i++) {
        quad.corners[i][0] = (int16_t)corners[i].x;
        quad.corners[i][1] = (int16_t)corners[i].y;
    }
    vdp1_ram.commands[SET_UP_COMMANDS + quad_count++] = quad;
}

void end_quads(void) {
    enum {
        RIGHT = SCREEN_WIDTH - 1,
        BOTTOM = SCREEN_HEIGHT - 1
    };
    vdp1_ram.commands[0] = (command){.control = SET_CLIPPING, .corners[2] = {RIGHT, BOTTOM}};
    vdp1_ram.commands[1] = (command){.control = SET_ORIGIN};
    vdp1_ram.commands[2] = (command){.control = DRAW_QUAD,
                                     .mode = OPAQUE_FLAT,
                                     .corners = {{0, 0}, {RIGHT, 0}, {RIGHT, BOTTOM}, {0, BOTTOM}}}; /* black */
    vdp1_ram.commands[SET_UP_COMMANDS + quad_count].control = END_OF_COMMANDS;
    vdp1.format = 0;
    vdp1.buffer_mode = SWAP_ONCE; /* and from then on only when told */
    wait_for_blank();
    wait_for_blank();
}

/* The buffers swap just after a blank, so the next drawing must wait for a second one. */
void draw_frame(void) {
    wait_for_upload();
    vdp1.trigger = DRAW_NOW;
    do {
        wait_for_blank();
    } while (!(vdp1.status & HAS_DRAWN));
    vdp1.buffer_mode = SWAP_ONCE;
    wait_for_blank();
}
