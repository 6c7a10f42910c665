#include "precision.h"

TEST(the_divider_truncates_and_saturates) {
    static const struct {
        sp_wide dividend;
        int32_t divisor, quotient;
    } cases[] = {{7, 2, 3},
                 {-7, 2, -3},
                 {7, -2, -3},
                 {0x3FFFFFFF00000001, INT32_MAX, INT32_MAX},
                 {-0x80000000LL, 1, INT32_MIN},
                 {0x80000000LL, 1, INT32_MAX},
                 {INT64_MAX, -3, INT32_MIN},
                 {INT64_MIN, -1, INT32_MAX},
                 {INT64_MIN, 1, INT32_MIN},
                 {1, 0, INT32_MAX},
                 {0, 0, INT32_MAX},
                 {-1, 0, INT32_MIN}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_int_equal(sp_divide(cases[i].dividend, cases[i].divisor), cases[i].quotient);
    }
}

TEST(the_divider_undoes_the_multiplier) {
    assert_true(sp_multiply(INT32_MIN, INT32_MIN) == (sp_wide)1 << 62);
    assert_true(sp_multiply_unsigned(UINT32_MAX, UINT32_MAX) == 0xFFFFFFFE00000001U);
    for (int i = 0; i < TRIALS; i++) {
        const int32_t a = any_int();
        const int32_t b = any_int();
        assert_relative((double)sp_multiply(a, b), (double)a * b, 0x1p-52);
        assert_int_equal(sp_divide(sp_multiply(a, b), b), a);
    }
}

TEST(shifts_round_to_the_nearest_with_halves_going_up) {
    for (int value = -1000; value <= 1000; value++) {
        for (int bits = 0; bits < 62; bits++) {
            assert_near((double)sp_shift_down(value, bits), floor(ldexp(value, -bits) + 0.5), 0);
        }
    }
}

TEST(products_are_within_half_a_step) {
    for (int i = 0; i < TRIALS; i++) {
        const int32_t a = any_int();
        const int32_t b = any_int();
        const sp_unit share = any_share();
        const double fraction = (double)share / SP_ONE;
        assert_near(sp_scale(a, -share), -a * fraction, 0.500001);
        assert_near(sp_mix(a, b, share), a + ((double)b - a) * fraction, 0.500001);
        assert_int_equal(sp_narrow(sp_widen(a)), a);
        const sp_wide wide = any_size(62);
        assert_near((double)((__int128)sp_scale_wide(wide, share) * SP_ONE - (__int128)wide * share), 0, SP_HALF);
    }
}

TEST(ratios_stay_from_0_to_1) {
    assert_int_equal(sp_ratio(-5, 3), 0);
    assert_int_equal(sp_ratio(0, 0), 0);
    assert_int_equal(sp_ratio(1, 0), SP_ONE);
    assert_int_equal(sp_ratio(INT64_MAX - 1, INT64_MAX), SP_ONE);
    for (int i = 0; i < TRIALS; i++) {
        const sp_wide whole = any_size(62.99);
        const sp_wide part = (sp_wide)((double)whole * between(0, 1));
        assert_near(sp_ratio(part, whole), (double)part / (double)whole * SP_ONE, 2);
    }
}

static void check_root(sp_wide square) {
    const sp_root root = sp_take_root(square);
    assert_near(root.value, sqrt((double)square), 1);
    assert_near(root.inverse, ldexp(SP_ONE / sqrt((double)square), root.exponent), 2);
    assert_in_range(root.exponent, 0, 30);
}

TEST(roots_of_every_size) {
    assert_int_equal(sp_take_root(0).value, 0);
    assert_int_equal(sp_take_root(-9).value, 0);
    for (int bits = 1; bits < 62; bits++) {
        for (int off = -1; off <= 1; off++) {
            check_root(((sp_wide)1 << bits) + off);
        }
    }
    check_root(((sp_wide)1 << 62) - ((sp_wide)1 << 33) - 1);
    for (int i = 1; i <= TRIALS; i++) {
        check_root(i);
        check_root(any_size(61.999));
        const int32_t whole = (int32_t)any_size(24);
        assert_int_equal(sp_take_root(sp_multiply(whole, whole)).value, whole);
        const sp_unit cosine = SP_ONE + 1 - (sp_unit)any_size(31);
        assert_near(sp_complement(cosine), sqrt(((double)SP_ONE - cosine) * ((double)SP_ONE + cosine)), 1);
    }
}

TEST(sines_and_cosines) {
    assert_int_equal(sp_on_circle(0).x, SP_ONE);
    assert_int_equal(sp_on_circle(-SP_TURN / 4).y, -SP_ONE);
    for (int64_t angle = INT32_MIN; angle <= INT32_MAX; angle += 20011) {
        const sp_pair got = sp_on_circle((sp_angle)angle);
        assert_near(got.x, cos(2 * LP_PI * (double)angle / SP_TURN) * SP_ONE, 2);
        assert_near(got.y, sin(2 * LP_PI * (double)angle / SP_TURN) * SP_ONE, 2);
    }
}

TEST(arctangents) {
    assert_int_equal(sp_atan2(0, 0), 0);
    assert_int_equal(sp_atan2(0, INT32_MIN), SP_TURN / 2);
    assert_int_equal(sp_atan2(INT32_MIN, 0), -SP_TURN / 4);
    for (int i = 0; i < TRIALS; i++) {
        const sp_vector a = i % 2 ? any_direction() : (sp_vector){any_int(), any_int(), 0};
        assert_near(sp_atan2(a.y, a.x), atan2(a.y, a.x) / (2 * LP_PI) * SP_TURN, 5);
    }
}

TEST(light_falls_with_the_square_of_distance) {
    for (int i = 0; i < TRIALS; i++) {
        const sp_amount intensity = any_size(62);
        const sp_wide square = any_size(61.9);
        const double factor = SP_NEAR * SP_NEAR / (double)square;
        const double expected = (double)intensity * factor;
        sp_overflows overflows = {0};
        const sp_amount got = sp_fall_off(intensity, sp_take_root(square), &overflows);
        assert_near((double)got, fmin(expected, 0x1p62), 2e-8 * fmin(expected, 0x1p62) + fmax(1, 2 * factor));
        assert_int_equal(overflows.counts[SP_FALLOFF], expected > 0x1p62);
    }
}

TEST(sums_and_gains_saturate_and_say_so) {
    sp_overflows overflows = {0};
    sp_rgb_amount sum = {SP_MOST_AMOUNT - 1, SP_MOST_AMOUNT, 5};
    sp_accumulate(&sum, (sp_rgb_amount){1, SP_MOST_AMOUNT, 6}, &overflows);
    assert_true(sum.r == SP_MOST_AMOUNT && sum.g == SP_MOST_AMOUNT && sum.b == 11);
    assert_int_equal(overflows.counts[SP_LIGHT_SUM], 1);
    assert_true(sp_amplify(SP_MOST_AMOUNT / 8, 3, &overflows) == SP_MOST_AMOUNT - 7);
    assert_int_equal(overflows.counts[SP_LIGHT_GAIN], 0);
    assert_true(sp_amplify(SP_MOST_AMOUNT / 8 + 1, 3, &overflows) == SP_MOST_AMOUNT);
    assert_int_equal(overflows.counts[SP_LIGHT_GAIN], 1);
}

TEST(colours_multiply_channel_by_channel) {
    const sp_rgb color = sp_filter((sp_rgb){SP_ONE, SP_HALF, SP_ONE / 4}, (sp_rgb){SP_HALF, SP_HALF, SP_HALF});
    const sp_rgb_amount light = sp_tint(803, color);
    assert_true(light.r == 402 && light.g == 201 && light.b == 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_divider_truncates_and_saturates),
        cmocka_unit_test(the_divider_undoes_the_multiplier),
        cmocka_unit_test(shifts_round_to_the_nearest_with_halves_going_up),
        cmocka_unit_test(products_are_within_half_a_step),
        cmocka_unit_test(ratios_stay_from_0_to_1),
        cmocka_unit_test(roots_of_every_size),
        cmocka_unit_test(sines_and_cosines),
        cmocka_unit_test(arctangents),
        cmocka_unit_test(light_falls_with_the_square_of_distance),
        cmocka_unit_test(sums_and_gains_saturate_and_say_so),
        cmocka_unit_test(colours_multiply_channel_by_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
