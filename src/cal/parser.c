/* Recursive descent. As in Radiance, names are bound and constants are folded while the text is read, so the order of
 * definitions can matter. */
#include <stdlib.h>
#include <string.h>

#include "cal/evaluator.h"
#include "cal/scanner.h"

enum {
    MOST_PARAMETERS = 128,
    DEEPEST_NESTING = 1000
};

typedef struct parser {
    lp_cal_library *library;
    const lp_cal_scope *scope; /* null in the prelude */
    lp_error *error;
    lp_cal_token token;
    lp_span parameters[MOST_PARAMETERS];
    int parameter_count;
    int nesting;
    bool has_warned_of_sign, has_warned_of_repeat; /* once for a text is enough */
    lp_cal_node *stack; /* each rule pushes one node, and a parent takes the place of its children */
    int height, capacity;
} parser;

static bool parse_sum(parser *in);

static bool fail_here(const parser *in) {
    return lp_cal_fail_at(in->library, in->token.text.start, in->error);
}

static bool advance(parser *in) {
    return lp_cal_scan(&in->token, in->error) || fail_here(in);
}

static bool require(const parser *in, int kind, const char *what) {
    return in->token.kind == kind || lp_cal_fail_expected(&in->token, what, in->error) || fail_here(in);
}

static bool expect(parser *in, int kind, const char *what) {
    return require(in, kind, what) && advance(in);
}

static lp_cal_node node_here(const parser *in, lp_cal_node_kind kind) {
    return (lp_cal_node){.kind = (uint8_t)kind, .at = in->scope ? in->token.text.start : NULL};
}

static bool push(parser *in, lp_cal_node node) {
    if (in->height == in->capacity) {
        in->capacity = 2 * in->capacity + 64;
        lp_cal_node *larger = realloc(in->stack, (size_t)in->capacity * sizeof node);
        if (!larger) {
            return LP_FAIL(in->error, "out of memory");
        }
        in->stack = larger;
    }
    in->stack[in->height++] = node;
    return true;
}

static bool is_exactly(const lp_cal_node *node, double number) {
    return node->kind == LP_CAL_NUMBER && node->number == number;
}

/* Replaces the nodes from `first` up with their parent, or with its value if that is already certain. */
static bool adopt(parser *in, int first, lp_cal_node parent) {
    parent.child_count = in->height - first;
    parent.children = parent.child_count > 0 ? in->stack + first : NULL;
    bool is_constant = parent.kind == LP_CAL_NAME ? parent.symbol->is_constant : parent.kind != LP_CAL_PARAMETER;
    for (int i = first; i < in->height; i++) {
        is_constant &= in->stack[i].kind == LP_CAL_NUMBER;
    }
    if (is_constant && !lp_cal_fold(in->library, &parent, in->error)) {
        return false;
    }
    if (parent.child_count > 0) {
        lp_cal_node *children = LP_NEW(in->library->arena, lp_cal_node, (size_t)parent.child_count, in->error);
        if (!children) {
            return false;
        }
        parent.children = memcpy(children, parent.children, (size_t)parent.child_count * sizeof parent);
    }
    in->height = first;
    return push(in, parent);
}

static lp_span name_here(const parser *in) {
    const lp_span name = in->token.text;
    return (lp_span){name.start,
                     name.end - name.start > LP_CAL_LONGEST_NAME ? name.start + LP_CAL_LONGEST_NAME : name.end};
}

/* A leading backquote asks for the file's own name, and a trailing one for the global. */
static lp_cal_symbol *bind(const parser *in, lp_span name, bool is_definition) {
    const bool is_local = *name.start == '`';
    name.start += is_local;
    const bool is_global = !is_local && name.end[-1] == '`';
    lp_cal_symbol *global = lp_cal_find_symbol(in->library, NULL, (lp_span){name.start, name.end - is_global});
    if (global && global->is_from_ray && in->scope && in->scope->is_calculator) {
        return global;
    }
    lp_cal_symbol *local = lp_cal_find_symbol(in->library, in->scope, name);
    if (local || (global && !is_local && !is_definition)) {
        return local ? local : global;
    }
    /* What a file defines as global stays its own, so that the order of a scene's files cannot matter. */
    name.end -= is_global && !global;
    return lp_cal_find_or_add_symbol(in->library, in->scope, name, in->error);
}

static bool parse_name(parser *in) {
    const lp_span name = name_here(in);
    const ptrdiff_t length = name.end - name.start;
    lp_cal_node node = node_here(in, LP_CAL_NAME);
    for (int i = in->parameter_count - 1; i >= 0; i--) {
        const lp_span parameter = in->parameters[i];
        if (parameter.end - parameter.start == length && memcmp(parameter.start, name.start, (size_t)length) == 0) {
            node.kind = LP_CAL_PARAMETER;
            node.index = i;
        }
    }
    if ((node.kind == LP_CAL_NAME && !(node.symbol = bind(in, name, false))) || !advance(in)) {
        return false;
    }
    const int first = in->height;
    if (in->token.kind == '(') {
        do {
            if (!advance(in) || !parse_sum(in)) {
                return false;
            }
        } while (in->token.kind == ',');
        if (!expect(in, ')', "\",\" or \")\"")) {
            return false;
        }
    }
    return adopt(in, first, node);
}

static bool parse_channel(parser *in) {
    lp_cal_node node = node_here(in, LP_CAL_CHANNEL);
    if (!advance(in) || !require(in, LP_CAL_NUMBER_TOKEN, "a channel's number")) {
        return false;
    }
    const int last = in->scope ? LP_CAL_LAST_PUBLIC_CHANNEL : LP_CAL_CHANNEL_COUNT - 1;
    node.index = in->token.number <= last ? (int)in->token.number : LP_CAL_NO_CHANNEL;
    return push(in, node) && advance(in);
}

static bool parse_primary(parser *in) {
    lp_cal_node number = node_here(in, LP_CAL_NUMBER);
    switch (in->token.kind) {
    case '(':
        return advance(in) && parse_sum(in) && expect(in, ')', "\")\"");
    case '$':
        return parse_channel(in);
    case LP_CAL_NAME_TOKEN:
        return parse_name(in);
    default:
        number.number = in->token.number;
        return expect(in, LP_CAL_NUMBER_TOKEN, "a number, a name or \"(\"") && push(in, number);
    }
}

/* One sign, which binds tighter than a power. */
static bool parse_signed(parser *in) {
    const lp_cal_node negation = node_here(in, LP_CAL_NEGATION);
    const int sign = in->token.kind;
    if (((sign == '-' || sign == '+') && !advance(in)) || !parse_primary(in)) {
        return false;
    }
    if (sign == '-' && in->token.kind == '^' && !in->has_warned_of_sign) {
        lp_cal_warn_at(in->library, negation.at, in->error,
                       "in cal, -a^b means (-a)^b; add parentheses to say which is meant");
        in->has_warned_of_sign = true;
    }
    return sign != '-' || adopt(in, in->height - 1, negation);
}

/* Joins the newest node to the chain that starts at `first`. Radiance's short cuts never look at the other operand. */
static bool join(parser *in, int first, lp_cal_operation joiner, lp_cal_node chain) {
    lp_cal_node *left = &in->stack[first];
    lp_cal_node *right = &in->stack[in->height - 1];
    right->joiner = (uint8_t)joiner;
    if (right == left + 1 && left->kind == LP_CAL_NUMBER && right->kind == LP_CAL_NUMBER) {
        return adopt(in, first, chain);
    }
    if (joiner == LP_CAL_DIVIDE && is_exactly(right, 0)) {
        return LP_FAIL(in->error, "division by zero") || lp_cal_fail_at(in->library, right->at, in->error);
    }
    const bool is_zero = joiner != LP_CAL_ADD && joiner != LP_CAL_SUBTRACT && right == left + 1 && is_exactly(left, 0);
    if (is_zero || (is_exactly(right, 0) && (joiner == LP_CAL_MULTIPLY || joiner == LP_CAL_POWER))) {
        *left = (lp_cal_node){.kind = LP_CAL_NUMBER, .at = left->at, .number = !is_zero && joiner == LP_CAL_POWER};
        in->height = first + 1;
    }
    return true;
}

static bool parse_chain(parser *in, bool (*parse_operand)(parser *), bool (*parse_next)(parser *), const char *signs,
                        const lp_cal_operation joiners[]) {
    const int first = in->height;
    const lp_cal_node chain = node_here(in, LP_CAL_CHAIN);
    if (!parse_operand(in)) {
        return false;
    }
    while (in->token.kind != LP_CAL_END_TOKEN && (in->token.kind == signs[0] || in->token.kind == signs[1])) {
        const lp_cal_operation joiner = joiners[in->token.kind == signs[1]];
        if (!advance(in) || !parse_next(in) || !join(in, first, joiner, chain)) {
            return false;
        }
    }
    return in->height == first + 1 || adopt(in, first, chain);
}

/* Every way of nesting passes through here. */
static bool parse_power(parser *in) {
    if (in->nesting++ > DEEPEST_NESTING) {
        return LP_FAIL(in->error, "this is nested more than %d deep", DEEPEST_NESTING) || fail_here(in);
    }
    const bool is_parsed = parse_chain(in, parse_signed, parse_power, "^", (lp_cal_operation[]){LP_CAL_POWER});
    in->nesting--;
    return is_parsed;
}

static bool parse_product(parser *in) {
    static const lp_cal_operation JOINERS[] = {LP_CAL_MULTIPLY, LP_CAL_DIVIDE};
    return parse_chain(in, parse_power, parse_power, "*/", JOINERS);
}

static bool parse_sum(parser *in) {
    static const lp_cal_operation JOINERS[] = {LP_CAL_ADD, LP_CAL_SUBTRACT};
    return parse_chain(in, parse_product, parse_product, "+-", JOINERS);
}

static bool parse_parameters(parser *in) {
    do {
        if (!advance(in) || !require(in, LP_CAL_NAME_TOKEN, "a parameter's name")) {
            return false;
        }
        const lp_span name = name_here(in);
        if (memchr(name.start, '`', (size_t)(name.end - name.start))) {
            return LP_FAIL(in->error, "a parameter's name cannot hold a backquote") || fail_here(in);
        }
        if (in->parameter_count == MOST_PARAMETERS) {
            return LP_FAIL(in->error, "a function has at most %d parameters", MOST_PARAMETERS) || fail_here(in);
        }
        in->parameters[in->parameter_count++] = name;
        if (!advance(in)) {
            return false;
        }
    } while (in->token.kind == ',');
    return expect(in, ')', "\",\" or \")\"");
}

static bool parse_definition(parser *in) {
    if (in->token.kind == '$') {
        return LP_FAIL(in->error, "only rcalc has output channels to assign to") || fail_here(in);
    }
    const lp_span name = name_here(in);
    in->parameter_count = 0;
    if (!expect(in, LP_CAL_NAME_TOKEN, "a name to define") || (in->token.kind == '(' && !parse_parameters(in))) {
        return false;
    }
    const bool is_constant = in->token.kind == ':';
    if (!expect(in, is_constant ? ':' : '=', "\"=\" or \":\"") || !parse_sum(in) ||
        (in->token.kind != LP_CAL_END_TOKEN && !require(in, ';', "an operator or \";\""))) {
        return false;
    }
    lp_cal_symbol *symbol = bind(in, name, true);
    if (!symbol) {
        return false;
    }
    if (symbol->meaning != LP_CAL_UNDEFINED && in->scope && !in->scope->is_calculator && !in->has_warned_of_repeat) {
        lp_cal_warn_at(in->library, name.start, in->error, "\"%s\" is defined again, and the last definition counts",
                       symbol->name);
        in->has_warned_of_repeat = true;
    }
    const lp_cal_node *body = &in->stack[--in->height];
    symbol->meaning = in->parameter_count > 0 ? LP_CAL_FUNCTION : LP_CAL_VARIABLE;
    symbol->parameter_count = in->parameter_count;
    symbol->is_constant = is_constant;
    symbol->is_from_ray |=
        !in->scope && (body->kind == LP_CAL_CHANNEL || (body->kind == LP_CAL_NAME && body->symbol->is_from_ray));
    symbol->body = *body;
    return true;
}

bool lp_cal_parse_definitions(lp_cal_library *library, const lp_cal_scope *scope, lp_span text, lp_error *error) {
    parser in = {.library = library, .scope = scope, .error = error, .token.text.end = text.start};
    bool is_parsed = advance(&in);
    while (is_parsed && in.token.kind != LP_CAL_END_TOKEN) {
        is_parsed = in.token.kind == ';' ? advance(&in) : parse_definition(&in);
    }
    free(in.stack);
    return is_parsed;
}

bool lp_cal_parse_expression(const lp_cal_scope *scope, lp_span text, lp_cal_node *node, lp_error *error) {
    parser in = {.library = scope->library, .scope = scope, .error = error, .token.text.end = text.start};
    const bool is_parsed = advance(&in) && parse_sum(&in) && require(&in, LP_CAL_END_TOKEN, "an operator");
    if (is_parsed) {
        *node = in.stack[0];
    }
    free(in.stack);
    return is_parsed;
}
