/* Gaps are right even where corners and sides coincide, as they do everywhere on a small lattice. */
#include "trace/sweep.h"

#include "support/support.h"

enum {
    SIDE = 8,
    MOST_COVERS = 12
};

static lp_sweep sweep;

static double turn(lp_flat_point from, lp_flat_point to, lp_flat_point point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static bool is_inside(const lp_flat_point corners[], int count, lp_flat_point point) {
    bool inside = true;
    for (int i = 0; i < count; i++) {
        inside &= turn(corners[i], corners[(i + 1) % count], point) > 0;
    }
    return inside;
}

static int count_gaps_at(lp_flat_point point) {
    int count = 0;
    for (const lp_trapezoid *gap = sweep.gaps; gap < sweep.gaps + sweep.gap_count; gap++) {
        const double share = (point.y - gap->y[0]) / (gap->y[1] - gap->y[0]);
        count += share > 0 && share < 1 && point.x > gap->left[0] + share * (gap->left[1] - gap->left[0]) &&
                 point.x < gap->right[0] + share * (gap->right[1] - gap->right[0]);
    }
    return count;
}

/* Tenths are not exact, so what should coincide is out by a rounding. */
static void add_cover(uint64_t *seed, double unit, lp_flat_point corners[3]) {
    do {
        for (int i = 0; i < 3; i++) {
            corners[i].x = unit * floor(random_between(seed, -3, SIDE + 4));
            corners[i].y = unit * floor(random_between(seed, -3, SIDE + 4));
        }
    } while (turn(corners[0], corners[1], corners[2]) <= 0);
    for (int i = 0; i < 3; i++) {
        lp_add_side(&sweep, corners[i], corners[(i + 1) % 3]);
    }
}

TEST(a_point_is_in_one_gap_if_nothing_covers_it_and_else_in_none) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        const double unit = round % 2 ? 1 : 0.1;
        const double side = unit * SIDE;
        const lp_flat_point window[] = {{0, 0}, {side, 0}, {side, side / 2}, {side / 2, side}, {0, side}};
        lp_start_sweep(&sweep, window, 5);
        lp_flat_point covers[MOST_COVERS][3];
        const int count = round / 2 % (MOST_COVERS + 1);
        for (int i = 0; i < count; i++) {
            add_cover(&seed, unit, covers[i]);
        }
        assert_true(lp_find_gaps(&sweep));
        for (int probe = 0; probe < 50; probe++) {
            const lp_flat_point point = {random_between(&seed, -3 * unit, side + 3 * unit),
                                         random_between(&seed, -3 * unit, side + 3 * unit)};
            bool is_open = is_inside(window, 5, point);
            for (int i = 0; i < count; i++) {
                is_open &= !is_inside(covers[i], 3, point);
            }
            assert_int_equal(count_gaps_at(point), is_open);
        }
    }
}

TEST(there_are_no_gaps_beside_the_window) {
    lp_start_sweep(&sweep, (lp_flat_point[]){{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 4);
    for (int tip = 9; tip < 12; tip++) { /* the near side of each is wholly beside it, and the far side is not */
        const lp_flat_point corners[] = {{0, -5}, {tip, 2}, {2, -1}};
        for (int i = 0; i < 3; i++) {
            lp_add_side(&sweep, corners[i], corners[(i + 1) % 3]);
        }
    }
    assert_true(lp_find_gaps(&sweep));
    assert_int_equal(sweep.gap_count, 1);
}

/* Each bar crosses the window from bottom to top, or from side to side. */
static bool sweep_bars(int upright, int level) {
    lp_start_sweep(&sweep, (lp_flat_point[]){{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 4);
    for (int i = 0; i < upright; i++) {
        lp_add_side(&sweep, (lp_flat_point){(i + 0.2) / upright, 2}, (lp_flat_point){(i + 0.2) / upright, -1});
        lp_add_side(&sweep, (lp_flat_point){(i + 0.7) / upright, -1}, (lp_flat_point){(i + 0.7) / upright, 2});
    }
    for (int i = 0; i < level; i++) {
        lp_add_side(&sweep, (lp_flat_point){-1, (i + 0.7) / level}, (lp_flat_point){-1, (i + 0.2) / level});
    }
    return lp_find_gaps(&sweep);
}

TEST(too_much_is_refused) {
    assert_true(sweep_bars(100, 100));
    assert_int_equal(sweep.gap_count, 101 * 101);
    assert_false(sweep_bars(200, 200)); /* gaps */
    assert_false(sweep_bars(2000, 0));  /* on one line */
    assert_false(sweep_bars(0, LP_MOST_SEGMENTS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_is_in_one_gap_if_nothing_covers_it_and_else_in_none),
        cmocka_unit_test(there_are_no_gaps_beside_the_window),
        cmocka_unit_test(too_much_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
