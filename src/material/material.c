#include "material/material.h"

#include "image/texels.h"

lp_reflector lp_prepare_material(const lp_material *material, lp_vec3 up) {
    const lp_material *emissive = material->type == LP_EMISSIVE ? material : NULL;
    material = lp_reflecting_part(material);
    lp_reflector reflector = {.material = material,
                              .emissive = emissive,
                              .color = lp_narrow_rgb(material->color),
                              .is_black = lp_brightest(material->color) == 0};
    switch (material->type) {
    case LP_DIFFUSE:
        lp_prepare_diffuse(&reflector);
        break;
    case LP_GLOSSY:
        lp_prepare_glossy(&reflector);
        break;
    case LP_CUTOFF:
        lp_prepare_cutoff(&reflector, up);
        break;
    case LP_RADIANCE:
        lp_prepare_radiance(&reflector);
        break;
    case LP_EMISSIVE:
        reflector.is_black = true;
        break;
    }
    return reflector;
}

static lp_floats wrap(lp_floats coordinate, double repeat) {
    const lp_floats place = lp_clamp(coordinate * (float)repeat, -0x1p30F, 0x1p30F);
    const lp_floats fraction = place - lp_to_floats(lp_truncate(place));
    return lp_select(fraction < 0, fraction + 1, fraction);
}

LP_INLINE lp_rgb_lanes apply_texture(const lp_material *material, lp_float3 color, lp_vec2_lanes uv) {
    if (!material->texture) {
        return lp_spread3(color);
    }
    const lp_vec2_lanes wrapped = {wrap(uv.x, material->texture_repeat[0]), wrap(uv.y, material->texture_repeat[1])};
    return lp_multiply(lp_spread3(color), lp_read_texels(material->texture, wrapped));
}

lp_rgb_lanes lp_material_color(const lp_reflector *reflector, lp_vec2_lanes uv) {
    return apply_texture(reflector->material, reflector->color, uv);
}

lp_rgb_lanes lp_emitted_color(const lp_reflector *reflector, lp_vec2_lanes uv) {
    return apply_texture(reflector->emissive, lp_narrow_rgb(reflector->emissive->color), uv);
}
