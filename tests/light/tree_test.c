/* The light tree, against trying every light. */
#include "render/world.h"
#include "support/sampler.h"
#include "support/trial.h"

enum {
    MOST_LIGHTS = 1024
};

typedef void set_check(const lp_geometry *geometry, const lp_light_set *set);

static void check_each_set(trial setup, set_check *check) {
    const lp_world *world = prepare(&setup)->world;
    for (int kind = 0; kind < LP_LIGHT_KIND_COUNT; kind++) {
        assert_true(world->lighting.sets[kind].count <= MOST_LIGHTS);
        if (world->lighting.sets[kind].count > 0) {
            check(&world->geometry, &world->lighting.sets[kind]);
        }
    }
}

static void check_each_scene(set_check *check) {
    check_each_set(set_up("{'lights': [%s]}", mixed_lights_text(1)), check);
    check_each_set(set_up("{'lights': [%s]}", mixed_lights_text(1000)), check);
    const char *lights = "{'type': 'sky', 'luminance': 1}";
    uint64_t seed = 1;
    for (int i = 0; i < 12; i++) {
        const char *aim = vector_text(random_direction(&seed));
        lights = text_of("%s, {'type': 'sun', 'illuminance': 3, 'to_sun': %s, 'angular_diameter': %d},"
                         "{'type': 'spot', 'position': [0, 2, 0], 'intensity': 9, 'direction': %s, 'outer_angle': %d},"
                         "{'type': 'jo_point', 'position': %s, 'radius': 2, 'spot': {'cone_angle': %d}}",
                         lights, aim, 16 * i, aim, 4 + 16 * i, aim, 15 + 15 * i);
    }
    check_each_set(set_up("{'materials': {'glow': {'type': 'emissive', 'luminance': 2}}, 'lights': [%s], 'shapes': ["
                          "{'type': 'box', 'min': [1, 0, 1], 'max': [3, 1, 2], 'material': 'glow'},"
                          "{'type': 'sphere', 'center': [-1, 2, 0], 'radius': 1, 'material': 'glow',"
                          "'transform': {'scale': [2, 0.3, 1], 'rotate': [10, 20, 30]}}]}",
                          lights),
                   check);
}

/* Among the lights and below them. */
static lp_receiver_lanes random_receivers(const lp_geometry *geometry, uint64_t *seed) {
    lp_receiver_lanes receivers = {0};
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        const lp_vec3 offset = random_direction(seed);
        const lp_vec3 position = {5 * offset.x, 1.5 + 1.5 * offset.y, 5 * offset.z};
        lp_set_lane(&receivers.position, lane, lp_narrow(lp_world_point(geometry, position)));
        lp_set_lane(&receivers.normal, lane, lp_narrow(random_direction(seed)));
    }
    return receivers;
}

/* From polished to rough, and none in every other lane. */
static lp_lobe_lanes random_lobes(const lp_geometry *geometry, uint64_t *seed) {
    const lp_floats blur = random_lanes(seed);
    return (lp_lobe_lanes){random_receivers(geometry, seed).normal,
                           lp_keep((lp_lane_numbers() & 1) == 1, 1e-6F + blur * blur * blur * blur)};
}

/* Each lane is a receiver of its own. */
static void check_choices(const lp_geometry *geometry, const lp_light_set *set) {
    enum {
        TRIES = 1 << 15
    };
    static lp_floats chances[MOST_LIGHTS];
    static double observed[LP_LANE_COUNT * MOST_LIGHTS];
    static double expected[LP_LANE_COUNT * MOST_LIGHTS];
    const int count = (int)set->count;
    uint64_t seed = 2;
    const lp_receiver_lanes receivers = lp_receiver_in_tree(set, random_receivers(geometry, &seed));
    const lp_lobe_lanes lobes = random_lobes(geometry, &seed);
    const lp_mask is_active = lp_lane_numbers() != 2;
    for (int light = 0; light < count; light++) {
        chances[light] = lp_keep(is_active, lp_light_chance(&set->tree, &receivers, &lobes, is_active, light));
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            expected[light * LP_LANE_COUNT + lane] = (double)TRIES * chances[light][lane];
            observed[light * LP_LANE_COUNT + lane] = 0;
        }
    }
    for (int i = 0; i < TRIES; i++) {
        const lp_choice_lanes choice = lp_choose_light(&set->tree, &receivers, &lobes, is_active, random_lanes(&seed));
        LP_FOR_EACH_LANE (lane, choice.chance > 0) {
            assert_in_range(choice.index[lane], 0, count - 1);
            assert_relative(choice.chance[lane], chances[choice.index[lane]][lane], 1e-4);
            observed[choice.index[lane] * LP_LANE_COUNT + lane]++;
        }
    }
    const double chance = chi_square_chance(observed, expected, set->count * LP_LANE_COUNT);
    require(chance > SIGNIFICANCE, "%d lights of kind %d: chance %g", count, set->kind, chance);
}

TEST(lights_are_chosen_as_often_as_reported) {
    check_each_scene(check_choices);
}

static void check_contributors(const lp_geometry *geometry, const lp_light_set *set) {
    uint64_t seed = 3;
    int contributions = 0;
    for (size_t tries = 0; tries < 200000; tries += set->count * LP_LANE_COUNT) {
        const lp_receiver_lanes receivers = random_receivers(geometry, &seed);
        const lp_receiver_lanes in_tree = lp_receiver_in_tree(set, receivers);
        const lp_lobe_lanes lobes = random_lobes(geometry, &seed);
        const lp_floats first = random_lanes(&seed);
        const lp_vec2_lanes random = {first, random_lanes(&seed)};
        for (int light = 0; light < (int)set->count; light++) {
            lp_arrival_lanes arrival;
            set->emitters[light].model->sample(set->emitters[light].state, &receivers, &random, &arrival);
            const lp_mask is_faced =
                (lp_dot(arrival.direction, receivers.normal) > 1e-5F) | -(set->kind == LP_TWO_SIDED_LIGHTS);
            const lp_floats chance = lp_light_chance(&set->tree, &in_tree, &lobes, lp_spread_int(-1), light);
            LP_FOR_EACH_LANE (lane, is_faced & (lp_sum(arrival.amount) > 0)) {
                require(chance[lane] > 0, "light %d of kind %d is never chosen", light, set->kind);
                contributions++;
            }
        }
    }
    assert_true(contributions > 1000);
}

TEST(every_light_that_contributes_has_a_chance) {
    check_each_scene(check_contributors);
}

static void count_visit(void *context, int light, lp_mask may_meet) {
    lp_ints *visits = context;
    visits[light] -= may_meet;
}

static void check_searches(const lp_geometry *geometry, const lp_light_set *set) {
    static lp_ints visits[MOST_LIGHTS];
    uint64_t seed = 4;
    int meetings = 0;
    for (int i = 0; i < 4000; i += LP_LANE_COUNT) {
        const lp_receiver_lanes rays = random_receivers(geometry, &seed);
        const lp_vec3_lanes origin = lp_receiver_in_tree(set, rays).position;
        const lp_mask is_active = random_lanes(&seed) < 0.9F;
        memset(visits, 0, sizeof visits);
        lp_visit_lights_along(&set->tree, &origin, &rays.normal, is_active, count_visit, visits);
        for (int light = 0; light < (int)set->count; light++) {
            const lp_emitter *emitter = &set->emitters[light];
            lp_arrival_lanes seen = {.direction = rays.normal};
            const lp_mask may_be_visited = is_active & -(emitter->model->look != NULL);
            const lp_mask is_met = emitter->model->look
                                       ? is_active & emitter->model->look(emitter->state, &rays.position, &seen)
                                       : lp_spread_int(0);
            require(!lp_any((visits[light] < (is_met & 1)) | (visits[light] > (may_be_visited & 1))),
                    "light %d of kind %d is missed, or visited too often", light, set->kind);
            meetings += __builtin_popcount(lp_mask_bits(is_met));
        }
    }
    assert_true(meetings > 100 || !set->has_size);
}

TEST(a_ray_finds_every_light_that_it_meets_once) {
    check_each_scene(check_searches);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lights_are_chosen_as_often_as_reported),
        cmocka_unit_test(every_light_that_contributes_has_a_chance),
        cmocka_unit_test(a_ray_finds_every_light_that_it_meets_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
