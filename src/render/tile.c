#include "render/tile.h"

#include "render/sharing.h"

enum {
    BLOCK_SIZE = LP_BLOCK_SIDE * LP_BLOCK_SIDE
};

/* The pixel and sample of each path of a batch. */
typedef struct roster {
    int32_t columns[LP_BATCH_SIZE + LP_LANE_COUNT], rows[LP_BATCH_SIZE + LP_LANE_COUNT];
    int32_t scramblings[LP_BATCH_SIZE + LP_LANE_COUNT], samples[LP_BATCH_SIZE + LP_LANE_COUNT];
} roster;

/* Where the next path comes from. */
typedef struct cursor {
    int pixel;
    int done; /* of its samples */
} cursor;

/* Moves past as many of the pixel's samples as fit in the batch after `slot`, and returns their count. */
static int advance(const lp_tile *tile, cursor *next, int slot) {
    const lp_tile_pixel *pixel = &tile->pixels[next->pixel];
    const int left = pixel->end_sample - pixel->first_sample - next->done;
    const bool does_fit = left <= LP_BATCH_SIZE - slot;
    *next = does_fit ? (cursor){next->pixel + 1, 0} : (cursor){next->pixel, next->done + LP_BATCH_SIZE - slot};
    return does_fit ? left : LP_BATCH_SIZE - slot;
}

static int list_paths(const lp_tile *tile, cursor next, roster *list) {
    int count = 0;
    while (count < LP_BATCH_SIZE && next.pixel < tile->pixel_count) {
        const lp_tile_pixel *pixel = &tile->pixels[next.pixel];
        const lp_ints samples = pixel->first_sample + next.done + lp_lane_numbers();
        const int length = advance(tile, &next, count);
        for (int i = 0; i < length; i += LP_LANE_COUNT) {
            lp_store_ints(&list->columns[count + i], lp_spread_int(pixel->column));
            lp_store_ints(&list->rows[count + i], lp_spread_int(pixel->row));
            lp_store_ints(&list->scramblings[count + i], lp_spread_int(pixel->scrambling));
            lp_store_ints(&list->samples[count + i], samples + i);
        }
        count += length;
    }
    return count;
}

static void follow_paths(const roster *list, int count, lp_batch *batch) {
    for (int slot = 0; slot < count; slot += LP_LANE_COUNT) {
        const lp_mask is_used = slot + lp_lane_numbers() < count;
        lp_start_camera_paths(batch->world, lp_load_ints(&list->columns[slot]) & is_used,
                              lp_load_ints(&list->rows[slot]) & is_used,
                              lp_load_ints(&list->scramblings[slot]) & is_used,
                              lp_load_ints(&list->samples[slot]) & is_used, &batch->paths[slot / LP_LANE_COUNT]);
    }
    batch->is_picture = true;
    lp_follow_rays(batch, count);
    batch->is_picture = false;
}

LP_INLINE void add_totals(const lp_batch *batch, int first, int end, lp_tile_pixel *pixel) {
    lp_rgb sum = pixel->sum;
    double squares = pixel->squares;
    for (unsigned slot = (unsigned)first; slot < (unsigned)end; slot++) {
        const lp_vec3 total = lp_widen(lp_get_lane(&batch->totals[slot / LP_LANE_COUNT], (int)(slot % LP_LANE_COUNT)));
        sum = lp_rgb_add(sum, (lp_rgb){total.x, total.y, total.z});
        squares += lp_vec3_dot(total, total);
    }
    pixel->sum = sum;
    pixel->squares = squares;
}

int lp_sample_tile(const lp_crew *crew, lp_batch *batch, lp_tile *tile) {
    cursor next = {0};
    while (next.pixel < tile->pixel_count && !batch->is_endless && !lp_must_stop(crew)) {
        if (lp_traces_itself(batch->world->settings.backend)) {
            lp_tile_pixel *pixel = &tile->pixels[next.pixel++];
            pixel->sum = lp_ask_backend(batch, (lp_run){pixel->column, pixel->row, NULL, pixel->first_sample,
                                                        pixel->end_sample - pixel->first_sample});
            continue;
        }
        roster list;
        const int count = list_paths(tile, next, &list);
        follow_paths(&list, count, batch);
        for (int slot = 0; slot < count;) {
            lp_tile_pixel *pixel = &tile->pixels[next.pixel];
            const int first = slot;
            slot += advance(tile, &next, slot);
            add_totals(batch, first, slot, pixel);
        }
    }
    return next.pixel;
}

/* A team has one pixel from each two-by-two of the block, so that shared noise is a grain rather than a mosaic. It
 * stays together, so that each member gets whole stratified runs of the others' samples. */
static void pick_teams(lp_tile_pixel block[], int sample, int first_slot, roster *list, lp_tile_pixel *owners[]) {
    const uint32_t shuffle = lp_hash((uint32_t)(block->row << 16 | block->column) + 1 + (lp_bits){0})[0];
    for (unsigned i = 0; i < BLOCK_SIZE; i++) {
        const unsigned member = i % LP_TEAM_SIZE;
        const int slot = first_slot + (int)i;
        owners[slot] = &block[4 * member + ((i / LP_TEAM_SIZE ^ shuffle >> 2 * member) & 3)];
        list->columns[slot] = owners[slot]->column;
        list->rows[slot] = owners[slot]->row;
        list->scramblings[slot] = block->scrambling;
        list->samples[slot] = sample;
    }
}

int lp_sample_blocks(const lp_crew *crew, lp_batch *batch, lp_tile *tile) {
    lp_sharing sharing;
    batch->sharing = batch->world->radiance.is_used ? NULL : &sharing;
    cursor next = {0};
    while (next.pixel < tile->pixel_count && !batch->is_endless && !lp_must_stop(crew)) {
        roster list;
        lp_tile_pixel *owners[LP_BATCH_SIZE];
        int count = 0;
        for (; count < LP_BATCH_SIZE && next.pixel < tile->pixel_count; count += BLOCK_SIZE) {
            lp_tile_pixel *block = &tile->pixels[next.pixel];
            pick_teams(block, block->first_sample + next.done++, count, &list, owners);
            next = block->first_sample + next.done < block->end_sample ? next : (cursor){next.pixel + BLOCK_SIZE, 0};
        }
        follow_paths(&list, count, batch);
        for (int slot = 0; slot < count; slot++) {
            add_totals(batch, slot, slot + 1, owners[slot]);
        }
    }
    batch->sharing = NULL;
    return next.pixel;
}
