/* The search: a blind survey, then climbs from the worst points so far, then attempts to break the safe range. */
#include "analysis/sweep/search.h"

#include "analysis/sweep/overflow.h"
#include "analysis/sweep/ranges.h"

enum {
    QUICK_POINTS = 100000,
    SAMPLED_POINTS = 10000,
    TEXTURED_POINTS = 5000,
    /* The points are spent in rounds of equal size. */
    SURVEY_ROUNDS = 48,
    DISTANCE_ROUNDS = 16,
    ANGLE_ROUNDS = 4,
    SUMMIT_ROUNDS = 6,
    ATTACK_ROUNDS = 4,
    MOST_ATTACKS = 12,
    USUAL_ROUNDS = SURVEY_ROUNDS + DISTANCE_ROUNDS + 2 * (ANGLE_ROUNDS + SUMMIT_ROUNDS + 2 * ATTACK_ROUNDS),
    MOST_ROUNDS = USUAL_ROUNDS + 3 * MOST_ATTACKS * ATTACK_ROUNDS,
    SURVEY_BATCH = 1024, /* points: the meter has a cost for each call */
    MOST_CONFIRMATIONS = 48
};

const char *const LP_SWEEP_METRIC_NAMES[LP_SWEEP_METRIC_COUNT] = {
    [LP_SWEEP_MAX_ABS] = "max_abs", [LP_SWEEP_MAX_REL] = "max_rel", [LP_SWEEP_OVERFLOWS] = "overflows",
    [LP_SWEEP_RMSE] = "rmse",       [LP_SWEEP_BIAS] = "bias",       [LP_SWEEP_REL_MSE] = "rel_mse"};

typedef struct search {
    const lp_sweep_plan *plan;
    lp_sweep_result *result;
    lp_sweep_gauge gauge;
    lp_sweep_points points;
    size_t round_size;
    lp_dice dice;
    lp_interval clean; /* the distances between the first overflows */
} search;

/* What a climb is after: the worst point in each bin of an axis, or with LP_AXIS_COUNT the one worst of all. */
typedef struct goal {
    lp_sweep_box box;
    lp_sweep_axis axis;
    bool is_in_lux;
} goal;

static double height_of(const lp_sweep_point *point, bool is_in_lux) {
    return fabs(is_in_lux ? point->error : point->share);
}

/* Takes in the points that were put after the last. */
static bool gauge_new_points(search *job, size_t count) {
    job->gauge.overflow = NULL;
    job->points.count += count;
    return lp_gauge_points(&job->gauge, &job->points.items[job->points.count - count], count);
}

/* The clean distances are the longest run of bins without an overflow. */
static bool trace_overflows(search *job, const char *const operations[], size_t bin_size) {
    const lp_sweep_scale *scale = &job->result->space.scales[LP_DISTANCE];
    int first = 0;
    int end = 0;
    for (int bin = 0, start = 0; bin < scale->count; bin++) {
        start = operations[bin] ? bin + 1 : start;
        if (bin + 1 - start > end - first) {
            first = start;
            end = bin + 1;
        }
    }
    const struct {
        bool is_there;
        int bin, good_edge, bad_edge;
    } sides[] = {[LP_GOING_OUT] = {end > 0 && end < scale->count, end, first, end + 1},
                 [LP_GOING_IN] = {first > 0, first - 1, end, first - 1},
                 [LP_THROUGHOUT] = {end == 0, 0, 0, 1}};
    for (lp_overflow_side side = LP_GOING_OUT; side < LP_OVERFLOW_SIDE_COUNT; side++) {
        lp_sweep_overflow *overflow = &job->result->overflows[side];
        if (!sides[side].is_there) {
            continue;
        }
        overflow->operation = operations[sides[side].bin];
        if (!lp_find_first_overflow(&job->gauge, &job->points.items[(size_t)sides[side].bin * bin_size], bin_size,
                                    scale->edges[sides[side].good_edge], scale->edges[sides[side].bad_edge],
                                    overflow)) {
            return false;
        }
        *(side == LP_GOING_IN ? &job->clean.low : &job->clean.high) = overflow->place.at[LP_DISTANCE];
    }
    return true;
}

static bool survey(search *job) {
    const lp_sweep_space *space = &job->result->space;
    const size_t bin_size = SURVEY_ROUNDS * job->round_size / (size_t)space->scales[LP_DISTANCE].count;
    const char *operations[LP_MOST_BINS] = {0};
    for (int bin = 0; bin < space->scales[LP_DISTANCE].count; bin++) {
        lp_sweep_point *points = &job->points.items[(size_t)bin * bin_size];
        for (size_t i = 0; i < bin_size; i++) {
            points[i] = (lp_sweep_point){.place = lp_draw_place(space, bin, &job->dice), .is_surveyed = true};
        }
        if (!lp_try_for_overflow(&job->gauge, points, bin_size)) {
            return false;
        }
        operations[bin] = job->gauge.overflow;
    }
    const size_t count = (size_t)space->scales[LP_DISTANCE].count * bin_size;
    while (job->points.count < count) {
        const size_t left = count - job->points.count;
        if (!gauge_new_points(job, left < SURVEY_BATCH ? left : SURVEY_BATCH)) {
            return false;
        }
    }
    return trace_overflows(job, operations, bin_size);
}

static void promote(const goal *aim, const lp_sweep_points *points, size_t first, const lp_sweep_point *leaders[]) {
    for (const lp_sweep_point *point = points->items + first; point < points->items + points->count; point++) {
        const lp_sweep_point **leader = &leaders[aim->axis < LP_AXIS_COUNT ? point->bins[aim->axis] : 0];
        if (lp_box_holds(&aim->box, &point->place) &&
            (!*leader || height_of(point, aim->is_in_lux) > height_of(*leader, aim->is_in_lux))) {
            *leader = point;
        }
    }
}

/* An overflow that the survey missed, among distances that were thought clean. */
static bool note_stray_overflow(search *job, size_t count) {
    lp_sweep_point *points = &job->points.items[job->points.count - count];
    size_t culprit;
    if (!lp_find_culprit(&job->gauge, points, count, &culprit)) {
        return false;
    }
    points[culprit].overflows = true;
    job->result->overflows[LP_THROUGHOUT] = (lp_sweep_overflow){job->gauge.overflow, points[culprit].place};
    return true;
}

static bool climb(search *job, const goal *aim, int rounds) {
    const lp_interval distances = aim->box.along[LP_DISTANCE];
    const bool is_clean = distances.low > job->clean.low && distances.high < job->clean.high;
    const lp_sweep_point *leaders[LP_MOST_BINS] = {0};
    for (size_t seen = 0, turn = 0; rounds-- > 0;) {
        promote(aim, &job->points, seen, leaders);
        seen = job->points.count;
        size_t count = 0;
        for (size_t misses = 0; count < job->round_size && misses < LP_MOST_BINS; turn++) {
            const lp_sweep_point *leader = leaders[turn % LP_MOST_BINS];
            misses = leader ? 0 : misses + 1;
            if (leader) {
                job->points.items[seen + count++].place = lp_nudge_place(&aim->box, leader->place, &job->dice);
            }
        }
        if (!gauge_new_points(job, count) || (is_clean && job->gauge.overflow && !note_stray_overflow(job, count))) {
            return false;
        }
    }
    return true;
}

/* All of the space, short of the first overflows. */
static lp_sweep_box find_clean_box(const search *job) {
    const lp_sweep_overflow *overflows = job->result->overflows;
    lp_sweep_box box = job->result->space.whole;
    lp_interval *distances = &box.along[LP_DISTANCE];
    distances->low = overflows[LP_GOING_IN].operation ? job->clean.low : distances->low;
    distances->high = overflows[LP_GOING_OUT].operation ? fmax(job->clean.high, distances->low) : distances->high;
    return box;
}

/* One cause hides another, so each axis is looked at where those before it do the least harm. */
static bool cut_each_axis(search *job, bool is_searching) {
    const lp_sweep_space *space = &job->result->space;
    lp_sweep_box box = find_clean_box(job);
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis++) {
        lp_sweep_cut *cut = &job->result->cuts[axis];
        if (axis == LP_ANGLE && space->is_distant) {
            continue;
        }
        cut->box = box;
        cut->box.along[LP_INCIDENCE].high = axis == LP_ANGLE ? LP_FACING_DEGREES : 180;
        if (is_searching &&
            !climb(job, &(goal){cut->box, axis, false}, axis == LP_DISTANCE ? DISTANCE_ROUNDS : ANGLE_ROUNDS)) {
            return false;
        }
        lp_cut_along(&job->points, axis, job->plan->tolerance, cut);
        box.along[axis] = lp_find_best_band(cut, &space->scales[axis]);
    }
    return true;
}

/* Shrinks the range until a search of it finds nothing wrong. */
static bool settle_safe_range(search *job, lp_safe_range *range) {
    for (int attacks = 0; lp_find_safe_range(&job->points, job->clean, range, job->gauge.error); attacks++) {
        const size_t before = job->points.count;
        if (!range->exists || attacks == MOST_ATTACKS) {
            return true;
        }
        if (!climb(job, &(goal){range->box, LP_DISTANCE, false}, ATTACK_ROUNDS / 2) ||
            !climb(job, &(goal){range->box, LP_AXIS_COUNT, false}, ATTACK_ROUNDS / 2)) {
            return false;
        }
        bool has_held = true;
        for (size_t i = before; i < job->points.count; i++) {
            has_held &= !lp_is_unsafe(&job->points.items[i], range->tolerance);
        }
        if (has_held) {
            return true;
        }
    }
    return false;
}

static bool find_safe_ranges(search *job) {
    const lp_sweep_space *space = &job->result->space;
    lp_safe_range *strict = &job->result->safe[0];
    strict->tolerance = job->plan->tolerance;
    if (job->result->overflows[LP_ON_LOADING].operation) {
        return true;
    }
    if (!settle_safe_range(job, strict)) {
        return false;
    }
    const lp_interval all = job->result->cuts[LP_DISTANCE].box.along[LP_DISTANCE];
    const lp_interval part = strict->box.along[LP_DISTANCE];
    if (strict->exists && pow(part.high / part.low, 2) >= all.high / all.low &&
        lp_spans_axis(space, &strict->box, LP_ANGLE) && lp_spans_axis(space, &strict->box, LP_INCIDENCE)) {
        return true;
    }
    /* What the second search finds may break the first range. */
    job->result->safe[1].tolerance = 10 * strict->tolerance;
    return settle_safe_range(job, &job->result->safe[1]) && settle_safe_range(job, strict);
}

static lp_sweep_point *find_worst(const lp_sweep_points *points, bool is_in_lux) {
    lp_sweep_point *worst = points->items;
    for (lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        worst = height_of(point, is_in_lux) > height_of(worst, is_in_lux) ? point : worst;
    }
    return worst;
}

/* The worst of many short runs is partly luck. Long runs decide, until no other point claims much more; then none may
 * claim more at all. */
static bool confirm_worst(search *job) {
    lp_sweep_point *places[MOST_CONFIRMATIONS];
    lp_sweep_point readings[MOST_CONFIRMATIONS] = {0};
    lp_sweep_points confirmed = {.items = readings};
    for (int turn = 0; turn < MOST_CONFIRMATIONS; turn++) {
        const bool is_in_lux = turn % 2;
        lp_sweep_point *claim = find_worst(&job->points, is_in_lux);
        if (turn > 0 && height_of(claim, is_in_lux) <= 1.2 * height_of(find_worst(&confirmed, is_in_lux), is_in_lux)) {
            continue;
        }
        places[confirmed.count] = claim;
        readings[confirmed.count] = *claim;
        claim->error = claim->share = 0;
        if (!lp_confirm_point(&job->gauge, &readings[confirmed.count++])) {
            return false;
        }
    }
    lp_sweep_result *result = job->result;
    result->worst_error = *find_worst(&confirmed, true);
    result->worst_share = *find_worst(&confirmed, false);
    result->shared_samples = LP_CONFIRMING_SAMPLES;
    for (lp_sweep_point *point = job->points.items; point < job->points.items + job->points.count; point++) {
        point->error = copysign(fmin(fabs(point->error), fabs(result->worst_error.error)), point->error);
        point->share = copysign(fmin(fabs(point->share), fabs(result->worst_share.share)), point->share);
    }
    for (size_t i = 0; i < confirmed.count; i++) {
        *places[i] = readings[i];
    }
    return true;
}

static void find_metrics(const lp_sweep_points *points, lp_sweep_result *result) {
    double *metrics = result->metrics;
    double surveyed = 0;
    double lit = 0;
    for (const lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        if (point->is_surveyed) {
            const double truth = lp_channel_of(point->reference, point->channel);
            surveyed++;
            lit += point->is_lit;
            result->doubt += point->is_lit ? point->doubt : 0;
            metrics[LP_SWEEP_RMSE] += point->error * point->error;
            metrics[LP_SWEEP_BIAS] += point->error;
            metrics[LP_SWEEP_REL_MSE] += point->error * point->error / (truth * truth + 0.01);
        }
    }
    result->doubt /= fmax(lit, 1);
    metrics[LP_SWEEP_RMSE] = sqrt(metrics[LP_SWEEP_RMSE] / surveyed);
    metrics[LP_SWEEP_BIAS] /= surveyed;
    metrics[LP_SWEEP_REL_MSE] /= surveyed;
    metrics[LP_SWEEP_MAX_ABS] = fabs(result->worst_error.error);
    metrics[LP_SWEEP_MAX_REL] = fabs(result->worst_share.share);
    for (lp_overflow_side side = 0; side < LP_OVERFLOW_SIDE_COUNT; side++) {
        metrics[LP_SWEEP_OVERFLOWS] += result->overflows[side].operation != NULL;
    }
}

/* Noise has taken something off a point's error, which a precise reading gives back. */
static bool sharpen(search *job, lp_sweep_point *point) {
    return point->error == 0 || point->doubt < fabs(point->share) / 100 || lp_confirm_point(&job->gauge, point);
}

static bool sum_up(search *job) {
    lp_sweep_result *result = job->result;
    lp_sweep_point *worst_error = find_worst(&job->points, true);
    lp_sweep_point *worst_share = find_worst(&job->points, false);
    if (!sharpen(job, worst_error) || (worst_share != worst_error && !sharpen(job, worst_share))) {
        return false;
    }
    result->worst_error = *find_worst(&job->points, true);
    result->worst_share = *find_worst(&job->points, false);
    if ((job->gauge.twin.world && !confirm_worst(job)) || !cut_each_axis(job, false)) {
        return false;
    }
    const lp_sweep_box clean = find_clean_box(job);
    lp_sweep_box box = result->space.whole;
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis++) {
        lp_fill_bins(&job->points, axis == LP_DISTANCE ? &box : &clean, axis, result->everywhere[axis]);
    }
    box.along[LP_INCIDENCE].high = LP_FACING_DEGREES;
    lp_fill_bins(&job->points, &box, LP_DISTANCE, result->facing);
    result->point_count = job->points.count;
    result->law = lp_find_law(&job->points, job->clean, job->plan->tolerance);
    find_metrics(&job->points, result);
    return true;
}

static size_t choose_point_count(const lp_sweep_gauge *gauge) {
    const lp_light *light = gauge->space->light;
    return light->type == LP_RECT && light->rect.texture ? TEXTURED_POINTS
           : gauge->is_sampled                           ? SAMPLED_POINTS
                                                         : QUICK_POINTS;
}

bool lp_sweep_light(const lp_scene *alone, const lp_sweep_plan *plan, const lp_control *control,
                    lp_sweep_result *result, lp_error *error) {
    lp_settings settings = plan->settings;
    settings.threads = 1;
    settings.quantity = LP_ILLUMINANCE;
    settings.bounces = 0;

    *result = (lp_sweep_result){0};
    search job = {plan, result, .points = {.space = &result->space},
                  .dice = {{0x330E, (unsigned short)settings.seed, (unsigned short)(settings.seed >> 16)}},
                  .clean = {0, INFINITY}};
    lp_arena arena = {0};
    bool is_done = lp_plan_sweep_space(alone, settings.backend ? settings.backend->plugin : NULL, plan->distances,
                                       &result->space, error) &&
                   lp_open_gauge(alone, &result->space, &settings, plan->tolerance, control, &job.gauge, error);
    if (is_done) {
        result->overflows[LP_ON_LOADING].operation = job.gauge.overflow;
        job.round_size = (plan->points ? plan->points : choose_point_count(&job.gauge)) / USUAL_ROUNDS;
        job.points.items = LP_NEW(&arena, lp_sweep_point, MOST_ROUNDS * job.round_size, error);
    }
    is_done = is_done && job.points.items && survey(&job) && cut_each_axis(&job, true) &&
              climb(&job, &(goal){result->space.whole, LP_AXIS_COUNT, true}, SUMMIT_ROUNDS) &&
              climb(&job, &(goal){result->space.whole, LP_AXIS_COUNT, false}, SUMMIT_ROUNDS) &&
              find_safe_ranges(&job) && sum_up(&job);
    lp_release_gauge(&job.gauge);
    lp_release_arena(&arena);
    return is_done;
}
