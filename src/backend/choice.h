/* Every back end, by the name that a user gives it. */
#pragma once

#include "render/renderer.h"

typedef enum lp_backend_choice {
    LP_BACKEND_REFERENCE,
    LP_BACKEND_SATURN,
    LP_BACKEND_REALTIME,
    LP_BACKEND_PLUGIN /* named by its path */
} lp_backend_choice;

extern const char *const LP_BACKEND_NAMES[LP_BACKEND_PLUGIN];

/* Gives an lp_backend_choice. */
bool lp_choose_backend(const char *name, int *choice, lp_error *error);

/* Null for the reference. For a plug-in it is `plugin`, which lp_open_plugin fills. */
const lp_backend *lp_chosen_backend(int choice, const lp_backend *plugin);

/* One warning for each operation that saturated. */
void lp_warn_of_overflows(const lp_backend *backend, const lp_backend_status *status, lp_error *error);
void lp_check_overflows(const lp_renderer *renderer, const lp_settings *settings, lp_error *error);
