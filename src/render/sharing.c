#include "render/sharing.h"

enum {
    TEAM_PACKETS = LP_TEAM_SIZE / LP_LANE_COUNT,
    MOST_FANS = LP_BATCH_SIZE / LP_TEAM_SIZE,
    SMALLEST_SQUAD = 3
};

/* Only noise and speed depend on these. */
static const float LIKE_COSINE = 0.8F;        /* between normals in a squad */
static const float STEEPEST_SINE = 0.35F;     /* of one member over another's plane */
static const float NOMINAL_THROUGHPUT = 0.5F; /* what roulette takes a shared path to be worth */

static void form_squads_of_team(const lp_vertex_lanes vertices[], lp_mask loose[TEAM_PACKETS], lp_ints squads[]) {
    for (int leader = 0; leader < LP_TEAM_SIZE; leader++) {
        const int lane = leader % LP_LANE_COUNT;
        if (!loose[leader / LP_LANE_COUNT][lane]) {
            continue;
        }
        const lp_vec3_lanes position = lp_spread3(lp_get_lane(&vertices[leader / LP_LANE_COUNT].position, lane));
        const lp_vec3_lanes normal = lp_spread3(lp_get_lane(&vertices[leader / LP_LANE_COUNT].shading.normal, lane));
        lp_mask members[TEAM_PACKETS];
        int count = 0;
        for (int i = 0; i < TEAM_PACKETS; i++) {
            const lp_vec3_lanes offset = lp_subtract(vertices[i].position, position);
            members[i] = loose[i] & (lp_dot(vertices[i].shading.normal, normal) > LIKE_COSINE) &
                         (lp_abs(lp_dot(offset, normal)) <= STEEPEST_SINE * lp_length(offset));
            count += lp_count_bits(lp_mask_bits(members[i]));
        }
        for (int i = 0; i < TEAM_PACKETS && count >= SMALLEST_SQUAD; i++) {
            squads[i] = lp_select_ints(members[i], lp_spread_int(leader), squads[i]);
            loose[i] &= ~members[i];
        }
    }
}

void lp_form_squads(lp_batch *batch) {
    lp_sharing *sharing = batch->sharing;
    memcpy(sharing->vertices, batch->vertices, (size_t)batch->packet_count * sizeof batch->vertices[0]);
    for (int slot = 0; slot < batch->path_count; slot++) {
        sharing->landings[slot].scale = 0;
    }
    for (int first = 0; first < batch->packet_count; first += TEAM_PACKETS) {
        lp_mask loose[TEAM_PACKETS];
        for (int i = 0; i < TEAM_PACKETS; i++) {
            loose[i] = batch->vertices[first + i].is_active & (batch->paths[first + i].throughput.x == 1);
            sharing->squads[first + i] = lp_spread_int(-1);
        }
        form_squads_of_team(&batch->vertices[first], loose, &sharing->squads[first]);
    }
}

void lp_note_landings(lp_batch *batch, int packet, const lp_surface_lanes *surface) {
    lp_sharing *sharing = batch->sharing;
    lp_path_lanes *path = &batch->paths[packet];
    const lp_vertex_lanes *vertex = &batch->vertices[packet];
    const lp_vec3_lanes normal = lp_normalize(lp_negate(surface->through));
    const lp_floats throughput = lp_largest(path->throughput);
    LP_FOR_EACH_LANE (lane, vertex->is_active & ~vertex->is_peaked & ~surface->is_flattened) {
        const int slot = path->slot[lane];
        if (sharing->squads[slot / LP_LANE_COUNT][slot % LP_LANE_COUNT] >= 0) {
            const lp_float3 weight =
                lp_get_lane(&sharing->vertices[slot / LP_LANE_COUNT].scatter.weight, slot % LP_LANE_COUNT);
            /* It goes on colourless, with only what it gained by surviving. */
            const float worth =
                NOMINAL_THROUGHPUT * throughput[lane] / (float)lp_brightest((lp_rgb){weight.x, weight.y, weight.z});
            lp_set_lane(&path->throughput, lane, (lp_float3){worth, worth, worth});
            sharing->landings[slot] = (lp_landing){lp_get_lane(&surface->position, lane), lp_get_lane(&normal, lane),
                                                   lp_get_lane(&surface->normal, lane), 1 / NOMINAL_THROUGHPUT};
        }
    }
}

/* The rays from a squad to one landing. */
typedef struct fan {
    int first_packet;
    lp_floats chances[TEAM_PACKETS]; /* per unit area, that each member's own bounce lands there */
} fan;

static void aim_fan(lp_batch *batch, int slot, lp_float3 luminance, fan *spread) {
    const lp_world *world = batch->world;
    const lp_sharing *sharing = batch->sharing;
    const lp_landing *landing = &sharing->landings[slot];
    const int32_t squad = sharing->squads[slot / LP_LANE_COUNT][slot % LP_LANE_COUNT];
    lp_shadow_queue *queue = &batch->shadows;
    spread->first_packet = slot / LP_TEAM_SIZE * TEAM_PACKETS;
    for (int i = 0; i < TEAM_PACKETS; i++) {
        const int packet = spread->first_packet + i;
        const lp_vertex_lanes *vertex = &sharing->vertices[packet];
        const lp_mask is_finder = packet * LP_LANE_COUNT + lp_lane_numbers() == slot;
        const lp_vec3_lanes offset = lp_subtract(lp_spread3(landing->position), vertex->position);
        const lp_floats inverse_distance = 1 / lp_length(offset);
        const lp_vec3_lanes direction = lp_scale(offset, inverse_distance);
        const lp_floats cosine = -lp_dot(direction, lp_spread3(landing->normal));
        lp_mask lanes = (sharing->squads[packet] == squad) & (cosine > 0) &
                        (lp_dot(direction, lp_spread3(landing->shading_normal)) < 0) &
                        ~lp_is_buried(world, vertex, direction);
        lp_reflection_lanes reflection = {0};
        if (lp_any(lanes)) {
            lp_reflect(world, vertex, lanes, &direction, &reflection);
        }
        lanes &= (lp_sum(reflection.share) > 0) & (reflection.density > 0);
        const lp_floats to_area = cosine * inverse_distance * inverse_distance;
        spread->chances[i] = lp_keep(lanes, lp_bounce_density(world, vertex, &direction, reflection.density) * to_area);
        const lp_floats clearance = 8 * LP_ROUNDING / inverse_distance;
        lp_set_rays(&queue->rays[queue->count], lanes & ~is_finder, vertex->position,
                    lp_add_scaled(offset, lp_spread3(landing->normal), clearance), 1);
        queue->light[queue->count++] =
            lp_keep3(lanes, lp_scale(lp_multiply(reflection.share, lp_spread3(luminance)), to_area));
    }
}

static void deal_out(lp_batch *batch, const fan fans[], lp_rgb_lanes shares[]) {
    lp_shadow_queue *queue = &batch->shadows;
    queue->light_number = LP_MANY_LIGHTS;
    queue->coherence = LP_FANS;
    lp_show_rays(batch, true);
    lp_trace_shadows(&batch->world->tracer, queue->rays, queue->count, queue->coherence);
    for (int first = 0; first < queue->count; first += TEAM_PACKETS) {
        const fan *spread = &fans[first / TEAM_PACKETS];
        lp_floats chances = {0};
        for (int i = 0; i < TEAM_PACKETS; i++) {
            chances += lp_keep(~lp_is_blocked(&queue->rays[first + i]), spread->chances[i]);
        }
        float total = 0;
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            total += chances[lane];
        }
        for (int i = 0; i < TEAM_PACKETS && total > 0; i++) {
            lp_rgb_lanes *share = &shares[spread->first_packet + i];
            *share = lp_add(*share, lp_keep3(~lp_is_blocked(&queue->rays[first + i]),
                                             lp_scale(queue->light[first + i], lp_spread(1 / total))));
        }
    }
    batch->effort += (size_t)queue->count * LP_LANE_COUNT * LP_FIRST_LIGHT_EFFORT;
    queue->count = 0;
}

void lp_share_light(lp_batch *batch, int path_count) {
    const int packet_count = path_count / LP_LANE_COUNT;
    lp_rgb_lanes *shares = memset(batch->bounced, 0, (size_t)packet_count * sizeof batch->bounced[0]);
    fan fans[MOST_FANS];
    for (int slot = 0; slot < path_count; slot++) {
        const float scale = batch->sharing->landings[slot].scale;
        lp_rgb_lanes *totals = &batch->totals[slot / LP_LANE_COUNT];
        const lp_float3 total = lp_get_lane(totals, slot % LP_LANE_COUNT);
        if (scale > 0 && total.x + total.y + total.z > 0) {
            lp_set_lane(totals, slot % LP_LANE_COUNT, (lp_float3){0});
            aim_fan(batch, slot, (lp_float3){total.x * scale, total.y * scale, total.z * scale},
                    &fans[batch->shadows.count / TEAM_PACKETS]);
        }
        if (batch->shadows.count == LP_BATCH_PACKETS || (batch->shadows.count > 0 && slot + 1 == path_count)) {
            deal_out(batch, fans, shares);
        }
    }
    for (int packet = 0; packet < packet_count; packet++) {
        batch->totals[packet] = lp_add(batch->totals[packet], shares[packet]);
    }
}
