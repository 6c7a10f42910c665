#include "backend/in_engine.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "lightproof/plugin.h"
#include "realtime/tally.h"

static void get_status(const void *state, lp_backend_status *status) {
    static const char *const OPERATIONS[LP_EXCESS_COUNT] = {"position", "falloff", "gain"};
    const lp_tally *tally = state;
    *status = (lp_backend_status){.units_per_metre = 1, .exposure = 1, .overflow_kind_count = LP_EXCESS_COUNT};
    for (int i = 0; i < LP_EXCESS_COUNT; i++) {
        status->overflows[i] = (lp_overflow){OPERATIONS[i], tally->overflows[i]};
    }
}

static void add_overflows(void *state, size_t kind, uint64_t count) {
    ((lp_tally *)state)->overflows[kind] += count;
}

const lp_backend lp_realtime_backend = {.name = "realtime", .get_status = get_status, .add_overflows = add_overflows};

bool lp_open_plugin(const char *path, lp_backend *backend, lp_error *error) {
    /* A bare name would be looked for among the system's libraries. */
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return LP_FAIL(error, "%s; a plug-in is built with cc -shared -fPIC model.c -o model.so -lm", dlerror());
    }
    const lightproof_plugin *plugin = dlsym(library, "lightproof_model");
    if (!plugin) {
        return LP_FAIL(
            error, "%s: it lacks the symbol lightproof_model; end it with LIGHTPROOF_PLUGIN(function, flags)", path);
    }
    if (plugin->version != LIGHTPROOF_PLUGIN_VERSION) {
        return LP_FAIL(error,
                       "%s: it is for version %u of lightproof/plugin.h, and this program has %d; build it again", path,
                       plugin->version, LIGHTPROOF_PLUGIN_VERSION);
    }
    *backend = (lp_backend){.name = path, .plugin = plugin, .get_status = get_status, .add_overflows = add_overflows};
    return plugin->shade || LP_FAIL(error, "%s: the function in its LIGHTPROOF_PLUGIN is null", path);
}
