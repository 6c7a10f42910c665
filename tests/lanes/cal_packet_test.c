/* The code that packets run must give what the evaluator gives ray by ray, faults included. */
#include <stdio.h>

#include "cal/compiling.h"
#include "cal/packet.h"
#include "cal/program.h"
#include "support/sampler.h"

static const char *const DEFINITIONS = "z=0; v=Px*Py; w=1/Pz; first(a,b)=a; twice(f,x)=f(f(x));"
                                       "halvings(x)=if(x-1,1+halvings(x/2),0); count(n)=if(n,1+count(n-1),0);"
                                       "fib(n)=if(n-1,fib(n-1)+fib(n-2),1);";

/* Whole numbers and halves are common, as they are where faults and ties lie. */
static lp_cal_packet random_packet(uint64_t *seed, uint32_t inputs) {
    lp_cal_packet packet = {0};
    for (int i = 0; i < LP_CAL_INPUT_COUNT; i++) {
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            const double value = random_between(seed, -3, 3);
            const double chosen = random_between(seed, 0, 1) < 0.5 ? round(2 * value) / 2 : value;
            packet.inputs[i][lane] = (float)(inputs >> i & 1 ? chosen : NAN);
        }
    }
    return packet;
}

/* Gives how many lanes had a fault. The evaluator sees numbers where the packet has none, so it would notice an input
 * that the program reads but does not name. */
static int check_against_evaluator(const compiled *subject, const char *text, uint64_t *seed) {
    const uint32_t used = lp_cal_inputs(subject->program);
    const lp_cal_packet packet = random_packet(seed, used);
    lp_floats got[LP_CAL_MOST_RESULTS];
    const lp_mask sound = lp_cal_run_packet(subject->program, &packet, lp_spread_int(-1), got);
    int faults = 0;
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        double inputs[LP_CAL_INPUT_COUNT];
        for (int i = 0; i < LP_CAL_INPUT_COUNT; i++) {
            inputs[i] = used >> i & 1 ? packet.inputs[i][lane] : random_between(seed, -3, 3);
        }
        double expected[LP_CAL_MOST_RESULTS];
        const bool is_sound = lp_cal_run(subject->program, inputs, expected);
        require(is_sound == (sound[lane] != 0) && fabs(got[0][lane] - expected[0]) <= 1e-6 * (1 + fabs(expected[0])),
                "%s gave %g (%d), not %g (%d), at %g %g %g", text, got[0][lane], -sound[lane], expected[0], is_sound,
                inputs[LP_CAL_POSITION], inputs[LP_CAL_POSITION + 1], inputs[LP_CAL_POSITION + 2]);
        faults += !is_sound;
    }
    return faults;
}

/* Each @ is another expression. Rounding cannot tip any of these, or grow in them. */
static const char *const FORMS[] = {"Px",
                                    "Py",
                                    "Pz",
                                    "Rdot",
                                    "z",
                                    "v",
                                    "w",
                                    "2",
                                    ".5",
                                    "1", /* the leaves */
                                    "(@+@)",
                                    "(@-@)",
                                    "(@*@)",
                                    "(@/@)",
                                    "(-(@))",
                                    "(@)^2",
                                    "(@)^.5",
                                    "(@)^1",
                                    "abs(@)",
                                    "if(@,@,@)",
                                    "min(@,@,@)",
                                    "max(@,@)",
                                    "select(@,@,@)",
                                    "floor(@)",
                                    "ceil(@)",
                                    "and(@,@)",
                                    "mod(@,@)",
                                    "first(@,@)",
                                    "twice(sq,@)",
                                    "bound(@,@,@)",
                                    "arg(clip(@))",
                                    "halvings(@)",
                                    "count(min(20*@,40))",
                                    "fib(min(@,5))",
                                    "rand(@)"};
enum {
    LEAF_COUNT = 10
};

static void write_expression(FILE *text, int depth, uint64_t *seed) {
    const double choices = depth > 0 ? LP_COUNT_OF(FORMS) : LEAF_COUNT;
    for (const char *letter = FORMS[(int)random_between(seed, 0, choices)]; *letter; letter++) {
        if (*letter == '@') {
            write_expression(text, depth - 1, seed);
        } else {
            fputc(*letter, text);
        }
    }
}

TEST(random_programs_agree_with_the_evaluator) {
    uint64_t seed = 1;
    compiled subject = compile(DEFINITIONS, "0");
    lp_cal_scope *scope = lp_cal_open(subject.library, "test.cal", scratch_path("test.cal"), &subject.error);
    int rays = 0;
    int faults = 0;
    for (int i = 0; i < 1000; i++) {
        char text[8192];
        FILE *stream = fmemopen(text, sizeof text, "w");
        write_expression(stream, 4, &seed);
        fclose(stream);
        const lp_cal_request request = {{text}, .reals = (double[]){7, 8}, .real_count = 2, .place = "here"};
        if ((subject.program = lp_cal_compile(scope, &request, &subject.error))) {
            faults += check_against_evaluator(&subject, text, &seed);
            rays += LP_LANE_COUNT;
        }
    }
    /* Both outcomes were well tried. */
    require(rays > 900 * LP_LANE_COUNT && faults > rays / 20 && faults < rays / 2, "%d faults in %d rays", faults,
            rays);
    assert_ok(lp_cal_report_faults(subject.library, &subject.error), subject.error);
}

TEST(every_built_in_agrees_and_passes_faults_on) {
    uint64_t seed = 2;
    for (int operation = 0; operation <= LP_CAL_IF; operation++) {
        const char *name = LP_CAL_FACTS[operation].name;
        static const char *const OPERANDS[] = {"(Px,Py,Pz)", "(400*Px,Py,Pz)", "(1/Px,Py,Pz)", "(Px,1/Py,Pz)",
                                               "(Px,Py,1/Pz)"};
        for (size_t i = 0; (name || operation == LP_CAL_POWER) && i < LP_COUNT_OF(OPERANDS); i++) {
            const char *text = repeated(name ? name : "power", OPERANDS[i], 1, "");
            const compiled subject = compile("power(a,b)=a^b", text);
            for (int rays = 0; rays < 256; rays += LP_LANE_COUNT) {
                check_against_evaluator(&subject, text, &seed);
            }
        }
    }
}

TEST(whole_powers_are_exact) {
    const compiled subject = compile("", "Px^Py-Pz");
    for (int base = -20; base <= 20; base++) {
        for (int exponent = 0, power = 1; exponent < 23 && power < 1 << 23 && power > -(1 << 23);
             exponent++, power *= base) {
            const lp_cal_packet packet = {
                .inputs[LP_CAL_POSITION] = lp_spread((float)base), lp_spread((float)exponent), lp_spread((float)power)};
            lp_floats excess;
            assert_true(lp_cal_run_packet(subject.program, &packet, lp_spread_int(-1), &excess)[0] && excess[0] == 0);
        }
    }
}

TEST(a_gate_compiles_to_short_code_with_no_gaps) {
    const compiled subject =
        compile_request("facing(x,y,z)=x*Nx+y*Ny+z*Nz; limit=25;"
                        "gate(x,y,z)=if(limit-abs(Acos(facing(x,y,z))/DEGREE),1/abs(facing(x,y,z)),0)",
                        (lp_cal_request){{"gate"}, .are_brdfs = true});
    assert_in_range(subject.program->code.instruction_count, 1, 20);
    assert_int_equal(lp_cal_inputs(subject.program),
                     LP_CAL_VECTOR_BITS(LP_CAL_NORMAL) | LP_CAL_VECTOR_BITS(LP_CAL_TO_LIGHT));
    for (int degrees = 0; degrees <= 90; degrees += 2) {
        const float cosine = (float)cos(lp_radians(degrees));
        const lp_cal_packet packet = {
            .inputs = {[LP_CAL_NORMAL + 1] = lp_spread(1), [LP_CAL_TO_LIGHT + 1] = lp_spread(cosine)}};
        lp_floats value;
        assert_true(lp_cal_run_packet(subject.program, &packet, lp_spread_int(-1), &value)[0]);
        assert_relative(value[0], degrees < 25 ? 1 / cosine : 0, 1e-6);
    }
}

TEST(directions_are_unit_vectors_in_double_precision) {
    const compiled subject = compile("", "1e9 * (1 - Dx^2 - Dy^2 - Dz^2)");
    uint64_t seed = 3;
    for (int i = 0; i < 1000; i++) {
        const lp_vec3_lanes direction = spread_vector(random_direction(&seed));
        const lp_cal_packet packet = {.inputs[LP_CAL_DIRECTION] = direction.x, direction.y, direction.z};
        lp_floats shortfall;
        assert_true(lp_cal_run_packet(subject.program, &packet, lp_spread_int(-1), &shortfall)[0]);
        assert_near(shortfall[0], 0, 1e-4);
    }
}

TEST(only_chosen_lanes_count_and_one_fault_spoils_all_results) {
    compiled subject = compile_request("a=if(Px-2.5,unset,1/(Px-1)/(Px-2));", (lp_cal_request){.texts = {"7", "a"}});
    const lp_cal_packet packet = {.inputs[LP_CAL_POSITION] = lp_to_floats(lp_lane_numbers())};
    lp_floats results[2];
    for (int i = 0; i < 3; i++) {
        assert_int_equal(lp_mask_bits(lp_cal_run_packet(subject.program, &packet, lp_lane_numbers() < 2, results)), 1);
    }
    assert_true(results[0][0] == 7 && results[1][0] == 0.5F && results[0][1] == 0 && results[0][2] == 0);
    assert_ok(lp_cal_report_faults(subject.library, &subject.error), subject.error);
    assert_contains(warnings, "line 1, column 22: division by zero, 3 times");
    assert_null(strchr(warnings, '\n')[1] ? warnings : NULL);
    lp_cal_run_packet(subject.program, &packet, lp_spread_int(-1), results);
    assert_false(lp_cal_report_faults(subject.library, &subject.error));
    assert_contains(subject.error.message, "\"unset\" is not defined");
}

TEST(far_positions_keep_their_digits_even_in_programs_too_large_for_code) {
    const char *const texts[] = {"frac(Py)", repeated("frac(Py)", "+1-1", LP_CAL_MOST_INSTRUCTIONS, "")};
    for (size_t i = 0; i < LP_COUNT_OF(texts); i++) {
        const lp_cal_packet packet = {.inputs[LP_CAL_POSITION + 1] = lp_spread(0.125F), .origin = {0, 1e9 + 0.5, 0}};
        lp_floats value;
        lp_cal_run_packet(compile("", texts[i]).program, &packet, lp_spread_int(-1), &value);
        assert_near(value[LP_LANE_COUNT - 1], 0.625, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_agree_with_the_evaluator),
        cmocka_unit_test(every_built_in_agrees_and_passes_faults_on),
        cmocka_unit_test(whole_powers_are_exact),
        cmocka_unit_test(a_gate_compiles_to_short_code_with_no_gaps),
        cmocka_unit_test(directions_are_unit_vectors_in_double_precision),
        cmocka_unit_test(only_chosen_lanes_count_and_one_fault_spoils_all_results),
        cmocka_unit_test(far_positions_keep_their_digits_even_in_programs_too_large_for_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
