/* Ray queries, against trying every primitive in double precision. */
#include "render/world.h"
#include "support/sampler.h"
#include "support/trial.h"
#include "trace/surface.h"

enum {
    PACKETS = 256 / LP_LANE_COUNT
};

/* Rays that pass within this share of an edge may fall either way. */
static const double EDGE = 1e-3;

/* With primitives grown by `slack`. Infinite for a miss. */
static double triangle_distance(const lp_vec3 corners[3], lp_vec3 origin, lp_vec3 direction, double slack) {
    const lp_frame axes = {lp_vec3_subtract(corners[1], corners[0]), lp_vec3_subtract(corners[2], corners[0]),
                           lp_vec3_scale(direction, -1)};
    const lp_frame dual = lp_frame_dual(&axes);
    const lp_vec3 place = lp_frame_project(&dual, lp_vec3_subtract(origin, corners[0]));
    return place.x > -slack && place.y > -slack && place.x + place.y < 1 + slack && place.z > 0 ? place.z : INFINITY;
}

static double ellipsoid_distance(const lp_curved_shape *ellipsoid, lp_vec3 origin, lp_vec3 direction) {
    const lp_vec3 start = lp_point_in_shape(ellipsoid, origin);
    const lp_vec3 step = lp_frame_project(&ellipsoid->dual, direction);
    const double a = lp_vec3_dot(step, step);
    const double b = lp_vec3_dot(start, step);
    const double root = sqrt(b * b - a * (lp_vec3_dot(start, start) - 1));
    return -b - root > 0 ? (-b - root) / a : -b + root > 0 ? (-b + root) / a : INFINITY;
}

static double nearest_distance(const lp_geometry *geometry, const lp_ray_lanes *rays, int lane, double slack) {
    const lp_vec3 origin = vector_in_lane(rays->origin, lane);
    const lp_vec3 direction = vector_in_lane(rays->direction, lane);
    double nearest = INFINITY;
    for (size_t i = 0; i < geometry->triangle_count; i++) {
        lp_vec3 corners[3];
        lp_triangle_corners(geometry, i, corners);
        nearest = lp_lesser(nearest, triangle_distance(corners, origin, direction, slack));
    }
    for (size_t i = 0; i < geometry->curved_count; i++) {
        nearest = lp_lesser(nearest, ellipsoid_distance(&geometry->curved_shapes[i], origin, direction));
    }
    return nearest;
}

static const lp_world *prepare_clutter(void) {
    const char *shapes = "{'type': 'box', 'min': [-2, -1.2, -2], 'max': [2, -1, 2]}";
    uint64_t seed = 1;
    for (int i = 0; i < 24; i++) {
        const char *angles = vector_text(lp_vec3_scale(random_direction(&seed), 180));
        shapes =
            text_of("%s, {'type': %s, 'transform': {'scale': [0.4, 0.1, -0.2], 'rotate': %s, 'translate': %s}}", shapes,
                    i % 3 == 0   ? "'sphere', 'center': [0, 0, 0], 'radius': 1"
                    : i % 3 == 1 ? "'box', 'min': [-1, -1, -1], 'max': [1, 1, 1]"
                                 : "'polygon', 'points': [[-1, 0, -1], [2, 0, 0], [0, 1, 2]]",
                    angles, vector_text(random_direction(&seed)));
    }
    const trial setup = set_up("{'shapes': [%s]}", shapes);
    return prepare(&setup)->world;
}

/* From about one point to about another, both within `spread` metres. Some lanes are left untraced. */
static void aim_batch(const lp_geometry *geometry, double spread, uint64_t *seed, lp_ray_lanes rays[PACKETS]) {
    const lp_vec3 from = lp_vec3_scale(random_direction(seed), 0.7);
    const lp_vec3 to = lp_vec3_scale(random_direction(seed), 1.5);
    for (int packet = 0; packet < PACKETS; packet++) {
        lp_vec3_lanes ends[2] = {0};
        for (int i = 0; i < 2 * LP_LANE_COUNT; i++) {
            const lp_vec3 point = lp_vec3_add_scaled(i % 2 ? to : from, random_direction(seed), spread);
            lp_set_lane(&ends[i % 2], i / 2, lp_narrow(lp_world_point(geometry, point)));
        }
        lp_set_rays(&rays[packet], random_lanes(seed) < 0.9F, ends[0], lp_subtract(ends[1], ends[0]), 1);
    }
}

/* Returns how many rays are blocked. */
static int check_batch(const lp_world *world, const lp_ray_lanes rays[PACKETS], lp_coherence coherence) {
    lp_ray_lanes shadows[PACKETS];
    lp_hit_lanes hits[PACKETS];
    for (int packet = 0; packet < PACKETS; packet++) {
        hits[packet].ray = shadows[packet] = rays[packet];
    }
    lp_find_hits(&world->tracer, hits, PACKETS, coherence);
    lp_trace_shadows(&world->tracer, shadows, PACKETS, coherence);
    int blocked = 0;
    for (int packet = 0; packet < PACKETS; packet++) {
        const lp_mask is_traced = rays[packet].reach >= 0;
        const lp_mask is_hit = hits[packet].kind != LP_NOTHING;
        const lp_mask is_blocked = lp_is_blocked(&shadows[packet]);
        assert_false(lp_any(~is_traced & (is_hit | is_blocked)));
        LP_FOR_EACH_LANE (lane, is_traced) {
            const double least = nearest_distance(&world->geometry, &rays[packet], lane, EDGE) - 1e-4;
            const double most = nearest_distance(&world->geometry, &rays[packet], lane, -EDGE) + 1e-4;
            const double found = hits[packet].ray.reach[lane];
            assert_true(is_hit[lane] ? least < found && found < most : most > 1);
            assert_true(is_blocked[lane] ? least < 1 : most > 1);
            blocked -= is_blocked[lane];
        }
    }
    return blocked;
}

TEST(hits_and_shadows_are_those_of_a_full_search) {
    const lp_world *world = prepare_clutter();
    uint64_t seed = 2;
    int blocked = 0;
    for (int batch = 0; batch < 48; batch++) {
        lp_ray_lanes rays[PACKETS];
        aim_batch(&world->geometry, pow(0.2, batch % 4), &seed, rays);
        blocked += check_batch(world, rays, batch % 3 ? LP_COHERENT : LP_SCATTERED);
    }
    assert_in_range(blocked, 2000, 9000); /* of about 11,000: both answers are well tried */
}

/* This holds of edges alone: about one ray in 20,000 that is aimed exactly at a corner gets through. */
TEST(no_ray_slips_through_a_shared_edge) {
    const trial setup =
        set_up("{'shapes': [%s]}", room_text("'transform': {'scale': [3, 1, 0.1], 'rotate': [10, 20, 30]}"));
    const lp_world *world = prepare(&setup)->world;
    const lp_vec3_lanes middle = spread_vector(lp_world_point(&world->geometry, VEC(0.01, 0.02, 0.03)));
    uint64_t seed = 3;
    for (size_t i = 0; i < 100000 / LP_LANE_COUNT; i++) {
        lp_vec3 corners[3];
        lp_triangle_corners(&world->geometry, i / 3 % world->geometry.triangle_count, corners);
        const lp_vec3_lanes start = spread_vector(corners[i % 3]);
        const lp_vec3_lanes edge = lp_subtract(spread_vector(corners[(i + 1) % 3]), start);
        const lp_vec3_lanes on_edge = lp_add_scaled(start, edge, 0.001F + 0.998F * random_lanes(&seed));
        const lp_vec3_lanes origin =
            lp_add_scaled(middle, edge, 0.01F * (i % 7 < 3 ? lp_spread(1) : random_lanes(&seed)));
        lp_hit_lanes hits;
        lp_set_rays(&hits.ray, lp_spread_int(-1), origin, lp_subtract(on_edge, origin), INFINITY);
        lp_ray_lanes shadows = hits.ray;
        lp_find_hits(&world->tracer, &hits, 1, i % 5 < 2 ? LP_COHERENT : LP_SCATTERED);
        lp_trace_shadows(&world->tracer, &shadows, 1, i % 5 < 2 ? LP_COHERENT : LP_SCATTERED);
        assert_false(lp_any((hits.kind == LP_NOTHING) | ~lp_is_blocked(&shadows)));
    }
}

/* From the rays' distance, floats cannot tell the corners of the speck apart. It shares a leaf with a large triangle.
 */
TEST(a_speck_blocks_no_ray_that_passes_it_by) {
    const trial setup = set_up("{'shapes': [{'type': 'polygon', 'points': [[0, 0, 0], [1e-6, 0, 0], [0, 1e-6, 0]]},"
                               "{'type': 'polygon', 'points': [[-9, -9, 1], [9, -9, -1], [-9, 9, 1]],"
                               "'transform': {'translate': [-1, -1, 0]}}, {'type': 'polygon',"
                               "'points': [[0, 0, 0], [0, 1e-6, 0], [0, 0, 1e-6]]}]}");
    const lp_world *world = prepare(&setup)->world;
    uint64_t seed = 5;
    for (int batch = 0; batch < 8; batch++) {
        lp_ray_lanes rays[PACKETS];
        aim_batch(&world->geometry, 0.5, &seed, rays);
        const float far = (float)(100 * world->geometry.units_per_metre);
        const lp_vec3_lanes back = lp_spread3((lp_float3){far, far, far});
        for (int packet = 0; packet < PACKETS; packet++) {
            rays[packet].origin = lp_add(rays[packet].origin, back);
            rays[packet].direction = lp_scale(lp_subtract(rays[packet].direction, back), lp_spread(2));
        }
        check_batch(world, rays, batch % 2 ? LP_COHERENT : LP_SCATTERED);
    }
}

/* Positive in front. */
static double height_above_hit(const lp_geometry *geometry, const lp_hit_lanes *hits, int lane, lp_vec3 point) {
    if (hits->kind[lane] == LP_CURVED) {
        return lp_vec3_length(lp_point_in_shape(&geometry->curved_shapes[hits->primitive[lane]], point)) - 1;
    }
    lp_vec3 corners[3];
    lp_triangle_corners(geometry, (size_t)hits->primitive[lane], corners);
    return lp_vec3_dot(lp_vec3_normalize(lp_triangle_normal(corners)), lp_vec3_subtract(point, corners[0]));
}

static void check_surfaces(const lp_geometry *geometry, const lp_hit_lanes *hits) {
    lp_surface_lanes surface;
    lp_describe_hits(geometry, hits, &surface);
    assert_int_equal(lp_mask_bits(surface.is_hit), lp_mask_bits(hits->kind != LP_NOTHING));
    const lp_vec3_lanes hit = lp_add_scaled(hits->ray.origin, hits->ray.direction, hits->ray.reach);
    LP_FOR_EACH_LANE (lane, surface.is_hit) {
        const double side = surface.is_front[lane] ? 1 : -1;
        const lp_vec3 position = vector_in_lane(surface.position, lane);
        const lp_vec3 behind = vector_in_lane(lp_add(surface.position, surface.through), lane);
        assert_true(side * height_above_hit(geometry, hits, lane, position) > 0);
        assert_true(side * height_above_hit(geometry, hits, lane, behind) < 0);
        assert_true(lp_dot(surface.normal, hits->ray.direction)[lane] <= 0);
        assert_true(lp_vec3_length(lp_vec3_subtract(position, vector_in_lane(hit, lane))) <
                    2e-5 * lp_bounds_diagonal(geometry->bounds));
    }
}

TEST(a_surface_point_is_just_off_the_side_that_the_ray_came_from) {
    const lp_world *world = prepare_clutter();
    uint64_t seed = 4;
    for (int batch = 0; batch < 400; batch++) {
        lp_ray_lanes rays[PACKETS];
        aim_batch(&world->geometry, 1, &seed, rays);
        for (int packet = 0; packet < PACKETS; packet++) {
            lp_hit_lanes hits;
            lp_set_rays(&hits.ray, lp_spread_int(-1), rays[packet].origin, lp_normalize(rays[packet].direction),
                        INFINITY);
            lp_find_hits(&world->tracer, &hits, 1, LP_SCATTERED);
            check_surfaces(&world->geometry, &hits);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hits_and_shadows_are_those_of_a_full_search),
        cmocka_unit_test(no_ray_slips_through_a_shared_edge),
        cmocka_unit_test(a_speck_blocks_no_ray_that_passes_it_by),
        cmocka_unit_test(a_surface_point_is_just_off_the_side_that_the_ray_came_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
