/* What each light gives a sensor, against closed forms. */
#include "render/scenery.h"

TEST(a_sun_of_any_size_gives_its_illuminance) {
    const double diameters[] = {0, 0.53, 60, 180};
    for (size_t i = 0; i < LP_COUNT_OF(diameters); i++) {
        const trial setup = set_up("{'lights': [{'type': 'sun', 'illuminance': 500, 'scale': 2, 'color': [1, 0.5, 0],"
                                   "'to_sun': [0, 3, 4], 'angular_diameter': %g}]}",
                                   diameters[i]);
        assert_color(illuminance_at(&setup, ORIGIN, VEC(0, 3, 4)), RGB(1000, 500, 0));
        /* A hemisphere is partly below the horizon of a tilted sensor. */
        const double share = diameters[i] < 180 ? 0.6 : (1 + 0.6) / 2;
        assert_color(illuminance_at(&setup, VEC(5, 6, 7), UP), RGB(1000 * share, 500 * share, 0));
        assert_grey(illuminance_at(&setup, ORIGIN, VEC(0, -3, -4)), 0);
    }
}

TEST(a_penumbra_follows_the_part_of_the_disc_in_view) {
    const trial setup =
        set_up("{'render': {'bounces': 0}, 'shapes': [{'type': 'box', 'min': [-9, 10, -9],"
               "'max': [0, 10.000001, 9]}], 'lights': [{'type': 'sun', 'illuminance': 1, 'to_sun': [0, 1, 0]}]}");
    const double offsets[] = {-1.01, -0.6, 0, 0.3, 0.9, 1.01};
    for (size_t i = 0; i < LP_COUNT_OF(offsets); i++) {
        const lp_vec3 position = {offsets[i] * 10 * tan(lp_radians(0.265)), 0, 0};
        assert_grey(illuminance_at(&setup, position, UP), disc_share_beyond(fmax(-1, fmin(-offsets[i], 1))));
    }
}

TEST(skies_light_slopes_as_their_integrals_say) {
    for (int degrees = 0; degrees <= 150; degrees += 30) {
        const double tilt = lp_radians(degrees);
        const double uniform = LP_PI * (1 + cos(tilt)) / 2;
        const double by_height = 2 * (sin(tilt) + (LP_PI - tilt) * cos(tilt)) / 3;
        trial setup = set_up("{'lights': [{'type': 'sky', 'luminance': 10}]}");
        assert_grey(illuminance_at(&setup, ORIGIN, VEC(sin(tilt), cos(tilt), 0)), 10 * uniform);
        setup = set_up("{'up': 'z', 'lights': [{'type': 'sky', 'luminance': 30, 'distribution': 'overcast'}]}");
        assert_grey(illuminance_at(&setup, ORIGIN, polar_direction(tilt, 2)), 10 * (uniform + 2 * by_height));
        assert_grey(illuminance_at(&setup, ORIGIN, VEC(0, 0, -1)), 0);
    }
}

TEST(points_and_balls_follow_the_inverse_square) {
    for (int radius = 0; radius < 2; radius++) {
        const trial setup =
            set_up("{'lights': [{'type': 'omni', 'position': [1, 3, 0], 'flux': 1000, 'radius': %d}]}", radius);
        const lp_vec3 positions[] = {{0, 0, 0}, {1, 1.99, 0}, {-400, -900, 50}};
        for (size_t i = 0; i < LP_COUNT_OF(positions); i++) {
            assert_grey(illuminance_at(&setup, positions[i], UP),
                        1000 / (4 * LP_PI) * point_illuminance(VEC(1, 3, 0), positions[i], UP));
        }
        assert_grey(illuminance_at(&setup, ORIGIN, DOWN), 0);
    }
}

TEST(a_ball_on_the_horizon_gives_half_its_disc_and_nothing_inside) {
    const trial setup = set_up("{'lights': [{'type': 'omni', 'position': [2, 0, 0], 'intensity': 10, 'radius': 1}]}");
    const double half_angle = asin(0.5);
    assert_grey(illuminance_at(&setup, ORIGIN, UP), 10 / LP_PI * (half_angle - sin(half_angle) * cos(half_angle)));
    assert_grey(illuminance_at(&setup, VEC(1.5, 0, 0), VEC(1, 0, 0)), 0);
}

/* The share of its peak that a light sends along a direction in its own frame, where it is aimed along -z. */
typedef double beam_shape(lp_vec3 direction);

static double ramp(double cosine, double inner_degrees, double outer_degrees) {
    const double outer = cos(lp_radians(outer_degrees));
    return fmax(0, fmin((cosine - outer) / (cos(lp_radians(inner_degrees)) - outer), 1));
}

static double spot_shape(lp_vec3 direction) {
    return pow(ramp(-direction.z, 20, 70), 2);
}

/* The lumens of a beam whose peak is one candela. */
static double integrate_shape(beam_shape *shape) {
    enum {
        RINGS = 720,
        SECTORS = 360
    };
    double sum = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        const double angle = (ring + 0.5) * LP_PI / RINGS;
        for (int sector = 0; sector < SECTORS; sector++) {
            sum += shape(polar_direction(angle, (sector + 0.5) * 2 * LP_PI / SECTORS)) * sin(angle);
        }
    }
    return sum * (LP_PI / RINGS) * (2 * LP_PI / SECTORS);
}

/* The light is tilted and rolled, and sensors face it from all round, 2 m away. */
static void assert_beam(const char *keys, beam_shape *shape, double peak) {
    enum {
        COUNT = 2000
    };
    const lp_vec3 aim = UNIT(1, -2, 0.5);
    const lp_vec3 c0 = lp_vec3_normalize(lp_vec3_reject(VEC(0.3, 1, 2), aim));
    const lp_frame frame = {c0, lp_vec3_cross(c0, aim), lp_vec3_scale(aim, -1)};
    trial setup = set_up("{'lights': [{%s, 'position': [0, 0, 0], 'direction': [1, -2, 0.5] %s}]}", keys,
                         strstr(keys, "ies") ? ", 'c0': [0.3, 1, 2]" : "");
    static lp_sensor sensors[COUNT];
    static lp_reading readings[COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        const lp_vec3 direction = random_direction(&seed);
        sensors[i] = (lp_sensor){lp_vec3_scale(direction, 2), lp_vec3_scale(direction, -1)};
    }
    setup.settings.quantity = LP_ILLUMINANCE;
    read_sensors(&setup, sensors, COUNT, readings);
    for (int i = 0; i < COUNT; i++) {
        const double expected = peak / 4 * shape(lp_frame_project(&frame, lp_vec3_normalize(sensors[i].position)));
        assert_near(readings[i].value.g, expected, 1e-4 * expected + 1e-5 * peak);
    }
}

#define SPOT "'type': 'spot', 'inner_angle': 20, 'outer_angle': 70"

TEST(a_spot_has_gltf_falloff_and_its_stated_flux) {
    assert_beam(SPOT ", 'intensity': 80", spot_shape, 80);
    assert_beam(SPOT ", 'flux': 900", spot_shape, 900 / integrate_shape(spot_shape));
}

TEST(a_narrow_spot_keeps_its_flux) {
    const trial setup = set_up("{'lights': [{'type': 'spot', 'position': [0, 1, 0], 'flux': 1, 'outer_angle': 0.01}]}");
    assert_grey(illuminance_at(&setup, ORIGIN, UP), 3 / (LP_PI * pow(lp_radians(0.01), 2)));
}

/* Unevenly spaced, with two angles closer than any lookup grid would be. Candela is a product of the two tables. */
typedef struct angle_table {
    double degrees[6], factors[6];
} angle_table;

static const angle_table GAMMAS = {{0, 7, 40, 40.05, 41, 130}, {0.8, 1, 0.3, 0.35, 0.6, 0.1}};
static const angle_table C_PLANES = {{0, 30, 100, 190, 300, 360}, {0.5, 1, 0.2, 0.7, 0, 0.5}};
static const angle_table VERTICALS = {{-70, -20, -3, 0, 15, 80}, {0.1, 0.4, 1, 0.8, 0.3, 0.5}};
static const angle_table HORIZONTALS = {{-85, -50, -10, 5, 6, 60}, {0.6, 0.1, 0.9, 1, 0.7, 0.2}};

static double look_up(const angle_table *table, double radians) {
    const double degrees = lp_degrees(radians);
    for (int i = 0; i < 5; i++) {
        const double share = (degrees - table->degrees[i]) / (table->degrees[i + 1] - table->degrees[i]);
        if (share >= 0 && share <= 1) {
            return table->factors[i] * (1 - share) + table->factors[i + 1] * share;
        }
    }
    return 0;
}

/* Its peak is 200 cd. */
static void write_profile(int type, const angle_table *vertical, const angle_table *horizontal) {
    const char *text = text_of("IESNA:LM-63-2002\nTILT=NONE\n1 -1 200 6 6 %d 2 0 0 0\n1 1 10\n", type);
    for (int i = 0; i < 12; i++) {
        text = text_of("%s%g\n", text, (i < 6 ? vertical : horizontal)->degrees[i % 6]);
    }
    for (int i = 0; i < 36; i++) {
        text = text_of("%s%g\n", text, horizontal->factors[i / 6] * vertical->factors[i % 6]);
    }
    write_scratch("lamp.ies", text);
}

static double type_c_shape(lp_vec3 direction) {
    return look_up(&GAMMAS, acos(-direction.z)) * look_up(&C_PLANES, LP_PI + atan2(-direction.y, -direction.x));
}

static double type_b_shape(lp_vec3 direction) {
    return look_up(&VERTICALS, atan2(direction.x, -direction.z)) * look_up(&HORIZONTALS, asin(-direction.y));
}

static double type_a_shape(lp_vec3 direction) {
    return look_up(&VERTICALS, asin(direction.x)) * look_up(&HORIZONTALS, atan2(-direction.y, -direction.z));
}

static double masked_profile_shape(lp_vec3 direction) {
    return type_c_shape(direction) * spot_shape(direction);
}

TEST(profiles_of_each_type_are_bilinear_in_their_own_angles) {
    write_profile(1, &GAMMAS, &C_PLANES);
    assert_beam("'type': 'omni', 'ies': 'lamp.ies'", type_c_shape, 200);
    assert_beam("'type': 'omni', 'ies': 'lamp.ies', 'intensity': 7", type_c_shape, 7);
    write_profile(2, &VERTICALS, &HORIZONTALS);
    assert_beam("'type': 'omni', 'ies': 'lamp.ies'", type_b_shape, 200);
    write_profile(3, &VERTICALS, &HORIZONTALS);
    assert_beam("'type': 'omni', 'ies': 'lamp.ies'", type_a_shape, 200);
}

TEST(flux_rescales_a_profile_after_any_cone) {
    write_profile(1, &GAMMAS, &C_PLANES);
    assert_beam("'type': 'omni', 'ies': 'lamp.ies', 'flux': 900", type_c_shape, 900 / integrate_shape(type_c_shape));
    assert_beam(SPOT ", 'ies': 'lamp.ies'", masked_profile_shape, 200);
    assert_beam(SPOT ", 'ies': 'lamp.ies', 'flux': 900", masked_profile_shape,
                900 / integrate_shape(masked_profile_shape));
}

TEST(a_ball_reads_its_profile_from_its_centre) {
    write_profile(1, &GAMMAS, &C_PLANES);
    const trial setup = set_up("{'lights': [{'type': 'omni', 'position': [0, 2, 0], 'ies': 'lamp.ies', 'radius': 1}]}");
    /* Aimed down with C0 east, C90 is north. */
    assert_grey(illuminance_at(&setup, VEC(0.5, 0, -1), UP),
                200 * type_c_shape(UNIT(0.5, 1, -2)) * point_illuminance(VEC(0, 2, 0), VEC(0.5, 0, -1), UP));
}

/* The panel is 1.5 m by 1 m in the plane z = 0, and faces +z. */
typedef struct hood {
    double depth, flare;
} hood;

static polygon seen_through(hood doors, polygon texel, lp_vec3 eye) {
    const double x = 0.75 + doors.flare;
    const double y = 0.5 + doors.flare;
    const polygon mouth = patch(VEC(-x, -y, doors.depth), VEC(2 * x, 0, 0), VEC(0, 2 * y, 0));
    if (eye.z <= doors.depth) {
        const double flare = doors.flare * eye.z / doors.depth;
        return eye.z > 0 && fabs(eye.x) < 0.75 + flare && fabs(eye.y) < 0.5 + flare ? texel : (polygon){0};
    }
    for (int i = 0; i < 4 && doors.depth > 0; i++) {
        texel = clip_polygon(
            texel, eye,
            lp_vec3_cross(lp_vec3_subtract(mouth.corners[(i + 1) % 4], eye), lp_vec3_subtract(mouth.corners[i], eye)));
    }
    return texel;
}

static void check_panel(bool is_textured, const char *door_keys, hood doors) {
    static const lp_sensor sensors[] = {
        {{0.2, 0.1, 2}, {0, 0, -1}},
        {{1.6, -0.9, 1.2}, {-1, 0.5, -1}},
        {{-0.5, 0.2, 0.002}, {0.3, 0, -1}},
        {{0.1, 0.1, 0.3}, {-1, 1, 0}},
        {{-70, 90, 200}, {0, 0, -1}},
        {{1.5, 0, 0.2}, {-1, 0, 0}},
        {{0, 0, -1}, {0, 0, 1}},
        {{0, 0, 1}, {0, 0, 1}},
        {{-0.8, 0.3, 0.4}, {1, 0, -1}},
    };
    const trial setup = set_up("{'lights': [{'type': 'rect', 'position': [0, 0, 0], 'direction': [0, 0, 1],"
                               "'width': 1.5, 'height': 1, 'luminance': 40 %s %s}]}",
                               is_textured ? ", 'texture': 'chart.pfm'" : "", door_keys);
    for (const lp_sensor *sensor = sensors; sensor < sensors + LP_COUNT_OF(sensors); sensor++) {
        lp_rgb expected = {0};
        for (int i = 0; i < 6; i++) {
            const int row = i / 3;
            const polygon texel = patch(VEC(-0.75 + 0.5 * (i % 3), -0.5 * row, 0), VEC(0.5, 0, 0), VEC(0, 0.5, 0));
            const double share =
                polygon_illuminance(seen_through(doors, texel, sensor->position), sensor->position, sensor->direction);
            expected = lp_rgb_add(expected, lp_rgb_scale(is_textured ? CHART[row][i % 3] : GREY(1), 40 * share));
        }
        assert_color(illuminance_at(&setup, sensor->position, sensor->direction), expected);
    }
}

TEST(a_rect_gives_lamberts_formula_for_each_texel_that_the_doors_leave) {
    write_chart();
    for (int is_textured = 0; is_textured < 2; is_textured++) {
        check_panel(is_textured, "", (hood){0, 0});
        check_panel(is_textured, ", 'barn_door': {'length': 0.5, 'angle_from_normal': 0}", (hood){0.5, 0});
        check_panel(is_textured, ", 'barn_door': {'length': 0.6, 'angle_from_panel': 60}", (hood){0.3 * sqrt(3), 0.3});
    }
}

TEST(one_bright_texel_in_a_large_texture_is_found) {
    static lp_rgb texels[600][700];
    texels[100][650] = RGB(1e6, 2e6, 0);
    write_texture("star.pfm", 700, 600, (const lp_rgb *)texels);
    const trial setup = set_up("{'lights': [{'type': 'rect', 'position': [0, 0, 0], 'direction': [0, 0, 1],"
                               "'width': 7, 'height': 6, 'luminance': 1, 'texture': 'star.pfm'}]}");
    const polygon texel = patch(VEC(3, 1.99, 0), VEC(0.01, 0, 0), VEC(0, 0.01, 0));
    assert_color(illuminance_at(&setup, VEC(0, 0, 2), VEC(0, 0, -1)),
                 lp_rgb_scale(texels[100][650], polygon_illuminance(texel, VEC(0, 0, 2), VEC(0, 0, -1))));
}

#define JO_POINT                                                                                                       \
    "'type': 'jo_point', 'position': [0, 1, 0], 'radius': 2, 'rgb': [255, 51, 0], 'strength': 512, 'intensity': 64"

/* Eight steps at the light. */
static lp_rgb jo_illuminance(double distance, double share) {
    return lp_rgb_scale(RGB(1, 0.2, 0), 8 * LP_PI / 16 * share * 4 / (4 + distance * distance));
}

TEST(jo_point_lights_both_sides_out_to_four_radii) {
    const trial setup = set_up("{'lights': [{" JO_POINT "}]}");
    assert_color(illuminance_at(&setup, VEC(0, -1, 0), UP), jo_illuminance(2, 1));
    assert_color(illuminance_at(&setup, VEC(3, -3, 0), UP), jo_illuminance(5, 0.8));
    assert_color(illuminance_at(&setup, VEC(3, -3, 0), DOWN), jo_illuminance(5, 0.8));
    assert_color(illuminance_at(&setup, VEC(0, -6.99, 0), UP), jo_illuminance(7.99, 1));
    assert_grey(illuminance_at(&setup, VEC(0, -7.01, 0), UP), 0);
}

TEST(jo_point_has_a_linear_cone) {
    const trial setup = set_up("{'lights': [{" JO_POINT ", 'spot': {'cone_angle': 80}}]}");
    for (int degrees = 1; degrees < 50; degrees += 4) {
        const lp_vec3 along = {sin(lp_radians(degrees)), -cos(lp_radians(degrees)), 0};
        assert_color(illuminance_at(&setup, lp_vec3_add(UP, along), along), jo_illuminance(1, ramp(-along.y, 30, 40)));
    }
}

TEST(jo_point_shows_through_a_sheet_casts_shadows_and_does_not_bounce) {
    const trial setup = set_up("{'shapes': [{" FLOOR(3) "}, {'type': 'box', 'min': [-4, -2, -4], 'max': [4, 2, 4]}],"
                                                        "'lights': [{" JO_POINT "}]}");
    const lp_rgb on_floor = jo_illuminance(1, 1);
    assert_color(illuminance_at(&setup, ORIGIN, UP), on_floor);
    assert_color(illuminance_at(&setup, ORIGIN, DOWN), on_floor);
    assert_color(luminance_along(&setup, VEC(1, 1, 0), VEC(-1, -1, 0)), lp_rgb_scale(on_floor, 0.5 / LP_PI));
    assert_color(luminance_along(&setup, VEC(1, -1, 0), VEC(-1, 1, 0)), lp_rgb_scale(on_floor, 0.5 / LP_PI));
    assert_grey(illuminance_at(&setup, DOWN, UP), 0);
}

/* Each has a size, and gives 1 lux at the origin. */
static const struct {
    const char *keys;
    double luminance;
} OVERHEAD[] = {
    {"'type': 'sun', 'illuminance': 1, 'to_sun': [0, 1, 0], 'angular_diameter': 60", 4 / LP_PI},
    {"'type': 'sky', 'luminance': 0.3183098861837907", 1 / LP_PI},
    {"'type': 'omni', 'position': [0, 2, 0], 'intensity': 4, 'radius': 0.5", 16 / LP_PI},
    {"'type': 'spot', 'position': [0, 2, 0], 'intensity': 4, 'radius': 0.5", 16 / LP_PI},
    {"'type': 'rect', 'position': [0, 2, 0], 'luminance': 40000, 'width': 0.01, 'height': 0.01", 40000},
};

TEST(a_light_without_shadows_shines_through_shapes) {
    for (size_t i = 0; i < 2 * LP_COUNT_OF(OVERHEAD); i++) {
        const trial setup = set_up("{'render': {'bounces': 0}, 'lights': [{%s, 'shadows': %s}],"
                                   "'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}]}",
                                   OVERHEAD[i / 2].keys, i % 2 ? "true" : "false");
        assert_grey(illuminance_at(&setup, ORIGIN, UP), i % 2 ? 0 : 1);
    }
}

TEST(a_light_shows_its_luminance_unless_it_is_invisible) {
    for (size_t i = 0; i < 2 * LP_COUNT_OF(OVERHEAD); i++) {
        const trial setup = set_up("{'lights': [{%s, 'visible': %s}]}", OVERHEAD[i / 2].keys, i % 2 ? "true" : "false");
        assert_grey(luminance_along(&setup, ORIGIN, UP), i % 2 ? OVERHEAD[i / 2].luminance : 0);
        assert_grey(luminance_along(&setup, ORIGIN, DOWN), 0);
        assert_grey(illuminance_at(&setup, ORIGIN, UP), 1);
    }
}

TEST(the_nearest_light_stops_a_ray_but_blocks_no_light) {
    const trial setup = set_up("{'lights': [{%s}, {%s}, {%s}, {%s}]}", OVERHEAD[0].keys, OVERHEAD[1].keys,
                               OVERHEAD[2].keys, OVERHEAD[4].keys);
    assert_grey(luminance_along(&setup, ORIGIN, UP), 16 / LP_PI);
    assert_grey(luminance_along(&setup, VEC(3, 0, 0), UP), 5 / LP_PI); /* the sun, against the sky */
    assert_grey(illuminance_at(&setup, ORIGIN, UP), 4);
}

TEST(a_rect_shows_its_texture_from_the_front_alone) {
    write_chart();
    const trial setup =
        set_up("{'lights': [{'type': 'sky', 'luminance': 3}, {'type': 'rect', 'position': [0, 0, 0],"
               "'direction': [0, 0, 1], 'width': 3, 'height': 2, 'luminance': 8, 'texture': 'chart.pfm'}]}");
    for (int i = 0; i < 6; i++) {
        const int row = i / 3;
        assert_color(luminance_along(&setup, VEC(i % 3 - 1, 0.4 - row, 1), VEC(0, 0.1, -1)),
                     lp_rgb_scale(CHART[row][i % 3], 8));
        assert_grey(luminance_along(&setup, VEC(i % 3 - 1, 0.4 - row, -1), VEC(0, 0.1, 1)), 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sun_of_any_size_gives_its_illuminance),
        cmocka_unit_test(a_penumbra_follows_the_part_of_the_disc_in_view),
        cmocka_unit_test(skies_light_slopes_as_their_integrals_say),
        cmocka_unit_test(points_and_balls_follow_the_inverse_square),
        cmocka_unit_test(a_ball_on_the_horizon_gives_half_its_disc_and_nothing_inside),
        cmocka_unit_test(a_spot_has_gltf_falloff_and_its_stated_flux),
        cmocka_unit_test(a_narrow_spot_keeps_its_flux),
        cmocka_unit_test(profiles_of_each_type_are_bilinear_in_their_own_angles),
        cmocka_unit_test(flux_rescales_a_profile_after_any_cone),
        cmocka_unit_test(a_ball_reads_its_profile_from_its_centre),
        cmocka_unit_test(a_rect_gives_lamberts_formula_for_each_texel_that_the_doors_leave),
        cmocka_unit_test(one_bright_texel_in_a_large_texture_is_found),
        cmocka_unit_test(jo_point_lights_both_sides_out_to_four_radii),
        cmocka_unit_test(jo_point_has_a_linear_cone),
        cmocka_unit_test(jo_point_shows_through_a_sheet_casts_shadows_and_does_not_bounce),
        cmocka_unit_test(a_light_without_shadows_shines_through_shapes),
        cmocka_unit_test(a_light_shows_its_luminance_unless_it_is_invisible),
        cmocka_unit_test(the_nearest_light_stops_a_ray_but_blocks_no_light),
        cmocka_unit_test(a_rect_shows_its_texture_from_the_front_alone),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
