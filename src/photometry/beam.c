#include "photometry/beam.h"

#include "base/vector.h"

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
