#include "photometry/profile.h"

#include "support/support.h"

/* 1000 cd straight down, falling linearly to 0 at the horizon. */
#define CONE_NUMBERS "1 1000 1 3 1 1 2 0 0 0\n1 1 10\n0 45 90\n0\n1000 500 0\n"
#define CONE_FLUX (2000 * LP_PI * (1 - 2 / LP_PI))

static lp_error error;

static const char *lm63(int type, int vertical_count, int horizontal_count, const char *table) {
    return lp_format(&test_arena, &error, "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 %d %d %d 2 0 0 0\n1 1 10\n%s",
                     vertical_count, horizontal_count, type, table);
}

/* Two gamma angles, and two lamp sets of which the first makes the table candela times 3. `table` starts on line 49. */
static const char *eulumdat(int symmetry, int plane_count, const char *table) {
    char *text = lp_format(&test_arena, &error,
                           "Maker\n1\n%d\n%d\n0\n2\n180\nreport\nname\n\nfile\n\n"
                           "100\n0\n50\n80\n0\n0\n0\n0\n0\n50\n90\n1,5\n0\n2\n"
                           "-2\nLED\n2000,0\n3000\n80\n20\n1\nLED\n9000\n4000\n80\n90\n"
                           "0\n0\n0\n0\n0\n0\n0\n0\n0\n0\n%s",
                           symmetry, plane_count, table);
    for (char *space = strchr(text, ' '); space; space = strchr(space, ' ')) {
        *space = '\n';
    }
    return text;
}

static lp_profile read_profile(const char *name, const char *text) {
    lp_profile profile;
    error = listening_error();
    assert_ok(lp_read_profile(&test_arena, write_scratch(name, text), &profile, &error), error);
    return profile;
}

static void assert_refused(const char *name, const char *text, const char *message) {
    lp_profile profile;
    require(!lp_read_profile(&test_arena, write_scratch(name, text), &profile, &error), "accepted:\n%s", text);
    assert_contains(error.message, name);
    assert_contains(error.message, message);
}

/* Each plane as "angle:candela", at the first vertical angle. */
static void assert_planes(lp_profile profile, const char *expected) {
    const char *text = "";
    for (int i = 0; i < profile.horizontal_count; i++) {
        text = lp_format(&test_arena, &error, "%s%s%g:%g", text, i ? " " : "", profile.horizontal[i] + 0.0,
                         profile.candela[i * profile.vertical_count]);
    }
    assert_string_equal(text, expected);
}

TEST(lm63_is_read_however_it_was_saved) {
    const char *const texts[] = {
        "TILT=NONE\n" CONE_NUMBERS,
        "\xEF\xBB\xBFIESNA:LM-63-1995\r\n[MANUFAC] M\xFCller\r\n[OTHER] TILT=INCLUDE\r\n tilt = none \r\n" CONE_NUMBERS,
        "TILT=NONE\r1,1000,1,3.0,1.0,1,2,-.1,0,0\r\r1\t1\t10\r0, 45, 90,\r0\r1.0E+0003 5e2 -3",
        "TILT=NONE\n" CONE_NUMBERS "END\n\x1A",
        "TILT=NONE\n1\n1000\n1\n3\n1\n1\n2\n0\n0\n0\n1\n1\n10\n0\n45\n90\n0\n1000\n500\n0\x1A",
        "TILT=INCLUDE\n1\n3\n0 45 90\n1 .9 .8\n" CONE_NUMBERS};
    for (size_t i = 0; i < LP_COUNT_OF(texts); i++) {
        const lp_profile profile = read_profile("cone.ies", texts[i]);
        assert_planes(profile, "0:1000");
        assert_near(profile.candela[2], 0, 0);
        assert_near(profile.peak, 1000, 0);
        assert_relative(profile.flux, CONE_FLUX, 1e-12);
        assert_string_equal(warnings, "");
    }
}

TEST(a_tilt_file_is_ignored_with_a_warning) {
    assert_relative(read_profile("cone.ies", "TILT=lamp.tlt\n" CONE_NUMBERS).flux, CONE_FLUX, 1e-12);
    assert_contains(warnings, "cone.ies: the tilt file \"lamp.tlt\" is ignored");
}

TEST(the_twelfth_number_multiplies_only_before_1995) {
    const struct {
        const char *version, *factors;
        double peak;
    } cases[] = {{"free text", "3 5", 30},        {"IESNA91", "3 5", 30},
                 {"IESNA:LM-63-1986", "3 5", 30}, {"IESNA:LM-63-1995", "3 5", 6},
                 {"IESNA: LM-63-2002", "3 5", 6}, {"IES:LM-63-2019", "3 1.111", 6},
                 {"title\n\nIESNA95", "3 5", 6},  {"IESNA91", "0 0", 2}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const char *text = lp_format(&test_arena, &error, "%s\nTILT=NONE\n4 900 2 2 1 1 2 0 0 0\n%s 10\n0 90 0 1 1",
                                     cases[i].version, cases[i].factors);
        assert_near(read_profile("factors.ies", text).peak, cases[i].peak, 0);
    }
}

TEST(type_c_planes_unfold_to_a_whole_turn) {
    const struct {
        const char *angles, *planes;
    } cases[] = {{"0 30 90", "0:10 30:20 90:40 150:20 180:10 210:20 270:40 330:20 360:10"},
                 {"0 30 180", "0:10 30:20 180:40 330:20 360:10"},
                 {"90 180 270", "0:20 90:10 180:20 270:40 360:20"},
                 {"90 150 270", "0:25 30:20 90:10 150:20 270:40 360:25"},
                 {"-90 0 90", "0:20 90:40 180:20 270:10 360:20"},
                 {"-180 0 180", "0:20 180:25 360:20"},
                 {"0 120 240", "0:10 120:20 240:40 360:10"},
                 {"0 120 360", "0:10 120:20 360:40"},
                 {"40 160 280", "0:20 40:10 160:20 280:40 360:20"},
                 {"0 120 359.99999999", "0:10 120:20 360:40"}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const char *table = lp_format(&test_arena, &error, "0 180\n%s\n10 0 20 0 40 0", cases[i].angles);
        assert_planes(read_profile("planes.ies", lm63(1, 2, 3, table)), cases[i].planes);
    }
    assert_planes(read_profile("round.ies", lm63(1, 2, 1, "0 180 90 7 7")), "0:7");
}

TEST(types_a_and_b_mirror_only_from_zero) {
    for (int type = 2; type <= 3; type++) {
        const lp_profile half = read_profile("half.ies", lm63(type, 2, 3, "0 20\n0 10 40\n1 0 2 0 3 0"));
        assert_int_equal(half.type, type == 2 ? LP_TYPE_B : LP_TYPE_A);
        assert_int_equal(half.vertical_count, 2);
        assert_planes(half, "-40:3 -10:2 0:1 10:2 40:3");
        assert_planes(read_profile("whole.ies", lm63(type, 2, 2, "0 20\n-10 40\n1 0 2 0")), "-10:1 40:2");
    }
}

TEST(flux_matches_closed_forms) {
    assert_relative(read_profile("c.ies", lm63(1, 2, 1, "0 180 0 1 1")).flux, 4 * LP_PI, 1e-12);
    assert_relative(read_profile("b.ies", lm63(2, 2, 2, "-180 180 0 90 1 1 1 1")).flux, 4 * LP_PI, 1e-12);
    assert_relative(read_profile("a.ies", lm63(3, 2, 2, "-90 90 0 180 1 1 1 1")).flux, 4 * LP_PI, 1e-12);
    assert_relative(read_profile("b.ies", lm63(2, 2, 2, "-45 45 -30 30 1 1 1 1")).flux, LP_PI / 2, 1e-12);
    assert_relative(read_profile("a.ies", lm63(3, 2, 2, "-45 45 -30 30 1 1 1 1")).flux, sqrt(2) * LP_PI / 3, 1e-12);
}

/* Brute force over the stored cell, with the solid angle of each type's own coordinates. */
TEST(flux_matches_quadrature) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 30; trial++) {
        const int type = 1 + trial % 3;
        const double low = round(random_between(&seed, type == 1 ? 0 : -80, 40));
        const double high = low + round(random_between(&seed, 1, 50));
        const double first = type == 1 ? 0 : -20;
        const double last = type == 1 ? 180 : 70;
        double corner[4];
        for (int i = 0; i < 4; i++) {
            corner[i] = round(random_between(&seed, 1, 1000));
        }
        double sum = 0;
        for (int i = 0; i < 200; i++) {
            for (int j = 0; j < 200; j++) {
                const double u = (i + 0.5) / 200;
                const double v = (j + 0.5) / 200;
                const double vertical = lp_radians(low + v * (high - low));
                const double horizontal = lp_radians(first + u * (last - first));
                sum += ((1 - u) * ((1 - v) * corner[0] + v * corner[1]) + u * ((1 - v) * corner[2] + v * corner[3])) *
                       (type == 1 ? 2 * sin(vertical) : cos(type == 2 ? horizontal : vertical));
            }
        }
        const char *table = lp_format(&test_arena, &error, "%g %g %g %g %g %g %g %g", low, high, first, last, corner[0],
                                      corner[1], corner[2], corner[3]);
        assert_relative(read_profile("random.ies", lm63(type, 2, 2, table)).flux,
                        sum / (200 * 200) * lp_radians(high - low) * lp_radians(last - first), 2e-5);
    }
}

TEST(bad_lm63_is_refused_with_its_line_and_cause) {
    assert_refused("bad.ies", CONE_NUMBERS, "no line starts with TILT=");
    assert_refused("bad.ies", "TILT=NONE\n1 1000 1 3 1 1 2 0 0 0\n", ":2: the file ends before the ballast factor");
    assert_refused("bad.ies", "TILT=INCLUDE\n1\n500\n" CONE_NUMBERS, "ends before a tilt angle");
    assert_refused("bad.ies", "TILT=NONE\n1 1000 0 3 1", ":2: the candela multiplier must be above 0");
    assert_refused("bad.ies", "TILT=NONE\r\n1 1 1 2 1 1 2 0 0 0\r\n-1", ":3: the ballast factor must not be negative");
    assert_refused("bad.ies", lm63(1, 1, 1, "0 0 1"), ":3: the count of vertical angles");
    assert_refused("bad.ies", lm63(1, 2, 0, "0 90"), ":3: the count of horizontal angles");
    assert_refused("bad.ies", lm63(4, 2, 1, "0 90 0 1 1"), ":3: the photometric type");
    assert_refused("bad.ies", lm63(1, 65536, 65536, "0 90 0 1 1"), ":5: the file ends after 5 of the 4295098368");
    assert_refused("bad.ies", lm63(1, 2, 1, "0 90\n0\n1,5 2,5"), ":7: more numbers than the 5");
    assert_refused("bad.ies", lm63(1, 2, 1, "0 190\n0\n1 1"), ":5: a vertical angle must be from 0 to 180, not 190");
    assert_refused("bad.ies", lm63(2, 2, 2, "0 90\n0 120\n1 1 1 1"), ":6: a horizontal angle must be from -90 to 90");
    assert_refused("bad.ies", lm63(1, 2, 2, "0 90\n90 90\n1 1 1 1"), ":6: angles must increase");
    assert_refused("bad.ies", lm63(1, 2, 2, "0 90\n0 60\n1 1 1 1"), ":6: horizontal angles from 0 to 60 name no");
    assert_refused("bad.ies", lm63(1, 2, 2, "0 90\n-90 360\n1 1 1 1"), "name no symmetry");
    assert_refused("bad.ies", lm63(3, 2, 1, "0 90\n0\n1 1"), ":6: types A and B need at least two");
    assert_refused("bad.ies", lm63(1, 2, 1, "0 90\n0\n1 nan"), ":7: an intensity must be a finite number, not \"nan\"");
    assert_refused("bad.ies", lm63(1, 2, 1, "0 90\n0\n1 1e300"), ":7: an intensity of 1e+300 x 1 is past the limit");
    assert_refused("bad.ies", lm63(1, 2, 1, "0 90\n0\n0 -1"), "dark");
}

TEST(eulumdat_unfolds_each_symmetry) {
    assert_planes(read_profile("0.ldt", eulumdat(0, 4, "0 90 180 270 0 180 1 0 2 0 3 0 4,5 0")),
                  "0:3 90:6 180:9 270:13.5 360:3");
    assert_planes(read_profile("1.ldt", eulumdat(1, 4, "0 0 0 0 0 180 1 1")), "0:3");
    assert_planes(read_profile("2.ldt", eulumdat(2, 4, "0 90 180 270 0 180 1 0 2 0 3 0")),
                  "0:3 90:6 180:9 270:6 360:3");
    assert_planes(read_profile("3.ldt", eulumdat(3, 4, "0 90 180 270 0 180 1 0 2 0 3 0")),
                  "0:6 90:9 180:6 270:3 360:6");
    assert_planes(read_profile("4.ldt", eulumdat(4, 4, "0 90 180 270  0 180 1 0 2 0  ")), "0:3 90:6 180:3 270:6 360:3");
}

TEST(bad_eulumdat_is_refused_with_its_line_and_cause) {
    assert_refused("bad.ldt", eulumdat(5, 1, "0 0 180 1 1"), ":3: the symmetry must be a whole number from 0 to 4");
    assert_refused("bad.ldt", eulumdat(4, 3, "0 120 240 0 180 1 1"), ":51: symmetry 4 needs planes at C0 and C90");
    assert_refused("bad.ldt", eulumdat(1, 1, "0 0 180 1 1 2 2"), ":54: more numbers");
    assert_refused("bad.ldt", eulumdat(1, 1, "0 0 180 1.000,5 1"), ":52: an intensity must be a finite number");
    const char *whole = eulumdat(2, 2, "0 180 0 180 1 2 3 4");
    for (int length = 0; whole[length]; length++) {
        /* A cut inside a number leaves another number, which may be faulted first. */
        assert_refused("cut.ldt", lp_format(&test_arena, &error, "%.*s", length, whole),
                       whole[length] == '\n' ? "the file ends" : "");
    }
}

TEST(contents_decide_the_format) {
    const char *const names[] = {"lamp.IES", "lamp.Ldt", "lamp.txt", "lamp"};
    for (size_t i = 0; i < LP_COUNT_OF(names); i++) {
        assert_relative(read_profile(names[i], "TILT=NONE\n" CONE_NUMBERS).flux, CONE_FLUX, 1e-12);
        assert_relative(read_profile(names[i], eulumdat(1, 1, "0 0 180 1 1")).flux, 12 * LP_PI, 1e-12);
    }
    assert_refused("page.html", "<html>\n", "neither an LM-63");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lm63_is_read_however_it_was_saved),
        cmocka_unit_test(a_tilt_file_is_ignored_with_a_warning),
        cmocka_unit_test(the_twelfth_number_multiplies_only_before_1995),
        cmocka_unit_test(type_c_planes_unfold_to_a_whole_turn),
        cmocka_unit_test(types_a_and_b_mirror_only_from_zero),
        cmocka_unit_test(flux_matches_closed_forms),
        cmocka_unit_test(flux_matches_quadrature),
        cmocka_unit_test(bad_lm63_is_refused_with_its_line_and_cause),
        cmocka_unit_test(eulumdat_unfolds_each_symmetry),
        cmocka_unit_test(bad_eulumdat_is_refused_with_its_line_and_cause),
        cmocka_unit_test(contents_decide_the_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
