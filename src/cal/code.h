/* Straight-line code for packets of rays: no calls, no branches, and no value computed twice.
 *
 * Both sides of an `if` are computed, so a fault must not count until it reaches a result. It therefore travels as a
 * NaN, which every operation passes on and only a choice of the other side drops. The NaN's low bits number the fault.
 * With none, it says that the code cannot answer for this ray, and that the evaluator must. */
#pragma once

#include <string.h>

#include "cal/library.h"

enum {
    LP_CAL_MOST_INSTRUCTIONS = 4096,
    LP_CAL_WIDEST_PACKET = 16
};

/* A number that is known, or the result of an instruction. */
typedef struct lp_cal_value {
    double number;
    int64_t instruction; /* counted from 1; 0 if it is known */
} lp_cal_value;

/* Where a packet's worth of numbers is. */
typedef struct lp_cal_operand {
    uint16_t is_constant;
    uint16_t row; /* among the constants, or else the instructions' results */
} lp_cal_operand;

typedef struct lp_cal_instruction {
    lp_cal_operation operation;
    lp_cal_operand operands[3];
    double fault;                /* the NaN that it gives */
    int detail;                  /* which input to load, or how many choices there are */
    const lp_cal_value *choices; /* for select */
} lp_cal_instruction;

typedef struct lp_cal_code {
    const lp_cal_instruction *instructions;
    int instruction_count;
    const double (*constants)[LP_CAL_WIDEST_PACKET];
    const lp_cal_fault *faults;
    uint32_t fault_count;
    lp_cal_operand results[LP_CAL_MOST_RESULTS];
} lp_cal_code;

typedef struct lp_cal_builder lp_cal_builder;

static inline lp_cal_value lp_cal_known(double number) {
    return (lp_cal_value){number, 0};
}

/* Null for any other number. */
static inline const lp_cal_fault *lp_cal_fault_in(const lp_cal_code *code, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    const uint32_t index = (uint32_t)bits - 1;
    return isnan(number) && index < code->fault_count ? &code->faults[index] : NULL;
}

lp_cal_builder *lp_cal_new_builder(lp_arena *scratch, lp_error *error);

/* Past the limits of size, what these three give is the NaN with no fault, and the builder is full. */
lp_cal_value lp_cal_emit_fault(lp_cal_builder *builder, lp_cal_fault fault);
lp_cal_value lp_cal_emit(lp_cal_builder *builder, lp_cal_operation operation, const lp_cal_value operands[3],
                         int detail, const char *at);
/* For select or arg. The choices, which the builder gave out, must be filled in by now. */
lp_cal_value lp_cal_emit_choice(lp_cal_builder *builder, lp_cal_operation operation, lp_cal_value index,
                                const lp_cal_value *choices, int count, const char *at);

/* Null if the builder is full. */
lp_cal_value *lp_cal_new_choices(lp_cal_builder *builder, int count);
bool lp_cal_is_full(const lp_cal_builder *builder);

/* Copies into the arena what the results need. */
bool lp_cal_finish_code(lp_cal_builder *builder, const lp_cal_value results[], int result_count, lp_arena *arena,
                        lp_cal_code *code, lp_error *error);
