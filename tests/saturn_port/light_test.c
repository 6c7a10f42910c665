/* Each light against its formula in double precision. Lengths are in steps. */
#include "precision.h"

static const double STRENGTH = 0x1p58;
static const double INTENSITY = STRENGTH * SP_NEAR * SP_NEAR;

static sp_light light_of(sp_light_type type, bool has_size) {
    return (sp_light){.type = type,
                      .color = SP_WHITE,
                      .strength = (sp_amount)STRENGTH,
                      .luminance = (sp_amount)1 << 40,
                      .has_size = has_size};
}

static double any_reach(void) {
    return exp2(between(17, 28));
}

static double sample(sp_sample_function *function, const sp_light *light, sp_receiver receiver, sp_pair random,
                     sp_arrival *arrival) {
    sp_overflows overflows = {0};
    *arrival = (sp_arrival){.color = light->color};
    const bool arrives = function(light, &receiver, random, arrival, &overflows);
    assert_memory_equal(&overflows, &(sp_overflows){0}, sizeof overflows);
    return arrives ? (double)arrival->amount : 0;
}

/* Negative if the ray misses. */
static double look(sp_look_function *function, const sp_light *light, sp_ray ray, sp_arrival *arrival) {
    *arrival = (sp_arrival){.color = light->color};
    return function(light, &ray, arrival, &(sp_overflows){0}) ? (double)arrival->amount : -1;
}

#define assert_amount(got, unshaded, share, distance)                                                                  \
    assert_near(got, (unshaded) * (share), (unshaded) * (1e-7 + 4 / (distance)) + 2)

static double angle_between(lp_vec3 a, lp_vec3 b) {
    return atan2(lp_vec3_length(lp_vec3_cross(a, b)), lp_vec3_dot(a, b));
}

static sp_cone any_cone(void) {
    const double inner = between(0, 1);
    return (sp_cone){any_direction(), llrint(inner * 0x1p60), llrint((inner + between(0.2, 1)) * 0x1p60)};
}

static double ramp_of(const sp_cone *cone, lp_vec3 outward) {
    const double versine = lp_versine(angle_between(outward, exact(cone->axis))) * 0x1p60;
    return fmin(fmax(((double)cone->outer - versine) / (double)(cone->outer - cone->inner), 0), 1);
}

TEST(sun) {
    for (int i = 0; i < TRIALS; i++) {
        const double half_angle = exp(between(log(1e-5), log(LP_PI / 2)));
        sp_light light = light_of(SP_SUN, true);
        light.sun = (sp_sun){held_frame(any_frame()), llrint(lp_versine(half_angle) * 0x1p60)};
        const sp_pair random = any_pair();
        sp_arrival arrival;
        assert_near(sample(sp_sample_sun, &light, (sp_receiver){0}, random, &arrival), STRENGTH, 0);
        assert_near(angle_between(exact(arrival.path.direction), exact(light.sun.frame.z)),
                    2 * asin(sin(half_angle / 2) * sqrt((double)random.x / SP_ONE)), 1e-8);

        const double angle = half_angle + (i % 2 ? 1e-8 : -1e-8);
        const sp_direction rim = sp_from_frame(&light.sun.frame, held((lp_vec3){sin(angle), 0, cos(angle)}, SP_ONE));
        assert_near(look(sp_look_at_sun, &light, (sp_ray){.direction = rim}, &arrival), i % 2 ? -1 : 0x1p40, 0);
    }
}

TEST(sky) {
    for (int i = 0; i < TRIALS; i++) {
        sp_light light = light_of(SP_SKY, true);
        light.sky = (sp_sky){{0, SP_ONE, 0}, i % 2 ? SP_ONE : SP_ONE / 3};
        const sp_receiver receiver = {.normal = any_direction()};
        sp_arrival arrival;
        const double got = sample(sp_sample_sky, &light, receiver, any_pair(), &arrival);
        const double height = exact(arrival.path.direction).y;
        const double cosine = lp_vec3_dot(exact(arrival.path.direction), exact(receiver.normal));
        const double luminance = 0x1p40 * (i % 2 ? 1 : (1 + 2 * height) / 3);
        assert_true(height > -1e-7);
        if (height > 1e-7 && cosine > 0x1p-11) {
            assert_near(got * cosine, luminance * LP_PI * (1 + exact(receiver.normal).y) / 2, 0x1p40 * 1e-7 / cosine);
            const sp_ray ray = {.direction = arrival.path.direction};
            assert_relative(look(sp_look_at_sky, &light, ray, &arrival), luminance, 1e-7);
            assert_true(look(sp_look_at_sky, &light, (sp_ray){.direction = sp_negate(ray.direction)}, &arrival) < 0);
        }
    }
}

TEST(omni_spot_and_ball) {
    for (int i = 0; i < TRIALS; i++) {
        const double reach = any_reach();
        const sp_point position = any_point(reach);
        sp_light light = light_of(SP_OMNI, i % 2);
        light.omni = (sp_omni){.position = any_point(reach),
                               .radius = i % 2 ? (sp_fixed)(reach * exp(between(-4, 0))) : 0,
                               .cone = i % 3 ? any_cone() : (sp_cone){.outer = 0}};
        const lp_vec3 offset = in_steps(sp_subtract(light.omni.position, position));
        const double distance = lp_vec3_length(offset);
        const double radius = light.omni.radius;
        const double share = i % 3 ? pow(ramp_of(&light.omni.cone, lp_vec3_scale(offset, -1)), 2) : 1;
        const sp_receiver receiver = {position, held(offset, SP_ONE / distance)};
        const sp_pair random = any_pair();
        sp_arrival arrival;
        const double got = sample(sp_sample_omni, &light, receiver, random, &arrival);
        if (distance < 1.01 * radius) {
            assert_true(distance > radius || got == 0);
            continue;
        }
        const double half_angle = asin(radius / distance);
        const double luminance = INTENSITY / (LP_PI * radius * radius);
        assert_amount(got, i % 2 ? luminance * 2 * LP_PI * lp_versine(half_angle) : INTENSITY / distance / distance,
                      share, distance);
        if (got > 0) {
            assert_near(angle_between(exact(arrival.path.direction), offset),
                        2 * asin(sin(half_angle / 2) * sqrt((double)random.x / SP_ONE)), 1e-7);
            assert_near(lp_vec3_length(in_steps(sp_subtract(arrival.path.end, light.omni.position))), radius, SP_TOUCH);
        }
        if (i % 2) {
            assert_amount(look(sp_look_at_omni, &light, (sp_ray){position, receiver.normal}, &arrival), luminance,
                          share, distance);
            assert_near(arrival.path.distance, distance - radius, 2 + 1e-8 * distance);
        }
    }
}

/* By how much the way from a point of the panel stays inside the hood, for as long as it is level with it. */
static double room_in_hood(const sp_rect *rect, lp_vec3 on_panel, lp_vec3 viewer) {
    if (rect->door_depth == 0) {
        return INFINITY;
    }
    const lp_vec3 last =
        lp_vec3_add_scaled(on_panel, lp_vec3_subtract(viewer, on_panel), fmin(rect->door_depth / viewer.z, 1));
    const double flare = rect->door_flare * last.z / rect->door_depth;
    return fmin(rect->half_width + flare - fabs(last.x), rect->half_height + flare - fabs(last.y));
}

TEST(rect_with_texture_and_doors) {
    static const sp_texel texels[4] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}};
    static const sp_texture texture = {2, 2, texels};
    for (int i = 0; i < TRIALS; i++) {
        const double reach = any_reach();
        const lp_frame frame = any_frame();
        sp_light light = light_of(SP_RECT, true);
        light.rect = (sp_rect){any_point(reach),
                               held_frame(frame),
                               (sp_fixed)(reach * between(0.05, 0.5)),
                               (sp_fixed)(reach * between(0.05, 0.5)),
                               i % 2 ? (sp_fixed)(reach * between(0.1, 1)) : 0,
                               i % 4 == 1 ? (sp_fixed)(reach * between(0, 1)) : 0,
                               &texture};
        const sp_point position = any_point(reach);
        const sp_pair random = any_pair();
        const lp_vec3 viewer = lp_frame_project(&frame, in_steps(sp_subtract(position, light.rect.position)));
        const lp_vec3 on_panel = {(2.0 * random.x / SP_ONE - 1) * light.rect.half_width,
                                  (2.0 * random.y / SP_ONE - 1) * light.rect.half_height, 0};
        const double distance = lp_vec3_length(lp_vec3_subtract(viewer, on_panel));
        const double room = viewer.z > 0 ? room_in_hood(&light.rect, on_panel, viewer) : -INFINITY;
        sp_arrival arrival;
        const double got = sample(sp_sample_rect, &light, (sp_receiver){.position = position}, random, &arrival);
        if (fabs(room) < 30 || fabs(viewer.z) < 30) {
            continue;
        }
        assert_amount(got, INTENSITY / distance / distance, room > 0 ? viewer.z / distance : 0, distance);
        const int texel = (on_panel.y > 0 ? 1 : 3) + (on_panel.x > 0);
        assert_true(room < 0 || arrival.color.r == texel * texel);

        const double blur = 30 * distance / fabs(viewer.z);
        const lp_vec3 way = lp_frame_apply(&frame, lp_vec3_subtract(on_panel, viewer));
        if (fmin(fmin(fabs(on_panel.x), light.rect.half_width - fabs(on_panel.x)),
                 fmin(fabs(on_panel.y), light.rect.half_height - fabs(on_panel.y))) > blur &&
            fabs(room) > blur) {
            const double seen =
                look(sp_look_at_rect, &light, (sp_ray){position, held(way, SP_ONE / distance)}, &arrival);
            assert_near(seen, viewer.z < 0 ? -1 : room > 0 ? 0x1p40 : 0, 0);
            assert_true(seen < 0 ||
                        (arrival.color.r == texel * texel && fabs(arrival.path.distance - distance) < blur));
        }
    }
}

TEST(jo_point) {
    for (int i = 0; i < TRIALS; i++) {
        const double reach = i % 100 ? any_reach() : SP_WORLD_LIMIT;
        sp_light light = light_of(SP_JO_POINT, false);
        light.jo_point = (sp_jo_point){any_point(reach), (sp_fixed)(reach * between(0.1, 1)),
                                       i % 3 ? any_cone() : (sp_cone){.outer = 0}};
        const sp_receiver receiver = {any_point(reach), any_direction()};
        const lp_vec3 outward = in_steps(sp_subtract(receiver.position, light.jo_point.position));
        const double radii = lp_vec3_length(outward) / light.jo_point.radius;
        const double cone = i % 3 ? ramp_of(&light.jo_point.cone, outward) : 1;
        sp_arrival arrival;
        assert_amount(sample(sp_sample_jo_point, &light, receiver, (sp_pair){0}, &arrival),
                      STRENGTH / (1 + radii * radii), radii <= 4 ? cone : 0, lp_vec3_length(outward));
    }
}

/* Bilinear, so that any grid of angles holds it exactly. Its slopes add up to at most 1.4 a turn. */
static double profile_shape(double vertical, double horizontal) {
    return 0.5 + 0.4 * vertical - 0.3 * horizontal + 0.5 * vertical * horizontal;
}

TEST(profiles_of_each_type_with_uneven_angles) {
    static const double ranges[][4] = {
        [SP_TYPE_C] = {0, 0.5, 0, 1}, [SP_TYPE_B] = {-0.5, 0.5, -0.25, 0.25}, [SP_TYPE_A] = {-0.25, 0.25, -0.5, 0.5}};
    static const double places[5] = {0.1, 0.11, 0.5, 0.7, 0.95};
    for (int i = 0; i < TRIALS; i++) {
        const sp_photometry type = (sp_photometry)(i % 3);
        const bool is_round = i % 6 == SP_TYPE_C;
        const double *range = ranges[type];
        sp_angle angles[2][5];
        sp_unit shares[25];
        for (size_t k = 0; k < 5; k++) {
            angles[0][k] = (sp_angle)((range[0] + (range[1] - range[0]) * places[k]) * SP_TURN);
            angles[1][k] = (sp_angle)((range[2] + (range[3] - range[2]) * places[k]) * SP_TURN);
        }
        for (int k = 0; k < 25; k++) {
            const sp_angle vertical = angles[0][k % 5];
            const sp_angle horizontal = angles[1][k / 5];
            shares[k] = (sp_unit)lrint(profile_shape(ldexp(vertical, -30), ldexp(horizontal, -30)) * SP_ONE);
        }
        const sp_profile profile = {type, {5, angles[0]}, {is_round ? 1 : 5, angles[1]}, shares};
        const double turns[2] = {between(range[0], range[1]), between(range[2], range[3])};
        const double v = 2 * LP_PI * turns[0];
        const double h = 2 * LP_PI * turns[1];
        const lp_vec3 directions[] = {[SP_TYPE_C] = {sin(v) * cos(h), sin(v) * sin(h), -cos(v)},
                                      [SP_TYPE_B] = {cos(h) * sin(v), -sin(h), -cos(h) * cos(v)},
                                      [SP_TYPE_A] = {sin(v), -cos(v) * sin(h), -cos(v) * cos(h)}};
        double inside = INFINITY;
        for (int k = 0; k < (is_round ? 1 : 2); k++) {
            inside = fmin(inside, fmin(turns[k] * SP_TURN - angles[k][0], angles[k][4] - turns[k] * SP_TURN));
        }
        if (inside > 0 || inside < -400) {
            const double expected = profile_shape(turns[0], is_round ? ldexp(angles[1][0], -30) : turns[1]);
            assert_near(sp_read_profile(&profile, held(directions[type], SP_ONE)), inside > 0 ? expected * SP_ONE : 0,
                        4 + 4e-8 / (2 * LP_PI) * SP_TURN * 1.4);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sun),
        cmocka_unit_test(sky),
        cmocka_unit_test(omni_spot_and_ball),
        cmocka_unit_test(rect_with_texture_and_doors),
        cmocka_unit_test(jo_point),
        cmocka_unit_test(profiles_of_each_type_with_uneven_angles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
