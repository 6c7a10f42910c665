#include "render/logbook.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "cal/faults.h"

static_assert(LP_MOST_OVERFLOW_KINDS + LP_CAL_FAULT_SLOTS <= LP_MOST_MISHAPS, "a list holds them all");

static lp_backend_status status_of(const lp_logbook *logbook) {
    lp_backend_status status = {0};
    if (logbook->backend) {
        logbook->backend->get_status(logbook->backend_state, &status);
    }
    return status;
}

lp_logbook lp_open_logbook(lp_cal_library *functions, const lp_backend *backend, void *backend_state) {
    lp_logbook logbook = {.functions = functions, .backend = backend, .backend_state = backend_state};
    const lp_backend_status status = status_of(&logbook);
    for (size_t i = 0; i < status.overflow_kind_count; i++) {
        logbook.at_start[i] = status.overflows[i].count;
    }
    return logbook;
}

size_t lp_list_mishaps(const lp_logbook *logbook, lp_mishap mishaps[LP_MOST_MISHAPS]) {
    size_t count = lp_cal_list_faults(logbook->functions, mishaps);
    const lp_backend_status status = status_of(logbook);
    for (size_t i = 0; i < status.overflow_kind_count; i++) {
        if (status.overflows[i].count != logbook->at_start[i]) {
            mishaps[count] = (lp_mishap){LP_IN_BACKEND, status.overflows[i].count - logbook->at_start[i], ""};
            snprintf(mishaps[count++].cause, LP_CAUSE_SIZE, "%s", status.overflows[i].operation);
        }
    }
    return count;
}

void lp_add_mishaps(const lp_logbook *logbook, const lp_mishap mishaps[], size_t count) {
    const lp_backend_status status = status_of(logbook);
    for (const lp_mishap *mishap = mishaps; mishap < mishaps + count; mishap++) {
        if (mishap->place != LP_IN_BACKEND) {
            lp_cal_add_faults(logbook->functions, mishap);
            continue;
        }
        for (size_t i = 0; i < status.overflow_kind_count; i++) {
            if (strncmp(mishap->cause, status.overflows[i].operation, LP_CAUSE_SIZE - 1) == 0) {
                logbook->backend->add_overflows(logbook->backend_state, i, mishap->count);
            }
        }
    }
}

size_t lp_take_mishaps(const lp_logbook *logbook, lp_mishap mishaps[LP_MOST_MISHAPS]) {
    const size_t count = lp_list_mishaps(logbook, mishaps);
    for (size_t i = 0; i < count; i++) {
        lp_mishap opposite = mishaps[i];
        opposite.count = -opposite.count;
        lp_add_mishaps(logbook, &opposite, 1);
    }
    return count;
}
