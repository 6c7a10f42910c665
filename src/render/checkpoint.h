/* A picture part of the way through a pass, and its form as a file, which docs/cluster.md describes. */
#pragma once

#include "base/file.h"
#include "base/mishap.h"

enum {
    LP_CHECKPOINT_VERSION = 1,
    LP_CHECKPOINT_SIGNATURE_SIZE = 16,
    LP_MOST_LAYERS = 2
};

/* As in quotas.h. Without a pilot there are only the means. */
typedef struct lp_saved_layer {
    uint64_t efforts[2];
    const float *rgb, *deviations;
    const uint8_t *doublings;
} lp_saved_layer;

typedef struct lp_checkpoint {
    const char *recipe; /* all that decides the picture, as lines of text */
    int width, height, tile_side;
    int layer_count;
    int pilot;              /* samples, or 0 */
    int before, after;      /* the pass: the samples of an average pixel */
    const uint8_t *is_done; /* in this pass: 0 or 1 for each layer of each tile */
    lp_saved_layer layers[LP_MOST_LAYERS];
    size_t mishap_count;
    const lp_mishap *mishaps;
} lp_checkpoint;

/* How a picture is resumed and saved. Any thread may make the calls, but only one at a time. */
typedef struct lp_keeper {
    const lp_checkpoint *earlier; /* or null */
    bool (*is_due)(void *context);
    void (*save)(void *context, lp_checkpoint checkpoint); /* which lacks its recipe */
    void *context;
} lp_keeper;

size_t lp_count_checkpoint_tasks(const lp_checkpoint *checkpoint);

bool lp_encode_checkpoint(lp_arena *arena, const lp_checkpoint *checkpoint, lp_bytes *bytes, lp_error *error);

/* Fails unless the bytes begin as every version of the format does. Their first few are enough. */
bool lp_check_checkpoint_signature(lp_bytes bytes, lp_error *error);

/* Takes any bytes, and copies what it keeps into the arena. The caller adds the file's name to an error. */
bool lp_parse_checkpoint(lp_arena *arena, lp_bytes bytes, lp_checkpoint *checkpoint, lp_error *error);

/* Makes the stated size and the checksum agree with the bytes, unless they are too few to hold those. A fuzzer needs
 * this to reach the rest of the parser. */
void lp_seal_checkpoint(lp_bytes bytes);
