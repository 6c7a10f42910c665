/* Rays through clear surfaces. They are stepped from one surface to the next, a batch at a time. */
#include "render/radiance.h"

enum {
    MOST_LAYERS = 1024 /* a ray that meets more stops there */
};

/* The packets that still have rays under way. */
typedef struct crossing {
    int count;
    int packets[LP_BATCH_PACKETS];
    lp_mask lanes[LP_BATCH_PACKETS];
    lp_hit_lanes hits[LP_BATCH_PACKETS];
} crossing;

static void send_on(crossing *rays, int packet, lp_mask lanes, lp_vec3_lanes origin, lp_vec3_lanes direction,
                    lp_floats reach) {
    if (lp_any(lanes)) {
        lp_ray_lanes *ray = &rays->hits[rays->count].ray;
        lp_set_rays(ray, lanes, origin, direction, 1);
        ray->reach = lp_select(lanes, reach, ray->reach);
        rays->lanes[rays->count] = lanes;
        rays->packets[rays->count++] = packet;
    }
}

static lp_mask meets_clear_surface(const lp_world *world, const lp_hit_lanes *hits, lp_mask lanes) {
    lp_mask is_clear = {0};
    LP_FOR_EACH_LANE (lane, lanes & (hits->kind != LP_NOTHING)) {
        const uint32_t material = hits->kind[lane] == LP_TRIANGLE
                                      ? world->geometry.triangles[hits->primitive[lane]].material
                                      : world->geometry.curved_shapes[hits->primitive[lane]].material;
        is_clear[lane] = -world->materials[material].is_clear;
    }
    return is_clear;
}

/* Returns the lanes that are of glass. */
static lp_mask find_parts(const lp_world *world, const lp_meeting_lanes *meeting, const lp_surface_lanes *surface,
                          lp_mask lanes, bool is_shadow, lp_parts_lanes *parts) {
    lp_mask is_glass = {0};
    lp_mask group;
    *parts = (lp_parts_lanes){0};
    for (int index; lp_take_group(surface->material, &lanes, &index, &group);) {
        lp_parts_lanes part;
        lp_find_parts(&world->radiance.space, &world->materials[index], meeting, &surface->color, group, is_shadow,
                      &part);
        lp_merge_rows(group, &part, parts, sizeof part);
        is_glass |= group & -(world->materials[index].material->radiance->type == LP_GLASS);
    }
    return is_glass;
}

/* A picture of illuminance looks through glass, and only glass, as if it were not there. */
static void choose_to_pass(lp_batch *batch, int packet, lp_mask lanes, int layer, crossing *rays) {
    const lp_world *world = batch->world;
    const lp_hit_lanes *hits = &batch->hits[packet];
    const bool is_sensing = batch->depth == 0 && world->settings.quantity == LP_ILLUMINANCE;
    lanes = meets_clear_surface(world, hits, lanes);
    if (lp_any(lanes) && batch->depth == 0 && !is_sensing) {
        lanes &= ~(lp_distance_seen(batch, packet, lanes) < hits->ray.reach);
    }
    if (!lp_any(lanes)) {
        return;
    }
    lp_surface_lanes surface;
    lp_describe_hits(&world->geometry, hits, &surface);
    lanes &= surface.is_hit;
    const lp_meeting_lanes meeting = lp_meet_surface(hits, &surface, lp_path_lengths(batch, packet, lanes));
    lp_parts_lanes parts;
    lp_mask passes = find_parts(world, &meeting, &surface, lanes, false, &parts);
    lp_path_lanes *path = &batch->paths[packet];
    if (!is_sensing) {
        const lp_floats chance = lp_balanced_chance(lp_largest(parts.through),
                                                    lp_largest(parts.mirror) + parts.near_worth + parts.far_worth);
        passes = lp_draw_at(batch, packet, (uint32_t)(LP_DRAW_PASSING - layer)).x < chance;
        path->throughput = lp_scale(lp_select3(passes, lp_multiply(path->throughput, parts.through), path->throughput),
                                    1 / lp_select(passes, chance, 1 - chance));
    }
    lp_lengthen_paths(batch, packet, passes, hits->ray.reach);
    path->origin = lp_select3(passes, lp_add(surface.position, surface.through), path->origin);
    send_on(rays, packet, passes, path->origin, path->direction, lp_spread(INFINITY));
}

void lp_pass_through(lp_batch *batch) {
    crossing rays;
    rays.count = 0;
    for (int packet = 0; packet < batch->packet_count; packet++) {
        choose_to_pass(batch, packet, lp_lanes_in_use(batch, packet), 0, &rays);
    }
    for (int layer = 1; rays.count > 0; layer++) {
        const int count = rays.count;
        lp_find_hits(&batch->world->tracer, rays.hits, count, lp_coherence_of(batch));
        rays.count = 0;
        for (int i = 0; i < count; i++) {
            lp_merge_rows(rays.lanes[i], &rays.hits[i], &batch->hits[rays.packets[i]], sizeof rays.hits[i]);
            choose_to_pass(batch, rays.packets[i], rays.lanes[i] & -(layer < MOST_LAYERS), layer, &rays);
        }
    }
}

/* Each step aims at the shadow ray's end afresh, since crossing a surface moves it a little aside. */
static void aim_shadow_rays(crossing *rays, int entry, lp_mask lanes, lp_vec3_lanes origin, lp_vec3_lanes span) {
    const lp_floats length = lp_length(span);
    send_on(rays, entry, lanes, origin, lp_scale(span, 1 / length), length);
}

static void filter_once(lp_batch *batch, int entry, lp_mask lanes, const lp_hit_lanes *hits, crossing *rays) {
    const lp_world *world = batch->world;
    lp_ray_lanes *shadow = &batch->shadows.rays[entry];
    shadow->reach = lp_select(lanes & (hits->kind == LP_NOTHING), lp_spread(1), shadow->reach);
    lanes = meets_clear_surface(world, hits, lanes);
    if (!lp_any(lanes)) {
        return;
    }
    lp_surface_lanes surface;
    lp_describe_hits(&world->geometry, hits, &surface);
    lanes &= surface.is_hit;
    const lp_floats length = lp_length(lp_subtract(surface.position, shadow->origin));
    const lp_meeting_lanes meeting = {
        surface.position, hits->ray.direction,
        surface.normal,   surface.is_front,
        length,           lp_path_lengths(batch, batch->shadows.packets[entry], lanes) + length};
    lp_parts_lanes parts;
    find_parts(world, &meeting, &surface, lanes, true, &parts);
    lp_rgb_lanes *light = &batch->shadows.light[entry];
    *light = lp_select3(lanes, lp_multiply(*light, parts.through), *light);
    lanes &= lp_sum(*light) > 0;
    const lp_vec3_lanes origin = lp_add(surface.position, surface.through);
    const lp_vec3_lanes span = lp_add(lp_subtract(shadow->origin, origin), shadow->direction);
    const lp_mask has_arrived = lanes & (lp_dot(span, surface.through) <= 0);
    shadow->reach = lp_select(has_arrived, lp_spread(1), shadow->reach);
    aim_shadow_rays(rays, entry, lanes & ~has_arrived, origin, span);
}

void lp_filter_shadows(lp_batch *batch) {
    const lp_shadow_queue *queue = &batch->shadows;
    crossing rays;
    rays.count = 0;
    for (int entry = 0; entry < queue->count; entry++) {
        const lp_ray_lanes *shadow = &queue->rays[entry];
        aim_shadow_rays(&rays, entry, lp_is_blocked(shadow), shadow->origin, shadow->direction);
    }
    for (int layer = 0; rays.count > 0 && layer <= MOST_LAYERS; layer++) {
        const int count = rays.count;
        lp_find_hits(&batch->world->tracer, rays.hits, count, LP_SCATTERED);
        rays.count = 0;
        for (int i = 0; i < count; i++) {
            filter_once(batch, rays.packets[i], rays.lanes[i], &rays.hits[i], &rays);
        }
    }
}
