/* Rays that keep together. One shaft around them all walks the tree in their place, and finds the few shapes that any
 * of them might meet; often none. If those are many, the rays are split in two across the shaft, and each half sifts
 * them with a narrower one. What is left is tested a packet at a time. */
#include "trace/candidates.h"
#include "trace/packets.h"

/* Only speed depends on these. */
enum {
    MOST_SPLITS = 12,
    FEWEST_RAYS = 8,        /* in a bundle; any fewer are quicker alone */
    NODES_FOR_A_SHAFT = 48, /* past which it gives up */
    NODES_FOR_A_RAY = 4,    /* more, if it is narrow */
    SHAPES_FOR_A_WIDE_SHAFT = 64,
    SHAPES_WORTH_TURNING = 10,
    SHAPES_WORTH_SPLITTING = 16,
    TESTS_FOR_A_SPLIT = 160,        /* of a packet against a shape, which cost about as much */
    CAMERA_TESTS_FOR_A_SPLIT = 320, /* these are cheaper */
    SHAPES_FOR_A_PACKET = 200
};

static const float NARROW_ANGLE = 0.12F;  /* rad, over all three axes */
static const float TYPICAL_DISTANCE = 64; /* to an obstacle, in world units, where none is known */
static const lp_float_frame WORLD_FRAME = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* Pads its last packet with rays that are not traced. */
static lp_group close_bundle(lp_bundle *bundle, int count) {
    const lp_ray_lanes idle = {.reach = lp_spread(-1)};
    lp_add_rays(bundle, count, (1U << LP_LANE_COUNT) - 1, &idle, lp_spread_int(LP_SPARE_RAY));
    bundle->count = count;
    return (lp_group){NULL, bundle, (count + LP_LANE_COUNT - 1) / LP_LANE_COUNT, 0};
}

static void abandon(lp_search *search, lp_group rays) {
    int count = search->strays.count;
    for (int i = 0; i < rays.packet_count; i++) {
        const lp_ray_lanes packet = lp_rays_at(rays, i);
        count = lp_add_rays(&search->strays, count, lp_traced_lanes(&packet), &packet, lp_numbers_at(rays, i));
    }
    search->strays.count = count;
}

/* Cuts the group across the widest of the shaft's first `axis_count` axes at that time. The first half takes the place
 * of the whole if that is a bundle, and goes to `spare[1]` if not. */
static void split(lp_group whole, const lp_shaft *shaft, const lp_float_frame *frame, int axis_count, float time,
                  lp_bundle spare[2], lp_group halves[2]) {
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
        const lp_ray_lanes packet = lp_rays_at(whole, i);
        const lp_ints numbers = lp_numbers_at(whole, i);
        const lp_floats along = time * lp_min(packet.reach, lp_spread(LP_SHAFT_LENGTH));
        const unsigned is_low =
            lp_at_most(lp_dot(lp_add_scaled(packet.origin, packet.direction, along), across), middle);
        counts[0] = lp_add_rays(bundles[0], counts[0], lp_traced_lanes(&packet) & is_low, &packet, numbers);
        counts[1] = lp_add_rays(bundles[1], counts[1], lp_traced_lanes(&packet) & ~is_low, &packet, numbers);
    }
    halves[0] = close_bundle(bundles[0], counts[0]);
    halves[1] = close_bundle(bundles[1], counts[1]);
}

/* The shaft is in the list's frame. */
static void narrow_down(lp_search *search, lp_group rays, const lp_shaft *shaft, lp_candidate_list *list, int splits) {
    if ((list->count - SHAPES_WORTH_SPLITTING) * rays.packet_count <=
            (search->has_one_origin ? CAMERA_TESTS_FOR_A_SPLIT : TESTS_FOR_A_SPLIT) ||
        rays.packet_count == 1 || splits == MOST_SPLITS) {
        if (list->count > SHAPES_FOR_A_PACKET) {
            abandon(search, rays);
        } else {
            lp_test_shapes(search, rays, list->places, list->count);
        }
        return;
    }
    const float depth = (list->boxes[2][list->count / 2] + list->boxes[5][list->count / 2]) / 2;
    const float time = (depth - shaft->starts[2]) * shaft->paces[2];
    lp_bundle spare[2];
    lp_group halves[2];
    split(rays, shaft, &list->frame, 2, time > 0 ? (time < 1 ? time : 1) : 0, spare, halves);
    for (int i = 0; i < 2; i++) {
        if (halves[i].packet_count > 0) {
            const lp_shaft narrower = lp_bound_rays(halves[i], &list->frame);
            lp_candidate_list shorter;
            lp_sift_candidates(list, &narrower, &shorter);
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

static void settle_by_leaves(lp_search *search, lp_group rays, const lp_shaft *shaft, const lp_leaf_list *leaves,
                             bool is_narrow, int splits) {
    lp_candidate_list list;
    if (leaves->shape_count <= SHAPES_WORTH_TURNING || !is_narrow) {
        lp_list_places(leaves, &list);
        lp_test_shapes(search, rays, list.places, list.count);
        return;
    }
    const lp_frame_lanes frame = lp_frame_around(lp_normalize(travel_of(shaft)));
    list.frame = (lp_float_frame){lp_get_lane(&frame.x, 0), lp_get_lane(&frame.y, 0), lp_get_lane(&frame.z, 0)};
    list.frame = isfinite(list.frame.z.x + list.frame.z.y + list.frame.z.z) ? list.frame : WORLD_FRAME;
    const lp_shaft turned = lp_bound_rays(rays, &list.frame);
    lp_list_candidates(search->tree, leaves, &turned, &list);
    narrow_down(search, rays, &turned, &list, splits);
}

static void settle(lp_search *search, lp_group rays, int splits) {
    if (rays.bundle && rays.bundle->count < FEWEST_RAYS) {
        abandon(search, rays);
        return;
    }
    const lp_shaft shaft = lp_bound_rays(rays, NULL);
    const bool is_narrow = search->coherence != LP_SCATTERED && ends_close_together(&shaft);
    const int count = rays.bundle ? rays.bundle->count : rays.packet_count * LP_LANE_COUNT;
    const int most = NODES_FOR_A_SHAFT + (is_narrow ? NODES_FOR_A_RAY * count : 0);
    lp_leaf_list leaves;
    if (shaft.starts[0] == INFINITY) {
        return;
    }
    if (lp_collect_leaves(search->tree, &shaft, most < LP_MOST_LEAVES ? most : LP_MOST_LEAVES, &leaves) &&
        (is_narrow || leaves.shape_count <= SHAPES_FOR_A_WIDE_SHAFT)) {
        settle_by_leaves(search, rays, &shaft, &leaves, is_narrow, splits);
    } else if (search->coherence == LP_COHERENT && is_narrow && splits < MOST_SPLITS) {
        const float time = TYPICAL_DISTANCE / lp_length(travel_of(&shaft))[0];
        lp_bundle spare[2];
        lp_group halves[2];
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
        settle(search, (lp_group){&rays[first], NULL, step, first * LP_LANE_COUNT}, 0);
    }
}
