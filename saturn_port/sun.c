/* The sun: a distant disc of even luminance, sampled by its cone. */
#include "light.h"

bool sp_sample_sun(const sp_light *light, const sp_receiver *receiver, sp_pair random, sp_arrival *arrival,
                   sp_overflows *overflows) {
    (void)receiver, (void)overflows;
    const sp_sun *sun = &light->sun;
    arrival->path =
        sp_far_path(light->has_size ? sp_from_frame(&sun->frame, sp_sample_cone(sun->versine, random)) : sun->frame.z);
    arrival->amount = light->strength;
    return true;
}

bool sp_look_at_sun(const sp_light *light, const sp_ray *ray, sp_arrival *arrival, sp_overflows *overflows) {
    (void)overflows;
    arrival->path.distance = SP_FAR;
    arrival->amount = light->luminance;
    return sp_versine_between(ray->direction, light->sun.frame.z) <= light->sun.versine;
}
