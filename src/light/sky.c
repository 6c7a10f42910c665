/* The sky: uniform, or CIE overcast, and dark below the horizon. */
#include "base/warp.h"
#include "light/emitter.h"

typedef struct sky_state {
    lp_float3 up;
    lp_float3 zenith;    /* cd/m2 */
    float horizon_share; /* of that */
    float overhang;      /* the sine of the angle by which it reaches below the horizon */
} sky_state;

static lp_mask look(const void *state, const lp_vec3_lanes *origin, lp_arrival_lanes *arrival) {
    (void)origin;
    const sky_state *sky = state;
    const lp_floats height = lp_dot(arrival->direction, lp_spread3(sky->up));
    lp_aim_far_away(arrival, arrival->direction);
    arrival->amount = lp_scale(lp_spread3(sky->zenith), sky->horizon_share + (1 - sky->horizon_share) * height);
    return height > -sky->overhang;
}

/* The share of the receiver's view, weighted by its cosine, that is sampled. */
static lp_floats sky_share(const sky_state *sky, const lp_receiver_lanes *receiver) {
    return sky->overhang > 0 ? lp_spread(1) : 0.25F * lp_length_squared(lp_add(receiver->normal, lp_spread3(sky->up)));
}

static lp_floats density(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen) {
    return lp_positive(lp_dot(receiver->normal, seen->direction) / (LP_PI_F * sky_share(state, receiver)));
}

/* By the receiver's cosine, over just the sky that it faces. Seen along its normal that is half a disc and half an
 * ellipse, so each climbing chord of the disc is shortened by the same share. */
static void sample(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                   lp_arrival_lanes *arrival) {
    const sky_state *sky = state;
    const lp_floats share = sky_share(sky, receiver);
    const lp_vec2_lanes disc = lp_sample_disc(*random);
    const lp_floats climb = lp_mix(lp_complement(disc.x), disc.y, share);
    arrival->direction =
        lp_from_frame(lp_upright_frame(receiver->normal, lp_spread3(sky->up)), lp_raise_to_hemisphere(disc.x, climb));
    const lp_mask is_sky = look(sky, &receiver->position, arrival);
    arrival->density = density(sky, receiver, arrival);
    arrival->amount = lp_keep3(is_sky & (arrival->density > 0), lp_scale(arrival->amount, 1 / arrival->density));
}

bool lp_prepare_sky(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    static const lp_light_model model = {sample, look, density, NULL};
    const lp_rgb zenith = lp_rgb_scale(light->tint, light->sky.luminance);
    const sky_state state = {lp_narrow(light->sky.zenith), lp_narrow_rgb(zenith), light->sky.overcast ? 1 / 3.F : 1,
                             (float)light->sky.overhang};
    emitter->model = &model;
    emitter->extent = (lp_emitter_extent){.center = state.up,
                                          .radius = sqrtf(2 + 2 * state.overhang),
                                          .spread = LP_PI_F,
                                          .intensity = (float)(LP_PI * lp_strength(zenith))};
    return lp_keep_state(workshop, &state, sizeof state, emitter);
}
