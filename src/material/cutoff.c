/* A surface that reflects only the light that arrives through a gate about its normal: a cone, or a wedge. */
#include "base/warp.h"
#include "material/material.h"

/* The gate limits the angle towards x and, if it is a cone, towards y. */
static lp_frame_lanes gate_frame(const lp_reflector *reflector, const lp_shading_lanes *point) {
    const lp_frame_lanes frame = lp_upright_frame(point->normal, lp_spread3(reflector->cutoff.up));
    return reflector->material->cutoff.plane == LP_PLANE_VERTICAL ? (lp_frame_lanes){frame.y, frame.x, frame.z} : frame;
}

static void evaluate(const lp_reflector *reflector, const lp_shading_lanes *point, const lp_vec3_lanes *to_light,
                     lp_reflection_lanes *reflection) {
    const bool is_cone = reflector->material->cutoff.plane == LP_PLANE_CONE;
    const float sine = reflector->cutoff.sine;
    const lp_vec3_lanes light = lp_into_frame(gate_frame(reflector, point), *to_light);
    const lp_floats sideways = is_cone ? lp_sqrt(light.x * light.x + light.y * light.y) : lp_abs(light.x);
    const lp_mask is_inside = (light.z > 0) & (sideways * reflector->cutoff.cosine <= light.z * sine) & -(sine > 0);
    if (reflector->material->cutoff.lobe == LP_LOBE_FLAT) {
        reflection->share = lp_keep3(is_inside, point->color);
        reflection->density = lp_keep(is_inside, lp_spread(1) / reflector->cutoff.solid_angle);
    } else {
        const lp_floats lambert = light.z * (1 / LP_PI_F);
        reflection->share = lp_keep3(is_inside, lp_scale(point->color, lambert));
        reflection->density = lp_keep(is_inside, lambert / (is_cone ? sine * sine : sine));
    }
}

static void sample(const lp_reflector *reflector, const lp_shading_lanes *point, const lp_vec2_lanes *random,
                   lp_vec3_lanes *to_light) {
    const bool is_cone = reflector->material->cutoff.plane == LP_PLANE_CONE;
    lp_vec3_lanes light;
    if (reflector->material->cutoff.lobe == LP_LOBE_LAMBERT) {
        /* Seen along the normal, the cone is a circle and the wedge an ellipse. */
        const lp_vec2_lanes disc = lp_sample_disc(*random);
        const float sine = reflector->cutoff.sine;
        light = lp_raise_to_hemisphere(disc.x * sine, disc.y * (is_cone ? sine : 1));
    } else if (is_cone) {
        light = lp_sample_cone(lp_spread(reflector->cutoff.versine), *random);
    } else {
        const lp_vec2_lanes across = lp_on_circle((2 * random->x - 1) * reflector->cutoff.angle);
        const lp_floats along = 2 * random->y - 1;
        light = (lp_vec3_lanes){across.y * lp_complement(along), along, across.x * lp_complement(along)};
    }
    *to_light = lp_from_frame(gate_frame(reflector, point), light);
}

void lp_prepare_cutoff(lp_reflector *reflector, lp_vec3 up) {
    const lp_material *material = reflector->material;
    const double angle = material->cutoff.max_incidence;
    const double solid_angle = material->cutoff.plane == LP_PLANE_CONE ? 2 * LP_PI * lp_versine(angle) : 4 * angle;
    reflector->evaluate = evaluate;
    reflector->sample = sample;
    reflector->is_peaked = true;
    reflector->gain = material->cutoff.lobe == LP_LOBE_FLAT ? lp_brightest(material->color) * solid_angle : 0;
    reflector->cutoff.up = lp_narrow(up);
    reflector->cutoff.angle = (float)angle;
    reflector->cutoff.sine = (float)sin(angle);
    reflector->cutoff.cosine = (float)cos(angle);
    reflector->cutoff.versine = (float)lp_versine(angle);
    reflector->cutoff.solid_angle = (float)solid_angle;
}
