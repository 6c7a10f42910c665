/* Pictures that are large enough for quotas and for shared bounces: less noise, and no bias. */
#include "render/scenery.h"

enum {
    WIDTH = 76, /* so that some blocks hang over the edges */
    HEIGHT = 68,
    REGIONS = 3, /* each way */
    SEEDS = 12
};

#define SIZE "'image': {'width': 76, 'height': 68}"

/* A six-sided post whose normals are those of a round one. */
static const char POST[] = "v 1 0 0\nv .5 0 .87\nv -.5 0 .87\nv -1 0 0\nv -.5 0 -.87\nv .5 0 -.87\n"
                           "v 1 3 0\nv .5 3 .87\nv -.5 3 .87\nv -1 3 0\nv -.5 3 -.87\nv .5 3 -.87\n"
                           "vn 1 0 0\nvn .5 0 .87\nvn -.5 0 .87\nvn -1 0 0\nvn -.5 0 -.87\nvn .5 0 -.87\n"
                           "f 1//1 7//1 8//2 2//2\nf 2//2 8//2 9//3 3//3\nf 3//3 9//3 10//4 4//4\n"
                           "f 4//4 10//4 11//5 5//5\nf 5//5 11//5 12//6 6//6\nf 6//6 12//6 7//1 1//1\n";

static double mean_of(const lp_image *image) {
    double sum = 0;
    for (size_t i = 0; i < 3 * lp_count_pixels(image); i++) {
        sum += image->rgb[i];
    }
    return sum / 3 / (double)lp_count_pixels(image);
}

/* A glowing ribbon on black, at half a right angle, that covers `share` of any row of pixels that it crosses. */
static trial set_up_ribbon(double share, int samples) {
    return set_up(
        "{" SIZE ", 'camera': {'type': 'orthographic', 'height': 68, 'position': [0, 0, 5], 'look_at': [0, 0, 0]},"
        "'materials': {'m': {'type': 'emissive', 'luminance': 1}}, 'shapes': [{'type': 'polygon', 'material': 'm',"
        "'points': [[-20, -40, 0], [%.9g, -40, 0], [%.9g, 40, 0], [17, 40, 0]]}], 'render': {'samples': %d}}",
        -20 + share * WIDTH, 17 + share * WIDTH, samples);
}

/* A pilot misses it in most pixels. If those that saw it were given more samples for that, it would come out dark. */
TEST(a_ribbon_far_thinner_than_a_pixel_keeps_its_light) {
    const double share = 0.08 / WIDTH;
    trial setup = set_up_ribbon(share, 4);
    double sum = 0;
    const int seeds = 40;
    for (setup.settings.seed = 0; setup.settings.seed < (uint32_t)seeds; setup.settings.seed++) {
        const lp_image image = take_picture(&setup);
        sum += mean_of(&image);
    }
    /* At worst one sample a pixel, which finds it 0.08 x 68 times a picture, as a Poisson count. */
    assert_near(sum / seeds / share, 1, 4 / sqrt(0.08 * HEIGHT * seeds));
}

/* One find makes a pixel 1/16 if it is left with the pilot's samples, and 1/64 with a quarter of all. */
TEST(more_samples_reach_the_pixels_where_the_pilot_found_nothing) {
    trial setup = set_up_ribbon(0.002 / WIDTH, 256);
    float brightest = 0;
    for (setup.settings.seed = 0; setup.settings.seed < 4; setup.settings.seed++) {
        const lp_image image = take_picture(&setup);
        brightest = fmaxf(brightest, lp_find_peak(&image));
    }
    assert_true(brightest > 0 && brightest < 3.5F / 64);
}

/* Half the mean square difference between two seeds. */
static double variance_of(trial setup) {
    const lp_image first = take_picture(&setup);
    setup.settings.seed++;
    const lp_image second = take_picture(&setup);
    double sum = 0;
    for (size_t i = 0; i < 3 * lp_count_pixels(&first); i++) {
        sum += pow(first.rgb[i] - second.rgb[i], 2) / 2;
    }
    return sum;
}

static double gain_over_plain(trial setup) {
    const double tuned = variance_of(setup);
    setup.settings.estimator = LP_PLAIN;
    return variance_of(setup) / tuned;
}

TEST(samples_go_to_the_edges) {
    assert_true(gain_over_plain(set_up_ribbon(0.3, 16)) > 4);
}

TEST(shared_bounces_are_less_noisy) {
    const trial setup =
        set_up("{" SIZE ", 'camera': {'position': [0, 0, 0.9], 'look_at': [0, -1, 0], 'fov': 20},"
               "'render': {'bounces': 1, 'samples': 16}, 'shapes': [%s],"
               "'lights': [{'type': 'spot', 'position': [0, 0, 0], 'direction': [0, 1, 0], 'intensity': 1}]}",
               room_text("'transform': {'scale': 1}"));
    assert_true(gain_over_plain(setup) > 8); /* a team has 16 */
}

TEST(a_colourful_panel_is_steady_in_the_open_and_black_in_its_shadow) {
    write_chart();
    const char *scene =
        "{" SIZE ", 'render': {'samples': 4, 'bounces': 0}, 'camera': {'type': 'orthographic', 'height': 2,"
        "'position': [0, 0.005, 0], 'look_at': [0, 0, 0], 'up': [0, 0, -1]}, 'shapes': [{" FLOOR(
            9) "} %s], 'lights': [{'type': 'rect',"
               "'position': [1, 3, 0], 'width': 1, 'height': 1, 'luminance': 1, 'texture': 'chart.pfm'}]}";
    assert_true(gain_over_plain(set_up(scene, "")) > 50);
    const trial setup = set_up(scene, ", {'type': 'box', 'min': [0, 0.01, -9], 'max': [9, 0.02, 9]}");
    const lp_image image = take_picture(&setup);
    for (int row = 0; row < HEIGHT; row++) {
        assert_pixel(&image, WIDTH / 2 + 1, row, GREY(0));
        assert_true(pixel_at(&image, WIDTH / 2 - 2, row).r > 0);
    }
}

TEST(white_things_vanish_in_a_furnace) {
    trial setup = set_up(
        "{" SIZE ", 'camera': {'position': [1, 3, 4], 'look_at': [0, 0, 0], 'fov': 30}, 'render': {'samples': 8},"
        "'materials': {'m': {'type': 'diffuse'}}, 'lights': [" FURNACE
        "], 'shapes': [{" FLOOR(3) ", 'material': 'm'},"
                                   "{'type': 'box', 'min': [-1, 0.3, -1], 'max': [0.2, 0.4, 1], 'material': 'm'},"
                                   "{'type': 'sphere', 'center': [0.8, 0.4, 0], 'radius': 0.4, 'material': 'm'}]}");
    const lp_image image = take_picture(&setup);
    assert_near(mean_of(&image), 1, 0.008); /* 40,000 paths, each with a deviation below 0.4 */
}

static trial set_up_everything(void) {
    write_scratch("post.obj", POST);
    write_chart();
    return set_up(
        "{" SIZE
        ", 'camera': {'position': [0, 1.7, 5], 'look_at': [0, 0.6, 0]}, 'render': {'bounces': 2, 'samples': 8},"
        "'materials': {'floor': {'type': 'glossy', 'color': [0.2, 0.4, 0.6], 'roughness': 0.25},"
        "'red': {'type': 'diffuse', 'color': [0.9, 0, 0]}, 'black': {'type': 'diffuse', 'color': [0, 0, 0]},"
        "'gate': {'type': 'cutoff', 'max_incidence': 60}},"
        "'shapes': [{" FLOOR(
            6) ", 'material': 'floor'}, {'type': 'box', 'min': [-6, 0, -2.2], 'max': [6, 4, -2]},"
               "{'type': 'box', 'min': [-1, 0, -2], 'max': [-0.7, 4, -1.99], 'material': 'red'},"
               "{'type': 'box', 'min': [0.4, 0, -2], 'max': [0.5, 4, -1.99], 'material': 'black'},"
               "{'type': 'box', 'min': [-2.5, 0, -1], 'max': [-1.5, 1, 0], 'material': 'gate'},"
               "{'type': 'box', 'min': [-1, 0.6, 0], 'max': [0.5, 0.65, 1]},"
               "{'type': 'mesh', 'file': 'post.obj', 'transform': {'scale': 0.6, 'translate': [1.4, 0, -0.8]}}],"
               "'lights': [{'type': 'sun', 'illuminance': 3, 'to_sun': [1, 1, -0.1], 'angular_diameter': 20},"
               "{'type': 'rect', 'position': [-1, 2, 2], 'direction': [0, -1, -2], 'width': 2, 'height': 1, "
               "'luminance': 20,"
               "'texture': 'chart.pfm', 'barn_door': {'length': 0.4, 'angle_from_normal': 20}}]}");
}

typedef struct region_means {
    double sums[REGIONS * REGIONS * 3], squares[REGIONS * REGIONS * 3];
} region_means;

static region_means survey_regions(trial setup) {
    region_means found = {0};
    for (int run = 0; run < SEEDS; run++, setup.settings.seed++) {
        const lp_image image = take_picture(&setup);
        double totals[LP_COUNT_OF(found.sums)] = {0};
        for (int i = 0; i < 3 * WIDTH * HEIGHT; i++) {
            totals[3 * (i / 3 / WIDTH * REGIONS / HEIGHT * REGIONS + i / 3 % WIDTH * REGIONS / WIDTH) + i % 3] +=
                image.rgb[i];
        }
        for (size_t i = 0; i < LP_COUNT_OF(totals); i++) {
            found.sums[i] += totals[i];
            found.squares[i] += totals[i] * totals[i];
        }
    }
    return found;
}

TEST(every_region_is_that_of_the_plain_estimator) {
    trial setup = set_up_everything();
    const region_means tuned = survey_regions(setup);
    setup.settings.estimator = LP_PLAIN;
    setup.settings.seed = 100;
    const region_means plain = survey_regions(setup);
    for (size_t i = 0; i < LP_COUNT_OF(tuned.sums); i++) {
        const double spread =
            tuned.squares[i] + plain.squares[i] - (pow(tuned.sums[i], 2) + pow(plain.sums[i], 2)) / SEEDS;
        const double error = sqrt(spread * SEEDS / (SEEDS - 1));
        assert_near(tuned.sums[i], plain.sums[i], 5 * error);
        assert_true(error < 0.02 * plain.sums[i]);
    }
}

TEST(threads_change_no_byte) {
    trial setup = set_up_everything();
    const lp_image alone = take_picture(&setup);
    for (setup.settings.threads = 2; setup.settings.threads <= 7; setup.settings.threads += 5) {
        const lp_image image = take_picture(&setup);
        assert_memory_equal(image.rgb, alone.rgb, 3 * sizeof(float) * lp_count_pixels(&image));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ribbon_far_thinner_than_a_pixel_keeps_its_light),
        cmocka_unit_test(more_samples_reach_the_pixels_where_the_pilot_found_nothing),
        cmocka_unit_test(samples_go_to_the_edges),
        cmocka_unit_test(shared_bounces_are_less_noisy),
        cmocka_unit_test(a_colourful_panel_is_steady_in_the_open_and_black_in_its_shadow),
        cmocka_unit_test(white_things_vanish_in_a_furnace),
        cmocka_unit_test(every_region_is_that_of_the_plain_estimator),
        cmocka_unit_test(threads_change_no_byte),
    };
    return RUN_AT_EACH_LEVEL(tests);
}
