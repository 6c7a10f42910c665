/* The language, through the calculator. Values are closed forms, or what Radiance's rcalc prints. */
#include "cal/compiling.h"

typedef struct example {
    const char *definitions, *expression;
    double value;
} example;

typedef struct mistake {
    const char *definitions, *expression, *message;
} mistake;

static bool calculate(const char *definitions, const char *expression, double *value, lp_error *error) {
    lp_arena arena = {0};
    *error = listening_error();
    const bool is_done = lp_cal_calculate(&arena, &(lp_cal_text){definitions, false}, 1, expression, value, error);
    lp_release_arena(&arena);
    return is_done;
}

static void check_examples(const example examples[], size_t count) {
    for (const example *each = examples; each < examples + count; each++) {
        lp_error error;
        double value;
        require(calculate(each->definitions, each->expression, &value, &error), "%s", error.message);
        require(fabs(value - each->value) <= 1e-9 * fabs(each->value), "%.60s gave %.12g, not %.12g", each->expression,
                value, each->value);
    }
}

static void check_mistakes(const mistake mistakes[], size_t count) {
    for (const mistake *each = mistakes; each < mistakes + count; each++) {
        lp_error error;
        double value;
        require(!calculate(each->definitions, each->expression, &value, &error), "%.60s was accepted",
                each->expression);
        assert_contains(error.message, each->message);
    }
}

#define CHECK(...) check_examples((const example[]){__VA_ARGS__}, LP_COUNT_OF(((const example[]){__VA_ARGS__})))
#define REFUSE(...) check_mistakes((const mistake[]){__VA_ARGS__}, LP_COUNT_OF(((const mistake[]){__VA_ARGS__})))

TEST(a_sign_binds_tighter_than_a_power) {
    CHECK({"", "2+3*4^2/8-1", 7}, {"a=2", "a^3^a", 512}, {"a=24", "a/4/2-2-3", -2}, {"a=2", "9-a^2", 5},
          {"a=2", "a^-a--a", 2.25}, {"a=-2", "a^3+a^-2", -7.75}, {"", "1.+.5+1.e1+25E-2", 11.75});
    assert_string_equal(warnings, "");
    CHECK({"a=3", "-a^2", 9});
    assert_contains(warnings, "column 1: in cal, -a^b means (-a)^b");
}

TEST(arguments_are_lazy_and_evaluated_once) {
    CHECK({"pick(c,a,b)=if(c,a,b)", "pick(0,unset,4)", 4}, {"f(a,b)=a", "f(1)+f(2,3,unset)", 3},
          {"", "or(2,unset)+select(2,unset,5)", 7}, {"f(x,x)=x", "f(1,2)", 1},
          {"d(x)=x+x; f(n)=if(n,d(f(n-1)),1)", "f(60)", 0x1p60});
}

TEST(functions_recurse_and_are_passed_on) {
    CHECK({"sum(n)=if(n,n+sum(n-1),0)", "sum(10000)", 50005000},
          {"sum(n,s)=if(n,sum(n-1,s+n),s)", "sum(1000,0)", 500500},
          {"a(n)=if(n,b(n-1),7); b(n)=if(n,a(n-1),9)", "a(5)", 9},
          {"total(f,n)=if(n,f(n)+total(f,n-1),0); on(g)=total(g,3)", "on(sq)+on(floor)", 20},
          {"use(f)=f(0,1,2)", "use(if)+use(select)", 4});
}

TEST(names_are_bound_as_they_are_read) {
    CHECK({"a=sq(x); x=3; sq(y)=0; b=sq(x)", "a-b", 9}, {"a=`sq(x); x=3; sq(y)=y", "a", 3},
          {"PI=3", "PI`-PI", LP_PI - 3}, {"floor(x)=0; v=2.5", "frac(v)", 0.5}, {"sq(x)=sq(x)+1", "sq(3)", 10},
          {"x=1; g(y)=x; f(x)=g(0)", "f(5)", 1}, {"k:1; b=k*10; k:2", "b+k", 12}, {"k=1; b=k*10; k=2", "b+k", 22},
          {"mine`=4", "mine+mine`", 8}, {"f(x)=x*Nx+A2; Nx=3; A2=1", "f(2)+N(1)", 10},
          {repeated("", "n", 127, "a=6"), repeated("", "n", 127, "b"), 6});
}

TEST(zeros_cut_folding_short) {
    CHECK({"", "1+0*unset+unset*0+0/unset+0^unset", 1}, {"", "unset^0", 1});
    REFUSE({"z=0", "z*unset", "\"unset\" is not defined"}, {"", "if(0,1/0,9)", "column 8: division by zero"},
           {"a=x/0", "1", "division by zero"}, {"", "1+mod(1,0)", "column 3: division by zero"});
}

TEST(a_maths_error_gives_zero_and_a_warning) {
    static const example FAULTS[] = {{"z=0", "5+1/z", 5},
                                     {"z=0", "1+if(1,5+1/z,7)", 1},
                                     {"z=0", "1+(1/z+3)^2", 1},
                                     {"z=0", "1+sq(1/z+2)", 5},
                                     {"z=0", "1+sqrt(z-1)", 1},
                                     {"z=0", "1+log(z)", 1},
                                     {"z=2", "1+acos(z)", 1},
                                     {"z=-2", "1+z^.3", 1},
                                     {"z=0", "1+z^-1", 1},
                                     {"z=1e3", "1+exp(z)", 1},
                                     {"z=1e3", "1+exp(-z)", 1},
                                     {"z=400", "1+.1^z", 1},
                                     {"z=2.5", "1+select(z,3,4)", 1},
                                     {"z=-.6", "1+select(z,3)", 1}};
    for (size_t i = 0; i < LP_COUNT_OF(FAULTS); i++) {
        check_examples(&FAULTS[i], 1);
        assert_contains(warnings, "it counts as 0");
    }
}

TEST(the_prelude_has_radiances_values) {
    const char *ray = "Nx=.48; Ny=.6; Nz=.64; NxP=.36; NyP=.48; NzP=.8; Px=1.3; Py=-2.2; Pz=.7; Dx=-.6; Dy=0; Dz=-.8;"
                      "RdotP=.856; arg(n)=select(n,9,.2,.3,1.5)";
    CHECK({ray, "U", -3.10975609756}, {ray, "V", 1.45447154472}, {ray, "Ldx(.1,.2,.3)", 0.00530435786321},
          {ray, "Ldy(.1,.2,.3)", 0.0398480085783}, {ray, "Ldz(.1,.2,.3)", 0.372}, {ray, "Idx", 0.176219652362},
          {ray, "Idy", -0.486015055447}, {ray, "Idz+AC+A1", 13.856}, {ray, "cross(3,D,P)+dot(N,N)", 2.32},
          {"", "unif2norm(.2)", -0.841456717355}, {"", "unif2norm(.8)", 0.841456717355}, {"", "mod(-7,3)+tri(5,2)", 3},
          {"", "Acos(-3)+Asin(3)+Atan2(0,0)+Sqrt(-1)+Exp(-101)", 1.5 * LP_PI}, {"", "hermite(0,1,2,0,.5)", 0.75},
          {"", "bezier(1,0,0,9,.5)", 1.25}, {"", "bspline(6,0,0,12,.5)", 0.375}, {"", "fade(3,1,1)+fade(3,1,16)", 3},
          {"", "grey(1,1,1)+clipgrey(3,3,3)+clip_g(0,4,0)+blue(1,1,-1)", 3},
          {"", "xor(2,-1)+inside(1,2,5)+sgn(-4)", 3});
}

TEST(syntax_errors_have_a_place_and_advice) {
    REFUSE({"a=1;\r\n{ \xC3\xA9 } b=2 c=3", "1", "line 2, column 11: expected an operator or \";\", not \"c\""},
           {"a=1;\n {one {two}", "1", "line 2, column 2: this comment is never closed"},
           {"a=1;\r# note", "1", "line 2, column 1: expected a name to define, not \"#\"; comments are written"},
           {"", "1<2", "no comparisons"}, {"", "2**3", "a power is written"},
           {"", "--4", "column 2: expected a number"}, {"", "(1+2", "expected \")\", but the text ends"},
           {"", "1e+", "\"1e+\" is not a finite number"}, {"", "", "but the text ends"},
           {"f()=1", "1", "a parameter's name"}, {"$1=2", "1", "only rcalc"},
           {"",
            "2\xE2\x88\x92"
            "1",
            "not \"\xE2\x88\x92\"; outside comments, only ASCII"});
}

TEST(misused_names_are_refused_where_they_are_used) {
    REFUSE({"cutoff=2", "1+cutof", "column 3: \"cutof\" is not defined; did you mean \"cutoff\"?"},
           {"", "pi", "did you mean \"PI\"?"}, {"", "sq", "is a function"}, {"a=1", "a(2)", "is a variable"},
           {"f(a,b)=b", "2*f(1)", "column 3: this call needs argument 2, but has 1"}, {"", "atan2(1)", "argument 2"},
           {"f(g)=g(1)", "f(2)", "column 3: this argument is called"}, {"f(a,g)=g(1)", "f(2)", "argument 2"},
           {"", "Px", "\"Px\" belongs to a ray"}, {"", "A1", "real arguments"}, {"", "$3", "channel"});
}

TEST(nothing_runs_away) {
    REFUSE({"a=b; b=c+1; c=2*a", "a", "\"a\" is defined in terms of itself"}, {"a:a", "a", "in terms of itself"},
           {"f(x)=f(x)", "f(1)", "does a recursion never end?"}, {"f(x):1+f(x+1)", "f(1)", "never end"},
           {"f(x)=max(sin(f(x)),1)", "f(1)", "never end"}, {"f(g)=g(g)", "f(f)", "never end"},
           {repeated("f(", "p,", 127, "p)=f(1)"), "f(1)", "never end"},
           {repeated("f(", "p,", 128, "p)=1"), "1", "at most 128 parameters"},
           {"", repeated("", "(", 100000, ""), "nested more than 1000 deep"},
           {"", repeated("", "a^", 100000, "a"), "nested more than 1000 deep"},
           {"", repeated("", "sin(-", 100000, ""), "nested more than 1000 deep"});
}

TEST(long_and_deep_expressions_are_fine) {
    CHECK({"x=.5", repeated("0", "+x", 100000, ""), 50000}, {"n=50001", repeated("select(n", ",1", 50000, ",7)"), 7},
          {"x=2", repeated(repeated("", "x+(", 1000, "0"), ")", 1000, ""), 2000});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sign_binds_tighter_than_a_power),
        cmocka_unit_test(arguments_are_lazy_and_evaluated_once),
        cmocka_unit_test(functions_recurse_and_are_passed_on),
        cmocka_unit_test(names_are_bound_as_they_are_read),
        cmocka_unit_test(zeros_cut_folding_short),
        cmocka_unit_test(a_maths_error_gives_zero_and_a_warning),
        cmocka_unit_test(the_prelude_has_radiances_values),
        cmocka_unit_test(syntax_errors_have_a_place_and_advice),
        cmocka_unit_test(misused_names_are_refused_where_they_are_used),
        cmocka_unit_test(nothing_runs_away),
        cmocka_unit_test(long_and_deep_expressions_are_fine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
