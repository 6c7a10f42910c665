#include "cal/evaluator.h"

#include <alloca.h>
#include <pthread.h>

enum {
    DEEPEST = 40000, /* nested expressions: a recursion takes about three a call */
    DEEPEST_ON_ANY_STACK = 1000,
    BYTES_PER_LEVEL = 4096,                       /* of stack: ample, even with sanitizers */
    STEPS_PER_THREAD = 5000,                      /* that take about as long as starting one */
    MOST_DOUBTFUL_STEPS = LP_CAL_MOST_STEPS / 50, /* spent on branches that rays may never take */
    ARGUMENTS_PER_LEVEL = 8                       /* that many take about as much stack as an expression */
};

/* An argument is evaluated when it is first used, and only then. */
static const int64_t NOT_YET = -1;

typedef struct argument {
    lp_cal_value value;
    const lp_cal_node *origin; /* as it was written, before any passing on; null if it is missing */
} argument;

typedef struct frame {
    const lp_cal_node *call;
    const struct frame *caller;
    argument *arguments;
    const char *at; /* the nearest place outside the prelude */
} frame;

static lp_cal_value evaluate(lp_cal_evaluator *self, const lp_cal_node *node, const frame *in);

static const char *place_of(const lp_cal_node *node, const frame *in) {
    return node->at ? node->at : in->at;
}

/* The parser makes parameters only in functions, whose frames have arguments. */
static argument *argument_for(const lp_cal_node *parameter, const frame *in) {
    if (!in->arguments) {
        __builtin_unreachable();
    }
    return &in->arguments[parameter->index];
}

static lp_cal_value give_up(lp_cal_evaluator *self) {
    self->has_given_up |= !self->has_stopped;
    self->has_stopped = true;
    return lp_cal_known(0);
}

static lp_cal_value leave_gap(lp_cal_evaluator *self) {
    self->has_gaps = true;
    return lp_cal_known(NAN);
}

static lp_cal_value stop_at(lp_cal_evaluator *self, const char *at) {
    lp_cal_fail_at(self->library, at, self->error);
    self->has_stopped = true;
    return lp_cal_known(0);
}

/* What Radiance stops at. It is no error in a constant that may never be used, or in a branch that no ray may take. */
#define REFUSE(self, at, ...)                                                                                          \
    (!(self)->memos || (self)->has_stopped ? give_up(self)                                                             \
     : (self)->doubts > 0                  ? leave_gap(self)                                                           \
                                           : (lp_set_error((self)->error, __VA_ARGS__), stop_at(self, at)))

static lp_cal_value raise_fault(lp_cal_evaluator *self, lp_cal_operation operation, const char *at) {
    const lp_cal_fault fault = {at, LP_CAL_FACTS[operation].fault};
    if (self->builder) {
        return lp_cal_emit_fault(self->builder, fault);
    }
    if (!self->has_stopped && self->fault_count++ == 0) {
        self->first_fault = fault;
        self->has_stopped = self->stops_at_faults;
    }
    return lp_cal_known(0);
}

static bool is_lost(const lp_cal_evaluator *self, lp_cal_value value) {
    return self->builder && isnan(value.number);
}

lp_cal_value lp_cal_apply(lp_cal_evaluator *self, lp_cal_operation operation, const lp_cal_value operands[3],
                          const char *at) {
    if (self->builder) {
        for (int i = 0; i < 3; i++) {
            if (is_lost(self, operands[i])) {
                return operands[i];
            }
        }
        if (operands[0].instruction || operands[1].instruction || operands[2].instruction) {
            const lp_cal_value value = lp_cal_emit(self->builder, operation, operands, 0, at);
            return lp_cal_is_full(self->builder) ? give_up(self) : value;
        }
    }
    const double result = lp_cal_compute(operation, operands[0].number, operands[1].number, operands[2].number);
    return lp_cal_is_fault(operation, operands[0].number, operands[1].number, result) ? raise_fault(self, operation, at)
                                                                                      : lp_cal_known(result);
}

static lp_cal_memo *memo_of(const lp_cal_evaluator *self, const lp_cal_symbol *symbol) {
    size_t slot = (uintptr_t)symbol * 0x9E3779B97F4A7C15U >> 32 & self->memo_mask;
    while (self->memos[slot].symbol && self->memos[slot].symbol != symbol) {
        slot = (slot + 1) & self->memo_mask;
    }
    self->memos[slot].symbol = symbol;
    return &self->memos[slot];
}

static lp_cal_value refuse_undefined(lp_cal_evaluator *self, const lp_cal_symbol *symbol, const char *at) {
    const bool is_told = self->memos && !self->has_stopped && self->doubts == 0;
    const char *closest = is_told ? lp_cal_closest_name(self->library, symbol) : NULL;
    return closest ? REFUSE(self, at, "\"%s\" is not defined; did you mean \"%s\"?", symbol->name, closest)
                   : REFUSE(self, at, "\"%s\" is not defined", symbol->name);
}

static lp_cal_value read_variable(lp_cal_evaluator *self, const lp_cal_symbol *symbol, const char *at) {
    if (symbol->meaning != LP_CAL_VARIABLE) {
        return symbol->meaning == LP_CAL_UNDEFINED
                   ? refuse_undefined(self, symbol, at)
                   : REFUSE(self, at, "\"%s\" is a function, so it needs arguments", symbol->name);
    }
    if (symbol->body.kind == LP_CAL_NUMBER && (self->memos || symbol->is_constant)) {
        return lp_cal_known(symbol->body.number);
    }
    if (!self->memos) {
        return give_up(self);
    }
    if (symbol->body.kind == LP_CAL_CHANNEL && !self->setting) {
        return REFUSE(self, at, "\"%s\" belongs to a ray, and there is none here; define it", symbol->name);
    }
    lp_cal_memo *memo = memo_of(self, symbol);
    if (!memo->is_done) {
        if (memo->is_begun) {
            return REFUSE(self, at, "\"%s\" is defined in terms of itself", symbol->name);
        }
        memo->is_begun = true;
        memo->value = evaluate(self, &symbol->body, &(frame){.at = at});
        memo->is_done = true;
    }
    return memo->value;
}

static lp_cal_value evaluate_argument(lp_cal_evaluator *self, const lp_cal_node *call, int index, const frame *in) {
    return index < call->child_count ? evaluate(self, &call->children[index], in)
                                     : REFUSE(self, place_of(call, in), "this call needs argument %d, but has %d",
                                              index + 1, call->child_count);
}

static lp_cal_value read_parameter(lp_cal_evaluator *self, const lp_cal_node *parameter, const frame *in) {
    argument *given = argument_for(parameter, in);
    if (given->value.instruction == NOT_YET) {
        given->value = evaluate_argument(self, in->call, parameter->index, in->caller);
    }
    return given->value;
}

/* A choice that depends on the ray: all its branches become code. */
static lp_cal_value emit_branches(lp_cal_evaluator *self, lp_cal_operation operation, lp_cal_value choice,
                                  const lp_cal_node *call, int count, const frame *in) {
    lp_cal_value pair[3] = {choice};
    lp_cal_value *branches = operation == LP_CAL_IF ? pair + 1 : lp_cal_new_choices(self->builder, count);
    self->doubts++;
    for (int i = 0; branches && i < count; i++) {
        branches[i] =
            operation == LP_CAL_ARG ? lp_cal_known(self->setting->reals[i]) : evaluate_argument(self, call, i + 1, in);
    }
    self->doubts--;
    if (!branches || self->has_stopped) {
        return give_up(self);
    }
    return operation == LP_CAL_IF
               ? lp_cal_emit(self->builder, operation, pair, 0, place_of(call, in))
               : lp_cal_emit_choice(self->builder, operation, choice, branches, count, place_of(call, in));
}

/* For if, select and arg. */
static lp_cal_value choose(lp_cal_evaluator *self, lp_cal_operation operation, const lp_cal_node *call,
                           const frame *in) {
    const char *at = place_of(call, in);
    if (operation == LP_CAL_ARG && !self->setting) {
        return REFUSE(self, at, "this reads a primitive's real arguments, and there is none here; define it");
    }
    const lp_cal_value choice = evaluate(self, call->children, in);
    const int count = operation == LP_CAL_IF    ? 2
                      : operation == LP_CAL_ARG ? self->setting->real_count
                                                : call->child_count - 1;
    if (is_lost(self, choice)) {
        self->has_gaps = true;
        return choice;
    }
    if (choice.instruction) {
        return emit_branches(self, operation, choice, call, count, in);
    }
    const int index = operation == LP_CAL_IF ? 2 - (choice.number > 0) : lp_cal_index(choice.number, count);
    if (index == 0) {
        return lp_cal_known(count);
    }
    if (operation == LP_CAL_ARG) {
        return index > 0 ? lp_cal_known(self->setting->reals[index - 1])
                         : REFUSE(self, at, "this needs real argument %g, but the primitive has %d",
                                  round(choice.number), count);
    }
    return index > 0 ? evaluate_argument(self, call, index, in) : raise_fault(self, operation, at);
}

static lp_cal_value call_built_in(lp_cal_evaluator *self, lp_cal_operation operation, const lp_cal_node *call,
                                  const frame *in) {
    lp_cal_value operands[3] = {0};
    if (operation == LP_CAL_MIN || operation == LP_CAL_MAX) {
        operands[0] = evaluate(self, call->children, in);
        for (int i = 1; i < call->child_count && !self->has_stopped; i++) {
            operands[1] = evaluate(self, &call->children[i], in);
            operands[0] = lp_cal_apply(self, operation, operands, place_of(call, in));
        }
        return operands[0];
    }
    for (int i = 0; i < LP_CAL_FACTS[operation].operand_count; i++) {
        operands[i] = evaluate_argument(self, call, i, in);
    }
    return lp_cal_apply(self, operation, operands, place_of(call, in));
}

static lp_cal_value call_function(lp_cal_evaluator *self, const lp_cal_symbol *function, const lp_cal_node *call,
                                  const frame *in) {
    lp_cal_memo *memo = self->doubts > 0 ? memo_of(self, function) : NULL;
    const int outer_doubts = memo ? memo->doubts : 0;
    const bool unrolls = self->doubts > outer_doubts;
    if (unrolls) {
        if (memo->unrollings == self->most_unrollings) {
            return leave_gap(self);
        }
        memo->unrollings++;
        memo->doubts = self->doubts;
    }
    const frame inner = {call, in, alloca((size_t)function->parameter_count * sizeof(argument)), place_of(call, in)};
    for (int i = 0; i < function->parameter_count; i++) {
        const lp_cal_node *given = i < call->child_count ? &call->children[i] : NULL;
        const bool is_passed_on = given && given->kind == LP_CAL_PARAMETER && given->child_count == 0;
        inner.arguments[i] = (argument){{0, NOT_YET}, is_passed_on ? argument_for(given, in)->origin : given};
    }
    self->depth += function->parameter_count / ARGUMENTS_PER_LEVEL;
    const lp_cal_value value = evaluate(self, &function->body, &inner);
    self->depth -= function->parameter_count / ARGUMENTS_PER_LEVEL;
    if (unrolls) {
        memo->unrollings--;
        memo->doubts = outer_doubts;
    }
    return value;
}

static lp_cal_value evaluate_call(lp_cal_evaluator *self, const lp_cal_node *call, const frame *in) {
    const lp_cal_node *name = call->kind == LP_CAL_PARAMETER ? argument_for(call, in)->origin : call;
    if (!name) {
        return REFUSE(self, in->at, "argument %d of this call must be a function, but it is missing", call->index + 1);
    }
    if (call->kind == LP_CAL_PARAMETER && (name->kind != LP_CAL_NAME || name->child_count > 0)) {
        return REFUSE(self, place_of(name, in), "this argument is called, so it must be a function's name");
    }
    const lp_cal_symbol *symbol = name->symbol;
    const lp_cal_operation operation = symbol->operation;
    const int64_t faults_before = self->fault_count;
    lp_cal_value value;
    switch (symbol->meaning) {
    case LP_CAL_FUNCTION:
        return call_function(self, symbol, call, in);
    case LP_CAL_BUILT_IN:
        value = operation >= LP_CAL_IF ? choose(self, operation, call, in) : call_built_in(self, operation, call, in);
        return self->fault_count > faults_before ? lp_cal_known(0) : value;
    case LP_CAL_VARIABLE:
        return REFUSE(self, place_of(name, in), "\"%s\" is a variable, not a function", symbol->name);
    default:
        return refuse_undefined(self, symbol, place_of(name, in));
    }
}

static lp_cal_value evaluate_chain(lp_cal_evaluator *self, const lp_cal_node *chain, const frame *in) {
    const int64_t faults_before = self->fault_count;
    lp_cal_value operands[3] = {evaluate(self, chain->children, in)};
    if (chain->kind == LP_CAL_NEGATION) {
        return lp_cal_apply(self, LP_CAL_NEGATE, operands, NULL);
    }
    for (int i = 1; i < chain->child_count && !self->has_stopped; i++) {
        const lp_cal_node *next = &chain->children[i];
        operands[1] = evaluate(self, next, in);
        operands[0] =
            lp_cal_apply(self, next->joiner, operands, place_of(next->joiner == LP_CAL_POWER ? chain : next, in));
    }
    /* Like a built-in, a power is 0 if an operand had a fault. */
    return chain->children[1].joiner == LP_CAL_POWER && self->fault_count > faults_before ? lp_cal_known(0)
                                                                                          : operands[0];
}

static lp_cal_value dispatch(lp_cal_evaluator *self, const lp_cal_node *node, const frame *in) {
    const char *at = place_of(node, in);
    switch (node->kind) {
    case LP_CAL_NUMBER:
        return lp_cal_known(node->number);
    case LP_CAL_CHANNEL:
        return self->setting && node->index != LP_CAL_NO_CHANNEL ? lp_cal_read_channel(self, node->index, at)
                                                                 : REFUSE(self, at, "this channel has no value here");
    case LP_CAL_NAME:
        return node->child_count > 0 ? evaluate_call(self, node, in) : read_variable(self, node->symbol, at);
    case LP_CAL_PARAMETER:
        return node->child_count > 0 ? evaluate_call(self, node, in) : read_parameter(self, node, in);
    default:
        return evaluate_chain(self, node, in);
    }
}

typedef struct errand {
    lp_cal_evaluator *evaluator;
    const lp_cal_node *node;
    const frame *in;
    lp_cal_value value;
} errand;

static void *run_errand(void *context) {
    errand *job = context;
    job->value = evaluate(job->evaluator, job->node, job->in);
    return NULL;
}

/* The caller's stack may be as small as 2 MB, so a deep recursion goes on in a thread, while the caller waits. */
__attribute__((noinline)) static lp_cal_value evaluate_on_large_stack(lp_cal_evaluator *self, const lp_cal_node *node,
                                                                      const frame *in) {
    errand job = {self, node, in, lp_cal_known(0)};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)DEEPEST * BYTES_PER_LEVEL);
    self->steps_left -= STEPS_PER_THREAD;
    self->doubtful_steps += self->doubts > 0 ? STEPS_PER_THREAD : 0;
    self->has_large_stack = true;
    const bool has_run = pthread_create(&thread, &attributes, run_errand, &job) == 0 && pthread_join(thread, NULL) == 0;
    self->has_large_stack = false;
    pthread_attr_destroy(&attributes);
    return has_run ? job.value : REFUSE(self, place_of(node, in), "out of memory for a deep recursion");
}

static lp_cal_value evaluate(lp_cal_evaluator *self, const lp_cal_node *node, const frame *in) {
    if (self->has_stopped || (self->doubts > 0 && ++self->doubtful_steps > MOST_DOUBTFUL_STEPS)) {
        return give_up(self);
    }
    if (--self->steps_left < 0) {
        return REFUSE(self, place_of(node, in), "one value takes more than %d steps", LP_CAL_MOST_STEPS);
    }
    if (self->depth >= DEEPEST) {
        return REFUSE(self, place_of(node, in),
                      "calls nest too deeply, past %d expressions; does a recursion never end?", DEEPEST);
    }
    if (self->depth >= DEEPEST_ON_ANY_STACK && !self->has_large_stack) {
        return evaluate_on_large_stack(self, node, in);
    }
    self->depth++;
    const lp_cal_value value = dispatch(self, node, in);
    self->depth--;
    return value;
}

lp_cal_value lp_cal_evaluate(lp_cal_evaluator *evaluator, const lp_cal_node *node) {
    return evaluate(evaluator, node, &(frame){.at = node->at});
}

bool lp_cal_fold(lp_cal_library *library, lp_cal_node *node, lp_error *error) {
    /* Arithmetic is always folded, however much recursion has spent. */
    const int64_t allowance = node->child_count + 2;
    lp_cal_evaluator evaluator = {
        .library = library, .error = error, .steps_left = library->folding_steps + allowance, .stops_at_faults = true};
    const double number = lp_cal_evaluate(&evaluator, node).number;
    library->folding_steps = evaluator.steps_left > 0 ? evaluator.steps_left : 0;
    if (evaluator.fault_count > 0) {
        lp_set_error(error, "%s", evaluator.first_fault.cause);
        return lp_cal_fail_at(library, evaluator.first_fault.at, error);
    }
    if (!evaluator.has_stopped) {
        *node = (lp_cal_node){.kind = LP_CAL_NUMBER, .at = node->at, .number = number};
    }
    return true;
}
