/* No surface shadows itself and no light gets through one, at any size, place or tilt. */
#include "render/scenery.h"

/* Scenes are written about the origin and a metre or two across, then put here. */
typedef struct placement {
    double scale;
    lp_vec3 degrees, offset;
} placement;

static const placement PLACEMENTS[] = {
    {1, {0, 0, 0}, {0, 0, 0}},        {1, {17, 31, -43}, {0.3, 0.7, -0.1}}, {1e-6, {-29, 7, 11}, {0, 0, 0}},
    {1e-3, {0, 45, 0}, {5, 1, 2}},    {1e3, {0.01, 0, -0.02}, {0, 0, 0}},   {1e6, {61, -13, 23}, {0, 0, 0}},
    {1, {0, 0, 0}, {2e5, 300, -2e5}}, {3, {-5, 77, 38}, {-2e5, 1500, 2e5}},
};

#define FOR_EACH_PLACEMENT(place)                                                                                      \
    for (const placement *(place) = PLACEMENTS; (place) < PLACEMENTS + LP_COUNT_OF(PLACEMENTS); (place)++)

static lp_vec3 turned(const placement *place, lp_vec3 vector) {
    double parts[] = {vector.x, vector.y, vector.z};
    for (int axis = 0; axis < 3; axis++) {
        const double angle = lp_radians(lp_vec3_at(place->degrees, axis));
        const double first = parts[(axis + 1) % 3];
        const double second = parts[(axis + 2) % 3];
        parts[(axis + 1) % 3] = first * cos(angle) - second * sin(angle);
        parts[(axis + 2) % 3] = first * sin(angle) + second * cos(angle);
    }
    return VEC(parts[0], parts[1], parts[2]);
}

static lp_vec3 placed(const placement *place, lp_vec3 point) {
    return lp_vec3_add_scaled(place->offset, turned(place, point), place->scale);
}

static const char *transform_text(const placement *place) {
    return text_of("'transform': {'scale': %g, 'rotate': %s, 'translate': %s}", place->scale,
                   vector_text(place->degrees), vector_text(place->offset));
}

static const char *camera_text(const placement *place, lp_vec3 position, lp_vec3 target, double fov) {
    return text_of("'camera': {'position': %s, 'look_at': %s, 'fov': %g}, 'image': {'width': 24, 'height': 24}",
                   vector_text(placed(place, position)), vector_text(placed(place, target)), fov);
}

static void assert_even_picture(const trial *setup, double expected, const char *what, const placement *place) {
    const lp_image image = take_picture(setup);
    for (size_t i = 0; i < 3 * lp_count_pixels(&image); i++) {
        require(fabs(image.rgb[i] - expected) <= 1e-3 * expected, "%s, placement %d: a pixel is %g, not %g", what,
                (int)(place - PLACEMENTS), image.rgb[i], expected);
    }
}

/* One path in a pixel that met its own surface, on the way to the sun or as a bounce, would show. */
TEST(flat_surfaces_have_no_acne) {
    const char *shapes[] = {FLOOR(2), "'type': 'box', 'min': [-2, -0.001, -2], 'max': [3, 0, 2]",
                            "'type': 'polygon', 'points': [[-900, 0, -2], [0, 0, 3], [700, 0, -2]]"};
    const struct {
        lp_vec3 camera, to_sun;
        double fov;
    } views[] = {{{0.1, 1, 0.2}, {1, 0.02, 0.3}, 60}, {{2, 0.03, 1}, {0, 1, 0}, 0.4}, {{300, 900, 0}, {1, 1, 1}, 0.1}};
    FOR_EACH_PLACEMENT(place) {
        for (size_t i = 0; i < 9; i++) {
            const lp_vec3 to_sun = lp_vec3_normalize(views[i % 3].to_sun);
            const trial setup =
                set_up("{%s, 'render': {'samples': 4}, 'shapes': [{%s, %s}], 'lights': [" UNIT_SUN("%s") "]}",
                       camera_text(place, views[i % 3].camera, ORIGIN, views[i % 3].fov), shapes[i / 3],
                       transform_text(place), vector_text(turned(place, to_sun)));
            assert_even_picture(&setup, 0.5 * to_sun.y, text_of("shape %zu, view %zu", i / 3, i % 3), place);
        }
    }
}

/* Under even light a convex shape shows its colour, whichever way each sample goes. */
TEST(spheres_have_no_acne_outside_or_inside) {
    FOR_EACH_PLACEMENT(place) {
        const char *sphere =
            text_of("'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, %s}]", transform_text(place));
        trial setup = set_up(
            "{%s, %s, 'render': {'samples': 8}, 'lights': [{'type': 'sky', 'luminance': 1}]}",
            camera_text(&(placement){place->scale, .offset = place->offset}, VEC(0, 3, 0), ORIGIN, 0.02), sphere);
        assert_even_picture(&setup, 0.5, "outside", place);
        setup = set_up("{%s, %s, 'render': {'samples': 8, 'bounces': 1},"
                       "'lights': [{'type': 'omni', 'position': %s, 'intensity': %g}]}",
                       camera_text(place, VEC(0.99, 0, 0), VEC(0.9, 1, 0), 120), sphere, vector_text(place->offset),
                       place->scale * place->scale);
        assert_even_picture(&setup, 0.75 / LP_PI, "inside", place);
    }
}

/* A millimetre cube and its shadow, on ground 2,000 km across whose middle is elsewhere. */
TEST(a_vast_ground_keeps_small_shadows) {
    const char *grounds[] = {FLOOR(1e6) ", 'transform': {'translate': [3e5, 0, -1e5]}",
                             "'type': 'box', 'min': [-1e6, -10, -1e6], 'max': [2e6, 0, 1e6]",
                             "'type': 'sphere', 'center': [0, -1e6, 0], 'radius': 1e6"};
    for (size_t i = 0; i < LP_COUNT_OF(grounds); i++) {
        trial setup = set_up("{'render': {'bounces': 0}, 'lights': [" UNIT_SUN(
                                 "[-1, 1, 0]") "], 'shapes': [{%s},"
                                               "{'type': 'box', 'min': [0, 0, 0], 'max': [0.001, 0.001, 0.001]},"
                                               "{'type': 'sphere', 'center': [0, 0.001, 0.01], 'radius': 0.001}]}",
                             grounds[i]);
        for (int step = 0; step < 10; step++) {
            const lp_vec3 point = {0.0011 + 0.0002 * step, 0, 0.0005};
            const double cosine = step < 5 ? 0 : sqrt(0.5);
            assert_grey(illuminance_at(&setup, point, UP), LP_PI * cosine);
            assert_grey(luminance_along(&setup, lp_vec3_add(point, VEC(0.1, 0.2, 0.1)), VEC(-1, -2, -1)), 0.5 * cosine);
        }
    }
}

static const char *thin_walls_text(const char *keys) {
    const char *text = "";
    for (int i = 0; i < 6; i++) {
        double low[] = {-1.001, -1.001, -1.001};
        double high[] = {1.001, 1.001, 1.001};
        (i % 2 ? low : high)[i / 2] = i % 2 ? 1 : -1;
        text = text_of("%s%s{'type': 'box', 'min': %s, 'max': %s, %s}", text, i ? ", " : "",
                       vector_text(VEC(low[0], low[1], low[2])), vector_text(VEC(high[0], high[1], high[2])), keys);
    }
    return text;
}

static void assert_sealed(const placement *place, const char *name, const char *shapes) {
    const char *lights =
        text_of("{'type': 'sun', 'illuminance': 1e9, 'to_sun': [1, 2, 1.5]}, {'type': 'sky', 'luminance': 1e6},"
                "{'type': 'omni', 'position': %s, 'intensity': %g}",
                vector_text(placed(place, VEC(2, 2, 2))), place->scale * place->scale);
    /* The whole room, microns of an edge, and microns of a corner. */
    const char *cameras[] = {camera_text(place, ORIGIN, VEC(1, 1, 1), 150),
                             camera_text(place, VEC(-0.4, 0.3, 0.1), VEC(0.3, 1, 1), 1e-4),
                             camera_text(place, VEC(0.2, -0.3, 0), VEC(1, 1, 1), 0.003)};
    for (size_t i = 0; i < LP_COUNT_OF(cameras); i++) {
        trial setup =
            set_up("{%s, 'render': {'samples': 4}, 'shapes': [%s], 'lights': [%s]}", cameras[i], shapes, lights);
        assert_even_picture(&setup, 0, text_of("%s, view %zu", name, i), place);
    }
}

#define CUBE "'type': 'box', 'min': [-1, -1, -1], 'max': [1, 1, 1]"

TEST(a_sealed_box_is_black) {
    FOR_EACH_PLACEMENT(place) {
        assert_sealed(place, "box", text_of("{" CUBE ", %s}", transform_text(place)));
    }
}

TEST(a_room_of_polygons_is_black) {
    FOR_EACH_PLACEMENT(place) {
        assert_sealed(place, "polygons", room_text(transform_text(place)));
    }
}

TEST(a_room_of_thin_walls_is_black) {
    FOR_EACH_PLACEMENT(place) {
        assert_sealed(place, "thin walls", thin_walls_text(transform_text(place)));
    }
}

TEST(a_hollow_sphere_is_black) {
    FOR_EACH_PLACEMENT(place) {
        assert_sealed(place, "sphere",
                      text_of("{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, %s}", transform_text(place)));
    }
}

TEST(sensors_in_the_corners_of_a_sealed_room_read_nothing) {
    const lp_sensor sensors[] = {
        {{1, -1, 0.3}, {0, 1, 0}}, {{1, -1, 1}, {0, 1, 0}}, {{-1, 1, -1}, {1, -1, 1}}, {{0.2, 1, 1}, {0, 0, -1}}};
    FOR_EACH_PLACEMENT(place) {
        trial setup = set_up("{'shapes': [{" CUBE ", %s}], 'lights': [" FURNACE "]}", transform_text(place));
        setup.settings.samples = 256;
        for (size_t i = 0; i < LP_COUNT_OF(sensors); i++) {
            const double lux =
                illuminance_at(&setup, placed(place, sensors[i].position), turned(place, sensors[i].direction)).value.g;
            require(lux == 0, "sensor %zu, placement %d: %g lux", i, (int)(place - PLACEMENTS), lux);
        }
    }
}

TEST(a_sensor_against_a_panel_sees_nothing_else) {
    const trial setup =
        set_up("{'lights': [{'type': 'rect', 'position': [0, 0, 0], 'width': 1, 'height': 1, 'luminance': 1}]}");
    for (int digits = 5; digits <= 14; digits += 3) {
        assert_grey(illuminance_at(&setup, VEC(0.1, -pow(10, -digits), 0), UP), LP_PI);
    }
}

TEST(a_light_flush_with_a_ceiling_is_not_shadowed_by_it) {
    const lp_vec3 point = {0.7, -0.2, 0.4};
    FOR_EACH_PLACEMENT(place) {
        const char *scene = text_of("'render': {'bounces': 0}, 'shapes': [{'type': 'box', 'min': [-2, 0, -2],"
                                    "'max': [2, 0.1, 2], %s}]",
                                    transform_text(place));
        const char *pose =
            text_of("'position': %s, 'direction': %s", vector_text(place->offset), vector_text(turned(place, DOWN)));
        const lp_vec3 sensor = placed(place, point);
        trial setup =
            set_up("{%s, 'lights': [{'type': 'spot', %s, 'inner_angle': 85, 'outer_angle': 90, 'intensity': %g}]}",
                   scene, pose, place->scale * place->scale);
        assert_grey(illuminance_at(&setup, sensor, turned(place, UP)), point_illuminance(ORIGIN, point, UP));
        setup = set_up("{%s, 'lights': [{'type': 'rect', %s, 'up': %s, 'width': %g, 'height': %g, 'luminance': 3}]}",
                       scene, pose, vector_text(turned(place, VEC(0, 0, 1))), place->scale, place->scale);
        assert_grey(illuminance_at(&setup, sensor, turned(place, UP)),
                    3 * polygon_illuminance(patch(VEC(-0.5, 0, -0.5), VEC(1, 0, 0), VEC(0, 0, 1)), point, UP));
        assert_grey(luminance_along(&setup, sensor, turned(place, lp_vec3_subtract(VEC(0.2, 0, -0.3), point))), 3);
        assert_grey(illuminance_at(&setup, placed(place, UP), turned(place, DOWN)), 0);
    }
}

TEST(an_emissive_panel_flush_with_a_ceiling_is_not_shadowed_by_it) {
    const lp_vec3 point = {0.7, 0.6, 0.4};
    FOR_EACH_PLACEMENT(place) {
        const trial setup =
            set_up("{'render': {'bounces': 0}, 'materials': {'m': {'type': 'emissive', 'luminance': 3}},"
                   "'shapes': [{" FLOOR(9) ", %s}, {" FLOOR(0.5) ", 'material': 'm', %s}]}",
                   transform_text(place), transform_text(place));
        assert_grey(illuminance_at(&setup, placed(place, point), turned(place, DOWN)),
                    3 * polygon_illuminance(patch(VEC(-0.5, 0, -0.5), VEC(1, 0, 0), VEC(0, 0, 1)), point, DOWN));
    }
}

static lp_vec3 rounded(lp_vec3 vector, int decimals) {
    const double factor = pow(10, decimals);
    return lp_vec3_scale(VEC(round(vector.x * factor), round(vector.y * factor), round(vector.z * factor)), 1 / factor);
}

/* Half of them are under the surface by their last digit. Those that face inwards must stay in the dark. */
static void check_typed_sensors(const placement *place, bool is_sphere, int decimals) {
    enum {
        COUNT = 300
    };
    const lp_vec3 to_sun = turned(place, UNIT(1, 1, 0));
    trial setup = set_up("{'render': {'bounces': 0}, 'shapes': [{%s, %s}], 'lights': [" UNIT_SUN("%s") "]}",
                         is_sphere ? "'type': 'sphere', 'center': [0, 0, 0], 'radius': 1" : CUBE, transform_text(place),
                         vector_text(to_sun));
    setup.settings.quantity = LP_ILLUMINANCE;
    lp_sensor sensors[COUNT];
    lp_reading readings[COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        const lp_vec3 random = random_direction(&seed);
        const lp_vec3 normal = turned(place, is_sphere ? random : UP);
        sensors[i] =
            (lp_sensor){rounded(placed(place, is_sphere ? random : VEC(0.9 * random.x, 1, 0.9 * random.z)), decimals),
                        rounded(lp_vec3_scale(normal, i % 3 ? 1 : -1), decimals)};
    }
    read_sensors(&setup, sensors, COUNT, readings);
    for (int i = 0; i < COUNT; i++) {
        const double cosine = lp_vec3_dot(lp_vec3_normalize(sensors[i].direction), to_sun);
        assert_near(readings[i].value.g, i % 3 ? LP_PI * fmax(cosine, 0) : 0, 1e-5);
    }
}

TEST(a_sensor_typed_to_a_few_decimals_is_on_its_surface) {
    FOR_EACH_PLACEMENT(place) {
        for (int decimals = 4; decimals <= 6 && place->scale >= 1; decimals++) {
            check_typed_sensors(place, false, decimals);
            check_typed_sensors(place, true, decimals);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_surfaces_have_no_acne),
        cmocka_unit_test(spheres_have_no_acne_outside_or_inside),
        cmocka_unit_test(a_vast_ground_keeps_small_shadows),
        cmocka_unit_test(a_sealed_box_is_black),
        cmocka_unit_test(a_room_of_polygons_is_black),
        cmocka_unit_test(a_room_of_thin_walls_is_black),
        cmocka_unit_test(a_hollow_sphere_is_black),
        cmocka_unit_test(sensors_in_the_corners_of_a_sealed_room_read_nothing),
        cmocka_unit_test(a_sensor_against_a_panel_sees_nothing_else),
        cmocka_unit_test(a_light_flush_with_a_ceiling_is_not_shadowed_by_it),
        cmocka_unit_test(an_emissive_panel_flush_with_a_ceiling_is_not_shadowed_by_it),
        cmocka_unit_test(a_sensor_typed_to_a_few_decimals_is_on_its_surface),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
