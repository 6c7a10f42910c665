/* Gives a target its seeds without libFuzzer: whole, cut short at every byte, and with each allocation failing.
 * A seed whose name starts with "bad_" must be refused, and any other must be read. */
#include <stdio.h>

#include "fuzz/sandbox.h"
#include "fuzz/targets.h"

static bool survives_without_memory(const fuzz_target *target, lp_bytes seed, lp_error *error) {
    /* Every one of the first few hundred, and ever fewer of the rest. */
    for (long turn = 1; allocations_to_failure <= 0; turn += 1 + turn / 256) {
        allocations_to_failure = turn;
        if (!run_target(target, seed.data, seed.size, error) && !strstr(error->message, "out of memory") &&
            strcmp(target->name, "points") != 0) { /* whose second reader may refuse what the first would take */
            return LP_FAIL_IN(error, "when allocation %ld failed, the message gave another cause", turn);
        }
    }
    allocations_to_failure = 0;
    return true;
}

static bool replay(const fuzz_target *target, const char *path, lp_bytes seed, lp_error *error) {
    for (size_t size = 0; size < seed.size; size++) {
        run_target(target, seed.data, size, error);
    }
    const bool is_read = run_target(target, seed.data, seed.size, error);
    if (strncmp(strrchr(path, '/'), "/bad_", 5) == 0) {
        return !is_read || LP_FAIL(error, "it was not refused");
    }
    return is_read && survives_without_memory(target, seed, error);
}

int main(int count, char *words[]) {
    if (count < 3) {
        fputs("usage: fuzz_replay TARGET FOLDER/SEED...\n", stderr);
        return 2;
    }
    const fuzz_target *target = find_target(words[1]);
    int status = 0;
    for (int i = 2; i < count; i++) {
        lp_arena arena = {0};
        lp_error error = {0};
        lp_bytes seed;
        if (!lp_read_file(&arena, words[i], 1 << 20, &seed, &error) || !replay(target, words[i], seed, &error)) {
            fprintf(stderr, "%s: %s\n", words[i], error.message);
            status = 1;
        }
        lp_release_arena(&arena);
    }
    return status;
}
