#include "render/renderer.h"

#include <omp.h>

#include "realtime/tally.h"
#include "render/engine.h"

static const lp_engine *const ENGINES[] = {
    [LP_CPU_BASELINE] = &lp_engine_baseline,
#ifdef __x86_64__
    [LP_CPU_AVX2] = &lp_engine_avx2,
    [LP_CPU_AVX512] = &lp_engine_avx512,
#endif
};

lp_cpu_level lp_best_cpu_level(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
        return has_avx512 ? LP_CPU_AVX512 : LP_CPU_AVX2;
    }
#endif
    return LP_CPU_BASELINE;
}

lp_settings lp_default_settings(const lp_scene *scene) {
    return (lp_settings){.cpu_level = lp_best_cpu_level(),
                         .threads = omp_get_max_threads(),
                         .samples = scene->render.samples,
                         .bounces = scene->render.bounces,
                         .seed = scene->render.seed,
                         .precision = 0.001,
                         .time_limit = INFINITY};
}

bool lp_create_renderer(const lp_scene *scene, const lp_settings *settings, lp_renderer *renderer, lp_error *error) {
    *renderer = (lp_renderer){.scene = scene};
    if (settings->cpu_level > lp_best_cpu_level()) {
        return LP_FAIL(error, "this CPU lacks the instructions of that level");
    }
    lp_settings used = *settings;
    if (used.backend) {
        used.cpu_level = lp_traces_itself(used.backend) ? LP_CPU_BASELINE : used.cpu_level;
        used.estimator = LP_PLAIN;
        used.bounces = 0;
    }
    renderer->cpu_level = used.cpu_level;
    renderer->backend = used.backend;
    return ENGINES[renderer->cpu_level]->create(scene, &used, &renderer->world, error);
}

bool lp_refresh_lights(const lp_renderer *renderer, lp_error *error) {
    return ENGINES[renderer->cpu_level]->refresh_lights(renderer->world, error);
}

void lp_release_renderer(lp_renderer *renderer) {
    if (renderer->world) {
        ENGINES[renderer->cpu_level]->release(renderer->world);
    }
    *renderer = (lp_renderer){0};
}

bool lp_report_faults(const lp_renderer *renderer, lp_error *error) {
    const lp_tally *tally = lp_runs_in_engine(renderer->backend) ? lp_backend_state(renderer) : NULL;
    return tally && tally->has_fault ? LP_FAIL(error, "%s", tally->fault.message)
                                     : lp_cal_report_faults(renderer->scene->functions, error);
}

bool lp_render(const lp_renderer *renderer, const lp_control *control, lp_image *image, double *samples_done,
               lp_error *error) {
    return ENGINES[renderer->cpu_level]->render(renderer->world, control, image, samples_done, error) &&
           lp_report_faults(renderer, error);
}

bool lp_measure(const lp_renderer *renderer, const lp_control *control, const lp_sensor sensors[], size_t count,
                lp_reading readings[], lp_error *error) {
    return ENGINES[renderer->cpu_level]->measure(renderer->world, control, sensors, count, readings, error) &&
           lp_report_faults(renderer, error);
}

lp_rgb lp_trace_run(const lp_renderer *renderer, int thread, const lp_run *run, lp_run_detail *detail) {
    return ENGINES[renderer->cpu_level]->trace_run(renderer->world, thread, run, detail);
}

void lp_trace_account(const lp_renderer *renderer, int thread, const lp_account_run *run, lp_account_row account[]) {
    ENGINES[renderer->cpu_level]->trace_account(renderer->world, thread, run, account);
}

void *lp_backend_state(const lp_renderer *renderer) {
    return ENGINES[renderer->cpu_level]->backend_state(renderer->world);
}
