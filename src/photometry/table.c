#include "photometry/table.h"

#include "base/vector.h"

/* Half of what separates any two angles that were read. */
static const double angle_slack = 5e-7;

/* A plane of the unfolded table, as a mixture of two stored ones. */
typedef struct plane {
    double angle; /* degrees */
    int stored, other;
    double other_share;
} plane;

static plane moved_to(plane original, double angle) {
    original.angle = angle;
    return original;
}

/* The functions on planes return the new count. */
static int mirror_about_last(plane *planes, int count) {
    const int last = count - 1;
    for (int i = 1; i <= last; i++) {
        planes[last + i] = moved_to(planes[last - i], 2 * planes[last].angle - planes[last - i].angle);
    }
    return count + last;
}

static int mirror_about_zero(const plane *planes, int count, plane *mirrored) {
    const int last = count - 1;
    for (int i = 0; i <= last; i++) {
        mirrored[last - i] = moved_to(planes[i], -planes[i].angle);
        mirrored[last + i] = planes[i];
    }
    return count + last;
}

/* Extends type C planes to exactly one turn from the first; 0 if their range implies no way to. */
static int complete_turn(plane *planes, int count) {
    const double first = planes[0].angle;
    const double range = planes[count - 1].angle - first;
    if (first == 0 && range == 90) {
        return mirror_about_last(planes, mirror_about_last(planes, count));
    }
    if ((first == 0 || fabs(first) == 90) && range == 180) {
        return mirror_about_last(planes, count);
    }
    if (range < 180 + angle_slack || range > 360 + angle_slack) {
        return 0;
    }
    if (range < 360 - angle_slack) {
        planes[count++] = moved_to(planes[0], first + 360);
    }
    return count;
}

/* Cuts a turn that starts elsewhere at C0, and joins its own two ends, which may have been measured twice. */
static int start_at_zero(plane *planes, int count, plane *turned) {
    const double cut = planes[0].angle < 0 ? 0 : 360;
    int after = 1;
    while (planes[after].angle < cut + angle_slack) {
        after++;
    }
    const plane low = planes[after - 1];
    const plane high = planes[after];
    planes[count - 1].other = planes[0].stored;
    planes[count - 1].other_share = 0.5;

    int used = 0;
    turned[used++] = (plane){0, low.stored, high.stored, lp_greater(0, (cut - low.angle) / (high.angle - low.angle))};
    for (int i = after; i < count; i++) {
        turned[used++] = moved_to(planes[i], planes[i].angle - cut);
    }
    for (int i = 1; planes[i].angle < cut - angle_slack; i++) {
        turned[used++] = moved_to(planes[i], planes[i].angle - cut + 360);
    }
    turned[used++] = moved_to(turned[0], 360);
    return used;
}

static bool replace_planes(lp_arena *arena, const plane *planes, int count, lp_profile *profile, lp_error *error) {
    const size_t length = (size_t)profile->vertical_count;
    double *angles = LP_NEW(arena, double, (size_t)count, error);
    double *candela = LP_NEW(arena, double, (size_t)count *length, error);
    if (!angles || !candela) {
        return false;
    }
    for (size_t i = 0; i < (size_t)count; i++) {
        const double *stored = &profile->candela[(size_t)planes[i].stored * length];
        const double *other = &profile->candela[(size_t)planes[i].other * length];
        angles[i] = planes[i].angle;
        for (size_t j = 0; j < length; j++) {
            candela[i * length + j] = (1 - planes[i].other_share) * stored[j] + planes[i].other_share * other[j];
        }
    }
    profile->horizontal_count = count;
    profile->horizontal = angles;
    profile->candela = candela;
    return true;
}

bool lp_unfold_profile(lp_arena *arena, lp_profile *profile, lp_error *error) {
    int count = profile->horizontal_count;
    const double first = profile->horizontal[0];
    const double last = profile->horizontal[count - 1];
    if (count == 1) {
        profile->horizontal[0] = 0;
        return profile->type == LP_TYPE_C || LP_FAIL(error, "types A and B need at least two horizontal angles");
    }
    if (profile->type != LP_TYPE_C && first != 0) {
        return true;
    }
    plane *planes = LP_NEW(arena, plane, 4 * (size_t)count, error);
    plane *rearranged = LP_NEW(arena, plane, 4 * (size_t)count, error);
    if (!planes || !rearranged) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        planes[i] = (plane){.angle = profile->horizontal[i], .stored = i};
    }
    if (profile->type != LP_TYPE_C) {
        return replace_planes(arena, rearranged, mirror_about_zero(planes, count, rearranged), profile, error);
    }
    count = complete_turn(planes, count);
    if (count == 0) {
        return LP_FAIL(error,
                       "horizontal angles from %g to %g name no symmetry; give one plane, 0 to 90, 0 to 180, 90 to "
                       "270, -90 to 90, or over half a turn and at most a whole one",
                       first, last);
    }
    return first == 0 ? replace_planes(arena, planes, count, profile, error)
                      : replace_planes(arena, rearranged, start_at_zero(planes, count, rearranged), profile, error);
}

/* How solid angle is spread along one of the two angles. */
typedef enum density {
    DENSITY_EVEN,
    DENSITY_COSINE,
    DENSITY_SINE
} density;

/* For each angle, the integral of the density under the tent that is 1 there and 0 at its neighbours. */
static double *integrate_tents(lp_arena *arena, const double *angles, int count, density kind, lp_error *error) {
    double *weights = LP_NEW(arena, double, (size_t)count, error);
    const double phase = kind == DENSITY_SINE ? 90 : 0;
    for (int i = 0; weights && i + 1 < count; i++) {
        const double low = lp_radians(angles[i] - phase);
        const double high = lp_radians(angles[i + 1] - phase);
        const double half = (high - low) / 2;
        const double mean_sine = sin(low + half) * sin(half) / half;
        weights[i] += kind == DENSITY_EVEN ? half : mean_sine - sin(low);
        weights[i + 1] += kind == DENSITY_EVEN ? half : sin(high) - mean_sine;
    }
    if (weights && count == 1) {
        weights[0] = 2 * LP_PI;
    }
    return weights;
}

bool lp_measure_profile(lp_arena *arena, lp_profile *profile, lp_error *error) {
    static const struct {
        density vertical, horizontal;
    } densities[] = {[LP_TYPE_C] = {DENSITY_SINE, DENSITY_EVEN},
                     [LP_TYPE_B] = {DENSITY_EVEN, DENSITY_COSINE},
                     [LP_TYPE_A] = {DENSITY_COSINE, DENSITY_EVEN}};
    const double *vertical =
        integrate_tents(arena, profile->vertical, profile->vertical_count, densities[profile->type].vertical, error);
    const double *horizontal = integrate_tents(arena, profile->horizontal, profile->horizontal_count,
                                               densities[profile->type].horizontal, error);
    if (!vertical || !horizontal) {
        return false;
    }
    const double *candela = profile->candela;
    profile->peak = profile->flux = 0;
    for (int i = 0; i < profile->horizontal_count; i++) {
        for (int j = 0; j < profile->vertical_count; j++, candela++) {
            profile->peak = lp_greater(profile->peak, *candela);
            profile->flux += *candela * horizontal[i] * vertical[j];
        }
    }
    return profile->flux > 0 || LP_FAIL(error, "the luminaire is dark: no intensity is above 0");
}
