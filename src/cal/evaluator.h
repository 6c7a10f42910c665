/* The one evaluator. Given a ray, it gives numbers. Given a builder instead, it computes all that it can without a ray
 * and leaves the rest as code: so inlining, folding and laziness in that code come from the same rules. */
#pragma once

#include "cal/code.h"

enum {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    LP_CAL_MOST_STEPS = 200000 /* or a fuzzer spends all its time in a few endless recursions */
#else
    LP_CAL_MOST_STEPS = 100000000
#endif
};

/* The inputs that are unit vectors. To read a part of one is to read it all. */
#define LP_CAL_DIRECTION_BITS                                                                                          \
    (LP_CAL_VECTOR_BITS(LP_CAL_DIRECTION) | LP_CAL_VECTOR_BITS(LP_CAL_NORMAL) |                                        \
     LP_CAL_VECTOR_BITS(LP_CAL_SHADING_NORMAL) | LP_CAL_VECTOR_BITS(LP_CAL_TO_LIGHT))

/* What is the same for every ray that meets one primitive. */
typedef struct lp_cal_setting {
    const double *reals;
    int real_count;
    lp_transform to_function; /* from the world */
    lp_frame turn;            /* the same, without its scale */
    double scale;
} lp_cal_setting;

/* What one evaluation knows of a symbol. */
typedef struct lp_cal_memo {
    const lp_cal_symbol *symbol;
    lp_cal_value value;
    bool is_begun, is_done; /* for a variable */
    int doubts, unrollings; /* for a function, at its innermost call */
} lp_cal_memo;

/* Zero it, and set the first group. */
typedef struct lp_cal_evaluator {
    const lp_cal_library *library;
    lp_error *error;
    int64_t steps_left;
    const lp_cal_setting *setting; /* null where there is no primitive and no ray */
    const double *inputs;
    lp_cal_builder *builder;
    int most_unrollings;  /* of a recursion whose end depends on the ray */
    lp_cal_memo *memos;   /* a hash table with room for every symbol in reach; null when folding */
    size_t memo_mask;     /* its size, less 1 */
    bool stops_at_faults; /* for when the value will not be used */

    bool has_stopped;  /* at an error, at a fault, or on giving up */
    bool has_given_up; /* folding met what is not constant, or the code grew too large */
    int64_t fault_count;
    lp_cal_fault first_fault;
    uint32_t inputs_read;
    bool has_gaps; /* the code leaves some rays to the evaluator */
    int depth;
    bool has_large_stack;
    int doubts; /* how many of the branches that lead here depend on the ray */
    int64_t doubtful_steps;
} lp_cal_evaluator;

lp_cal_value lp_cal_evaluate(lp_cal_evaluator *evaluator, const lp_cal_node *node);

/* Makes the node a number if it can be computed now. Fails only on a maths error, as Radiance does. */
bool lp_cal_fold(lp_cal_library *library, lp_cal_node *node, lp_error *error);

/* One operation, which is a fault if it fails. Operands that it does not take are 0. */
lp_cal_value lp_cal_apply(lp_cal_evaluator *self, lp_cal_operation operation, const lp_cal_value operands[3],
                          const char *at);

/* channels.c: a ray variable, in the function's frame. */
lp_cal_value lp_cal_read_channel(lp_cal_evaluator *evaluator, int channel, const char *at);
uint32_t lp_cal_channel_inputs(int channel);
lp_cal_setting lp_cal_place_function(const lp_transform *placement);
