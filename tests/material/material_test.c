#include "material/material.h"
#include "support/oracles.h"
#include "support/sampler.h"

static const lp_vec3 UP = {0, 1, 0};
static const lp_vec3 NORMALS[] = {{0.48, 0.6, -0.64}, {0, 1, 0}, {0, 0, -1}};
static const lp_rgb COLOR = {0.9, 0.5, 0.1};

typedef struct shaded_point {
    lp_reflector reflector;
    lp_shading_lanes shading;
    lp_vec3 normal, to_viewer;
} shaded_point;

static shaded_point shade(const lp_material *material, lp_vec3 normal, double view_degrees) {
    const lp_frame frame = frame_around(normal);
    const lp_vec3 to_viewer = lp_frame_apply(&frame, polar_direction(lp_radians(view_degrees), 1));
    return (shaded_point){lp_prepare_material(material, UP),
                          {spread_vector(normal), spread_vector(to_viewer), lp_spread3(lp_narrow_rgb(material->color))},
                          normal,
                          to_viewer};
}

static lp_reflection_lanes evaluate(const shaded_point *point, lp_vec3_lanes to_light) {
    lp_reflection_lanes reflection;
    point->reflector.evaluate(&point->reflector, &point->shading, &to_light, &reflection);
    return reflection;
}

static lp_vec3_lanes draw(const void *context, lp_vec2_lanes random) {
    const shaded_point *point = context;
    lp_vec3_lanes to_light;
    point->reflector.sample(&point->reflector, &point->shading, &random, &to_light);
    return to_light;
}

static lp_floats density(const void *context, lp_vec3_lanes to_light) {
    return evaluate(context, to_light).density;
}

static lp_vec3 mirror_direction(const shaded_point *point) {
    return lp_vec3_add_scaled(point->to_viewer, lp_vec3_reject(point->to_viewer, point->normal), -2);
}

/* `expected` is the BRDF times the cosine. All that reflects must be drawn, or the light from there would be lost. */
static void assert_share(const shaded_point *point, lp_vec3 to_light, lp_rgb expected, double tolerance) {
    const lp_reflection_lanes reflection = evaluate(point, spread_vector(to_light));
    assert_vec3_near(vector_in_lane(reflection.share, 0), expected.r, expected.g, expected.b, tolerance);
    assert_true(reflection.density[0] > 0 || lp_brightest(expected) == 0);
}

TEST(diffuse_follows_the_cosine) {
    const lp_material material = {LP_DIFFUSE, .color = COLOR};
    uint64_t seed = 1;
    for (size_t i = 0; i < LP_COUNT_OF(NORMALS); i++) {
        const shaded_point point = shade(&material, NORMALS[i], 40);
        assert_sampler_fits(&(sampler){&point, draw, density, point.normal, 1}, "diffuse");
        for (int j = 0; j < 100; j++) {
            const lp_vec3 to_light = random_direction(&seed);
            const double cosine = fmax(lp_vec3_dot(to_light, point.normal), 0);
            assert_share(&point, to_light, lp_rgb_scale(COLOR, cosine / LP_PI), 1e-6);
        }
    }
}

static const struct {
    const char *name;
    double metallic, roughness, view_degrees;
} GLOSSY_CASES[] = {
    {"plastic", 0, 0.5, 30},        {"polished plastic", 0, 0.03, 50}, {"grazing plastic", 0, 0.3, 86},
    {"metal head on", 1, 0.3, 0},   {"polished metal", 1, 0.03, 45},   {"grazing metal", 1, 0.4, 89},
    {"roughest metal", 1, 1.0, 60}, {"half metal", 0.5, 0.15, 70},
};

static lp_material glossy_case(size_t i) {
    return (lp_material){LP_GLOSSY, .color = COLOR, .glossy = {GLOSSY_CASES[i].metallic, GLOSSY_CASES[i].roughness}};
}

TEST(glossy_draws_with_its_density) {
    for (size_t i = 0; i < LP_COUNT_OF(GLOSSY_CASES); i++) {
        const lp_material material = glossy_case(i);
        const shaded_point point = shade(&material, NORMALS[0], GLOSSY_CASES[i].view_degrees);
        const double width = pow(material.glossy.roughness, 2);
        assert_sampler_fits(&(sampler){&point, draw, density, mirror_direction(&point), width}, GLOSSY_CASES[i].name);
    }
}

TEST(glossy_is_the_gltf_brdf) {
    uint64_t seed = 2;
    for (size_t i = 0; i < LP_COUNT_OF(GLOSSY_CASES); i++) {
        const lp_material material = glossy_case(i);
        const shaded_point point = shade(&material, NORMALS[0], GLOSSY_CASES[i].view_degrees);
        for (int j = 0; j < 1000; j++) {
            const double stray = exp(random_between(&seed, -9, 3));
            const lp_vec3 to_light =
                lp_vec3_normalize(lp_vec3_add_scaled(mirror_direction(&point), random_direction(&seed), stray));
            double shares[] = {COLOR.r, COLOR.g, COLOR.b};
            for (int channel = 0; channel < 3; channel++) {
                const glossy_model model = {shares[channel], material.glossy.metallic, material.glossy.roughness};
                shares[channel] =
                    glossy_brdf(model, point.normal, point.to_viewer, to_light) * lp_vec3_dot(point.normal, to_light);
            }
            /* A float direction is only good to 1e-4 of the narrowest lobe's width. */
            assert_share(&point, to_light, (lp_rgb){shares[0], shares[1], shares[2]}, 1e-3 * shares[0] + 1e-6);
        }
    }
}

TEST(rough_radiance_materials_draw_with_their_density) {
    const lp_radiance_material cases[] = {
        {LP_PLASTIC, .specularity = 0.1, .roughness = 0.1},
        {LP_METAL, .specularity = 1, .roughness = 0.02},
        {LP_TRANS, .roughness = 0.2, .transmissivity = 1, .transmitted_specularity = 0.7}};
    for (size_t i = 0; i < 2 * LP_COUNT_OF(cases); i++) {
        const lp_material material = {LP_RADIANCE, .color = COLOR, .radiance = &cases[i / 2]};
        const bool is_far_side = cases[i / 2].type == LP_TRANS;
        const double degrees = i % 2 ? 75 : 20;
        const shaded_point point = shade(&material, NORMALS[0], is_far_side ? 180 - degrees : degrees);
        const lp_vec3 axis = is_far_side ? lp_vec3_scale(point.to_viewer, -1) : mirror_direction(&point);
        assert_sampler_fits(&(sampler){&point, draw, density, axis, cases[i / 2].roughness}, "Gaussian lobe");
    }
}

static double gate_angle(lp_cutoff_plane plane, lp_vec3 normal, lp_vec3 to_light) {
    const lp_vec3 level = normal.y == 1 ? VEC(1, 0, 0) : lp_vec3_normalize(lp_vec3_cross(UP, normal));
    const double across = plane == LP_PLANE_VERTICAL ? 0 : lp_vec3_dot(to_light, level);
    const double climb = plane == LP_PLANE_HORIZONTAL ? 0 : lp_vec3_dot(to_light, lp_vec3_cross(normal, level));
    return atan2(hypot(across, climb), lp_vec3_dot(to_light, normal));
}

static void check_cutoff(lp_cutoff_plane plane, lp_cutoff_lobe lobe, double degrees, lp_vec3 normal) {
    const double limit = lp_radians(degrees);
    const lp_material material = {LP_CUTOFF, .color = COLOR, .cutoff = {limit, plane, lobe}};
    const shaded_point point = shade(&material, normal, 70);
    assert_sampler_fits(&(sampler){&point, draw, density, normal, limit}, "cutoff");
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        const lp_vec3 to_light = random_direction(&seed);
        const double angle = gate_angle(plane, normal, to_light);
        const double share = lobe == LP_LOBE_FLAT ? 1 : lp_vec3_dot(normal, to_light) / LP_PI;
        if (fabs(angle - limit) > 1e-5) {
            assert_share(&point, to_light, lp_rgb_scale(COLOR, angle < limit ? share : 0), 1e-6);
        }
    }
}

TEST(cutoff_gates_and_draws_in_each_plane_and_lobe) {
    const double limits[] = {25, 90, 8};
    for (lp_cutoff_plane plane = LP_PLANE_CONE; plane <= LP_PLANE_VERTICAL; plane++) {
        for (lp_cutoff_lobe lobe = LP_LOBE_LAMBERT; lobe <= LP_LOBE_FLAT; lobe++) {
            check_cutoff(plane, lobe, 25, NORMALS[0]);
            check_cutoff(plane, lobe, limits[(plane + lobe) % 3], NORMALS[1 + lobe]);
        }
    }
}

static lp_floats density_too_high(const void *context, lp_vec3_lanes to_light) {
    return 1.01F * density(context, to_light);
}

/* It still sums to 1. */
static lp_floats density_lopsided(const void *context, lp_vec3_lanes to_light) {
    return (1 + 0.12F * to_light.x) * density(context, to_light);
}

static lp_vec3_lanes draw_without_the_rim(const void *context, lp_vec2_lanes random) {
    return draw(context, (lp_vec2_lanes){0.98F * random.x, 0.98F * random.y});
}

TEST(the_harness_rejects_what_is_slightly_wrong) {
    const lp_material diffuse = {LP_DIFFUSE, .color = COLOR};
    const shaded_point point = shade(&diffuse, UP, 0);
    assert_true(is_good_fit(fit_sampler(&(sampler){&point, draw, density, UP, 1})));
    assert_false(is_good_fit(fit_sampler(&(sampler){&point, draw, density_too_high, UP, 1})));
    assert_true(fit_sampler(&(sampler){&point, draw, density_lopsided, UP, 1}).chance < SIGNIFICANCE);
    assert_true(fit_sampler(&(sampler){&point, draw_without_the_rim, density, UP, 1}).chance < SIGNIFICANCE);
}

/* Against SciPy's chi2.sf(100, 51) and binom.cdf(80, 100, 0.95). */
TEST(the_statistics_match_tables) {
    double observed[50];
    double expected[50];
    for (int i = 0; i < 50; i++) {
        expected[i] = 200;
        observed[i] = i % 2 ? 220 : 180;
    }
    assert_relative(chi_square_chance(observed, expected, 50), 4.9981e-05, 0.1);
    assert_relative(binomial_chance(80, 100, 0.95), 1.05230e-07, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diffuse_follows_the_cosine),
        cmocka_unit_test(glossy_draws_with_its_density),
        cmocka_unit_test(glossy_is_the_gltf_brdf),
        cmocka_unit_test(rough_radiance_materials_draw_with_their_density),
        cmocka_unit_test(cutoff_gates_and_draws_in_each_plane_and_lobe),
        cmocka_unit_test(the_harness_rejects_what_is_slightly_wrong),
        cmocka_unit_test(the_statistics_match_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
