#include "base/text.h"

#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>

static lp_span span_of(const char *text) {
    return (lp_span){text, text + strlen(text)};
}

static void check_span(lp_span span, const char *expected) {
    require((size_t)(span.end - span.start) == strlen(expected) && memcmp(span.start, expected, strlen(expected)) == 0,
            "got \"%.*s\", expected \"%s\"", LP_QUOTE(span), expected);
}

TEST(text_loses_its_mark_and_utf16_is_refused) {
    lp_error error = {0};
    lp_span text;
    assert_ok(lp_read_text(&test_arena, write_scratch("marked", "\xEF\xBB\xBFtext"), 100, &text, &error), error);
    check_span(text, "text");
    assert_false(lp_read_text(&test_arena, write_scratch_bytes("wide", "\xFF\xFEt\0", 4), 100, &text, &error));
    assert_contains(error.message, "UTF-16");
}

TEST(lines_end_in_any_way) {
    static const char *const expected[] = {"a", "b", "", "c", "", "d"};
    static const char *const texts[] = {"a\nb\r\n\r\nc\r\rd", "a\rb\n\nc\n\rd\r\n"};
    for (size_t i = 0; i < LP_COUNT_OF(texts); i++) {
        lp_span rest = span_of(texts[i]);
        lp_span line;
        for (size_t j = 0; j < LP_COUNT_OF(expected); j++) {
            assert_true(lp_take_line(&rest, &line));
            check_span(line, expected[j]);
        }
        assert_false(lp_take_line(&rest, &line));
    }
}

TEST(words_lie_between_separators) {
    lp_span rest = span_of(" ,one,, two ,");
    lp_span word;
    assert_true(lp_take_word(&rest, " ,", &word));
    check_span(word, "one");
    assert_true(lp_take_word(&rest, " ,", &word));
    check_span(word, "two");
    assert_false(lp_take_word(&rest, " ,", &word));
    check_span(lp_trim(span_of("\t a b \r\n")), "a b");
    check_span(lp_trim(span_of("  ")), "");
}

TEST(a_number_is_whole_finite_and_decimal) {
    static const struct {
        const char *text;
        double value;
    } good[] = {{"0", 0}, {"-1.5", -1.5}, {"+.25", 0.25}, {"3.", 3}, {"1E3", 1000}, {"200000.001", 200000.001}};
    double number;
    for (size_t i = 0; i < LP_COUNT_OF(good); i++) {
        assert_true(lp_parse_number(span_of(good[i].text), &number));
        assert_near(number, good[i].value, 0);
    }
    static const char *const bad[] = {"", "-", ".", "1e", "1,5", "1 2", "2m", "nan", "inf", "1e999", "0x10"};
    for (size_t i = 0; i < LP_COUNT_OF(bad); i++) {
        require(!lp_parse_number(span_of(bad[i]), &number), "accepted \"%s\"", bad[i]);
    }
    const char *digits = "123";
    assert_true(lp_parse_number((lp_span){digits, digits + 2}, &number));
    assert_near(number, 12, 0);
}

static void check_like_the_library(double number, int digits) {
    char expected[64];
    char printed[LP_LONGEST_NUMBER];
    snprintf(expected, sizeof expected, "%.*g", digits, number);
    check_span((lp_span){printed, lp_print_number(printed, number, digits)}, expected);
    for (int has_exponent = 0; isfinite(number) && has_exponent < 2; has_exponent++) {
        double parsed;
        assert_true(lp_parse_number(span_of(expected), &parsed));
        assert_memory_equal(&parsed, &(double){strtod(expected, NULL)}, sizeof parsed);
        snprintf(expected, sizeof expected, "%+.*E", digits, number);
    }
}

TEST(numbers_are_printed_and_parsed_as_the_c_library_does) {
    static const double edges[] = {0,    -0.0,      0.5,  2.5,   0.125,  9.995, 999.5,
                                   1e-4, 9.9996e-5, 1e15, 1e300, 5e-324, NAN,   -INFINITY};
    uint64_t seed = 7;
    for (int digits = 1; digits <= 17; digits++) {
        for (size_t i = 0; i < LP_COUNT_OF(edges); i++) {
            check_like_the_library(edges[i], digits);
        }
        for (int trial = 0; trial < 2000; trial++) {
            const double power = pow(10, floor(random_between(&seed, -12, 18)));
            const double halves = round(random_between(&seed, -2, 2) * pow(10, trial % 16)) / 2;
            check_like_the_library(random_between(&seed, -1, 1) * power, digits);
            check_like_the_library(halves / power, digits);
            check_like_the_library(nextafter(power, trial % 2 ? 0 : INFINITY), digits);
        }
    }
}

static const char *const choices[] = {"position", "width", "height", "rect", "color"};

TEST(misspellings_find_their_word) {
    static const char *const cases[][2] = {{"postion", "position"}, {"widht", "width"},  {"HEIGHT", "height"},
                                           {"colour", "color"},     {"pos", "position"}, {"rectangle", "rect"}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_string_equal(lp_closest_word(cases[i][0], choices, LP_COUNT_OF(choices)), cases[i][1]);
    }
    char long_word[500] = "";
    memset(long_word, 'w', sizeof long_word - 1);
    assert_null(lp_closest_word(long_word, choices, LP_COUNT_OF(choices)));
    assert_null(lp_closest_word("banana", choices, LP_COUNT_OF(choices)));
    assert_null(lp_closest_word("", choices, LP_COUNT_OF(choices)));
}

TEST(an_unknown_word_gets_a_hint_or_the_choices) {
    lp_error error = {0};
    int index;
    assert_ok(lp_choose_word("key", "height", choices, 3, &index, &error), error);
    assert_int_equal(index, 2);
    assert_false(lp_choose_word("key", "Width", choices, 3, &index, &error));
    assert_string_equal(error.message, "unknown key \"Width\"; did you mean \"width\"?");
    assert_false(lp_choose_word("key", "banana", choices, 3, &index, &error));
    assert_string_equal(error.message, "unknown key \"banana\"; choose from position, width, height");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_loses_its_mark_and_utf16_is_refused),
        cmocka_unit_test(lines_end_in_any_way),
        cmocka_unit_test(words_lie_between_separators),
        cmocka_unit_test(a_number_is_whole_finite_and_decimal),
        cmocka_unit_test(numbers_are_printed_and_parsed_as_the_c_library_does),
        cmocka_unit_test(misspellings_find_their_word),
        cmocka_unit_test(an_unknown_word_gets_a_hint_or_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
