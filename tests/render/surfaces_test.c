/* What materials, textures and meshes look like, against closed forms. */
#include "render/scenery.h"

static trial set_up_floor(const char *material, const char *lights) {
    return set_up("{'materials': {'m': {%s}}, 'shapes': [{" FLOOR(1) ", 'material': 'm'}], 'lights': [%s]}", material,
                  lights);
}

static lp_reading view_origin(const trial *setup, lp_vec3 to_viewer) {
    return luminance_along(setup, to_viewer, lp_vec3_scale(to_viewer, -1));
}

TEST(diffuse_is_alike_from_every_angle_on_both_sides) {
    const trial setup =
        set_up_floor("'type': 'diffuse', 'color': [0.8, 0.4, 0]", UNIT_SUN("[3, 4, 0]") "," UNIT_SUN("[4, -3, 0]"));
    assert_color(view_origin(&setup, UP), RGB(0.64, 0.32, 0));
    assert_color(view_origin(&setup, VEC(5, 0.01, 2)), RGB(0.64, 0.32, 0));
    assert_color(view_origin(&setup, VEC(1, -1, 0)), RGB(0.48, 0.24, 0));
}

static const glossy_model GLOSSY[] = {{0.6, 0, 0.5}, {0, 0, 0.1}, {0.9, 1, 0.3}, {0.7, 0.5, 0.03}, {1, 1, 1}};

static const char *glossy_text(glossy_model model) {
    return text_of("'type': 'glossy', 'color': [%g, %g, %g], 'metallic': %g, 'roughness': %g", model.color, model.color,
                   model.color, model.metallic, model.roughness);
}

TEST(glossy_shows_its_brdf_under_a_point) {
    const lp_vec3 views[] = {{-0.6, 0.8, 0}, {0, 1, 0}, UNIT(-5, 1, 1)};
    for (size_t i = 0; i < LP_COUNT_OF(GLOSSY); i++) {
        const trial setup = set_up_floor(glossy_text(GLOSSY[i]), UNIT_SUN("[3, 4, 0]"));
        for (size_t j = 0; j < LP_COUNT_OF(views); j++) {
            assert_grey(view_origin(&setup, views[j]),
                        LP_PI * 0.8 * glossy_brdf(GLOSSY[i], UP, views[j], UNIT(3, 4, 0)));
        }
    }
}

/* Each kind of light shares the work with the material in its own way. */
TEST(glossy_shows_its_albedo_under_any_even_light) {
    const char *lights[] = {
        "{'type': 'sky', 'luminance': 1}",
        "{'type': 'sun', 'illuminance': 3.141592653589793, 'angular_diameter': 180, 'to_sun': [0, 1, 0]}",
        "{'type': 'rect', 'position': [0, 2, 0], 'width': 1e5, 'height': 1e5, 'luminance': 1}",
    };
    for (size_t i = 0; i < LP_COUNT_OF(GLOSSY); i++) {
        const double cosine = i % 2 ? 0.28 : 0.8;
        const double albedo = glossy_albedo(GLOSSY[i], cosine);
        for (size_t j = 0; j < LP_COUNT_OF(lights); j++) {
            const trial setup = set_up_floor(glossy_text(GLOSSY[i]), lights[j]);
            assert_grey(view_origin(&setup, VEC(sqrt(1 - cosine * cosine), cosine, 0)), albedo);
        }
    }
}

static const char *const PLANES[] = {"cone", "horizontal", "vertical"};

static trial set_up_cutoff_wall(int plane, bool is_flat, const char *lights) {
    return set_up("{'materials': {'m': {'type': 'cutoff', 'color': [0.5, 0.5, 0.5], 'plane': '%s', 'lobe': '%s'}},"
                  "'shapes': [{" FLOOR(1) ", 'material': 'm', 'transform': {'rotate': [90, 0, 0]}}], 'lights': [%s]}",
                  PLANES[plane], is_flat ? "flat" : "lambert", lights);
}

TEST(cutoff_gates_a_point_by_its_plane) {
    static const struct {
        lp_vec3 to_sun; /* tan 25 degrees is 0.4663 */
        bool passes[3];
    } cases[] = {{{0.32, 0.33, 1}, {true, true, true}},
                 {{0.46, -0.46, 1}, {false, true, true}},
                 {{0.1, 3, 1}, {false, true, false}},
                 {{-0.47, 0, 1}, {false, false, true}}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        for (int kind = 0; kind < 6; kind++) {
            const trial setup =
                set_up_cutoff_wall(kind / 2, kind % 2, text_of(UNIT_SUN("%s"), vector_text(cases[i].to_sun)));
            const double lit = 0.5 * (kind % 2 ? LP_PI : lp_vec3_normalize(cases[i].to_sun).z);
            assert_grey(view_origin(&setup, VEC(3, 1, 1)), cases[i].passes[kind / 2] ? lit : 0);
        }
    }
}

TEST(cutoff_takes_the_share_of_even_light_that_its_gate_lets_in) {
    const double angle = lp_radians(25);
    const double shares[2][2] = {{pow(sin(angle), 2), 2 * LP_PI * (1 - cos(angle))}, {sin(angle), 4 * angle}};
    for (int kind = 0; kind < 6; kind++) {
        const trial setup = set_up_cutoff_wall(kind / 2, kind % 2, FURNACE);
        assert_grey(view_origin(&setup, VEC(3, 1, 1)), 0.5 * shares[kind >= 2][kind % 2]);
    }
}

#define CHARTED "'materials': {'m': {'type': 'diffuse', 'texture': 'chart.pfm'}}"

/* Looks at the middle of each texel of a flat chart, which is lit square on. `right` and `up` span half of it. */
static void assert_chart(const char *shape, lp_vec3 center, lp_vec3 right, lp_vec3 up) {
    const lp_vec3 normal = lp_vec3_cross(right, up);
    write_chart();
    const trial setup =
        set_up("{" CHARTED ", 'shapes': [{%s}], 'lights': [" UNIT_SUN("%s") "]}", shape, vector_text(normal));
    for (int i = 0; i < 6; i++) {
        const int row = i / 3;
        const lp_vec3 point = lp_vec3_add_scaled(lp_vec3_add_scaled(center, right, (i % 3 - 1) / 1.5), up, 0.5 - row);
        assert_color(luminance_along(&setup, lp_vec3_add(point, normal), lp_vec3_scale(normal, -1)), CHART[row][i % 3]);
    }
}

TEST(textures_are_upright_on_polygons_and_boxes) {
    assert_chart(FLOOR(1) ", 'material': 'm'", ORIGIN, VEC(1, 0, 0), VEC(0, 0, -1));
    assert_chart(
        "'type': 'polygon', 'material': 'm', 'points': [[0, 0, 0], [4, 0, 0], [4, 1.8, 0], [2, 2, 0], [0, 1.8, 0]]",
        VEC(2, 1, 0), VEC(2, 0, 0), UP);
    const char *box = "'type': 'box', 'min': [-1, -1, -1], 'max': [1, 1, 1], 'material': 'm'";
    const lp_vec3 normals[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < LP_COUNT_OF(normals); i++) {
        const lp_vec3 up = normals[i].y == 0 ? UP : VEC(0, 0, -1);
        assert_chart(box, normals[i], lp_vec3_cross(up, normals[i]), up);
    }
}

TEST(a_mesh_follows_its_uvs_and_they_repeat) {
    write_scratch("quad.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt -2 3\nvt -2 4\nvt -3 4\nvt -3 3\n"
                              "f 1/1 2/2 3/3 4/4\n");
    assert_chart("'type': 'mesh', 'file': 'quad.obj', 'material': 'm'", ORIGIN, DOWN, VEC(1, 0, 0));
    const trial setup =
        set_up_floor("'type': 'diffuse', 'color': [1, 1, 0.5], 'texture': 'chart.pfm', 'texture_repeat': [2, -1]",
                     UNIT_SUN("[0, 1, 0]"));
    assert_color(luminance_along(&setup, VEC(-0.1, 1, -0.5), DOWN), RGB(0.5, 0.125, 0.5));
    assert_color(luminance_along(&setup, VEC(0.1, 1, 0.5), DOWN), CHART[0][0]);
}

TEST(a_sphere_wears_its_texture_as_a_globe) {
    write_chart();
    for (int i = 0; i < 6; i++) {
        const int row = i / 3;
        const double east = lp_radians(120 * (i % 3 - 1));
        const lp_vec3 normal = UNIT(sin(east), 0.5 - row, cos(east));
        const trial setup =
            set_up("{" CHARTED ", 'lights': [" UNIT_SUN(
                       "%s") "],"
                             "'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 0.5, 'material': 'm'}]}",
                   vector_text(normal));
        assert_color(view_origin(&setup, normal), CHART[row][i % 3]);
    }
}

TEST(an_ellipsoid_has_the_normal_of_its_gradient) {
    const trial setup = set_up(
        "{'lights': [" UNIT_SUN("[0, 1, 0]") "], 'shapes': [{'type': 'sphere',"
                                             "'center': [0, 0, 0], 'radius': 1, 'transform': {'scale': [-5, 1, 2]}}]}");
    assert_grey(luminance_along(&setup, VEC(3, 2, 0), DOWN), 0.5 * UNIT(3.0 / 25, 0.8, 0).y);
}

/* The second shape, which has neither, must not take on the first one's normals or colours. */
TEST(normals_and_colours_are_interpolated_over_a_triangle) {
    write_scratch("smooth.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                                "property float z\nproperty float nx\nproperty float ny\nproperty float nz\n"
                                "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
                                "property list uchar int vertex_indices\nend_header\n"
                                "0 0 0 0 0 1 255 0 0\n1 0 0 0.6 0 0.8 0 255 0\n0 1 0 0 0.6 0.8 0 0 255\n3 0 1 2\n");
    const trial setup = set_up("{'render': {'bounces': 0}, 'lights': [" UNIT_SUN("[2, 1, 2]") "," UNIT_SUN(
        "[0, 0, -1]") "],"
                      "'shapes': [{'type': 'mesh', 'file': 'smooth.ply', 'transform': {'scale': [2, 1, 1]}},"
                      "{'type': 'box', 'min': [-3, 0, -1], 'max': [-2, 1, 0]}]}");
    const lp_rgb weights = {0.2, 0.5, 0.3};
    const lp_vec3 blend = lp_vec3_add_scaled(VEC(0, 0.3 * 0.6, 0.2 + 0.3 * 0.8), UNIT(0.6 / 2, 0, 0.8), 0.5);
    const lp_vec3 normal = lp_vec3_normalize(blend);
    assert_color(luminance_along(&setup, VEC(1, 0.3, 1), VEC(0, 0, -1)),
                 lp_rgb_scale(weights, lp_vec3_dot(normal, UNIT(2, 1, 2))));
    assert_color(luminance_along(&setup, VEC(1, 0.3, -1), VEC(0, 0, 1)), lp_rgb_scale(weights, normal.z));
    assert_grey(luminance_along(&setup, VEC(-2.5, 0.5, 1), VEC(0, 0, -1)), 0.5 * 2 / 3);
}

#define GLOWING(keys) "'materials': {'m': {'type': 'emissive', 'luminance': 20 " keys "}}"

TEST(an_emissive_polygon_shines_from_its_front_even_when_mirrored) {
    const polygon square = patch(VEC(-1, 0, -1), VEC(2, 0, 0), VEC(0, 0, 2));
    const lp_sensor sensors[] = {{{0.5, 1, 2}, {0, -1, -1}}, {{0.3, 0.001, 0}, {1, -1, 0}}, {{0, 1, 0}, {1, 0.3, 0}}};
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        const trial setup = set_up(
            "{" GLOWING(", 'color': [1, 0.5, 0]") ", 'shapes': [{" FLOOR(1) ", 'material': 'm',"
                                                                            "'transform': {'scale': [%d, 1, 1]}}]}",
            mirror);
        for (const lp_sensor *sensor = sensors; sensor < sensors + LP_COUNT_OF(sensors); sensor++) {
            assert_color(
                illuminance_at(&setup, sensor->position, sensor->direction),
                lp_rgb_scale(RGB(20, 10, 0), polygon_illuminance(square, sensor->position, sensor->direction)));
        }
        assert_color(view_origin(&setup, VEC(1, 1, 0)), RGB(20, 10, 0));
        assert_grey(view_origin(&setup, VEC(1, -1, 0)), 0);
        assert_grey(illuminance_at(&setup, DOWN, UP), 0);
    }
}

TEST(an_emissive_texture_lights_as_it_looks) {
    write_chart();
    const trial setup =
        set_up("{" GLOWING(", 'texture': 'chart.pfm'") ", 'shapes': [{" FLOOR(3) ", 'material': 'm'}]}");
    lp_rgb expected = {0};
    for (int i = 0; i < 6; i++) {
        const int row = i / 3;
        const lp_vec3 corner = {2 * (i % 3) - 3, 0, 3 * row - 3};
        const lp_rgb luminance = lp_rgb_scale(CHART[row][i % 3], 20);
        const double share = polygon_illuminance(patch(corner, VEC(2, 0, 0), VEC(0, 0, 3)), VEC(1, 2, -1), DOWN);
        expected = lp_rgb_add(expected, lp_rgb_scale(luminance, share));
        assert_color(luminance_along(&setup, lp_vec3_add(corner, VEC(1, 1, 1)), DOWN), luminance);
    }
    assert_color(illuminance_at(&setup, VEC(1, 2, -1), DOWN), expected);
}

TEST(emissive_solids_give_their_outlines_and_block_light) {
    trial setup =
        set_up("{" GLOWING("") ", 'lights': [{'type': 'sky', 'luminance': 4}],"
                               "'shapes': [{'type': 'sphere', 'center': [0, 2, 0], 'radius': 1, 'material': 'm'}]}");
    assert_grey(illuminance_at(&setup, ORIGIN, UP), LP_PI * (20 * 0.25 + 4 * 0.75));
    assert_grey(illuminance_at(&setup, VEC(0, 2.5, 0), UP), 0);
    /* A spheroid of radius a and half-height c, from d along its axis, fills a cone with tan^2 = a^2 / (d^2 - c^2). */
    setup = set_up("{" GLOWING("") ", 'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1,"
                                   "'material': 'm', 'transform': {'scale': [3, 0.5, 3]}}]}");
    assert_grey(illuminance_at(&setup, DOWN, UP), 20 * LP_PI * 9 / (9 + 0.75));
    setup =
        set_up("{" GLOWING("") ", 'shapes': [{'type': 'box', 'min': [1, 1, 0], 'max': [2, 2, 1], 'material': 'm'}]}");
    assert_grey(illuminance_at(&setup, VEC(0, 0, 0.5), UP),
                20 * (polygon_illuminance(patch(VEC(1, 1, 0), VEC(1, 0, 0), VEC(0, 0, 1)), VEC(0, 0, 0.5), UP) +
                      polygon_illuminance(patch(VEC(1, 1, 0), UP, VEC(0, 0, 1)), VEC(0, 0, 0.5), UP)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diffuse_is_alike_from_every_angle_on_both_sides),
        cmocka_unit_test(glossy_shows_its_brdf_under_a_point),
        cmocka_unit_test(glossy_shows_its_albedo_under_any_even_light),
        cmocka_unit_test(cutoff_gates_a_point_by_its_plane),
        cmocka_unit_test(cutoff_takes_the_share_of_even_light_that_its_gate_lets_in),
        cmocka_unit_test(textures_are_upright_on_polygons_and_boxes),
        cmocka_unit_test(a_mesh_follows_its_uvs_and_they_repeat),
        cmocka_unit_test(a_sphere_wears_its_texture_as_a_globe),
        cmocka_unit_test(an_ellipsoid_has_the_normal_of_its_gradient),
        cmocka_unit_test(normals_and_colours_are_interpolated_over_a_triangle),
        cmocka_unit_test(an_emissive_polygon_shines_from_its_front_even_when_mirrored),
        cmocka_unit_test(an_emissive_texture_lights_as_it_looks),
        cmocka_unit_test(emissive_solids_give_their_outlines_and_block_light),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
