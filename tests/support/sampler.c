#include "support/sampler.h"

#include "support/oracles.h"

enum {
    RINGS = 32,
    SECTORS = 16,
    CELLS = RINGS * SECTORS,
    TRIES = 1 << 17,
    FEWEST_NODES = 128 /* of a cell's quadrature */
};

static const double QUADRATURE_ERROR = 2e-3;

/* Rings are evenly spaced within the width, and widen geometrically beyond it. */
typedef struct cell_grid {
    lp_frame frame;
    double width, growth;
} cell_grid;

lp_floats random_lanes(uint64_t *seed) {
    lp_floats random = {0};
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        random[lane] = (float)random_between(seed, LP_ROUNDING, LP_BELOW_ONE);
    }
    return random;
}

static int cell_of(const cell_grid *grid, lp_vec3 direction) {
    const lp_vec3 local = lp_frame_project(&grid->frame, direction);
    const double ring = asinh(atan2(sqrt(local.x * local.x + local.y * local.y), local.z) / grid->width) / grid->growth;
    const double sector = (atan2(-local.y, -local.x) / (2 * LP_PI) + 0.5) * SECTORS;
    return (int)fmin(ring, RINGS - 1) * SECTORS + (int)fmin(sector, SECTORS - 1);
}

/* On a golden-ratio lattice, which copes with edges at any angle. */
static double integrate_cell(const sampler *subject, const cell_grid *grid, int ring, int sector, int packets) {
    const int nodes = packets * LP_LANE_COUNT;
    double sum = 0;
    for (int first = 0; first < nodes; first += LP_LANE_COUNT) {
        lp_vec3_lanes directions = {0};
        double areas[LP_LANE_COUNT];
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            const double node = first + lane + 0.5;
            const double growth = exp((ring + node / nodes) * grid->growth);
            const double angle = grid->width * (growth - 1 / growth) / 2;
            const double golden = node * 0.6180339887498949;
            const lp_vec3 local = polar_direction(angle, (sector + golden - (int)golden) * (2 * LP_PI / SECTORS));
            lp_set_lane(&directions, lane, lp_narrow(lp_frame_apply(&grid->frame, local)));
            areas[lane] = sqrt(local.x * local.x + local.y * local.y) * grid->width * (growth + 1 / growth) / 2;
        }
        const lp_floats density = subject->density(subject->context, directions);
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            sum += density[lane] * areas[lane];
        }
    }
    return sum * grid->growth * (2 * LP_PI / SECTORS) / nodes;
}

sampler_fit fit_sampler(const sampler *subject) {
    const cell_grid grid = {frame_around(subject->axis), subject->width, asinh(LP_PI / subject->width) / RINGS};
    double observed[CELLS] = {0};
    double expected[CELLS];
    sampler_fit fit = {0};
    uint64_t seed = 1;
    for (int i = 0; i < TRIES; i += LP_LANE_COUNT) {
        const lp_floats first = random_lanes(&seed);
        const lp_vec3_lanes directions = subject->draw(subject->context, (lp_vec2_lanes){first, random_lanes(&seed)});
        LP_FOR_EACH_LANE (lane, subject->density(subject->context, directions) > 0) {
            const lp_vec3 direction = vector_in_lane(directions, lane);
            assert_near(lp_vec3_length(direction), 1, 1e-5);
            observed[cell_of(&grid, direction)]++;
            fit.drawn += 1.0 / TRIES;
        }
    }
    for (int cell = 0; cell < CELLS; cell++) {
        /* More nodes than samples, so that the quadrature's error stays well below their noise. */
        const int packets = (FEWEST_NODES + 2 * (int)observed[cell]) / LP_LANE_COUNT;
        const double integral = integrate_cell(subject, &grid, cell / SECTORS, cell % SECTORS, packets);
        expected[cell] = TRIES * integral;
        fit.integral += integral;
    }
    fit.chance = chi_square_chance(observed, expected, CELLS);
    return fit;
}

/* The totals show a wrong constant factor long before the cells do. */
bool is_good_fit(sampler_fit fit) {
    const double noise = sqrt(fabs(fit.drawn * (1 - fit.drawn)) / TRIES);
    return fit.chance > SIGNIFICANCE && fabs(fit.integral - fit.drawn) <= ERRORS_ALLOWED * noise + QUADRATURE_ERROR;
}

void assert_sampler_fits(const sampler *subject, const char *name) {
    const sampler_fit fit = fit_sampler(subject);
    require(is_good_fit(fit) && fit.drawn > 0.1, "%s: chance %.3g; %.5f of tries drew, and the density sums to %.5f",
            name, fit.chance, fit.drawn, fit.integral);
}
