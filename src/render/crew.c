#include "render/crew.h"

#include <omp.h>

bool lp_must_stop(const lp_crew *crew) {
    return crew->has_failed || lp_is_interrupted(crew->control) ||
           (isfinite(crew->deadline) && omp_get_wtime() > crew->deadline);
}

void lp_run_tasks(lp_crew *crew, size_t count, lp_task *task, void *context, double share_before, double share_after) {
    atomic_size_t next = 0;
#pragma omp parallel num_threads(crew->world->settings.threads)
    {
        const int thread = omp_get_thread_num();
        lp_batch *batch = &crew->world->batches[thread];
        batch->is_endless = false;
        for (size_t number = next++; number < count && !lp_must_stop(crew); number = next++) {
            task(context, batch, number);
            if (batch->is_endless) {
                crew->has_failed = true;
            }
            if (thread == 0 && crew->control->report_progress) {
                const double share = (double)(number + 1) / (double)count;
                crew->control->report_progress(crew->control->context,
                                               share_before + (share_after - share_before) * share);
            }
        }
    }
}

bool lp_check_crew(const lp_crew *crew, lp_error *error) {
    return !crew->has_failed ||
           LP_FAIL(error,
                   "light never dies out here, as in a closed room that reflects all of it, so unlimited bounces "
                   "have no finite answer; give its materials a color below 1, or set render.bounces or --bounces");
}
