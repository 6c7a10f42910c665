#include "render/quotas.h"

#include "render/survey.h"

enum {
    PILOT_SHARE = 4, /* the pilot is about this part of the samples */
    LONGEST_PILOT = 16,
    LEAST_SHARE = 4,     /* no quota is a much smaller part of them, in case the neighbours missed something */
    GREATEST_SHARE = 32, /* or more times them */
    BINS_PER_OCTAVE = 8,
    BIN_COUNT = 256 * BINS_PER_OCTAVE
};

/* Samples go as this power of variance over cost. It would be 1/2 if they were not stratified, and the pilot exact. */
static const float POWER = 0.42F;
/* Noise counts for less where the picture is bright, as it does to the eye, and for little on a lamp. */
static const float GLARE = 0.02F;

typedef struct planning {
    const lp_world *world;
    const lp_layer *layers;
    int layer_count;
    lp_survey surveys[LP_MOST_LAYERS];
    int least, most; /* doublings */
} planning;

/* How cells are to be judged, going by those of one colour. */
typedef struct tariff {
    float brightness; /* typical */
    float costs[LP_MOST_LAYERS];
    float offset; /* doublings */
} tariff;

int lp_pilot_length(const lp_world *world) {
    const lp_settings *settings = &world->settings;
    const lp_scene *scene = world->scene;
    if (settings->estimator == LP_PLAIN || fmin(scene->image.width, scene->image.height) < 2 * LP_SQUARE_SIDE) {
        return 0;
    }
    return 1 << ilogb(fmin(fmax(settings->samples / (double)PILOT_SHARE, 1), LONGEST_PILOT));
}

LP_INLINE float mean_at(const lp_survey *survey, int column, int row) {
    const int shift = __builtin_ctz((unsigned)survey->cell_side);
    return survey->means[(row >> shift) * survey->stride + (column >> shift)];
}

static float brightness_at(const planning *plan, int column, int row) {
    return mean_at(&plan->surveys[0], column, row) +
           (plan->layer_count > 1 ? mean_at(&plan->surveys[1], column, row) : 0);
}

/* About the logarithm of what a sample there is worth, in bins. */
LP_INLINE int urgency_at(const planning *plan, const tariff *rates, int layer, int column, int row) {
    const lp_survey *survey = &plan->surveys[layer];
    const float brightness = brightness_at(plan, column * survey->cell_side, row * survey->cell_side);
    const float worth =
        survey->variances[row * survey->stride + column] /
        ((brightness + rates->brightness) * (rates->brightness + GLARE * brightness) * rates->costs[layer]);
    uint32_t bits;
    memcpy(&bits, &worth, sizeof bits);
    return worth > 0 ? (int)(bits / (0x800000 / BINS_PER_OCTAVE)) : 0;
}

LP_INLINE int doublings_for(const planning *plan, int urgency, float offset) {
    const int doublings = (int)((float)urgency * (POWER / BINS_PER_OCTAVE) + offset);
    return doublings < plan->least || urgency == 0 ? plan->least : doublings < plan->most ? doublings : plan->most;
}

/* Whether all that have a say in that pixel are in its own square, and that is of this colour. */
LP_INLINE bool is_witness(int color, int column, int row) {
    const unsigned inner = LP_SQUARE_SIDE - 2 * LP_SURVEY_MARGIN;
    return (unsigned)(column - LP_SURVEY_MARGIN) % LP_SQUARE_SIDE < inner &&
           (unsigned)(row - LP_SURVEY_MARGIN) % LP_SQUARE_SIDE < inner && lp_square_color(column, row) == color;
}

/* The square of the mean root, which a lamp in view does not sway. */
static float typical_brightness(const planning *plan, int color) {
    double roots = 0;
    double count = 0;
    for (int row = 0; row < plan->surveys[0].rows; row += 2) {
        for (int column = 0; column < plan->surveys[0].columns; column += 2) {
            if (is_witness(color, column, row)) {
                roots += sqrtf(brightness_at(plan, column, row));
                count++;
            }
        }
    }
    return (float)pow(roots / count, 2);
}

static tariff set_tariff(const planning *plan, int color) {
    tariff rates = {.brightness = typical_brightness(plan, color), .offset = -BIN_COUNT};
    double costs[BIN_COUNT] = {0}; /* of the pilot, by urgency */
    double pilot_cost = 0;
    for (int layer = 0; layer < plan->layer_count; layer++) {
        const lp_survey *survey = &plan->surveys[layer];
        rates.costs[layer] =
            (float)((double)plan->layers[layer].efforts[color] / (double)plan->layers[0].efforts[color]);
        const double cost = (double)rates.costs[layer] * survey->cell_side * survey->cell_side;
        for (int row = 0; row < survey->rows; row++) {
            for (int column = 0; column < survey->columns; column++) {
                if (is_witness(color, column * survey->cell_side, row * survey->cell_side)) {
                    costs[urgency_at(plan, &rates, layer, column, row)] += cost;
                    pilot_cost += cost;
                }
            }
        }
    }
    const double budget = pilot_cost * plan->world->settings.samples / lp_pilot_length(plan->world);
    for (int halvings = 0; halvings < 18; halvings++) {
        const float offset = rates.offset + ldexpf(BIN_COUNT, -halvings);
        double spent = 0;
        for (int urgency = 0; urgency < BIN_COUNT; urgency++) {
            spent += costs[urgency] * (1 << doublings_for(plan, urgency, offset));
        }
        rates.offset = spent <= budget ? offset : rates.offset;
    }
    return rates;
}

static void fill_layer(const planning *plan, const tariff tariffs[2], int layer) {
    const lp_survey *survey = &plan->surveys[layer];
    const int side = survey->cell_side;
#pragma omp parallel for num_threads(plan->world->settings.threads)
    for (int row = 0; row < survey->rows; row++) {
        uint8_t *doublings =
            &plan->layers[layer].doublings[(size_t)(row * side) * (size_t)plan->world->scene->image.width];
        for (int column = 0; column < survey->columns; column++) {
            const tariff *rates = &tariffs[!lp_square_color(column * side, row * side)];
            doublings[column * side] =
                (uint8_t)doublings_for(plan, urgency_at(plan, rates, layer, column, row), rates->offset);
        }
    }
}

/* With few squares, one colour may have none of the other's noise, and so set no limit to its work. */
static double greatest_share(const lp_scene *scene) {
    const double squares = (double)scene->image.width * scene->image.height / (LP_SQUARE_SIDE * LP_SQUARE_SIDE);
    return fmin(fmax(squares / 4, 4), GREATEST_SHARE);
}

bool lp_set_quotas(const lp_world *world, lp_layer layers[], int layer_count, lp_error *error) {
    const double pilots = (double)world->settings.samples / lp_pilot_length(world);
    planning plan = {
        world, layers, layer_count, .least = ilogb(fmax(pilots / LEAST_SHARE, 1)),
        .most = ilogb(fmin(pilots * greatest_share(world->scene), (double)LP_MAX_SAMPLES / lp_pilot_length(world)))};
    lp_arena arena = {0};
    bool has_memory = true;
    for (int layer = 0; has_memory && layer < layer_count; layer++) {
        has_memory = lp_survey_layer(&arena, world, &layers[layer], &plan.surveys[layer], error);
    }
    if (has_memory) {
        const tariff tariffs[2] = {set_tariff(&plan, 0), set_tariff(&plan, 1)};
        for (int layer = 0; layer < layer_count; layer++) {
            fill_layer(&plan, tariffs, layer);
        }
    }
    lp_release_arena(&arena);
    return has_memory;
}
