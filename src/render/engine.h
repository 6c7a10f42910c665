/* The one doorway from code that is compiled once to code that is compiled per CPU level. */
#pragma once

#include "render/renderer.h"

typedef struct lp_engine {
    bool (*create)(const lp_scene *scene, const lp_settings *settings, struct lp_world **world, lp_error *error);
    bool (*refresh_lights)(struct lp_world *world, lp_error *error);
    void (*release)(struct lp_world *world);
    bool (*render)(const struct lp_world *world, const lp_control *control, lp_image *image, double *samples_done,
                   lp_error *error);
    bool (*measure)(const struct lp_world *world, const lp_control *control, const lp_sensor sensors[], size_t count,
                    lp_reading readings[], lp_error *error);
    lp_rgb (*trace_run)(const struct lp_world *world, int thread, const lp_run *run, lp_run_detail *detail);
    void (*trace_account)(const struct lp_world *world, int thread, const lp_account_run *run,
                          lp_account_row account[]);
    void *(*backend_state)(const struct lp_world *world);
} lp_engine;

extern const lp_engine lp_engine_baseline, lp_engine_avx2, lp_engine_avx512;
