#include "cal/code.h"

enum {
    TABLE_SIZE = 2 * LP_CAL_MOST_INSTRUCTIONS,
    MOST_CHOICES = 1 << 20
};

/* Drafts are equal if their keys' bytes are, so a key has no padding. */
typedef struct draft {
    struct draft_key {
        lp_cal_operation operation;
        int detail;
        const lp_cal_value *choices;
        lp_cal_value operands[3];
    } key;
    double fault;
    int row; /* counted from 1, once it is known to be needed */
} draft;

struct lp_cal_builder {
    lp_arena *scratch;
    draft drafts[1 + LP_CAL_MOST_INSTRUCTIONS];
    lp_cal_fault faults[LP_CAL_MOST_INSTRUCTIONS];
    uint16_t table[TABLE_SIZE];
    int draft_count, choice_count;
    uint32_t fault_count;
    bool is_full;
};

lp_cal_builder *lp_cal_new_builder(lp_arena *scratch, lp_error *error) {
    lp_cal_builder *builder = LP_NEW(scratch, lp_cal_builder, 1, error);
    if (builder) {
        builder->scratch = scratch;
    }
    return builder;
}

bool lp_cal_is_full(const lp_cal_builder *builder) {
    return builder->is_full;
}

static lp_cal_value overflow(lp_cal_builder *builder) {
    builder->is_full = true;
    return lp_cal_known(NAN);
}

lp_cal_value lp_cal_emit_fault(lp_cal_builder *builder, lp_cal_fault fault) {
    if (builder->fault_count == LP_CAL_MOST_INSTRUCTIONS) {
        return overflow(builder);
    }
    builder->faults[builder->fault_count++] = fault;
    const uint64_t bits = UINT64_C(0x7FF8) << 48 | builder->fault_count;
    lp_cal_value value = {0};
    memcpy(&value.number, &bits, sizeof bits);
    return value;
}

static lp_cal_value find_or_add(lp_cal_builder *builder, const struct draft_key *key, const char *at) {
    uint64_t words[sizeof *key / sizeof(uint64_t)];
    memcpy(words, key, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < LP_COUNT_OF(words); i++) {
        hash = ((hash ^ hash >> 32) + words[i]) * 0x9E3779B97F4A7C15U;
    }
    size_t slot = (hash >> 51) % TABLE_SIZE;
    for (; builder->table[slot]; slot = (slot + 1) % TABLE_SIZE) {
        if (memcmp((const void *)&builder->drafts[builder->table[slot]].key, words, sizeof words) == 0) {
            return (lp_cal_value){0, builder->table[slot]};
        }
    }
    if (builder->draft_count == LP_CAL_MOST_INSTRUCTIONS) {
        return overflow(builder);
    }
    const char *cause = LP_CAL_FACTS[key->operation].fault;
    const double fault = cause ? lp_cal_emit_fault(builder, (lp_cal_fault){at, cause}).number : NAN;
    builder->table[slot] = (uint16_t)++builder->draft_count;
    builder->drafts[builder->draft_count] = (draft){.key = *key, .fault = fault};
    return (lp_cal_value){0, builder->draft_count};
}

static bool is_exactly(lp_cal_value value, double number) {
    return !value.instruction && value.number == number;
}

/* Only what changes no result and drops no fault: so not 0 * x. */
lp_cal_value lp_cal_emit(lp_cal_builder *builder, lp_cal_operation operation, const lp_cal_value operands[3],
                         int detail, const char *at) {
    const lp_cal_value a = operands[0];
    const lp_cal_value b = operands[1];
    const bool is_sum = operation == LP_CAL_ADD || operation == LP_CAL_SUBTRACT;
    const bool is_product = operation == LP_CAL_MULTIPLY || operation == LP_CAL_DIVIDE || operation == LP_CAL_POWER;
    if ((is_sum && is_exactly(b, 0)) || (is_product && is_exactly(b, 1))) {
        return a;
    }
    if ((operation == LP_CAL_ADD && is_exactly(a, 0)) || (operation == LP_CAL_MULTIPLY && is_exactly(a, 1))) {
        return b;
    }
    struct draft_key key = {operation, detail, NULL, {a, b, operands[2]}};
    const struct draft_key *otherwise = &builder->drafts[operands[2].instruction].key;
    if (operation == LP_CAL_POWER && (is_exactly(b, 2) || is_exactly(b, 0.5))) {
        key = (struct draft_key){.operation = b.number == 2 ? LP_CAL_SQUARE : LP_CAL_SQRT, .operands = {a}};
    } else if (operation == LP_CAL_IF && a.instruction == b.instruction && otherwise->operation == LP_CAL_NEGATE &&
               otherwise->operands[0].instruction == a.instruction) {
        key = (struct draft_key){.operation = LP_CAL_MAGNITUDE, .operands = {a}};
    } else if ((operation == LP_CAL_ADD || operation == LP_CAL_MULTIPLY) && a.instruction < b.instruction) {
        key = (struct draft_key){.operation = operation, .operands = {b, a}};
    }
    return find_or_add(builder, &key, at);
}

lp_cal_value *lp_cal_new_choices(lp_cal_builder *builder, int count) {
    lp_error ignored;
    const bool fits = count <= MOST_CHOICES - builder->choice_count;
    lp_cal_value *choices = fits ? LP_NEW(builder->scratch, lp_cal_value, (size_t)count, &ignored) : NULL;
    builder->choice_count += choices ? count : 0;
    builder->is_full |= !choices;
    return choices;
}

lp_cal_value lp_cal_emit_choice(lp_cal_builder *builder, lp_cal_operation operation, lp_cal_value index,
                                const lp_cal_value *choices, int count, const char *at) {
    return find_or_add(builder, &(struct draft_key){operation, count, choices, {index}}, at);
}

/* Numbers the drafts that the results need, and gives how many there are. */
static int assign_rows(lp_cal_builder *builder, const lp_cal_value results[], int result_count) {
    draft *drafts = builder->drafts;
    for (int i = 0; i < result_count; i++) {
        drafts[results[i].instruction].row = 1;
    }
    for (int i = builder->draft_count; i > 0; i--) {
        const struct draft_key *key = &drafts[i].key;
        for (int j = 0; drafts[i].row && j < 3 + (key->choices ? key->detail : 0); j++) {
            drafts[(j < 3 ? key->operands[j] : key->choices[j - 3]).instruction].row = 1;
        }
    }
    int count = drafts[0].row = 0;
    for (int i = 1; i <= builder->draft_count; i++) {
        drafts[i].row = drafts[i].row ? ++count : 0;
    }
    return count;
}

typedef struct constant_rows {
    double (*rows)[LP_CAL_WIDEST_PACKET];
    uint16_t count;
} constant_rows;

static lp_cal_operand place_operand(const lp_cal_builder *builder, lp_cal_value value, constant_rows *constants) {
    if (value.instruction) {
        return (lp_cal_operand){false, (uint16_t)(builder->drafts[value.instruction].row - 1)};
    }
    for (int lane = 0; lane < LP_CAL_WIDEST_PACKET; lane++) {
        constants->rows[constants->count][lane] = value.number;
    }
    return (lp_cal_operand){true, constants->count++};
}

bool lp_cal_finish_code(lp_cal_builder *builder, const lp_cal_value results[], int result_count, lp_arena *arena,
                        lp_cal_code *code, lp_error *error) {
    const size_t count = (size_t)assign_rows(builder, results, result_count);
    lp_cal_instruction *instructions = LP_NEW(arena, lp_cal_instruction, count, error);
    lp_cal_fault *faults = LP_NEW(arena, lp_cal_fault, builder->fault_count, error);
    lp_cal_value *choices = LP_NEW(arena, lp_cal_value, (size_t)builder->choice_count, error);
    constant_rows constants = {lp_allocate(arena, 2 * count + LP_CAL_MOST_RESULTS, sizeof *constants.rows, error), 0};
    if (!instructions || !faults || !choices || !constants.rows) {
        return false;
    }
    for (const draft *from = builder->drafts + 1; from <= builder->drafts + builder->draft_count; from++) {
        const struct draft_key *key = &from->key;
        if (!from->row) {
            continue;
        }
        lp_cal_instruction *to = &instructions[from->row - 1];
        *to = (lp_cal_instruction){key->operation, .fault = from->fault, .detail = key->detail, .choices = choices};
        for (int i = 0; i < LP_CAL_FACTS[key->operation].operand_count; i++) {
            to->operands[i] = place_operand(builder, key->operands[i], &constants);
        }
        for (int i = 0; key->choices && i < key->detail; i++) {
            *choices++ = (lp_cal_value){key->choices[i].number, builder->drafts[key->choices[i].instruction].row};
        }
    }
    memcpy(faults, builder->faults, builder->fault_count * sizeof *faults);
    *code = (lp_cal_code){instructions, (int)count, (const void *)constants.rows, faults, builder->fault_count, {{0}}};
    for (int i = 0; i < result_count; i++) {
        code->results[i] = place_operand(builder, results[i], &constants);
    }
    return true;
}
