#include "race/recording.h"

enum {
    RUN_LENGTH = 8,          /* batches that are kept together, as each finds the cache that the last one left */
    MOST_BOUNCE_SAMPLES = 16 /* more would give rays no different */
};

typedef struct recorder {
    const lp_scene *scene;
    lp_reel *reels;
    bool wants_bounces;
} recorder;

/* Drops about a quarter, and as much of all that is to come. */
static void thin_out(lp_reel *reel) {
    reel->highest_rank -= reel->highest_rank / 4 + (reel->highest_rank > 0);
    size_t kept = 0;
    for (size_t i = 0; i < reel->count; i++) {
        if (reel->batches[i].rank <= reel->highest_rank) {
            memmove(&reel->batches[kept++], &reel->batches[i], sizeof reel->batches[0]);
        }
    }
    reel->count = kept;
}

static int source_of(const lp_scene *scene, size_t light_number) {
    if (light_number >= scene->light_count) {
        return light_number == LP_MANY_LIGHTS ? LP_MIXED_RAYS : LP_EMISSIVE_RAYS;
    }
    const lp_light *light = &scene->lights[light_number];
    return light->type == LP_OMNI && light->omni.is_spot ? LP_SPOT_RAYS : (int)light->type;
}

static const lp_ray_lanes *rays_of(const lp_batch *batch, bool is_shadow, int packet) {
    return is_shadow ? &batch->shadows.rays[packet] : &batch->hits[packet].ray;
}

static void observe(void *context, const lp_batch *batch, bool is_shadow) {
    const recorder *work = context;
    if ((batch->depth > 0) != work->wants_bounces) {
        return;
    }
    lp_reel *reel = &work->reels[(is_shadow ? LP_DIRECT_SHADOWS : LP_CAMERA_RAYS) + work->wants_bounces];
    const int packet_count = is_shadow ? batch->shadows.count : batch->packet_count;
    int ray_count = 0;
    for (int i = 0; i < packet_count; i++) {
        ray_count += lp_count_bits(lp_mask_bits(rays_of(batch, is_shadow, i)->reach >= 0));
    }
    reel->rays_seen += (size_t)ray_count;
    const uint32_t rank = lp_hash(reel->seen++ / RUN_LENGTH + (lp_bits){0})[0];
    if (rank > reel->highest_rank) {
        return;
    }
#pragma omp critical(lp_recording)
    {
        while (reel->count == reel->capacity) {
            thin_out(reel);
        }
        lp_recorded_batch *kept = &reel->batches[reel->count++];
        kept->rank = rank;
        kept->coherence = is_shadow ? batch->shadows.coherence : lp_coherence_of(batch);
        kept->light = is_shadow ? source_of(work->scene, batch->shadows.light_number) : LP_MIXED_RAYS;
        kept->packet_count = packet_count;
        for (int i = 0; i < kept->packet_count; i++) {
            kept->rays[i] = *rays_of(batch, is_shadow, i);
        }
    }
}

bool lp_record_rays(lp_arena *arena, lp_world *world, const lp_control *control, size_t most_rays,
                    lp_reel reels[LP_REEL_COUNT], lp_error *error) {
    for (int kind = 0; kind < LP_REEL_COUNT; kind++) {
        const size_t capacity = most_rays / (kind == LP_DIRECT_SHADOWS ? 1 : 4) / LP_BATCH_SIZE + 2 * RUN_LENGTH;
        reels[kind] =
            (lp_reel){0, capacity, LP_NEW(arena, lp_recorded_batch, capacity, error), .highest_rank = UINT32_MAX};
        if (!reels[kind].batches) {
            return false;
        }
    }
    lp_image image;
    double samples;
    recorder work = {world->scene, reels, false};
    const lp_settings settings = world->settings;
    for (int i = 0; i < settings.threads; i++) {
        world->batches[i].observer = (lp_ray_observer){observe, &work};
    }
    world->settings.bounces = 0;
    bool is_done = lp_create_image(arena, world->scene->image.width, world->scene->image.height, &image, error) &&
                   lp_expose_film(world, control, &image, &samples, error);
    world->settings = settings;
    if (is_done && world->has_bounced_light) {
        work.wants_bounces = true;
        world->settings.samples = (int)fmin(settings.samples, MOST_BOUNCE_SAMPLES);
        is_done = lp_expose_film(world, control, &image, &samples, error);
        world->settings = settings;
    }
    for (int i = 0; i < settings.threads; i++) {
        world->batches[i].observer = (lp_ray_observer){0};
    }
    return is_done;
}
