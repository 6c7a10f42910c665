/* One call from a host program. While it lasts, the thread has the locale and the arithmetic of our own program. */
#pragma once

#include <fenv.h>
#include <locale.h>

#include "lightproof/lightproof.h"
#include "render/renderer.h"

typedef struct lp_call {
    lightproof_messages *messages; /* or null */
    lp_error error;
    lp_control control;
    atomic_bool is_stopped;
    lp_arena scratch;
    locale_t plain_locale, host_locale;
    fenv_t host_arithmetic;
    int host_threads;
} lp_call;

void lp_begin_call(lp_call *call, lightproof_messages *messages);

/* Gives the host the error, and its thread back as it was. Returns `is_done`. */
bool lp_end_call(lp_call *call, bool is_done);
