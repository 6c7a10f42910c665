/* The gloss and emission of a glTF scene's materials, over the base colours that material.c reads. */
#include "scene/mesh/gltf.h"

enum {
    MOST_TEXELS_IN_MEAN = 1 << 18
};

const lp_gltf_surface LP_DEFAULT_GLTF_SURFACE = {"default", {1, 1, 1}, .metallic = 1, .roughness = 1};

bool lp_has_no_specular(const cJSON *material) {
    return cJSON_GetNumberValue(lp_member(lp_extension(material, "KHR_materials_specular"), "specularFactor")) == 0;
}

static bool read_surface(lp_gltf *gltf, const cJSON *json, size_t index, lp_gltf_surface *surface) {
    lp_mesh_import *import = gltf->import;
    const cJSON *model = lp_member(json, "pbrMetallicRoughness");
    const char *name = lp_text_of(lp_member(json, "name"));
    double color[4] = {1, 1, 1, 1};
    double glow[3] = {0};
    double strength = 1;
    *surface = LP_DEFAULT_GLTF_SURFACE;
    surface->name = *name ? lp_format(import->arena, import->error, "%s", name)
                          : lp_format(import->arena, import->error, "materials[%zu]", index);
    if (!surface->name || !lp_read_gltf_numbers(gltf, model, "baseColorFactor", 4, 0, LP_MAX_AMOUNT, color) ||
        !lp_read_gltf_numbers(gltf, model, "metallicFactor", 1, 0, 1, &surface->metallic) ||
        !lp_read_gltf_numbers(gltf, model, "roughnessFactor", 1, 0, 1, &surface->roughness) ||
        !lp_read_gltf_numbers(gltf, json, "emissiveFactor", 3, 0, LP_MAX_AMOUNT, glow) ||
        !lp_read_gltf_numbers(gltf, lp_extension(json, "KHR_materials_emissive_strength"), "emissiveStrength", 1, 0,
                              LP_MAX_AMOUNT, &strength)) {
        return false;
    }
    surface->color = (lp_rgb){color[0], color[1], color[2]};
    surface->emission = lp_rgb_scale((lp_rgb){glow[0], glow[1], glow[2]}, strength);
    surface->is_two_sided = cJSON_IsTrue(lp_member(json, "doubleSided"));
    surface->has_no_specular = lp_has_no_specular(json);
    if (!lp_is_reflectance(lp_brightest(surface->color))) {
        return LP_FAIL_IN_GLTF(gltf, lp_member(model, "baseColorFactor"), "must be within 0..1");
    }
    return lp_brightest(surface->emission) <= LP_MAX_AMOUNT ||
           LP_FAIL_IN_GLTF(gltf, json, "it emits more than the limit of %g cd/m2", LP_MAX_AMOUNT);
}

bool lp_read_gltf_surfaces(lp_gltf *gltf) {
    lp_mesh_import *import = gltf->import;
    lp_gltf_list materials;
    bool read = lp_index_gltf_list(gltf, lp_member(gltf->document.root, "materials"), &materials) &&
                (import->surfaces = LP_NEW(&import->scratch, lp_gltf_surface, materials.count, import->error));
    for (size_t i = 0; read && i < materials.count; i++) {
        read = read_surface(gltf, materials.items[i], i, &import->surfaces[i]);
    }
    return read;
}

/* Of the stored codes, which here are not sRGB. A large picture is sampled at steps of the golden ratio. */
static lp_rgb mean_code(const lp_image *image) {
    const size_t total = lp_count_pixels(image);
    const size_t count = total < MOST_TEXELS_IN_MEAN ? total : MOST_TEXELS_IN_MEAN;
    lp_rgb sum = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t texel = count == total ? i : (size_t)(fmod((double)i * 0.6180339887498949, 1) * (double)total);
        sum.g += lp_srgb_from_linear(image->rgb[3 * texel + 1]);
        sum.b += lp_srgb_from_linear(image->rgb[3 * texel + 2]);
    }
    return lp_rgb_scale(sum, 1 / (double)count);
}

/* Roughness is in green, and metalness in blue. */
static bool find_gloss_factors(lp_mesh_import *import, const lp_file_material *stated, lp_rgb *factors) {
    lp_mesh_source *source = lp_find_texture(import, stated->named_in, stated->gloss_texture);
    if (source && !source->has_mean) {
        lp_arena arena = {0};
        lp_image image;
        source->has_mean = lp_decode_texture(import, source, &arena, &image);
        source->mean = source->has_mean ? mean_code(&image) : (lp_rgb){0};
        lp_release_arena(&arena);
    }
    if (!source || !source->has_mean) {
        return LP_FAIL_IN(import->error, "the metallicRoughnessTexture of \"%.80s\"", stated->name);
    }
    *factors = source->mean;
    return true;
}

static bool add_emission(lp_mesh_import *import, const lp_file_material *stated, lp_material *material) {
    const double luminance = lp_brightest(stated->surface->emission);
    lp_material *base = LP_NEW(import->arena, lp_material, 1, import->error);
    if (!base) {
        return false;
    }
    *base = *material;
    *material = (lp_material){.type = LP_EMISSIVE,
                              .name = base->name,
                              .color = lp_rgb_scale(stated->surface->emission, 1 / luminance),
                              .texture_repeat = {1, 1},
                              .emissive = {luminance, stated->surface->is_two_sided, base}};
    return !stated->emission_texture ||
           lp_load_texture(import, stated->named_in, stated->emission_texture, &material->texture) ||
           LP_FAIL_IN(import->error, "the emissiveTexture of \"%.80s\"", stated->name);
}

bool lp_finish_gltf_material(lp_mesh_import *import, const lp_file_material *stated, lp_material *material) {
    const lp_gltf_surface *surface = stated->surface;
    lp_rgb factors = {1, 1, 1};
    if (stated->gloss_texture && !find_gloss_factors(import, stated, &factors)) {
        return false;
    }
    if (!surface->has_no_specular || surface->metallic > 0) {
        material->type = LP_GLOSSY;
        material->glossy.metallic = lp_clamp_reflectance(surface->metallic * factors.b);
        material->glossy.roughness =
            lp_greater(lp_clamp_reflectance(surface->roughness * factors.g), LP_LEAST_ROUGHNESS);
    }
    return !lp_emits(surface) || add_emission(import, stated, material);
}
