/* A lane always holds the same site, so a light is entered by adding whole packets. */
#include "render/batch.h"

enum {
    PACKETS_PER_SAMPLE = LP_ACCOUNT_SITES / LP_LANE_COUNT,
    SAMPLES_PER_BATCH = LP_BATCH_SIZE / LP_ACCOUNT_SITES
};

void lp_enter_light(const lp_batch *batch, int packet, lp_shadowing shadowing, const lp_ints *rows,
                    const lp_rgb_lanes *light) {
    const double scale = batch->world->settings.quantity == LP_ILLUMINANCE ? LP_PI : 1;
    const int first = packet % PACKETS_PER_SAMPLE * LP_LANE_COUNT;
    lp_mask remaining = lp_sum(lp_abs3(*light)) > 0;
    lp_mask group;
    for (int row; lp_take_group(*rows, &remaining, &row, &group);) {
        const lp_rgb_lanes kept = lp_keep3(group, *light);
        float parts[3][LP_LANE_COUNT];
        memcpy(parts, &kept, sizeof parts);
        for (int channel = 0; channel < 3; channel++) {
            double *sums = &batch->account[row].sums[shadowing][channel][first];
            for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
                sums[lane] += scale * parts[channel][lane];
            }
        }
    }
}

void lp_enter_lights_seen(const lp_batch *batch) {
    const lp_ints row = lp_spread_int((int32_t)batch->world->scene->light_count + LP_SEEN_ROW);
    for (int packet = 0; packet < batch->packet_count; packet++) {
        lp_enter_light(batch, packet, LP_SHADOWED, &row, &batch->gathered[packet]);
        lp_enter_light(batch, packet, LP_UNSHADOWED, &row, &batch->gathered[packet]);
    }
}

static void start_packet(lp_batch *batch, const lp_account_run *run, const lp_placed_sensor sensors[], int packet,
                         int sample) {
    const int first = packet % PACKETS_PER_SAMPLE * LP_LANE_COUNT;
    const lp_ints site = first + lp_lane_numbers();
    const lp_ints column = run->column + site % LP_ACCOUNT_SIDE, row = run->row + site / LP_ACCOUNT_SIDE;
    lp_path_lanes *paths = &batch->paths[packet];
    if (run->sensors) {
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            lp_start_at_sensor(batch, packet * LP_LANE_COUNT + lane, &sensors[first + lane]);
        }
    } else {
        lp_start_camera_paths(batch->world, column, row, lp_spread_int(0), lp_spread_int(sample % run->place_count),
                              paths);
    }
    const lp_bits whole = lp_derive_key(batch->world->settings.seed + (lp_bits){0}, run->scrambling + (lp_bits){0});
    const lp_bits key = lp_derive_key(lp_derive_key(whole, (lp_bits)column), (lp_bits)row);
    paths->sequence = lp_start_sequence(key, lp_spread_int(sample));
}

void lp_fill_account(const lp_world *world, int thread, const lp_account_run *run, lp_account_row account[]) {
    lp_batch *batch = &world->batches[thread];
    lp_placed_sensor sensors[LP_ACCOUNT_SITES];
    for (int site = 0; run->sensors && site < LP_ACCOUNT_SITES; site++) {
        sensors[site] = lp_place_sensor(world, &run->sensors[site]);
    }
    batch->account = account;
    for (int done = 0; done < run->sample_count; done += SAMPLES_PER_BATCH) {
        const int count = run->sample_count - done < SAMPLES_PER_BATCH ? run->sample_count - done : SAMPLES_PER_BATCH;
        for (int packet = 0; packet < count * PACKETS_PER_SAMPLE; packet++) {
            start_packet(batch, run, sensors, packet, run->first_sample + done + packet / PACKETS_PER_SAMPLE);
        }
        (run->sensors ? lp_follow_sensors : lp_follow_rays)(batch, count * LP_ACCOUNT_SITES);
    }
    batch->account = NULL;
}
