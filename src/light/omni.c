/* Omni and spot lights: a point or a ball, shaped by a photometric profile, a cone, both or neither. */
#include "light/ball.h"
#include "light/profile_table.h"
#include "light/ramp.h"

typedef struct omni_state {
    lp_float3 position;
    float radius;
    lp_float3 intensity; /* lux at a distance of 1, at the peak */
    bool is_spot;
    lp_cone_ramp cone;
    const lp_profile_table *profile; /* or null */
    lp_float_frame frame;
} omni_state;

/* As a share of the peak. */
LP_INLINE lp_floats shape_towards(const omni_state *omni, lp_vec3_lanes outward) {
    lp_floats share = lp_spread(1);
    if (omni->profile) {
        const lp_vec3_lanes in_profile = lp_into_frame(lp_spread_frame(&omni->frame), outward);
        share = lp_read_profile_table(omni->profile, &in_profile);
    }
    if (omni->is_spot) {
        const lp_floats ramp = lp_read_ramp(&omni->cone, outward);
        share *= ramp * ramp;
    }
    return share;
}

static void sample_point(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                         lp_arrival_lanes *arrival) {
    (void)random;
    const omni_state *omni = state;
    lp_aim_at(arrival, lp_subtract(lp_spread3(omni->position), receiver->position));
    const lp_floats share = shape_towards(omni, arrival->normal) / (arrival->distance * arrival->distance);
    arrival->amount = lp_scale(lp_spread3(omni->intensity), share);
}

/* The whole ball shows the intensity that its centre sends to the viewer. */
static lp_rgb_lanes luminance(const omni_state *omni, lp_vec3_lanes to_center) {
    const lp_floats share = shape_towards(omni, lp_normalize(lp_negate(to_center)));
    return lp_scale(lp_spread3(omni->intensity), share / (LP_PI_F * omni->radius * omni->radius));
}

static void sample_ball(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                        lp_arrival_lanes *arrival) {
    const omni_state *omni = state;
    const lp_vec3_lanes to_center = lp_subtract(lp_spread3(omni->position), receiver->position);
    const lp_floats versine = lp_ball_versine(to_center, omni->radius);
    arrival->direction = lp_sample_ball(to_center, versine, *random);
    lp_meet_ball(to_center, omni->radius, arrival);
    arrival->amount = lp_scale(luminance(omni, to_center), 2 * LP_PI_F * versine);
    arrival->density = 1 / (2 * LP_PI_F * versine);
}

static lp_mask look(const void *state, const lp_vec3_lanes *origin, lp_arrival_lanes *arrival) {
    const omni_state *omni = state;
    const lp_vec3_lanes to_center = lp_subtract(lp_spread3(omni->position), *origin);
    const lp_mask is_met = lp_meet_ball(to_center, omni->radius, arrival);
    if (lp_any(is_met)) {
        arrival->amount = luminance(omni, to_center);
    }
    return is_met;
}

static lp_floats density(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen) {
    (void)seen;
    const omni_state *omni = state;
    return 1 /
           (2 * LP_PI_F * lp_ball_versine(lp_subtract(lp_spread3(omni->position), receiver->position), omni->radius));
}

static bool find_outline(const void *state, lp_float3 point, lp_outline *outline) {
    const omni_state *omni = state;
    const lp_vec3 to_center = lp_vec3_subtract(lp_widen(omni->position), lp_widen(point));
    const double distance = lp_vec3_length(to_center);
    const double versine = lp_ball_versine(lp_spread3(lp_narrow(to_center)), omni->radius)[0];
    outline->luminance = lp_first_color(luminance(omni, lp_spread3(lp_narrow(to_center))));
    outline->near_depth = distance - omni->radius;
    outline->far_depth = distance - omni->radius / distance * omni->radius;
    return versine == 0 || lp_outline_cone(to_center, versine, outline);
}

/* A profile inside a cone has no closed form, so it is summed over a grid. */
static double integrate_shape(const omni_state *state, double reach) {
    enum {
        RINGS = 1024,
        SECTORS = 256
    };
    const lp_frame_lanes frame = lp_spread_frame(&state->frame);
    double sum = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        const double angle = reach * (ring + 0.5) / RINGS;
        lp_floats around = {0};
        for (int sector = 0; sector < SECTORS; sector += LP_LANE_COUNT) {
            const lp_floats turn = (lp_to_floats(sector + lp_lane_numbers()) + 0.5F) / (float)SECTORS;
            const lp_vec3_lanes inward = lp_sample_ring(lp_spread((float)lp_versine(angle)), turn);
            around += shape_towards(state, lp_negate(lp_from_frame(frame, inward)));
        }
        for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
            sum += around[lane] * sin(angle);
        }
    }
    return sum * (reach / RINGS) * (2 * LP_PI / SECTORS);
}

/* In steradians. */
static double lumens_per_candela(const lp_omni *omni, const omni_state *state, double reach) {
    if (omni->profile) {
        return omni->is_spot ? integrate_shape(state, reach) : omni->profile->flux / omni->profile->peak;
    }
    return omni->is_spot ? 2 * LP_PI * (2 * lp_versine(omni->inner_angle) + lp_versine(omni->outer_angle)) / 3
                         : 4 * LP_PI;
}

lp_rgb lp_peak_intensity(const lp_geometry *geometry, const lp_emitter *emitter) {
    const lp_float3 intensity = ((const omni_state *)emitter->state)->intensity;
    return lp_rgb_scale((lp_rgb){intensity.x, intensity.y, intensity.z}, pow(geometry->units_per_metre, -2));
}

bool lp_prepare_omni(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    static const lp_light_model point = {.sample = sample_point};
    static const lp_light_model ball = {sample_ball, look, density, find_outline};
    const lp_omni *omni = &light->omni;
    const double scale = workshop->geometry->units_per_metre;
    const lp_vec3 aim = lp_vec3_scale(omni->frame.z, -1);
    omni_state state = {.position = lp_narrow(lp_world_point(workshop->geometry, omni->position)),
                        .radius = (float)(omni->radius * scale),
                        .is_spot = omni->is_spot,
                        .cone = lp_prepare_ramp(aim, omni->inner_angle, omni->outer_angle),
                        .profile = omni->profile ? lp_prepare_profile(workshop, omni->profile) : NULL,
                        .frame = lp_narrow_frame(omni->frame)};
    if (omni->profile && !state.profile) {
        return false;
    }
    const double reach =
        fmin(omni->is_spot ? omni->outer_angle : LP_PI, omni->profile ? lp_profile_reach(state.profile) : LP_PI);
    const double steradians = omni->amount_is_flux ? lumens_per_candela(omni, &state, reach) : 1;
    if (steradians == 0) {
        return LP_FAIL(workshop->error, "%s: its profile is dark inside its cone, so it cannot give that flux",
                       light->name);
    }
    const lp_rgb intensity = lp_rgb_scale(light->tint, omni->amount / steradians * scale * scale);
    state.intensity = lp_narrow_rgb(intensity);
    emitter->model = state.radius > 0x1p-30F ? &ball : &point;
    emitter->extent = (lp_emitter_extent){.center = state.position,
                                          .radius = state.radius,
                                          .axis = lp_narrow(aim),
                                          .spread = (float)reach,
                                          .intensity = (float)lp_strength(intensity)};
    return lp_keep_state(workshop, &state, sizeof state, emitter);
}
