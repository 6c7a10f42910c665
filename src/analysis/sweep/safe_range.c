/* The largest box of distances, angles and incidences in which a sweep found nothing wrong. */
#include "analysis/sweep/ranges.h"

static const double WHOLE_AXIS_BONUS = 3; /* a range without conditions is worth more than its size */
static const double MARGIN = 0.003;
static const double LEAST_PART = 0.005; /* of the lit points */

/* The points in one bin of distances, up to an angle and an incidence. */
typedef struct tally {
    int lit, unsafe;
} tally;

typedef tally tally_sheet[LP_ANGLE_BINS][LP_INCIDENCE_BINS];

typedef struct candidate {
    double score;
    int first, end, angle, incidence; /* bins */
} candidate;

static tally add(tally a, tally b) {
    return (tally){a.lit + b.lit, a.unsafe + b.unsafe};
}

static void count_points(const lp_sweep_points *points, lp_interval clean, double tolerance, tally_sheet sheets[]) {
    const lp_sweep_scale *distances = &points->space->scales[LP_DISTANCE];
    for (const lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        /* Where the sun is seen from does not matter, so its range names no angle. */
        const int angle = points->space->is_distant ? 0 : point->bins[LP_ANGLE];
        tally *cell = &sheets[point->bins[LP_DISTANCE]][angle][point->bins[LP_INCIDENCE]];
        *cell = add(*cell, (tally){point->is_surveyed && point->is_lit, lp_is_unsafe(point, tolerance)});
    }
    for (int bin = 0; bin < distances->count; bin++) {
        sheets[bin][0][0].unsafe += distances->edges[bin] < clean.low || distances->edges[bin + 1] > clean.high;
        for (int angle = 0; angle < LP_ANGLE_BINS; angle++) {
            tally row = {0};
            for (int incidence = 0; incidence < LP_INCIDENCE_BINS; incidence++) {
                row = add(row, sheets[bin][angle][incidence]);
                sheets[bin][angle][incidence] = angle ? add(row, sheets[bin][angle - 1][incidence]) : row;
            }
        }
    }
}

/* Of equals, the widest wins. */
static candidate choose_box(const lp_sweep_space *space, tally_sheet sheets[]) {
    const int distances = space->scales[LP_DISTANCE].count;
    const int last_angle = space->scales[LP_ANGLE].count - 1;
    double all_lit = 0;
    for (int bin = 0; bin < distances; bin++) {
        all_lit += sheets[bin][last_angle][LP_INCIDENCE_BINS - 1].lit;
    }
    candidate best = {0};
    for (int angle = lp_find_bin(&space->scales[LP_ANGLE], space->spread / 8); angle <= last_angle; angle++) {
        for (int incidence = lp_find_bin(&space->scales[LP_INCIDENCE], LP_FACING_DEGREES);
             incidence < LP_INCIDENCE_BINS; incidence++) {
            const double bonus = (angle == last_angle ? WHOLE_AXIS_BONUS : 1) *
                                 (incidence == LP_INCIDENCE_BINS - 1 ? WHOLE_AXIS_BONUS : 1);
            for (int bin = 0, first = 0, lit = 0; bin < distances; bin++) {
                const tally cell = sheets[bin][angle][incidence];
                first = cell.unsafe ? bin + 1 : first;
                lit = cell.unsafe ? 0 : lit + cell.lit;
                if (lit > LEAST_PART * all_lit && lit * bonus >= best.score) {
                    best = (candidate){lit * bonus, first, bin + 1, angle, incidence};
                }
            }
        }
    }
    return best;
}

/* To two digits, and clearly to one side, since a fault's border may be ragged: 1 for up, -1 for down. */
static double round_past(double value, double side) {
    value *= 1 + side * MARGIN;
    const double step = pow(10, floor(log10(value)) - 1);
    return side * ceil(side * value / step) * step;
}

/* From the edges of bins out to the nearest points that are not safe. */
static lp_interval widen(const lp_sweep_points *points, lp_interval clean, const lp_safe_range *range) {
    const lp_interval whole = points->space->whole.along[LP_DISTANCE];
    const lp_interval core = range->box.along[LP_DISTANCE];
    lp_sweep_box beam = range->box;
    beam.along[LP_DISTANCE] = whole;
    for (const lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        const double distance = point->place.at[LP_DISTANCE];
        if (lp_is_unsafe(point, range->tolerance) && lp_box_holds(&beam, &point->place)) {
            clean.low = distance <= core.low ? fmax(clean.low, distance) : clean.low;
            clean.high = distance > core.low ? fmin(clean.high, distance) : clean.high;
        }
    }
    return (lp_interval){clean.low < whole.low ? whole.low : round_past(clean.low, 1),
                         clean.high > whole.high ? whole.high : round_past(clean.high, -1)};
}

bool lp_find_safe_range(const lp_sweep_points *points, lp_interval clean, lp_safe_range *range, lp_error *error) {
    const lp_sweep_scale *scales = points->space->scales;
    lp_arena scratch = {0};
    tally_sheet *sheets = LP_NEW(&scratch, tally_sheet, (size_t)scales[LP_DISTANCE].count, error);
    if (!sheets) {
        return false;
    }
    count_points(points, clean, range->tolerance, sheets);
    const candidate best = choose_box(points->space, sheets);
    lp_release_arena(&scratch);
    range->box = (lp_sweep_box){{{scales[LP_DISTANCE].edges[best.first], scales[LP_DISTANCE].edges[best.end]},
                                 {0, scales[LP_ANGLE].edges[best.angle + 1]},
                                 {0, scales[LP_INCIDENCE].edges[best.incidence + 1]}}};
    const lp_interval distances = range->box.along[LP_DISTANCE] = widen(points, clean, range);
    range->exists = best.score > 0 && distances.low < distances.high;
    return true;
}
