#include "scene/polygon.h"
#include "support/support.h"

static lp_vec3 points[LP_MAX_POLYGON_POINTS + 1];
static uint32_t triangles[LP_MAX_POLYGON_POINTS][3];

static size_t set_points(const double flat[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        points[i] = (lp_vec3){flat[i][0], flat[i][1], 0};
    }
    return count;
}

#define POINTS(...) set_points((const double[][2]){__VA_ARGS__}, LP_COUNT_OF(((const double[][2]){__VA_ARGS__})))

/* Triangles that all face the front and add up to the area can neither overlap nor spill over. */
static size_t check_cover(size_t count, lp_vec3 front, double area, double share) {
    lp_error error = {0};
    size_t triangle_count;
    assert_ok(lp_triangulate(points, count, triangles, &triangle_count, &error), error);
    assert_true(triangle_count <= count - 2);
    double sum = 0;
    for (size_t i = 0; i < triangle_count; i++) {
        const lp_vec3 first = points[triangles[i][0]];
        const lp_vec3 normal = lp_vec3_cross(lp_vec3_subtract(points[triangles[i][1]], first),
                                             lp_vec3_subtract(points[triangles[i][2]], first));
        assert_true(lp_vec3_dot(normal, front) > 0);
        sum += lp_vec3_length(normal) / 2;
    }
    assert_relative(sum, area, share);
    return triangle_count;
}

/* As given, then from every starting point, both ways round, tilted, and 200 km from the origin. */
static size_t check_everywhere(size_t count, double area) {
    const size_t triangle_count = check_cover(count, (lp_vec3){0, 0, 1}, area, 1e-12);
    lp_vec3 flat[256];
    memcpy(flat, points, count * sizeof *flat);
    uint64_t seed = count;
    for (size_t start = 0; start < 2 * count; start++) {
        const lp_vec3 front = random_direction(&seed);
        const lp_vec3 across = lp_vec3_normalize(lp_vec3_reject(random_direction(&seed), front));
        const lp_transform place = {{across, lp_vec3_cross(front, across), front},
                                    lp_vec3_scale(random_direction(&seed), start % 3 ? 2e5 : 0)};
        for (size_t i = 0; i < count; i++) {
            points[start < count ? i : count - 1 - i] = lp_transform_point(&place, flat[(start + i) % count]);
        }
        check_cover(count, lp_vec3_scale(front, start < count ? 1 : -1), area, 1e-8);
    }
    return triangle_count;
}

static void check_refused(size_t count, const char *cause) {
    lp_error error = {0};
    size_t triangle_count;
    assert_false(lp_triangulate(points, count, triangles, &triangle_count, &error));
    assert_contains(error.message, cause);
}

TEST(normal_is_twice_the_area) {
    assert_vec3_near(lp_polygon_normal(points, POINTS({0, 0}, {0, 2}, {3, 2}, {3, 0})), 0, 0, -12, 0);
}

TEST(concave_outlines_are_covered) {
    assert_int_equal(check_everywhere(POINTS({0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}), 3), 4);
    check_everywhere(POINTS({0, 0}, {2, 0}, {2, 1}, {1, 0}, {0, 1}), 1); /* a point touches an edge */
}

TEST(points_along_edges_are_kept) {
    assert_int_equal(check_everywhere(POINTS({0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2}, {1.5, 1}), 3), 5);
}

TEST(repeated_points_and_spikes_are_dropped) {
    assert_int_equal(check_everywhere(POINTS({0, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}), 1), 2);
    check_everywhere(POINTS({0, 0}, {1, 0}, {2, -1}, {3, 0}, {2, -1}, {1, 0}, {1, 1}, {0, 1}), 1);
    assert_int_equal(check_cover(POINTS({0, 0}, {1, 1}, {3, 3}, {2, 2}), (lp_vec3){0, 0, 1}, 0, 0), 0);
}

TEST(keyholes_stay_open) {
    check_everywhere(POINTS({0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}), 12);
    check_everywhere(POINTS({0, 0}, {7, 0}, {7, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {4, 1}, {4, 2},
                            {5, 2}, {5, 1}, {4, 1}, {2, 1}, {1, 1}),
                     19);
}

TEST(islands_joined_by_a_bent_edge_are_not_bridged) {
    check_everywhere(
        POINTS({0, 0}, {1, 0}, {1, 1}, {3, 3}, {5, 1}, {5, 0}, {6, 0}, {6, 1}, {5, 1}, {3, 3}, {1, 1}, {0, 1}), 2);
}

static double make_star(uint64_t *seed, size_t count, double least_radius) {
    const double step = 2 * LP_PI / (double)count;
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        const double radius = random_between(seed, least_radius, 1);
        points[i] = (lp_vec3){radius * cos(step * (double)i), radius * sin(step * (double)i), 0};
    }
    for (size_t i = 0; i < count; i++) {
        area += lp_vec3_length(points[i]) * lp_vec3_length(points[(i + 1) % count]) * sin(step) / 2;
    }
    return area;
}

TEST(random_stars_keep_area_and_winding) {
    uint64_t seed = 1;
    for (size_t count = 3; count < 50; count++) {
        assert_int_equal(check_everywhere(count, make_star(&seed, count, 0.1)), count - 2);
    }
}

/* Columns between a random floor and ceiling on a grid: full of straight runs, repeats and points on diagonals. */
TEST(random_skylines_keep_area_and_winding) {
    uint64_t seed = 2;
    for (size_t trial = 0; trial < 100; trial++) {
        const size_t columns = 1 + trial % 9;
        double area = 0;
        for (size_t i = 0; i < columns; i++) {
            const double low = -floor(random_between(&seed, 0, 3));
            const double high = floor(random_between(&seed, 1, 4));
            for (size_t end = 0; end < 2; end++) {
                points[2 * i + end] = (lp_vec3){(double)(i + end), low, 0};
                points[4 * columns - 1 - 2 * i - end] = (lp_vec3){(double)(i + end), high, 0};
            }
            area += high - low;
        }
        check_everywhere(4 * columns, area);
    }
}

TEST(the_largest_polygon_is_cut) {
    uint64_t seed = 3;
    const double area = make_star(&seed, LP_MAX_POLYGON_POINTS, 0.99);
    assert_int_equal(check_cover(LP_MAX_POLYGON_POINTS, (lp_vec3){0, 0, 1}, area, 1e-11), LP_MAX_POLYGON_POINTS - 2);
    check_refused(LP_MAX_POLYGON_POINTS + 1, "from 3 to 10000 points");
}

TEST(crossing_edges_are_refused) {
    check_refused(POINTS({0, 0}, {1, 1}, {1, 0}, {0, 1}), "cross");
    check_refused(POINTS({0, 0}, {4, 0}, {4, 3}, {2, -1}, {0, 3}), "cross: the one from point 0");
    check_refused(POINTS({0, 0}, {1, 1}, {3, 3}, {3, -1}, {1, 1}, {0, 2}), "cross"); /* at a point */
    check_refused(POINTS({0, 0}, {1, 0}, {0, 1}, {0, 0}, {1, 0}, {0, 1}), "cross");  /* twice round */
    check_refused(POINTS({0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {3, 1}, {3, 3}, {1, 3}, {1, 1}),
                  "opposite way");
}

TEST(lenient_cutting_fills_any_tangle) {
    uint64_t seed = 4;
    for (size_t count = 5; count < 60; count++) {
        for (size_t i = 0; i < count; i++) {
            points[i] = random_direction(&seed);
        }
        lp_error error = {0};
        size_t triangle_count;
        assert_ok(lp_triangulate_leniently(points, count, triangles, &triangle_count, &error), error);
        assert_int_equal(triangle_count, count - 2);
    }
}

TEST(a_quads_diagonal_leaves_its_dent) {
    POINTS({0, 0}, {2, 0}, {2, 2}, {0, 2});
    assert_int_equal(lp_quad_diagonal(points), 0);
    POINTS({0, 0}, {2, 0}, {0.5, 0.5}, {0, 2});
    assert_int_equal(lp_quad_diagonal(points), 0);
    POINTS({2, 0}, {0.5, 0.5}, {0, 2}, {0, 0});
    assert_int_equal(lp_quad_diagonal(points), 1);
    POINTS({0, 0}, {1, 0}, {0, 1}, {0, 1});
    assert_int_equal(lp_quad_diagonal(points), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normal_is_twice_the_area),
        cmocka_unit_test(concave_outlines_are_covered),
        cmocka_unit_test(points_along_edges_are_kept),
        cmocka_unit_test(repeated_points_and_spikes_are_dropped),
        cmocka_unit_test(keyholes_stay_open),
        cmocka_unit_test(islands_joined_by_a_bent_edge_are_not_bridged),
        cmocka_unit_test(random_stars_keep_area_and_winding),
        cmocka_unit_test(random_skylines_keep_area_and_winding),
        cmocka_unit_test(the_largest_polygon_is_cut),
        cmocka_unit_test(crossing_edges_are_refused),
        cmocka_unit_test(lenient_cutting_fills_any_tangle),
        cmocka_unit_test(a_quads_diagonal_leaves_its_dent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
