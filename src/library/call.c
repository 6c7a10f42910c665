#include "library/call.h"

#include <omp.h>
#include <stdio.h>

/* A host may write decimal commas, flush small numbers to zero, or trap on the infinities that ray tests rely on. */
static void leave_host(lp_call *call) {
    call->host_locale = uselocale(call->plain_locale);
    fegetenv(&call->host_arithmetic);
    fesetenv(FE_DFL_ENV);
}

static void rejoin_host(const lp_call *call) {
    uselocale(call->host_locale);
    fesetenv(&call->host_arithmetic);
}

static void pass_on_warning(void *context, const char *warning) {
    lp_call *call = context;
    rejoin_host(call);
    call->messages->warn(call->messages->context, warning);
    leave_host(call);
}

static void pass_on_progress(void *context, double share_done) {
    lp_call *call = context;
    rejoin_host(call);
    if (!call->is_stopped && !call->messages->report_progress(call->messages->context, share_done)) {
        call->is_stopped = true;
    }
    leave_host(call);
}

void lp_begin_call(lp_call *call, lightproof_messages *messages) {
    *call = (lp_call){
        .messages = messages,
        .error = {.warn = messages && messages->warn ? pass_on_warning : NULL, .context = call},
        .control = {.interrupt = &call->is_stopped,
                    .report_progress = messages && messages->report_progress ? pass_on_progress : NULL,
                    .context = call},
        .plain_locale = newlocale(LC_ALL_MASK, "C", NULL),
        .host_threads = omp_get_max_threads(),
    };
    leave_host(call);
}

bool lp_end_call(lp_call *call, bool is_done) {
    if (call->messages) {
        snprintf(call->messages->error, sizeof call->messages->error, "%s", is_done ? "" : call->error.message);
    }
    lp_release_arena(&call->scratch);
    omp_set_num_threads(call->host_threads);
    rejoin_host(call);
    freelocale(call->plain_locale);
    return is_done;
}

const char *lightproof_version(void) {
    return LP_VERSION;
}
