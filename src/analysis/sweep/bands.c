/* Splits an axis where the error changes its size. */
#include "analysis/sweep/ranges.h"

static const double COST_OF_A_BAND = 0.6; /* squared decades of error, times bins */
static const double FAIR_PART = 0.05;
static const double LAW_SCATTER = 0.01;

static double worse_of(double a, double b) {
    return fabs(b) > fabs(a) ? b : a;
}

static void add_point(const lp_sweep_point *point, lp_sweep_band *band) {
    band->worst_error = worse_of(band->worst_error, point->error);
    band->worst_share = worse_of(band->worst_share, point->share);
    band->is_unsure |= point->is_unsure;
    band->count++;
    if (point->is_surveyed) {
        band->mean_share += (fabs(point->share) - band->mean_share) / (double)++band->surveyed;
        band->lit += point->is_lit;
    }
}

void lp_fill_bins(const lp_sweep_points *points, const lp_sweep_box *box, lp_sweep_axis axis, lp_sweep_band bins[]) {
    const lp_sweep_scale *scale = &points->space->scales[axis];
    for (int i = 0; i < scale->count; i++) {
        bins[i] = (lp_sweep_band){.span = {scale->edges[i], scale->edges[i + 1]}};
    }
    for (const lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        if (lp_box_holds(box, &point->place)) {
            add_point(point, &bins[point->bins[axis]]);
        }
    }
}

/* How much these bins differ among themselves. Safe ones are all alike, and a decade from any other. */
static double find_scatter(const lp_sweep_band bins[], int first, int end, double tolerance) {
    double counts[2] = {0};
    double sums[2] = {0};
    double squares = 0;
    for (const lp_sweep_band *bin = bins + first; bin < bins + end; bin++) {
        const bool is_safe = fabs(bin->worst_share) <= tolerance;
        const double levels[2] = {is_safe ? 0 : 1 + log10(fabs(bin->worst_share) / tolerance),
                                  is_safe ? 0 : 1 + log10(fmax(bin->mean_share / tolerance, 1))};
        for (int i = 0; i < 2 && (i ? bin->surveyed : bin->count) > 0; i++) {
            counts[i]++;
            sums[i] += levels[i];
            squares += levels[i] * levels[i];
        }
    }
    return squares - sums[0] * sums[0] / fmax(counts[0], 1) - sums[1] * sums[1] / fmax(counts[1], 1);
}

/* By dynamic programming. Sets the first bin of each band and then their end, and returns how many there are. */
static int split_bins(const lp_sweep_band bins[], int count, double tolerance, int starts[LP_MOST_BANDS + 1]) {
    double costs[LP_MOST_BANDS][LP_MOST_BINS + 1] = {0}; /* of the bins before an end, in 1, 2 ... bands */
    int last_starts[LP_MOST_BANDS][LP_MOST_BINS + 1] = {0};
    for (int end = 1; end <= count; end++) {
        for (int band = 0; band < LP_MOST_BANDS; band++) {
            costs[band][end] = band ? INFINITY : find_scatter(bins, 0, end, tolerance);
        }
        for (int first = 1; first < end; first++) {
            const double cost = COST_OF_A_BAND + find_scatter(bins, first, end, tolerance);
            for (int band = 1; band < LP_MOST_BANDS; band++) {
                if (costs[band - 1][first] + cost < costs[band][end]) {
                    costs[band][end] = costs[band - 1][first] + cost;
                    last_starts[band][end] = first;
                }
            }
        }
    }
    int last = 0;
    for (int band = 1; band < LP_MOST_BANDS; band++) {
        last = costs[band][count] < costs[last][count] ? band : last;
    }
    starts[last + 1] = count;
    for (int band = last; band >= 0; band--) {
        starts[band] = last_starts[band][starts[band + 1]];
    }
    return last + 1;
}

/* Leaves out the bin beside the border, if there are others, since the border may run through it. */
static double find_worst_share(const lp_sweep_band bins[], int first, int end, int beside) {
    double worst = 0;
    for (int i = first; i < end; i++) {
        worst = i != beside || end - first == 1 ? fmax(worst, fabs(bins[i].worst_share)) : worst;
    }
    return worst;
}

/* Where the mean share passes half way from that of the bin before these two to that of the bin after. */
static double split_by_mean(const lp_sweep_points *points, const lp_sweep_cut *cut, lp_sweep_axis axis,
                            const int starts[3]) {
    enum {
        SLOTS = 32
    };
    const lp_sweep_band *pair = &cut->bins[starts[1] - 1];
    const double before = pair[starts[1] - starts[0] > 1 ? -1 : 0].mean_share;
    const double after = pair[starts[2] - starts[1] > 1 ? 2 : 1].mean_share;
    const double width = (pair[1].span.high - pair[0].span.low) / SLOTS;
    double gains[SLOTS + 1] = {0};
    for (const lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        const double slot = (point->place.at[axis] - pair[0].span.low) / width;
        if (point->is_surveyed && slot >= 0 && slot < SLOTS && lp_box_holds(&cut->box, &point->place)) {
            gains[(int)slot + 1] += (fabs(point->share) - (before + after) / 2) * (before - after);
        }
    }
    int best = 0;
    for (int slot = 1; slot <= SLOTS; slot++) {
        gains[slot] += gains[slot - 1];
        best = gains[slot] > gains[best] ? slot : best;
    }
    return pair[0].span.low + best * width;
}

/* Just past the last point that is too bad for the better of two bands, if their worst points tell them apart. `starts`
 * has their first bins, and then their end. */
static double place_border(const lp_sweep_points *points, const lp_sweep_cut *cut, lp_sweep_axis axis,
                           const int starts[3], double tolerance) {
    const int middle = starts[1];
    const double before = find_worst_share(cut->bins, starts[0], middle, middle - 1);
    const double after = find_worst_share(cut->bins, middle, starts[2], middle);
    const double better = fmin(before, after);
    const double limit = better <= tolerance ? tolerance : 1.5 * better;
    if (fmax(before, after) <= limit) {
        return split_by_mean(points, cut, axis, starts);
    }
    const double side = before > after ? 1 : -1;
    double border = -INFINITY;
    for (const lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        const bool is_beside = point->bins[axis] == middle - 1 || point->bins[axis] == middle;
        if (is_beside && fabs(point->share) > limit && lp_box_holds(&cut->box, &point->place)) {
            border = fmax(border, side * point->place.at[axis]);
        }
    }
    return isfinite(border) ? side * nextafter(border, INFINITY) : cut->bins[middle].span.low;
}

void lp_cut_along(const lp_sweep_points *points, lp_sweep_axis axis, double tolerance, lp_sweep_cut *cut) {
    lp_fill_bins(points, &cut->box, axis, cut->bins);
    int starts[LP_MOST_BANDS + 1];
    const int count = split_bins(cut->bins, points->space->scales[axis].count, tolerance, starts);
    const lp_interval whole = cut->box.along[axis];
    cut->band_count = 0;
    double low = whole.low;
    for (int i = 0; i < count; i++) {
        const double high =
            i + 1 < count ? fmin(place_border(points, cut, axis, &starts[i], tolerance), whole.high) : whole.high;
        if (high > low) {
            cut->bands[cut->band_count++] = (lp_sweep_band){.span = {low, high}};
            low = high;
        }
    }
    for (const lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        lp_sweep_band *band = cut->bands;
        while (band + 1 < cut->bands + cut->band_count && point->place.at[axis] > band->span.high) {
            band++;
        }
        if (lp_box_holds(&cut->box, &point->place)) {
            add_point(point, band);
        }
    }
}

lp_interval lp_find_best_band(const lp_sweep_cut *cut, const lp_sweep_scale *scale) {
    size_t lit = 0;
    for (int i = 0; i < cut->band_count; i++) {
        lit += cut->bands[i].lit;
    }
    const lp_sweep_band *best = NULL;
    for (const lp_sweep_band *band = cut->bands; band < cut->bands + cut->band_count; band++) {
        const bool is_fair = (double)band->lit >= FAIR_PART * (double)lit;
        best = is_fair && (!best || band->mean_share < best->mean_share) ? band : best;
    }
    best = best ? best : cut->bands;
    const lp_interval inner = {
        best > cut->bands ? scale->edges[lp_find_bin(scale, best->span.low) + 1] : best->span.low,
        best + 1 < cut->bands + cut->band_count ? scale->edges[lp_find_bin(scale, best->span.high)] : best->span.high};
    return inner.low < inner.high ? inner : best->span;
}

/* A straight line through the logarithms, by least squares. */
lp_sweep_law lp_find_law(const lp_sweep_points *points, lp_interval clean, double tolerance) {
    double count = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0, sum_yy = 0;
    for (const lp_sweep_point *point = points->items; point < points->items + points->count; point++) {
        const double distance = point->place.at[LP_DISTANCE];
        if (point->is_surveyed && point->is_lit && distance > clean.low && distance < clean.high) {
            const double x = log(distance);
            const double y = log(lp_brightest(point->test) / lp_brightest(point->reference));
            count++;
            sum_x += x;
            sum_y += y;
            sum_xx += x * x;
            sum_xy += x * y;
            sum_yy += y * y;
        }
    }
    const double covariance = sum_xy - sum_x * sum_y / count;
    const double power = covariance / (sum_xx - sum_x * sum_x / count);
    const double scatter = (sum_yy - sum_y * sum_y / count - power * covariance) / count;
    const double offset = (sum_y - power * sum_x) / count;
    const double size = sqrt(sum_yy / count);
    const bool holds = size > tolerance && scatter < pow(fmin(LAW_SCATTER, size / 10), 2);
    return (lp_sweep_law){holds, exp(offset), round(100 * power) / 100 + 0.0};
}
