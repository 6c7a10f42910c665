#include "photometry/lookup.h"

static bool prepare_axis(lp_arena *arena, const double degrees[], int count, lp_guided_axis *axis, lp_error *error) {
    const int interval_count = count - 1;
    lp_angle_axis *angles = lp_allocate(arena, 1, sizeof *angles + (size_t)count * sizeof angles->intervals[0], error);
    if (!angles) {
        return false;
    }
    const double range = degrees[interval_count] - degrees[0];
    *angles = (lp_angle_axis){interval_count, (float)lp_radians(degrees[0]), (float)lp_radians(degrees[interval_count]),
                              true};
    for (int i = 0; i < interval_count; i++) {
        angles->intervals[i][0] = (float)lp_radians(degrees[i]);
        angles->intervals[i][1] = (float)(1 / lp_radians(fmax(degrees[i + 1] - degrees[i], 1e-30)));
        angles->intervals[i][2] = i + 1 < interval_count ? (float)lp_radians(degrees[i + 1]) : INFINITY;
        angles->is_even &= fabs(degrees[i] - degrees[0] - range * i / interval_count) < 1e-9;
    }
    for (int step = 0, interval = 0; step < LP_ANGLE_GUIDE_SIZE; step++) {
        while (interval + 1 < interval_count &&
               degrees[interval + 1] <= degrees[0] + range * step / LP_ANGLE_GUIDE_SIZE) {
            interval++;
        }
        axis->guide[step] = interval;
    }
    axis->angles = angles;
    return true;
}

bool lp_prepare_lookup(lp_arena *arena, const lp_profile *profile, lp_profile_lookup *lookup, lp_error *error) {
    const size_t rows = (size_t)profile->vertical_count;
    const size_t planes = (size_t)profile->horizontal_count;
    float(*cells)[4] = lp_allocate(arena, rows * planes, sizeof *cells, error);
    if (!cells || !prepare_axis(arena, profile->vertical, profile->vertical_count, &lookup->vertical, error) ||
        !prepare_axis(arena, profile->horizontal, profile->horizontal_count, &lookup->horizontal, error)) {
        return false;
    }
    for (size_t plane = 0; plane < planes; plane++) {
        const double *near = &profile->candela[plane * rows];
        const double *far = plane + 1 < planes ? near + rows : near;
        for (size_t row = 0; row + 1 < rows; row++) {
            const double corners[4] = {near[row], near[row + 1], far[row], far[row + 1]};
            for (int i = 0; i < 4; i++) {
                cells[plane * rows + row][i] = (float)(corners[i] / profile->peak);
            }
        }
    }
    lookup->profile = profile;
    lookup->cells = cells;
    return true;
}
