/* Rays that keep together. One shaft around them all walks the tree in their place, and finds the few shapes that any
 * of them might meet; often none. If those are many, the rays are split in two across the shaft, and each half sifts
 * them with a narrower one. What is left is tested a packet at a time. */
#include "trace/shaft.h"

/* Only speed depends on these. */
enum {
    MOST_CANDIDATES = 1024,
    MOST_LEAVES = 512,
    MOST_SPLITS = 12,
    FEWEST_RAYS = 8,        /* in a bundle; any fewer are quicker alone */
    NODES_FOR_A_SHAFT = 48, /* past which it gives up */
    NODES_FOR_A_RAY = 4,    /* more, if it is narrow */
    SHAPES_FOR_A_WIDE_SHAFT = 64,
    SHAPES_WORTH_TURNING = 10,
    SHAPES_WORTH_SPLITTING = 16,
    TESTS_FOR_A_SPLIT = 160, /* of a packet against a shape, which cost about as much */
    SHAPES_FOR_A_PACKET = 200
};

static const float NARROW_ANGLE = 0.12F;        /* rad, over all three axes */
static const float TURN_BLUR = 8 * LP_ROUNDING; /* of a point that is put into another frame */
static const float TYPICAL_DISTANCE = 64;       /* to an obstacle, in world units, where none is known */

/* The whole batch as it came, or a bundle. */
typedef struct group {
    const lp_ray_lanes *packets;
    lp_bundle *bundle;
    int packet_count;
    int first_number; /* of those packets' rays */
} group;

typedef struct leaf_list {
    int count, shape_count;
    int32_t numbers[MOST_LEAVES + LP_LANE_COUNT];
    unsigned lanes[MOST_LEAVES]; /* those whose boxes the shaft touches */
} leaf_list;

/* Its boxes are in a frame along the rays, where they fit both the shapes and the shaft far more closely. */
typedef struct candidate_list {
    int count;
    lp_float_frame frame;
    float boxes[6][MOST_CANDIDATES + LP_LANE_COUNT];
    int32_t places[MOST_CANDIDATES + LP_LANE_COUNT];
} candidate_list;

LP_INLINE lp_vec3_lanes load3(const float *from, size_t stride) {
    return (lp_vec3_lanes){lp_load_floats(from), lp_load_floats(from + stride), lp_load_floats(from + 2 * stride)};
}

LP_INLINE lp_ray_lanes rays_at(group rays, int packet) {
    if (rays.packets) {
        return rays.packets[packet];
    }
    const int first = packet * LP_LANE_COUNT;
    return (lp_ray_lanes){load3(&rays.bundle->origins[0][first], LP_ROW_SIZE),
                          load3(&rays.bundle->directions[0][first], LP_ROW_SIZE),
                          lp_load_floats(&rays.bundle->reaches[first])};
}

LP_INLINE lp_ints numbers_at(group rays, int packet) {
    return rays.packets ? rays.first_number + packet * LP_LANE_COUNT + lp_lane_numbers()
                        : lp_load_ints(&rays.bundle->numbers[packet * LP_LANE_COUNT]);
}

LP_INLINE unsigned traced_lanes(const lp_ray_lanes *rays) {
    return lp_at_most(lp_spread(FLT_MIN), rays->reach);
}

LP_INLINE int add_rays(lp_bundle *bundle, int count, unsigned lanes, const lp_ray_lanes *rays, lp_ints numbers) {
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

/* Pads its last packet with rays that are not traced. */
static group close_bundle(lp_bundle *bundle, int count) {
    const lp_ray_lanes idle = {.reach = lp_spread(-1)};
    add_rays(bundle, count, (1U << LP_LANE_COUNT) - 1, &idle, lp_spread_int(LP_SPARE_RAY));
    bundle->count = count;
    return (group){NULL, bundle, (count + LP_LANE_COUNT - 1) / LP_LANE_COUNT, 0};
}

static void abandon(lp_search *search, group rays) {
    int count = search->strays.count;
    for (int i = 0; i < rays.packet_count; i++) {
        const lp_ray_lanes packet = rays_at(rays, i);
        count = add_rays(&search->strays, count, traced_lanes(&packet), &packet, numbers_at(rays, i));
    }
    search->strays.count = count;
}

/* In the world's own frame if none is given. */
LP_INLINE lp_shaft bound_rays(group rays, const lp_float_frame *frame) {
    lp_shaft_outline outline = lp_empty_outline();
    for (int i = 0; i < rays.packet_count; i++) {
        lp_ray_lanes packet = rays_at(rays, i);
        if (frame) {
            packet.origin = lp_into_frame(lp_spread_frame(frame), packet.origin);
            packet.direction = lp_into_frame(lp_spread_frame(frame), packet.direction);
        }
        const lp_floats idle = (lp_floats)(packet.reach < 0); /* NaN, which is left out */
        const lp_vec3_lanes start = lp_add(packet.origin, (lp_vec3_lanes){idle, idle, idle});
        lp_widen_sides(outline.starts, start);
        lp_widen_sides(outline.ends,
                       lp_add_scaled(start, packet.direction, lp_min(packet.reach, lp_spread(LP_SHAFT_LENGTH))));
    }
    return lp_close_outline(&outline, frame ? TURN_BLUR : 0);
}

/* Breadth first, so that large shapes come early. Gives up past `most` nodes. */
static bool collect_leaves(const lp_wide_tree *tree, const lp_shaft *shaft, int most, leaf_list *leaves) {
    int32_t branches[MOST_LEAVES + LP_LANE_COUNT];
    int branch_count = 1;
    int leaf_count = 0;
    branches[0] = 0;
    for (int i = 0; i < branch_count; i++) {
        const lp_branch *branch = &tree->branches[branches[i]];
        const unsigned lanes = lp_touch_boxes(shaft, &branch->boxes);
        const unsigned is_leaf = lp_mask_bits(branch->children);
        lp_store_ints(&branches[branch_count], lp_pack_lanes(lanes & ~is_leaf, branch->children));
        lp_store_ints(&leaves->numbers[leaf_count], lp_pack_lanes(lanes & is_leaf, ~branch->children));
        branch_count += lp_count_bits(lanes & ~is_leaf);
        leaf_count += lp_count_bits(lanes & is_leaf);
        if (branch_count + leaf_count > most) {
            return false;
        }
    }
    for (int i = 0; i < leaf_count; i++) {
        lp_fetch_early(&tree->leaves[leaves->numbers[i]], sizeof tree->leaves->corners);
    }
    int count = 0;
    int shape_count = 0;
    for (int i = 0; i < leaf_count; i++) {
        const int32_t number = leaves->numbers[i];
        const lp_box_lanes boxes = lp_boxes_around(tree->leaves[number].corners);
        const unsigned lanes = lp_touch_boxes(shaft, &boxes);
        leaves->numbers[count] = number;
        leaves->lanes[count] = lanes;
        count += lanes != 0;
        shape_count += lp_count_bits(lanes);
    }
    leaves->count = count;
    leaves->shape_count = shape_count;
    return shape_count <= MOST_CANDIDATES;
}

static void list_places(const leaf_list *leaves, candidate_list *list) {
    int count = 0;
    for (int i = 0; i < leaves->count; i++) {
        lp_store_ints(&list->places[count],
                      lp_pack_lanes(leaves->lanes[i], leaves->numbers[i] * LP_LANE_COUNT + lp_lane_numbers()));
        count += lp_count_bits(leaves->lanes[i]);
    }
    list->count = count;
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

LP_INLINE lp_box_lanes turn_boxes(const lp_leaf *leaf, lp_frame_lanes frame) {
    const lp_vec3_lanes *corners = leaf->corners;
    const lp_box_lanes boxes = lp_boxes_around((const lp_vec3_lanes[]){
        lp_into_frame(frame, corners[0]), lp_into_frame(frame, corners[1]), lp_into_frame(frame, corners[2])});
    lp_floats blur = TURN_BLUR * lp_sum(lp_max3(lp_negate(boxes.low), boxes.high));
    /* A curved shape has only the ends of its box, and lies within half their distance of their middle. */
    blur += lp_keep(corners[2].x != corners[2].x, 0.5F * lp_sum(lp_subtract(corners[1], corners[0])));
    const lp_vec3_lanes margin = {blur, blur, blur};
    return (lp_box_lanes){lp_subtract(boxes.low, margin), lp_add(boxes.high, margin)};
}

static void list_candidates(const lp_wide_tree *tree, const leaf_list *leaves, const lp_shaft *shaft,
                            candidate_list *list) {
    int count = 0;
    for (int i = 0; i < leaves->count; i++) {
        const lp_box_lanes boxes = turn_boxes(&tree->leaves[leaves->numbers[i]], lp_spread_frame(&list->frame));
        count = add_candidates(list, count, leaves->lanes[i] & lp_touch_boxes(shaft, &boxes), &boxes,
                               leaves->numbers[i] * LP_LANE_COUNT + lp_lane_numbers());
    }
    list->count = count;
}

static void sift(const candidate_list *all, const lp_shaft *shaft, candidate_list *list) {
    const size_t stride = LP_COUNT_OF(all->places);
    int count = 0;
    for (int i = 0; i < all->count; i += LP_LANE_COUNT) {
        const lp_box_lanes boxes = {load3(&all->boxes[0][i], stride), load3(&all->boxes[3][i], stride)};
        const unsigned lanes = lp_touch_boxes(shaft, &boxes) & lp_mask_bits(i + lp_lane_numbers() < all->count);
        count = add_candidates(list, count, lanes, &boxes, lp_load_ints(&all->places[i]));
    }
    list->count = count;
    list->frame = all->frame;
}

LP_INLINE unsigned cross_shape(const lp_search *search, const lp_ray_lanes *rays, int32_t place, int32_t *shape,
                               lp_floats *distance) {
    const lp_place at = lp_find_place(search->tree, place);
    *shape = at.leaf->shapes[at.lane].number;
    if (__builtin_expect(lp_is_curved(search, *shape), 0)) {
        const lp_ray_lanes copy = *rays; /* so that the rays can stay in registers */
        const lp_geometry *geometry = search->tree->geometry;
        *distance = lp_curved_distances(&geometry->curved_shapes[(size_t)*shape - geometry->triangle_count],
                                        &copy.origin, &copy.direction);
        return lp_at_most(*distance, lp_min(rays->reach, lp_spread(FLT_MAX)));
    }
    const lp_vec3_lanes corners[3] = {lp_spread_corner(at, 0), lp_spread_corner(at, 1), lp_spread_corner(at, 2)};
    *distance = lp_plane_distance(at, rays->origin, rays->direction);
    return lp_pierce(corners, rays->origin, rays->direction) & lp_at_most(lp_spread(FLT_MIN), *distance) &
           lp_at_most(*distance, rays->reach);
}

LP_INLINE void store_answers(group rays, int packet, void *answers, lp_ints values) {
    if (rays.packets) {
        lp_store_ints((int32_t *)answers + rays.first_number + packet * LP_LANE_COUNT, values);
        return;
    }
    int32_t each[LP_LANE_COUNT];
    lp_store_ints(each, values);
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        memcpy((int32_t *)answers + rays.bundle->numbers[packet * LP_LANE_COUNT + lane], &each[lane], sizeof each[0]);
    }
}

static void find_nearest(lp_search *search, group rays, const int32_t places[], int count) {
    for (int packet = 0; packet < rays.packet_count; packet++) {
        lp_ray_lanes these = rays_at(rays, packet);
        lp_floats reach = these.reach = lp_min(these.reach, lp_spread(FLT_MAX));
        lp_ints shapes = lp_spread_int(-1);
        for (int i = 0; i < count; i++) {
            int32_t shape;
            lp_floats distance;
            const unsigned hits = cross_shape(search, &these, places[i], &shape, &distance);
            const unsigned is_first = lp_mask_bits(shape - shapes);
            const unsigned nearer = hits & lp_at_most(distance, reach) & (is_first | ~lp_at_most(reach, distance));
            reach = (lp_floats)lp_select_by_bits(nearer, (lp_ints)distance, (lp_ints)reach);
            shapes = lp_select_by_bits(nearer, lp_spread_int(shape), shapes);
        }
        store_answers(rays, packet, search->reaches, (lp_ints)reach);
        store_answers(rays, packet, search->shapes, shapes);
    }
}

/* A shape that blocks a whole packet goes to the front, as it will likely block the next. */
static void find_blockers(lp_search *search, group rays, int32_t places[], int count) {
    for (int packet = 0; packet < rays.packet_count; packet++) {
        const lp_ray_lanes these = rays_at(rays, packet);
        const unsigned traced = traced_lanes(&these);
        unsigned live = traced;
        for (int i = 0; i < count && live; i++) {
            int32_t shape;
            lp_floats distance;
            const int32_t place = places[i];
            const unsigned hits = cross_shape(search, &these, place, &shape, &distance);
            live &= ~hits;
            if (hits == traced) {
                places[i] = places[0];
                places[0] = place;
            }
        }
        store_answers(rays, packet, search->reaches,
                      lp_select_by_bits(traced & ~live, (lp_ints)lp_spread(-INFINITY), (lp_ints)these.reach));
    }
}

static void test_candidates(lp_search *search, group rays, candidate_list *list) {
    if (list->count > 0 && search->is_shadow) {
        find_blockers(search, rays, list->places, list->count);
    } else if (list->count > 0) {
        find_nearest(search, rays, list->places, list->count);
    }
}

static const lp_float_frame WORLD_FRAME = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* Cuts the group across the widest of the shaft's first `axis_count` axes at that time. The first half takes the place
 * of the whole if that is a bundle, and goes to `spare[1]` if not. */
static void split(group whole, const lp_shaft *shaft, const lp_float_frame *frame, int axis_count, float time,
                  lp_bundle spare[2], group halves[2]) {
    float sides[6];
    for (int i = 0; i < 6; i++) {
        sides[i] = shaft->starts[i] + time * shaft->slopes[i];
    }
    int axis = 0;
    for (int i = 1; i < axis_count; i++) {
        axis = sides[i] + sides[3 + i] < sides[axis] + sides[3 + axis] ? i : axis;
    }
    const lp_vec3_lanes across = lp_spread3(axis == 0 ? frame->x : axis == 1 ? frame->y : frame->z);
    const lp_floats middle = lp_spread((sides[axis] - sides[3 + axis]) / 2);
    lp_bundle *bundles[2] = {whole.bundle ? whole.bundle : &spare[1], &spare[0]};
    int counts[2] = {0, 0};
    for (int i = 0; i < whole.packet_count; i++) {
        const lp_ray_lanes packet = rays_at(whole, i);
        const lp_ints numbers = numbers_at(whole, i);
        const lp_floats along = time * lp_min(packet.reach, lp_spread(LP_SHAFT_LENGTH));
        const unsigned is_low =
            lp_at_most(lp_dot(lp_add_scaled(packet.origin, packet.direction, along), across), middle);
        counts[0] = add_rays(bundles[0], counts[0], traced_lanes(&packet) & is_low, &packet, numbers);
        counts[1] = add_rays(bundles[1], counts[1], traced_lanes(&packet) & ~is_low, &packet, numbers);
    }
    halves[0] = close_bundle(bundles[0], counts[0]);
    halves[1] = close_bundle(bundles[1], counts[1]);
}

/* The shaft is in the list's frame. */
static void narrow_down(lp_search *search, group rays, const lp_shaft *shaft, candidate_list *list, int splits) {
    const int few = SHAPES_WORTH_SPLITTING + TESTS_FOR_A_SPLIT / rays.packet_count;
    if (list->count <= few || rays.packet_count == 1 || splits == MOST_SPLITS) {
        if (list->count > SHAPES_FOR_A_PACKET) {
            abandon(search, rays);
        } else {
            test_candidates(search, rays, list);
        }
        return;
    }
    const float depth = (list->boxes[2][list->count / 2] + list->boxes[5][list->count / 2]) / 2;
    const float time = (depth - shaft->starts[2]) * shaft->paces[2];
    lp_bundle spare[2];
    group halves[2];
    split(rays, shaft, &list->frame, 2, time > 0 ? (time < 1 ? time : 1) : 0, spare, halves);
    for (int i = 0; i < 2; i++) {
        if (halves[i].packet_count > 0) {
            const lp_shaft narrower = bound_rays(halves[i], &list->frame);
            candidate_list shorter;
            sift(list, &narrower, &shorter);
            narrow_down(search, halves[i], &narrower, &shorter, halves[!i].packet_count ? splits + 1 : MOST_SPLITS);
        }
    }
}

static lp_vec3_lanes travel_of(const lp_shaft *shaft) {
    const float *slopes = shaft->slopes;
    return lp_spread3(
        (lp_float3){(slopes[0] - slopes[3]) / 2, (slopes[1] - slopes[4]) / 2, (slopes[2] - slopes[5]) / 2});
}

/* If not, as under a large light, a shaft around some of the rays is little narrower. */
static bool ends_close_together(const lp_shaft *shaft) {
    float width = 0;
    float length = 0;
    for (int i = 0; i < 3; i++) {
        width -= shaft->starts[i] + shaft->slopes[i] + shaft->starts[3 + i] + shaft->slopes[3 + i];
        length += fabsf(shaft->slopes[i] - shaft->slopes[3 + i]) / 2;
    }
    return width < NARROW_ANGLE * length;
}

static void settle_by_leaves(lp_search *search, group rays, const lp_shaft *shaft, const leaf_list *leaves,
                             bool is_narrow, int splits) {
    candidate_list list;
    if (leaves->shape_count <= SHAPES_WORTH_TURNING || !is_narrow) {
        list_places(leaves, &list);
        test_candidates(search, rays, &list);
        return;
    }
    const lp_frame_lanes frame = lp_frame_around(lp_normalize(travel_of(shaft)));
    list.frame = (lp_float_frame){lp_get_lane(&frame.x, 0), lp_get_lane(&frame.y, 0), lp_get_lane(&frame.z, 0)};
    list.frame = list.frame.z.x == list.frame.z.x ? list.frame : WORLD_FRAME;
    const lp_shaft turned = bound_rays(rays, &list.frame);
    list_candidates(search->tree, leaves, &turned, &list);
    narrow_down(search, rays, &turned, &list, splits);
}

static void settle(lp_search *search, group rays, int splits) {
    if (rays.bundle && rays.bundle->count < FEWEST_RAYS) {
        abandon(search, rays);
        return;
    }
    const lp_shaft shaft = bound_rays(rays, NULL);
    const bool is_narrow = search->coherence != LP_SCATTERED && ends_close_together(&shaft);
    const int count = rays.bundle ? rays.bundle->count : rays.packet_count * LP_LANE_COUNT;
    const int most = NODES_FOR_A_SHAFT + (is_narrow ? NODES_FOR_A_RAY * count : 0);
    leaf_list leaves;
    if (shaft.starts[0] == INFINITY) {
        return;
    }
    if (collect_leaves(search->tree, &shaft, most < MOST_LEAVES ? most : MOST_LEAVES, &leaves) &&
        (is_narrow || leaves.shape_count <= SHAPES_FOR_A_WIDE_SHAFT)) {
        settle_by_leaves(search, rays, &shaft, &leaves, is_narrow, splits);
    } else if (search->coherence == LP_COHERENT && is_narrow && splits < MOST_SPLITS) {
        const float time = TYPICAL_DISTANCE / lp_length(travel_of(&shaft))[0];
        lp_bundle spare[2];
        group halves[2];
        split(rays, &shaft, &WORLD_FRAME, 3, time < 0.5F ? time : 0.5F, spare, halves);
        for (int i = 0; i < 2; i++) {
            settle(search, halves[i], halves[!i].packet_count ? splits + 1 : MOST_SPLITS);
        }
    } else {
        abandon(search, rays);
    }
}

void lp_search_shafts(lp_search *search, const lp_ray_lanes rays[], int packet_count) {
    const int step = search->coherence == LP_FANS ? LP_FAN_SIZE / LP_LANE_COUNT : packet_count;
    for (int first = 0; first < packet_count; first += step) {
        settle(search, (group){&rays[first], NULL, step, first * LP_LANE_COUNT}, 0);
    }
}
