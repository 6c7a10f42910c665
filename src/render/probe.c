/* Runs of samples with each light's share kept apart, so that a back end can be held against the engine. */
#include "render/batch.h"

lp_rgb lp_probe_run(const lp_world *world, int thread, const lp_run *run, lp_run_detail *detail) {
    if (detail) {
        memset(detail->shares, 0, (world->scene->light_count + 1) * sizeof detail->shares[0]);
    }
    if (lp_traces_itself(world->settings.backend)) {
        return world->settings.backend->trace(world->backend_state, thread, run, detail);
    }
    lp_batch *batch = &world->batches[thread];
    for (int slot = 0; slot < run->sample_count; slot += LP_LANE_COUNT) {
        lp_start_camera_paths(world, lp_spread_int(run->column), lp_spread_int(run->row), lp_spread_int(0),
                              run->first_sample + slot + lp_lane_numbers(), &batch->paths[slot / LP_LANE_COUNT]);
    }
    batch->detail = detail;
    lp_follow_rays(batch, run->sample_count);
    batch->detail = NULL;
    return lp_add_totals((lp_rgb){0}, batch, 0, run->sample_count);
}

lp_rgb lp_ask_backend(const lp_batch *batch, lp_run run) {
    const int thread = (int)(batch - batch->world->batches);
    lp_rgb sum = {0};
    for (const int end = run.first_sample + run.sample_count; run.first_sample < end;
         run.first_sample += LP_LONGEST_RUN) {
        run.sample_count = end - run.first_sample < LP_LONGEST_RUN ? end - run.first_sample : LP_LONGEST_RUN;
        sum = lp_rgb_add(sum, lp_probe_run(batch->world, thread, &run, NULL));
    }
    return sum;
}

void lp_note_shares(const lp_batch *batch, int packet, size_t row, const lp_rgb_lanes *light, lp_mask is_blocked) {
    const float scale = batch->world->settings.quantity == LP_ILLUMINANCE ? LP_PI_F : 1;
    LP_FOR_EACH_LANE (lane, lp_abs(lp_sum(*light)) > 0) {
        lp_share *share = &batch->detail->shares[row][packet * LP_LANE_COUNT + lane];
        share->is_blocked = is_blocked[lane];
        if (!share->is_blocked) {
            share->rgb[0] += scale * light->x[lane];
            share->rgb[1] += scale * light->y[lane];
            share->rgb[2] += scale * light->z[lane];
        }
    }
}

void lp_note_sights(const lp_batch *batch, int packet, lp_mask is_stopped) {
    const lp_hit_lanes *hits = &batch->hits[packet];
    const lp_ints first = (hits->kind == LP_CURVED) & (int32_t)batch->world->geometry.triangle_count;
    const lp_ints surface =
        lp_select_ints(hits->kind == LP_NOTHING, lp_spread_int(LP_SAW_NOTHING), first + hits->primitive);
    const lp_mask is_light = is_stopped | (lp_sum(batch->gathered[packet]) > 0);
    const lp_ints sights = lp_select_ints(is_light, lp_spread_int(LP_SAW_LIGHT), surface);
    memcpy(&batch->detail->sights[packet * LP_LANE_COUNT], &sights, sizeof sights);
    lp_note_shares(batch, packet, batch->world->scene->light_count, &batch->gathered[packet], lp_spread_int(0));
}
