/* Turns the material of a mesh file into a diffuse one, and loads textures. */
#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "image/read.h"
#include "scene/mesh/import.h"

static bool read_name(lp_mesh_import *import, const struct aiMaterial *source, lp_file_material *stated) {
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    stated->name = lp_format(import->arena, import->error, "%s", name.data);
    return stated->name != NULL;
}

static bool find_in_libraries(lp_mesh_import *import, lp_file_material *stated) {
    for (const lp_file_material *known = import->materials; known; known = known->next) {
        if (strcmp(known->name, stated->name) == 0) {
            *stated = *known;
            return true;
        }
    }
    /* What exporters write after `usemtl` for faces without a material. */
    static const char *const blanks[] = {"", "(null)", "none", "default", AI_DEFAULT_MATERIAL_NAME};
    for (size_t i = 0; i < LP_COUNT_OF(blanks); i++) {
        if (strcasecmp(stated->name, blanks[i]) == 0) {
            return true;
        }
    }
    if (import->has_library) {
        return LP_FAIL(import->error, "no mtllib file defines the material \"%.80s\"; add it, " LP_OR_SET_MATERIAL,
                       stated->name);
    }
    if (!import->warned_of_library) {
        lp_warn(import->error, "%s: it uses the material \"%.80s\" but has no mtllib line, so its faces are grey",
                import->path, stated->name);
    }
    import->warned_of_library = true;
    return true;
}

static double number_or(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                        double otherwise) {
    ai_real value;
    return aiGetMaterialFloatArray(source, key, type, index, &value, NULL) == aiReturn_SUCCESS ? value : otherwise;
}

static bool emits_or_transmits(const struct aiMaterial *source) {
    struct aiColor4D glow = {0};
    struct aiString alpha_mode = {0};
    aiGetMaterialColor(source, AI_MATKEY_COLOR_EMISSIVE, &glow);
    aiGetMaterialString(source, "$mat.gltf.alphaMode", 0, 0, &alpha_mode);
    const bool uses_alpha = alpha_mode.length > 0 ? strcmp(alpha_mode.data, "OPAQUE") != 0
                                                  : number_or(source, AI_MATKEY_OPACITY, 1) < 1 ||
                                                        aiGetMaterialTextureCount(source, aiTextureType_OPACITY) > 0;
    return uses_alpha || glow.r + glow.g + glow.b > 0 || number_or(source, AI_MATKEY_TRANSMISSION_FACTOR, 0) > 0;
}

/* Assimp turns glTF's v upside down, and restates KHR_texture_transform as turning about the picture's middle. */
static bool read_uv_map(lp_mesh_import *import, const struct aiMaterial *source, enum aiTextureType type,
                        lp_file_material *stated) {
    int uv_set = 0;
    aiGetMaterialIntegerArray(source, AI_MATKEY_UVWSRC(type, 0), &uv_set, NULL);
    stated->uv_set = (unsigned)uv_set;
    ai_real given[5] = {0, 0, 1, 1, 0}; /* shift, scale, angle */
    aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(type, 0), given, &(unsigned){5});
    if (given[4] != 0 && import->format == LP_MESH_FBX) {
        return LP_FAIL(import->error,
                       "material \"%.80s\" turns its texture; bake that into the UVs, " LP_OR_SET_MATERIAL,
                       stated->name);
    }
    const double cosine = cos(given[4]);
    const double sine = -sin(given[4]);
    const double across = given[2];
    const double up = given[3];
    const double map[2][3] = {
        {cosine * across, -sine * up, given[0] + sine * up - across * (1 + sine - cosine) / 2},
        {sine * across, cosine * up, given[1] + up * (3 - sine - 3 * cosine) / 2},
    };
    memcpy(stated->uv_map, map, sizeof map);
    return true;
}

/* Leaves `name` null if there is none. */
static bool read_texture_name(lp_mesh_import *import, const struct aiMaterial *source, enum aiTextureType type,
                              const char **name) {
    struct aiString texture;
    return aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), &texture) != aiReturn_SUCCESS ||
           (*name = lp_format(&import->scratch, import->error, "%s", texture.data));
}

static bool read_from_assimp(lp_mesh_import *import, const struct aiMaterial *source, lp_file_material *stated) {
    struct aiColor4D color = {0};
    stated->has_color = aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS;
    stated->color = (lp_rgb){color.r, color.g, color.b};
    stated->emits_or_transmits = emits_or_transmits(source);
    if (!read_texture_name(import, source, aiTextureType_DIFFUSE, &stated->texture)) {
        return false;
    }
    if (stated->texture) {
        stated->has_color = import->format != LP_MESH_FBX; /* where a texture takes the colour's place */
    }
    return !stated->texture || read_uv_map(import, source, aiTextureType_DIFFUSE, stated);
}

static bool have_same_uvs(const lp_file_material *one, const lp_file_material *other) {
    bool same = one->uv_set == other->uv_set;
    for (int i = 0; i < 6; i++) {
        same &= one->uv_map[i / 3][i % 3] == other->uv_map[i / 3][i % 3];
    }
    return same;
}

/* A vertex has one pair of UVs, so the base colour's are taken if there are two. */
static bool read_gltf_textures(lp_mesh_import *import, const struct aiMaterial *source, lp_file_material *stated) {
    if (!read_texture_name(import, source, aiTextureType_DIFFUSE, &stated->texture) ||
        !read_texture_name(import, source, aiTextureType_METALNESS, &stated->gloss_texture) ||
        (lp_emits(stated->surface) &&
         !read_texture_name(import, source, aiTextureType_EMISSIVE, &stated->emission_texture)) ||
        !read_uv_map(import, source, aiTextureType_EMISSIVE, stated)) {
        return false;
    }
    const lp_file_material glowing = *stated;
    if (stated->texture && !read_uv_map(import, source, aiTextureType_DIFFUSE, stated)) {
        return false;
    }
    if (stated->emission_texture && !have_same_uvs(stated, &glowing) && !import->warned_of_uv_sets) {
        lp_warn(import->error,
                "%s: in material \"%.80s\", \"emissiveTexture\" has UVs of its own; those of the base colour are used",
                import->path, stated->name);
        import->warned_of_uv_sets = true;
    }
    return true;
}

bool lp_read_assimp_material(lp_mesh_import *import, unsigned index, lp_file_material *stated) {
    const struct aiMaterial *source = import->scene->mMaterials[index];
    stated->named_in = import->path;
    if (!read_name(import, source, stated)) {
        return false;
    }
    /* The material that Assimp invents for faces without one. */
    const bool is_invented = import->format == LP_MESH_FBX ? strcmp(stated->name, AI_DEFAULT_MATERIAL_NAME) == 0
                                                           : index + 1 == import->scene->mNumMaterials;
    if (!import->loader) {
        return is_invented || read_from_assimp(import, source, stated);
    }
    stated->surface = is_invented ? &LP_DEFAULT_GLTF_SURFACE : &import->surfaces[strtoul(stated->name, NULL, 10)];
    stated->name = stated->surface->name;
    stated->has_color = true;
    stated->color = stated->surface->color;
    return read_gltf_textures(import, source, stated);
}

bool lp_find_draft_material(lp_mesh_import *import, const lp_mesh_draft *draft, lp_file_material *stated) {
    stated->named_in = import->path;
    stated->texture = import->ply_texture;
    stated->name = draft->material_name ? draft->material_name : "";
    return find_in_libraries(import, stated);
}

/* Assimp calls an embedded picture "*index", or in an FBX by the name of the file that it came from. In a glTF that
 * name is a mere label, which a file may share. */
static const struct aiTexture *find_embedded(const lp_mesh_import *import, const char *name) {
    const struct aiScene *scene = import->scene;
    if (name[0] == '*') {
        char *end;
        const unsigned long index = strtoul(name + 1, &end, 10);
        return !*end && index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (size_t i = 0; !lp_imports_gltf(import) && i < scene->mNumTextures; i++) {
        if (strcmp(scene->mTextures[i]->mFilename.data, name) == 0) {
            return scene->mTextures[i];
        }
    }
    return NULL;
}

static bool check_texture(const lp_image *image, lp_error *error) {
    if (lp_find_peak(image) <= 1) {
        return true;
    }
    for (size_t i = 0; i < 3 * lp_count_pixels(image); i++) {
        if (!lp_is_reflectance(image->rgb[i])) {
            return LP_FAIL(error, "it holds the value %g, but a surface's colour must be within 0..1", image->rgb[i]);
        }
        image->rgb[i] = (float)lp_clamp_reflectance(image->rgb[i]);
    }
    return true;
}

lp_mesh_source *lp_find_texture(lp_mesh_import *import, const char *referrer, const char *name) {
    return import->scene && find_embedded(import, name) ? lp_note_source(import, name, true)
                                                        : lp_find_side_file(import, referrer, name);
}

bool lp_decode_texture(lp_mesh_import *import, const lp_mesh_source *source, lp_arena *arena, lp_image *image) {
    const struct aiTexture *embedded = source->embedded ? find_embedded(import, source->path) : NULL;
    return (embedded
                ? lp_decode_image(arena, (lp_bytes){(char *)embedded->pcData, embedded->mWidth}, image, import->error)
                : lp_read_image(arena, source->path, image, import->error)) &&
           (check_texture(image, import->error) || LP_FAIL_IN(import->error, "%s", source->path));
}

bool lp_load_texture(lp_mesh_import *import, const char *referrer, const char *name, const lp_image **texture) {
    lp_mesh_source *source = lp_find_texture(import, referrer, name);
    if (source && !source->image) {
        lp_image *image = LP_NEW(import->arena, lp_image, 1, import->error);
        if (!image || !lp_decode_texture(import, source, import->arena, image)) {
            return false;
        }
        source->image = image;
    }
    *texture = source ? source->image : NULL;
    return source != NULL;
}

bool lp_finish_material(lp_mesh_import *import, const lp_file_material *stated, bool has_vertex_colors,
                        lp_material *material) {
    const double grey = stated->texture || has_vertex_colors ? 1 : 0.5;
    const lp_rgb color = stated->has_color ? stated->color : (lp_rgb){grey, grey, grey};
    if (!lp_is_reflectance(color.r) || !lp_is_reflectance(color.g) || !lp_is_reflectance(color.b)) {
        return LP_FAIL(import->error,
                       "material \"%.80s\" has the colour (%g, %g, %g); bring it within 0..1, " LP_OR_SET_MATERIAL,
                       stated->name, color.r, color.g, color.b);
    }
    *material = (lp_material){
        .type = LP_DIFFUSE,
        .name = stated->name,
        .color = {lp_clamp_reflectance(color.r), lp_clamp_reflectance(color.g), lp_clamp_reflectance(color.b)},
        .texture_repeat = {1, 1}};
    if (stated->emits_or_transmits && !import->warned_of_materials) {
        lp_warn(import->error, "%s: emission and transparency, as in material \"%.80s\", are ignored", import->path,
                stated->name);
        import->warned_of_materials = true;
    }
    if (stated->texture && !lp_load_texture(import, stated->named_in, stated->texture, &material->texture)) {
        return LP_FAIL_IN(import->error, "the texture%s%.80s%s", *stated->name ? " of \"" : "", stated->name,
                          *stated->name ? "\"" : "");
    }
    return !stated->surface || lp_finish_gltf_material(import, stated, material);
}
