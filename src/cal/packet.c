/* Runs straight-line code. Each instruction is one loop over the lanes, which the compiler turns into a few vector
 * instructions. */
#include "cal/packet.h"

#include "cal/program.h"

/* The C library has these for vectors too, but declares them only under -ffast-math, which would lose the NaNs. */
#if defined(__x86_64__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235 && !defined(__clang__)
#define FOR_VECTORS __attribute__((simd("notinbranch"), const))
FOR_VECTORS double sin(double), cos(double), tan(double), asin(double), acos(double), atan(double), exp(double),
    log(double), log10(double), erf(double), erfc(double), pow(double, double), atan2(double, double);
#endif

typedef double row[LP_LANE_COUNT];

typedef struct machine {
    const lp_cal_code *code;
    row *rows; /* one for each instruction */
} machine;

LP_INLINE const double *read_operand(const machine *self, lp_cal_operand operand) {
    return operand.is_constant ? self->code->constants[operand.row] : self->rows[operand.row];
}

/* Sums and products pass a NaN on by themselves, and a branch that is not taken must not. */
LP_INLINE void operate(lp_cal_operation operation, const machine *self, const lp_cal_instruction *instruction,
                       double *restrict results) {
    const int count = LP_CAL_FACTS[operation].operand_count;
    const double *restrict as = read_operand(self, instruction->operands[0]);
    const double *restrict bs = count > 1 ? read_operand(self, instruction->operands[1]) : as;
    const double *restrict cs = count > 2 ? read_operand(self, instruction->operands[2]) : as;
    const double fault = instruction->fault;
#pragma omp simd
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        const double a = as[lane];
        const double b = bs[lane];
        const double c = cs[lane];
        double result = lp_cal_compute(operation, a, b, c);
        if (operation != LP_CAL_IF && LP_CAL_FACTS[operation].fault) {
            result = lp_cal_is_fault(operation, a, b, result) ? fault : result;
            result = isnan(c) ? c : result;
            result = isnan(b) ? b : result;
        }
        results[lane] = LP_CAL_FACTS[operation].fault && isnan(a) ? a : result;
    }
}

static void choose(const machine *self, const lp_cal_instruction *instruction, double *results) {
    const double *numbers = read_operand(self, instruction->operands[0]);
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        const int index = lp_cal_index(numbers[lane], instruction->detail);
        if (index > 0) {
            const lp_cal_value choice = instruction->choices[index - 1];
            results[lane] = choice.instruction ? self->rows[choice.instruction - 1][lane] : choice.number;
        } else {
            results[lane] = index == 0             ? instruction->detail
                            : isnan(numbers[lane]) ? numbers[lane]
                                                   : instruction->fault;
        }
    }
}

/* A direction in floats can be 1e-7 too long, which is a fault in sqrt(1 - Dx^2 - Dy^2) that Radiance would not have.
 * One step of Newton's method makes it a unit vector in doubles, and errs on the short side. */
LP_INLINE void load_direction(const lp_floats vector[3], int axis, double *restrict results) {
#pragma omp simd
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        const double x = vector[0][lane];
        const double y = vector[1][lane];
        const double z = vector[2][lane];
        const double excess = x * x + y * y + z * z - 1;
        results[lane] = vector[axis][lane] * (fabs(excess) < 1e-5 ? 1 - excess / 2 : 1);
    }
}

LP_INLINE void load(const lp_cal_packet *packet, int input, double *restrict results) {
    if (LP_CAL_BIT(input) & LP_CAL_DIRECTION_BITS) {
        load_direction(&packet->inputs[input - input % 3], input % 3, results);
        return;
    }
    const bool is_position = LP_CAL_BIT(input) & LP_CAL_VECTOR_BITS(LP_CAL_POSITION);
    const double offset = is_position ? lp_vec3_at(packet->origin, input - LP_CAL_POSITION) : 0;
    const lp_floats values = packet->inputs[input];
#pragma omp simd
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        results[lane] = values[lane] + offset;
    }
}

LP_INLINE void execute(const machine *self, const lp_cal_packet *packet) {
    for (int i = 0; i < self->code->instruction_count; i++) {
        const lp_cal_instruction *instruction = &self->code->instructions[i];
        switch (instruction->operation) {
#define X(operation, ...)                                                                                              \
    case LP_CAL_##operation:                                                                                           \
        operate(LP_CAL_##operation, self, instruction, self->rows[i]);                                                 \
        break;
            LP_CAL_OPERATIONS(X)
#undef X
        case LP_CAL_LOAD:
            load(packet, instruction->detail, self->rows[i]);
            break;
        default:
            choose(self, instruction, self->rows[i]);
        }
    }
}

static bool run_alone(const lp_cal_program *program, const lp_cal_packet *packet, int lane, lp_floats results[]) {
    double inputs[LP_CAL_INPUT_COUNT];
    for (int i = 0; i < LP_CAL_INPUT_COUNT; i++) {
        row loaded = {0};
        if (program->inputs & LP_CAL_BIT(i)) {
            load(packet, i, loaded);
        }
        inputs[i] = loaded[lane];
    }
    double values[LP_CAL_MOST_RESULTS];
    const bool is_sound = lp_cal_run(program, inputs, values);
    for (int i = 0; i < program->result_count; i++) {
        results[i][lane] = (float)values[i];
    }
    return is_sound;
}

/* Counts the faults among the lanes that have no number, and has the evaluator answer for the others. */
static lp_mask settle(const lp_cal_program *program, const machine *self, const lp_cal_packet *packet, lp_mask lanes,
                      lp_floats results[]) {
    lp_mask answered = {0};
    lp_mask faulty = {0};
    lp_ints faults = {0};
    LP_FOR_EACH_LANE (lane, lanes) {
        const lp_cal_fault *fault = NULL;
        for (int i = 0; !fault && i < program->result_count; i++) {
            fault = lp_cal_fault_in(self->code, read_operand(self, self->code->results[i])[lane]);
        }
        if (fault) {
            faulty[lane] = -1;
            faults[lane] = (int32_t)(fault - self->code->faults);
        } else {
            answered[lane] = -run_alone(program, packet, lane, results);
        }
    }
    lp_mask group;
    for (int fault; lp_take_group(faults, &faulty, &fault, &group);) {
        lp_cal_count_fault(program->library, self->code->faults[fault],
                           (uint64_t)__builtin_popcount(lp_mask_bits(group)));
    }
    return answered;
}

lp_mask lp_cal_run_packet(const lp_cal_program *program, const lp_cal_packet *packet, lp_mask lanes,
                          lp_floats results[]) {
    const lp_cal_code *code = &program->code;
    const machine self = {code, __builtin_alloca_with_align((size_t)(code->instruction_count + 1) * sizeof(row), 512)};
    execute(&self, packet);
    lp_mask sound = lanes;
    for (int i = 0; i < program->result_count; i++) {
        const double *values = read_operand(&self, code->results[i]);
        lp_floats narrow = {0};
#pragma omp simd
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            narrow[lane] = (float)values[lane];
        }
        results[i] = narrow;
        sound &= (narrow >= -FLT_MAX) & (narrow <= FLT_MAX);
    }
    if (lp_any(lanes & ~sound)) {
        sound |= settle(program, &self, packet, lanes & ~sound, results);
    }
    for (int i = 0; i < program->result_count; i++) {
        results[i] = lp_keep(sound, results[i]);
    }
    return sound;
}
