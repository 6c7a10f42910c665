#include "precision.h"

static const sp_direction UP = {0, SP_ONE, 0};

TEST(lambert_and_sensors) {
    const sp_material diffuse = {.color = SP_WHITE};
    for (int i = 0; i < TRIALS; i++) {
        const sp_direction normal = any_direction();
        const sp_direction to_light = any_direction();
        const double cosine = lp_vec3_dot(in_steps(normal), in_steps(to_light)) / SP_ONE;
        const double lit = i % 2 ? fabs(cosine) : fmax(cosine, 0);
        const sp_reflector surface = sp_prepare_reflector(&diffuse, normal, (sp_pair){0}, UP);
        assert_near(sp_reflect(&surface, to_light, i % 2), lit / LP_PI, 1);
        assert_near(sp_reflect(&(sp_reflector){.normal = normal}, to_light, i % 2), lit, 1);
    }
}

TEST(gates_end_at_their_angle) {
    for (int i = 0; i < TRIALS; i++) {
        const double angle = exp(between(log(0.01), log(1.5)));
        const sp_material material = {.gate = (sp_gate)(SP_GATE_CONE + i % 3),
                                      .cosine = (sp_unit)lrint(cos(angle) * SP_ONE),
                                      .sine = (sp_unit)lrint(sin(angle) * SP_ONE),
                                      .is_flat = i % 2};
        const sp_direction normal = any_direction();
        const lp_vec3 level = lp_vec3_normalize(lp_vec3_cross(exact(UP), exact(normal)));
        const lp_frame frame = {level, lp_vec3_cross(exact(normal), level), exact(normal)};
        const sp_reflector reflector = sp_prepare_reflector(&material, normal, (sp_pair){0}, UP);
        for (int side = -1; side <= 1; side += 2) {
            const double tangent = tan(angle + side * 2e-8 / sin(angle));
            const double other = between(-1, 1);
            const lp_vec3 slopes[] = {[SP_GATE_CONE] = {tangent * cos(4 * other), tangent * sin(4 * other), 1},
                                      [SP_GATE_HORIZONTAL] = {-tangent, other, 1},
                                      [SP_GATE_VERTICAL] = {other, tangent, 1}};
            const sp_direction to_light =
                held(lp_vec3_normalize(lp_frame_apply(&frame, slopes[material.gate])), SP_ONE);
            const double lambert = lp_vec3_dot(in_steps(normal), in_steps(to_light)) / SP_ONE / LP_PI;
            assert_near(sp_reflect(&reflector, to_light, false), side > 0 ? 0 : material.is_flat ? SP_ONE : lambert, 1);
        }
    }
}

TEST(a_closed_gate_passes_nothing) {
    const sp_material material = {.gate = SP_GATE_CONE, .cosine = SP_ONE};
    const sp_reflector reflector = sp_prepare_reflector(&material, UP, (sp_pair){0}, UP);
    assert_int_equal(sp_reflect(&reflector, UP, false), 0);
}

TEST(textures_are_read_by_texel_from_the_bottom_left) {
    static const sp_texel texels[6] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}, {5, 0, 0}, {6, 7, SP_TEXEL_ONE}};
    const sp_texture texture = {3, 2, texels};
    assert_int_equal(sp_read_texture(&texture, (sp_pair){0, SP_ONE}).r, 1);
    const sp_rgb last = sp_read_texture(&texture, (sp_pair){SP_ONE, 0});
    assert_true(last.r == 36 && last.g == 49 && last.b == SP_ONE);
    for (int i = 0; i < TRIALS; i++) {
        const sp_pair place = any_pair();
        const double number = 1 + floor(3.0 * place.x / SP_ONE) + (place.y > SP_HALF ? 0 : 3);
        assert_near(sp_read_texture(&texture, place).r, number * number, 0);
        const sp_wide coordinate = sp_multiply(any_int() / 256, any_share());
        const double repeats = ldexp((double)coordinate, -46);
        assert_near(sp_wrap(coordinate), (repeats - floor(repeats)) * SP_ONE, 1);
    }
}

/* Red climbs along the columns and green along the rows, both through 0, 1/4 and 1. The first eighth is shut. */
TEST(a_lobe_is_read_between_its_texels) {
    sp_texel texels[9];
    for (int i = 0; i < 9; i++) {
        texels[i] =
            (sp_texel){(uint16_t)(i % 3 * SP_TEXEL_ONE / 2), (uint16_t)(i / 3 * SP_TEXEL_ONE / 2), SP_TEXEL_ONE};
    }
    const uint8_t openness[9] = {85, 255, 255, 85, 255, 255, 85, 255, 255};
    const sp_lobe lobe = {&(sp_texture){3, 3, texels}, openness, .scale = SP_HALF};
    for (int i = 0; i < TRIALS; i++) {
        const sp_direction direction = any_direction();
        const lp_vec3 way = in_steps(direction);
        const double size = fabs(way.x) + fabs(way.y) + fabs(way.z);
        const double column = (way.x + way.y) / size;
        const double row = (way.x - way.y) / size;
        const sp_rgb value = sp_read_lobe(&lobe, direction);
        const int scale = column > -0.75 ? SP_HALF : 0;
        assert_near(value.r, scale * (0.25 + column * (column < 0 ? 0.25 : 0.75)), 4);
        assert_near(value.g, scale * (0.25 + row * (row < 0 ? 0.25 : 0.75)), 4);
        assert_int_equal(value.b, scale);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lambert_and_sensors),
        cmocka_unit_test(gates_end_at_their_angle),
        cmocka_unit_test(a_closed_gate_passes_nothing),
        cmocka_unit_test(textures_are_read_by_texel_from_the_bottom_left),
        cmocka_unit_test(a_lobe_is_read_between_its_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
