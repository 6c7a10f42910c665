/* Rays that keep together. One shaft around them all walks the tree in their place, and finds the few shapes that any
 * of them might meet; often none. Parts of the batch then sift that list with narrower shafts, and what is left is
 * tested a packet at a time. */
#include "trace/search.h"

enum {
    MOST_CANDIDATES = 1024,
    PARTS = 4,
    FEW_CANDIDATES = 6,      /* which cost no more to test than to sift */
    MOST_FOR_A_PACKET = 200, /* past which its rays are quicker alone */
    MORE_FOR_EACH_PACKET = 32,
    MOST_FOR_A_WIDE_SHAFT = 64
};

static const float NARROW_COSINE = 0.998F;
static const float FAR = 0x1p44F; /* what stands for a reach without end */

typedef struct shaft {
    _Alignas(32) float starts[8], paces[8], openings[8], closings[8];
} shaft;

typedef struct candidate_list {
    int count;
    float boxes[6][MOST_CANDIDATES + LP_LANE_COUNT];
    int32_t places[MOST_CANDIDATES + LP_LANE_COUNT]; /* leaf x lanes + lane */
} candidate_list;

typedef struct packet_range {
    int first, count;
} packet_range;

/* Returns false if none of the rays is live. */
static bool bound_rays(const lp_search *search, packet_range range, shaft *bound) {
    const lp_vec3_lanes none = lp_spread3((lp_float3){INFINITY, INFINITY, INFINITY});
    lp_vec3_lanes least[4] = {none, none, none, none}; /* starts, starts negated, ends, ends negated */
    for (const lp_ray_lanes *rays = &search->rays[range.first]; rays < &search->rays[range.first + range.count];
         rays++) {
        /* NaN takes the lanes that are not live out of each minimum. */
        const lp_floats dead = (lp_floats)(rays->reach < 0);
        const lp_vec3_lanes start = lp_add(rays->origin, (lp_vec3_lanes){dead, dead, dead});
        const lp_vec3_lanes end = lp_add_scaled(start, rays->direction, lp_min(rays->reach, lp_spread(FAR)));
        least[0] = lp_min3(start, least[0]);
        least[1] = lp_min3(lp_negate(start), least[1]);
        least[2] = lp_min3(end, least[2]);
        least[3] = lp_min3(lp_negate(end), least[3]);
    }
    float ends[8] = {0};
    const lp_floats *rows = &least[0].x;
    for (int i = 0; i < 6; i++) {
        bound->starts[i] = lp_least_lane(rows[i]);
        ends[i] = lp_least_lane(rows[6 + i]);
    }
    bound->starts[6] = bound->starts[7] = 0;
    for (int i = 0; i < 8; i++) {
        const float travel = ends[i] - bound->starts[i];
        const float slope = travel - 4 * LP_ROUNDING * (fabsf(ends[i]) + fabsf(travel)) - 0x1p-100F;
        bound->paces[i] = 1 / slope;
        bound->openings[i] = slope < 0 ? INFINITY : 0;
        bound->closings[i] = slope < 0 ? 1 : -INFINITY;
    }
    return bound->starts[0] < INFINITY;
}

/* At time t the moving box overlaps a fixed one if start + t x slope <= plane, for each side. */
LP_INLINE unsigned touch_boxes(const shaft *bound, const lp_box_lanes *boxes) {
    const lp_floats planes[6] = {boxes->high.x, boxes->high.y, boxes->high.z,
                                 -boxes->low.x, -boxes->low.y, -boxes->low.z};
    lp_floats entry = lp_spread(0);
    lp_floats exit = lp_spread(1);
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        const lp_floats time = (planes[i] - bound->starts[i]) * bound->paces[i];
        entry = lp_max(entry, lp_min(lp_spread(bound->openings[i]), time));
        exit = lp_min(exit, lp_max(lp_spread(bound->closings[i]), time));
    }
    return lp_at_most(entry, exit * LP_BOX_ALLOWANCE);
}

LP_INLINE int add_candidates(candidate_list *list, int count, unsigned lanes, const lp_box_lanes *boxes,
                             lp_ints places) {
    const lp_floats rows[6] = {boxes->low.x, boxes->low.y, boxes->low.z, boxes->high.x, boxes->high.y, boxes->high.z};
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        lp_store_ints(&list->boxes[i][count], lp_pack_lanes(lanes, (lp_ints)rows[i]));
    }
    lp_store_ints(&list->places[count], lp_pack_lanes(lanes, places));
    return count + lp_count_bits(lanes);
}

/* Breadth first, so that large shapes come early. Gives up past `most` of them. */
static bool collect(const lp_wide_tree *tree, const shaft *bound, int most, candidate_list *list) {
    int32_t branches[MOST_CANDIDATES + LP_LANE_COUNT];
    int32_t leaves[MOST_CANDIDATES + LP_LANE_COUNT];
    int branch_count = 1;
    int leaf_count = 0;
    branches[0] = 0;
    for (int i = 0; i < branch_count; i++) {
        const lp_branch *branch = &tree->branches[branches[i]];
        const unsigned lanes = touch_boxes(bound, &branch->boxes);
        const unsigned is_leaf = lp_mask_bits(branch->children);
        lp_store_ints(&branches[branch_count], lp_pack_lanes(lanes & ~is_leaf, branch->children));
        lp_store_ints(&leaves[leaf_count], lp_pack_lanes(lanes & is_leaf, ~branch->children));
        branch_count += lp_count_bits(lanes & ~is_leaf);
        leaf_count += lp_count_bits(lanes & is_leaf);
        if (branch_count + leaf_count > most / 2) {
            return false;
        }
    }
    int count = 0;
    for (int i = 0; i < leaf_count && count <= most; i++) {
        const lp_box_lanes boxes = lp_boxes_in_leaf(&tree->leaves[leaves[i]]);
        count = add_candidates(list, count, touch_boxes(bound, &boxes), &boxes,
                               leaves[i] * LP_LANE_COUNT + lp_lane_numbers());
    }
    list->count = count;
    return count <= most;
}

static void sift(const candidate_list *all, const shaft *bound, candidate_list *list) {
    int count = 0;
    for (int i = 0; i < all->count; i += LP_LANE_COUNT) {
        lp_floats rows[6];
        for (int row = 0; row < 6; row++) {
            rows[row] = (lp_floats)lp_load_ints(&all->boxes[row][i]);
        }
        const lp_box_lanes boxes = {{rows[0], rows[1], rows[2]}, {rows[3], rows[4], rows[5]}};
        const unsigned lanes = touch_boxes(bound, &boxes) & lp_mask_bits(i + lp_lane_numbers() < all->count);
        count = add_candidates(list, count, lanes, &boxes, lp_load_ints(&all->places[i]));
    }
    list->count = count;
}

LP_INLINE unsigned cross_shape(const lp_search *search, const lp_ray_lanes *rays, lp_floats reach, int32_t place,
                               int32_t *shape, lp_floats *distance) {
    const lp_place at = lp_find_place(search->tree, place);
    *shape = at.leaf->shapes[at.lane].number;
    if (lp_is_curved(search, *shape)) {
        lp_floats found = lp_spread(NAN);
        LP_FOR_EACH_LANE (ray, reach >= 0) {
            found[ray] =
                lp_cross_curved(search, *shape, lp_get_lane(&rays->origin, ray), lp_get_lane(&rays->direction, ray));
        }
        *distance = found;
        return lp_at_most(found, reach);
    }
    const lp_vec3_lanes corners[3] = {lp_spread_corner(at, 0), lp_spread_corner(at, 1), lp_spread_corner(at, 2)};
    *distance = lp_plane_distance(at, rays->origin, rays->direction);
    return lp_pierce(corners, rays->origin, rays->direction) & lp_at_most(lp_spread(FLT_MIN), *distance) &
           lp_at_most(*distance, lp_min(reach, lp_spread(FLT_MAX)));
}

static void find_nearest(lp_search *search, int packet, const candidate_list *list) {
    lp_ray_lanes *rays = &search->rays[packet];
    lp_floats reach = rays->reach;
    lp_ints shapes = search->shapes[packet];
    for (int i = 0; i < list->count; i++) {
        int32_t shape;
        lp_floats distance;
        const unsigned hits = cross_shape(search, rays, rays->reach, list->places[i], &shape, &distance);
        const lp_mask is_nearer = lp_mask_of(hits) & ((distance < reach) | ((distance == reach) & (shape < shapes)));
        reach = lp_select(is_nearer, distance, reach);
        shapes = lp_select_ints(is_nearer, lp_spread_int(shape), shapes);
    }
    rays->reach = reach;
    search->shapes[packet] = shapes;
}

/* The shape that ends one packet goes to the front, as it will likely end the next. Returns whether any ray is live. */
static bool find_blockers(lp_search *search, int packet, int32_t places[], int count) {
    lp_ray_lanes *rays = &search->rays[packet];
    const unsigned traced = lp_mask_bits(rays->reach >= 0);
    unsigned live = traced;
    for (int i = 0; i < count && live; i++) {
        int32_t shape;
        lp_floats distance;
        const unsigned hits = cross_shape(search, rays, rays->reach, places[i], &shape, &distance);
        live &= ~hits;
        if (hits == traced) {
            search->last_blocker = places[i];
        }
    }
    rays->reach = lp_select(lp_mask_of(traced & ~live), lp_spread(-INFINITY), rays->reach);
    return live != 0;
}

/* Whether a packet's rays run alike. If not, a shaft around fewer packets is no narrower. */
static bool is_narrow(const lp_search *search, packet_range range) {
    const lp_ray_lanes *rays = &search->rays[range.first];
    while (!lp_any(rays->reach >= 0)) {
        rays++;
    }
    const lp_mask is_traced = rays->reach >= 0;
    const lp_vec3_lanes direction = lp_normalize(rays->direction);
    const lp_float3 first = lp_get_lane(&direction, lp_first_lane(lp_mask_bits(is_traced)));
    return !lp_any(is_traced & (lp_dot(direction, lp_spread3(first)) < NARROW_COSINE));
}

static void abandon(lp_search *search, packet_range range) {
    for (int packet = range.first; packet < range.first + range.count; packet++) {
        search->strays[search->stray_count++] = packet;
    }
}

/* `wider` holds all that these packets might meet, if that is known. */
static void settle(lp_search *search, packet_range range, const candidate_list *wider) {
    if (search->last_blocker >= 0) {
        int32_t place = search->last_blocker;
        while (range.count > 0 && !find_blockers(search, range.first, &place, 1)) {
            range.first++, range.count--;
        }
        search->last_blocker = -1;
        if (range.count == 0) {
            search->last_blocker = place;
            return;
        }
    }
    shaft bound;
    if (!bound_rays(search, range, &bound)) {
        return;
    }
    candidate_list list;
    bool is_known = true;
    if (wider) {
        sift(wider, &bound, &list);
    } else if (search->is_coherent && is_narrow(search, range)) {
        const int most = MOST_FOR_A_PACKET + MORE_FOR_EACH_PACKET * range.count;
        is_known = collect(search->tree, &bound, most < MOST_CANDIDATES ? most : MOST_CANDIDATES, &list);
    } else if (!collect(search->tree, &bound, MOST_FOR_A_WIDE_SHAFT, &list)) {
        abandon(search, range);
        return;
    }
    if (is_known && (list.count <= FEW_CANDIDATES || (range.count == 1 && list.count <= MOST_FOR_A_PACKET))) {
        for (int packet = range.first; list.count > 0 && packet < range.first + range.count; packet++) {
            if (search->shapes) {
                find_nearest(search, packet, &list);
            } else {
                find_blockers(search, packet, list.places, list.count);
            }
        }
    } else if (range.count == 1) {
        abandon(search, range);
    } else {
        const int size = (range.count + PARTS - 1) / PARTS;
        for (int done = 0; done < range.count; done += size) {
            const packet_range part = {range.first + done, range.count - done < size ? range.count - done : size};
            settle(search, part, is_known ? &list : NULL);
        }
    }
}

void lp_search_shafts(lp_search *search, int packet_count) {
    settle(search, (packet_range){0, packet_count}, NULL);
}
