#include "trace/silhouette.h"

#include "base/sequence.h"

LP_INLINE lp_bits hash_point(const lp_vec3_lanes *point, uint32_t salt) {
    return lp_hash(lp_hash(lp_hash((lp_bits)point->x + salt) ^ (lp_bits)point->y) + (lp_bits)point->z);
}

LP_INLINE int append(lp_silhouette *edges, int count, unsigned lanes, lp_ints high, lp_ints low, lp_ints names) {
    lp_store_ints(&edges->high_keys[count], lp_pack_lanes(lanes, high));
    lp_store_ints(&edges->low_keys[count], lp_pack_lanes(lanes, low));
    lp_store_ints(&edges->names[count], lp_pack_lanes(lanes, names));
    return count + lp_count_bits(lanes);
}

bool lp_add_triangles(lp_silhouette *edges, const lp_wide_tree *tree, int32_t leaf, unsigned lanes,
                      lp_mask is_clockwise) {
    int count = edges->count;
    if (count + 4 * LP_LANE_COUNT > LP_MOST_EDGES) {
        return false;
    }
    lp_bits high[3];
    lp_bits low[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        high[i] = hash_point(&tree->leaves[leaf].corners[i], 0x9E3779B9U);
        low[i] = hash_point(&tree->leaves[leaf].corners[i], 0x3C6EF372U);
    }
    const lp_bits names = (lp_bits)(leaf * LP_LANE_COUNT + lp_lane_numbers()) * 8 + (lp_bits)(is_clockwise & 1);
#pragma GCC unroll 3
    for (uint32_t from = 0; from < 3; from++) {
        const uint32_t to = (from + 1) % 3;
        const lp_mask is_rising = (high[from] < high[to]) | ((high[from] == high[to]) & (low[from] < low[to]));
        count = append(edges, count, lanes, (lp_ints)(high[from] + high[to]),
                       ((lp_ints)(low[from] + low[to]) & ~1) | ((is_rising ^ is_clockwise) & 1),
                       (lp_ints)(names + 2 * from));
    }
    edges->count = count;
    return true;
}

/* Each edge meets the last that fell in its slot, and both lose their keys if they match. Nothing here branches. */
static void pair_off(lp_silhouette *edges, int pass) {
    const int count = edges->count;
    const uint32_t slot_count = count < LP_EDGE_SLOTS / 8 ? 8U << ilogb(count) : LP_EDGE_SLOTS;
    memset(edges->slots, 0, slot_count * sizeof *edges->slots);
    for (int i = 0; i < count; i++) {
        const uint32_t high = edges->high_keys[i];
        const uint32_t low = edges->low_keys[i];
        int32_t *slot = &edges->slots[high >> 6 * pass & (slot_count - 1)];
        const int other = *slot;
        *slot = i;
        const uint32_t other_low = edges->low_keys[other];
        const uint32_t kept = 0U - (((edges->high_keys[other] ^ high) | (other_low ^ low ^ 1)) != 0);
        edges->low_keys[other] = other_low & kept;
        edges->low_keys[i] = low & kept;
        edges->high_keys[other] &= kept;
        edges->high_keys[i] = high & kept;
    }
}

void lp_cancel_edges(lp_silhouette *edges) {
    int before = 2 * LP_MOST_EDGES;
    for (int pass = 0; pass < 4 && edges->count > 0 && edges->count < before - before / 8; pass++) {
        before = edges->count;
        pair_off(edges, pass);
        int count = 0;
        for (int i = 0; i < before; i += LP_LANE_COUNT) {
            const lp_ints high = lp_load_ints(&edges->high_keys[i]);
            const lp_ints low = lp_load_ints(&edges->low_keys[i]);
            count = append(edges, count, lp_mask_bits(((high | low) != 0) & (i + lp_lane_numbers() < before)), high,
                           low, lp_load_ints(&edges->names[i]));
        }
        edges->count = count;
    }
}
