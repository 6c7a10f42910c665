#include "material.h"

#include "angle.h"

sp_reflector sp_prepare_reflector(const sp_material *material, sp_direction normal, sp_pair uv, sp_direction up) {
    sp_reflector reflector = {material, sp_filter(material->color, sp_read_texture(material->texture, uv)), normal,
                              normal, normal};
    if (material->gate == SP_GATE_HORIZONTAL || material->gate == SP_GATE_VERTICAL || material->lobe) {
        const sp_frame frame = sp_upright_frame(normal, up);
        reflector.across = material->gate == SP_GATE_VERTICAL ? frame.y : frame.x;
        reflector.climb = frame.y;
    }
    return reflector;
}

static bool passes_gate(const sp_reflector *reflector, sp_direction to_light, sp_unit cosine) {
    const sp_material *material = reflector->material;
    if (material->gate == SP_GATE_NONE || material->sine == 0) {
        return material->gate == SP_GATE_NONE;
    }
    if (material->gate == SP_GATE_CONE) {
        return cosine >= material->cosine;
    }
    const sp_unit sideways = sp_abs(sp_along(to_light, reflector->across));
    return sp_multiply(sideways, material->cosine) <= sp_multiply(cosine, material->sine);
}

sp_unit sp_reflect(const sp_reflector *reflector, sp_direction to_light, bool is_two_sided) {
    const sp_unit facing = sp_along(to_light, reflector->normal);
    const sp_unit cosine = (sp_unit)sp_least(is_two_sided ? sp_abs(facing) : facing, SP_ONE);
    if (cosine <= 0 || (reflector->material && !passes_gate(reflector, to_light, cosine))) {
        return 0;
    }
    return !reflector->material ? cosine : reflector->material->is_flat ? SP_ONE : sp_scale(cosine, SP_INVERSE_PI);
}
