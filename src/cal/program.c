/* Compiles requests, and runs them on one ray. */
#include "cal/program.h"

#include <stdlib.h>

/* Tried in turn, until the code is small enough. Rays that recurse further are evaluated one by one. */
static const int UNROLLINGS[] = {24, 8, 3};

/* What the results might reach, whichever branches they take. */
typedef struct survey {
    const lp_cal_program *program;
    lp_cal_symbol *waiting;
    size_t symbol_count;
    uint32_t inputs;
} survey;

static void survey_node(survey *found, const lp_cal_node *node) {
    if (node->kind == LP_CAL_CHANNEL) {
        found->inputs |= lp_cal_channel_inputs(node->index);
    } else if (node->kind == LP_CAL_NAME && node->symbol->visit != found->program) {
        node->symbol->visit = found->program;
        node->symbol->next_to_visit = found->waiting;
        found->waiting = node->symbol;
        found->symbol_count++;
    }
    for (int i = 0; i < node->child_count; i++) {
        survey_node(found, &node->children[i]);
    }
}

static void survey_program(lp_cal_program *program) {
    survey found = {.program = program};
    for (int i = 0; i < program->result_count; i++) {
        survey_node(&found, &program->results[i]);
    }
    while (found.waiting) {
        const lp_cal_symbol *symbol = found.waiting;
        found.waiting = symbol->next_to_visit;
        survey_node(&found, &symbol->body);
    }
    program->inputs = found.inputs;
    for (program->memo_count = 1; 2 * program->memo_count <= 3 * found.symbol_count;) {
        program->memo_count *= 2;
    }
}

/* The evaluator needs only what sets this use apart. False if it stopped. */
static bool evaluate_results(const lp_cal_program *program, lp_cal_evaluator *evaluator, lp_cal_value values[]) {
    evaluator->library = program->library;
    evaluator->steps_left = LP_CAL_MOST_STEPS;
    evaluator->memo_mask = program->memo_count - 1;
    if (!(evaluator->memos = calloc(program->memo_count, sizeof *evaluator->memos))) {
        return LP_FAIL(evaluator->error, "out of memory");
    }
    for (int i = 0; i < program->result_count; i++) {
        values[i] = lp_cal_evaluate(evaluator, &program->results[i]);
    }
    free(evaluator->memos);
    return !evaluator->has_stopped;
}

/* An `unrollings` of 0 makes code that leaves every ray to the evaluator. */
static bool write_code(lp_cal_program *program, int unrollings, bool *is_written, lp_error *error) {
    lp_arena scratch = {0};
    lp_cal_evaluator evaluator = {.error = error,
                                  .setting = &program->setting,
                                  .builder = lp_cal_new_builder(&scratch, error),
                                  .most_unrollings = unrollings};
    lp_cal_value values[LP_CAL_MOST_RESULTS] = {{NAN, 0}, {NAN, 0}, {NAN, 0}};
    bool is_sound = evaluator.builder &&
                    (unrollings == 0 || evaluate_results(program, &evaluator, values) || evaluator.has_given_up);
    *is_written = is_sound && !evaluator.has_given_up && !lp_cal_is_full(evaluator.builder);
    if (*is_written) {
        program->inputs = unrollings == 0 || evaluator.has_gaps ? program->inputs : evaluator.inputs_read;
        is_sound = lp_cal_finish_code(evaluator.builder, values, program->result_count, program->library->arena,
                                      &program->code, error);
    }
    lp_release_arena(&scratch);
    return is_sound;
}

/* Turns a function's name into a call of it, with the light's direction and size. */
static bool call_with_light(lp_cal_library *library, lp_cal_node *node, lp_error *error) {
    static const lp_cal_node ARGUMENTS[] = {{.kind = LP_CAL_CHANNEL, .index = LP_CAL_LIGHT_CHANNELS},
                                            {.kind = LP_CAL_CHANNEL, .index = LP_CAL_LIGHT_CHANNELS + 1},
                                            {.kind = LP_CAL_CHANNEL, .index = LP_CAL_LIGHT_CHANNELS + 2},
                                            {.kind = LP_CAL_CHANNEL, .index = LP_CAL_LIGHT_CHANNELS + 3}};
    if (node->kind == LP_CAL_NAME && node->child_count == 0) {
        node->children = ARGUMENTS;
        node->child_count = LP_COUNT_OF(ARGUMENTS);
        return true;
    }
    return (node->kind == LP_CAL_NUMBER && node->number == 0) ||
           LP_FAIL(error, "this must be the name of a function of the light's direction") ||
           lp_cal_fail_at(library, node->at, error);
}

static lp_cal_program *parse_request(const lp_cal_scope *scope, const lp_cal_request *request, lp_error *error) {
    lp_cal_library *library = scope->library;
    lp_cal_program *program = LP_NEW(library->arena, lp_cal_program, 1, error);
    double *reals = LP_NEW(library->arena, double, request->real_count, error);
    if (!program || !reals) {
        return NULL;
    }
    program->library = library;
    program->setting = lp_cal_place_function(request->placement ? request->placement : &LP_IDENTITY);
    program->setting.reals = reals;
    program->setting.real_count = (int)request->real_count;
    for (size_t i = 0; i < request->real_count; i++) {
        reals[i] = request->reals[i];
    }
    for (int i = 0; i < LP_CAL_MOST_RESULTS && request->texts[i]; i++) {
        const lp_span text = {request->texts[i], strchr(request->texts[i], 0)};
        const lp_cal_source *source = lp_cal_add_source(library, request->place, text, true, error);
        lp_cal_node *result = &program->results[program->result_count++];
        if (!source || !lp_cal_parse_expression(scope, source->text, result, error) ||
            (request->are_brdfs && !call_with_light(library, result, error))) {
            return NULL;
        }
    }
    survey_program(program);
    return program;
}

const lp_cal_program *lp_cal_compile(lp_cal_scope *scope, const lp_cal_request *request, lp_error *error) {
    lp_cal_program *program = parse_request(scope, request, error);
    bool is_written = false;
    for (size_t i = 0; program && !is_written; i++) {
        if (!write_code(program, i < LP_COUNT_OF(UNROLLINGS) ? UNROLLINGS[i] : 0, &is_written, error)) {
            return NULL;
        }
    }
    return program;
}

uint32_t lp_cal_inputs(const lp_cal_program *program) {
    return program->inputs;
}

bool lp_cal_run(const lp_cal_program *program, const double inputs[LP_CAL_INPUT_COUNT], double results[]) {
    lp_error error;
    lp_cal_evaluator evaluator = {
        .error = &error, .setting = &program->setting, .inputs = inputs, .stops_at_faults = true};
    lp_cal_value values[LP_CAL_MOST_RESULTS] = {0};
    bool is_sound = !program->library->has_stopped;
    if (is_sound && !(is_sound = evaluate_results(program, &evaluator, values))) {
        if (evaluator.fault_count > 0) {
            lp_cal_count_fault(program->library, evaluator.first_fault, 1);
        } else {
            lp_cal_stop(program->library, &error);
        }
    }
    for (int i = 0; is_sound && i < program->result_count; i++) {
        if (!(is_sound = fabs(values[i].number) <= FLT_MAX)) {
            lp_cal_count_fault(program->library, (lp_cal_fault){program->results[i].at, "a result beyond 3e38"}, 1);
        }
    }
    for (int i = 0; i < program->result_count; i++) {
        results[i] = is_sound ? values[i].number : 0;
    }
    return is_sound;
}

static bool read_text(lp_cal_scope *scope, const lp_cal_text *text, lp_error *error) {
    if (text->is_path) {
        const char *path = lp_cal_find_file(scope->library->arena, text->text, "", error);
        return path && lp_cal_read_file(scope, path, error);
    }
    const lp_span span = {text->text, strchr(text->text, 0)};
    const lp_cal_source *source = lp_cal_add_source(scope->library, "definitions", span, true, error);
    return source && lp_cal_parse_definitions(scope->library, scope, source->text, error);
}

bool lp_cal_calculate(lp_arena *arena, const lp_cal_text texts[], size_t count, const char *expression, double *value,
                      lp_error *error) {
    lp_cal_library *library = lp_cal_new_library(arena, error);
    if (!library) {
        return false;
    }
    lp_cal_scope *scope = &library->bare_scope;
    scope->is_calculator = true;
    for (size_t i = 0; i < count; i++) {
        if (!read_text(scope, &texts[i], error)) {
            return false;
        }
    }
    const lp_cal_program *program =
        parse_request(scope, &(lp_cal_request){.texts = {expression}, .place = "expression"}, error);
    lp_cal_evaluator evaluator = {.error = error};
    lp_cal_value values[LP_CAL_MOST_RESULTS] = {0};
    if (!program || !evaluate_results(program, &evaluator, values)) {
        return false;
    }
    if (evaluator.fault_count > 0) {
        lp_cal_warn_at(library, evaluator.first_fault.at, error, "%s; as in Radiance, it counts as 0",
                       evaluator.first_fault.cause);
    }
    *value = values[0].number;
    return true;
}
