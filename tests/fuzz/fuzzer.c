/* libFuzzer's way in. The first argument is --NAME, which libFuzzer leaves alone. */
#include <stdint.h>

#include "fuzz/targets.h"

static const fuzz_target *target;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's */
int LLVMFuzzerInitialize(int *count, char ***words) {
    const char *word = *count > 1 ? (*words)[1] : "";
    target = find_target(word + strspn(word, "-"));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lp_error error;
    run_target(target, data, size, &error);
    return 0;
}
