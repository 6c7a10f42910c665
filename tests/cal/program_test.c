/* Files, requests and rays. */
#include <stdlib.h>
#include <sys/stat.h>

#include "cal/compiling.h"

static double run_at(const compiled *subject, double x) {
    double result;
    require(lp_cal_run(subject->program, (double[LP_CAL_INPUT_COUNT]){[LP_CAL_POSITION] = x}, &result), "a fault at %g",
            x);
    return result;
}

static void assert_fault_at(const compiled *subject, double x) {
    double result = 1;
    assert_false(lp_cal_run(subject->program, (double[LP_CAL_INPUT_COUNT]){[LP_CAL_POSITION] = x}, &result));
    assert_true(result == 0);
}

static void assert_refused(const char *definitions, lp_cal_request request, const char *message) {
    const compiled result = try_to_compile(definitions, request);
    assert_null(result.program);
    assert_contains(result.error.message, message);
}

/* The values are rtrace's, for a colorfunc with this transform. */
TEST(ray_variables_are_seen_from_the_functions_frame) {
    static const char *const WORDS[] = {"-rx", "20", "-t", "1",   "2",  "3",   "-s", "2",
                                        "-my", "-i", "2",  "-rz", "35", "-ry", "10"};
    static const struct {
        const char *texts[3];
        lp_vec3 values;
    } CASES[] = {{{"Dx", "Dy", "Dz"}, {-0.023087, -0.635023, -0.772148}},
                 {{"Nx", "Ny", "Nz"}, {0.578002, 0.332803, 0.745087}},
                 {{"NxP", "NyP", "NzP"}, {-0.578002, -0.332803, -0.745087}},
                 {{"Px", "Py", "Pz"}, {-1.205417, -2.020681, -2.370877}},
                 {{"T", "Ts", "Rdot"}, {2.025, 1, 0.8}},
                 {{"Tx", "Ty", "Tz"}, {-1, -2.905446, -2.135038}},
                 {{"Ix", "Iy", "Iz"}, {0.302084, 0.953149, -0.015859}},
                 {{"Jx", "Jy", "Jz"}, {0.932555, -0.292025, 0.212281}},
                 {{"Kx", "Ky", "Kz"}, {-0.197704, 0.078917, 0.977080}},
                 {{"S", "U", "V"}, {0.5, -1.723730, -0.077515}},
                 {{"CrP", "CgP", "CbP"}, {0.1, 0.2, 0.3}},
                 {{"Lu", "$27", "RdotP"}, {7, 8, 1}}};
    const double inputs[LP_CAL_INPUT_COUNT] = {[LP_CAL_DIRECTION] = -0.6,
                                               0,
                                               -0.8,
                                               [LP_CAL_NORMAL] = 0.48,
                                               0.6,
                                               0.64,
                                               [LP_CAL_POSITION] = 1.57,
                                               -1,
                                               -0.24,
                                               [LP_CAL_SHADING_NORMAL] = -0.48,
                                               -0.6,
                                               -0.64,
                                               [LP_CAL_COLOR] = 0.1,
                                               0.2,
                                               0.3,
                                               [LP_CAL_COSINE] = 0.8,
                                               [LP_CAL_SHADING_COSINE] = 1.01,
                                               [LP_CAL_PATH_LENGTH] = 4.05,
                                               [LP_CAL_RAY_LENGTH] = 2,
                                               [LP_CAL_UV] = 7,
                                               8};
    lp_error error = {0};
    lp_transform placement;
    assert_ok(lp_cal_read_transform(WORDS, LP_COUNT_OF(WORDS), &placement, &error), error);
    for (size_t i = 0; i < LP_COUNT_OF(CASES); i++) {
        lp_cal_request request = {.placement = &placement};
        memcpy(request.texts, CASES[i].texts, sizeof request.texts);
        double got[3];
        assert_true(lp_cal_run(compile_request("", request).program, inputs, got));
        assert_vec3_near(CASES[i].values, got[0], got[1], got[2], 3e-6);
    }
}

TEST(bad_transforms_are_refused) {
    static const char *const CASES[][3] = {{"-t", "1", "-t needs three numbers"},
                                           {"-rz", "x", "-rz needs a number"},
                                           {"-s", "0", "scale is 0"},
                                           {"-i", "1e9", "whole number"},
                                           {"-a", "2", "unknown transform option \"-a\""}};
    for (size_t i = 0; i < LP_COUNT_OF(CASES); i++) {
        lp_error error = {0};
        lp_transform placement;
        assert_false(lp_cal_read_transform(CASES[i], 2, &placement, &error));
        assert_contains(error.message, CASES[i][2]);
    }
}

TEST(a_brdf_gets_the_lights_direction_and_size) {
    const lp_transform quarter_turn = {{{0, 2, 0}, {-2, 0, 0}, {0, 0, 2}}, {5, 5, 5}};
    const compiled subject = compile_request("all(x,y,z,w)=x+10*y+100*z+1000*w; first(x)=x",
                                             (lp_cal_request){{"all", "0", "first"}, true, .placement = &quarter_turn});
    double got[3];
    assert_true(lp_cal_run(subject.program, (double[LP_CAL_INPUT_COUNT]){[LP_CAL_TO_LIGHT] = 1, 2, 3, 4}, got));
    assert_vec3_near(((lp_vec3){4292, 0, 2}), got[0], got[1], got[2], 1e-9);
    assert_refused("f(x)=x", (lp_cal_request){{"2*f(1)"}, .are_brdfs = true}, "must be the name of a function");
    assert_refused("v=1", (lp_cal_request){{"v"}, .are_brdfs = true},
                   "scene.rad: line 3: \"v\", column 1: \"v\" is a variable");
}

TEST(real_arguments_are_counted_from_one) {
    const double reals[] = {5, 6, 7};
    const compiled subject =
        compile_request("k:A1", (lp_cal_request){{"100*k+10*arg(AC)+arg(Px)"}, .reals = reals, .real_count = 3});
    assert_near(run_at(&subject, 0), 573, 0);
    assert_near(run_at(&subject, 1.5), 576, 0);
    assert_refused("\nv=A4", (lp_cal_request){{"v"}, .reals = reals, .real_count = 3},
                   "test.cal: line 2, column 3: this needs real argument 4, but the primitive has 3");
}

TEST(a_program_names_the_inputs_that_it_reads) {
    const uint32_t position = LP_CAL_VECTOR_BITS(LP_CAL_POSITION);
    assert_int_equal(lp_cal_inputs(compile("k=0; f(a,b)=a", "if(k,Px,f(S+Kz,Dx))").program), 0);
    assert_int_equal(lp_cal_inputs(compile("", "if(Rdot,Pz,Lv)").program),
                     LP_CAL_BIT(LP_CAL_COSINE) | LP_CAL_BIT(LP_CAL_POSITION + 2) | LP_CAL_BIT(LP_CAL_UV + 1));
    /* Only a recursion deeper than any unrolling comes to T. */
    assert_int_equal(lp_cal_inputs(compile("f(n)=if(n-500,T,if(Px-n,f(n+1),0))", "f(0)").program),
                     position | LP_CAL_BIT(LP_CAL_PATH_LENGTH));
}

TEST(what_would_stop_every_ray_is_refused_at_load) {
    assert_refused("a=Px+unset", (lp_cal_request){.texts = {"a"}}, "line 1, column 6: \"unset\" is not defined");
    assert_refused("a=Px+a", (lp_cal_request){.texts = {"a"}}, "in terms of itself");
    assert_refused("f(x)=f(x+Px)", (lp_cal_request){.texts = {"f(1)"}}, "never end");
    assert_refused("a=1;\nb=;", (lp_cal_request){.texts = {"1"}}, "test.cal: line 2, column 3: expected");
}

TEST(what_stops_only_some_rays_fails_when_one_gets_there) {
    static const char *const CASES[][2] = {{"a=if(Px,unset,2)", "column 9: \"unset\" is not defined"},
                                           {"a=if(Px,a,2)", "in terms of itself"},
                                           {"f(x)=if(x,f(x)+f(x),2); a=f(Px)", "never end"},
                                           {"f(x)=f(x)+f(x); a=if(Px,f(1),2)", "never end"}};
    for (size_t i = 0; i < LP_COUNT_OF(CASES); i++) {
        compiled subject = compile(CASES[i][0], "a");
        assert_near(run_at(&subject, -1), 2, 0);
        assert_true(lp_cal_report_faults(subject.library, &subject.error));
        assert_fault_at(&subject, 1);
        assert_false(lp_cal_report_faults(subject.library, &subject.error));
        assert_contains(subject.error.message, CASES[i][1]);
    }
}

TEST(maths_errors_are_reported_once_with_their_place_and_count) {
    compiled subject = compile("a=sqrt(Px)\n + mod(3,Px);", "a*Px");
#pragma omp parallel for num_threads(4)
    for (int i = -999; i <= 9; i++) {
        double result;
        lp_cal_run(subject.program, (double[LP_CAL_INPUT_COUNT]){[LP_CAL_POSITION] = i}, &result);
    }
    assert_fault_at(&subject, 1e30);
    assert_true(lp_cal_report_faults(subject.library, &subject.error));
    assert_contains(warnings, "test.cal: line 1, column 3: the square root of a negative number, 999 times;");
    assert_contains(warnings, "test.cal: line 2, column 4: division by zero, 1 time;");
    assert_contains(warnings, "scene.rad: line 3: \"a*Px\", column 1: a result beyond 3e38");
    subject.error = listening_error();
    assert_true(lp_cal_report_faults(subject.library, &subject.error));
    assert_string_equal(warnings, "");
}

static double value_in(lp_cal_library *library, const char *file, const char *expression) {
    compiled subject = {0};
    lp_cal_scope *scope = lp_cal_open(library, file, scratch_path("scene.rad"), &subject.error);
    assert_ok(scope, subject.error);
    subject.program = lp_cal_compile(scope, &(lp_cal_request){{expression}, .place = "here"}, &subject.error);
    assert_ok(subject.program, subject.error);
    return run_at(&subject, 0);
}

TEST(files_are_found_beside_the_scene_first_and_keep_their_names_apart) {
    assert_int_equal(mkdir(scratch_path("lib"), 0700), 0);
    write_scratch("near.cal", "\xEF\xBB\xBFv=1;\r\nPI=3; DEGREE`=5;\r\n");
    write_scratch("lib/near.cal", "v=2");
    write_scratch("lib/far.cal", "v=4; v=8");
    lp_error error = listening_error();
    lp_cal_library *library = lp_cal_new_library(&test_arena, &error);
    setenv("RAYPATH", repeated("/no/such/folder::", scratch_path("lib"), 1, ""), true);
    lp_cal_scope *far = lp_cal_open(library, "far.cal", scratch_path("scene.rad"), &error);
    assert_string_equal(lp_cal_path(far), scratch_path("lib/far.cal"));
    assert_contains(warnings, "far.cal: line 1, column 6: \"v\" is defined again");
    assert_ptr_equal(lp_cal_open(library, "far.cal", scratch_path("other.rad"), &error), far);
    assert_near(value_in(library, "near.cal", "v+PI+DEGREE`"), 9, 0);
    assert_near(value_in(library, "far.cal", "v+PI+180*DEGREE"), 8 + 2 * LP_PI, 1e-12);
    assert_near(value_in(library, ".", "PI"), LP_PI, 0);
    assert_null(lp_cal_open(library, "lost.cal", "scene.rad", &error));
    assert_contains(error.message, "cannot find lost.cal beside scene.rad, nor along RAYPATH");
    unsetenv("RAYPATH");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ray_variables_are_seen_from_the_functions_frame),
        cmocka_unit_test(bad_transforms_are_refused),
        cmocka_unit_test(a_brdf_gets_the_lights_direction_and_size),
        cmocka_unit_test(real_arguments_are_counted_from_one),
        cmocka_unit_test(a_program_names_the_inputs_that_it_reads),
        cmocka_unit_test(what_would_stop_every_ray_is_refused_at_load),
        cmocka_unit_test(what_stops_only_some_rays_fails_when_one_gets_there),
        cmocka_unit_test(maths_errors_are_reported_once_with_their_place_and_count),
        cmocka_unit_test(files_are_found_beside_the_scene_first_and_keep_their_names_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
