#include "trace/packets.h"

typedef struct triangle {
    lp_vec3_lanes corners[3], normal;
} triangle;

LP_INLINE triangle spread_triangle(lp_place at) {
    return (triangle){{lp_spread_corner(at, 0), lp_spread_corner(at, 1), lp_spread_corner(at, 2)},
                      lp_spread_normal(at)};
}

/* Both return the lanes that hit within their reach. */
LP_INLINE unsigned cross_triangle(const triangle *one, const lp_ray_lanes *rays, lp_floats *distance) {
    *distance = lp_plane_distance(one->corners[1], one->normal, rays->origin, rays->direction);
    return lp_pierce(one->corners, rays->origin, rays->direction) & lp_at_most(lp_spread(FLT_MIN), *distance) &
           lp_at_most(*distance, rays->reach);
}

LP_INLINE unsigned cross_curved(const lp_search *search, const lp_ray_lanes *rays, int32_t shape, lp_floats *distance) {
    const lp_ray_lanes copy = *rays; /* so that the rays can stay in registers */
    const lp_geometry *geometry = search->tree->geometry;
    *distance = lp_curved_distances(&geometry->curved_shapes[(size_t)shape - geometry->triangle_count], &copy.origin,
                                    &copy.direction);
    return lp_at_most(*distance, lp_min(rays->reach, lp_spread(FLT_MAX)));
}

LP_INLINE unsigned cross_shape(const lp_search *search, const lp_ray_lanes *rays, int32_t place) {
    const lp_place at = lp_find_place(search->tree, place);
    const int32_t shape = at.leaf->shapes[at.lane].number;
    lp_floats distance;
    if (__builtin_expect(lp_is_curved(search, shape), 0)) {
        return cross_curved(search, rays, shape, &distance);
    }
    const triangle one = spread_triangle(at);
    return cross_triangle(&one, rays, &distance);
}

LP_INLINE void keep_nearer(unsigned hits, lp_floats distance, int32_t shape, lp_floats *reach, lp_ints *shapes) {
    const unsigned nearer = hits & (lp_mask_bits(shape - *shapes) | ~lp_at_most(*reach, distance));
    *reach = (lp_floats)lp_select_by_bits(nearer, (lp_ints)distance, (lp_ints)*reach);
    *shapes = lp_select_by_bits(nearer, lp_spread_int(shape), *shapes);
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

/* Shape by shape, so that with one origin for all, most of each test is done once rather than for every packet. */
LP_INLINE void find_nearest(lp_search *search, lp_group rays, const int32_t places[], int count, bool has_one_origin) {
    const lp_vec3_lanes first_origins = lp_rays_at(rays, 0).origin;
    const lp_vec3_lanes origin = lp_spread3(lp_get_lane(&first_origins, 0));
    lp_ray_lanes packets[LP_MOST_RAYS / LP_LANE_COUNT];
    lp_ints shapes[LP_MOST_RAYS / LP_LANE_COUNT];
    for (int packet = 0; packet < rays.packet_count; packet++) {
        packets[packet] = lp_rays_at(rays, packet);
        packets[packet].reach = lp_min(packets[packet].reach, lp_spread(FLT_MAX));
        shapes[packet] = lp_spread_int(-1);
    }
    for (int i = 0; i < count; i++) {
        const lp_place at = lp_find_place(search->tree, places[i]);
        const int32_t shape = at.leaf->shapes[at.lane].number;
        const bool is_curved = lp_is_curved(search, shape);
        for (int packet = 0; is_curved && packet < rays.packet_count; packet++) {
            lp_floats distance;
            const unsigned hits = cross_curved(search, &packets[packet], shape, &distance);
            keep_nearer(hits, distance, shape, &packets[packet].reach, &shapes[packet]);
        }
        const triangle one = spread_triangle(at);
        for (int packet = 0; !is_curved && packet < rays.packet_count; packet++) {
            const lp_ray_lanes these = {has_one_origin ? origin : packets[packet].origin, packets[packet].direction,
                                        packets[packet].reach};
            lp_floats distance;
            const unsigned hits = cross_triangle(&one, &these, &distance);
            keep_nearer(hits, distance, shape, &packets[packet].reach, &shapes[packet]);
        }
    }
    for (int packet = 0; packet < rays.packet_count; packet++) {
        store_answers(rays, packet, search->reaches, (lp_ints)packets[packet].reach);
        store_answers(rays, packet, search->shapes, shapes[packet]);
    }
}

/* A shape that blocks a whole packet goes to the front, as it will likely block the next. */
static void find_blockers(lp_search *search, lp_group rays, int32_t places[], int count) {
    for (int packet = 0; packet < rays.packet_count; packet++) {
        const lp_ray_lanes these = lp_rays_at(rays, packet);
        const unsigned traced = lp_traced_lanes(&these);
        unsigned live = traced;
        for (int i = 0; i < count && live; i++) {
            const int32_t place = places[i];
            const unsigned hits = cross_shape(search, &these, place);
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
    } else if (count > 0 && search->has_one_origin) {
        find_nearest(search, rays, places, count, true);
    } else if (count > 0) {
        find_nearest(search, rays, places, count, false);
    }
}
