/* Every filter is separable. A thread keeps only the rows that its filters reach, and makes one row of errors at a
 * time: down the columns first, then along the row. */
#include "analysis/flip.h"

#include <omp.h>

#include "base/lane_exp.h"

/* The axes of YCxCz without their factors and offset, which a blur does not change. */
typedef enum plane {
    LUMINANCE,
    RED_GREEN,
    BLUE_YELLOW,
    PLANE_COUNT
} plane;

typedef enum kernel_name {
    LUMINANCE_BLUR,
    RED_GREEN_BLUR,
    WIDE_BLUR, /* blue-yellow takes the sum of this and the next */
    NARROW_BLUR,
    SMOOTHING,
    SLOPE,
    CURVATURE,
    KERNEL_COUNT
} kernel_name;

/* Which plane each kernel runs down. */
static const plane KERNEL_PLANES[KERNEL_COUNT] = {
    [RED_GREEN_BLUR] = RED_GREEN, [WIDE_BLUR] = BLUE_YELLOW, [NARROW_BLUR] = BLUE_YELLOW};

/* The blurs come first, and are the same along the row as down the column. */
enum {
    EDGE_X = NARROW_BLUR + 1,
    EDGE_Y,
    POINT_X,
    POINT_Y,
    RESPONSE_COUNT
};

static const struct {
    kernel_name down, along;
} RESPONSES[RESPONSE_COUNT] = {
    {LUMINANCE_BLUR, LUMINANCE_BLUR},   {RED_GREEN_BLUR, RED_GREEN_BLUR},  {WIDE_BLUR, WIDE_BLUR},
    {NARROW_BLUR, NARROW_BLUR},         [EDGE_X] = {SMOOTHING, SLOPE},     [EDGE_Y] = {SLOPE, SMOOTHING},
    [POINT_X] = {SMOOTHING, CURVATURE}, [POINT_Y] = {CURVATURE, SMOOTHING}};

enum {
    BLOCK = 4 * LP_LANE_COUNT /* pixels filtered together, so that their sums hide each other's latency */
};

/* From linear Rec. 709 to XYZ as shares of the white's, and back. */
static const lp_float_frame XYZ_FROM_RGB = {{0.43389303F, 0.21264935F, 0.01775361F},
                                            {0.37622417F, 0.71516913F, 0.10946803F},
                                            {0.18988280F, 0.07218152F, 0.87277836F}};

typedef struct kernel {
    int radius;
    float *weights; /* from the centre outwards */
    bool is_odd;
} kernel;

typedef struct flip_job {
    const lp_pair *pair;
    kernel kernels[KERNEL_COUNT];
    float wide_share; /* of the blue-yellow blur */
    lp_float_frame rgb_from_xyz;
    float greatest_distance; /* from green to blue */
    int reach;               /* the greatest radius */
    size_t stride;           /* floats in a row: whole blocks, and room to reach past both ends */
} flip_job;

/* One thread's rows of one side. */
typedef struct side_rows {
    float *planes;      /* a ring of 2 reach + 1 rows of each */
    float *columns;     /* a row for each kernel */
    float *responses;   /* a row for each */
    const float **taps; /* 2 reach + 1: what a filter's weights fall on */
} side_rows;

LP_INLINE lp_floats load(const float *from) {
    lp_floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Within 1e-6 of itself, for a base that is not negative and an exponent of 0 to 1. It is 0 below 1e-30. */
LP_INLINE lp_floats power(lp_floats base, lp_floats exponent) {
    return lp_keep(base > 1e-30F, lp_exp2(exponent * lp_log2(base)));
}

LP_INLINE lp_floats compress_for_lab(lp_floats share) {
    const float knee = 6 / 29.F;
    return lp_select(share > knee * knee * knee, power(share, lp_spread(1 / 3.F)),
                     share * (1 / (3 * knee * knee)) + 4 / 29.F);
}

/* L*a*b*, with the chroma weaker in the dark (the Hunt effect). */
LP_INLINE lp_vec3_lanes perceive(lp_rgb_lanes rgb) {
    const lp_vec3_lanes xyz = lp_from_frame(lp_spread_frame(&XYZ_FROM_RGB), rgb);
    const lp_vec3_lanes f = {compress_for_lab(xyz.x), compress_for_lab(xyz.y), compress_for_lab(xyz.z)};
    const lp_floats lightness = 116 * f.y - 16;
    return (lp_vec3_lanes){lightness, 5 * lightness * (f.x - f.y), 2 * lightness * (f.y - f.z)};
}

LP_INLINE lp_floats color_distance(lp_vec3_lanes a, lp_vec3_lanes b) {
    const lp_vec3_lanes gap = lp_subtract(a, b);
    return power(lp_abs(gap.x) + lp_sqrt(gap.y * gap.y + gap.z * gap.z), lp_spread(0.7F));
}

static double weigh(kernel_name name, double sigma, int distance) {
    const double x = distance / sigma;
    return exp(-x * x / 2) * (name == SLOPE ? x : name == CURVATURE ? x * x - 1 : 1);
}

/* Its positive weights sum to 1 and its negative ones to -1. Returns what the positive ones summed to before. */
static double shape_kernel(kernel_name name, double sigma, int radius, kernel *result) {
    double sums[2] = {0};
    for (int distance = -radius; distance <= radius; distance++) {
        const double weight = weigh(name, sigma, distance);
        sums[weight < 0] += fabs(weight);
    }
    result->is_odd = name == SLOPE;
    for (int distance = 0; distance <= radius; distance++) {
        const double weight = weigh(name, sigma, distance);
        const double share = weight / sums[weight < 0];
        /* A tail too faint for a float to feel is not worth its time. */
        result->weights[distance] = fabs(share) > 1e-8 ? (float)share : 0;
        result->radius = result->weights[distance] != 0 ? distance : result->radius;
    }
    return sums[0];
}

static bool prepare_job(lp_arena *arena, double pixels_per_degree, flip_job *job, lp_error *error) {
    /* Contrast sensitivity is a sum of a sqrt(pi / b) exp(-pi^2 r^2 / b), with r in degrees. */
    static const double a[] = {1, 1, 34.1, 13.5};
    static const double b[] = {0.0047, 0.0053, 0.04, 0.025};
    const double feature_sigma = 0.041 * pixels_per_degree;
    job->reach = (int)ceil(3 * pixels_per_degree * sqrt(b[WIDE_BLUR] / 2) / LP_PI);
    job->stride = (size_t)(job->pair->sides->width + BLOCK - 1) / BLOCK * BLOCK + 2 * (size_t)job->reach;
    double volumes[NARROW_BLUR + 1];
    for (kernel_name name = 0; name < KERNEL_COUNT; name++) {
        kernel *shaped = &job->kernels[name];
        if (!(shaped->weights = LP_NEW(arena, float, (size_t)job->reach + 1, error))) {
            return false;
        }
        if (name <= NARROW_BLUR) {
            const double sum = shape_kernel(name, pixels_per_degree * sqrt(b[name] / 2) / LP_PI, job->reach, shaped);
            volumes[name] = a[name] * sqrt(LP_PI / b[name]) * sum * sum;
        } else {
            shape_kernel(name, feature_sigma, (int)ceil(3 * feature_sigma), shaped);
        }
    }
    job->wide_share = (float)(volumes[WIDE_BLUR] / (volumes[WIDE_BLUR] + volumes[NARROW_BLUR]));
    job->rgb_from_xyz = lp_narrow_frame(
        lp_frame_dual(&(lp_frame){lp_widen(XYZ_FROM_RGB.x), lp_widen(XYZ_FROM_RGB.y), lp_widen(XYZ_FROM_RGB.z)}));
    job->greatest_distance =
        color_distance(perceive(lp_spread3((lp_float3){0, 1, 0})), perceive(lp_spread3((lp_float3){0, 0, 1})))[0];
    return true;
}

static float *plane_row(const flip_job *job, const side_rows *rows, int y, plane which) {
    return rows->planes + (size_t)(y % (2 * job->reach + 1) * PLANE_COUNT + (int)which) * job->stride;
}

static void take_row(const flip_job *job, lp_side side, int y, const side_rows *rows) {
    const lp_pair *pair = job->pair;
    const size_t width = (size_t)pair->sides->width;
    const double per_white = 1 / pair->peak;
    float *planes = plane_row(job, rows, y, LUMINANCE);
    for (size_t x = 0, pixel = (size_t)y * width; x < width; x++, pixel++) {
        const float *rgb = &pair->sides[pair->states[pixel] == LP_COMPARED ? side : LP_REFERENCE].rgb[3 * pixel];
        for (size_t channel = 0; channel < 3; channel++) {
            /* Light far too faint to see is dropped, since subnormal numbers are slow. */
            const double share = rgb[channel] * per_white;
            planes[channel * job->stride + x] = pair->code_meanings ? pair->code_meanings[(int)rgb[channel]].shown
                                                : share > 1e-12     ? (float)lp_lesser(share, 1)
                                                                    : 0;
        }
    }
    for (float *at = planes; at < planes + width; at += LP_LANE_COUNT) {
        const lp_rgb_lanes rgb = {load(at), load(at + job->stride), load(at + 2 * job->stride)};
        const lp_vec3_lanes xyz = lp_from_frame(lp_spread_frame(&XYZ_FROM_RGB), rgb);
        const lp_floats opposed[PLANE_COUNT] = {xyz.y, xyz.x - xyz.y, xyz.y - xyz.z};
        for (size_t which = 0; which < PLANE_COUNT; which++) {
            memcpy(at + which * job->stride, &opposed[which], sizeof *opposed);
        }
    }
}

/* taps[d] is the row that lies d from the centre, on either side of it. */
static void convolve(const kernel *filter, const float *const taps[], int width, float *result) {
    for (int x = 0; x < width; x += BLOCK) {
        lp_floats sums[BLOCK / LP_LANE_COUNT];
        for (int i = 0; i < BLOCK / LP_LANE_COUNT; i++) {
            sums[i] = filter->weights[0] * load(taps[0] + x + i * LP_LANE_COUNT);
        }
        for (int distance = 1; distance <= filter->radius; distance++) {
            for (int i = 0; i < BLOCK / LP_LANE_COUNT; i++) {
                const lp_floats after = load(taps[distance] + x + i * LP_LANE_COUNT);
                const lp_floats before = load(taps[-distance] + x + i * LP_LANE_COUNT);
                sums[i] += filter->weights[distance] * (filter->is_odd ? after - before : after + before);
            }
        }
        for (int i = 0; i < BLOCK / LP_LANE_COUNT; i++) {
            memcpy(result + x + i * LP_LANE_COUNT, &sums[i], sizeof *sums);
        }
    }
}

/* Past the picture's border, the border continues. */
static void filter_row(const flip_job *job, int y, const side_rows *rows) {
    const int width = job->pair->sides->width;
    const int last_row = job->pair->sides->height - 1;
    const float **taps = rows->taps + job->reach;
    for (kernel_name name = 0; name < KERNEL_COUNT; name++) {
        for (int row = y - job->reach; row <= y + job->reach; row++) {
            taps[row - y] = plane_row(job, rows, row < 0 ? 0 : row > last_row ? last_row : row, KERNEL_PLANES[name]);
        }
        float *columns = rows->columns + name * job->stride + job->reach;
        convolve(&job->kernels[name], taps, width, columns);
        for (int distance = 1; distance <= job->reach; distance++) {
            columns[-distance] = columns[0];
            columns[width - 1 + distance] = columns[width - 1];
        }
    }
    for (size_t i = 0; i < RESPONSE_COUNT; i++) {
        for (int distance = -job->reach; distance <= job->reach; distance++) {
            taps[distance] = rows->columns + RESPONSES[i].down * job->stride + job->reach + distance;
        }
        convolve(&job->kernels[RESPONSES[i].along], taps, width, rows->responses + i * job->stride);
    }
}

typedef struct appearance {
    lp_vec3_lanes color;
    lp_floats edge, point;
} appearance;

LP_INLINE appearance look_at(const flip_job *job, const float *responses) {
    lp_floats r[RESPONSE_COUNT];
    for (size_t i = 0; i < RESPONSE_COUNT; i++) {
        r[i] = load(responses + i * job->stride);
    }
    const lp_floats blue_yellow = lp_mix(r[NARROW_BLUR], r[WIDE_BLUR], lp_spread(job->wide_share));
    const lp_floats y = r[LUMINANCE_BLUR];
    const lp_rgb_lanes rgb =
        lp_into_frame(lp_spread_frame(&job->rgb_from_xyz), (lp_vec3_lanes){y + r[RED_GREEN_BLUR], y, y - blue_yellow});
    return (appearance){perceive((lp_rgb_lanes){lp_clamp(rgb.x, 0, 1), lp_clamp(rgb.y, 0, 1), lp_clamp(rgb.z, 0, 1)}),
                        lp_sqrt(r[EDGE_X] * r[EDGE_X] + r[EDGE_Y] * r[EDGE_Y]),
                        lp_sqrt(r[POINT_X] * r[POINT_X] + r[POINT_Y] * r[POINT_Y])};
}

static void judge_row(const flip_job *job, const side_rows rows[], float errors[]) {
    const int width = job->pair->sides->width;
    for (int x = 0; x < width; x += LP_LANE_COUNT) {
        appearance seen[LP_SIDE_COUNT];
        for (int side = 0; side < LP_SIDE_COUNT; side++) {
            seen[side] = look_at(job, rows[side].responses + x);
        }
        /* Large differences look alike, so the first 40% of the distance takes 95% of the scale. */
        const lp_floats distance = color_distance(seen[0].color, seen[1].color) * (1 / job->greatest_distance);
        const lp_floats color = lp_min(distance * (0.95F / 0.4F), 0.95F + (distance - 0.4F) * (0.05F / 0.6F));
        const lp_floats change = lp_max(lp_abs(seen[0].edge - seen[1].edge), lp_abs(seen[0].point - seen[1].point));
        const lp_floats error = power(color, lp_positive(1 - lp_sqrt(change * (float)M_SQRT1_2)));
        for (int lane = 0; lane < LP_LANE_COUNT && x + lane < width; lane++) {
            errors[x + lane] = error[lane];
        }
    }
}

static void judge_band(const flip_job *job, const side_rows rows[], int top, int bottom, float errors[]) {
    const lp_image *image = job->pair->sides;
    for (int y = top, next = top > job->reach ? top - job->reach : 0; y < bottom; y++) {
        for (; next <= y + job->reach && next < image->height; next++) {
            take_row(job, LP_REFERENCE, next, &rows[LP_REFERENCE]);
            take_row(job, LP_TEST, next, &rows[LP_TEST]);
        }
        filter_row(job, y, &rows[LP_REFERENCE]);
        filter_row(job, y, &rows[LP_TEST]);
        judge_row(job, rows, &errors[(size_t)y * (size_t)image->width]);
    }
}

static bool allocate_rows(lp_arena *arena, const flip_job *job, side_rows *rows, lp_error *error) {
    const size_t span = 2 * (size_t)job->reach + 1;
    *rows = (side_rows){LP_NEW(arena, float, span *PLANE_COUNT * job->stride, error),
                        LP_NEW(arena, float, KERNEL_COUNT * job->stride, error),
                        LP_NEW(arena, float, RESPONSE_COUNT * job->stride, error),
                        LP_NEW(arena, const float *, span, error)};
    return rows->planes && rows->columns && rows->responses && rows->taps;
}

bool lp_compute_flip(const lp_pair *pair, double pixels_per_degree, float errors[], lp_error *error) {
    lp_arena scratch = {0};
    flip_job job = {.pair = pair};
    const int height = pair->sides->height;
    bool is_ready = prepare_job(&scratch, pixels_per_degree, &job, error);
    const int bands = (int)fmin(omp_get_max_threads(), 1 + floor(height / (2.0 * job.reach)));
    side_rows *rows = LP_NEW(&scratch, side_rows, LP_SIDE_COUNT * (size_t)bands, error);
    for (int i = 0; i < LP_SIDE_COUNT * bands; i++) {
        is_ready = is_ready && rows && allocate_rows(&scratch, &job, &rows[i], error);
    }
    if (is_ready) {
#pragma omp parallel for num_threads(bands)
        for (int band = 0; band < bands; band++) {
            judge_band(&job, &rows[LP_SIDE_COUNT * band], height * band / bands, height * (band + 1) / bands, errors);
        }
    }
    lp_release_arena(&scratch);
    return is_ready;
}
