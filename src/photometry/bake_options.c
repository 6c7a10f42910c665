/* Which layouts hold a profile's light, and which holds it best. */
#include <stdio.h>

#include "base/vector.h"
#include "photometry/bake.h"
#include "photometry/beam.h"

const char *const LP_BAKE_MAP_NAMES[2] = {[LP_MAP_OCTAHEDRAL] = "octahedral", [LP_MAP_SPHERICAL] = "spherical"};

static const double most_waste = 0.3;         /* of the whole map */
static const double most_side_by_blur = 8192; /* texels x degrees; it bounds the time of a bake */

lp_bake_options lp_default_bake_options(void) {
    return (lp_bake_options){.layout = {.width = LP_DEFAULT_BAKE_SIDE, .height = LP_DEFAULT_BAKE_SIDE, .scale = 1},
                             .blur_radius = LP_DEFAULT_BLUR_RADIUS,
                             .phi_max = 360,
                             .theta_max = 180,
                             .edge_fade = LP_AUTOMATIC_FADE};
}

/* In degrees from the aim, before the blur. */
static double kept_angle(const lp_profile *profile, const lp_bake_options *options) {
    const double limit = options->theta_max + lp_greater(options->edge_fade, 0);
    return lp_greater(options->theta_min, lp_lesser(lp_lit_angle(profile), limit));
}

/* At which the cone of that angle, with a margin of whole texels for the blur, just touches the texture's edge. */
static double largest_scale(const lp_bake_options *options, double angle, bool is_rotated) {
    const lp_bake_layout *layout = &options->layout;
    if (layout->map == LP_MAP_SPHERICAL) {
        const double margin = 2 * ceil(layout->height * options->blur_radius / 180) / layout->height;
        return 1 / lp_lesser(angle / 180 + margin, 1);
    }
    const double side = lp_greater(layout->width, layout->height);
    const double margin = 2 * ceil(side * options->blur_radius / 360) / side;
    const double sine = sin(lp_radians(angle));
    const double cosine = fabs(cos(lp_radians(angle)));
    if (is_rotated) {
        return 1 / (margin + (angle <= 90 ? M_SQRT2 * sine / (M_SQRT2 * sine + cosine) : 1 + cosine / (sine + cosine)));
    }
    return 1 / lp_lesser(margin + (angle <= 90 ? sine / (sine + cosine) : 1), 1);
}

static lp_bake_layout best_layout(const lp_bake_options *options, double angle) {
    lp_bake_layout best = options->layout;
    best.is_rotated = best.map == LP_MAP_OCTAHEDRAL && largest_scale(options, angle, true) > M_SQRT1_2;
    best.scale = lp_lesser(largest_scale(options, angle, best.is_rotated), LP_MOST_BAKE_SCALE);
    return best;
}

lp_bake_layout lp_best_bake_layout(const lp_profile *profile, const lp_bake_options *options) {
    return best_layout(options, kept_angle(profile, options));
}

double lp_suggested_scale(double scale) {
    return floor(scale * 1e4 + 1e-7) / 1e4;
}

/* How much of the whole map the texture spans. A rotated one's corners may stick out of the map. */
static double spanned_share(const lp_bake_layout *layout) {
    const double span = 1 / layout->scale;
    if (layout->map == LP_MAP_SPHERICAL) {
        return span;
    }
    const double overhang = lp_greater(span - 1, 0);
    return layout->is_rotated ? span * span / 2 - overhang * overhang : span * span;
}

static bool check_ranges(const lp_bake_options *options, lp_error *error) {
    const lp_bake_layout *layout = &options->layout;
    const struct {
        const char *name;
        double value, least, most;
    } ranges[] = {{"width", layout->width, LP_LEAST_BAKE_SIDE, LP_MOST_BAKE_SIDE},
                  {"height", layout->height, LP_LEAST_BAKE_SIDE, LP_MOST_BAKE_SIDE},
                  {"scale", layout->scale, LP_LEAST_BAKE_SCALE, LP_MOST_BAKE_SCALE},
                  {"blur radius", options->blur_radius, 0, LP_MOST_BLUR_RADIUS},
                  {"least phi", options->phi_min, -360, 360},
                  {"greatest phi", options->phi_max, -360, 360},
                  {"least theta", options->theta_min, 0, 180},
                  {"greatest theta", options->theta_max, 0, 180},
                  {"edge fade", options->edge_fade, LP_AUTOMATIC_FADE, 180}};
    for (size_t i = 0; i < LP_COUNT_OF(ranges); i++) {
        if (!(ranges[i].value >= ranges[i].least && ranges[i].value <= ranges[i].most)) {
            return LP_FAIL(error, "the texture's %s must be from %g to %g, not %g", ranges[i].name, ranges[i].least,
                           ranges[i].most, ranges[i].value);
        }
    }
    if (lp_greater(layout->width, layout->height) * options->blur_radius > most_side_by_blur) {
        return LP_FAIL(error, "a blur of %g degrees leaves no detail for so many texels; give sides of at most %.0f",
                       options->blur_radius, floor(most_side_by_blur / options->blur_radius));
    }
    if (options->theta_min >= options->theta_max) {
        return LP_FAIL(error, "theta from %g to %g holds no direction; give the smaller angle first",
                       options->theta_min, options->theta_max);
    }
    const double arc = options->phi_max - options->phi_min;
    if (arc == 0 || arc <= -360) {
        return LP_FAIL(error, "phi from %g to %g holds no direction; the whole turn is from 0 to 360", options->phi_min,
                       options->phi_max);
    }
    return layout->map == LP_MAP_OCTAHEDRAL || !layout->is_rotated ||
           LP_FAIL(error, "only the octahedral map can be rotated");
}

bool lp_check_bake_options(const lp_profile *profile, const lp_bake_options *options, lp_error *error) {
    const bool is_in_range = check_ranges(options, error);
    if (!is_in_range || !profile) {
        return is_in_range;
    }
    const lp_bake_layout *layout = &options->layout;
    const double angle = kept_angle(profile, options);
    const lp_bake_layout best = best_layout(options, angle);
    char advice[64];
    snprintf(advice, sizeof advice, "the best is %.4f, %s rotation", lp_suggested_scale(best.scale),
             best.is_rotated ? "with" : "without");
    const char *rotation = layout->is_rotated ? " with rotation" : "";
    if (layout->scale > largest_scale(options, angle, layout->is_rotated) + 1e-9) {
        return LP_FAIL(error, "a scale of %g%s crops the light, which reaches %.4g degrees from the aim; %s",
                       layout->scale, rotation, angle, advice);
    }
    if (spanned_share(layout) - spanned_share(&best) >= most_waste) {
        lp_warn(error, "a scale of %g%s wastes %.0f%% of the texture; %s", layout->scale, rotation,
                100 * (1 - spanned_share(&best) / spanned_share(layout)), advice);
    }
    return true;
}
