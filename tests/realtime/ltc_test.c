#include "realtime/ltc.h"
#include "support/oracles.h"
#include "support/sampler.h"

static const lp_float_frame IDENTITY = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* So that the oracle is given the very numbers that the lanes hold. */
static lp_vec3 rounded(lp_vec3 vector) {
    const volatile lp_float3 narrow = lp_narrow(vector);
    return VEC(narrow.x, narrow.y, narrow.z);
}

static polygon outline_of(const lp_panel *panel) {
    const double x = panel->size[0] / 2;
    const double y = panel->size[1] / 2;
    return (polygon){4, {{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}}};
}

static lp_catch_lanes catch_diffusely(const lp_panel *panel, lp_vec3 position, lp_vec3 normal) {
    const lp_panel_view view = lp_view_panel(panel, spread_vector(position), spread_vector(normal));
    lp_catch_lanes caught;
    lp_catch_panel(&view, NULL, &caught);
    return caught;
}

static double log_between(uint64_t *seed, double low, double high) {
    return exp(random_between(seed, log(low), log(high)));
}

/* Half of the normals put the horizon through the panel, where a sliver can be worth less than the rounding of a
 * float's normal. The oracle's own rounding is 1e-16. */
static void assert_lambert(double nearest, double furthest, double most_aspect, uint64_t seed) {
    for (int i = 0; i < 20000; i++) {
        const double width = log_between(&seed, 1e-6, 1e6);
        const double height = width / log_between(&seed, 1, most_aspect);
        const lp_panel panel = {.frame = IDENTITY, .size = {(float)width, (float)height}};
        const lp_vec3 spot = {random_between(&seed, -0.5, 0.5) * width, random_between(&seed, -0.5, 0.5) * height, 0};
        const lp_vec3 away = polar_direction(acos(log_between(&seed, 0.01, 1)), random_between(&seed, 0, 2 * LP_PI));
        const lp_vec3 position = rounded(lp_vec3_add_scaled(spot, away, width * log_between(&seed, nearest, furthest)));
        const lp_vec3 any = random_direction(&seed);
        const lp_vec3 normal = rounded(i % 2 ? any : lp_vec3_normalize(lp_vec3_reject(any, away)));

        const double expected = polygon_illuminance(outline_of(&panel), position, normal) / LP_PI;
        const double head_on = polygon_illuminance(outline_of(&panel), position, lp_vec3_scale(away, -1)) / LP_PI;
        const double got = catch_diffusely(&panel, position, normal).share[0];
        const double rounding = 2e-7 * head_on + 1e-16;
        require(fabs(got - expected) <= 0.002 * expected + rounding, "case %d: %.9g, not %.9g (head on, %.9g)", i, got,
                expected, head_on);
    }
}

TEST(the_cosine_follows_lambert_at_ordinary_distances) {
    assert_lambert(0.1, 30, 1000, 1);
}

TEST(and_very_near) {
    assert_lambert(1e-3, 0.1, 10, 2);
}

TEST(and_for_a_speck_far_away) {
    assert_lambert(30, 1e4, 30, 3);
}

TEST(a_panel_beyond_the_oracles_digits_is_a_point) {
    const lp_panel panel = {.frame = IDENTITY, .size = {2e-5F, 1e-5F}};
    const lp_vec3 position = {300, -400, 1200};
    const double expected = 2e-10 * (12 / 13.0) * (12 / 13.0) / (1300 * 1300) / LP_PI;
    assert_relative(catch_diffusely(&panel, position, VEC(0, 0, -1)).share[0], expected, 1e-5);
}

/* A point sees the panel between the four planes through itself and the rim of the doors. */
TEST(doors_leave_what_their_rim_frames) {
    uint64_t seed = 4;
    int partly_hidden = 0;
    for (int i = 0; i < 20000; i++) {
        const lp_panel panel = {.frame = IDENTITY,
                                .size = {1.5F, 1},
                                .door_depth = (float)random_between(&seed, 0.05, 1),
                                .door_flare = (float)(i % 3 ? random_between(&seed, 0, 0.5) : 0)};
        const lp_vec3 position = rounded(VEC(random_between(&seed, -4, 4), random_between(&seed, -4, 4),
                                             panel.door_depth + random_between(&seed, 0.01, 4)));
        const lp_vec3 normal = rounded(random_direction(&seed));
        const polygon whole = outline_of(&panel);
        polygon seen = whole;
        lp_vec3 rim[4];
        for (int j = 0; j < 4; j++) {
            const lp_vec3 corner = whole.corners[j];
            rim[j] = VEC(corner.x + copysign(panel.door_flare, corner.x) - position.x,
                         corner.y + copysign(panel.door_flare, corner.y) - position.y, panel.door_depth - position.z);
        }
        for (int j = 0; j < 4; j++) {
            seen = clip_polygon(seen, position, lp_vec3_cross(rim[(j + 1) % 4], rim[j]));
        }
        const double expected = polygon_illuminance(seen, position, normal) / LP_PI;
        const double open = polygon_illuminance(whole, position, normal) / LP_PI;
        assert_near(catch_diffusely(&panel, position, normal).share[0], expected, 0.002 * expected + 1e-7);
        partly_hidden += expected > 0 && expected < 0.9 * open;
    }
    assert_true(partly_hidden > 2000);
}

static lp_ggx_fit_lanes fit_for(double roughness, lp_vec3 normal, lp_vec3 to_viewer) {
    const lp_vec3_lanes lanes[] = {spread_vector(normal), spread_vector(to_viewer)};
    lp_ggx_fit_lanes fit;
    lp_fit_ggx((float)(roughness * roughness), &lanes[0], &lanes[1], &fit);
    return fit;
}

TEST(no_place_or_direction_gives_a_share_that_is_not_one) {
    static const double PLACES[] = {-1e9, -1, -0.5, 0, 1e-30, 1e-7, 0.25, 0.5, 1, 1e9};
    static const lp_vec3 AXES[] = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {0.6, 0, -0.8}};
    for (int i = 0; i < 1000 * 25 * 2; i++) {
        const lp_panel panel = {.frame = IDENTITY, .size = {1, 2}, .door_depth = i < 25000 ? 0 : 0.25F};
        const lp_vec3 position = {PLACES[i % 10], PLACES[i / 10 % 10], PLACES[i / 100 % 10]};
        const lp_vec3 normal = AXES[i / 1000 % 5];
        const lp_vec3 to_viewer = AXES[i / 5000 % 5];
        const lp_panel_view view = lp_view_panel(&panel, spread_vector(position), spread_vector(normal));
        const lp_ggx_fit_lanes fit = fit_for(i % 7 < 3 ? 0.03 : 1, normal, to_viewer);
        lp_catch_lanes caught[2] = {catch_diffusely(&panel, position, normal)};
        lp_catch_panel(&view, &fit.lobe, &caught[1]);
        for (int j = 0; j < 2; j++) {
            const float share = caught[j].share[0];
            require(share >= 0 && share <= (position.z > 0), "case %d: a share of %g", i, share);
            require(share == 0 || isfinite(caught[j].reach[0] + caught[j].point[0][0] + caught[j].point[1][0]),
                    "case %d: nowhere to read the texture", i);
        }
    }
}

TEST(a_panel_that_all_but_touches_fills_the_lobe) {
    const lp_panel panel = {.frame = IDENTITY, .size = {1, 1}};
    assert_relative(catch_diffusely(&panel, VEC(0.1, 0.2, 1e-12), VEC(0, 0, -1)).share[0], 1, 1e-4);
    assert_relative(catch_diffusely(&panel, VEC(0.1, 0.2, 1e-12), VEC(1, 0, 0)).share[0], 0.5, 1e-4);
    assert_relative(catch_diffusely(&panel, VEC(0.5, 0.5, 1e-12), VEC(0, 0, -1)).share[0], 0.25, 1e-4);
}

TEST(a_polished_lobe_reads_the_texture_at_the_mirror_image) {
    const lp_panel panel = {.frame = IDENTITY, .size = {4, 4}};
    const lp_vec3 normal = {0, 0, -1};
    const lp_panel_view view = lp_view_panel(&panel, spread_vector(VEC(0.5, 0, 2)), spread_vector(normal));
    const lp_ggx_fit_lanes fit = fit_for(0.03, normal, UNIT(1, -0.5, -2));
    lp_catch_lanes caught;
    lp_catch_panel(&view, &fit.lobe, &caught);
    assert_near(caught.point[0][0], -0.5, 0.005);
    assert_near(caught.point[1][0], 0.5, 0.005);
    assert_true(caught.reach[0] < 0.002);
}

/* 1/sr. */
static double fitted_lobe(const lp_frame_lanes *lobe, lp_vec3 direction) {
    const lp_frame matrix = {vector_in_lane(lobe->x, 0), vector_in_lane(lobe->y, 0), vector_in_lane(lobe->z, 0)};
    const lp_vec3 turned = lp_frame_apply(&matrix, direction);
    return fmax(turned.z, 0) * fabs(lp_frame_determinant(&matrix)) / (LP_PI * pow(lp_vec3_length(turned), 4));
}

/* The share of the true lobe's light that the fit puts elsewhere. Over half vectors, as glossy_albedo goes. */
static double misplaced_share(double roughness, lp_vec3 to_viewer, const lp_frame_lanes *lobe, double albedo) {
    enum {
        RINGS = 200,
        SECTORS = 96
    };
    const double alpha = roughness * roughness;
    const double growth = asinh(LP_PI / 2 / alpha) / RINGS;
    double shared = 0;
    for (int i = 0; i < RINGS * SECTORS; i++) {
        const double step = (i % RINGS + 0.5) * growth;
        const lp_vec3 half = polar_direction(alpha * sinh(step), (floor((double)i / RINGS) + 0.5) * LP_PI / SECTORS);
        const double facing = lp_vec3_dot(to_viewer, half);
        const lp_vec3 to_light = lp_vec3_subtract(lp_vec3_scale(half, 2 * facing), to_viewer);
        const double area = sin(alpha * sinh(step)) * alpha * cosh(step) * growth * 2 * LP_PI / SECTORS * 4 * facing;
        const double truth =
            glossy_brdf((glossy_model){1, 1, roughness}, VEC(0, 0, 1), to_viewer, to_light) * to_light.z;
        shared += fmin(truth / albedo, fitted_lobe(lobe, to_light)) * area;
    }
    return 1 - shared;
}

TEST(the_table_holds_against_the_true_lobe) {
    static const double ROUGHNESSES[] = {0.03, 0.07, 0.2, 0.35, 0.5, 0.7, 0.87, 1};
    static const struct {
        double degrees, most_misplaced;
    } VIEWS[] = {{0, 0.02}, {17, 0.02}, {45, 0.04}, {62, 0.08}, {75, 0.14}, {85, 0.23}};
    for (size_t i = 0; i < LP_COUNT_OF(ROUGHNESSES); i++) {
        for (size_t j = 0; j < LP_COUNT_OF(VIEWS); j++) {
            const double roughness = ROUGHNESSES[i];
            const lp_vec3 to_viewer = polar_direction(lp_radians(VIEWS[j].degrees), 0);
            const lp_ggx_fit_lanes fit = fit_for(roughness, VEC(0, 0, 1), to_viewer);
            const double white = glossy_albedo((glossy_model){1, 1, roughness}, to_viewer.z);
            const double black = glossy_albedo((glossy_model){0, 1, roughness}, to_viewer.z);
            const double misplaced = misplaced_share(roughness, to_viewer, &fit.lobe, white);
            assert_relative(fit.albedo[0], white, 0.002);
            assert_near(fit.albedo[0] * fit.grazing[0], black, 0.003);
            const double most = roughness < 0.1 ? 0.025 : VIEWS[j].most_misplaced;
            require(misplaced < most, "roughness %g at %g degrees: %g", roughness, VIEWS[j].degrees, misplaced);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cosine_follows_lambert_at_ordinary_distances),
        cmocka_unit_test(and_very_near),
        cmocka_unit_test(and_for_a_speck_far_away),
        cmocka_unit_test(a_panel_beyond_the_oracles_digits_is_a_point),
        cmocka_unit_test(doors_leave_what_their_rim_frames),
        cmocka_unit_test(no_place_or_direction_gives_a_share_that_is_not_one),
        cmocka_unit_test(a_panel_that_all_but_touches_fills_the_lobe),
        cmocka_unit_test(a_polished_lobe_reads_the_texture_at_the_mirror_image),
        cmocka_unit_test(the_table_holds_against_the_true_lobe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
