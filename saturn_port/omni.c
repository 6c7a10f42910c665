/* Omni and spot lights: a point or a ball, shaped by a photometric profile, a cone, both or neither. */
#include "light.h"
#include "shape.h"

/* The whole of a ball shows what its centre sends to the viewer. */
static sp_amount intensity_towards(const sp_light *light, sp_direction outward) {
    const sp_omni *omni = &light->omni;
    const sp_unit ramp = sp_read_cone(&omni->cone, outward);
    sp_unit share = sp_scale(ramp, ramp);
    if (omni->profile && share > 0) {
        share = sp_scale(share, sp_read_profile(omni->profile, sp_into_frame(&omni->frame, outward)));
    }
    return sp_scale_wide(light->strength, share);
}

/* Turns a sample of the centre into one of the cone that the ball fills. Its luminance times that solid angle is the
 * centre's illuminance times 2 / (1 + cos), which stays exact however small the ball looks. */
static void spread_over_ball(const sp_omni *omni, sp_point start, sp_root distance, sp_pair random, sp_arrival *arrival,
                             sp_overflows *overflows) {
    const sp_unit sine = sp_share_of(omni->radius, distance);
    const sp_unit factor = sp_ratio(SP_ONE, (sp_wide)SP_ONE + sp_complement(sine));
    const sp_fine versine = sp_scale_wide(sp_multiply(sine, sine), factor);
    const sp_frame frame = sp_frame_around(arrival->path.direction);
    const sp_direction direction = sp_from_frame(&frame, sp_sample_cone(versine, random));
    const sp_chord chord = sp_find_chord(sp_subtract(omni->position, start), omni->radius, direction);
    const sp_fixed reach = chord.middle - chord.half;
    arrival->path = (sp_path){direction, reach, sp_add(start, sp_stretch(direction, reach))};
    arrival->amount = sp_amplify(sp_scale_wide(arrival->amount, factor), 1, overflows);
}

bool sp_sample_omni(const sp_light *light, const sp_receiver *receiver, sp_pair random, sp_arrival *arrival,
                    sp_overflows *overflows) {
    const sp_omni *omni = &light->omni;
    const sp_wide height = sp_dot(sp_subtract(omni->position, receiver->position), receiver->normal);
    if (height <= -sp_widen(omni->radius)) {
        return false;
    }
    const sp_root distance = sp_aim_at(omni->position, receiver->position, &arrival->path);
    if (distance.value <= omni->radius) {
        return false;
    }
    arrival->amount = sp_fall_off(intensity_towards(light, sp_negate(arrival->path.direction)), distance, overflows);
    if (light->has_size && arrival->amount > 0) {
        spread_over_ball(omni, receiver->position, distance, random, arrival, overflows);
    }
    return arrival->amount > 0;
}

bool sp_look_at_omni(const sp_light *light, const sp_ray *ray, sp_arrival *arrival, sp_overflows *overflows) {
    const sp_omni *omni = &light->omni;
    const sp_point to_center = sp_subtract(omni->position, ray->origin);
    const sp_chord chord = sp_find_chord(to_center, omni->radius, ray->direction);
    if (!chord.is_met || chord.middle <= chord.half) {
        return false;
    }
    const sp_amount intensity = intensity_towards(light, sp_negate(sp_measure(to_center).direction));
    const sp_root radius = sp_take_root(sp_multiply(omni->radius, omni->radius));
    arrival->amount = sp_fall_off(sp_scale_wide(intensity, SP_INVERSE_PI), radius, overflows);
    arrival->path.distance = chord.middle - chord.half - light->clearance;
    return true;
}
