/* Messages between ranks. Those from one rank to another arrive in order. One thread at a time may use the wire. */
#pragma once

#include <sched.h>
#include <stddef.h>

#include "base/error.h"

enum {
    LP_LONGEST_LETTER = 1 << 18 /* bytes */
};

typedef struct lp_letter {
    int sender, kind;
    size_t size;
    _Alignas(double) char data[LP_LONGEST_LETTER];
} lp_letter;

typedef struct lp_wire {
    /* Fails if the library cannot be used from a second thread. */
    bool (*open)(int *rank, int *rank_count);
    /* How many ranks on this machine have cores that start where these do. All ranks call it together. */
    int (*count_sharers)(const cpu_set_t *cores);
    /* The data must stay as it is until `is_sent`. */
    void (*start_sending)(int rank, int kind, const void *data, size_t size);
    bool (*is_sent)(void);
    /* False if nothing has come. */
    bool (*receive)(lp_letter *letter);
    /* From the first rank. All call it together. */
    void (*broadcast)(void *data, size_t size);
    void (*close)(void);
} lp_wire;

/* MPI is in a module of its own, since merely linking it would slow every start. This is whether that is there. */
bool lp_has_mpi(void);

/* Null on failure. */
const lp_wire *lp_load_wire(lp_error *error);
