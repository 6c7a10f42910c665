/* The sun: a distant disc of even luminance, sampled by its cone. */
#include "light/ball.h"

typedef struct sun_state {
    lp_float_frame frame;  /* z points to the sun */
    lp_float3 illuminance; /* lux: luminance x solid angle */
    float versine;         /* of the half-angle */
    float density;         /* 1/sr */
} sun_state;

static void sample_point(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                         lp_arrival_lanes *arrival) {
    (void)receiver, (void)random;
    const sun_state *sun = state;
    lp_aim_far_away(arrival, lp_spread3(sun->frame.z));
    arrival->amount = lp_spread3(sun->illuminance);
}

static void sample_disc(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                        lp_arrival_lanes *arrival) {
    (void)receiver;
    const sun_state *sun = state;
    lp_aim_far_away(arrival,
                    lp_from_frame(lp_spread_frame(&sun->frame), lp_sample_cone(lp_spread(sun->versine), *random)));
    arrival->amount = lp_spread3(sun->illuminance);
    arrival->density = lp_spread(sun->density);
}

static lp_mask look(const void *state, const lp_vec3_lanes *origin, lp_arrival_lanes *arrival) {
    (void)origin;
    const sun_state *sun = state;
    lp_aim_far_away(arrival, arrival->direction);
    arrival->amount = lp_scale(lp_spread3(sun->illuminance), lp_spread(sun->density));
    return lp_versine_between(arrival->direction, lp_spread3(sun->frame.z)) <= sun->versine;
}

static lp_floats density(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen) {
    (void)receiver, (void)seen;
    return lp_spread(((const sun_state *)state)->density);
}

static bool find_outline(const void *state, lp_float3 point, lp_outline *outline) {
    (void)point;
    const sun_state *sun = state;
    outline->luminance = lp_rgb_scale(lp_first_color(lp_spread3(sun->illuminance)), sun->density);
    outline->near_depth = outline->far_depth = LP_FAR_AWAY;
    return lp_outline_cone(lp_widen(sun->frame.z), sun->versine, outline);
}

bool lp_prepare_sun(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    static const lp_light_model point = {.sample = sample_point};
    static const lp_light_model disc = {sample_disc, look, density, find_outline};
    const lp_sun *sun = &light->sun;
    const bool has_size = sun->half_angle > 16 * LP_ROUNDING; /* floats cannot tell a smaller disc from a point */
    const double versine = lp_versine(sun->half_angle);
    const lp_frame_lanes frame = lp_frame_around(lp_spread3(lp_narrow(sun->to_sun)));
    /* The stated illuminance is on a surface facing the disc, over which the mean cosine is 1 - versine / 2. */
    const lp_rgb illuminance = lp_rgb_scale(light->tint, sun->illuminance / (1 - versine / 2));
    const sun_state state = {
        .frame = {lp_get_lane(&frame.x, 0), lp_get_lane(&frame.y, 0), lp_get_lane(&frame.z, 0)},
        .illuminance = lp_narrow_rgb(illuminance),
        .versine = (float)versine,
        .density = has_size ? (float)(1 / (2 * LP_PI * versine)) : 0,
    };
    emitter->model = has_size ? &disc : &point;
    emitter->extent = (lp_emitter_extent){.center = state.frame.z,
                                          .radius = (float)sqrt(2 * versine),
                                          .spread = LP_PI_F,
                                          .intensity = (float)lp_strength(illuminance)};
    return lp_keep_state(workshop, &state, sizeof state, emitter);
}
