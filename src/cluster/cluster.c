#include "cluster/cluster.h"

#include <omp.h>
#include <stdlib.h>

#include "cluster/courier.h"
#include "cluster/post.h"

static lp_post *const post = &lp_the_post;

static long read_variable(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

/* Open MPI's launcher, MPICH's and Intel's, then Slurm's. A batch script has SLURM_NTASKS too, but is no rank. */
static long count_launched(void) {
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < LP_COUNT_OF(NAMES) && !read_variable("LIGHTPROOF_ALONE"); i++) {
        if (read_variable(NAMES[i]) > 0) {
            return read_variable(NAMES[i]);
        }
    }
    return 1;
}

static void share_cores(void) {
    cpu_set_t cores = {0};
    sched_getaffinity(0, sizeof cores, &cores);
    const int sharers = post->wire->count_sharers(&cores);
    if (!getenv("OMP_NUM_THREADS")) {
        omp_set_num_threads((omp_get_num_procs() + sharers - 1) / sharers);
    }
}

#define FAIL_LAUNCH(error, count, cause)                                                                               \
    LP_FAIL(error, "%ld copies were launched, but " cause ". To give each its own job, set LIGHTPROOF_ALONE=1", count)

bool lp_join_cluster(const atomic_bool *interrupt, lp_error *error) {
    const long launched = count_launched();
    post->interrupt = interrupt;
    if (launched == 1) {
        return true;
    }
    if (!lp_has_mpi()) {
        return FAIL_LAUNCH(error, launched,
                           "this build has no MPI (" LP_MODULE_NAME
                           "), so each would do all of the work; launch one, or build with MPI");
    }
    if (!(post->wire = lp_load_wire(error))) {
        return false;
    }
    const bool takes_threads = post->wire->open(&post->rank, &post->rank_count);
    share_cores();
    if (post->rank_count == 1) {
        return FAIL_LAUNCH(error, launched,
                           "MPI does not connect them; use the launcher of the MPI that lightproof was built with, "
                           "or srun --mpi=pmix");
    }
    return takes_threads || LP_FAIL(error, "this MPI cannot be used with threads; build with one that can");
}

void lp_leave_cluster(const char *trouble) {
    if (post->wire) {
        lp_part(trouble);
        post->wire->close();
    }
}

bool lp_is_first_rank(void) {
    return post->rank == 0;
}

static bool tell(void *data, size_t size) {
    const bool is_together = lp_meet(0, &(lp_summary){0});
    if (is_together && post->rank_count > 1) {
        post->wire->broadcast(data, size);
    }
    return is_together;
}

const lp_ranks *lp_cluster_ranks(void) {
    static lp_ranks ranks;
    ranks =
        (lp_ranks){post->rank_count, post->rank == 0, tell, lp_begin_deal, lp_take_task, lp_give_result, lp_end_deal};
    return ranks.count > 1 ? &ranks : NULL;
}

bool lp_tell_ranks(void *data, size_t size, lp_error *error) {
    return tell(data, size) || LP_FAIL_PARTED(error);
}

bool lp_sum_over_ranks(double *number, lp_error *error) {
    lp_summary summary;
    const bool is_together = lp_meet(*number, &summary);
    *number = summary.sum;
    return is_together || LP_FAIL_PARTED(error);
}

bool lp_least_over_ranks(double *number, lp_error *error) {
    lp_summary summary;
    const bool is_together = lp_meet(*number, &summary);
    *number = summary.least;
    return is_together || LP_FAIL_PARTED(error);
}

void lp_blame_rank(lp_error *error) {
    if (post->trouble.message[0]) {
        lp_set_error(error, "%s", post->trouble.message);
    }
}
