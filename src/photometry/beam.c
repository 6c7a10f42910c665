#include "photometry/beam.h"

#include "photometry/lookup.h"

/* Over the interval that starts at angles[0]. */
typedef struct cosine_range {
    double least, most;
} cosine_range;

static cosine_range find_cosines(const double angles[2]) {
    const double ends[2] = {cos(lp_radians(angles[0])), cos(lp_radians(angles[1]))};
    return (cosine_range){lp_lesser(ends[0], ends[1]), angles[0] * angles[1] < 0 ? 1 : lp_greater(ends[0], ends[1])};
}

/* In types A and B, cos gamma = cos V cos H. */
static double furthest_in_cell(const lp_profile *profile, int plane, int row) {
    if (profile->type == LP_TYPE_C) {
        return profile->vertical[row + 1];
    }
    const cosine_range a = find_cosines(&profile->vertical[row]);
    const cosine_range b = find_cosines(&profile->horizontal[plane]);
    return lp_degrees(acos(lp_lesser(a.least * b.least, lp_lesser(a.least * b.most, a.most * b.least))));
}

double lp_lit_angle(const lp_profile *profile) {
    const int rows = profile->vertical_count;
    const int next_plane = profile->horizontal_count > 1;
    double angle = 0;
    for (int plane = 0; plane + next_plane < profile->horizontal_count; plane++) {
        const double *near = &profile->candela[(size_t)plane * (size_t)rows];
        const double *far = next_plane ? near + rows : near;
        for (int row = 0; row + 1 < rows; row++) {
            if (near[row] + near[row + 1] + far[row] + far[row + 1] > 0) {
                angle = lp_greater(angle, furthest_in_cell(profile, plane, row));
            }
        }
    }
    return angle;
}

/* Where an angle falls among those of one axis. */
typedef struct place {
    size_t before, after;
    double before_weight, after_weight; /* both 0 outside them */
} place;

static place find_place(const double angles[], int count, double angle) {
    place found = {0, (size_t)count - 1, 0, 0};
    while (found.after - found.before > 1) {
        const size_t middle = (found.before + found.after) / 2;
        *(angles[middle] <= angle ? &found.before : &found.after) = middle;
    }
    const double low = angles[found.before];
    const double high = angles[found.after];
    if (angle > low - 1e-9 && angle < high + 1e-9) {
        found.after_weight = (angle - low) / (high - low);
        found.before_weight = 1 - found.after_weight;
    }
    return found;
}

/* Whether intensity stays the same when one of the table's angles becomes `sum` minus itself. */
static bool is_mirrored(const lp_profile *profile, bool is_vertical, double sum) {
    const double *angles = is_vertical ? profile->vertical : profile->horizontal;
    const int count = is_vertical ? profile->vertical_count : profile->horizontal_count;
    const int line_count = is_vertical ? profile->horizontal_count : profile->vertical_count;
    const size_t step = is_vertical ? 1 : (size_t)profile->vertical_count;
    const size_t line_step = is_vertical ? (size_t)profile->vertical_count : 1;
    for (int i = 0; i < count; i++) {
        const bool wraps = profile->type == LP_TYPE_C && angles[i] > sum;
        const place twin = find_place(angles, count, sum - angles[i] + (wraps ? 360 : 0));
        for (int j = 0; j < line_count; j++) {
            const double *line = &profile->candela[(size_t)j * line_step];
            const double mirrored =
                twin.before_weight * line[twin.before * step] + twin.after_weight * line[twin.after * step];
            if (fabs(mirrored - line[(size_t)i * step]) > 1e-6 * profile->peak) {
                return false;
            }
        }
    }
    return true;
}

static bool is_round(const lp_profile *profile) {
    const size_t rows = (size_t)profile->vertical_count;
    for (size_t i = rows; i < rows * (size_t)profile->horizontal_count; i++) {
        if (fabs(profile->candela[i] - profile->candela[i % rows]) > 1e-6 * profile->peak) {
            return false;
        }
    }
    return profile->type == LP_TYPE_C;
}

lp_symmetry lp_find_symmetry(const lp_profile *profile) {
    if (is_round(profile)) {
        return LP_SYMMETRY_ROUND;
    }
    const bool is_type_c = profile->type == LP_TYPE_C;
    return (is_mirrored(profile, false, is_type_c ? 360 : 0) ? LP_SYMMETRY_C0_C180 : LP_SYMMETRY_NONE) |
           (is_mirrored(profile, !is_type_c, is_type_c ? 180 : 0) ? LP_SYMMETRY_C90_C270 : LP_SYMMETRY_NONE);
}

static lp_bearing find_bearing(const lp_profile *profile, size_t index) {
    const double vertical = profile->vertical[index % (size_t)profile->vertical_count];
    const double horizontal = profile->horizontal[index / (size_t)profile->vertical_count];
    if (profile->type == LP_TYPE_C) {
        return (lp_bearing){vertical, horizontal};
    }
    const double v = lp_radians(vertical);
    const double h = lp_radians(horizontal);
    const double x = profile->type == LP_TYPE_B ? cos(h) * sin(v) : sin(v);
    const double y = profile->type == LP_TYPE_B ? -sin(h) : -cos(v) * sin(h);
    return (lp_bearing){lp_degrees(atan2(hypot(x, y), cos(v) * cos(h))), fmod(lp_degrees(atan2(y, x)) + 360, 360)};
}

lp_bearing lp_find_peak_bearing(const lp_profile *profile) {
    lp_bearing nearest = {INFINITY, 0};
    for (size_t i = 0; i < (size_t)profile->vertical_count * (size_t)profile->horizontal_count; i++) {
        const lp_bearing bearing = profile->candela[i] == profile->peak ? find_bearing(profile, i) : nearest;
        nearest = bearing.gamma < nearest.gamma ? bearing : nearest;
    }
    return nearest;
}

/* A turn less the longest gap between what reaches the threshold. `brightest` is a step that does. */
static double find_arc(const float shares[], int brightest, double threshold) {
    double longest_gap = 0;
    double gap_start = 0;
    for (int i = 0; i < LP_CUT_STEPS; i++) {
        const float *pair = &shares[(brightest + i) % LP_CUT_STEPS];
        if ((pair[0] < threshold) != (pair[1] < threshold)) {
            const double crossing = i + (threshold - pair[0]) / (pair[1] - pair[0]);
            gap_start = pair[1] < threshold ? crossing : gap_start;
            longest_gap = lp_greater(longest_gap, crossing - gap_start);
        }
    }
    return 360 * (1 - longest_gap / LP_CUT_STEPS);
}

static void fill_cut(const lp_profile_lookup *lookup, lp_cut *cut) {
    const float x = (float)cos(lp_radians(cut->c));
    const float y = (float)sin(lp_radians(cut->c));
    for (int i = 0; i < LP_CUT_STEPS; i += LP_LANE_COUNT) {
        const lp_floats turns = lp_to_floats(i + lp_lane_numbers()) / (float)LP_CUT_STEPS;
        const lp_vec2_lanes gamma = lp_on_circle(2 * LP_PI_F * lp_select(turns > 0.5F, turns - 1, turns));
        const lp_floats outward = lp_select(gamma.y == 0, lp_spread(1e-9F), gamma.y); /* the aim itself has no C */
        const lp_floats shares = lp_look_up_profile(lookup, (lp_vec3_lanes){x * outward, y * outward, -gamma.x});
        memcpy(&cut->shares[i], &shares, sizeof shares);
    }
    cut->shares[LP_CUT_STEPS] = cut->shares[0];
    int brightest = 0;
    for (int i = 0; i < LP_CUT_STEPS; i++) {
        brightest = cut->shares[i] > cut->shares[brightest] ? i : brightest;
    }
    const double greatest = cut->shares[brightest];
    const bool is_lit = greatest > 1e-5; /* by more than a rounded direction picks up from the next plane */
    cut->beam_angle = is_lit ? find_arc(cut->shares, brightest, 0.5 * greatest) : 0;
    cut->field_angle = is_lit ? find_arc(cut->shares, brightest, 0.1 * greatest) : 0;
}

bool lp_cut_profile(lp_arena *arena, const lp_profile *profile, lp_cut cuts[], int count, lp_error *error) {
    lp_profile_lookup lookup;
    if (!lp_prepare_lookup(arena, profile, &lookup, error)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (!(cuts[i].shares = LP_NEW(arena, float, LP_CUT_STEPS + 1, error))) {
            return false;
        }
        fill_cut(&lookup, &cuts[i]);
    }
    return true;
}
