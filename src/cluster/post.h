/* Letters between the first rank and each later one, and the meetings that keep them in step.
 *
 * No rank ever waits for just the letter that it expects. A later rank may leave at any time, and the first may end the
 * job at any time. They have then parted: every wait ends, and each goes on alone to lp_leave_cluster. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "cluster/wire.h"

typedef enum lp_letter_kind {
    /* To the first rank. */
    LP_LETTER_READY, /* for a meeting, with a number */
    LP_LETTER_LEAVING,
    LP_LETTER_REQUEST,
    LP_LETTER_RESULTS,
    LP_LETTER_MISHAPS,
    /* From it. */
    LP_LETTER_GO, /* from a meeting, with the numbers' summary */
    LP_LETTER_END,
    LP_LETTER_TASKS,
    LP_LETTER_HALT
} lp_letter_kind;

typedef struct lp_summary {
    double least, sum;
} lp_summary;

typedef struct lp_post {
    const lp_wire *wire;
    int rank, rank_count;
    const atomic_bool *interrupt;
    atomic_bool has_parted;
    bool has_ended;              /* a later rank has been told so */
    int ready_count, left_count; /* of later ranks; at the first */
    lp_summary summary;          /* of the meeting so far */
    lp_error trouble;            /* at the first: why a later rank left, or "" */
} lp_post;

/* There is one, as there is one MPI. */
extern lp_post lp_the_post;

/* MPI's own waits spin, on a core that a thread could trace with. Each of a series of naps is longer. */
void lp_nap(int *naps_so_far);

void lp_send(int rank, lp_letter_kind kind, const void *data, size_t size);

/* The next letter, or null. It has been acted on if it is about a meeting or parting, and lasts until the next call. */
const lp_letter *lp_collect(void);

/* Notices an interrupt. */
bool lp_is_together(void);

/* Waits for every rank, and sums up their numbers. False if they have parted. */
bool lp_meet(double number, lp_summary *summary);

/* `trouble` is null unless this rank has failed. */
void lp_part(const char *trouble);
