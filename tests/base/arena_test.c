#include "support/support.h"

TEST(memory_is_zeroed_and_aligned) {
    lp_arena arena = {0};
    lp_error error = {0};
    static const char zeros[200];
    for (size_t size = 0; size < sizeof zeros; size++) {
        char *memory = LP_NEW(&arena, char, size, &error);
        assert_ok(memory, error);
        assert_int_equal((uintptr_t)memory % 64, 0);
        assert_memory_equal(memory, zeros, size);
        memset(memory, 1, size);
    }
    lp_release_arena(&arena);
    assert_null(arena.newest);
}

TEST(sizes_that_overflow_are_refused) {
    lp_error error = {0};
    assert_null(lp_allocate(&test_arena, SIZE_MAX / 8 + 2, 8, &error));
    assert_null(lp_allocate(&test_arena, SIZE_MAX - 8, 1, &error));
    assert_contains(error.message, "out of memory");
}

TEST(formatted_text_has_any_length) {
    lp_error error = {0};
    assert_string_equal(lp_format(&test_arena, &error, "%s[%d]", "lights", 2), "lights[2]");
    assert_int_equal(strlen(lp_format(&test_arena, &error, "%9000d", 1)), 9000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_zeroed_and_aligned),
        cmocka_unit_test(sizes_that_overflow_are_refused),
        cmocka_unit_test(formatted_text_has_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
