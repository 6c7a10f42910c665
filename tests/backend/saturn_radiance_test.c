/* The port's tables of Radiance's function materials, and what it refuses. */
#include "backend/saturn.h"
#include "support/radiance.h"

#define WALL " polygon p 0 0 12 -2 0 -2 2 0 -2 2 0 2 -2 0 2\n"
#define LAMP "void light l 0 0 3 1000 800 600 l sphere s 0 0 4 .2 -1 .3 .01\n"

static trial ported(const char *text) {
    write_scratch("f.cal", "facing(x, y, z) = x*Nx + y*Ny + z*Nz; smooth(x, y, z) = 9 * sq(facing(x, y, z)) * (2 + z);"
                           "askew(x, y, z) = 2 + y*Nx - x*Ny; east(x, y, z) = 2 + x; shiny(x, y, z) = 2 + Dx;"
                           "striped(x, y, z) = 2 + Px; sized(x, y, z, w) = w;");
    trial setup = set_up_radiance(text, "");
    setup.settings.backend = &lp_saturn_backend;
    return setup;
}

TEST(a_table_follows_its_function) {
    const char *const materials[] = {"plasfunc m 2 smooth f.cal 0 4 .2 .4 .6 .7",
                                     "metfunc m 2 askew f.cal 0 4 .2 .4 .6 .7"};
    const lp_vec3 lamp = {0.2, -1, 0.3};
    uint64_t seed = 1;
    for (int i = 0; i < 8; i++) {
        const trial setup = ported(text_of("void %s m" WALL LAMP, materials[i % 2]));
        const lp_vec3 point = {random_between(&seed, -2, 2), 0, random_between(&seed, -2, 2)};
        const lp_vec3 offset = lp_vec3_subtract(lamp, point);
        const lp_vec3 to_light = lp_vec3_normalize(offset);
        const lp_rgb color = {0.2, 0.4, 0.6};
        const lp_rgb lobe =
            i % 2 ? lp_rgb_scale(color, 2 + to_light.x) : GREY(9 * to_light.y * to_light.y * (2 + to_light.z));
        const lp_rgb brdf = lp_rgb_add(lp_rgb_scale(color, 0.3 / LP_PI), lp_rgb_scale(lobe, 0.7));
        const lp_rgb expected = lp_rgb_scale(lp_rgb_multiply(brdf, RGB(1000, 800, 600)),
                                             WATTS(LP_PI * 1e-4 * -to_light.y / lp_vec3_dot(offset, offset)));
        const lp_reading reading = luminance_along(&setup, VEC(point.x, -0.5, point.z), VEC(0, 1, 0));
        assert_relative(reading.value.r, expected.r, 1e-3);
        assert_relative(reading.value.b, expected.b, 1e-3);
    }
}

TEST(glow_is_not_gated) {
    const trial setup = ported("void plasfunc m 2 smooth f.cal 0 4 .2 .4 .6 .7 m" WALL GLOWING("0 -1 0 180"));
    assert_color(luminance_along(&setup, VEC(0, -1, 0), VEC(0, 1, 0)), lp_rgb_scale(RGB(0.2, 0.4, 0.6), WATTS(1)));
}

TEST(a_rectangle_lights_as_in_the_engine) {
    const trial setup = ported("void light l 0 0 3 1 1 1 l" WALL);
    const polygon panel = {4, {{-2, 0, -2}, {2, 0, -2}, {2, 0, 2}, {-2, 0, 2}}};
    assert_grey(illuminance_at(&setup, VEC(1, -3, 0), VEC(0, 1, 0)),
                WATTS(polygon_illuminance(panel, VEC(1, -3, 0), VEC(0, 1, 0))));
    assert_grey(luminance_along(&setup, VEC(1, -3, 0), VEC(0.1, 1, 0.2)), WATTS(1));
}

TEST(all_else_is_refused_with_the_reason) {
    const char *const cases[][2] = {
        {"void plasfunc m 2 shiny f.cal 0 4 0 0 0 1 m" WALL,
         "material \"m\": its function depends on the direction of view"},
        {"void plasfunc m 2 striped f.cal 0 4 0 0 0 1 m" WALL, "depends on the place"},
        {"void plasfunc m 2 sized f.cal 0 4 0 0 0 1 m" WALL, "the size of the light"},
        {"void plasfunc m 2 east f.cal 0 4 0 0 0 1 m" WALL, "the way that a surface, or its back, faces"},
        {"void plasfunc m 2 smooth f.cal 0 4 0 0 0 1 m sphere s 0 0 4 0 0 0 1", "the way that a surface"},
        {"void brightfunc b 2 Px . 0 0 b plastic m 0 0 5 1 1 1 0 0 m" WALL, "it has a pattern"},
        {"void metal m 0 0 5 1 1 1 .5 0 m" WALL, "it has a specular part"},
        {"void glass m 0 0 3 1 1 1 m" WALL, "it can let light through"},
        {"void plastic m 0 0 5 1 1 1 0 0 m ring r 0 0 8 0 0 0 0 0 1 0 1", "a cone, a cylinder or a ring"},
        {"void light m 0 0 3 1 1 1 m polygon p 0 0 9 0 0 0 1 0 0 0 1 0", "only on spheres, rectangles and sources"},
        {"void spotlight m 0 0 7 1 1 1 30 0 -1 0 m" WALL, "light \"p\" has the focus of a spotlight"},
        {GLOWING("0 0 1 360"), "an angle above 180"},
        {GLOWING("0 0 1 180") GLOWING("1 0 0 180"), "another source in front"}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const trial setup = ported(cases[i][0]);
        const char *message = try_sensors(&setup, &(lp_sensor){ZENITH, ZENITH}, 1, &(lp_reading){0});
        assert_contains(message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_follows_its_function),
        cmocka_unit_test(glow_is_not_gated),
        cmocka_unit_test(a_rectangle_lights_as_in_the_engine),
        cmocka_unit_test(all_else_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
