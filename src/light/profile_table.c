#include "light/profile_table.h"

enum {
    GUIDE_SIZE = 1024
};

/* A direction meant to be on the last measured angle must not be lost to rounding. */
static const float EDGE_TOLERANCE = 2e-6F; /* rad */

typedef struct angle_axis {
    int interval_count;
    float first, last; /* rad */
    bool is_even;
    float intervals[][4]; /* start, 1 / width, end */
} angle_axis;

typedef struct guided_axis {
    const angle_axis *angles;
    int32_t guide[GUIDE_SIZE]; /* for each even step of angle, an interval that is not past it */
} guided_axis;

struct lp_profile_table {
    lp_profile_table *next;
    const lp_profile *profile;
    guided_axis vertical, horizontal;
    float (*cells)[4]; /* the four corners of each */
};

static bool prepare_axis(lp_light_workshop *workshop, const double degrees[], int count, guided_axis *axis) {
    const int interval_count = count - 1;
    angle_axis *angles = lp_allocate(&workshop->store->arena, 1,
                                     sizeof *angles + (size_t)count * sizeof angles->intervals[0], workshop->error);
    if (!angles) {
        return false;
    }
    const double range = degrees[interval_count] - degrees[0];
    *angles =
        (angle_axis){interval_count, (float)lp_radians(degrees[0]), (float)lp_radians(degrees[interval_count]), true};
    for (int i = 0; i < interval_count; i++) {
        angles->intervals[i][0] = (float)lp_radians(degrees[i]);
        angles->intervals[i][1] = (float)(1 / lp_radians(fmax(degrees[i + 1] - degrees[i], 1e-30)));
        angles->intervals[i][2] = i + 1 < interval_count ? (float)lp_radians(degrees[i + 1]) : INFINITY;
        angles->is_even &= fabs(degrees[i] - degrees[0] - range * i / interval_count) < 1e-9;
    }
    for (int step = 0, interval = 0; step < GUIDE_SIZE; step++) {
        while (interval + 1 < interval_count && degrees[interval + 1] <= degrees[0] + range * step / GUIDE_SIZE) {
            interval++;
        }
        axis->guide[step] = interval;
    }
    axis->angles = angles;
    return true;
}

const lp_profile_table *lp_prepare_profile(lp_light_workshop *workshop, const lp_profile *profile) {
    for (const lp_profile_table *made = workshop->store->profile_tables; made; made = made->next) {
        if (made->profile == profile) {
            return made;
        }
    }
    const size_t rows = (size_t)profile->vertical_count;
    const size_t planes = (size_t)profile->horizontal_count;
    lp_profile_table *table = LP_NEW(&workshop->store->arena, lp_profile_table, 1, workshop->error);
    float(*cells)[4] = lp_allocate(&workshop->store->arena, rows * planes, sizeof *cells, workshop->error);
    if (!table || !cells || !prepare_axis(workshop, profile->vertical, profile->vertical_count, &table->vertical) ||
        !prepare_axis(workshop, profile->horizontal, profile->horizontal_count, &table->horizontal)) {
        return NULL;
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
    table->profile = profile;
    table->cells = cells;
    table->next = workshop->store->profile_tables;
    return workshop->store->profile_tables = table;
}

typedef struct axis_place {
    lp_mask is_measured;
    lp_ints interval;
    lp_floats share; /* of the way through it */
} axis_place;

LP_INLINE axis_place locate(const guided_axis *axis, lp_floats angle) {
    const angle_axis *angles = axis->angles;
    const lp_floats share_of_range = (angle - angles->first) * (1 / (angles->last - angles->first));
    axis_place place = {.is_measured =
                            (angle >= angles->first - EDGE_TOLERANCE) & (angle <= angles->last + EDGE_TOLERANCE)};
    if (angles->is_even) {
        const lp_floats position = share_of_range * (float)angles->interval_count;
        place.interval = lp_to_index(position, angles->interval_count);
        place.share = lp_clamp(position - lp_to_floats(place.interval), 0, 1);
        return place;
    }
    const lp_ints step = lp_to_index(share_of_range * GUIDE_SIZE, GUIDE_SIZE);
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        place.interval[lane] = axis->guide[step[lane]];
    }
    lp_floats interval[4];
    lp_mask is_past = {0};
    do {
        place.interval -= is_past;
        lp_gather4(angles->intervals, sizeof angles->intervals[0], place.interval, interval);
        is_past = angle > interval[2];
    } while (lp_any(is_past));
    place.share = lp_clamp((angle - interval[0]) * interval[1], 0, 1);
    return place;
}

LP_INLINE lp_floats hypotenuse(lp_floats a, lp_floats b) {
    return lp_sqrt(a * a + b * b);
}

lp_floats lp_read_profile_table(const lp_profile_table *table, const lp_vec3_lanes *direction) {
    const lp_profile *profile = table->profile;
    const lp_vec3_lanes d = *direction;
    lp_floats vertical;
    lp_floats horizontal = {0};
    if (profile->type == LP_TYPE_A) {
        vertical = lp_atan2(d.x, hypotenuse(d.y, d.z));
        horizontal = lp_atan2(-d.y, -d.z);
    } else if (profile->type == LP_TYPE_B) {
        vertical = lp_atan2(d.x, -d.z);
        horizontal = lp_atan2(-d.y, hypotenuse(d.x, d.z));
    } else {
        vertical = lp_atan2(hypotenuse(d.x, d.y), -d.z);
        if (profile->horizontal_count > 1) {
            horizontal = lp_atan2(d.y, d.x);
            horizontal += lp_keep(horizontal < 0, lp_spread(2 * LP_PI_F));
        }
    }
    const axis_place row = locate(&table->vertical, vertical);
    const axis_place plane = profile->horizontal_count > 1 ? locate(&table->horizontal, horizontal)
                                                           : (axis_place){.is_measured = row.is_measured};
    lp_floats corners[4];
    lp_gather4(table->cells, sizeof table->cells[0], plane.interval * profile->vertical_count + row.interval, corners);
    return lp_keep(row.is_measured & plane.is_measured, lp_mix(lp_mix(corners[0], corners[1], row.share),
                                                               lp_mix(corners[2], corners[3], row.share), plane.share));
}

double lp_profile_reach(const lp_profile *profile) {
    if (profile->type != LP_TYPE_C) {
        return LP_PI;
    }
    const int rows = profile->vertical_count;
    for (int row = rows - 1; row > 0; row--) {
        for (int plane = 0; plane < profile->horizontal_count; plane++) {
            const double *candela = &profile->candela[plane * rows + row];
            if (candela[0] > 0 || candela[-1] > 0) {
                return lp_radians(profile->vertical[row]);
            }
        }
    }
    return 0;
}
