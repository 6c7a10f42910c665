/* Jo Engine's point light, as its manual states it: half strength at its radius, and nothing past four. */
#include "light.h"

bool sp_sample_jo_point(const sp_light *light, const sp_receiver *receiver, sp_pair random, sp_arrival *arrival,
                        sp_overflows *overflows) {
    (void)random, (void)overflows;
    const sp_jo_point *point = &light->jo_point;
    const sp_point offset = sp_subtract(point->position, receiver->position);
    const sp_wide distance_squared = sp_dot(offset, offset);
    const sp_wide radius_squared = sp_multiply(point->radius, point->radius);
    if (distance_squared > radius_squared << 4) {
        return false;
    }
    sp_aim_at(point->position, receiver->position, &arrival->path);
    const sp_unit falloff = sp_ratio(radius_squared, radius_squared + distance_squared);
    const sp_unit cone = sp_read_cone(&point->cone, sp_negate(arrival->path.direction));
    arrival->amount = sp_scale_wide(light->strength, sp_scale(falloff, cone));
    return true;
}
