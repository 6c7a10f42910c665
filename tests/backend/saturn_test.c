#include "backend/saturn.h"

#include "base/sequence.h"
#include "saturn_port/render.h"
#include "support/trial.h"

#define PICTURE "'image': {'width': 24, 'height': 16}, 'render': {'samples': 8, 'seed': 5}, "
#define CAMERA "'camera': {'position': [0.3, 2, 5], 'look_at': [0, 0.6, 0]}, "
#define FLOOR "{'type': 'box', 'min': [-6, -1, -6], 'max': [6, 0, 6]}"
#define LAMP "{'type': 'omni', 'position': [0.3, 2.1, 0.7], 'intensity': 40}"

static const lp_vec3 UP = {0, 1, 0};

static trial ported(trial setup) {
    setup.settings.backend = &lp_saturn_backend;
    return setup;
}

static trial plain(trial setup) {
    setup.settings.estimator = LP_PLAIN;
    setup.settings.bounces = 0;
    return setup;
}

static lp_backend_status render(trial setup, lp_image *image) {
    lp_error error = {0};
    lp_backend_status status = {0};
    setup.settings.samples = setup.scene->render.samples;
    const lp_renderer *renderer = prepare(&setup);
    assert_ok(lp_create_image(&test_arena, setup.scene->image.width, setup.scene->image.height, image, &error) &&
                  lp_render(renderer, &(lp_control){0}, image, &(double){0}, &error),
              error);
    if (setup.settings.backend) {
        lp_saturn_backend.get_status(lp_backend_state(renderer), &status);
    }
    return status;
}

/* Of the operations whose names hold this text. */
static uint64_t count_overflows(const lp_backend_status *status, const char *text) {
    uint64_t count = 0;
    for (size_t i = 0; i < status->overflow_kind_count; i++) {
        count += strstr(status->overflows[i].operation, text) ? status->overflows[i].count : 0;
    }
    return count;
}

/* A sample can fall on the other side of an edge, so one pixel in a hundred may differ. Under these lamps a step of
 * light is about 1e-7. */
static void assert_twins(trial setup) {
    lp_image port;
    lp_image engine;
    const lp_backend_status status = render(ported(setup), &port);
    render(plain(setup), &engine);
    assert_int_equal(count_overflows(&status, ""), 0);
    const size_t count = 3 * lp_count_pixels(&engine);
    size_t lit = 0;
    size_t unlike = 0;
    for (size_t i = 0; i < count; i++) {
        lit += engine.rgb[i] > 0;
        unlike += fabsf(port.rgb[i] - engine.rgb[i]) > 1e-6 + 2e-3 * engine.rgb[i];
    }
    require(lit > count / 20 && unlike <= count / 100, "of %zu values, %zu are lit and %zu differ", count, lit, unlike);
}

static void write_assets(void) {
    write_texture("tiles.pfm", 2, 2, (lp_rgb[]){{0.9, 0.1, 0}, {0.2, 0.7, 0.1}, {0.001, 0.1, 0.8}, {0.5, 0.5, 0.5}});
    write_scratch("tent.ply", "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
                              "property float z\nproperty float nx\nproperty float ny\nproperty float nz\n"
                              "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 2\n"
                              "property list uchar int vertex_indices\nend_header\n"
                              "-3 0 0 -1 1 1 255 0 0\n-2 0 1 0 0 1 0 255 0\n-1 0 0 1 1 1 0 0 255\n"
                              "-2 2 0 0 1 1 255 255 255\n3 0 1 3\n3 1 2 3\n");
    for (int type = 1; type <= 3; type++) {
        write_scratch(text_of("type%d.ies", type),
                      text_of("IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 4 3 %d 2 0 0 0\n1 1 10\n%s\n"
                              "90 70 40 10\n90 20 60 5\n90 50 10 30\n",
                              type, type == 1 ? "0 10 55 120\n0 30 180" : "-70 -5 20 80\n-60 10 85"));
    }
}

/* `material` is the keys of the wall's and the sphere's. */
static trial stage(const char *keys, const char *material, const char *lights) {
    write_assets();
    return set_up("{%s 'materials': {'m': {%s, 'texture': 'tiles.pfm', 'texture_repeat': [3, -2]}}, 'shapes': [" FLOOR
                  ", {'type': 'polygon', 'points': [[-4,0,-2], [4,0,-1], [4,3,-2], [-4,3,-3]], 'material': 'm'},"
                  "{'type': 'sphere', 'center': [1, 0.6, 0], 'radius': 0.6, 'material': 'm',"
                  " 'transform': {'rotate': [10, 40, 0], 'scale': [-1, 1, 1]}},"
                  "{'type': 'mesh', 'file': 'tent.ply'}], 'lights': [%s]}",
                  keys, material, lights);
}

static const char PANEL[] =
    "{'type': 'rect', 'position': [0, 1, -1], 'direction': [0.2, -0.4, 1], 'width': 2, 'height': 1, 'luminance': 9, "
    "'texture': 'tiles.pfm', 'barn_door': {'length': 0.5, 'angle_from_normal': 20}}";

static const char *const LIGHTS[] = {
    "{'type': 'jo_point', 'position': [0, 1, -2.4], 'radius': 1.5, 'rgb': [255, 100, 3]}",
    "{'type': 'jo_point', 'position': [0, 3, 1], 'radius': 3, 'spot': {'direction': [0, -1, -0.3], 'cone_angle': 80}}",
    LAMP,
    "{'type': 'omni', 'position': [-0.5, 1, 2], 'flux': 300, 'radius': 0.3, 'temperature': 3000}",
    "{'type': 'omni', 'position': [-0.5, 1, 2], 'flux': 300, 'radius': 0.3, 'visible': false, 'shadows': false}",
    "{'type': 'spot', 'position': [0,3,2], 'direction': [0,-1,-1], 'flux': 99, 'inner_angle': 9, 'outer_angle': 40}",
    "{'type': 'omni', 'position': [0, 2, 1], 'ies': 'type1.ies', 'c0': [1, 0, 1], 'flux': 500}",
    "{'type': 'omni', 'position': [0, 2, 1], 'ies': 'type2.ies', 'radius': 0.2}",
    "{'type': 'spot', 'position': [0, 2, 1], 'ies': 'type3.ies', 'outer_angle': 60, 'flux': 200}",
    PANEL,
    "{'type': 'rect', 'position': [0, 0, 1], 'direction': [0, 1, 0], 'width': 2, 'height': 1, 'luminance': 9}",
    "{'type': 'sun', 'to_sun': [1, 0.5, -0.7], 'illuminance': 100, 'angular_diameter': 60}",
    "{'type': 'sun', 'to_sun': [1, 2, 0], 'illuminance': 1e5, 'angular_diameter': 0}",
    "{'type': 'sky', 'luminance': 50, 'distribution': 'overcast', 'color': [0.4, 0.6, 1]}",
};

static const char *all_lights(void) {
    const char *text = LIGHTS[0];
    for (size_t i = 1; i < LP_COUNT_OF(LIGHTS); i++) {
        text = text_of("%s, %s", text, LIGHTS[i]);
    }
    return text;
}

#define FINE "'saturn': {'units_per_metre': 512}, "

TEST(the_port_draws_the_engines_points_bit_for_bit) {
    uint64_t seed = 3;
    for (int i = 0; i < 100000; i++) {
        uint32_t inputs[4];
        for (int k = 0; k < 4; k++) {
            inputs[k] = (uint32_t)exp2(random_between(&seed, 0, 32)) - 1;
        }
        const lp_bits zero = {0};
        const lp_vec2_lanes engine = lp_draw_pair(
            lp_start_sequence(lp_derive_key(zero + inputs[0], zero + inputs[1]), (lp_ints)(zero + inputs[2])),
            inputs[3]);
        const sp_pair port = sp_draw_pair(sp_start_sequence(sp_derive_key(inputs[0], inputs[1]), inputs[2]), inputs[3]);
        assert_near(ldexp(port.x, -SP_UNIT_BITS), engine.x[0], 0);
        assert_near(ldexp(port.y, -SP_UNIT_BITS), engine.y[0], 0);
    }
}

TEST(each_light_is_the_engines_twin) {
    for (size_t i = 0; i < LP_COUNT_OF(LIGHTS); i++) {
        trial setup = stage(i < 2 ? PICTURE CAMERA FINE : PICTURE CAMERA, "'type': 'diffuse'", LIGHTS[i]);
        assert_twins(setup);
        setup.settings.quantity = LP_ILLUMINANCE;
        assert_twins(setup);
    }
}

TEST(each_cutoff_is_the_engines_twin) {
    for (int i = 0; i < 6; i++) {
        assert_twins(
            stage(PICTURE CAMERA FINE,
                  text_of("'type': 'cutoff', 'max_incidence': 35, 'plane': '%s', 'lobe': '%s'",
                          (const char *[]){"cone", "horizontal", "vertical"}[i / 2], i % 2 ? "flat" : "lambert"),
                  all_lights()));
    }
}

TEST(each_camera_is_the_engines_twin) {
    static const char *const views[] = {
        PICTURE,
        PICTURE
        "'camera': {'type': 'orthographic', 'position': [0.01, 9, 0.02], 'look_at': [0.01, 0, 0.02], 'height': 30},",
        PICTURE "'camera': {'position': [0, 0.5, 2], 'look_at': [0.1, 0, 0], 'fov': 170},",
        PICTURE "'camera': {'position': [30, 200, 300], 'look_at': [0, 0, 0], 'fov': 2},",
        CAMERA "'image': {'width': 15, 'height': 21, 'pixel_filter': 'center'}, 'render': {'samples': 2},",
    };
    for (size_t i = 0; i < LP_COUNT_OF(views); i++) {
        assert_twins(stage(views[i], "'type': 'diffuse'", LAMP));
    }
}

TEST(details_name_the_same_shapes_and_lights) {
    enum {
        ROWS = LP_COUNT_OF(LIGHTS) + 1,
        RUNS = 48
    };
    static lp_share shares[2][RUNS][ROWS][LP_LONGEST_RUN];
    static lp_run_detail details[2][RUNS];
    const trial setup = stage(PICTURE CAMERA FINE, "'type': 'diffuse'", all_lights());
    for (int side = 0; side < 2; side++) {
        const lp_renderer *renderer = prepare((trial[]){side ? ported(setup) : plain(setup)});
        for (int i = 0; i < RUNS; i++) {
            details[side][i].shares = shares[side][i];
            lp_trace_run(renderer, 0, &(lp_run){i % 8 * 3, i / 8 * 3, NULL, 7, LP_LONGEST_RUN}, &details[side][i]);
        }
    }
    int unlike = 0;
    int blocked = 0;
    for (int run = 0; run < RUNS; run++) {
        assert_memory_equal(details[0][run].sights, details[1][run].sights, sizeof details[0][run].sights);
        for (int i = 0; i < ROWS * LP_LONGEST_RUN; i++) {
            const lp_share *engine = &shares[0][run][i % ROWS][i / ROWS];
            const lp_share *port = &shares[1][run][i % ROWS][i / ROWS];
            unlike += engine->is_blocked != port->is_blocked ||
                      fabsf(engine->rgb[1] - port->rgb[1]) > 1e-5 + 2e-3 * engine->rgb[1];
            blocked += engine->is_blocked;
        }
    }
    require(blocked > 1000 && unlike < 20, "%d shares are blocked and %d differ", blocked, unlike);
}

TEST(any_size_place_and_brightness_is_held) {
    static const double cases[][3] = {{1e-6, 0, 1e-9}, {1e6, 0, 1e14}, {1, 2e5, 1}, {1, -1e8, 1e-6}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const double size = cases[i][0];
        const double x = cases[i][1];
        const trial setup = ported(
            set_up("{'shapes': [{'type': 'box', 'min': %s, 'max': %s}], 'lights': [{'type': 'omni', 'position': %s, "
                   "'intensity': %g}]}",
                   vector_text((lp_vec3){x - size, -size, -size}), vector_text((lp_vec3){x + size, 0, size}),
                   vector_text((lp_vec3){x, 2 * size, 0}), cases[i][2]));
        assert_grey(illuminance_at(&setup, (lp_vec3){x, 0, 0}, UP), cases[i][2] / (4 * size * size));
        assert_grey(illuminance_at(&setup, (lp_vec3){x, -size / 2, 0}, UP), 0);
    }
}

TEST(sensors_may_be_far_outside_the_scene) {
    trial setup = ported(set_up("{'lights': [{'type': 'omni', 'position': [0, 0, 0], 'intensity': 3}]}"));
    lp_sensor sensors[24];
    lp_reading readings[LP_COUNT_OF(sensors)];
    for (size_t i = 0; i < LP_COUNT_OF(sensors); i++) {
        sensors[i] = (lp_sensor){{0, -0.01 * pow(3, (double)i), 0}, UP};
    }
    setup.settings.threads = 3;
    setup.settings.quantity = LP_ILLUMINANCE;
    read_sensors(&setup, sensors, LP_COUNT_OF(sensors), readings);
    for (size_t i = 0; i < LP_COUNT_OF(sensors); i++) {
        assert_grey(readings[i], 3 / pow(sensors[i].position.y, 2));
    }
}

TEST(a_night_light_keeps_its_digits_beside_the_suns_disc) {
    const trial setup =
        ported(set_up("{'shapes': [%s], 'lights': [{'type': 'omni', 'position': [0, 0, 0], 'intensity': "
                      "0.001}, {'type': 'sun', 'to_sun': [0, 1, 0], 'illuminance': 1e5}]}",
                      room_text("'transform': {'scale': 2}")));
    assert_grey(illuminance_at(&setup, (lp_vec3){0, -2, 0}, UP), 0.001 / 4);
    assert_grey(luminance_along(&setup, (lp_vec3){0, 3, 0}, UP), 1e5 / (LP_PI * pow(sin(lp_radians(0.265)), 2)));
}

TEST(sensors_on_a_floor_are_on_the_side_that_they_face) {
    for (int i = 0; i < 2; i++) {
        const trial setup = ported(set_up(
            "{%s 'shapes': [{'type': 'polygon', 'points': [[-3,0,-3], [-3,0,3], [3,0,3], [3,0,-3]]}], 'lights': ["
            "{'type': 'omni', 'position': [1, 1, 0], 'intensity': 1}, {'type': 'omni', 'position': [1, -1, 0], "
            "'intensity': 10}]}",
            i ? "'saturn': {'units_per_metre': 1}," : ""));
        assert_grey(illuminance_at(&setup, (lp_vec3){0}, (lp_vec3){1, 0, 0}), sqrt(0.5) / 2);
        assert_grey(illuminance_at(&setup, (lp_vec3){0}, (lp_vec3){2, -1, 0}), 10 * sqrt(0.9) / 2);
    }
}

/* At 1/16 unit a metre a pixel is only a hundred steps wide, so many samples fall right on the edges. */
TEST(a_sealed_room_has_no_leak_and_no_acne) {
    static const char *const scales[] = {"", "'saturn': {'units_per_metre': 1},",
                                         "'saturn': {'units_per_metre': 0.0625},"};
    for (int i = 0; i < 6; i++) {
        const char *room =
            text_of("%s 'image': {'width': 48, 'height': 48}, 'render': {'samples': 4}, 'camera': "
                    "{'position': [0.2, 0.1, 0.3], 'look_at': [-1, -1, -1], 'fov': 100}, 'shapes': [%s]",
                    scales[i / 2], room_text(i % 2 ? "'transform': {'rotate': [9, 31, 17]}" : "'transform': {}"));
        lp_image dark;
        lp_image lit[2];
        render(ported(set_up("{%s, 'lights': [{'type': 'sky', 'luminance': 1}, {'type': 'sun', 'to_sun': [-1, -1, -1], "
                             "'illuminance': 1, 'angular_diameter': 180}]}",
                             room)),
               &dark);
        for (int shadows = 0; shadows < 2; shadows++) {
            render(ported(set_up("{%s, 'lights': [{'type': 'omni', 'position': [0, 0.5, 0], 'intensity': 1, 'radius': "
                                 "0.1, 'shadows': %s}]}",
                                 room, shadows ? "true" : "false")),
                   &lit[shadows]);
        }
        for (size_t k = 0; k < 3 * lp_count_pixels(&dark); k++) {
            assert_near(dark.rgb[k], 0, 0);
            assert_true(lit[1].rgb[k] > 0 && lit[1].rgb[k] == lit[0].rgb[k]);
        }
    }
}

TEST(a_fixed_scale_shows_its_overflows_on_any_number_of_threads) {
    trial setup =
        ported(set_up("{" PICTURE CAMERA "'saturn': {'units_per_metre': 2000}, 'shapes': [" FLOOR
                      "], 'lights': [{'type': 'omni', 'position': [0, 3, 0], 'intensity': 1, 'radius': 2}]}"));
    lp_image images[2];
    for (int i = 0; i < 2; i++) {
        setup.settings.threads = 1 + 2 * i;
        const lp_backend_status status = render(setup, &images[i]);
        assert_near(status.units_per_metre, 2000, 0);
        assert_vec3_near(status.origin, 0, 0, 0, 0);
        assert_int_equal(count_overflows(&status, "position"), setup.scene->shapes[0].mesh.vertex_count);
        assert_int_equal(count_overflows(&status, "length"), 1);
        assert_int_equal(count_overflows(&status, "camera"), 24 * 16 * 8);
    }
    assert_memory_equal(images[0].rgb, images[1].rgb, 3 * lp_count_pixels(&images[0]) * sizeof(float));
}

TEST(a_sensor_that_all_but_touches_a_lamp_overflows_and_is_counted) {
    trial setup = ported(set_up("{'shapes': [" FLOOR "], 'lights': [" LAMP "]}"));
    setup.settings.quantity = LP_ILLUMINANCE;
    const lp_renderer *renderer = prepare(&setup);
    for (int i = 0; i < 2; i++) {
        const lp_run_sensor sensor = {.position = {0.3, 2.1 - (i ? 1e-6 : 1e-4), 0.7}, .direction = UP};
        lp_trace_run(renderer, 0, &(lp_run){.sensor = &sensor, .sample_count = 5}, NULL);
        lp_backend_status status;
        lp_saturn_backend.get_status(lp_backend_state(renderer), &status);
        assert_int_equal(count_overflows(&status, "distance"), 5 * i);
    }
}

/* Under the sanitizers, this also shows that no scale makes the arithmetic undefined. */
TEST(every_scale_gives_finite_light) {
    for (int exponent = -9; exponent <= 12; exponent++) {
        lp_image image;
        const lp_backend_status status =
            render(ported(stage(text_of("'image': {'width': 6, 'height': 4}, 'render': {'samples': 4}, " CAMERA
                                        "'saturn': {'units_per_metre': 1e%d},",
                                        exponent),
                                "'type': 'cutoff', 'plane': 'vertical'", all_lights())),
                   &image);
        assert_int_equal(count_overflows(&status, "position") > 0, exponent > 3);
    }
}

TEST(a_jo_point_brings_the_games_own_scale) {
    assert_near(set_up("{'lights': [" LAMP "]}").scene->saturn.units_per_metre, 0, 0);
    assert_near(set_up("{'lights': [" LAMP ", %s]}", LIGHTS[0]).scene->saturn.units_per_metre, 1, 0);
    assert_near(set_up("{" FINE "'lights': [%s]}", LIGHTS[0]).scene->saturn.units_per_metre, 512, 0);
}

TEST(the_rounded_scene_is_on_the_ports_grid) {
    const trial setup =
        ported(stage(PICTURE CAMERA "'saturn': {'units_per_metre': 0.001},", "'type': 'diffuse'", all_lights()));
    const double step = 1000.0 / 65536;
    lp_scene rounded;
    lp_error error = {0};
    assert_ok(lp_saturn_backend.round_scene(lp_backend_state(prepare(&setup)), &rounded, &error), error);
    assert_near(rounded.camera.position.x, rint(0.3 / step) * step, 1e-12);
    assert_near(rounded.lights[2].omni.position.y, rint(2.1 / step) * step, 1e-12);
    assert_near(rounded.lights[9].rect.width, 2 * rint(1 / step) * step, 1e-12);
    assert_near(rounded.lights[0].jo_point.radius, rint(1.5 / step) * step, 1e-12);
    assert_near(lp_vec3_length(rounded.shapes[2].scene_from_shape.axes.y), rint(0.6 / step) * step, 1e-12);
    assert_relative(rounded.lights[9].rect.texture->rgb[6], 0.9 * pow(rint(sqrt(0.001 / 0.9) * 32768) / 32768, 2),
                    1e-6);
    for (size_t i = 0; i < rounded.shapes[3].mesh.vertex_count; i++) {
        assert_near(lp_shape_vertex(&rounded.shapes[3], i).x,
                    rint(lp_shape_vertex(&setup.scene->shapes[3], i).x / step) * step, 1e-12);
    }
    assert_near(setup.scene->lights[2].omni.position.y, 2.1, 0);
    lp_release_scene(&rounded);
}

TEST(what_the_port_cannot_express_is_refused_by_name) {
    static const char *const cases[][2] = {{"'material': 'brass'", "material \"brass\" is glossy"},
                                           {"'material': 'neon'", "material \"neon\" is emissive"},
                                           {"'transform': {'scale': [1, 2, 1]}", "sphere at [1, 4, 3] is stretched"},
                                           {"'transform': {'scale': 2}", ""}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const trial setup = ported(set_up(
            "{" PICTURE "'materials': {'brass': {'type': 'glossy'}, 'neon': {'type': 'emissive', 'luminance': 1}}, "
            "'shapes': [{'type': 'sphere', 'center': [1, 2, 3], 'radius': 1, %s}], 'lights': [" LAMP "]}",
            cases[i][0]));
        const char *message = try_picture(&setup, &(lp_image){0});
        assert_contains(message, cases[i][1]);
        assert_int_equal(*message == 0, *cases[i][1] == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_port_draws_the_engines_points_bit_for_bit),
        cmocka_unit_test(each_light_is_the_engines_twin),
        cmocka_unit_test(each_cutoff_is_the_engines_twin),
        cmocka_unit_test(each_camera_is_the_engines_twin),
        cmocka_unit_test(details_name_the_same_shapes_and_lights),
        cmocka_unit_test(any_size_place_and_brightness_is_held),
        cmocka_unit_test(sensors_may_be_far_outside_the_scene),
        cmocka_unit_test(a_night_light_keeps_its_digits_beside_the_suns_disc),
        cmocka_unit_test(sensors_on_a_floor_are_on_the_side_that_they_face),
        cmocka_unit_test(a_sealed_room_has_no_leak_and_no_acne),
        cmocka_unit_test(a_fixed_scale_shows_its_overflows_on_any_number_of_threads),
        cmocka_unit_test(a_sensor_that_all_but_touches_a_lamp_overflows_and_is_counted),
        cmocka_unit_test(every_scale_gives_finite_light),
        cmocka_unit_test(a_jo_point_brings_the_games_own_scale),
        cmocka_unit_test(the_rounded_scene_is_on_the_ports_grid),
        cmocka_unit_test(what_the_port_cannot_express_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
