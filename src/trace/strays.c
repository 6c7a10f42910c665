/* Rays that go their own ways. Each is tested alone against a whole branch or leaf, but all advance together, level by
 * level, through lists of visits. No step then waits for the one before it, and none has a jump to mispredict. */
#include "trace/search.h"

enum {
    LIST_SIZE = 512,
    FETCH_LEAD = 4,
    CACHED_BYTES = 8 << 20, /* of leaves, up to which fetching early only costs time */
    RAY_BITS = LP_MOST_RAYS - 1,
    NEAREST_BIT = LP_MOST_RAYS,
    DISTANCE_BITS = ~(RAY_BITS | NEAREST_BIT),
    ALLOWANCE_STEPS = 8, /* LP_BOX_ALLOWANCE, between floats as integers */
};

static const uint32_t MINUS_INFINITY_BITS = 0xFF800000U;

typedef struct stray_walk {
    const lp_search *search;
    lp_bundle *rays;
    bool fetches_early;
    _Alignas(lp_floats) float paces[3][LP_ROW_SIZE]; /* 1 / direction */
    int32_t shapes[LP_ROW_SIZE];
} stray_walk;

/* A ticket is the distance to the node's box, with a ray's number in its last bits. */
typedef struct visit_list {
    int count;
    int32_t nodes[LIST_SIZE + LP_LANE_COUNT];
    int32_t tickets[LIST_SIZE + LP_LANE_COUNT];
} visit_list;

LP_INLINE lp_vec3_lanes spread_row(const float rows[3][LP_ROW_SIZE], int ray) {
    return lp_spread3((lp_float3){rows[0][ray], rows[1][ray], rows[2][ray]});
}

LP_INLINE unsigned enter_boxes(const stray_walk *walk, int ray, const lp_box_lanes *boxes, lp_floats *entry) {
    const lp_vec3_lanes origin = spread_row(walk->rays->origins, ray);
    const lp_vec3_lanes pace = spread_row(walk->paces, ray);
    const lp_vec3_lanes low = lp_multiply(lp_subtract(boxes->low, origin), pace);
    const lp_vec3_lanes high = lp_multiply(lp_subtract(boxes->high, origin), pace);
    *entry = lp_max(lp_spread(0), lp_largest(lp_min3(low, high)));
    const lp_floats exit = lp_min(lp_spread(walk->rays->reaches[ray]), lp_least(lp_max3(low, high)));
    return lp_at_most(*entry, exit * LP_BOX_ALLOWANCE);
}

LP_INLINE int add_visits(visit_list *list, int count, unsigned lanes, lp_ints nodes, lp_ints tickets) {
    lp_store_ints(&list->nodes[count], lp_pack_lanes(lanes, nodes));
    lp_store_ints(&list->tickets[count], lp_pack_lanes(lanes, tickets));
    return count + lp_count_bits(lanes);
}

/* Without a jump. As integers less 1, positive floats keep their order, and 0, negatives and NaN come after them. */
LP_INLINE void note_crossing(stray_walk *walk, int ray, float distance, int32_t shape) {
    uint32_t bits[2];
    memcpy(&bits[0], &distance, sizeof bits[0]);
    memcpy(&bits[1], &walk->rays->reaches[ray], sizeof bits[1]);
    if (!walk->search->is_shadow) {
        const uint64_t found = (uint64_t)(bits[0] - 1) << 32 | (uint32_t)shape;
        const uint64_t known = (uint64_t)(bits[1] - 1) << 32 | (uint32_t)walk->shapes[ray];
        const uint64_t nearer = found < known ? found : known;
        bits[1] = (uint32_t)(nearer >> 32) + 1;
        walk->shapes[ray] = (int32_t)(uint32_t)nearer;
    } else {
        bits[1] = bits[0] - 1 < bits[1] ? MINUS_INFINITY_BITS : bits[1];
    }
    memcpy(&walk->rays->reaches[ray], &bits[1], sizeof bits[1]);
}

/* Here the nodes are places of shapes, and the tickets bare numbers of rays. */
static void visit_shapes(stray_walk *walk, const visit_list *visits, int count) {
    const lp_search *search = walk->search;
    for (int i = 0; i < count; i++) {
        const int ray = visits->tickets[i];
        const lp_place place = lp_find_place(search->tree, visits->nodes[i]);
        const int32_t shape = place.leaf->shapes[place.lane].number;
        const lp_vec3_lanes origin = spread_row(walk->rays->origins, ray);
        const lp_vec3_lanes direction = spread_row(walk->rays->directions, ray);
        const float distance =
            lp_is_curved(search, shape)
                ? lp_cross_curved(search, shape, lp_get_lane(&origin, 0), lp_get_lane(&direction, 0))
                : lp_plane_distance(lp_spread_corner(place, 1), lp_spread_normal(place), origin, direction)[0];
        note_crossing(walk, ray, distance, shape);
    }
}

static void visit_leaves(stray_walk *walk, const visit_list *visits) {
    const lp_leaf *leaves = walk->search->tree->leaves;
    const bool has_curved = walk->search->tree->geometry->curved_count > 0;
    visit_list found;
    for (int i = 0; i < visits->count;) {
        int count = 0;
        for (; i < visits->count && count <= LIST_SIZE - LP_LANE_COUNT; i++) {
            if (walk->fetches_early && i + FETCH_LEAD < visits->count) {
                lp_fetch_early(&leaves[~visits->nodes[i + FETCH_LEAD]], sizeof leaves->corners);
            }
            const int ray = visits->tickets[i] & RAY_BITS;
            const int32_t number = ~visits->nodes[i];
            const lp_vec3_lanes *corners = leaves[number].corners;
            unsigned lanes =
                lp_pierce(corners, spread_row(walk->rays->origins, ray), spread_row(walk->rays->directions, ray));
            if (has_curved) {
                lp_floats entry;
                lanes |= enter_boxes(walk, ray, &(lp_box_lanes){corners[0], corners[1]}, &entry) &
                         ~lp_at_most(corners[2].x, corners[2].x);
            }
            lp_store_ints(&found.nodes[count], lp_pack_lanes(lanes, number * LP_LANE_COUNT + lp_lane_numbers()));
            lp_store_ints(&found.tickets[count], lp_spread_int(ray));
            count += lp_count_bits(lanes);
        }
        visit_shapes(walk, &found, count);
    }
}

typedef enum visit_kind {
    TO_LEAVES,
    TO_NEAREST_BRANCHES,
    TO_OTHER_BRANCHES
} visit_kind;

LP_INLINE void pick_visits(const visit_list *all, visit_kind kind, visit_list *picked) {
    int count = 0;
    for (int i = 0; i < all->count; i += LP_LANE_COUNT) {
        const lp_ints nodes = lp_load_ints(&all->nodes[i]);
        const lp_ints tickets = lp_load_ints(&all->tickets[i]);
        const lp_mask is_wanted =
            kind == TO_LEAVES
                ? nodes < 0
                : (nodes >= 0) & ((tickets & NEAREST_BIT) == (kind == TO_NEAREST_BRANCHES ? NEAREST_BIT : 0));
        count =
            add_visits(picked, count, lp_mask_bits(is_wanted & (i + lp_lane_numbers() < all->count)), nodes, tickets);
    }
    picked->count = count;
}

static void drop_unreachable(const stray_walk *walk, visit_list *visits) {
    int count = 0;
    for (int i = 0, end = visits->count; i < end; i++) {
        const int32_t ticket = visits->tickets[i];
        int32_t reach;
        memcpy(&reach, &walk->rays->reaches[ticket & RAY_BITS], sizeof reach);
        visits->nodes[count] = visits->nodes[i];
        visits->tickets[count] = ticket;
        count += (ticket & DISTANCE_BITS) <= reach + ALLOWANCE_STEPS;
    }
    visits->count = count;
}

static void visit_branches(stray_walk *walk, const visit_list *visits) {
    const lp_branch *branches = walk->search->tree->branches;
    visit_list found;
    visit_list picked;
    for (int i = 0; i < visits->count;) {
        int count = 0;
        for (; i < visits->count && count <= LIST_SIZE - LP_LANE_COUNT; i++) {
            if (walk->fetches_early && i + FETCH_LEAD < visits->count) {
                lp_fetch_early(&branches[visits->nodes[i + FETCH_LEAD]], sizeof *branches);
            }
            const int ray = visits->tickets[i] & RAY_BITS;
            const lp_branch *branch = &branches[visits->nodes[i]];
            lp_floats entry;
            const unsigned lanes = enter_boxes(walk, ray, &branch->boxes, &entry);
            const unsigned to_branches = lanes & ~lp_mask_bits(branch->children);
            const lp_floats nearest = lp_spread_least(
                (lp_floats)lp_select_by_bits(to_branches, (lp_ints)entry, (lp_ints)lp_spread(INFINITY)));
            const lp_ints ticket = ((lp_ints)entry & DISTANCE_BITS) | ray;
            const lp_ints tickets = lp_select_by_bits(lp_at_most(entry, nearest), ticket | NEAREST_BIT, ticket);
            count = add_visits(&found, count, lanes, branch->children, tickets);
        }
        found.count = count;
        pick_visits(&found, TO_LEAVES, &picked);
        visit_leaves(walk, &picked);
        for (visit_kind kind = TO_NEAREST_BRANCHES; kind <= TO_OTHER_BRANCHES; kind++) {
            pick_visits(&found, kind, &picked);
            drop_unreachable(walk, &picked);
            visit_branches(walk, &picked);
        }
    }
}

void lp_search_strays(lp_search *search) {
    lp_bundle *rays = &search->strays;
    stray_walk walk;
    visit_list roots;
    walk.search = search;
    walk.rays = rays;
    walk.fetches_early = search->coherence == LP_SCATTERED && search->tree->leaf_count * sizeof(lp_leaf) > CACHED_BYTES;
    roots.count = rays->count;
    for (int first = 0; first < rays->count; first += LP_LANE_COUNT) {
        for (int axis = 0; axis < 3; axis++) { /* finite, so that no product with it is NaN */
            const lp_floats pace = lp_clamp(1 / lp_load_floats(&rays->directions[axis][first]), -0x1p100F, 0x1p100F);
            lp_store_ints(&walk.paces[axis][first], (lp_ints)pace);
        }
        lp_store_ints(&rays->reaches[first],
                      (lp_ints)lp_min(lp_load_floats(&rays->reaches[first]), lp_spread(FLT_MAX)));
        lp_store_ints(&walk.shapes[first], lp_spread_int(-1));
        lp_store_ints(&roots.nodes[first], lp_spread_int(0));
        lp_store_ints(&roots.tickets[first], first + lp_lane_numbers());
    }
    visit_branches(&walk, &roots);
    for (int i = 0; i < rays->count; i++) {
        search->reaches[rays->numbers[i]] = rays->reaches[i];
        search->shapes[rays->numbers[i]] = walk.shapes[i];
    }
}
