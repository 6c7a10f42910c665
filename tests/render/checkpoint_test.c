/* Checkpoints as bytes, and pictures that are resumed from them. */
#include "render/checkpoint.h"
#include "support/trial.h"

static const float RGB[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
static const lp_mishap MISHAP = {LP_IN_BACKEND, 7, "adding light"};

static lp_bytes encode_sample(void) {
    const lp_checkpoint sample = {
        .recipe = "samples 64\n",
        .width = 3,
        .height = 1,
        .tile_side = 2,
        .layer_count = 2,
        .pilot = 16,
        .before = 16,
        .after = 64,
        .is_done = (uint8_t[]){1, 0, 0, 1},
        .layers = {{{10, 11}, RGB, RGB + 3, (uint8_t[]){0, 1, 2}}, {{12, 13}, RGB, RGB + 6, (uint8_t[]){3, 4, 26}}},
        .mishap_count = 1,
        .mishaps = &MISHAP};
    lp_error error = {0};
    lp_bytes bytes;
    assert_ok(lp_encode_checkpoint(&test_arena, &sample, &bytes, &error), error);
    return bytes;
}

/* "" if the bytes are accepted. */
static const char *refusal_of(lp_bytes bytes) {
    static lp_error error;
    lp_arena arena = {0};
    const bool is_read = lp_parse_checkpoint(&arena, bytes, &(lp_checkpoint){0}, &error);
    lp_release_arena(&arena);
    return is_read ? "" : error.message;
}

TEST(all_comes_back) {
    const lp_bytes bytes = encode_sample();
    assert_int_equal(bytes.size, 104 + 12 + 80 + 4 + 2 * 3 * 17);
    lp_error error = {0};
    lp_checkpoint read;
    assert_ok(lp_parse_checkpoint(&test_arena, bytes, &read, &error), error);
    assert_string_equal(read.recipe, "samples 64\n");
    assert_true(read.width == 3 && read.height == 1 && read.tile_side == 2 && read.layer_count == 2);
    assert_true(read.pilot == 16 && read.before == 16 && read.after == 64 && read.mishap_count == 1);
    assert_memory_equal(read.is_done, "\1\0\0\1", 4);
    assert_memory_equal(read.mishaps, &MISHAP, sizeof MISHAP);
    assert_true(read.layers[0].efforts[1] == 11 && read.layers[1].efforts[0] == 12);
    assert_memory_equal(read.layers[1].rgb, RGB, sizeof RGB);
    assert_memory_equal(read.layers[1].deviations, RGB + 6, 3 * sizeof(float));
    assert_memory_equal(read.layers[0].doublings, "\0\1\2", 3);
}

TEST(every_flipped_bit_and_every_cut_is_refused) {
    const lp_bytes bytes = encode_sample();
    for (size_t place = 0; place < bytes.size; place++) {
        assert_contains(refusal_of((lp_bytes){bytes.data, place}), place < 16 ? "not a checkpoint" : "cut short");
        const char original = bytes.data[place];
        for (int bit = 0; bit < 8; bit++) {
            bytes.data[place] = (char)(original ^ 1 << bit);
            assert_contains(refusal_of(bytes), place < 16 ? "not a checkpoint" : place < 20 ? "of format" : "damaged");
        }
        bytes.data[place] = original;
    }
    assert_string_equal(refusal_of(bytes), "");
}

TEST(a_good_checksum_does_not_excuse_bad_values) {
    /* Offsets of the width, tile side, layers, end of the pass, recipe's 0, cause's 0, a flag and the last quota. */
    static const int CHANGES[][2] = {{32, 4}, {40, 0}, {44, 3}, {56, 16}, {115, 1}, {195, 1}, {196, 2}, {301, 27}};
    for (size_t i = 0; i < LP_COUNT_OF(CHANGES); i++) {
        const lp_bytes bytes = encode_sample();
        bytes.data[CHANGES[i][0]] = (char)CHANGES[i][1];
        lp_seal_checkpoint(bytes);
        assert_contains(refusal_of(bytes), i ? "out of range" : "does not fit");
    }
}

enum {
    MOST_KEPT = 32
};

/* Keeps the state after one tile in every `interval`. */
typedef struct album {
    int interval, tiles;
    size_t count;
    lp_checkpoint states[MOST_KEPT];
} album;

static bool is_due(void *context) {
    album *kept = context;
    return ++kept->tiles % kept->interval == 0;
}

static void keep(void *context, lp_checkpoint state) {
    album *kept = context;
    lp_error error = {0};
    lp_bytes bytes;
    state.recipe = "";
    require(kept->count < MOST_KEPT, "too many checkpoints");
    assert_ok(lp_encode_checkpoint(&test_arena, &state, &bytes, &error) &&
                  lp_parse_checkpoint(&test_arena, bytes, &kept->states[kept->count++], &error),
              error);
}

static lp_image render_with(const trial *setup, const lp_checkpoint *earlier, album *kept) {
    lp_error error = {0};
    lp_image image;
    double samples;
    const lp_control control = {.keeper = &(lp_keeper){earlier, is_due, keep, kept}};
    assert_ok(lp_create_image(&test_arena, setup->scene->image.width, setup->scene->image.height, &image, &error) &&
                  lp_render(prepare(setup), &control, &image, &samples, &error),
              error);
    assert_near(samples, setup->settings.samples, 0);
    return image;
}

/* A time limit adds a first pass of one sample, which the resumed work does not expect. */
static void check_every_pass(int side, int samples, int interval, int pass_count) {
    trial setup =
        set_up("{'camera': {'position': [0, 0, 0.9], 'look_at': [0, 0, 0]}, 'image': {'width': %d, 'height': %d},"
               "'render': {'samples': %d, 'bounces': 2}, 'shapes': [%s],"
               "'lights': [{'type': 'omni', 'position': [0.5, 0.5, -0.5], 'radius': 0.2, 'intensity': 1}]}",
               side + 3, side, samples, room_text("'transform': {}"));
    setup.settings.samples = samples;
    const lp_image unbroken = take_picture(&setup);
    const size_t size = 3 * lp_count_pixels(&unbroken) * sizeof(float);
    trial hurried = setup;
    hurried.settings.time_limit = 1e9;
    album kept = {.interval = interval};
    assert_memory_equal(render_with(&hurried, NULL, &kept).rgb, unbroken.rgb, size);
    setup.settings.threads = 2;
    int passes = 0;
    for (size_t i = 0; i < kept.count; i++) {
        passes += i == 0 || kept.states[i].after != kept.states[i - 1].after;
        album rest = {.interval = INT32_MAX};
        assert_memory_equal(render_with(&setup, &kept.states[i], &rest).rgb, unbroken.rgb, size);
        assert_true(rest.tiles < kept.tiles && (rest.tiles == 0) == (i + 1 == kept.count));
    }
    assert_int_equal(passes, pass_count);
}

TEST(a_picture_resumes_from_inside_any_pass) {
    check_every_pass(64, 16, 100, 3); /* with quotas and shared bounces */
    check_every_pass(16, 100, 57, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_comes_back),
                                       cmocka_unit_test(every_flipped_bit_and_every_cut_is_refused),
                                       cmocka_unit_test(a_good_checksum_does_not_excuse_bad_values),
                                       cmocka_unit_test(a_picture_resumes_from_inside_any_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
