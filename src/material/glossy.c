/* glTF's metallic-roughness material: a GGX lobe with height-correlated Smith masking over a Lambertian base. */
#include "base/warp.h"
#include "material/fresnel.h"

static lp_rgb_lanes fresnel(const lp_reflector *reflector, lp_rgb_lanes color, lp_floats cosine) {
    return lp_fresnel(reflector, color, lp_grazing_share(cosine));
}

/* The share of samples that go to the mirror lobe: about its share of the light, but enough to find a highlight. */
static lp_floats mirror_chance(const lp_reflector *reflector, const lp_shading_lanes *point) {
    const lp_floats mirror = lp_sum(fresnel(reflector, point->color, lp_dot(point->normal, point->to_viewer)));
    const lp_floats base = lp_sum(point->color) * (1 - reflector->glossy.metallic);
    return lp_select(base > 0, lp_clamp(mirror / (mirror + base), 0.25F, 0.9F), lp_spread(1));
}

static void evaluate(const lp_reflector *reflector, const lp_shading_lanes *point, const lp_vec3_lanes *to_light,
                     lp_reflection_lanes *reflection) {
    const float alpha_squared = reflector->glossy.alpha * reflector->glossy.alpha;
    const lp_floats cos_view = lp_positive(lp_dot(point->normal, point->to_viewer));
    const lp_floats cos_light = lp_dot(point->normal, *to_light);
    const lp_vec3_lanes half = lp_normalize(lp_add(point->to_viewer, *to_light));

    /* The sine comes from a cross product, since 1 - cos^2 has no digits left in a polished lobe. */
    const lp_floats sine_squared = lp_length_squared(lp_cross(point->normal, half));
    const lp_floats spread = alpha_squared + (1 - alpha_squared) * sine_squared;
    const lp_floats facets = alpha_squared / (LP_PI_F * spread * spread);
    const lp_floats view_root = lp_sqrt(alpha_squared + (1 - alpha_squared) * cos_view * cos_view);
    const lp_floats light_root = lp_sqrt(alpha_squared + (1 - alpha_squared) * cos_light * cos_light);
    const lp_floats mirror = facets * 0.5F * cos_light / (cos_light * view_root + cos_view * light_root);

    const lp_rgb_lanes reflected = fresnel(reflector, point->color, lp_dot(point->to_viewer, half));
    const lp_rgb_lanes entered = {1 - reflected.x, 1 - reflected.y, 1 - reflected.z};
    const lp_floats base = cos_light * (1 / LP_PI_F);
    const lp_rgb_lanes share = lp_add_scaled(lp_scale(reflected, mirror), lp_multiply(entered, point->color),
                                             base * (1 - reflector->glossy.metallic));
    const lp_floats chance = mirror_chance(reflector, point);
    reflection->share = lp_keep3(cos_light > 0, share);
    reflection->density = lp_keep(cos_light > 0, chance * facets * 0.5F / (cos_view + view_root) + (1 - chance) * base);
}

/* Reflects off one of the facets that the viewer sees, found on a spherical cap (Dupuy and Benyoub 2023). */
static lp_vec3_lanes sample_mirror(float alpha, lp_vec3_lanes view, lp_vec2_lanes random) {
    const lp_vec3_lanes stretched = lp_normalize((lp_vec3_lanes){view.x * alpha, view.y * alpha, view.z});
    const lp_vec3_lanes middle = lp_add(stretched, lp_sample_cone(1 + stretched.z, random));
    const lp_vec3_lanes facet = lp_normalize((lp_vec3_lanes){middle.x * alpha, middle.y * alpha, middle.z});
    return lp_mirror(view, facet);
}

static void sample(const lp_reflector *reflector, const lp_shading_lanes *point, const lp_vec2_lanes *random,
                   lp_vec3_lanes *to_light) {
    const lp_frame_lanes frame = lp_frame_around(point->normal);
    const lp_floats chance = mirror_chance(reflector, point);
    lp_vec2_lanes rest = *random;
    const lp_mask is_mirror = lp_choose((lp_floats[]){chance, 1 - chance}, 2, &rest.x).index == 0;
    const lp_vec3_lanes mirrored = sample_mirror(reflector->glossy.alpha, lp_into_frame(frame, point->to_viewer), rest);
    const lp_vec2_lanes disc = lp_sample_disc(rest);
    *to_light =
        lp_normalize(lp_from_frame(frame, lp_select3(is_mirror, mirrored, lp_raise_to_hemisphere(disc.x, disc.y))));
}

void lp_prepare_glossy(lp_reflector *reflector) {
    const double roughness = reflector->material->glossy.roughness;
    reflector->evaluate = evaluate;
    reflector->sample = sample;
    reflector->glossy.metallic = (float)reflector->material->glossy.metallic;
    reflector->glossy.alpha = (float)(roughness * roughness);
    reflector->is_black = false; /* even black plastic shines */
    reflector->is_peaked = true;
    reflector->lobe_angle = 2 * reflector->glossy.alpha;
}
