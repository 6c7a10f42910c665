/* A function transform, in the options of Radiance's xform. */
#include <string.h>

#include "base/text.h"
#include "cal/cal.h"

enum {
    MOST_REPEATS = 10000
};

typedef enum option {
    TRANSLATE,
    SCALE,
    REPEAT,
    ROTATE_X,
    MIRROR_X = ROTATE_X + 3
} option;

static const char *const NAMES[] = {"-t", "-s", "-i", "-rx", "-ry", "-rz", "-mx", "-my", "-mz"};
static const size_t NUMBER_COUNTS[] = {3, 1, 1, 1, 1, 1, 0, 0, 0};

static lp_transform step_for(int chosen, const double numbers[3]) {
    lp_transform step = LP_IDENTITY;
    lp_vec3 *axes[] = {&step.axes.x, &step.axes.y, &step.axes.z};
    if (chosen == TRANSLATE) {
        step.translation = (lp_vec3){numbers[0], numbers[1], numbers[2]};
    } else if (chosen == SCALE) {
        step.axes = (lp_frame){{numbers[0], 0, 0}, {0, numbers[0], 0}, {0, 0, numbers[0]}};
    } else if (chosen >= MIRROR_X) {
        *axes[chosen - MIRROR_X] = lp_vec3_scale(*axes[chosen - MIRROR_X], -1);
    } else {
        lp_vec3 *first = axes[(chosen - ROTATE_X + 1) % 3];
        lp_vec3 *second = axes[(chosen - ROTATE_X + 2) % 3];
        const double angle = lp_radians(numbers[0]);
        const lp_vec3 turned = lp_vec3_add_scaled(lp_vec3_scale(*first, cos(angle)), *second, sin(angle));
        *second = lp_vec3_add_scaled(lp_vec3_scale(*second, cos(angle)), *first, -sin(angle));
        *first = turned;
    }
    return step;
}

static void repeat(const lp_transform *group, double times, lp_transform *placement) {
    for (int i = 0; i < (int)times; i++) {
        *placement = lp_transform_compose(group, placement);
    }
}

bool lp_cal_read_transform(const char *const words[], size_t count, lp_transform *placement, lp_error *error) {
    *placement = LP_IDENTITY;
    lp_transform group = LP_IDENTITY; /* the steps since the last -i */
    double times = 1;
    for (size_t i = 0; i < count;) {
        int chosen;
        if (!lp_choose_word("transform option", words[i++], NAMES, LP_COUNT_OF(NAMES), &chosen, error)) {
            return false;
        }
        double numbers[3] = {0};
        for (size_t j = 0; j < NUMBER_COUNTS[chosen]; j++, i++) {
            if (i == count || !lp_parse_number((lp_span){words[i], strchr(words[i], 0)}, &numbers[j])) {
                return LP_FAIL(error, "%s needs %s", NAMES[chosen], chosen == TRANSLATE ? "three numbers" : "a number");
            }
        }
        if (chosen != REPEAT) {
            const lp_transform step = step_for(chosen, numbers);
            group = lp_transform_compose(&step, &group);
        } else if (numbers[0] >= 0 && numbers[0] <= MOST_REPEATS && numbers[0] == floor(numbers[0])) {
            repeat(&group, times, placement);
            group = LP_IDENTITY;
            times = numbers[0];
        } else {
            return LP_FAIL(error, "-i needs a whole number from 0 to %d", MOST_REPEATS);
        }
    }
    repeat(&group, times, placement);
    return (isnormal(lp_frame_determinant(&placement->axes)) && isfinite(lp_vec3_length(placement->translation))) ||
           LP_FAIL(error, "the transform's scale is 0, or its numbers are too large");
}
