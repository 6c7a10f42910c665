#include "render/steadying.h"

lp_rgb_lanes lp_find_correction(const lp_batch *batch, int packet, const lp_emitter *emitter,
                                const lp_arrival_lanes *arrival) {
    const lp_vertex_lanes *vertex = &batch->vertices[packet];
    const lp_receiver_lanes receiver = lp_receiver_at(vertex);
    const lp_rgb_lanes illuminance = emitter->steadier->correct(emitter->state, &receiver, arrival);
    const lp_rgb_lanes reflected = lp_multiply(vertex->shading.color, batch->paths[packet].throughput);
    return lp_scale(lp_multiply(illuminance, reflected), lp_spread(1 / LP_PI_F));
}

void lp_gather_corrections(lp_batch *batch, const lp_emitter *emitter, const lp_rgb_lanes corrections[]) {
    lp_shadow_queue *queue = &batch->shadows;
    lp_mask is_kept[LP_BATCH_PACKETS];
    for (int packet = 0; packet < batch->packet_count; packet++) {
        is_kept[packet] = batch->vertices[packet].is_active & ~batch->vertices[packet].is_peaked;
    }
    queue->count = batch->packet_count;
    for (int probe = 0; emitter->shadows && probe < LP_PROBE_COUNT; probe++) {
        for (int packet = 0; packet < batch->packet_count; packet++) {
            const lp_vertex_lanes *vertex = &batch->vertices[packet];
            const lp_vec3_lanes span = lp_subtract(lp_spread3(emitter->steadier->probes[probe]), vertex->position);
            is_kept[packet] &= lp_dot(span, vertex->shading.normal) > 0;
            lp_set_rays(&queue->rays[packet], is_kept[packet], vertex->position, lp_scale(span, lp_spread(0.999F)), 1);
        }
        lp_show_rays(batch, true);
        lp_trace_shadows(&batch->world->tracer, queue->rays, queue->count, queue->coherence);
        for (int packet = 0; packet < batch->packet_count; packet++) {
            is_kept[packet] &= ~lp_is_blocked(&queue->rays[packet]);
        }
    }
    queue->count = 0;
    for (int packet = 0; packet < batch->packet_count; packet++) {
        if (lp_any(is_kept[packet])) {
            batch->gathered[packet] = lp_add(batch->gathered[packet], lp_keep3(is_kept[packet], corrections[packet]));
        }
    }
}
