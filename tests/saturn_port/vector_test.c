#include "precision.h"

static sp_point any_offset(void) {
    return any_point(exp2(between(1, log2(2.0 * SP_WORLD_LIMIT))));
}

TEST(projections_round_once) {
    for (int i = 0; i < TRIALS; i++) {
        const sp_point a = any_offset();
        const sp_frame frame = held_frame(any_frame());
        const lp_frame axes = {in_steps(frame.x), in_steps(frame.y), in_steps(frame.z)};
        const lp_vec3 z = lp_vec3_scale(axes.z, 1.0 / SP_ONE);
        assert_vector(sp_into_frame(&frame, a), lp_frame_project(&axes, in_steps(a)), 1.0 / SP_ONE, 0.500001);
        assert_vector(sp_from_frame(&frame, a), lp_frame_apply(&axes, in_steps(a)), 1.0 / SP_ONE, 0.500001);
        assert_vector(sp_stretch(frame.z, a.x), z, a.x, 0.500001);
        assert_vector(sp_reject(a, frame.z), lp_vec3_reject(in_steps(a), z), 1, 1);
    }
}

TEST(directions_keep_their_digits_at_any_length) {
    assert_vector(sp_measure((sp_vector){0, 0, 0}).direction, ((lp_vec3){0}), 1, 0);
    const sp_point longest = {2 * SP_WORLD_LIMIT, -2 * SP_WORLD_LIMIT, 2 * SP_WORLD_LIMIT};
    for (int i = 0; i < TRIALS; i++) {
        const sp_point a = i ? any_offset() : longest;
        if (sp_dot(a, a) > 0) {
            assert_vector(sp_measure(a).direction, exact(a), SP_ONE, 5);
            assert_near(sp_measure(a).length.value, lp_vec3_length(in_steps(a)), 1);
        }
    }
}

TEST(versines_are_half_the_squared_chord) {
    assert_true(sp_versine_between((sp_direction){SP_ONE, 0, 0}, (sp_direction){-SP_ONE, 0, 0}) == 2 * SP_FINE_ONE);
    for (int i = 0; i < TRIALS; i++) {
        const sp_direction a = any_direction();
        const sp_direction b = held(lp_vec3_normalize(lp_vec3_add(in_steps(a), in_steps(any_offset()))), SP_ONE);
        const lp_vec3 chord = lp_vec3_subtract(in_steps(a), in_steps(b));
        const double expected = lp_vec3_dot(chord, chord) / 2;
        assert_near((double)sp_versine_between(a, b), expected, 1 + expected * 0x1p-51);
    }
}

TEST(frames_around_a_direction) {
    for (int i = 0; i < TRIALS; i++) {
        const sp_direction axis = i < 2 ? (sp_direction){0, 0, i ? SP_ONE : -SP_ONE} : any_direction();
        const lp_vec3 z = exact(axis);
        /* The shortest turn from the nearer pole carries the x axis here. */
        const lp_vec3 halfway = lp_vec3_normalize(lp_vec3_add(z, (lp_vec3){0, 0, z.z < 0 ? -1 : 1}));
        const lp_vec3 x = lp_vec3_add_scaled((lp_vec3){1, 0, 0}, halfway, -2 * halfway.x);
        assert_vector(sp_frame_around(axis).x, x, SP_ONE, 4);
        assert_vector(sp_frame_around(axis).y, lp_vec3_cross(z, x), SP_ONE, 4);
    }
}

TEST(upright_frames) {
    const sp_direction up = {0, SP_ONE, 0};
    assert_vector(sp_upright_frame(up, up).x, ((lp_vec3){1, 0, 0}), SP_ONE, 0);
    for (int i = 0; i < TRIALS; i++) {
        const sp_direction z = any_direction();
        const lp_vec3 level = lp_vec3_cross(exact(up), exact(z));
        const double bound = 8 / lp_vec3_length(level);
        assert_vector(sp_upright_frame(z, up).x, lp_vec3_normalize(level), SP_ONE, bound);
        assert_vector(sp_upright_frame(z, up).y, lp_vec3_cross(exact(z), lp_vec3_normalize(level)), SP_ONE, bound);
    }
}

TEST(discs_and_cones) {
    for (int i = 0; i < TRIALS; i++) {
        const sp_pair random = any_pair();
        const double angle = 2 * LP_PI * random.y / SP_ONE - LP_PI;
        const double radius = sqrt((double)random.x / SP_ONE);
        const sp_pair disc = sp_sample_disc(random);
        assert_vector(((sp_vector){disc.x, disc.y, 0}), ((lp_vec3){cos(angle), sin(angle), 0}), radius * SP_ONE, 4);

        const sp_fine versine = any_size(60);
        const double drop = ldexp((double)versine * random.x, -90);
        const double sine = sqrt(drop * (2 - drop));
        assert_vector(sp_sample_cone(versine, random), ((lp_vec3){cos(angle) * sine, sin(angle) * sine, 1 - drop}),
                      SP_ONE, 4);
    }
}

TEST(camera_rays) {
    for (int i = 0; i < TRIALS; i++) {
        const lp_frame frame = any_frame();
        const int width = (int)any_size(15);
        const int height = (int)any_size(15);
        const double half_height = exp(between(-6, 2));
        const double half_width = exp(between(-6, 2));
        const double cosine = 1 / hypot(1, hypot(half_width, half_height));
        const double steps = i % 2 ? SP_WORLD_LIMIT * cosine / 2 : SP_ONE * cosine;
        const sp_camera camera = {.width = width,
                                  .height = height,
                                  .is_orthographic = i % 2,
                                  .position = any_point(SP_WORLD_LIMIT / 2.0),
                                  .forward = held(frame.z, i % 2 ? SP_ONE : steps),
                                  .right = held(frame.x, half_width * steps),
                                  .down = held(frame.y, half_height * steps)};
        const int column = (int)between(0, width);
        const int row = (int)between(0, height);
        const sp_pair within = any_pair();
        const lp_vec3 offset =
            lp_frame_apply(&frame, (lp_vec3){(2 * (column + (double)within.x / SP_ONE) / width - 1) * half_width,
                                             (2 * (row + (double)within.y / SP_ONE) / height - 1) * half_height, 0});
        sp_overflows overflows = {0};
        const sp_ray ray = sp_shoot_ray(&camera, column, row, within, &overflows);
        assert_vector(ray.origin, lp_vec3_add_scaled(in_steps(camera.position), offset, i % 2 ? steps : 0), 1, 2);
        assert_vector(ray.direction, lp_vec3_normalize(lp_vec3_add_scaled(frame.z, offset, i % 2 ? 0 : 1)), SP_ONE,
                      8 / cosine);
        assert_int_equal(overflows.counts[SP_RAY_ORIGIN], 0);
    }
}

TEST(a_ray_from_outside_the_world_is_counted) {
    const sp_vector most = {INT32_MAX, -INT32_MAX, 0};
    const sp_camera camera = {.width = 1, .height = 1, .is_orthographic = true, .position = most, .right = most};
    sp_overflows overflows = {0};
    const sp_ray ray = sp_shoot_ray(&camera, 0, 0, (sp_pair){SP_ONE, SP_ONE}, &overflows);
    assert_vector(ray.origin, ((lp_vec3){1, -1, 0}), SP_WORLD_LIMIT, 0);
    assert_vector(sp_confine(ray.origin, &overflows), ((lp_vec3){1, -1, 0}), SP_WORLD_LIMIT, 0);
    assert_int_equal(overflows.counts[SP_RAY_ORIGIN], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(projections_round_once),
        cmocka_unit_test(directions_keep_their_digits_at_any_length),
        cmocka_unit_test(versines_are_half_the_squared_chord),
        cmocka_unit_test(frames_around_a_direction),
        cmocka_unit_test(upright_frames),
        cmocka_unit_test(discs_and_cones),
        cmocka_unit_test(camera_rays),
        cmocka_unit_test(a_ray_from_outside_the_world_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
