/* Rays of a batch that are searched together, read a packet at a time. */
#pragma once

#include "trace/search.h"

/* The whole batch as it came, or a bundle. */
typedef struct lp_group {
    const lp_ray_lanes *packets;
    lp_bundle *bundle;
    int packet_count;
    int first_number; /* of those packets' rays */
} lp_group;

LP_INLINE lp_vec3_lanes lp_load_rows(const float *from, size_t stride) {
    return (lp_vec3_lanes){lp_load_floats(from), lp_load_floats(from + stride), lp_load_floats(from + 2 * stride)};
}

LP_INLINE lp_ray_lanes lp_rays_at(lp_group rays, int packet) {
    if (!rays.bundle) {
        return rays.packets[packet];
    }
    const int first = packet * LP_LANE_COUNT;
    return (lp_ray_lanes){lp_load_rows(&rays.bundle->origins[0][first], LP_ROW_SIZE),
                          lp_load_rows(&rays.bundle->directions[0][first], LP_ROW_SIZE),
                          lp_load_floats(&rays.bundle->reaches[first])};
}

LP_INLINE lp_ints lp_numbers_at(lp_group rays, int packet) {
    return !rays.bundle ? rays.first_number + packet * LP_LANE_COUNT + lp_lane_numbers()
                        : lp_load_ints(&rays.bundle->numbers[packet * LP_LANE_COUNT]);
}

LP_INLINE unsigned lp_traced_lanes(const lp_ray_lanes *rays) {
    return lp_at_most(lp_spread(FLT_MIN), rays->reach);
}

LP_INLINE int lp_add_rays(lp_bundle *bundle, int count, unsigned lanes, const lp_ray_lanes *rays, lp_ints numbers) {
    const lp_floats rows[6] = {rays->origin.x,    rays->origin.y,    rays->origin.z,
                               rays->direction.x, rays->direction.y, rays->direction.z};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        lp_store_ints(&bundle->origins[i][count], lp_pack_lanes(lanes, (lp_ints)rows[i]));
        lp_store_ints(&bundle->directions[i][count], lp_pack_lanes(lanes, (lp_ints)rows[3 + i]));
    }
    lp_store_ints(&bundle->reaches[count], lp_pack_lanes(lanes, (lp_ints)rays->reach));
    lp_store_ints(&bundle->numbers[count], lp_pack_lanes(lanes, numbers));
    return count + lp_count_bits(lanes);
}
