/* The ray variables, which are a program's inputs as the function's own frame sees them. */
#include "cal/evaluator.h"

typedef enum treatment {
    AS_GIVEN,
    COSINE,
    LENGTH,
    DIRECTION,
    POINT,
    /* These describe the frame itself. */
    SCALE,
    ORIGIN,
    AXES
} treatment;

/* Channels from `first` up to the next group's. */
typedef struct channel_group {
    int first;
    treatment treatment;
    lp_cal_input input;
} channel_group;

static const channel_group GROUPS[] = {
    {1, DIRECTION, LP_CAL_DIRECTION},
    {4, DIRECTION, LP_CAL_NORMAL},
    {7, POINT, LP_CAL_POSITION},
    {10, LENGTH, LP_CAL_PATH_LENGTH},
    {11, COSINE, LP_CAL_COSINE},
    {12, SCALE, 0},
    {13, ORIGIN, 0},
    {16, AXES, 0},
    {25, LENGTH, LP_CAL_RAY_LENGTH},
    {26, AS_GIVEN, LP_CAL_UV},
    {28, DIRECTION, LP_CAL_SHADING_NORMAL},
    {31, COSINE, LP_CAL_SHADING_COSINE},
    {32, AS_GIVEN, LP_CAL_COLOR},
    {LP_CAL_LIGHT_CHANNELS, DIRECTION, LP_CAL_TO_LIGHT},
    {LP_CAL_LIGHT_CHANNELS + 3, AS_GIVEN, LP_CAL_SOLID_ANGLE},
};

static const channel_group *group_of(int channel) {
    const channel_group *group = &GROUPS[LP_COUNT_OF(GROUPS) - 1];
    while (group > GROUPS && group->first > channel) {
        group--;
    }
    return group;
}

uint32_t lp_cal_channel_inputs(int channel) {
    const channel_group *group = group_of(channel);
    if (channel == LP_CAL_NO_CHANNEL || group->treatment >= SCALE) {
        return 0;
    }
    return group->treatment >= DIRECTION ? LP_CAL_VECTOR_BITS(group->input)
                                         : LP_CAL_BIT((int)group->input + channel - group->first);
}

static lp_frame scale_frame(lp_frame frame, double factor) {
    return (lp_frame){lp_vec3_scale(frame.x, factor), lp_vec3_scale(frame.y, factor), lp_vec3_scale(frame.z, factor)};
}

lp_cal_setting lp_cal_place_function(const lp_transform *placement) {
    const lp_frame dual = lp_frame_dual(&placement->axes);
    const lp_frame inverse = {
        {dual.x.x, dual.y.x, dual.z.x}, {dual.x.y, dual.y.y, dual.z.y}, {dual.x.z, dual.y.z, dual.z.z}};
    const double scale = lp_vec3_length(inverse.x);
    const lp_vec3 origin = lp_vec3_subtract((lp_vec3){0}, lp_frame_apply(&inverse, placement->translation));
    return (lp_cal_setting){.to_function = {inverse, origin}, .turn = scale_frame(inverse, 1 / scale), .scale = scale};
}

static lp_cal_value load(lp_cal_evaluator *evaluator, int input) {
    evaluator->inputs_read |=
        LP_CAL_BIT(input) & LP_CAL_DIRECTION_BITS ? LP_CAL_VECTOR_BITS(input - input % 3) : LP_CAL_BIT(input);
    return evaluator->builder ? lp_cal_emit(evaluator->builder, LP_CAL_LOAD, (lp_cal_value[3]){0}, input, NULL)
                              : lp_cal_known(evaluator->inputs[input]);
}

static lp_cal_value apply(lp_cal_evaluator *evaluator, lp_cal_operation operation, lp_cal_value a, double b,
                          const char *at) {
    return lp_cal_apply(evaluator, operation, (lp_cal_value[3]){a, lp_cal_known(b)}, at);
}

static double entry(const lp_frame *frame, int row, int column) {
    return lp_vec3_at(column == 0 ? frame->x : column == 1 ? frame->y : frame->z, row);
}

/* Without the terms that are 0, so that with no transform each variable costs one load. */
static lp_cal_value project(lp_cal_evaluator *evaluator, const lp_frame *frame, int row, int input, double offset) {
    lp_cal_value sum = lp_cal_known(offset);
    for (int column = 0; column < 3; column++) {
        const double weight = entry(frame, row, column);
        if (weight != 0) {
            const lp_cal_value term = apply(evaluator, LP_CAL_MULTIPLY, load(evaluator, input + column), weight, NULL);
            sum = lp_cal_apply(evaluator, LP_CAL_ADD, (lp_cal_value[3]){sum, term}, NULL);
        }
    }
    return sum;
}

lp_cal_value lp_cal_read_channel(lp_cal_evaluator *evaluator, int channel, const char *at) {
    const lp_cal_setting *setting = evaluator->setting;
    const channel_group *group = group_of(channel);
    const int part = channel - group->first;
    const int input = (int)group->input;
    const double origin = lp_vec3_at(setting->to_function.translation, part);
    switch (group->treatment) {
    case AS_GIVEN:
        return load(evaluator, input + part);
    case COSINE:
        return apply(evaluator, LP_CAL_MAX, apply(evaluator, LP_CAL_MIN, load(evaluator, input), 1, at), -1, at);
    case LENGTH:
        return apply(evaluator, LP_CAL_MULTIPLY, load(evaluator, input), setting->scale, at);
    case DIRECTION:
        return project(evaluator, &setting->turn, part, input, 0);
    case POINT:
        return project(evaluator, &setting->to_function.axes, part, input, origin);
    case SCALE:
        return lp_cal_known(setting->scale);
    case ORIGIN:
        return lp_cal_known(origin);
    default:
        return lp_cal_known(entry(&setting->turn, part % 3, part / 3));
    }
}
