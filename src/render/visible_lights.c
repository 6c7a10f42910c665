/* Lights as the camera sees them: the nearest stops a ray, and one that escapes sees the sun against the sky. */
#include "render/batch.h"

typedef struct sighting {
    const lp_light_set *set;
    const lp_path_lanes *path;
    lp_floats distance; /* of the nearest thing so far */
    lp_mask is_stopped;
    lp_rgb_lanes luminance;
} sighting;

static void see_light(void *context, int light, lp_mask lanes) {
    sighting *sight = context;
    const lp_emitter *emitter = &sight->set->emitters[light];
    if (!emitter->visible) {
        return;
    }
    lp_arrival_lanes seen = {.direction = sight->path->direction};
    lanes &= emitter->model->look(emitter->state, &sight->path->origin, &seen);
    if (sight->set->kind == LP_DISTANT_LIGHTS) {
        sight->luminance = lp_add(sight->luminance, lp_keep3(lanes, seen.amount));
        return;
    }
    /* A light that is flush with a surface shows in front of it. */
    const lp_floats error = emitter->clearance + 8 * LP_ROUNDING * seen.distance;
    const lp_floats distance = seen.distance - error / lp_max(-lp_dot(seen.normal, seen.direction), lp_spread(0x1p-8F));
    lanes &= distance < sight->distance;
    sight->distance = lp_select(lanes, distance, sight->distance);
    sight->luminance = lp_select3(lanes, seen.amount, sight->luminance);
    sight->is_stopped |= lanes;
}

lp_mask lp_show_lights(lp_batch *batch, int packet, lp_mask is_active) {
    const lp_light_set *local = &batch->world->lighting.sets[LP_LOCAL_LIGHTS];
    const lp_light_set *distant = &batch->world->lighting.sets[LP_DISTANT_LIGHTS];
    const lp_path_lanes *path = &batch->paths[packet];
    sighting sight = {.set = local, .path = path, .distance = batch->hits[packet].ray.reach};
    if (local->has_visible_size) {
        lp_visit_lights_along(&local->tree, &path->origin, &path->direction, is_active, see_light, &sight);
    }
    const lp_mask escapes = is_active & (sight.distance == INFINITY);
    if (distant->has_visible_size && lp_any(escapes)) {
        sight.set = distant;
        lp_visit_lights_along(&distant->tree, &(lp_vec3_lanes){0}, &path->direction, escapes, see_light, &sight);
    }
    batch->gathered[packet] = lp_add(batch->gathered[packet], sight.luminance);
    return sight.is_stopped;
}
