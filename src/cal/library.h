/* What has been read: syntax trees, the names that bind them, and the texts that they came from. */
#pragma once

#include <stdatomic.h>

#include "base/text.h"
#include "cal/faults.h"
#include "cal/operation.h"

enum {
    LP_CAL_LONGEST_NAME = 127 /* the rest of a name is ignored */
};

/* The numbers that `$` takes, which are Radiance's up to LP_CAL_LAST_PUBLIC_CHANNEL. */
typedef enum lp_cal_channel {
    LP_CAL_NO_CHANNEL = 0,
    LP_CAL_LAST_PUBLIC_CHANNEL = 27,
    LP_CAL_LIGHT_CHANNELS = 35, /* four of them */
    LP_CAL_CHANNEL_COUNT = 39
} lp_cal_channel;

typedef enum lp_cal_node_kind {
    LP_CAL_NUMBER,
    LP_CAL_CHANNEL,
    LP_CAL_NAME,      /* with children, a call */
    LP_CAL_PARAMETER, /* the same */
    LP_CAL_NEGATION,
    LP_CAL_CHAIN /* each child is joined to those before it, so that a long sum is not a deep tree */
} lp_cal_node_kind;

typedef struct lp_cal_node {
    uint8_t kind;
    uint8_t joiner; /* an lp_cal_operation, in a chain */
    int child_count;
    const struct lp_cal_node *children;
    const char *at; /* in a source's text; null in the prelude, whose faults are laid at its caller's door */
    union {
        double number;
        int index; /* of a channel or a parameter */
        struct lp_cal_symbol *symbol;
    };
} lp_cal_node;

typedef enum lp_cal_meaning {
    LP_CAL_UNDEFINED,
    LP_CAL_VARIABLE,
    LP_CAL_FUNCTION,
    LP_CAL_BUILT_IN
} lp_cal_meaning;

/* A name in a scope, with its latest definition. */
typedef struct lp_cal_symbol {
    const lp_cal_scope *scope; /* null for a global */
    lp_cal_meaning meaning;
    lp_cal_operation operation; /* of a built-in */
    lp_cal_node body;
    int parameter_count;
    bool is_constant;  /* defined with a colon */
    bool is_from_ray;  /* a global that the calculator lets its user define */
    const void *visit; /* the last program to reach it */
    struct lp_cal_symbol *next_in_bucket, *next_to_visit;
    char name[];
} lp_cal_symbol;

typedef struct lp_cal_source {
    const char *name;
    lp_span text;
    bool is_expression; /* it is quoted in messages, as its lines and columns are not those of a file */
    const struct lp_cal_source *previous;
} lp_cal_source;

typedef struct lp_cal_fault {
    const char *at;
    const char *cause;
} lp_cal_fault;

struct lp_cal_scope {
    lp_cal_library *library;
    const char *path;
    bool is_calculator; /* there are no rays */
    lp_cal_scope *previous;
};

struct lp_cal_library {
    lp_arena *arena;
    lp_cal_symbol **buckets;
    const lp_cal_source *sources;
    lp_cal_scope *scopes;
    lp_cal_scope bare_scope;
    int64_t folding_steps; /* left */

    /* Written by running programs. */
    struct lp_cal_tally {
        const char *_Atomic at;
        const char *_Atomic cause;
        _Atomic uint64_t count;
    } tallies[LP_CAL_FAULT_SLOTS];
    atomic_bool has_stopped;
    lp_error stop;
};

extern const char LP_CAL_PRELUDE[];

/* library.c */

/* Null if it is not there. A null scope is the global one. */
lp_cal_symbol *lp_cal_find_symbol(const lp_cal_library *library, const lp_cal_scope *scope, lp_span name);
lp_cal_symbol *lp_cal_find_or_add_symbol(lp_cal_library *library, const lp_cal_scope *scope, lp_span name,
                                         lp_error *error);

/* The defined name that an undefined one is likely a misspelling of, or null. */
const char *lp_cal_closest_name(const lp_cal_library *library, const lp_cal_symbol *symbol);

/* Keeps a copy of the name and of the text, which it ends with a 0. */
const lp_cal_source *lp_cal_add_source(lp_cal_library *library, const char *name, lp_span text, bool is_expression,
                                       lp_error *error);
bool lp_cal_read_file(lp_cal_scope *scope, const char *path, lp_error *error);

/* parser.c */

/* The text is a source's or, with no scope, the prelude. */
bool lp_cal_parse_definitions(lp_cal_library *library, const lp_cal_scope *scope, lp_span text, lp_error *error);
bool lp_cal_parse_expression(const lp_cal_scope *scope, lp_span text, lp_cal_node *node, lp_error *error);

/* faults.c */

/* Puts the file, line and column of `at` before the error's message, and gives false. */
bool lp_cal_fail_at(const lp_cal_library *library, const char *at, lp_error *error);
LP_PRINTF(4)
void lp_cal_warn_at(const lp_cal_library *library, const char *at, lp_error *error, const char *format, ...);

/* These two are for any thread. */
void lp_cal_count_fault(lp_cal_library *library, lp_cal_fault fault, uint64_t count);
void lp_cal_stop(lp_cal_library *library, const lp_error *cause);
