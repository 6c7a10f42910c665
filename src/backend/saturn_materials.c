/* Materials and textures for the port. */
#include "backend/saturn_model.h"

static uint16_t encode_channel(float value, double peak) {
    return (uint16_t)lrint(sqrt(value / peak) * SP_TEXEL_ONE);
}

const lp_saturn_texture *lp_convert_saturn_texture(lp_saturn_model *model, const lp_image *image, lp_error *error) {
    for (size_t i = 0; i < model->texture_count; i++) {
        if (model->textures[i].source == image) {
            return &model->textures[i];
        }
    }
    const size_t count = lp_count_pixels(image);
    sp_texel *texels = LP_NEW(&model->world->arena, sp_texel, count, error);
    if (!texels) {
        return NULL;
    }
    double peak = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        peak = lp_greater(peak, image->rgb[i]);
    }
    for (size_t i = 0; peak > 0 && i < count; i++) {
        const float *rgb = &image->rgb[3 * i];
        texels[i] =
            (sp_texel){encode_channel(rgb[0], peak), encode_channel(rgb[1], peak), encode_channel(rgb[2], peak)};
    }
    model->textures[model->texture_count] = (lp_saturn_texture){image, peak, {image->width, image->height, texels}};
    return &model->textures[model->texture_count++];
}

static bool check_material(const lp_material *material, lp_error *error) {
    switch (material->type) {
    case LP_GLOSSY:
        return LP_FAIL(error,
                       "material \"%s\" is glossy, and the saturn back end has only diffuse and cutoff surfaces; make "
                       "it one of those, or add --simplify",
                       material->name);
    case LP_EMISSIVE:
        return LP_FAIL(error, "material \"%s\" is emissive, and the saturn back end takes no light from shapes; use %s",
                       material->name,
                       material->emissive.base ? "--simplify to leave its emission out"
                       : material->radiance    ? "it only on spheres, rectangles and sources"
                                               : "a rect light, or an omni with a radius");
    case LP_RADIANCE:
    case LP_DIFFUSE:
    case LP_CUTOFF:
        break;
    }
    return true;
}

static bool convert_material(lp_saturn_model *model, const lp_material *material, sp_material *held, lp_error *error) {
    static const sp_gate GATES[] = {[LP_PLANE_CONE] = SP_GATE_CONE,
                                    [LP_PLANE_HORIZONTAL] = SP_GATE_HORIZONTAL,
                                    [LP_PLANE_VERTICAL] = SP_GATE_VERTICAL};
    const lp_saturn_texture *texture =
        material->texture ? lp_convert_saturn_texture(model, material->texture, error) : NULL;
    held->color = lp_saturn_color(lp_rgb_scale(material->color, texture ? texture->peak : 1));
    held->texture = texture ? &texture->held : NULL;
    if (material->type == LP_CUTOFF) {
        held->gate = GATES[material->cutoff.plane];
        held->cosine = lp_saturn_unit(cos(material->cutoff.max_incidence));
        held->sine = lp_saturn_unit(sin(material->cutoff.max_incidence));
        held->is_flat = material->cutoff.lobe == LP_LOBE_FLAT;
    }
    const size_t index = (size_t)(material - model->world->scene->materials);
    return (texture || !material->texture) &&
           (material->type != LP_RADIANCE || lp_convert_saturn_lobe(model, index, held, error));
}

/* A material that no shape uses is left black. */
bool lp_convert_saturn_materials(lp_saturn_model *model, lp_error *error) {
    const lp_scene *scene = model->world->scene;
    sp_material *materials = LP_NEW(&model->world->arena, sp_material, scene->material_count, error);
    bool *is_converted = LP_NEW(&model->world->arena, bool, scene->material_count, error);
    bool is_ready = materials && is_converted;
    for (size_t i = 0; is_ready && i < scene->shape_count; i++) {
        const size_t index = scene->shapes[i].material;
        is_ready = is_converted[index] || (check_material(&scene->materials[index], error) &&
                                           convert_material(model, &scene->materials[index], &materials[index], error));
        is_converted[index] = true;
    }
    model->scene.materials = materials;
    return is_ready;
}
