/* Batches of rays, kept just as the renderer made them. */
#pragma once

#include "render/batch.h"

typedef struct lp_recorded_batch {
    uint32_t rank; /* those that rank lowest are kept */
    int light;     /* an lp_light_type, or one of those below */
    lp_coherence coherence;
    int packet_count;
    lp_ray_lanes rays[LP_BATCH_PACKETS];
} lp_recorded_batch;

enum {
    LP_SPOT_RAYS = LP_JO_POINT + 1,
    LP_EMISSIVE_RAYS,
    LP_MIXED_RAYS,
    LP_RAY_SOURCE_COUNT
};

typedef enum lp_reel_kind {
    LP_DIRECT_SHADOWS,
    LP_BOUNCE_SHADOWS,
    LP_CAMERA_RAYS,
    LP_BOUNCE_RAYS,
    LP_REEL_COUNT
} lp_reel_kind;

typedef struct lp_reel {
    size_t count, capacity;
    lp_recorded_batch *batches; /* in the order in which they were made */
    atomic_uint seen;           /* batches */
    atomic_size_t rays_seen;
    atomic_uint highest_rank;
} lp_reel;

/* Keeps an even sample of each kind. Bounces are recorded too if the world has bounced light. */
bool lp_record_rays(lp_arena *arena, lp_world *world, const lp_control *control, size_t most_rays,
                    lp_reel reels[LP_REEL_COUNT], lp_error *error) LP_PER_LEVEL(lp_record_rays);
