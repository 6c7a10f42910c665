/* Radiance's shapes, as lights and in the way of light, and its views. */
#include "scene/radiance/view.h"
#include "support/radiance.h"

#define LIGHT "void light l 0 0 3 1 1 1\n"
#define HERE VEC(0, 0, 0)

/* The share of a sensor's view that a disc fills, on its axis. */
static double disc(double radius, double height) {
    return radius * radius / (radius * radius + height * height);
}

TEST(each_shape_gives_the_light_of_its_outline) {
    const struct {
        const char *shape;
        double share;
    } cases[] = {{"ring s 0 0 8 0 0 2 0 0 -1 .5 1.5", disc(1.5, 2) - disc(0.5, 2)},
                 {"ring s 0 0 8 0 0 2 0 0 1 0 1", 0},
                 {"cone s 0 0 8 0 0 1 0 0 2 0 1.5", disc(1.5, 2)},
                 {"cup s 0 0 8 0 0 1 0 0 2 1.5 0", disc(1.5, 1)},
                 {"cone s 0 0 8 0 0 1 0 0 2 1.5 0", 0},
                 {"tube s 0 0 7 0 0 1 0 0 3 1", disc(1, 1) - disc(1, 3)},
                 {"cylinder s 0 0 7 0 0 1 0 0 3 1", 0},
                 {"cylinder s 0 0 7 -60 0 2 60 0 2 .5", 0.25}, /* all but endless */
                 {"sphere s 0 0 4 0 0 2 .5", 1 / 16.0},
                 {"bubble s 0 0 4 .3 0 .2 1", 1},
                 {"bubble s 0 0 4 0 0 2 1", 0},
                 {"source s 0 0 4 0 0 1 60", 0.25},
                 {"source s 0 0 4 1 0 0 180", 0.5},
                 {"source s 0 0 4 0 0 -1 240", 0.25}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        trial setup = set_up_radiance(text_of(LIGHT "l %s", cases[i].shape), "");
        setup.settings.precision = 0.002;
        assert_grey(illuminance_at(&setup, HERE, ZENITH), WATTS(LP_PI * cases[i].share));
    }
}

TEST(polygons_give_lamberts_formula_and_block_light_from_both_sides) {
    for (int skew = 0; skew <= 1; skew++) { /* a rectangle is sampled in another way */
        const polygon panel = {4, {{-1, -1, 2}, {-1, 1, 3}, {2 + skew, 1, 3}, {2, -1, 2}}};
        const trial setup = set_up_radiance(text_of(LIGHT "l polygon p 0 0 12 -1 -1 2 -1 1 3 %d 1 3 2 -1 2", 2 + skew),
                                            POINT_SUN("[0, 0, 1]"));
        assert_grey(illuminance_at(&setup, HERE, ZENITH), WATTS(polygon_illuminance(panel, HERE, ZENITH)));
        assert_grey(luminance_along(&setup, HERE, ZENITH), WATTS(1));
        assert_grey(luminance_along(&setup, VEC(0, 0, 5), NADIR), 0);
    }
}

TEST(a_small_far_lamp_is_not_shadowed_by_its_own_body) {
    const lp_vec3 far = {60, 0, 80};
    trial setup = set_up_radiance(LIGHT "l sphere s 0 0 4 60 0 80 .02 void plastic p 0 0 5 0 0 0 0 0 p" SHEET(0), "");
    assert_grey(illuminance_at(&setup, HERE, ZENITH), WATTS(LP_PI * 4e-8 * 0.8));
    assert_grey(luminance_along(&setup, VEC(0, 0.019, 0), far), WATTS(1));
    setup = set_up_radiance(
        LIGHT
        "l polygon s 0 0 12 60 0 80 60 .1 80 60.1 .1 80.03 60.1 0 80.03 void plastic p 0 0 5 0 0 0 0 0 p" SHEET(0),
        "");
    const polygon panel = {4, {far, {60, 0.1, 80}, {60.1, 0.1, 80.03}, {60.1, 0, 80.03}}};
    assert_grey(illuminance_at(&setup, HERE, ZENITH), WATTS(polygon_illuminance(panel, HERE, ZENITH)));
    assert_grey(luminance_along(&setup, VEC(0.05, 0.05, 0), far), WATTS(1));
}

TEST(a_disc_that_is_flush_with_a_ceiling_is_not_shadowed) {
    trial setup =
        set_up_radiance(LIGHT "l ring s 0 0 8 0 0 2 0 0 -1 0 1 void plastic p 0 0 5 0 0 0 0 0 p" SHEET(2), "");
    assert_grey(illuminance_at(&setup, HERE, ZENITH), WATTS(LP_PI * disc(1, 2)));
}

TEST(curved_surfaces_cast_exact_shadows_and_have_exact_normals) {
#define WHITE "void plastic w 0 0 5 1 1 1 0 0 w "
    trial setup = set_up_radiance(WHITE "tube s 0 0 7 0 0 1 0 0 3 1\n" GLOWING("0 0 1 180"), "");
    setup.settings.bounces = 0;
    assert_grey(illuminance_at(&setup, HERE, ZENITH), WATTS(LP_PI * (1 - disc(1, 1) + disc(1, 3))));
    setup = set_up_radiance(WHITE "cone s 0 0 8 0 0 0 0 0 4 3 0", POINT_SUN("[0, 0, 1]"));
    setup.settings.bounces = 0;
    assert_grey(luminance_along(&setup, VEC(5, 0.3, 1), VEC(-1, 0, 0)), 0.6 / LP_PI);
    assert_grey(illuminance_at(&setup, VEC(1.5, 0, 2), ZENITH), 1);
    assert_grey(illuminance_at(&setup, VEC(2.99, 0, -1), ZENITH), 0);
    assert_grey(illuminance_at(&setup, VEC(3.01, 0, -1), ZENITH), 1);
    setup = set_up_radiance(WHITE "cylinder s 0 0 7 0 -9 0 0 9 0 1", POINT_SUN("[0, 0, 1]"));
    assert_grey(luminance_along(&setup, VEC(0.6, 2, 1000), NADIR), 0.8 / LP_PI);
}

TEST(a_spotlight_has_a_hard_edge_and_a_focus) {
    const trial setup = set_up_radiance("void spotlight l 0 0 7 1 1 1 90 0 0 -.5 l sphere s 0 0 4 0 0 2 .01", "");
    assert_grey(illuminance_at(&setup, HERE, ZENITH), WATTS(LP_PI * 1e-4 / (2.5 * 2.5)));
    assert_grey(illuminance_at(&setup, VEC(1.5, 0, 0), ZENITH), WATTS(LP_PI * 1e-4 * 0.8 / 9));
    assert_grey(illuminance_at(&setup, VEC(2.1, 0, 0), ZENITH), 0);
    assert_grey(luminance_along(&setup, HERE, ZENITH), WATTS(1));
    assert_grey(luminance_along(&setup, VEC(1, 0, 2), VEC(-1, 0, 0)), 0);
}

TEST(a_pattern_shapes_a_light) {
#define PATTERN "void brightfunc b 2 Dz . 0 0 b light l 0 0 3 1 1 1\n"
    const double expected = WATTS(2 * LP_PI / 3 * (1 - pow(0.8, 3)));
    const char *const shapes[] = {"ring s 0 0 8 0 0 4 0 0 -1 0 3", "sphere s 0 0 4 0 0 5 3",
                                  "source s 0 0 4 0 0 1 73.7398"};
    for (size_t i = 0; i < LP_COUNT_OF(shapes); i++) {
        const trial setup = set_up_radiance(text_of(PATTERN "l %s", shapes[i]), "");
        assert_grey(illuminance_at(&setup, HERE, ZENITH), expected);
        assert_grey(luminance_along(&setup, HERE, VEC(7, 0, 24)), WATTS(0.96));
    }
}

TEST(overlapping_sources_show_a_light_or_else_the_first_glow) {
    const trial setup = set_up_radiance("void glow r 0 0 4 1 0 0 0 r source a 0 0 4 0 0 1 90\n"
                                        "void glow g 0 0 4 0 1 0 0 g source b 0 0 4 0 0 1 180\n"
                                        "void light b 0 0 3 0 0 1 b source c 0 0 4 0 0 1 60",
                                        "");
    assert_color(illuminance_at(&setup, HERE, ZENITH), lp_rgb_scale(RGB(0.25, 0.5, 0.25), WATTS(LP_PI)));
    assert_color(luminance_along(&setup, HERE, ZENITH), RGB(0, 0, WATTS(1)));
}

/* Each pixel holds 2 + its ray's direction. */
#define COMPASS "void colorfunc c 4 2+Dx 2+Dy 2+Dz . 0 0 c glow g 0 0 4 1 1 1 0 g source s 0 0 4 0 0 1 360\n"
#define CENTERS "'image': {'width': 12, 'height': 6, 'pixel_filter': 'center'}, 'render': {'samples': 1}"

static lp_image look_through(const char *text, const char *view) {
    const trial setup = set_up_radiance(text, CENTERS);
    lp_error error = {0};
    assert_ok(lp_read_view_file(write_scratch("view.vf", view), (lp_scene *)setup.scene, &error), error);
    return take_picture(&setup);
}

/* Looking north, for a place on the picture whose edges are at 1. The length is 0 where there is no ray. */
static lp_vec3 expected_ray(char type, double x, double y, double across, double up) {
    if (type == 'v') {
        return UNIT(x * tan(across / 2), 1, y * tan(up / 2));
    }
    const double a = x * (type == 'a' ? across / 2 : sin(across / 2));
    const double b = y * (type == 'a' ? up / 2 : sin(up / 2));
    const double radius = hypot(a, b);
    if (radius > (type == 'a' ? LP_PI : 1)) {
        return HERE;
    }
    const double angle = type == 'a' ? radius : asin(radius);
    return VEC(a / radius * sin(angle), cos(angle), b / radius * sin(angle));
}

static void assert_rays(const lp_image *image, char type, double across, double up, double shift, double lift) {
    for (int row = 0; row < image->height; row++) {
        for (int column = 0; column < image->width; column++) {
            const lp_vec3 ray =
                expected_ray(type, (2 * column + 1.0) / image->width - 1 + 2 * shift,
                             1 - (2 * row + 1.0) / image->height + 2 * lift, lp_radians(across), lp_radians(up));
            assert_pixel(image, column, row,
                         lp_rgb_scale(RGB(2 + ray.x, 2 + ray.y, 2 + ray.z), WATTS(lp_vec3_length(ray) > 0)));
        }
    }
}

TEST(views_put_each_pixel_in_its_place) {
    lp_image image = look_through(COMPASS, "rvu -vtv -vh 70 -vv 50 -vs .2 -vl -.1");
    assert_true(image.width == 9 && image.height == 6);
    assert_rays(&image, 'v', 70, 50, 0.2, -0.1);
    image = look_through(COMPASS, "rvu -vta -vh 360 -vv 360");
    assert_rays(&image, 'a', 360, 360, 0, 0);
    image = look_through(COMPASS, "rvu -vth -vh 180 -vv 100");
    assert_rays(&image, 'h', 180, 100, 0, 0);
}

TEST(the_json_camera_has_both_fisheyes) {
#define NORTH "'position': [0, 0, 0], 'look_at': [0, 1, 0]}, " CENTERS
    trial setup = set_up_radiance(COMPASS, "'camera': {'type': 'angular_fisheye', " NORTH);
    lp_image image = take_picture(&setup);
    assert_rays(&image, 'a', 360, 180, 0, 0);
    setup = set_up_radiance(COMPASS, "'camera': {'type': 'hemispherical_fisheye', 'fov': 60, " NORTH);
    image = take_picture(&setup);
    assert_rays(&image, 'h', 180, 60, 0, 0);
}

TEST(clips_hide_what_is_nearer_and_farther) {
    const char *walls = "void glow r 0 0 4 1 0 0 0 r ring a 0 0 8 0 1 0 0 -1 0 0 50\n"
                        "void glow g 0 0 4 0 1 0 0 g polygon b 0 0 12 -50 3 -50 50 3 -50 50 3 50 -50 3 50";
    const struct {
        const char *view;
        lp_rgb corner;
    } cases[] = {{"-vh 90 -vv 90 -vo .99", {1, 0, 0}},           {"-vh 90 -vv 90 -vo 1.01 -va 3.01", {0, 1, 0}},
                 {"-vh 90 -vv 90 -vo 1.01 -va 2.99", {0, 0, 0}}, {"-vtl -vo 1.01", {0, 1, 0}},
                 {"-vta -vh 90 -vv 90 -vo 1.01", {1, 0, 0}},     {"-vta -vh 90 -vv 90 -va 1.01", {0, 0, 0}}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const lp_image image = look_through(walls, cases[i].view);
        assert_pixel(&image, 0, 0, lp_rgb_scale(cases[i].corner, WATTS(1)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_gives_the_light_of_its_outline),
        cmocka_unit_test(polygons_give_lamberts_formula_and_block_light_from_both_sides),
        cmocka_unit_test(a_small_far_lamp_is_not_shadowed_by_its_own_body),
        cmocka_unit_test(a_disc_that_is_flush_with_a_ceiling_is_not_shadowed),
        cmocka_unit_test(curved_surfaces_cast_exact_shadows_and_have_exact_normals),
        cmocka_unit_test(a_spotlight_has_a_hard_edge_and_a_focus),
        cmocka_unit_test(a_pattern_shapes_a_light),
        cmocka_unit_test(overlapping_sources_show_a_light_or_else_the_first_glow),
        cmocka_unit_test(views_put_each_pixel_in_its_place),
        cmocka_unit_test(the_json_camera_has_both_fisheyes),
        cmocka_unit_test(clips_hide_what_is_nearer_and_farther),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
