/* Lights and emissive shapes as the camera sees them: the nearest stops a ray, and one that escapes sees the sun
 * against the sky. */
#include "render/radiance.h"

typedef struct sighting {
    const lp_batch *batch;
    int packet;
    const lp_light_set *set;
    bool is_shaped;     /* by Radiance's patterns and cones */
    lp_floats distance; /* of the nearest thing so far */
    lp_mask is_stopped;
    lp_rgb_lanes luminance;
} sighting;

LP_INLINE lp_rgb_lanes luminance_seen(const sighting *sight, const lp_emitter *emitter, const lp_arrival_lanes *seen,
                                      lp_mask lanes) {
    if (!sight->is_shaped || !emitter->radiance) {
        return seen->amount;
    }
    const lp_vec3_lanes *origin = &sight->batch->paths[sight->packet].origin;
    return lp_multiply(seen->amount, lp_shape_emission(sight->batch, sight->packet, emitter, origin, seen, lanes));
}

static void see_light(void *context, int light, lp_mask lanes) {
    sighting *sight = context;
    const lp_emitter *emitter = &sight->set->emitters[light];
    const lp_path_lanes *path = &sight->batch->paths[sight->packet];
    if (!emitter->visible) {
        return;
    }
    lp_arrival_lanes seen = {.direction = path->direction};
    lanes &= emitter->model->look(emitter->state, &path->origin, &seen);
    if (sight->set->kind == LP_DISTANT_LIGHTS) {
        sight->luminance = lp_add(sight->luminance, lp_keep3(lanes, luminance_seen(sight, emitter, &seen, lanes)));
        return;
    }
    /* A light that is flush with a surface shows in front of it. */
    const lp_floats error = emitter->clearance + 8 * LP_ROUNDING * seen.distance;
    const lp_floats distance = seen.distance - error / lp_max(-lp_dot(seen.normal, seen.direction), lp_spread(0x1p-8F));
    lanes &= distance < sight->distance;
    sight->distance = lp_select(lanes, distance, sight->distance);
    sight->luminance = lp_select3(lanes, luminance_seen(sight, emitter, &seen, lanes), sight->luminance);
    sight->is_stopped |= lanes;
}

LP_INLINE sighting see_local_lights(const lp_batch *batch, int packet, lp_mask is_active, bool is_shaped) {
    const lp_light_set *local = &batch->world->lighting.sets[LP_LOCAL_LIGHTS];
    const lp_path_lanes *path = &batch->paths[packet];
    sighting sight = {batch, packet, local, is_shaped, .distance = batch->hits[packet].ray.reach};
    if (local->has_visible_size) {
        lp_visit_lights_along(&local->tree, &path->origin, &path->direction, is_active, see_light, &sight);
    }
    return sight;
}

lp_floats lp_distance_seen(const lp_batch *batch, int packet, lp_mask is_active) {
    return see_local_lights(batch, packet, is_active, false).distance;
}

void lp_show_emissive_shape(lp_batch *batch, int packet, const lp_material *material, const lp_surface_lanes *surface,
                            lp_rgb_lanes color, lp_mask lanes) {
    lanes &= surface->is_front | -material->emissive.is_two_sided;
    if (material->radiance) {
        const lp_meeting_lanes meeting =
            lp_meet_surface(&batch->hits[packet], surface, lp_path_lengths(batch, packet, lanes));
        color = lp_multiply(color, lp_emit(&batch->world->radiance.space, material->radiance, &meeting, lanes));
    }
    const lp_rgb_lanes luminance = lp_scale(color, lp_spread((float)material->emissive.luminance));
    batch->gathered[packet] =
        lp_add(batch->gathered[packet], lp_keep3(lanes, lp_multiply(luminance, batch->paths[packet].throughput)));
}

lp_mask lp_show_lights(lp_batch *batch, int packet, lp_mask is_active) {
    const lp_light_set *distant = &batch->world->lighting.sets[LP_DISTANT_LIGHTS];
    const lp_path_lanes *path = &batch->paths[packet];
    sighting sight = see_local_lights(batch, packet, is_active, batch->world->radiance.has_shaped_lights);
    const lp_mask escapes = is_active & (sight.distance == INFINITY);
    if (distant->has_visible_size && lp_any(escapes)) {
        sight.set = distant;
        lp_visit_lights_along(&distant->tree, &(lp_vec3_lanes){0}, &path->direction, escapes, see_light, &sight);
    }
    batch->gathered[packet] = lp_add(batch->gathered[packet], lp_multiply(sight.luminance, path->throughput));
    return sight.is_stopped;
}
