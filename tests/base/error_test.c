#include "support/support.h"

TEST(places_go_before_the_cause) {
    lp_error error = {0};
    lp_set_error(&error, "%d%% is too much", 200);
    lp_prefix_error(&error, "lights[%d]", 2);
    lp_prefix_error(&error, "scene.json");
    assert_string_equal(error.message, "scene.json: lights[2]: 200% is too much");
}

TEST(messages_are_safe_to_print) {
    lp_error error = {0};
    lp_set_error(&error, "%s", "a\x1B[2J\n\xC3\xA9");
    assert_string_equal(error.message, "a?[2J?\xC3\xA9");
    lp_prefix_error(&error, "%9000d", 1);
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
}

TEST(warnings_reach_the_listener_only) {
    lp_error error = listening_error();
    lp_warn(&error, "odd %d", 1);
    lp_warn(&(lp_error){0}, "unheard");
    assert_string_equal(warnings, "odd 1\n");
    assert_string_equal(error.message, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_go_before_the_cause),
        cmocka_unit_test(messages_are_safe_to_print),
        cmocka_unit_test(warnings_reach_the_listener_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
