/* A crowd of sensors gets its direct light without sampling. */
#include <stdio.h>

#include "render/shadowed_lights.h"

enum {
    CROWD = 128
};

static lp_sensor crowd[CROWD];
static lp_reading crowd_readings[CROWD];

static void read_crowd(trial setup) {
    setup.settings.quantity = LP_ILLUMINANCE;
    setup.settings.bounces = 0;
    setup.settings.samples = 16384;
    read_sensors(&setup, crowd, CROWD, crowd_readings);
}

static void scatter_crowd(uint64_t seed) {
    for (int i = 0; i < CROWD; i++) {
        const lp_vec3 place = random_direction(&seed);
        crowd[i] = (lp_sensor){{2 * place.x, 0.3 * place.y, 2 * place.z},
                               lp_vec3_add_scaled(random_direction(&seed), UP, 0.5)};
    }
}

static void assert_exact(lp_reading reading, double expected, double rounding) {
    assert_int_equal(reading.samples, 1);
    assert_near(reading.value.g, expected, rounding);
}

/* A strip that crosses under the panel at a slant. */
#define STRIP "{'type': 'polygon', 'points': [[-3, 0.5, -9], [-2.7, 0.5, -9], [3.3, 0.5, 9], [3, 0.5, 9]]}"

static double past_strip(polygon source, lp_sensor sensor) {
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        const lp_vec3 to_edge = lp_vec3_subtract(VEC(0.3 * side, 0.5, 0), sensor.position);
        const lp_vec3 outward = lp_vec3_cross(to_edge, lp_vec3_scale(VEC(1, 0, 3), 2 * side - 1));
        sum += polygon_illuminance(clip_polygon(source, sensor.position, outward), sensor.position, sensor.direction);
    }
    return sum;
}

static void assert_past_strip(void) {
    for (int i = 0; i < CROWD; i++) {
        assert_exact(crowd_readings[i], 5 * past_strip(PANEL_OUTLINE, crowd[i]), 2e-5);
    }
}

TEST(a_shadowed_panel_is_exact) {
    const char *panels[] = {
        "], 'lights': [" PANEL,
        ", {'type': 'polygon', 'points': [[-1, 1, -0.5], [1, 1, -0.5], [1, 1, 0.5], [-1, 1, 0.5]], 'material': 'm'}"};
    for (uint64_t i = 0; i < 16; i++) {
        scatter_crowd(i);
        read_crowd(set_up("{'materials': {'m': {'type': 'emissive', 'luminance': 5}}, 'shapes': [" STRIP "%s]}",
                          panels[i % 2]));
        assert_past_strip();
    }
}

TEST(penumbrae_and_balls_are_exact) {
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = in_penumbra(2.2 * i / CROWD - 1.1);
    }
    read_crowd(set_up("{'shapes': [" AWNING "], 'lights': [" SUN ", {'type': 'omni', 'position': [1, 2, 0],"
                      "'intensity': 3, 'radius': 0.7}, {'type': 'omni', 'position': [0, 3, 1], 'intensity': 2}]}"));
    for (int i = 0; i < CROWD; i++) {
        assert_exact(crowd_readings[i],
                     disc_share_beyond(fmax(-1, fmin(2.2 * i / CROWD - 1.1, 1))) +
                         3 * point_illuminance(VEC(1, 2, 0), crowd[i].position, UP) +
                         2 * point_illuminance(VEC(0, 3, 1), crowd[i].position, UP),
                     3e-5);
    }
}

/* Each face has its own vertices. */
static void add_face(FILE *mesh, lp_vec3 a, lp_vec3 b, lp_vec3 c, bool is_reversed) {
    fprintf(mesh, "v %.9g %.9g %.9g\nv %.9g %.9g %.9g\nv %.9g %.9g %.9g\nf %s\n", a.x, a.y, a.z, b.x, b.y, b.z, c.x,
            c.y, c.z, is_reversed ? "-1 -2 -3" : "-3 -2 -1");
}

/* A surface over the unit square, with its faces wound at random. */
static void add_surface(FILE *mesh, lp_vec3 (*place)(double, double), int columns, int rows) {
    uint64_t seed = 1;
    for (int i = 0; i < columns * rows; i++) {
        lp_vec3 corners[4];
        for (int corner = 0; corner < 4; corner++) {
            const int column = i % columns + corner % 2;
            const int row = i / columns + corner / 2;
            corners[corner] = place((double)column / columns, (double)row / rows);
        }
        add_face(mesh, corners[0], corners[1], corners[3], random_between(&seed, 0, 1) < 0.5);
        add_face(mesh, corners[0], corners[3], corners[2], random_between(&seed, 0, 1) < 0.5);
    }
}

static FILE *start_mesh(void) {
    FILE *mesh = fopen(scratch_path("mesh.obj"), "w");
    assert_non_null(mesh);
    return mesh;
}

static trial set_up_mesh(FILE *mesh, const char *lights) {
    assert_int_equal(fclose(mesh), 0);
    return set_up("{'shapes': [{'type': 'mesh', 'file': 'mesh.obj'}], 'lights': [%s]}", lights);
}

static lp_vec3 on_strip(double across, double along) {
    return VEC(0.3 * across + 2 * along - 1, 0.5, 6 * along - 3);
}

TEST(a_fine_mesh_in_two_layers_casts_the_shadow_of_its_outline) {
    FILE *mesh = start_mesh();
    add_surface(mesh, on_strip, 20, 200);
    add_surface(mesh, on_strip, 7, 90);
    scatter_crowd(1);
    read_crowd(set_up_mesh(mesh, PANEL));
    assert_past_strip();
}

/* Closed, and lumpy enough to hide parts of itself. */
static lp_vec3 on_cave(double around, double down) {
    const double turn = around < 1 ? 2 * LP_PI * around : 0;
    const double ring = down < 1 ? sin(LP_PI * down) : 0;
    const double radius = 3 + 0.5 * ring * sin(7 * turn) * cos(30 * down);
    return lp_vec3_scale(VEC(ring * cos(turn), cos(LP_PI * down), ring * sin(turn)), radius);
}

TEST(no_light_gets_between_the_faces_of_a_closed_mesh) {
    FILE *mesh = start_mesh();
    add_surface(mesh, on_cave, 64, 48);
    scatter_crowd(2);
    read_crowd(set_up_mesh(mesh, SUN
                           ", {'type': 'rect', 'position': [1, 4, 0], 'width': 9, 'height': 5,"
                           "'luminance': 1}, {'type': 'omni', 'position': [6, 1, 0], 'intensity': 1, 'radius': 1}"));
    for (int i = 0; i < CROWD; i++) {
        assert_exact(crowd_readings[i], 0, 0);
    }
}

/* Returns how many were exact. */
static int check_against_rays(trial setup) {
    static lp_reading exact[CROWD];
    read_crowd(setup);
    memcpy(exact, crowd_readings, sizeof exact);
    setup.settings.estimator = LP_PLAIN;
    read_crowd(setup);
    int count = 0;
    for (int i = 0; i < CROWD; i++) {
        const lp_reading sampled = crowd_readings[i];
        assert_true(sampled.samples > 1);
        count += exact[i].samples == 1;
        /* Rays may all miss a chink that is worth about one of them. */
        assert_near(lp_luminance(exact[i].value), lp_luminance(sampled.value),
                    ERRORS_ALLOWED * hypot(sampled.standard_error, exact[i].standard_error) + 2e-4);
    }
    return count;
}

TEST(a_heap_of_triangles_agrees_with_rays) {
    FILE *mesh = start_mesh();
    uint64_t seed = 3;
    for (int i = 0; i < 300; i++) { /* some pass through the lights, and some behind the sensors */
        const lp_vec3 middle = lp_vec3_add_scaled(VEC(0, 0.6, 0), random_direction(&seed), random_between(&seed, 0, 2));
        lp_vec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] = lp_vec3_add_scaled(middle, random_direction(&seed), i < 4 ? 1 : 0.15);
        }
        add_face(mesh, corners[0], corners[1], corners[2], false);
    }
    write_chart();
    scatter_crowd(3);
    const trial setup = set_up_mesh(
        mesh, "{'type': 'rect', 'position': [0, 1.2, 0], 'direction': [0.2, -1, 0.3], 'width': 2, 'height': 1,"
              "'luminance': 5, 'texture': 'chart.pfm', 'barn_door': {'length': 0.3, 'angle_from_normal': 20}},"
              "{'type': 'sun', 'illuminance': 1, 'to_sun': [1, 2, 0], 'angular_diameter': 20}");
    assert_int_equal(check_against_rays(setup), CROWD);
}

TEST(behind_a_curved_shape_sensors_are_sampled) {
    scatter_crowd(4);
    const trial setup =
        set_up("{'shapes': [{'type': 'sphere', 'center': [1, 0.6, 0], 'radius': 0.2}], 'lights': [" PANEL "]}");
    assert_in_range(check_against_rays(setup), 1, CROWD - 1);
}

/* Seen from below, with north at its top. */
static lp_rgb add_texels(const lp_rgb texels[], int width, int height, lp_sensor sensor) {
    lp_rgb sum = {0};
    for (int i = 0; i < width * height; i++) {
        const int row = i / width;
        const polygon texel = patch(VEC(1 - 2.0 * (i % width) / width, 1, (double)row / height - 0.5),
                                    VEC(-2.0 / width, 0, 0), VEC(0, 0, 1.0 / height));
        sum = lp_rgb_add(sum, lp_rgb_scale(texels[i], 5 * past_strip(texel, sensor)));
    }
    return sum;
}

TEST(a_texture_is_within_its_stated_error_and_the_precision) {
    static const int sizes[][2] = {{1, 1}, {3, 2}, {70, 9}, {2, 300}, {1100, 1}};
    static lp_rgb texels[1100];
    for (uint64_t kind = 0; kind < 2 * LP_COUNT_OF(sizes); kind++) {
        const int *size = sizes[kind / 2];
        uint64_t seed = kind;
        for (int i = 0; i < size[0] * size[1]; i++) {
            texels[i] = RGB(random_between(&seed, 0, 1), i % 7 == 0, 1.0 * i / size[0] / size[1]);
        }
        write_texture("noise.pfm", size[0], size[1], texels);
        scatter_crowd(kind);
        trial setup = set_up("{'shapes': [" STRIP "], 'lights': [{'type': 'rect', 'position': [0, 1, 0], 'width': 2,"
                             "'height': 1, 'luminance': 5, 'texture': 'noise.pfm'}]}");
        setup.settings.precision = kind % 2 ? 1e-3 : 0.05;
        read_crowd(setup);
        int exact_count = 0;
        for (int i = 0; i < CROWD; i++) {
            const lp_reading got = crowd_readings[i];
            if (got.samples == 1) {
                exact_count++;
                const lp_rgb expected = add_texels(texels, size[0], size[1], crowd[i]);
                assert_near(got.value.r, expected.r, got.standard_error + 1e-12);
                assert_near(got.value.g, expected.g, got.standard_error + 1e-12);
                assert_near(got.value.b, expected.b, got.standard_error + 1e-12);
                assert_true(got.precision <= setup.settings.precision);
            }
        }
        assert_true(kind % 2 || exact_count > CROWD * 9 / 10);
    }
}

/* 8,000 slats, each hiding half of its pitch, are too many for one beam. */
static lp_vec3 on_slat(int slat, double across, double along) {
    return VEC((slat + across / 2) / 2000 - 2, 0.5, 2 * along - 1);
}

TEST(a_beam_that_is_too_wide_is_cut_up) {
    FILE *mesh = start_mesh();
    for (int i = 0; i < 8000; i++) {
        add_face(mesh, on_slat(i, 0, 0), on_slat(i, 1, 0), on_slat(i, 1, 1), false);
        add_face(mesh, on_slat(i, 0, 0), on_slat(i, 1, 1), on_slat(i, 0, 1), false);
    }
    trial setup = set_up_mesh(mesh, PANEL);
    setup.settings.quantity = LP_ILLUMINANCE;
    setup.settings.bounces = 0;
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = (lp_sensor){ORIGIN, i == 0 ? UP : DOWN};
    }
    read_sensors(&setup, crowd, CROWD, crowd_readings);
    assert_exact(crowd_readings[0], 2.5 * polygon_illuminance(PANEL_OUTLINE, ORIGIN, UP), 2e-4);
}

/* The wall of a sphere of albedo 1/2 gets as much again as the mean direct light. */
TEST(bounced_light_is_added_to_exact_light) {
    uint64_t seed = 6;
    for (int i = 0; i < CROWD; i++) {
        const lp_vec3 place = random_direction(&seed);
        crowd[i] = (lp_sensor){place, lp_vec3_scale(place, -1)};
    }
    trial setup = set_up("{'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}],"
                         "'lights': [{'type': 'omni', 'position': [0, 0.5, 0], 'intensity': 1}]}");
    setup.settings.quantity = LP_ILLUMINANCE;
    setup.settings.samples = 2048;
    read_sensors(&setup, crowd, CROWD, crowd_readings);
    for (int i = 0; i < CROWD; i++) {
        assert_near(crowd_readings[i].value.g,
                    1 + point_illuminance(VEC(0, 0.5, 0), crowd[i].position, crowd[i].direction),
                    ERRORS_ALLOWED * crowd_readings[i].standard_error);
    }
}

TEST(threads_do_not_change_the_readings) {
    FILE *mesh = start_mesh();
    add_surface(mesh, on_strip, 10, 100);
    write_chart();
    scatter_crowd(5);
    trial setup = set_up_mesh(mesh, "{'type': 'rect', 'position': [0, 1, 0], 'width': 2, 'height': 1, 'luminance': 5,"
                                    "'texture': 'chart.pfm'}");
    read_crowd(setup);
    static lp_reading alone[CROWD];
    memcpy(alone, crowd_readings, sizeof alone);
    setup.settings.threads = 3;
    read_crowd(setup);
    for (int i = 0; i < CROWD; i++) {
        assert_memory_equal(&alone[i].value, &crowd_readings[i].value, sizeof(lp_rgb));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shadowed_panel_is_exact),
        cmocka_unit_test(penumbrae_and_balls_are_exact),
        cmocka_unit_test(a_fine_mesh_in_two_layers_casts_the_shadow_of_its_outline),
        cmocka_unit_test(no_light_gets_between_the_faces_of_a_closed_mesh),
        cmocka_unit_test(a_heap_of_triangles_agrees_with_rays),
        cmocka_unit_test(behind_a_curved_shape_sensors_are_sampled),
        cmocka_unit_test(a_texture_is_within_its_stated_error_and_the_precision),
        cmocka_unit_test(a_beam_that_is_too_wide_is_cut_up),
        cmocka_unit_test(bounced_light_is_added_to_exact_light),
        cmocka_unit_test(threads_do_not_change_the_readings),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
