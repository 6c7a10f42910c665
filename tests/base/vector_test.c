#include "support/support.h"

TEST(composing_applies_the_inner_transform_first) {
    const lp_transform turn = {.axes = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}};
    const lp_transform shift = {LP_IDENTITY.axes, {1, 0, 0}};
    const lp_transform both = lp_transform_compose(&turn, &shift);
    assert_vec3_near(lp_transform_point(&both, (lp_vec3){1, 0, 3}), 0, 2, 3, 0);
}

TEST(projecting_by_the_dual_undoes_a_frame) {
    const lp_frame frame = {{2, 0, 1}, {1, -3, 0}, {0, 1, 4}};
    const lp_frame dual = lp_frame_dual(&frame);
    assert_near(lp_frame_determinant(&frame), -23, 0);
    assert_vec3_near(lp_frame_project(&dual, lp_frame_apply(&frame, (lp_vec3){1, 2, 3})), 1, 2, 3, 1e-14);
}

TEST(the_versine_keeps_small_angles) {
    assert_relative(lp_versine(1e-9), 5e-19, 1e-14);
}

TEST(bounds_hold_a_sheared_sphere) {
    const lp_transform sheared = {{{3, 0, 0}, {4, 1, 0}, {0, 0, 2}}, {10, 0, 0}};
    assert_vec3_near(lp_ellipsoid_bounds(&sheared).high, 15, 1, 2, 0);
    assert_near(lp_bounds_diagonal(LP_EMPTY_BOUNDS), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(composing_applies_the_inner_transform_first),
        cmocka_unit_test(projecting_by_the_dual_undoes_a_frame),
        cmocka_unit_test(the_versine_keeps_small_angles),
        cmocka_unit_test(bounds_hold_a_sheared_sphere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
