#include "precision.h"

enum {
    MOST_TRIANGLES = 8
};

/* Its tree is a chain. */
typedef struct test_shapes {
    sp_point positions[MOST_TRIANGLES];
    sp_triangle triangles[MOST_TRIANGLES];
    sp_branch branches[MOST_TRIANGLES];
    sp_geometry geometry;
} test_shapes;

static void include(sp_box *box, sp_point point) {
    const sp_fixed along[3] = {point.x, point.y, point.z};
    for (int axis = 0; axis < 3; axis++) {
        box->sides[axis][0] = (sp_fixed)sp_least(box->sides[axis][0], along[axis]);
        box->sides[axis][1] = (sp_fixed)sp_greatest(box->sides[axis][1], along[axis]);
    }
}

static lp_vec3 corner_of(const test_shapes *shapes, int triangle, int corner) {
    return in_steps(shapes->positions[shapes->triangles[triangle].corners[corner % 3]]);
}

static lp_vec3 area_of(lp_vec3 a, lp_vec3 b, lp_vec3 c) {
    return lp_vec3_cross(lp_vec3_subtract(b, a), lp_vec3_subtract(c, a));
}

/* From positions and corners. The last triangle is both children of the last branch. */
static void finish(test_shapes *shapes, int count) {
    const sp_box empty = {{{INT32_MAX, INT32_MIN}, {INT32_MAX, INT32_MIN}, {INT32_MAX, INT32_MIN}}};
    sp_box rest = empty;
    for (int i = count - 1; i >= 0; i--) {
        const lp_vec3 area = area_of(corner_of(shapes, i, 0), corner_of(shapes, i, 1), corner_of(shapes, i, 2));
        shapes->triangles[i].normal = held(area, SP_ONE / fmax(lp_vec3_length(area), 1));
        sp_box own = empty;
        for (int corner = 0; corner < 3; corner++) {
            include(&own, held(corner_of(shapes, i, corner), 1));
            include(&rest, held(corner_of(shapes, i, corner), 1));
        }
        shapes->branches[i] = (sp_branch){{own, rest}, {-1 - i, i + 1 < count ? i + 1 : -1 - i}};
    }
    shapes->geometry = (sp_geometry){.triangle_count = count,
                                     .positions = shapes->positions,
                                     .triangles = shapes->triangles,
                                     .branches = shapes->branches};
}

static double any_reach(void) {
    return exp2(between(12, log2(SP_WORLD_LIMIT)));
}

static sp_direction towards(lp_vec3 target, sp_point origin) {
    return held(lp_vec3_normalize(lp_vec3_subtract(target, in_steps(origin))), SP_ONE);
}

static double distance_from_ray(lp_vec3 point, const sp_ray *ray) {
    return lp_vec3_length(lp_vec3_reject(lp_vec3_subtract(point, in_steps(ray->origin)), exact(ray->direction)));
}

/* How far the ray's line passes inside the first triangle's nearest edge; negative outside. */
static double depth_inside(const test_shapes *shapes, const sp_ray *ray) {
    const lp_vec3 direction = exact(ray->direction);
    const double sign = copysign(1, lp_vec3_dot(direction, in_steps(shapes->triangles[0].normal)));
    double depth = INFINITY;
    for (int i = 0; i < 3; i++) {
        const lp_vec3 edge = lp_vec3_subtract(corner_of(shapes, 0, i + 1), corner_of(shapes, 0, i));
        const lp_vec3 from_corner = lp_vec3_subtract(in_steps(ray->origin), corner_of(shapes, 0, i));
        depth = fmin(depth, sign * lp_vec3_dot(lp_vec3_normalize(lp_vec3_cross(direction, edge)), from_corner));
    }
    return depth;
}

TEST(rays_near_an_edge_get_the_right_answer) {
    int hits = 0;
    for (int i = 0; i < TRIALS; i++) {
        const double reach = any_reach();
        test_shapes shapes = {.positions = {any_point(reach), any_point(reach), any_point(reach)},
                              .triangles = {{.corners = {0, 1, 2}}}};
        finish(&shapes, 1);
        const lp_vec3 edge = lp_vec3_subtract(corner_of(&shapes, 0, 1), corner_of(&shapes, 0, 0));
        const lp_vec3 target =
            lp_vec3_add(lp_vec3_add_scaled(corner_of(&shapes, 0, 0), edge, between(0.1, 0.9)), in_steps(any_point(40)));
        sp_ray ray = {.origin = any_point(reach)};
        if (i % 4 == 0) { /* all but along an axis */
            ray.origin = held((lp_vec3){target.x + between(-1, 1) * reach * 0x1p-16, target.y, -reach}, 1);
        }
        ray.direction = towards(target, ray.origin);
        const lp_vec3 normal = in_steps(shapes.triangles[0].normal);
        const lp_vec3 offset = lp_vec3_subtract(target, in_steps(ray.origin));
        const double bound = 2 + 1e-8 * 3 * reach;
        const double depth = depth_inside(&shapes, &ray);
        if (fabs(depth) <= bound || fabs(lp_vec3_dot(normal, offset)) < 100.0 * SP_ONE) {
            continue;
        }
        const sp_hit hit = sp_find_hit(&shapes.geometry, &ray);
        assert_int_equal(hit.shape, depth > 0 ? 0 : SP_NO_SHAPE);
        const sp_foothold from = {ray.origin, 0, ray.direction, ray.direction};
        const sp_path path = sp_far_path(ray.direction);
        assert_int_equal(sp_is_blocked(&shapes.geometry, &from, &path, SP_TOUCH), depth > 0);
        if (depth > 0) {
            const lp_frame corners = {corner_of(&shapes, 0, 0), corner_of(&shapes, 0, 1), corner_of(&shapes, 0, 2)};
            const lp_vec3 point = lp_vec3_scale(lp_frame_apply(&corners, in_steps(hit.weights)), 1.0 / SP_ONE);
            assert_near(distance_from_ray(point, &ray), 0, bound);
            assert_near(hit.distance, lp_vec3_length(lp_vec3_subtract(point, in_steps(ray.origin))), bound);
            hits++;
        }
    }
    assert_true(hits > TRIALS / 4);
}

TEST(spheres_from_outside_and_inside) {
    for (int i = 0; i < TRIALS; i++) {
        const double reach = any_reach();
        const sp_sphere sphere = {.center = any_point(reach / 2), .radius = (sp_fixed)(reach * between(0.02, 0.5))};
        const sp_geometry geometry = {.sphere_count = 1, .spheres = &sphere, .root = -1};
        sp_ray ray = {.origin = any_point(i % 2 ? reach : reach / 4)};
        const lp_vec3 center = in_steps(sphere.center);
        ray.direction = towards(lp_vec3_add_scaled(center, random_direction(&seed), 1.2 * sphere.radius), ray.origin);
        const lp_vec3 to_center = lp_vec3_subtract(center, in_steps(ray.origin));
        const double height = lp_vec3_length(to_center) - sphere.radius;
        const double depth = sphere.radius - distance_from_ray(center, &ray);
        const double bound = 2 + 1e-8 * 3 * reach;
        if (fabs(depth) <= bound || fabs(height) <= SP_TOUCH) {
            continue;
        }
        const bool is_met = height < 0 || (depth > 0 && lp_vec3_dot(to_center, exact(ray.direction)) > 0);
        const sp_hit hit = sp_find_hit(&geometry, &ray);
        assert_int_equal(hit.shape, is_met ? 0 : SP_NO_SHAPE);
        const sp_foothold from = {ray.origin, 0, ray.direction, ray.direction};
        const sp_path path = sp_far_path(ray.direction);
        assert_int_equal(sp_is_blocked(&geometry, &from, &path, SP_TOUCH), is_met);
        if (is_met) {
            const lp_vec3 outward = lp_vec3_subtract(lp_vec3_scale(exact(ray.direction), hit.distance), to_center);
            assert_near(lp_vec3_length(outward), sphere.radius, bound);
            assert_int_equal(lp_vec3_dot(outward, exact(ray.direction)) > 0, height < 0);
        }
    }
}

/* A closed room of eight triangles about the origin: turned at random, or with its edges in the planes of the axes. */
static void build_room(double reach, bool is_turned, test_shapes *room) {
    const lp_frame frame = is_turned ? any_frame() : LP_IDENTITY.axes;
    const lp_vec3 axes[3] = {frame.x, frame.y, frame.z};
    for (int i = 0; i < 6; i++) {
        room->positions[i] = held(axes[i / 2], reach * between(0.5, 1) * (i % 2 ? -1 : 1));
    }
    for (uint32_t i = 0; i < 8; i++) {
        room->triangles[i] = (sp_triangle){.corners = {i & 1, 2 + (i >> 1 & 1), 4 + (i >> 2)}};
    }
    finish(room, 8);
}

/* Rays are aimed within a few steps of the edges and corners, where light would leak. */
TEST(a_sealed_room_has_no_hole_no_leak_and_no_acne) {
    for (int i = 0; i < TRIALS; i++) {
        const double reach = any_reach();
        test_shapes room;
        build_room(reach, i % 2, &room);
        const lp_vec3 start = corner_of(&room, i % 8, i / 8);
        const lp_vec3 edge = lp_vec3_subtract(corner_of(&room, i % 8, i / 8 + 1), start);
        const lp_vec3 target =
            lp_vec3_add(lp_vec3_add_scaled(start, edge, i % 5 ? between(0, 1) : 0), in_steps(any_point(i % 7 * 3)));
        sp_ray ray = {.origin = any_point(reach / 8)};
        ray.direction = towards(target, ray.origin);
        const sp_hit hit = sp_find_hit(&room.geometry, &ray);
        require(hit.shape != SP_NO_SHAPE, "ray %d got out", i);
        sp_surface surface;
        sp_describe_hit(&room.geometry, &ray, &hit, &surface);
        sp_path path;
        sp_aim_at(any_point(reach / 8), surface.foothold.position, &path);
        require(!sp_is_blocked(&room.geometry, &surface.foothold, &path, SP_TOUCH), "acne at ray %d", i);
        for (int turn = 0; turn < 4; turn++) {
            path = sp_far_path(any_direction());
            require(sp_is_blocked(&room.geometry, &surface.foothold, &path, SP_TOUCH), "a leak at ray %d", i);
        }
    }
}

TEST(a_light_on_a_surface_is_not_shadowed_by_it) {
    test_shapes ceiling = {.positions = {{-9000, 0, -9000}, {9000, 0, -9000}, {0, 0, 9000}},
                           .triangles = {{.corners = {0, 1, 2}}}};
    finish(&ceiling, 1);
    const sp_direction up = {0, SP_ONE, 0};
    const sp_foothold from = {{0, -500, 0}, 0, up, up};
    for (sp_fixed behind = -30; behind <= 30; behind++) {
        sp_path path;
        sp_aim_at((sp_point){100, behind, 0}, from.position, &path);
        assert_int_equal(sp_is_blocked(&ceiling.geometry, &from, &path, 20), behind > 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_near_an_edge_get_the_right_answer),
        cmocka_unit_test(spheres_from_outside_and_inside),
        cmocka_unit_test(a_sealed_room_has_no_hole_no_leak_and_no_acne),
        cmocka_unit_test(a_light_on_a_surface_is_not_shadowed_by_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
