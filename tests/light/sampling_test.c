/* Each light's `sample`, `density` and `look` agree. */
#include "render/world.h"
#include "support/radiance.h"
#include "support/sampler.h"

typedef struct lit_point {
    const lp_world *world;
    const lp_emitter *emitter;
    lp_receiver_lanes receiver;
} lit_point;

static lit_point light_point(const trial *setup, lp_vec3 position, lp_vec3 normal) {
    const lp_world *world = prepare(setup)->world;
    const lp_light_set *sets = world->lighting.sets;
    return (lit_point){
        world,
        sets[sets[LP_DISTANT_LIGHTS].count ? LP_DISTANT_LIGHTS : LP_LOCAL_LIGHTS].emitters,
        {spread_vector(lp_world_point(&world->geometry, position)), spread_vector(lp_vec3_normalize(normal))}};
}

static lp_arrival_lanes sample(const lit_point *point, lp_vec2_lanes random) {
    lp_arrival_lanes arrival = {0};
    point->emitter->model->sample(point->emitter->state, &point->receiver, &random, &arrival);
    return arrival;
}

/* With its density. Both that and the amount are 0 where no light comes. */
static lp_arrival_lanes look(const lit_point *point, lp_vec3_lanes direction) {
    const lp_emitter *emitter = point->emitter;
    lp_arrival_lanes seen = {.direction = direction};
    lp_mask is_lit = emitter->model->look(emitter->state, &point->receiver.position, &seen);
    is_lit &= lp_sum(seen.amount) > 0;
    seen.amount = lp_keep3(is_lit, seen.amount);
    seen.density = lp_keep(is_lit, emitter->model->density(emitter->state, &point->receiver, &seen));
    return seen;
}

static lp_vec3_lanes draw(const void *context, lp_vec2_lanes random) {
    return sample(context, random).direction;
}

static lp_floats density(const void *context, lp_vec3_lanes direction) {
    return look(context, direction).density;
}

/* Rounding may carry one sample in a thousand over an edge. It moves those that graze a curved light much further. */
static void assert_samples_match_looks(const lit_point *point, const char *name, float least_cosine) {
    enum {
        TRIES = 8192
    };
    uint64_t seed = 2;
    int mismatches = 0;
    for (int i = 0; i < TRIES; i += LP_LANE_COUNT) {
        const lp_floats first = random_lanes(&seed);
        const lp_arrival_lanes drawn = sample(point, (lp_vec2_lanes){first, random_lanes(&seed)});
        const lp_arrival_lanes seen = look(point, drawn.direction);
        const lp_floats excess = lp_length(lp_subtract(lp_scale(drawn.amount, drawn.density), seen.amount));
        const lp_mask matches = (excess <= 1e-4F * lp_length(seen.amount)) &
                                (lp_abs(drawn.density - seen.density) <= 1e-3F * seen.density) &
                                (lp_abs(drawn.distance - seen.distance) <= 1e-3F * seen.distance) &
                                (lp_dot(drawn.normal, seen.normal) > 0.999F);
        const lp_mask is_dark = (lp_sum(drawn.amount) == 0) & (seen.density == 0);
        const lp_mask grazes = lp_abs(lp_dot(drawn.normal, drawn.direction)) < least_cosine;
        mismatches += __builtin_popcount(lp_mask_bits(~(matches | is_dark | grazes)));
    }
    require(mismatches <= TRIES / 1000, "%s: %d samples differ from what is seen", name, mismatches);
}

/* On a diffuse surface no other strategy would make up for a direction that is never drawn. */
static void assert_all_light_is_drawn(const lit_point *point, const sampler *subject, const char *name) {
    uint64_t seed = 3;
    for (int i = 0; i < 4000; i++) {
        const lp_vec3 direction = lp_vec3_normalize(
            lp_vec3_add_scaled(lp_vec3_normalize(subject->axis), random_direction(&seed), subject->width * i / 1000));
        const lp_arrival_lanes seen = look(point, spread_vector(direction));
        const bool contributes = lp_sum(seen.amount)[0] > 0 && lp_dot(seen.direction, point->receiver.normal)[0] > 1e-4;
        require(!contributes || seen.density[0] > 0, "%s: %s is never drawn", name, vector_text(direction));
    }
}

/* `axis` and `width` say about where the receiver sees the light. */
static void check_light(const char *name, const trial *setup, lp_sensor receiver, lp_vec3 axis, double width) {
    const lit_point point = light_point(setup, receiver.position, receiver.direction);
    const sampler subject = {&point, draw, density, axis, width};
    assert_sampler_fits(&subject, name);
    assert_samples_match_looks(&point, name, 0);
    assert_all_light_is_drawn(&point, &subject, name);
}

/* For a light about the origin. */
static void check_lamp(const char *name, const trial *setup, lp_vec3 position, lp_vec3 normal, double radius) {
    const double width = fmin(radius / lp_vec3_length(position), 2);
    check_light(name, setup, (lp_sensor){position, normal}, lp_vec3_scale(position, -1), width / 2);
}

TEST(sun) {
    const double diameters[] = {0.53, 40, 180};
    for (size_t i = 0; i < LP_COUNT_OF(diameters); i++) {
        const trial setup =
            set_up("{'lights': [{'type': 'sun', 'illuminance': 9, 'to_sun': [1, 2, -3], 'angular_diameter': %g}]}",
                   diameters[i]);
        check_light("sun", &setup, (lp_sensor){.direction = {0, 1, 0}}, VEC(1, 2, -3), lp_radians(diameters[i]) / 4);
    }
}

TEST(sky) {
    const lp_vec3 normals[] = {{0, 1, 0}, {1, 2, 1}, {0, 0, -1}, {1, -2, 0.5}};
    for (size_t i = 0; i < LP_COUNT_OF(normals); i++) {
        const trial setup = set_up("{'lights': [{'type': 'sky', 'luminance': 9, 'distribution': '%s'}]}",
                                   i % 2 ? "overcast" : "uniform");
        check_light("sky", &setup, (lp_sensor){.direction = normals[i]}, lp_vec3_add(normals[i], VEC(0, 2, 0)), 1);
    }
}

TEST(ball) {
    trial setup = set_up("{'lights': [{'type': 'omni', 'position': [0, 0, 0], 'intensity': 9, 'radius': 0.5}]}");
    check_lamp("ball", &setup, VEC(1, -1, 0.5), VEC(0, 1, 0), 0.5);
    check_lamp("ball, almost touching", &setup, VEC(0, -0.505, 0), VEC(1, 1, 0), 0.5);
    check_lamp("ball, far", &setup, VEC(300, -200, 100), VEC(0, 1, 0), 0.5);
    setup = set_up("{'lights': [{'type': 'spot', 'position': [0, 0, 0], 'intensity': 9, 'radius': 0.5}]}");
    check_lamp("spot ball", &setup, VEC(1, -2, 0), VEC(0, 1, 0), 0.5);
}

static trial set_up_panel(const char *keys) {
    return set_up("{'lights': [{'type': 'rect', 'position': [0, 0, 0], 'direction': [0.1, -1, 0.2], 'up': [1, 0, 1],"
                  "'width': 2, 'height': 1, 'luminance': 9 %s}]}",
                  keys);
}

static void check_panel(const char *keys) {
    const trial setup = set_up_panel(keys);
    check_lamp(text_of("rect%s", keys), &setup, VEC(0.9, -1.5, 0.3), VEC(0, 1, 0), 1);
    check_lamp(text_of("near rect%s", keys), &setup, VEC(0.01, -0.08, 0.02), VEC(0.2, 1, 0), 1);
    check_lamp(text_of("far rect%s", keys), &setup, VEC(90, -200, 60), VEC(0, 1, 0), 1);
    check_lamp(text_of("rect across the horizon%s", keys), &setup, VEC(0.1, -0.8, 0), VEC(1, 0.1, 0), 1);
}

/* Uneven in size and in brightness, with black holes. */
static void write_patchwork(void) {
    lp_rgb texels[7 * 5];
    uint64_t seed = 4;
    for (size_t i = 0; i < LP_COUNT_OF(texels); i++) {
        const double level = i % 6 == 2 ? 0 : exp(random_between(&seed, -3, 2));
        texels[i] = lp_rgb_scale(i % 2 ? RGB(1, 0.5, 0.2) : RGB(0, 0, 1), level);
    }
    write_texture("patchwork.pfm", 7, 5, texels);
}

#define TEXTURE ", 'texture': 'patchwork.pfm'"
#define DOORS ", 'barn_door': {'length': 0.6, 'angle_from_normal': 10}"

TEST(rect) {
    write_patchwork();
    check_panel("");
    check_panel(TEXTURE);
    check_panel(DOORS);
    check_panel(TEXTURE DOORS);
}

TEST(rect_by_area) {
    write_patchwork();
    trial setup = set_up_panel(TEXTURE DOORS);
    setup.settings.estimator = LP_PLAIN;
    check_lamp("rect by area", &setup, VEC(0.9, -1.5, 0.3), VEC(0, 1, 0), 1);
}

static trial set_up_glow(const char *shape) {
    write_patchwork();
    return set_up("{'materials': {'glow': {'type': 'emissive', 'luminance': 9" TEXTURE "}},"
                  "'shapes': [{'material': 'glow', %s}]}",
                  shape);
}

TEST(emissive_triangle) {
    const trial setup = set_up_glow("'type': 'polygon', 'points': [[-1, 0, -0.5], [1, 0.2, -0.3], [0, 0, 1]]");
    check_lamp("triangle", &setup, VEC(0.5, -1.5, 0.3), VEC(0, 1, 0), 1);
    check_lamp("near triangle", &setup, VEC(0, -0.3, 0), VEC(1, 1, 0), 1);
}

TEST(emissive_ellipsoid) {
    trial setup = set_up_glow("'type': 'sphere', 'center': [0, 0, 0], 'radius': 0.5");
    check_lamp("sphere", &setup, VEC(0.5, -1.5, 0.3), VEC(0, 1, 0), 0.5);
    setup = set_up_glow("'type': 'sphere', 'center': [0, 0, 0], 'radius': 1,"
                        "'transform': {'scale': [1, -0.2, 0.5], 'rotate': [20, 30, 40]}");
    check_lamp("ellipsoid", &setup, VEC(0.5, -2, 0.3), VEC(0, 1, 0), 1);
    check_lamp("near ellipsoid", &setup, VEC(0.2, -0.4, 0), VEC(0, 1, 0), 1);
}

TEST(emissive_cones_and_bubbles) {
    const char *const shapes[] = {"ring s 0 0 8 0 0 0 .2 -1 .1 .3 .8", "cone s 0 0 8 0 -.2 0 0 .2 0 .1 .9",
                                  "bubble s 0 0 4 0 0 0 2", "source s 0 0 4 1 -1 0 250"};
    for (size_t i = 0; i < LP_COUNT_OF(shapes); i++) {
        const trial setup = set_up_radiance(text_of("void light l 0 0 3 1 2 3 l %s", shapes[i]), "");
        check_lamp(shapes[i], &setup, VEC(0.5, -1.5, 0.3), VEC(0, 1, 0), 1);
    }
    const trial setup = set_up_radiance("void light l 0 0 3 1 2 3 l cup s 0 0 8 0 -1 0 0 1 0 1 .4", "");
    check_lamp("inside a cup", &setup, VEC(0.2, -0.5, 0.1), VEC(0, 1, 0), 1);
}

/* At a silhouette the density is infinite, which the chi-square test cannot integrate. But its inverse must add up to
 * the solid angle in which the light is seen. */
TEST(emissive_cones_with_a_silhouette) {
    enum {
        TRIES = 1 << 17
    };
    const char *const shapes[] = {"cylinder s 0 0 7 -.7 0 -.3 .7 .2 .3 .4", "cone s 0 0 8 0 0 -.5 0 .1 .5 .8 0"};
    for (size_t i = 0; i < LP_COUNT_OF(shapes); i++) {
        const trial setup = set_up_radiance(text_of("void light l 0 0 3 1 2 3 l %s", shapes[i]), "");
        const lit_point point = light_point(&setup, VEC(0.2, -0.8, 0.1), VEC(0, 1, 0));
        assert_samples_match_looks(&point, shapes[i], 0.03F);
        uint64_t seed = 4;
        double drawn = 0;
        double seen = 0;
        for (int tried = 0; tried < TRIES; tried += LP_LANE_COUNT) {
            const lp_floats first = random_lanes(&seed);
            const lp_vec2_lanes random = {first, random_lanes(&seed)};
            const lp_floats solid_angles = lp_positive(1 / sample(&point, random).density);
            const lp_mask is_seen = density(&point, lp_sample_cone(lp_spread(2), random)) > 0;
            for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
                drawn += solid_angles[lane] / TRIES;
                seen += is_seen[lane] ? 4 * LP_PI / TRIES : 0;
            }
        }
        assert_near(drawn, seen, 5 * sqrt(4 * LP_PI * seen / TRIES));
    }
}

/* The lanes that are not aimed spread evenly over the sphere, by the random numbers that aiming leaves them. */
static lp_vec3_lanes draw_with_glints(const void *context, lp_vec2_lanes random) {
    const lit_point *point = context;
    lp_vec3_lanes aimed = {0};
    const lp_mask is_aimed = lp_aim_at_glints(&point->world->glints, &point->receiver, &random, &aimed);
    return lp_select3(is_aimed, aimed, lp_sample_cone(lp_spread(2), random));
}

static lp_floats density_with_glints(const void *context, lp_vec3_lanes direction) {
    const lit_point *point = context;
    return lp_density_with_glints(&point->world->glints, &point->receiver, &direction, lp_spread(0.25F / LP_PI_F));
}

static void check_glints(double roughness, const char *more_lights, int count, lp_vec3 normal) {
    const trial setup = set_up("{'materials': {'floor': {'type': 'glossy', 'roughness': %g}},"
                               "'shapes': [{'type': 'polygon', 'material': 'floor',"
                               "'points': [[-2, 0, -2], [-2, 0, 2], [2, 0, 2], [2, 0, -2]]}],"
                               "'lights': [{'type': 'sun', 'illuminance': 9, 'to_sun': [1, 1, 0]} %s]}",
                               roughness, more_lights);
    const lit_point point = light_point(&setup, VEC(0, 1, 0), normal);
    assert_int_equal(point.world->glints.count, count);
    const double width = roughness * roughness + 0.002;
    assert_sampler_fits(&(sampler){&point, draw_with_glints, density_with_glints, {1, -1, 0}, width}, "glints");
}

TEST(glint_aiming) {
    const char *lamps = ", {'type': 'omni', 'position': [-2, 2, 0], 'intensity': 50, 'radius': 0.1},"
                        "{'type': 'omni', 'position': [1, 3, 2], 'intensity': 200}";
    check_glints(0.03, "", 1, VEC(0, -1, 0));
    check_glints(0.25, lamps, 3, VEC(0, -1, 0));
    check_glints(0.25, lamps, 3, VEC(1, 0, 0)); /* one image is behind the receiver */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sun),
        cmocka_unit_test(sky),
        cmocka_unit_test(ball),
        cmocka_unit_test(rect),
        cmocka_unit_test(rect_by_area),
        cmocka_unit_test(emissive_triangle),
        cmocka_unit_test(emissive_ellipsoid),
        cmocka_unit_test(emissive_cones_and_bubbles),
        cmocka_unit_test(emissive_cones_with_a_silhouette),
        cmocka_unit_test(glint_aiming),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
