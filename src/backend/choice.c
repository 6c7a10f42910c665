#include "backend/choice.h"

#include <inttypes.h>

#include "backend/in_engine.h"
#include "backend/saturn.h"
#include "base/text.h"

const char *const LP_BACKEND_NAMES[LP_BACKEND_PLUGIN] = {
    [LP_BACKEND_REFERENCE] = "reference", [LP_BACKEND_SATURN] = "saturn", [LP_BACKEND_REALTIME] = "realtime"};

bool lp_choose_backend(const char *name, int *choice, lp_error *error) {
    *choice = LP_BACKEND_PLUGIN;
    lp_error unknown = {0};
    return strpbrk(name, "/.") ||
           lp_choose_word("choice", name, LP_BACKEND_NAMES, LP_BACKEND_PLUGIN, choice, &unknown) ||
           LP_FAIL(error, "%s (a plug-in is named by its path, such as ./model.so)", unknown.message);
}

const lp_backend *lp_chosen_backend(int choice, const lp_backend *plugin) {
    const lp_backend *const backends[] = {[LP_BACKEND_REFERENCE] = NULL,
                                          [LP_BACKEND_SATURN] = &lp_saturn_backend,
                                          [LP_BACKEND_REALTIME] = &lp_realtime_backend,
                                          [LP_BACKEND_PLUGIN] = plugin};
    return backends[choice];
}

void lp_warn_of_overflows(const lp_backend *backend, const lp_backend_status *status, lp_error *error) {
    for (const lp_overflow *kind = status->overflows; kind < status->overflows + status->overflow_kind_count; kind++) {
        if (kind->count > 0) {
            lp_warn(error, "%s: overflow in %s: %" PRIu64 " %s %s", backend->name, kind->operation, kind->count,
                    kind->count == 1 ? "result" : "results", lp_traces_itself(backend) ? "saturated" : "did not fit");
        }
    }
}

void lp_check_overflows(const lp_renderer *renderer, const lp_settings *settings, lp_error *error) {
    if (settings->backend) {
        lp_backend_status status;
        settings->backend->get_status(lp_backend_state(renderer), &status);
        lp_warn_of_overflows(settings->backend, &status, error);
    }
}
