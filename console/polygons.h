/* Gouraud quads on the VDP1, with their tables copied in by DMA. */
#pragma once

#include "saturn_port/gouraud.h"

enum {
    MOST_QUADS = 13104 /* that fit in its 512 KB */
};

/* Starts the transfer, once the one before it has ended. The tables are in the faster work RAM. */
sp_gouraud_upload upload_tables;
void wait_for_upload(void);

/* Later quads cover earlier ones. The corners are in pixels, from -2048 to 2047. */
void add_quad(const sp_pair corners[4], uint16_t color, size_t table);

void end_quads(void);

/* Draws them all, however long that takes, and then shows them. */
void draw_frame(void);
