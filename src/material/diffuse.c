/* Lambert's surface: equally bright from every side. */
#include "base/warp.h"
#include "material/material.h"

static void evaluate(const lp_reflector *reflector, const lp_shading_lanes *point, const lp_vec3_lanes *to_light,
                     lp_reflection_lanes *reflection) {
    (void)reflector;
    reflection->density = lp_positive(lp_dot(point->normal, *to_light)) * (1 / LP_PI_F);
    reflection->share = lp_scale(point->color, reflection->density);
}

static void sample(const lp_reflector *reflector, const lp_shading_lanes *point, const lp_vec2_lanes *random,
                   lp_vec3_lanes *to_light) {
    (void)reflector;
    const lp_vec2_lanes disc = lp_sample_disc(*random);
    *to_light = lp_from_frame(lp_frame_around(point->normal), lp_raise_to_hemisphere(disc.x, disc.y));
}

void lp_prepare_diffuse(lp_reflector *reflector) {
    reflector->evaluate = evaluate;
    reflector->sample = sample;
}
