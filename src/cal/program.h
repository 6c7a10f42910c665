/* A request, compiled. */
#pragma once

#include "cal/evaluator.h"

struct lp_cal_program {
    lp_cal_library *library;
    lp_cal_setting setting;
    lp_cal_node results[LP_CAL_MOST_RESULTS];
    int result_count;
    size_t memo_count; /* a power of two, above the number of symbols in reach */
    uint32_t inputs;
    lp_cal_code code;
};
