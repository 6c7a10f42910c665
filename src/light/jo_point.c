/* Jo Engine's point light, as its manual states it: half strength at its radius, and nothing past four. */
#include "light/emitter.h"
#include "light/ramp.h"

typedef struct jo_point_state {
    lp_float3 position;
    float radius;
    lp_float3 illuminance; /* lux, at the light */
    bool is_spot;
    lp_cone_ramp cone;
} jo_point_state;

static void sample(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                   lp_arrival_lanes *arrival) {
    (void)random;
    const jo_point_state *point = state;
    lp_aim_at(arrival, lp_subtract(lp_spread3(point->position), receiver->position));
    const lp_floats radii = arrival->distance / point->radius;
    const lp_floats cone = point->is_spot ? lp_read_ramp(&point->cone, arrival->normal) : lp_spread(1);
    arrival->amount = lp_scale(lp_spread3(point->illuminance), lp_keep(radii <= 4, cone / (1 + radii * radii)));
}

lp_rgb lp_jo_illuminance(const lp_light *light) {
    const lp_jo_point *point = &light->jo_point;
    const double steps = point->strength / 16.0 * point->intensity / 256;
    return lp_rgb_multiply(light->tint, lp_rgb_scale((lp_rgb){point->rgb[0], point->rgb[1], point->rgb[2]},
                                                     steps * LP_LUX_PER_STEP / 255));
}

bool lp_prepare_jo_point(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    static const lp_light_model model = {.sample = sample};
    const lp_jo_point *point = &light->jo_point;
    const lp_rgb illuminance = lp_jo_illuminance(light);
    const jo_point_state state = {.position = lp_narrow(lp_world_point(workshop->geometry, point->position)),
                                  .radius = (float)(point->radius * workshop->geometry->units_per_metre),
                                  .illuminance = lp_narrow_rgb(illuminance),
                                  .is_spot = point->is_spot,
                                  .cone =
                                      lp_prepare_ramp(point->direction, lp_jo_inner_angle(point), point->half_angle)};
    emitter->model = &model;
    emitter->extent = (lp_emitter_extent){.center = state.position,
                                          .axis = state.cone.axis,
                                          .spread = point->is_spot ? (float)point->half_angle : LP_PI_F,
                                          .intensity = (float)lp_strength(illuminance) * state.radius * state.radius};
    return lp_keep_state(workshop, &state, sizeof state, emitter);
}
