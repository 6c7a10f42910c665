/* This process as one rank of a job that a launcher, such as mpirun or srun, has started. Without one it is the first
 * rank of one, and MPI is never initialised. All ranks must make the same calls, but any may fail at any time. */
#pragma once

#include "cluster/wire.h"
#include "render/ranks.h"

/* Also gives ranks that share cores a share of the threads each. Call lp_leave_cluster whether or not this succeeds. */
bool lp_join_cluster(const atomic_bool *interrupt, lp_error *error);

/* The first rank ends the job; the others wait for that. `trouble` is null unless this rank has failed. */
void lp_leave_cluster(const char *trouble);

bool lp_is_first_rank(void);

/* For the engine; null for a process that is alone. */
const lp_ranks *lp_cluster_ranks(void);

/* These fail if the ranks have parted, and `number` then stays as it is. */
bool lp_tell_ranks(void *data, size_t size, lp_error *error);
bool lp_sum_over_ranks(double *number, lp_error *error);
bool lp_least_over_ranks(double *number, lp_error *error);

/* If the ranks parted for a cause that this one's error does not tell, puts that in its place. */
void lp_blame_rank(lp_error *error);
