#include "race/race.h"

static lp_race_function *const RACES[] = {
    [LP_CPU_BASELINE] = lp_run_heats_baseline,
#ifdef __x86_64__
    [LP_CPU_AVX2] = lp_run_heats_avx2,
    [LP_CPU_AVX512] = lp_run_heats_avx512,
#endif
};

bool lp_race_rays(const lp_renderer *renderer, const lp_control *control, const lp_race_rules *rules, lp_race *race,
                  lp_error *error) {
    return RACES[renderer->cpu_level](renderer->world, control, rules, race, error);
}
