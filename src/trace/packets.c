#include "trace/packets.h"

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

LP_INLINE void store_answers(lp_group rays, int packet, void *answers, lp_ints values) {
    if (!rays.bundle) {
        lp_store_ints((int32_t *)answers + rays.first_number + packet * LP_LANE_COUNT, values);
        return;
    }
    int32_t each[LP_LANE_COUNT];
    lp_store_ints(each, values);
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        memcpy((int32_t *)answers + rays.bundle->numbers[packet * LP_LANE_COUNT + lane], &each[lane], sizeof each[0]);
    }
}

static void find_nearest(lp_search *search, lp_group rays, const int32_t places[], int count) {
    for (int packet = 0; packet < rays.packet_count; packet++) {
        lp_ray_lanes these = lp_rays_at(rays, packet);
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
static void find_blockers(lp_search *search, lp_group rays, int32_t places[], int count) {
    for (int packet = 0; packet < rays.packet_count; packet++) {
        const lp_ray_lanes these = lp_rays_at(rays, packet);
        const unsigned traced = lp_traced_lanes(&these);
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

void lp_test_shapes(lp_search *search, lp_group rays, int32_t places[], int count) {
    if (count > 0 && search->is_shadow) {
        find_blockers(search, rays, places, count);
    } else if (count > 0) {
        find_nearest(search, rays, places, count);
    }
}
