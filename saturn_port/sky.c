/* The sky: uniform, or brighter towards the zenith, and dark below the horizon. */
#include "light.h"

enum {
    /* A sample weighs 1 / cos, up to 2^this. One in 2^24 is more grazing, and counts as if it were not. */
    WEIGHT_BITS = 12
};

/* As a share of the zenith. */
static sp_unit brightness_towards(const sp_sky *sky, sp_direction direction) {
    const sp_unit height = sp_along(direction, sky->up);
    return height > 0 ? sp_mix(sky->horizon, SP_ONE, (sp_unit)sp_least(height, SP_ONE)) : 0;
}

/* By the receiver's cosine, over just the sky that it faces. Seen along its normal that is half a disc and half an
 * ellipse, so each climbing chord of the disc is shortened by the same share. */
bool sp_sample_sky(const sp_light *light, const sp_receiver *receiver, sp_pair random, sp_arrival *arrival,
                   sp_overflows *overflows) {
    const sp_sky *sky = &light->sky;
    const sp_unit open = sp_ratio(SP_FINE_ONE + sp_dot(receiver->normal, sky->up), 2 * SP_FINE_ONE);
    const sp_pair disc = sp_sample_disc(random);
    const sp_unit climb = sp_mix(sp_complement(disc.x), disc.y, open);
    const sp_unit cosine = sp_take_root(SP_FINE_ONE - sp_multiply(disc.x, disc.x) - sp_multiply(climb, climb)).value;
    const sp_frame frame = sp_upright_frame(receiver->normal, sky->up);
    arrival->path = sp_far_path(sp_from_frame(&frame, (sp_direction){disc.x, climb, cosine}));

    /* The luminance times pi * open / cosine. */
    const sp_unit share = sp_scale(sp_scale(open, SP_QUARTER_PI), brightness_towards(sky, arrival->path.direction));
    const sp_root inverse = sp_take_root(sp_greatest(sp_multiply(cosine, cosine), SP_FINE_ONE >> 2 * WEIGHT_BITS));
    const sp_amount scaled = sp_scale_wide(sp_scale_wide(light->luminance, share), inverse.inverse);
    arrival->amount = sp_amplify(scaled, 2 + SP_UNIT_BITS - inverse.exponent, overflows);
    return share > 0;
}

bool sp_look_at_sky(const sp_light *light, const sp_ray *ray, sp_arrival *arrival, sp_overflows *overflows) {
    (void)overflows;
    arrival->path.distance = SP_FAR;
    arrival->amount = sp_scale_wide(light->luminance, brightness_towards(&light->sky, ray->direction));
    return arrival->amount > 0;
}
