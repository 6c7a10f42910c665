#include "photometry/bake.h"

#include "image/image.h"
#include "photometry/bake_lookup.h"
#include "photometry/beam.h"
#include "photometry/lookup.h"

enum {
    SAMPLE_SIDE = 4, /* a texel is the mean of this many by this many points */
    PACKET_COUNT = SAMPLE_SIDE * SAMPLE_SIDE / LP_LANE_COUNT,
    MOST_SMOOTH_CODES = 4
};

/* A direction that the blur reads, as an offset in the plane that touches the sphere. */
typedef struct blur_tap {
    float x, y, weight;
} blur_tap;

typedef struct bake_job {
    const lp_bake_options *options;
    lp_bake_layout layout;
    lp_profile_lookup lookup;
    blur_tap *taps;
    int tap_count;
    float phi_arc; /* degrees */
    bool has_limits;
    bool is_blur_wide; /* so that no detail can hide within a texel */
    float dark_cosine; /* of the angle from the aim past which even the blur finds no light */
} bake_job;

/* The engine keeps it in 2048ths, counted from 1. */
static lp_bake_layout with_stored_scale(lp_bake_layout layout) {
    layout.scale = 1 + trunc(2048 * (layout.scale - 1)) / 2048;
    return layout;
}

/* Staggered rings under a Gaussian that is cut off at the radius, which is 2.5 standard deviations. */
static bool prepare_blur(lp_arena *arena, bake_job *job, lp_error *error) {
    const double degrees = job->options->blur_radius;
    const bool is_sharp = degrees < 1e-4; /* too little to move a direction that is held in floats */
    const int rings = 2 * (int)ceil(degrees);
    const int spokes = 4 * (int)ceil(sqrt(degrees));
    job->tap_count = is_sharp ? 1 : rings * spokes;
    if (!(job->taps = LP_NEW(arena, blur_tap, (size_t)job->tap_count, error))) {
        return false;
    }
    double total = 0;
    for (int i = 0; i < job->tap_count && !is_sharp; i++) {
        const int ring = i / spokes;
        const double step = lp_radians(degrees) / rings;
        const double deviations = 2.5 * (ring + 0.5) / rings;
        const double weight =
            (lp_versine((ring + 1) * step) - lp_versine(ring * step)) * exp(-deviations * deviations / 2);
        const double bearing = 2 * LP_PI * (i % spokes + ring / 2.0) / spokes;
        const double offset = tan((ring + 0.5) * step);
        job->taps[i] = (blur_tap){(float)(offset * sin(bearing)), (float)(offset * cos(bearing)), (float)weight};
        total += weight;
    }
    for (int i = 0; i < job->tap_count; i++) {
        job->taps[i].weight = is_sharp ? 1 : (float)(job->taps[i].weight / total);
    }
    return true;
}

static lp_floats read_blurred(const bake_job *job, lp_vec3_lanes direction) {
    const lp_vec3_lanes helper =
        lp_select3(lp_abs(direction.y) < 0.9F, lp_spread3((lp_float3){0, 1, 0}), lp_spread3((lp_float3){0, 0, 1}));
    const lp_vec3_lanes across = lp_normalize(lp_cross(helper, direction));
    const lp_frame_lanes frame = {lp_swap_engine_frame(across), lp_swap_engine_frame(lp_cross(direction, across)),
                                  lp_swap_engine_frame(direction)};
    lp_floats sum = {0};
    for (const blur_tap *tap = job->taps; tap < job->taps + job->tap_count; tap++) {
        const lp_vec3_lanes offset = lp_spread3((lp_float3){tap->x, tap->y, 1});
        sum += tap->weight * lp_look_up_profile(&job->lookup, lp_from_frame(frame, offset));
    }
    return sum;
}

/* Past an edge of the square, the map goes on as the other half of that edge. */
LP_INLINE void cross_fold(lp_floats *across, lp_floats *along) {
    const lp_mask is_past = lp_abs(*across) > 1;
    *across = lp_select(is_past, 2 * lp_sign(*across) - *across, *across);
    *along = lp_select(is_past, -*along, *along);
}

/* Undoes lp_place_on_map, for a place in texels. */
static lp_vec3_lanes find_direction(const lp_bake_layout *layout, lp_floats column, lp_floats row) {
    const float scale = (float)layout->scale;
    const lp_floats v = row / (float)layout->height;
    if (layout->map == LP_MAP_SPHERICAL) {
        const lp_floats turns = column / (float)(layout->width - 1);
        const lp_vec2_lanes phi = lp_on_circle(2 * LP_PI_F * lp_select(turns > 0.5F, turns - 1, turns));
        const lp_vec2_lanes theta = lp_on_circle(LP_PI_F * lp_clamp(v / scale, 0, 1 - 1e-6F));
        return (lp_vec3_lanes){theta.y * phi.x, theta.y * phi.y, theta.x};
    }
    lp_vec2_lanes point = {(2 * column / (float)layout->width - 1) / scale, (2 * v - 1) / scale};
    if (layout->is_rotated) {
        point = (lp_vec2_lanes){(point.x - point.y) / 2, (point.x + point.y) / 2};
    }
    cross_fold(&point.x, &point.y);
    cross_fold(&point.y, &point.x);
    const lp_floats z = 1 - lp_abs(point.x) - lp_abs(point.y);
    point = lp_fold_octahedron(point, z < 0);
    return lp_normalize((lp_vec3_lanes){point.x, point.y, z});
}

LP_INLINE lp_floats degrees_of(lp_floats sine, lp_floats cosine) {
    return lp_atan2(sine, cosine) * (180 / LP_PI_F);
}

/* How far a direction is outside the limits; not above 0 within them. */
static lp_floats degrees_past_limits(const bake_job *job, lp_vec3_lanes direction) {
    const lp_bake_options *options = job->options;
    const lp_floats theta = degrees_of(lp_hypotenuse(direction.x, direction.y), direction.z);
    const lp_floats past_theta =
        lp_max((float)options->theta_min - theta, lp_min(theta, lp_spread(180)) - (float)options->theta_max);
    const lp_floats turns = (degrees_of(direction.y, direction.x) - (float)options->phi_min) / 360 + 2;
    const lp_floats into_arc = 360 * (turns - lp_to_floats(lp_truncate(turns)));
    return lp_max(past_theta, lp_min(into_arc - job->phi_arc, 360 - into_arc));
}

/* 1 within the limits, and a smooth step down to 0 outside them. */
static lp_floats find_fade(const bake_job *job, lp_vec3_lanes direction, lp_floats column, lp_floats row) {
    lp_floats width = lp_spread((float)job->options->edge_fade);
    if (job->options->edge_fade < 0) {
        const lp_vec3_lanes neighbour =
            find_direction(&job->layout, column + lp_sign((float)job->layout.width / 2 - column),
                           row + lp_sign((float)job->layout.height / 2 - row));
        width = degrees_of(lp_length(lp_cross(direction, neighbour)), lp_dot(direction, neighbour));
    }
    const lp_floats share = lp_clamp(degrees_past_limits(job, direction) / width, 0, 1);
    return 1 - share * share * (3 - 2 * share);
}

static float mean_of_lanes(lp_floats values) {
    float total = 0;
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        total += values[lane];
    }
    return total / LP_LANE_COUNT;
}

/* Where the blurred light changes by only a few codes across a texel, four points with the same spread as the sixteen
 * have their mean. */
static bool find_smooth_mean(const bake_job *job, int column, int row, float *mean) {
    const float offset = sqrtf(5) / 8;
    const lp_floats x = (float)column + 0.5F + offset * lp_to_floats((lp_lane_numbers() & 1) * 2 - 1);
    const lp_floats y = (float)row + 0.5F + offset * lp_to_floats((lp_lane_numbers() & 2) - 1);
    const lp_floats shares = read_blurred(job, find_direction(&job->layout, x, y));
    const lp_floats codes = 255 * lp_sqrt(shares); /* roughly */
    *mean = mean_of_lanes(shares);
    return !lp_any(codes > lp_spread_least(codes) + (float)MOST_SMOOTH_CODES);
}

static float bake_texel(const bake_job *job, int column, int row) {
    lp_vec3_lanes directions[PACKET_COUNT];
    lp_floats fades[PACKET_COUNT];
    bool is_lit = false;
    bool is_faded = false;
    for (int i = 0; i < PACKET_COUNT; i++) {
        const lp_ints sample = i * LP_LANE_COUNT + lp_lane_numbers();
        const lp_floats x = (float)column + (lp_to_floats(sample % SAMPLE_SIDE) + 0.5F) / (float)SAMPLE_SIDE;
        const lp_floats y = (float)row + (lp_to_floats(sample / SAMPLE_SIDE) + 0.5F) / (float)SAMPLE_SIDE;
        directions[i] = find_direction(&job->layout, x, y);
        fades[i] = job->has_limits ? find_fade(job, directions[i], x, y) : lp_spread(1);
        is_lit |= lp_any((fades[i] > 0) & (directions[i].z >= job->dark_cosine));
        is_faded |= lp_any(fades[i] < 1);
    }
    float mean = 0;
    if (!is_lit || (job->is_blur_wide && !is_faded && find_smooth_mean(job, column, row, &mean))) {
        return mean;
    }
    lp_floats sum = {0};
    for (int i = 0; i < PACKET_COUNT; i++) {
        sum += fades[i] * read_blurred(job, directions[i]);
    }
    return mean_of_lanes(sum) / PACKET_COUNT;
}

/* Roughly the most degrees that a texel spans. */
static double texel_angle(const lp_bake_layout *layout) {
    const double across = layout->map == LP_MAP_SPHERICAL ? layout->width : layout->width * layout->scale;
    const double down = layout->height * layout->scale * (layout->map == LP_MAP_SPHERICAL ? 2 : 1);
    return 360 / lp_lesser(across, down) / (layout->is_rotated ? M_SQRT2 : 1);
}

static void match(float *a, float *b) {
    *a = *b = (*a + *b) / 2;
}

/* Where a fold lies outside the last centres of texels, no filter reaches across it, so both sides must be equal. */
static void match_folds(const lp_bake_layout *layout, float *shares) {
    const int width = layout->width;
    const int height = layout->height;
    const bool is_spherical = layout->map == LP_MAP_SPHERICAL;
    const bool has_border_folds = !is_spherical && !layout->is_rotated && layout->scale <= 1;
    for (int x = 0; has_border_folds && layout->scale > 1 - 1.0 / height && x < width / 2; x++) {
        match(&shares[x], &shares[width - 1 - x]);
        match(&shares[(height - 1) * width + x], &shares[height * width - 1 - x]);
    }
    for (int y = 0; has_border_folds && layout->scale > 1 - 1.0 / width && y < height / 2; y++) {
        match(&shares[y * width], &shares[(height - 1 - y) * width]);
        match(&shares[(y + 1) * width - 1], &shares[(height - y) * width - 1]);
    }
    for (int y = 0; is_spherical && y < height; y++) {
        match(&shares[y * width], &shares[(y + 1) * width - 1]);
    }
}

static uint8_t round_to_code(double encoded) {
    return (uint8_t)(255 * lp_lesser(lp_greater(encoded, 0), 1) + 0.5);
}

/* The engine's stand-in for the sRGB curve, which is up to two codes off it. */
static double encode_engine_srgb(double share) {
    return share < 0.0031308 ? 12.92 * share : 1.13005 * sqrt(share - 0.00228) - 0.13448 * share + 0.005719;
}

static bool bake_with(lp_arena *scratch, const lp_profile *profile, const lp_bake_options *options,
                      const lp_baked_profile *baked, lp_error *error) {
    const int width = baked->layout.width;
    const int height = baked->layout.height;
    const double arc = options->phi_max - options->phi_min;
    const double dark_angle = lp_lit_angle(profile) + options->blur_radius + 0.1;
    bake_job job = {.options = options,
                    .layout = baked->layout,
                    .phi_arc = (float)(arc < 0 ? arc + 360 : arc),
                    .has_limits = arc < 360 || options->theta_min > 0 || options->theta_max < 180,
                    .is_blur_wide = options->blur_radius >= texel_angle(&baked->layout),
                    .dark_cosine = dark_angle < 179 ? (float)cos(lp_radians(dark_angle)) : -2};
    float *shares = LP_NEW(scratch, float, (size_t)width *(size_t)height, error);
    if (!shares || !lp_prepare_lookup(scratch, profile, &job.lookup, error) || !prepare_blur(scratch, &job, error)) {
        return false;
    }
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            shares[row * width + column] = bake_texel(&job, column, row);
        }
    }
    match_folds(&job.layout, shares);
    int any_code = 0;
    for (int i = 0; i < width * height; i++) {
        any_code |= baked->codes[i] = round_to_code(encode_engine_srgb(shares[i]));
    }
    return any_code || LP_FAIL(error, "the texture would be black; %s",
                               job.has_limits ? "the limits of phi and theta leave no light"
                                              : "the beam is too narrow, so give it a larger scale or less blur");
}

bool lp_bake_profile(lp_arena *arena, const lp_profile *profile, const lp_bake_options *options,
                     lp_baked_profile *baked, lp_error *error) {
    baked->layout = with_stored_scale(options->layout);
    baked->codes = LP_NEW(arena, uint8_t, (size_t)baked->layout.width * (size_t)baked->layout.height, error);
    lp_arena scratch = {0};
    const bool is_done = baked->codes && bake_with(&scratch, profile, options, baked, error);
    lp_release_arena(&scratch);
    return is_done;
}

bool lp_adopt_light_texture(lp_arena *arena, const lp_image *image, lp_bake_layout layout, lp_baked_profile *baked,
                            lp_error *error) {
    layout.width = image->width;
    layout.height = image->height;
    *baked = (lp_baked_profile){with_stored_scale(layout), LP_NEW(arena, uint8_t, lp_count_pixels(image), error)};
    for (size_t i = 0; baked->codes && i < lp_count_pixels(image); i++) {
        baked->codes[i] = round_to_code(lp_srgb_from_linear(image->rgb[3 * i]));
    }
    return baked->codes != NULL;
}
