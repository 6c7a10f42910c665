/* Follows paths from surface to surface, until they leave, run out of bounces or lose at Russian roulette. */
#include "render/radiance.h"
#include "render/sharing.h"

enum {
    PATH_ROWS = sizeof(lp_path_lanes) / sizeof(lp_ints),
    DARK_DEPTH = 256,     /* a path that finds no light for this long is probably shut in */
    ENDLESS_DEPTH = 20000 /* a reflectance of 0.999 leaves two paths in a billion */
};

static const float ROULETTE_THRESHOLD = 0.25F; /* of the throughput */
static const float FIRST_ROULETTE_THRESHOLD =
    0.02F; /* the camera sees a dark surface's noise as well as a light one's */

static void set_path_count(lp_batch *batch, int count) {
    batch->path_count = count;
    batch->packet_count = (count + LP_LANE_COUNT - 1) / LP_LANE_COUNT;
}

static void apply_materials(lp_batch *batch, int packet, const lp_surface_lanes *surface) {
    lp_vertex_lanes *vertex = &batch->vertices[packet];
    lp_mask remaining = vertex->is_active;
    lp_mask group;
    vertex->is_peaked = lp_spread_int(0);
    for (int index; lp_take_group(vertex->material, &remaining, &index, &group);) {
        const lp_reflector *reflector = &batch->world->materials[index];
        const lp_rgb_lanes color = lp_material_color(reflector, surface->uv);
        const lp_rgb_lanes tinted = index == batch->world->sensor_material ? color : lp_multiply(color, surface->color);
        vertex->shading.color = lp_select3(group, tinted, vertex->shading.color);
        vertex->is_peaked |= group & -reflector->is_peaked;
        vertex->lobe_angle = lp_select(group, lp_spread(reflector->lobe_angle), vertex->lobe_angle);
        vertex->is_active &= ~(group & -reflector->is_black);
        /* Further along a path, emissive shapes count as lights instead. */
        if (reflector->emissive && batch->depth == 0) {
            lp_show_emissive_shape(batch, packet, reflector->emissive, surface,
                                   lp_emitted_color(reflector, surface->uv), group);
        }
    }
}

static void arrive(lp_batch *batch, int packet) {
    const lp_world *world = batch->world;
    lp_vertex_lanes *vertex = &batch->vertices[packet];
    const bool is_sensing = batch->depth == 0 && world->settings.quantity == LP_ILLUMINANCE;
    const lp_mask is_stopped = batch->depth == 0 && !is_sensing
                                   ? lp_show_lights(batch, packet, lp_lanes_in_use(batch, packet))
                                   : lp_spread_int(0);
    vertex->is_active = (batch->hits[packet].kind != LP_NOTHING) & ~is_stopped;
    if (batch->detail) {
        lp_note_sights(batch, packet, is_stopped);
    }
    if (!lp_any(vertex->is_active)) {
        return;
    }
    lp_surface_lanes surface;
    lp_describe_hits(&world->geometry, &batch->hits[packet], &surface);
    vertex->is_active &= surface.is_hit;
    vertex->material = is_sensing ? lp_spread_int(world->sensor_material) : surface.material;
    vertex->position = surface.position;
    vertex->through = surface.through;
    vertex->shading.normal = surface.normal;
    vertex->shading.to_viewer = lp_negate(batch->paths[packet].direction);
    apply_materials(batch, packet, &surface);
    if (world->radiance.is_used) {
        lp_enter_radiance_surfaces(batch, packet, &surface);
    }
    if (batch->sharing && batch->depth == 1) {
        lp_note_landings(batch, packet, &surface);
    }
}

/* Camera rays that the lens does not have go on, but count for nothing. */
static void blank_outside_rim(lp_batch *batch) {
    for (lp_path_lanes *path = batch->paths; path < batch->paths + batch->packet_count; path++) {
        const lp_mask is_ray = lp_length_squared(path->direction) > 0;
        path->throughput = lp_keep3(is_ray, path->throughput);
        path->direction = lp_select3(is_ray, path->direction, lp_spread3(batch->world->lens.forward));
    }
}

static void blank_past_far_clip(lp_batch *batch) {
    for (int packet = 0; packet < batch->packet_count; packet++) {
        lp_path_lanes *path = &batch->paths[packet];
        const lp_floats distance = batch->world->settings.quantity == LP_ILLUMINANCE
                                       ? batch->hits[packet].ray.reach
                                       : lp_distance_seen(batch, packet, lp_lanes_in_use(batch, packet));
        const lp_mask is_clipped = lp_is_clipped(&batch->world->lens, &path->origin, &path->direction, distance);
        path->throughput = lp_keep3(~is_clipped, path->throughput);
    }
}

static void find_surfaces(lp_batch *batch) {
    for (int packet = 0; packet < batch->packet_count; packet++) {
        const lp_path_lanes *path = &batch->paths[packet];
        lp_set_rays(&batch->hits[packet].ray, lp_lanes_in_use(batch, packet), path->origin, path->direction, INFINITY);
    }
    batch->effort += (size_t)batch->path_count * (batch->depth ? LP_LATER_HIT_EFFORT : LP_FIRST_HIT_EFFORT);
    lp_show_rays(batch, false);
    lp_find_hits(&batch->world->tracer, batch->hits, batch->packet_count, lp_coherence_of(batch));
    if (batch->world->radiance.has_clear_surfaces) {
        lp_pass_through(batch);
    }
    if (batch->depth == 0 && batch->world->lens.far_clip > 0) {
        blank_past_far_clip(batch);
    }
    for (int packet = 0; packet < batch->packet_count; packet++) {
        arrive(batch, packet);
    }
}

/* Draws one direction from the material. It serves both to look for lights and to go on. */
static void scatter(lp_batch *batch, int packet, lp_mask lanes, bool goes_on) {
    const lp_world *world = batch->world;
    lp_vertex_lanes *vertex = &batch->vertices[packet];
    const lp_receiver_lanes receiver = lp_receiver_at(vertex);
    const bool has_glints = goes_on && world->glints.count > 0;
    lp_vec2_lanes random = lp_draw_aim(batch, packet, LP_DRAW_SCATTER);
    lp_vec3_lanes direction = vertex->shading.normal;
    vertex->scatter.is_aimed =
        has_glints ? lp_aim_at_glints(&world->glints, &receiver, &random, &direction) : lp_spread_int(0);
    lp_mask remaining = lanes & ~vertex->scatter.is_aimed;
    lp_mask group;
    for (int index; lp_take_group(vertex->material, &remaining, &index, &group);) {
        lp_vec3_lanes drawn;
        world->materials[index].sample(&world->materials[index], &vertex->shading, &random, &drawn);
        direction = lp_select3(group, drawn, direction);
    }
    lp_reflection_lanes reflection;
    lp_reflect(world, vertex, lanes, &direction, &reflection);
    const lp_floats density =
        goes_on ? lp_bounce_density(world, vertex, &direction, reflection.density) : reflection.density;
    const lp_rgb_lanes weight = lp_scale(reflection.share, 1 / density);
    vertex->scatter.direction = direction;
    vertex->scatter.density = reflection.density;
    vertex->scatter.weight = lp_keep3(lanes & (density > 0) & (lp_sum(weight) > 0), weight);
    if (world->radiance.has_mirrors) {
        lp_scatter_at_mirrors(batch, packet, lanes);
    }
}

static void scatter_all(lp_batch *batch, bool goes_on) {
    const lp_light_set *sets = batch->world->lighting.sets;
    const bool looks_for_lights =
        (batch->world->settings.estimator == LP_TUNED || batch->world->radiance.has_mirrors) &&
        (sets[LP_DISTANT_LIGHTS].has_size || sets[LP_LOCAL_LIGHTS].has_size);
    const bool is_always_needed = goes_on || (looks_for_lights && sets[LP_LOCAL_LIGHTS].has_surface);
    for (int packet = 0; packet < batch->packet_count; packet++) {
        lp_vertex_lanes *vertex = &batch->vertices[packet];
        const lp_mask lanes = vertex->is_active & (-is_always_needed | (vertex->is_peaked & -looks_for_lights));
        if (lp_any(lanes)) {
            scatter(batch, packet, lanes, goes_on);
        } else {
            vertex->scatter.weight = lp_spread3((lp_float3){0});
        }
    }
}

static void add_to_totals(lp_batch *batch) {
    for (int packet = 0; packet < batch->packet_count; packet++) {
        const lp_rgb_lanes *light = &batch->gathered[packet];
        const lp_floats amounts = lp_sum(*light);
        LP_FOR_EACH_LANE (lane, amounts != 0) {
            const uint32_t slot = (uint32_t)batch->paths[packet].slot[lane];
            lp_rgb_lanes *total = &batch->totals[slot / LP_LANE_COUNT];
            const uint32_t place = slot % LP_LANE_COUNT;
            total->x[place] += light->x[lane];
            total->y[place] += light->y[lane];
            total->z[place] += light->z[lane];
            if (amounts[lane] > LP_ROUNDING * (total->x[place] + total->y[place] + total->z[place])) {
                batch->lit_depths[slot] = batch->depth;
            }
        }
    }
}

/* In a closed room that reflects everything, roulette by throughput never ends a path. If the room is dark, a second
 * roulette does; if it is lit, it has no finite answer. */
static lp_floats limit_long_paths(lp_batch *batch, int packet, lp_floats chance) {
    LP_FOR_EACH_LANE (lane, chance > 0) {
        if (batch->depth - batch->lit_depths[batch->paths[packet].slot[lane]] >= DARK_DEPTH) {
            chance[lane] = fminf(chance[lane], 0.98F);
        } else if (batch->depth >= ENDLESS_DEPTH) {
            batch->is_endless = true;
            chance[lane] = 0;
        }
    }
    return chance;
}

/* Sends the packet's paths on, and returns those that survive. */
static lp_mask depart(lp_batch *batch, int packet) {
    const lp_vertex_lanes *vertex = &batch->vertices[packet];
    lp_path_lanes *path = &batch->paths[packet];
    const lp_rgb_lanes throughput = lp_multiply(path->throughput, vertex->scatter.weight);
    const lp_mask can_leave = (lp_sum(throughput) > 0) & ~lp_is_buried(batch->world, vertex, vertex->scatter.direction);
    /* An aimed bounce has a low weight because it expects much light, so it is judged by what it had before. */
    const lp_floats worth = lp_largest(lp_select3(vertex->scatter.is_aimed, path->throughput, throughput));
    const float threshold = batch->depth == 0 ? FIRST_ROULETTE_THRESHOLD : ROULETTE_THRESHOLD;
    lp_floats chance = lp_keep(can_leave, lp_min(worth * (1 / threshold), lp_spread(1)));
    if (batch->depth >= DARK_DEPTH) {
        chance = limit_long_paths(batch, packet, chance);
    }
    path->throughput = lp_scale(throughput, 1 / chance);
    path->origin = vertex->position;
    path->direction = vertex->scatter.direction;
    return lp_any(can_leave & (chance < 1)) ? lp_draw_at(batch, packet, LP_DRAW_SURVIVAL).x < chance : can_leave;
}

static void keep_survivors(lp_batch *batch) {
    int32_t rows[PATH_ROWS][LP_BATCH_SIZE + LP_LANE_COUNT];
    int kept = 0;
    for (int packet = 0; packet < batch->packet_count; packet++) {
        const unsigned lanes = lp_mask_bits(depart(batch, packet));
        const lp_ints *from = (const lp_ints *)&batch->paths[packet];
        for (size_t row = 0; row < PATH_ROWS; row++) {
            lp_store_ints(&rows[row][kept], lp_pack_lanes(lanes, lp_load_ints(from + row)));
        }
        kept += lp_count_bits(lanes);
    }
    for (int first = 0; first < kept; first += LP_LANE_COUNT) {
        for (size_t row = 0; row < PATH_ROWS; row++) {
            lp_store_ints((lp_ints *)&batch->paths[first / LP_LANE_COUNT] + row,
                          lp_load_ints(&rows[row][first]) & (first + lp_lane_numbers() < kept));
        }
    }
    set_path_count(batch, kept);
}

static void start(lp_batch *batch, int count) {
    set_path_count(batch, count);
    memset(batch->lit_depths, 0, (size_t)count * sizeof batch->lit_depths[0]);
    if (batch->world->radiance.is_used) {
        memset(batch->histories, 0, (size_t)count * sizeof batch->histories[0]);
    }
    batch->depth = 0;
    batch->gathered = batch->totals;
    for (int packet = 0; packet < batch->packet_count; packet++) {
        batch->paths[packet].slot = packet * LP_LANE_COUNT + lp_lane_numbers();
        batch->paths[packet].throughput = lp_spread3((lp_float3){1, 1, 1});
        batch->totals[packet] = lp_spread3((lp_float3){0});
    }
}

static void finish(lp_batch *batch) {
    const lp_world *world = batch->world;
    const int first_packets = batch->packet_count;
    const int first_paths = batch->path_count;
    while (batch->path_count > 0) {
        const bool goes_on =
            batch->depth < world->settings.bounces && world->has_bounced_light && batch->part != LP_DIRECT_LIGHT;
        scatter_all(batch, goes_on);
        if (batch->depth == 0 && batch->part == LP_BOUNCED_LIGHT) {
            memset(batch->totals, 0, (size_t)first_packets * sizeof batch->totals[0]); /* the lights that are in view */
        } else {
            lp_gather_direct_light(batch);
        }
        if (batch->depth > 0) {
            add_to_totals(batch);
        }
        if (!goes_on) {
            break;
        }
        if (batch->sharing && batch->depth == 0) {
            lp_form_squads(batch);
        }
        keep_survivors(batch);
        batch->depth++;
        batch->gathered = memset(batch->bounced, 0, (size_t)batch->packet_count * sizeof batch->bounced[0]);
        find_surfaces(batch);
    }
    if (batch->sharing) {
        lp_share_light(batch, first_paths);
    }
    for (int packet = 0; packet < first_packets && world->settings.quantity == LP_ILLUMINANCE; packet++) {
        batch->totals[packet] = lp_scale(batch->totals[packet], lp_spread(LP_PI_F));
    }
}

void lp_follow_rays(lp_batch *batch, int count) {
    start(batch, count);
    if (!batch->world->lens.is_plain) {
        blank_outside_rim(batch);
    }
    find_surfaces(batch);
    finish(batch);
}

void lp_follow_sensors(lp_batch *batch, int count) {
    start(batch, count);
    for (int packet = 0; packet < batch->packet_count; packet++) {
        const lp_path_lanes *path = &batch->paths[packet];
        lp_vertex_lanes *vertex = &batch->vertices[packet];
        vertex->is_active = lp_lanes_in_use(batch, packet);
        vertex->is_peaked = lp_spread_int(0);
        vertex->lobe_angle = lp_spread(0);
        vertex->material = lp_spread_int(batch->world->sensor_material);
        vertex->position = path->origin;
        vertex->shading = (lp_shading_lanes){path->direction, path->direction, lp_spread3((lp_float3){1, 1, 1})};
    }
    finish(batch);
}
