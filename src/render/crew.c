#include "render/crew.h"

#include <omp.h>

#include "cal/faults.h"
#include "realtime/tally.h"

bool lp_must_stop(const lp_crew *crew) {
    return crew->has_failed || crew->is_halted || lp_is_interrupted(crew->control) ||
           (isfinite(crew->deadline) && omp_get_wtime() > crew->deadline);
}

bool lp_is_sound(const lp_batch *batch) {
    const lp_world *world = batch->world;
    const lp_tally *tally = lp_runs_in_engine(world->settings.backend) ? world->backend_state : NULL;
    return !batch->is_endless && !lp_cal_has_stopped(world->scene->functions) && !(tally && tally->has_fault);
}

static void note_contact(lp_crew *crew, bool is_in_contact) {
    if (!is_in_contact) {
        crew->is_halted = crew->has_lost_ranks = true;
    }
}

bool lp_tell(lp_crew *crew, void *data, size_t size) {
    note_contact(crew, !crew->control->ranks || crew->control->ranks->tell(data, size));
    return !crew->has_lost_ranks;
}

void lp_hand_in(const lp_crew *crew, const lp_batch *batch, size_t number, const void *result, size_t size) {
    if (!lp_leads(crew) && lp_is_sound(batch)) {
        crew->control->ranks->give(number, result, size);
    }
}

static void work_through(lp_crew *crew, const lp_tasks *tasks, atomic_size_t *next) {
    const lp_control *control = crew->control;
    const int thread = omp_get_thread_num();
    lp_batch *batch = &crew->world->batches[thread];
    batch->is_endless = false;
    size_t number;
    while (!lp_must_stop(crew) &&
           (control->ranks ? control->ranks->take(&number) : (number = (*next)++) < tasks->count)) {
        tasks->run(tasks->context, batch, number);
        if (!lp_is_sound(batch)) {
            crew->is_endless |= batch->is_endless;
            crew->has_failed = true;
        }
        if (thread == 0 && control->report_progress) {
            const double share = (double)(number + 1) / (double)tasks->count;
            control->report_progress(control->context,
                                     tasks->share_before + (tasks->share_after - tasks->share_before) * share);
        }
    }
}

void lp_run_tasks(lp_crew *crew, const lp_tasks *tasks) {
    const lp_ranks *ranks = crew->control->ranks;
    const lp_world *world = crew->world;
    const lp_deal deal = {tasks->count,   world->settings.threads, tasks->receive,  tasks->context,
                          &crew->logbook, crew->deadline,          &crew->is_halted};
    if (ranks) {
        ranks->begin(&deal);
    }
    atomic_size_t next = 0;
#pragma omp parallel num_threads(world->settings.threads)
    work_through(crew, tasks, &next);
    note_contact(crew, !ranks || ranks->end(crew->has_failed || lp_is_interrupted(crew->control)));
}

bool lp_check_crew(const lp_crew *crew, lp_error *error) {
    if (crew->is_endless) {
        return LP_FAIL(error,
                       "light never dies out here, as in a closed room that reflects all of it, so unlimited bounces "
                       "have no finite answer; give its materials a color below 1, or set render.bounces or --bounces");
    }
    /* Other failures here are for lp_report_faults to explain. */
    return !crew->has_lost_ranks || crew->has_failed || lp_is_interrupted(crew->control) || LP_FAIL_PARTED(error);
}
