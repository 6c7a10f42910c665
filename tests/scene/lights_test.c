#include "loading.h"

#define OMNI "'type': 'omni', 'position': [1, 2, 3]"
#define SPOT "'type': 'spot', 'position': [1, 2, 3]"
#define RECT "'type': 'rect', 'position': [0, 1, 0], 'width': 4, 'height': 2, 'luminance': 300"
#define SUN "'type': 'sun', 'illuminance': 1000"
#define JO_POINT "'type': 'jo_point', 'position': [1, 2, 3], 'radius': 48"

TEST(all_lights_share_some_keys) {
    const lp_scene *scene =
        load("{'lights': [{" OMNI ", 'flux': 1, 'enabled': false}, {'type': 'sky', 'luminance': 30, 'distribution': "
             "'overcast'}, {" OMNI ", 'intensity': 5, 'name': 'key', 'shadows': false, 'visible': false, "
             "'color': [1, 0.5, 0], 'temperature': 2700, 'scale': 2}]}");
    const lp_light *sky = &scene->lights[0], *key = sky + 1;
    assert_int_equal(scene->light_count, 2);
    assert_string_equal(sky->name, "lights[1]");
    assert_true(sky->type == LP_SKY && sky->sky.luminance == 30 && sky->sky.overcast);
    assert_true(sky->shadows && sky->visible && sky->tint.b == 1);
    assert_string_equal(key->name, "key");
    assert_true(!key->shadows && !key->visible && key->tint.b == 0);
    assert_relative(key->tint.r, 2 * 1.9352, 1e-3);
    assert_relative(key->tint.g, 0.8036, 1e-3);
}

TEST(the_compass_follows_the_up_axis) {
#define COMPASS_SUN "'lights': [{" SUN ", 'azimuth': 60, 'elevation': 30}]}"
    const double north = sqrt(3) / 4;
    assert_vec3_near(load("{" COMPASS_SUN)->lights->sun.to_sun, 0.75, 0.5, -north, 1e-15);
    assert_vec3_near(load("{'up': 'z', " COMPASS_SUN)->lights->sun.to_sun, 0.75, north, 0.5, 1e-15);
    assert_vec3_near(load("{'up': '-y', " COMPASS_SUN)->lights->sun.to_sun, 0.75, -0.5, north, 1e-15);

    const lp_sun *sun = &load(LIGHT(SUN ", 'to_sun': [0, -3, 4]"))->lights->sun;
    assert_vec3_near(sun->to_sun, 0, -0.6, 0.8, 1e-15);
    assert_near(sun->half_angle, 0.265 * LP_PI / 180, 1e-15);
}

TEST(the_sun_is_placed_by_the_clock_and_sets) {
#define GOLDEN SUN ", 'latitude': 39.742476, 'longitude': -105.1786"
    /* The worked example of NREL's Solar Position Algorithm. */
    const lp_sun *sun = &load(LIGHT(GOLDEN ", 'time': '2003-10-17T12:30:30-07:00'"))->lights->sun;
    assert_vec3_near(sun->to_sun, -0.190043, 0.641294, 0.743388, lp_radians(0.02));
    assert_int_equal(load(LIGHT(GOLDEN ", 'time': '2003-10-17T23:00-07:00'"))->light_count, 0);
    assert_contains(warnings, "lights[0].time: the sun is");
}

TEST(a_profile_gives_the_amount_and_is_read_once) {
    write_scratch("lamp.ies", "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 10\n0 45 90\n0\n70 50 0\n");
    const lp_scene *scene =
        load("{'lights': [{" OMNI ", 'ies': 'lamp.ies'}, {" SPOT ", 'ies': 'lamp.ies', 'flux': 800, 'radius': 0.5}]}");
    const lp_omni *omni = &scene->lights[0].omni, *spot = &scene->lights[1].omni;
    assert_true(omni->amount == 70 && !omni->amount_is_flux && !omni->is_spot && omni->radius == 0);
    assert_true(spot->amount == 800 && spot->amount_is_flux && spot->is_spot && spot->inner_angle == 0);
    assert_near(spot->outer_angle, LP_PI / 4, 1e-15);
    assert_true(omni->profile == spot->profile && scene->file_count == 2);
    assert_vec3_near(lp_light_bounds(&scene->lights[1]).high, 1.5, 2.5, 3.5, 0);
}

TEST(c0_is_east_unless_the_light_is_aimed_there) {
    const lp_frame *frame = &load(LIGHT(OMNI ", 'flux': 1"))->lights->omni.frame;
    assert_vec3_near(frame->x, 1, 0, 0, 0);
    assert_vec3_near(frame->y, 0, 0, -1, 0);
    assert_vec3_near(frame->z, 0, 1, 0, 0);
    assert_vec3_near(load(LIGHT(OMNI ", 'flux': 1, 'direction': [-1, 0, 0]"))->lights->omni.frame.x, 0, 0, 1, 0);
    frame = &load("{'up': 'z', 'lights': [{" OMNI ", 'flux': 1, 'direction': [4, 3, 0]}]}")->lights->omni.frame;
    assert_vec3_near(frame->x, -0.6, 0.8, 0, 1e-15);
    assert_vec3_near(load(LIGHT(OMNI ", 'flux': 1, 'c0': [0, 5, 2]"))->lights->omni.frame.x, 0, 0, 1, 1e-15);
}

TEST(a_rectangle_reads_correctly_from_its_lit_side) {
    const lp_light *light = load(LIGHT(RECT))->lights;
    assert_vec3_near(light->rect.frame.x, -1, 0, 0, 0);
    assert_vec3_near(light->rect.frame.y, 0, 0, -1, 0);
    assert_vec3_near(lp_light_bounds(light).high, 2, 1, 1, 0);
    assert_true(light->rect.door_depth == 0 && light->rect.door_flare == 0);
    assert_vec3_near(load(LIGHT(RECT ", 'direction': [0, 0, 2]"))->lights->rect.frame.x, 1, 0, 0, 0);
}

TEST(both_door_angles_mean_the_same_doors) {
    static const char *const texts[] = {LIGHT(RECT ", 'barn_door': {'length': 2, 'angle_from_normal': 30}"),
                                        LIGHT(RECT ", 'barn_door': {'length': 2, 'angle_from_panel': 60}")};
    for (size_t i = 0; i < LP_COUNT_OF(texts); i++) {
        const lp_rect *rect = &load(texts[i])->lights->rect;
        assert_near(rect->door_depth, sqrt(3), 1e-15);
        assert_near(rect->door_flare, 1, 1e-15);
    }
    assert_true(load(LIGHT(RECT ", 'barn_door': {'length': 2, 'angle_from_normal': 90}"))->lights->rect.door_depth ==
                0);
}

TEST(a_jo_point_has_the_engines_defaults) {
    const lp_jo_point *point = &load(LIGHT(JO_POINT ", 'rgb': [255, 152, 70]"))->lights->jo_point;
    assert_true(point->rgb[1] == 152 && point->strength == 256 && point->intensity == 256 && !point->is_spot);
    point = &load(LIGHT(JO_POINT ", 'spot': {'direction': [2, 0, 0], 'cone_angle': 90}"))->lights->jo_point;
    assert_true(point->is_spot && point->rgb[2] == 255 && point->direction.x == 1);
    assert_near(point->half_angle, LP_PI / 4, 1e-15);
}

TEST(impossible_lights_are_refused) {
    static const char *const cases[][2] = {
        {LIGHT(OMNI), "lights[0]: needs \"intensity\" in candela"},
        {LIGHT(OMNI ", 'intensity': 1, 'flux': 1"), "has both \"intensity\" and \"flux\""},
        {LIGHT(OMNI ", 'ies': 'absent.ies', 'enabled': false"), "lights[0].ies: "},
        {LIGHT(OMNI ", 'flux': 1e10, 'scale': 1e10"), "is too bright"},
        {LIGHT(OMNI ", 'flux': 1, 'c0': [0, 1, 0]"), "c0: lies along the line of aim"},
        {LIGHT(SPOT ", 'flux': 1, 'inner_angle': 50"), "inner_angle: must be at most \"outer_angle\", which is 45"},
        {LIGHT(SUN), "needs one of \"to_sun\", \"azimuth\", \"time\""},
        {LIGHT(SUN ", 'to_sun': [0, 1, 0], 'elevation': 9"), "has \"elevation\", so it needs \"azimuth\""},
        {LIGHT(SUN ", 'time': '2024-06-21T12:00Z', 'latitude': 9"), "needs \"longitude\""},
        {LIGHT(GOLDEN ", 'time': '2024-06-21T12:00'"), "lights[0].time: \"2024-06-21T12:00\" must end in Z"},
        {LIGHT(RECT ", 'barn_door': {'length': 1, 'angle': 60}"), "barn_door.angle: engines disagree"},
        {LIGHT(RECT ", 'barn_door': {'length': 1}"), "needs one of \"angle_from_normal\", \"angle_from_panel\""},
        {LIGHT(RECT ", 'direction': [0, 0, 1], 'up': [0, 0, 2]"), "lights[0].up: lies along"},
        {LIGHT(RECT ", 'texture': 'scene.json'"), "lights[0].texture: "},
        {LIGHT(JO_POINT ", 'temperature': 3000"), "but \"jo_point\" does not"},
        {LIGHT(JO_POINT ", 'rgb': [1, 0.5, 0]"), "rgb[1]: must be a whole number"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_lights_share_some_keys),
        cmocka_unit_test(the_compass_follows_the_up_axis),
        cmocka_unit_test(the_sun_is_placed_by_the_clock_and_sets),
        cmocka_unit_test(a_profile_gives_the_amount_and_is_read_once),
        cmocka_unit_test(c0_is_east_unless_the_light_is_aimed_there),
        cmocka_unit_test(a_rectangle_reads_correctly_from_its_lit_side),
        cmocka_unit_test(both_door_angles_mean_the_same_doors),
        cmocka_unit_test(a_jo_point_has_the_engines_defaults),
        cmocka_unit_test(impossible_lights_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
