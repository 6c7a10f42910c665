#include "analysis/sweep/gauge.h"

#include <float.h>

#include "scene/lights.h"

enum {
    TWIN_SAMPLES = 32,
    LONE_SAMPLES = 1024,
    MOST_CONFIRMING_SAMPLES = 1 << 20, /* without a twin */
    PEAK_DIRECTIONS = 16,
    RETRIALS = 3
};

static const double NOISE_ERRORS = 6; /* standard errors: with 32 scramblings, one reading in a million is past it */
static const double SUSPECT_SHARE = 1e-4; /* a smaller error is not worth a second look */
static const double WILD_SHARE = 0.25;
static const double EDGE_WIDTH = 1e-4; /* of the distance, and radians */

/* Sensors, and what each side read at them. */
typedef struct trial {
    size_t count;
    lp_sensor *sensors;
    lp_reading *test, *reference;
} trial;

static bool start_trial(lp_arena *arena, size_t most, trial *started, lp_error *error) {
    *started = (trial){0, LP_NEW(arena, lp_sensor, most + LP_FEWEST_EXACT_SENSORS, error),
                       LP_NEW(arena, lp_reading, most + LP_FEWEST_EXACT_SENSORS, error),
                       LP_NEW(arena, lp_reading, most + LP_FEWEST_EXACT_SENSORS, error)};
    return started->sensors && started->test && started->reference;
}

static void add_sensor(const lp_sweep_gauge *gauge, const lp_sweep_place *place, trial *work) {
    work->sensors[work->count++] = lp_place_sensor(gauge->space, place);
}

static bool read_with(lp_sweep_gauge *gauge, const lp_renderer *renderer, const trial *work, lp_reading readings[]) {
    return work->count == 0 ||
           (lp_measure(renderer, &gauge->control, work->sensors, work->count, readings, gauge->error) &&
            (!lp_is_interrupted(&gauge->control) || LP_FAIL(gauge->error, "interrupted")));
}

static bool read_truth(lp_sweep_gauge *gauge, trial work) {
    const lp_sweep_place turned_away = {.at = {gauge->space->whole.along[LP_DISTANCE].high, 0, 180}}; /* costs least */
    while (work.count > 0 && work.count < LP_FEWEST_EXACT_SENSORS) {
        add_sensor(gauge, &turned_away, &work);
    }
    return read_with(gauge, &gauge->truth, &work, work.reference);
}

static void note_overflows(lp_sweep_gauge *gauge) {
    if (!gauge->test_settings.backend) {
        return;
    }
    const lp_backend_status before = gauge->status;
    gauge->test_settings.backend->get_status(lp_backend_state(&gauge->test), &gauge->status);
    for (size_t i = 0; !gauge->overflow && i < gauge->status.overflow_kind_count; i++) {
        const lp_overflow *kind = &gauge->status.overflows[i];
        gauge->overflow = kind->count > before.overflows[i].count ? kind->operation : NULL;
    }
}

static bool read_test(lp_sweep_gauge *gauge, const trial *work) {
    const bool is_read = read_with(gauge, &gauge->test, work, work->test);
    note_overflows(gauge);
    return is_read;
}

static bool read_both(lp_sweep_gauge *gauge, const trial *work) {
    return read_test(gauge, work) &&
           (gauge->twin.world ? read_with(gauge, &gauge->twin, work, work->reference) : read_truth(gauge, *work));
}

/* In lux, for any channel. What was not sampled states a bound. */
static double doubt_of(const lp_reading *reading) {
    const double error = reading->precision * lp_brightest(reading->value);
    return reading->samples > 1 ? NOISE_ERRORS * lp_greater(error, reading->standard_error) : error;
}

static double floor_at(const lp_sweep_gauge *gauge, const lp_sweep_point *point) {
    const double *edges = &gauge->space->scales[LP_DISTANCE].edges[point->bins[LP_DISTANCE]];
    const double *floors = &gauge->floors[point->bins[LP_DISTANCE]];
    const double along = (point->place.at[LP_DISTANCE] - edges[0]) / (edges[1] - edges[0]);
    return floors[0] > 0 ? floors[0] * pow(floors[1] / floors[0], along) : 0;
}

static void judge(const lp_sweep_gauge *gauge, const lp_reading *test, const lp_reading *reference,
                  lp_sweep_point *point) {
    const lp_rgb gaps = lp_rgb_add(test->value, lp_rgb_scale(reference->value, -1));
    point->channel = 0;
    for (int channel = 1; channel < 3; channel++) {
        const bool is_worse = fabs(lp_channel_of(gaps, channel)) > fabs(lp_channel_of(gaps, point->channel));
        point->channel = is_worse ? channel : point->channel;
    }
    const double gap = lp_channel_of(gaps, point->channel);
    const double doubt = gauge->twin.world ? 0 : doubt_of(test) + doubt_of(reference);
    const double floor = floor_at(gauge, point);
    const double whole = lp_greater(lp_greater(lp_brightest(reference->value), floor), FLT_MIN);
    point->test = test->value;
    point->reference = reference->value;
    point->error = fabs(gap) > doubt ? gap - copysign(doubt, gap) : 0;
    point->share = point->error / whole;
    point->doubt = doubt / whole;
    point->is_unsure = fabs(gap) / whole > gauge->tolerance && fabs(point->share) <= gauge->tolerance;
    point->is_lit = lp_brightest(reference->value) >= floor;
}

static void clear_error(lp_sweep_point *point) {
    point->error = point->share = 0;
    point->is_unsure = false;
}

static bool is_suspect(const lp_sweep_point *point) {
    return fabs(point->share) > SUSPECT_SHARE;
}

/* Even on the same samples, rounding can put one of them across an edge, or one may happen to weigh much. A true error
 * comes back with other samples, which each copy of a sensor gets. */
static bool retry_suspects(lp_sweep_gauge *gauge, lp_sweep_point points[], size_t count, trial work) {
    for (const lp_sweep_point *point = points; point < points + count; point++) {
        for (int copy = 0; copy < RETRIALS && is_suspect(point); copy++) {
            add_sensor(gauge, &point->place, &work);
        }
    }
    if (!read_both(gauge, &work)) {
        return false;
    }
    size_t next = 0;
    for (lp_sweep_point *point = points; point < points + count; point++) {
        for (const size_t end = next + (is_suspect(point) ? RETRIALS : 0); next < end; next++) {
            lp_sweep_point again = *point;
            judge(gauge, &work.test[next], &work.reference[next], &again);
            if (again.error * point->error <= 0) {
                clear_error(point);
            }
            point->error = copysign(fmin(fabs(point->error), fabs(again.error)), point->error);
            point->share = copysign(fmin(fabs(point->share), fabs(again.share)), point->share);
        }
    }
    return true;
}

/* Right at a jump in the true light, which side a point is on is a matter of rounding, in the reference too. */
static bool is_at_jump(const lp_sweep_point *point, const lp_reading truths[3]) {
    double jump = 0;
    double doubt = 0;
    for (int i = 0; i < 3; i++) {
        jump += (i == 1 ? -2 : 1) * lp_channel_of(truths[i].value, point->channel);
        doubt += (i == 1 ? 2 : 1) * doubt_of(&truths[i]);
    }
    return fabs(jump) - doubt > fabs(point->error) / 2;
}

/* Close to a panel, samples can miss the truth by far. What the two sides make of such samples says little. */
static bool is_lost_in_noise(const lp_sweep_gauge *gauge, const lp_sweep_point *point, const lp_reading *truth) {
    const double miss = fabs(lp_brightest(point->reference) - lp_brightest(truth->value));
    return gauge->twin.world && miss > fabs(point->error) &&
           miss > WILD_SHARE * fmax(lp_brightest(truth->value), floor_at(gauge, point));
}

/* A panel's light jumps only in its own plane and at its doors, and adding up its texture is slow. */
static bool needs_second_look(const lp_sweep_gauge *gauge, const lp_sweep_point *point) {
    const lp_light *light = gauge->space->light;
    if (!is_suspect(point) || light->type != LP_RECT || gauge->twin.world) {
        return is_suspect(point);
    }
    const double distance = point->place.at[LP_DISTANCE];
    const double height = distance * cos(lp_radians(point->place.at[LP_ANGLE]));
    return height <= light->rect.door_depth + 2 * EDGE_WIDTH * distance;
}

static bool excuse_suspects(lp_sweep_gauge *gauge, lp_sweep_point points[], size_t count, trial work) {
    for (const lp_sweep_point *point = points; point < points + count; point++) {
        for (int side = -1; side <= 1 && needs_second_look(gauge, point); side++) {
            lp_sweep_place beside = point->place;
            beside.at[LP_DISTANCE] *= 1 + side * EDGE_WIDTH;
            beside.at[LP_ANGLE] += side * lp_degrees(EDGE_WIDTH);
            beside.azimuth += side * lp_degrees(EDGE_WIDTH) / 2;
            work.sensors[work.count++] = lp_place_sensor_beside(gauge->space, &point->place, &beside);
        }
    }
    if (!read_truth(gauge, work)) {
        return false;
    }
    const lp_reading *next = work.reference;
    for (lp_sweep_point *point = points; point < points + count; point++) {
        if (needs_second_look(gauge, point)) {
            if (is_at_jump(point, next) || is_lost_in_noise(gauge, point, &next[1])) {
                clear_error(point);
            }
            next += 3;
        }
    }
    return true;
}

bool lp_gauge_points(lp_sweep_gauge *gauge, lp_sweep_point points[], size_t count) {
    lp_arena scratch = {0};
    trial first;
    bool is_done = start_trial(&scratch, RETRIALS * count, &first, gauge->error);
    const trial empty = first;
    for (lp_sweep_point *point = points; is_done && point < points + count; point++) {
        for (int axis = 0; axis < LP_AXIS_COUNT; axis++) {
            point->bins[axis] = (unsigned char)lp_find_bin(&gauge->space->scales[axis], point->place.at[axis]);
        }
        add_sensor(gauge, &point->place, &first);
    }
    is_done = is_done && read_both(gauge, &first);
    for (size_t i = 0; is_done && i < count; i++) {
        judge(gauge, &first.test[i], &first.reference[i], &points[i]);
    }
    is_done = is_done && (!gauge->twin.world || retry_suspects(gauge, points, count, empty)) &&
              (gauge->space->is_distant || excuse_suspects(gauge, points, count, empty));
    lp_release_arena(&scratch);
    return is_done;
}

bool lp_try_for_overflow(lp_sweep_gauge *gauge, const lp_sweep_point points[], size_t count) {
    lp_arena scratch = {0};
    trial work;
    bool is_done = start_trial(&scratch, count, &work, gauge->error);
    for (size_t i = 0; is_done && i < count; i++) {
        add_sensor(gauge, &points[i].place, &work);
    }
    gauge->overflow = NULL;
    is_done = is_done && read_test(gauge, &work);
    lp_release_arena(&scratch);
    return is_done;
}

static bool open_long_runs(lp_sweep_gauge *gauge) {
    lp_settings test = gauge->test_settings;
    lp_settings reference = gauge->twin_settings;
    reference.estimator = gauge->twin.world ? LP_PLAIN : LP_TUNED;
    test.samples = reference.samples = gauge->twin.world ? LP_CONFIRMING_SAMPLES : MOST_CONFIRMING_SAMPLES;
    test.precision = reference.precision = lp_default_settings(gauge->scene).precision;
    return lp_create_renderer(gauge->scene, &test, &gauge->long_test, gauge->error) &&
           lp_create_renderer(gauge->scene, &reference, &gauge->long_reference, gauge->error);
}

bool lp_confirm_point(lp_sweep_gauge *gauge, lp_sweep_point *point) {
    lp_sensor sensors[LP_FEWEST_EXACT_SENSORS];
    lp_reading test, reference, truths[LP_FEWEST_EXACT_SENSORS];
    const trial empty = {.sensors = sensors, .reference = truths};
    trial work = empty;
    add_sensor(gauge, &point->place, &work);
    if (!(gauge->long_reference.world || open_long_runs(gauge)) || !read_with(gauge, &gauge->long_test, &work, &test) ||
        !read_with(gauge, &gauge->long_reference, &work, &reference)) {
        return false;
    }
    judge(gauge, &test, &reference, point);
    if (!read_truth(gauge, work)) {
        return false;
    }
    if (is_lost_in_noise(gauge, point, truths)) {
        clear_error(point);
    }
    return gauge->space->is_distant || excuse_suspects(gauge, point, 1, empty);
}

/* Where a light has ended, the floor stays what it last was. */
static bool find_floors(lp_arena *scratch, lp_sweep_gauge *gauge) {
    const lp_sweep_scale *scale = &gauge->space->scales[LP_DISTANCE];
    trial work;
    if (!start_trial(scratch, (LP_MOST_BINS + 1) * PEAK_DIRECTIONS, &work, gauge->error)) {
        return false;
    }
    for (int i = 0; i < (scale->count + 1) * PEAK_DIRECTIONS; i++) {
        const int turn = i % PEAK_DIRECTIONS;
        const double angle = gauge->space->spread * turn / PEAK_DIRECTIONS;
        add_sensor(gauge, &(lp_sweep_place){{scale->edges[i / PEAK_DIRECTIONS], angle}, 137.5 * turn, 0}, &work);
    }
    if (!read_truth(gauge, work)) {
        return false;
    }
    double *floors = gauge->floors;
    for (size_t i = 0; i < work.count; i++) {
        double *floor = &floors[i / PEAK_DIRECTIONS];
        *floor = fmax(*floor, LP_FLOOR_SHARE * lp_brightest(work.reference[i].value));
    }
    for (int i = 1; i <= scale->count; i++) {
        floors[i] = floors[i] > 0 ? floors[i] : floors[i - 1];
    }
    for (int i = scale->count - 1; i >= 0; i--) {
        floors[i] = floors[i] > 0 ? floors[i] : floors[i + 1];
    }
    return true;
}

bool lp_open_gauge(const lp_scene *alone, const lp_sweep_space *space, const lp_settings *settings, double tolerance,
                   const lp_control *control, lp_sweep_gauge *gauge, lp_error *error) {
    const lp_light *light = alone->lights;
    const bool has_twin = lp_light_has_size(light) && settings->backend && settings->backend->trace;
    lp_settings truth = *settings;
    truth.backend = NULL;
    truth.precision = has_twin ? WILD_SHARE / 4 : tolerance / 2;
    truth.samples = settings->samples > 0 ? settings->samples : LONE_SAMPLES;
    *gauge = (lp_sweep_gauge){
        alone, space, *settings, truth, {.interrupt = control->interrupt}, .tolerance = tolerance, .error = error};
    gauge->test_settings.samples = has_twin ? TWIN_SAMPLES : truth.samples;
    gauge->test_settings.precision = truth.precision;
    gauge->twin_settings.samples = TWIN_SAMPLES;
    gauge->twin_settings.estimator = LP_PLAIN;
    lp_arena scratch = {0};
    trial probe;
    bool is_open = lp_create_renderer(alone, &gauge->test_settings, &gauge->test, error) &&
                   lp_create_renderer(alone, &truth, &gauge->truth, error) &&
                   (!has_twin || lp_create_renderer(alone, &gauge->twin_settings, &gauge->twin, error)) &&
                   find_floors(&scratch, gauge) && start_trial(&scratch, 1, &probe, error);
    if (is_open) {
        note_overflows(gauge);
        const char *on_loading = gauge->overflow;
        add_sensor(gauge, &(lp_sweep_place){.at = {space->whole.along[LP_DISTANCE].high}}, &probe);
        is_open = read_both(gauge, &probe);
        gauge->is_sampled = probe.test->samples > 1 || probe.reference->samples > 1;
        gauge->overflow = on_loading;
    }
    lp_release_arena(&scratch);
    return is_open;
}

void lp_release_gauge(lp_sweep_gauge *gauge) {
    lp_release_renderer(&gauge->test);
    lp_release_renderer(&gauge->truth);
    lp_release_renderer(&gauge->twin);
    lp_release_renderer(&gauge->long_test);
    lp_release_renderer(&gauge->long_reference);
}
