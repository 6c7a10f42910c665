#include "base/sequence.h"
#include "base/warp.h"
#include "support/oracles.h"
#include "support/sampler.h"

TEST(atan2_is_within_its_stated_error) {
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i += LP_LANE_COUNT) {
        const float scale = (float)exp2(random_between(&seed, -60, 60));
        const lp_floats x = (2 * random_lanes(&seed) - 1) * scale;
        const lp_floats y = (2 * random_lanes(&seed) - 1) * scale;
        const lp_floats angle = lp_atan2(y, x);
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            assert_near(angle[lane], atan2((double)y[lane], (double)x[lane]), 4e-7);
        }
    }
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            assert_near(lp_atan2(lp_spread((float)y), lp_spread((float)x))[0], atan2(y, x), 4e-7);
        }
    }
}

TEST(points_on_the_circle_are_within_a_millionth) {
    for (int step = -50000; step <= 50000; step++) {
        const float angle = LP_PI_F * ((float)step / 50000);
        const lp_vec2_lanes point = lp_on_circle(lp_spread(angle));
        assert_near(point.x[0], cos((double)angle), 1e-6);
        assert_near(point.y[0], sin((double)angle), 1e-6);
    }
}

/* A small, far panel is sampled through these. */
TEST(small_angles_keep_their_digits) {
    for (int exponent = -60; exponent < 0; exponent++) {
        const float small = ldexpf(1.37F, exponent);
        assert_relative(lp_atan2(lp_spread(small), lp_spread(1))[0], atan((double)small), 3e-7);
        assert_relative(lp_on_circle(lp_spread(small)).y[0], sin((double)small), 3e-7);
    }
}

TEST(what_is_not_a_number_never_gets_through) {
    const lp_floats nan = lp_spread(NAN);
    assert_true(lp_positive(nan)[0] == 0 && lp_keep(lp_spread_int(0), nan)[0] == 0 && lp_clamp(nan, 2, 3)[0] == 2);
    assert_int_equal(lp_to_index(nan, 5)[0], 0);
    assert_int_equal(lp_to_index(lp_spread(-INFINITY), 5)[0], 0);
    assert_int_equal(lp_to_index(lp_spread(INFINITY), 5)[0], 4);
}

/* Integers go through it too, so patterns that are signalling NaNs must survive. */
TEST(gather_copies_the_bits_of_any_rows) {
    uint32_t table[200];
    for (uint32_t i = 0; i < LP_COUNT_OF(table); i++) {
        table[i] = 0x7F800000U + i;
    }
    uint64_t seed = 2;
    for (int stride = 1; stride <= 9; stride++) {
        const lp_ints rows = lp_truncate(20 * random_lanes(&seed));
        lp_floats columns[4];
        lp_gather4(table + 1, sizeof table[0] * (size_t)stride, rows, columns);
        for (int i = 0; i < 4 * LP_LANE_COUNT; i++) {
            assert_int_equal(((lp_bits)columns[i % 4])[i / 4], table[1 + rows[i / 4] * stride + i % 4]);
        }
    }
}

TEST(bits_are_reversed) {
    for (uint32_t i = 0; i < 4096; i++) {
        const lp_bits bits = ((lp_bits)lp_lane_numbers() + i * LP_LANE_COUNT) * 0x9E3779B9U;
        const lp_bits reversed = lp_reverse_bits(bits);
        for (int bit = 0; bit < 32; bit++) {
            assert_false(lp_any((reversed >> bit & 1) != (bits >> (31 - bit) & 1)));
        }
    }
}

TEST(groups_visit_each_chosen_lane_once) {
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        const lp_ints keys = lp_truncate(3 * random_lanes(&seed));
        const lp_mask chosen = random_lanes(&seed) < 0.6F;
        lp_mask remaining = chosen;
        lp_mask group;
        lp_ints visits = {0};
        for (int key; lp_take_group(keys, &remaining, &key, &group);) {
            assert_int_equal(lp_mask_bits(group), lp_mask_bits(chosen & (keys == key)));
            LP_FOR_EACH_LANE (lane, group) {
                visits[lane]++;
            }
        }
        assert_false(lp_any(visits != (chosen & 1)));
    }
}

TEST(frames_are_square_and_right_handed) {
    uint64_t seed = 4;
    const lp_vec3 awkward[] = {{0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}, {1e-4, 0, -1}, {2e-4, 1, 0}};
    for (size_t i = 0; i < 1000; i++) {
        const lp_vec3 z = lp_vec3_normalize(i < LP_COUNT_OF(awkward) ? awkward[i] : random_direction(&seed));
        const lp_frame_lanes frames[] = {lp_frame_around(spread_vector(z)),
                                         lp_upright_frame(spread_vector(z), spread_vector(VEC(0, 1, 0)))};
        for (int kind = 0; kind < 2; kind++) {
            const lp_vec3 x = vector_in_lane(frames[kind].x, 0);
            const lp_vec3 y = vector_in_lane(frames[kind].y, 0);
            assert_near(lp_vec3_length(x), 1, 1e-6);
            assert_near(lp_vec3_length(y), 1, 1e-6);
            assert_vec3_near(lp_vec3_cross(x, y), z.x, z.y, z.z, 1e-6);
        }
    }
}

TEST(a_choice_follows_its_weights_and_leaves_an_even_remainder) {
    enum {
        OPTIONS = 5,
        BINS = 8,
        TRIES = 1 << 16
    };
    const lp_floats weights[OPTIONS] = {lp_spread(0), lp_spread(1), lp_spread(0), lp_spread(7), lp_spread(0)};
    double observed[OPTIONS * BINS] = {0};
    double expected[OPTIONS * BINS];
    uint64_t seed = 5;
    for (int i = 0; i < TRIES; i += LP_LANE_COUNT) {
        lp_floats random = i ? random_lanes(&seed) : lp_to_floats(lp_lane_numbers() & 1);
        const lp_choice_lanes choice = lp_choose(weights, OPTIONS, &random);
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            assert_true(choice.chance[lane] > 0 && choice.chance[lane] == weights[choice.index[lane]][0] / 8);
            observed[choice.index[lane] * BINS + (int)(random[lane] * BINS)]++;
        }
    }
    for (int i = 0; i < OPTIONS * BINS; i++) {
        const int option = i / BINS;
        expected[i] = weights[option][0] / 8.0 * TRIES / BINS;
    }
    assert_true(chi_square_chance(observed, expected, LP_COUNT_OF(observed)) > SIGNIFICANCE);
}

/* Neighbouring pixels of one seed, as the film derives them. */
static lp_bits keys_from(int first) {
    return lp_derive_key((lp_bits){0}, (lp_bits)(first + lp_lane_numbers()));
}

static lp_vec2_lanes draw(lp_bits keys, int sample, uint32_t dimension) {
    return lp_draw_pair(lp_start_sequence(keys, lp_spread_int(sample)), dimension);
}

static const uint32_t DIMENSIONS[] = {0, 1, 2, 4, 35, 1 << 16 | 1, 2 << 16 | 1, 19999U << 16 | 4};

/* Each box of any binary grid of 2^m boxes holds one of the 2^m points. */
static void assert_net(lp_bits keys, uint32_t dimension, int m, int block) {
    static lp_vec2_lanes points[1 << 12];
    for (int i = 0; i < 1 << m; i++) {
        points[i] = draw(keys, (block << m) + i, dimension);
        assert_false(lp_any((points[i].x <= 0) | (points[i].x >= 1) | (points[i].y <= 0) | (points[i].y >= 1)));
    }
    for (int across = 0; across <= m; across++) {
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            bool is_taken[1 << 12] = {0};
            for (int i = 0; i < 1 << m; i++) {
                const int box = (int)(points[i].y[lane] * (float)(1 << (m - across))) << across |
                                (int)(points[i].x[lane] * (float)(1 << across));
                require(!is_taken[box], "key %u, dimension %u, m = %d", keys[lane], dimension, m);
                is_taken[box] = true;
            }
        }
    }
}

TEST(every_block_of_the_sequence_is_a_net) {
    for (size_t i = 0; i < LP_COUNT_OF(DIMENSIONS); i++) {
        for (int m = 0; m <= 12; m++) {
            assert_net(keys_from(m * LP_LANE_COUNT), DIMENSIONS[i], m, 0);
            assert_net((lp_bits)lp_lane_numbers() - 2, DIMENSIONS[i], m, 1 + 20000 * m);
        }
    }
}

/* Over keys, a sample of two dimensions is even over the four-dimensional cube: so each is even, and they are
 * independent. `zoom` looks at finer digits. */
static void assert_even_over_keys(int sample, uint32_t dimension, uint32_t other_dimension, float zoom) {
    enum {
        KEYS = 1 << 17,
        CELLS = 1 << 12
    };
    double observed[CELLS] = {0};
    double expected[CELLS];
    for (int first = 0; first < KEYS; first += LP_LANE_COUNT) {
        const lp_vec2_lanes a = draw(keys_from(first), sample, dimension);
        const lp_vec2_lanes b = draw(keys_from(first), sample, other_dimension);
        const lp_floats coordinates[] = {a.x, a.y, b.x, b.y};
        lp_ints cells = {0};
        for (int i = 0; i < 4; i++) {
            cells = cells << 3 | (lp_truncate(coordinates[i] * zoom * 8) & 7);
        }
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            observed[cells[lane]]++;
        }
    }
    for (int i = 0; i < CELLS; i++) {
        expected[i] = (double)KEYS / CELLS;
    }
    const double chance = chi_square_chance(observed, expected, CELLS);
    require(chance > SIGNIFICANCE, "sample %d, dimensions %u and %u: %g", sample, dimension, other_dimension, chance);
}

TEST(each_point_is_even_and_independent_of_other_dimensions) {
    const int samples[] = {0, 1, 77, (1 << 30) - 1};
    for (size_t i = 0; i < LP_COUNT_OF(samples); i++) {
        for (size_t j = 1; j < LP_COUNT_OF(DIMENSIONS); j++) {
            assert_even_over_keys(samples[i], DIMENSIONS[j - 1], DIMENSIONS[j], 1);
        }
        assert_even_over_keys(samples[i], 1, 2, 0x1p10F);
        assert_even_over_keys(samples[i], 1, 2, 0x1p20F);
    }
}

/* The mean of n r^2 is 1 for independent points and about 1.3 for ideal nested shuffles, with a standard error of 0.1
 * here. Without shuffling it would be in the hundreds. */
TEST(dimensions_are_uncorrelated_within_a_key) {
    enum {
        KEYS = 512,
        SAMPLES = 512
    };
    for (size_t i = 1; i < LP_COUNT_OF(DIMENSIONS); i++) {
        double means[3] = {0};
        for (int first = 0; first < KEYS; first += LP_LANE_COUNT) {
            lp_floats sums[3] = {0};
            for (int sample = 0; sample < SAMPLES; sample++) {
                const lp_vec2_lanes a = draw(keys_from(first), sample, DIMENSIONS[i - 1]);
                const lp_vec2_lanes b = draw(keys_from(first), sample, DIMENSIONS[i]);
                sums[0] += 12 * (a.x - 0.5F) * (b.x - 0.5F);
                sums[1] += 12 * (a.x - 0.5F) * (b.y - 0.5F);
                sums[2] += 12 * (a.y - 0.5F) * (b.y - 0.5F);
            }
            for (int j = 0; j < 3 * LP_LANE_COUNT; j++) {
                means[j % 3] += pow(sums[j % 3][j / 3], 2) / SAMPLES / KEYS;
            }
        }
        require(means[0] < 2 && means[1] < 2 && means[2] < 2, "dimensions %u and %u: %g, %g, %g", DIMENSIONS[i - 1],
                DIMENSIONS[i], means[0], means[1], means[2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atan2_is_within_its_stated_error),
        cmocka_unit_test(points_on_the_circle_are_within_a_millionth),
        cmocka_unit_test(small_angles_keep_their_digits),
        cmocka_unit_test(what_is_not_a_number_never_gets_through),
        cmocka_unit_test(gather_copies_the_bits_of_any_rows),
        cmocka_unit_test(bits_are_reversed),
        cmocka_unit_test(groups_visit_each_chosen_lane_once),
        cmocka_unit_test(frames_are_square_and_right_handed),
        cmocka_unit_test(a_choice_follows_its_weights_and_leaves_an_even_remainder),
        cmocka_unit_test(every_block_of_the_sequence_is_a_net),
        cmocka_unit_test(each_point_is_even_and_independent_of_other_dimensions),
        cmocka_unit_test(dimensions_are_uncorrelated_within_a_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
