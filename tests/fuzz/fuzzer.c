/* libFuzzer's way in. The first argument is --NAME, which libFuzzer leaves alone. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

#include "fuzz/targets.h"

static const fuzz_target *target;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's */
int LLVMFuzzerInitialize(int *count, char ***words) {
    const char *word = *count > 1 ? (*words)[1] : "";
    target = find_target(word + strspn(word, "-"));
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static bool is_in_number(uint8_t letter) {
    return letter && strchr("0123456789.-e", letter);
}

/* One time in four, a number is swapped for an awkward one. That keeps the syntax, which changing bytes seldom does. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const numbers[] = {
        "0",           "-0",        "1",   "-1",    "2",     "3",          "0.5",        "90",    "180",  "360",
        "179.9999999", "0.0000005", "255", "32768", "65535", "2147483647", "4294967295", "1e-9",  "2e-9", "1e-30",
        "1e-160",      "1e-320",    "1e6", "1e12",  "-1e12", "1e15",       "3e38",       "1e160", "1e308"};
    const char *number = numbers[(unsigned)rand_r(&seed) % LP_COUNT_OF(numbers)];
    const size_t length = strlen(number);
    size_t start = size > 0 && rand_r(&seed) % 4 == 0 ? (size_t)rand_r(&seed) % size : size;
    while (start < size && !isdigit(data[start])) {
        start++;
    }
    if (start == size || size + length > most) {
        return LLVMFuzzerMutate(data, size, most);
    }
    size_t end = start;
    while (start > 0 && is_in_number(data[start - 1])) {
        start--;
    }
    while (end < size && is_in_number(data[end])) {
        end++;
    }
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++) {
        data[start + i] = (uint8_t)number[i];
    }
    return size - (end - start) + length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lp_error error;
    run_target(target, data, size, &error);
    return 0;
}
