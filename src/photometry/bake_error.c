#include "photometry/bake_error.h"

#include "photometry/bake_lookup.h"
#include "photometry/lookup.h"

/* The lit cone and the rest of the sphere each get this many rings, so a narrow beam is looked at as closely as any. */
enum {
    RINGS = 540,
    SECTORS = 720
};

typedef struct error_job {
    const lp_baked_profile *baked;
    lp_profile_lookup lookup;
    lp_vec2_lanes sectors[SECTORS / LP_LANE_COUNT];
    lp_bake_error *measured;
} error_job;

/* Angles are in degrees. */
static void add_ring(const error_job *job, double gamma, double width) {
    const float sine = (float)sin(lp_radians(gamma));
    const lp_floats cosine = lp_spread((float)cos(lp_radians(gamma)));
    lp_bake_error *measured = job->measured;
    lp_floats sum = {0};
    lp_floats error_sum = {0};
    for (int i = 0; i < SECTORS / LP_LANE_COUNT; i++) {
        const lp_vec3_lanes direction = {sine * job->sectors[i].x, sine * job->sectors[i].y, cosine};
        const lp_floats share = lp_read_baked_profile(job->baked, direction);
        const lp_floats excess = share - lp_look_up_profile(&job->lookup, lp_swap_engine_frame(direction));
        sum += share;
        error_sum += lp_abs(excess);
        LP_FOR_EACH_LANE (lane, lp_abs(excess) > (float)fabs(measured->worst)) {
            if (fabsf(excess[lane]) > fabs(measured->worst)) {
                measured->worst = excess[lane];
                measured->worst_bearing = (lp_bearing){gamma, (i * LP_LANE_COUNT + lane + 0.5) * 360 / SECTORS};
            }
        }
    }
    const lp_profile *profile = job->lookup.profile;
    const double lumens = profile->peak * 2 * sine * sin(lp_radians(width / 2)) * 2 * LP_PI / SECTORS;
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        measured->flux += sum[lane] * lumens;
        measured->misplaced += error_sum[lane] * lumens / profile->flux;
    }
}

bool lp_measure_bake_error(lp_arena *arena, const lp_profile *profile, const lp_baked_profile *baked,
                           lp_bake_error *measured, lp_error *error) {
    error_job job = {.baked = baked, .measured = measured};
    if (!lp_prepare_lookup(arena, profile, &job.lookup, error)) {
        return false;
    }
    for (int i = 0; i < SECTORS; i++) {
        job.sectors[i / LP_LANE_COUNT].x[i % LP_LANE_COUNT] = (float)cos(2 * LP_PI * (i + 0.5) / SECTORS);
        job.sectors[i / LP_LANE_COUNT].y[i % LP_LANE_COUNT] = (float)sin(2 * LP_PI * (i + 0.5) / SECTORS);
    }
    *measured = (lp_bake_error){0};
    const double borders[] = {0, lp_lesser(lp_lit_angle(profile), 90), 180};
    for (int zone = 0; zone < 2; zone++) {
        const double width = (borders[zone + 1] - borders[zone]) / RINGS;
        for (int ring = 0; ring < RINGS; ring++) {
            add_ring(&job, borders[zone] + (ring + 0.5) * width, width);
        }
    }
    return true;
}
