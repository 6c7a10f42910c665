/* A line moves up through y, and keeps the segments that it crosses in order of x. They change places only by swapping
 * with a neighbour, towards their order at the next end of any, so rounding can neither stall nor derail it. */
#include "trace/sweep.h"

#include <stdlib.h>

#include "base/vector.h"

enum {
    MOST_CROSSED = 1024,
    LAYERS_OUTSIDE = 2 * MOST_CROSSED,
    STEPS_FOR_A_SWAP = 16,
    MOST_STEPS = 1 << 22 /* a few milliseconds */
};

/* Between a crossed segment and the next. */
typedef struct interval {
    int layers;
    double since;  /* the y up to which it has been dealt with */
    double closes; /* the y where the two change places, or infinity */
} interval;

typedef struct sweep_line {
    double y, end; /* no segment starts or ends between them */
    int count, closing_count;
    int steps; /* of work so far */
    lp_segment *crossed[MOST_CROSSED];
    interval intervals[MOST_CROSSED];
    int closing[MOST_CROSSED]; /* the intervals that do so before the end */
} sweep_line;

void lp_add_side(lp_sweep *sweep, lp_flat_point from, lp_flat_point to) {
    const bool is_rising = from.y < to.y;
    const lp_flat_point low = is_rising ? from : to;
    const lp_flat_point high = is_rising ? to : from;
    if (low.y == high.y || high.y <= sweep->least.y || low.y >= sweep->most.y ||
        lp_lesser(low.x, high.x) > sweep->most.x) {
        return;
    }
    sweep->is_full |= sweep->segment_count == LP_MOST_SEGMENTS;
    if (!sweep->is_full) {
        sweep->segments[sweep->segment_count++] = (lp_segment){.low = low.y,
                                                               .high = high.y,
                                                               .x = low.x,
                                                               .slope = (high.x - low.x) / (high.y - low.y),
                                                               .step = is_rising ? -1 : 1};
    }
}

/* The window is a hole in a cover without end, too thick to be undone by the sides that are left out beyond it. */
void lp_start_sweep(lp_sweep *sweep, const lp_flat_point window[], int count) {
    sweep->is_full = false;
    sweep->segment_count = sweep->gap_count = 0;
    sweep->least = sweep->most = window[0];
    for (const lp_flat_point *corner = window; corner < window + count; corner++) {
        sweep->least = (lp_flat_point){lp_lesser(sweep->least.x, corner->x), lp_lesser(sweep->least.y, corner->y)};
        sweep->most = (lp_flat_point){lp_greater(sweep->most.x, corner->x), lp_greater(sweep->most.y, corner->y)};
    }
    for (int i = 0; i < count; i++) {
        lp_add_side(sweep, window[(i + 1) % count], window[i]);
    }
    for (int i = 0; i < sweep->segment_count; i++) {
        sweep->segments[i].step *= LAYERS_OUTSIDE;
    }
}

static double x_at(const lp_segment *segment, double y) {
    return segment->x + segment->slope * (y - segment->low);
}

static int compare_starts(const void *first, const void *second) {
    const lp_segment *a = first;
    const lp_segment *b = second;
    return (a->low > b->low) - (a->low < b->low);
}

static void insert(sweep_line *line, lp_segment *segment) {
    const double x = x_at(segment, line->y);
    int place = line->count++;
    for (; place > 0 && x_at(line->crossed[place - 1], line->y) > x; place--) {
        line->crossed[place] = line->crossed[place - 1];
    }
    line->crossed[place] = segment;
}

/* Returns where the next one ends, if that is before `limit`. */
static double drop_ended(sweep_line *line, double limit) {
    int kept = 0;
    for (int i = 0; i < line->count; i++) {
        if (line->crossed[i]->high > line->y) {
            limit = lp_lesser(limit, line->crossed[i]->high);
            line->crossed[kept++] = line->crossed[i];
        }
    }
    line->count = kept;
    return limit;
}

static void add_gap(lp_sweep *sweep, lp_segment *left, const lp_segment *right, double from, double to) {
    if (left->across_gap != right || sweep->gaps[left->gap].y[1] != from) {
        if (x_at(right, from) <= x_at(left, from) && x_at(right, to) <= x_at(left, to)) {
            return;
        }
        if (sweep->gap_count == LP_MOST_TRAPEZOIDS) {
            sweep->is_full = true;
            return;
        }
        left->across_gap = right;
        left->gap = sweep->gap_count++;
        sweep->gaps[left->gap] = (lp_trapezoid){{from}, {x_at(left, from)}, {x_at(right, from)}};
    }
    lp_trapezoid *gap = &sweep->gaps[left->gap];
    gap->y[1] = to;
    gap->left[1] = x_at(left, to);
    gap->right[1] = x_at(right, to);
}

static void bring_up_to_date(lp_sweep *sweep, sweep_line *line, int place) {
    interval *between = &line->intervals[place];
    if (between->layers == 0 && between->since < line->y) {
        add_gap(sweep, line->crossed[place], line->crossed[place + 1], between->since, line->y);
    }
    between->since = line->y;
}

LP_INLINE void foresee(sweep_line *line, int place) {
    const lp_segment *left = line->crossed[place];
    const lp_segment *right = line->crossed[place + 1];
    const double overshoot = left->x_at_end - right->x_at_end;
    double *closes = &line->intervals[place].closes;
    if (overshoot <= 0) {
        return;
    }
    /* One that was closing is listed, and still is: its new side has passed its old one. */
    if (*closes == INFINITY) {
        line->closing[line->closing_count++] = place;
    }
    const double width = lp_greater(x_at(right, line->y) - x_at(left, line->y), 0);
    *closes = lp_lesser(line->y + (line->end - line->y) * (width / (width + overshoot)), line->end);
}

static int take_first_closing(sweep_line *line) {
    int first = 0;
    for (int i = 1; i < line->closing_count; i++) {
        first = line->intervals[line->closing[i]].closes < line->intervals[line->closing[first]].closes ? i : first;
    }
    const int place = line->closing[first];
    line->steps += line->closing_count + STEPS_FOR_A_SWAP;
    line->closing[first] = line->closing[--line->closing_count];
    return place;
}

static void swap_sides(lp_sweep *sweep, sweep_line *line, int place) {
    const int first = place > 0 ? place - 1 : place;
    const int last = place + 2 < line->count ? place + 1 : place;
    interval *between = &line->intervals[place];
    line->y = between->closes;
    for (int i = first; i <= last; i++) {
        bring_up_to_date(sweep, line, i);
    }
    lp_segment *left = line->crossed[place];
    line->crossed[place] = line->crossed[place + 1];
    line->crossed[place + 1] = left;
    between->layers += line->crossed[place]->step - left->step;
    between->closes = INFINITY;
    for (int i = first; i <= last; i++) {
        foresee(line, i);
    }
}

static void advance(lp_sweep *sweep, sweep_line *line) {
    for (int i = 0; i < line->count; i++) {
        line->crossed[i]->x_at_end = x_at(line->crossed[i], line->end);
    }
    int layers = LAYERS_OUTSIDE;
    for (int i = 0; i + 1 < line->count; i++) {
        layers += line->crossed[i]->step;
        line->intervals[i] = (interval){layers, line->y, INFINITY};
        foresee(line, i);
    }
    while (line->closing_count > 0 && line->steps <= MOST_STEPS) {
        swap_sides(sweep, line, take_first_closing(line));
    }
    line->y = line->end;
    for (int i = 0; i + 1 < line->count; i++) {
        bring_up_to_date(sweep, line, i);
    }
    line->steps += line->count;
}

bool lp_find_gaps(lp_sweep *sweep) {
    if (sweep->is_full) {
        return false;
    }
    qsort(sweep->segments, (size_t)sweep->segment_count, sizeof *sweep->segments, compare_starts);
    lp_segment *next = sweep->segments;
    const lp_segment *last = next + sweep->segment_count;
    sweep_line line;
    line.y = sweep->least.y;
    line.count = line.closing_count = line.steps = 0;
    while (line.y < sweep->most.y && line.steps <= MOST_STEPS) {
        for (; next < last && next->low <= line.y; next++) {
            if (line.count == MOST_CROSSED) {
                return false;
            }
            insert(&line, next);
        }
        line.end = drop_ended(&line, next < last ? next->low : sweep->most.y);
        advance(sweep, &line);
    }
    return !sweep->is_full && line.steps <= MOST_STEPS;
}
