/* A library's faults while its programs run, for a job that spans processes. A null library has none. */
#pragma once

#include "base/mishap.h"
#include "cal/cal.h"

enum {
    LP_CAL_FAULT_SLOTS = 1024
};

/* Whether lp_cal_report_faults would fail. */
bool lp_cal_has_stopped(const lp_cal_library *library);

/* What it would warn of. Returns how many. */
size_t lp_cal_list_faults(const lp_cal_library *library, lp_mishap faults[LP_CAL_FAULT_SLOTS]);

/* From the list of a library that has read the same texts. For one thread at a time. */
void lp_cal_add_faults(lp_cal_library *library, const lp_mishap *faults);
