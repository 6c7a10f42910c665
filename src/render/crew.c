#include "render/crew.h"

#include <omp.h>

bool lp_hire_crew(const lp_world *world, const lp_control *control, lp_crew *crew, lp_error *error) {
    *crew = (lp_crew){.world = world, .control = control, .deadline = INFINITY};
    crew->batches = LP_NEW(&crew->arena, lp_batch, (size_t)world->settings.threads, error);
    for (int i = 0; crew->batches && i < world->settings.threads; i++) {
        crew->batches[i].world = world;
    }
    return crew->batches != NULL;
}

bool lp_must_stop(const lp_crew *crew) {
    return crew->has_failed || (crew->control->interrupt && *crew->control->interrupt) ||
           (isfinite(crew->deadline) && omp_get_wtime() > crew->deadline);
}

void lp_run_tasks(lp_crew *crew, size_t count, lp_task *task, void *context, double share_before, double share_after) {
    atomic_size_t next = 0;
#pragma omp parallel num_threads(crew->world->settings.threads)
    {
        const int thread = omp_get_thread_num();
        for (size_t number = next++; number < count && !lp_must_stop(crew); number = next++) {
            task(context, &crew->batches[thread], number);
            if (crew->batches[thread].is_endless) {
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

bool lp_dismiss_crew(lp_crew *crew, lp_error *error) {
    lp_release_arena(&crew->arena);
    return !crew->has_failed ||
           LP_FAIL(error,
                   "light never dies out here, as in a closed room that reflects all of it, so unlimited bounces "
                   "have no finite answer; give its materials a color below 1, or set render.bounces or --bounces");
}
