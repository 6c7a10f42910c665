/* Materials and textures. */
#include "scene/json/loader.h"
#include "scene/radiance/file.h"
#include "scene/textures.h"

static const lp_field color_fields[] = {LP_COLOR_FIELD, {0}};

static const lp_field texture_fields[] = {
    {"texture", .kind = LP_KIND_TEXT,
     .about = "A PNG or JPEG (sRGB), or an EXR, PFM or .hdr (linear), that multiplies color."},
    {"texture_repeat", LP_KIND_FACTORS_2, .range = {LP_TINY, 1e6}, .fallback = 1, .needs = "texture",
     .about = "Times across and up: one number or two. A negative one flips."},
    {0},
};

static const lp_field glossy_fields[] = {
    {"metallic", LP_KIND_NUMBER, .range = {0, 1}, .about = "0 for paint or plastic, 1 for metal."},
    {"roughness", LP_KIND_NUMBER, .range = {LP_LEAST_ROUGHNESS, 1}, .fallback = 0.5,
     .about = "As in glTF: its square is GGX's alpha."},
    {0},
};

static const lp_field cutoff_fields[] = {
    {"max_incidence", LP_KIND_NUMBER, .range = {LP_TINY, 90}, .fallback = 25,
     .about = "Degrees from the normal. Light from further out is not reflected."},
    {"plane", LP_KIND_WORD,
     .words =
         LP_WORDS([LP_PLANE_CONE] = "cone", [LP_PLANE_HORIZONTAL] = "horizontal", [LP_PLANE_VERTICAL] = "vertical"),
     .about = "Where that angle is measured: all round, or in one plane."},
    {"lobe", LP_KIND_WORD, .words = LP_WORDS([LP_LOBE_LAMBERT] = "lambert", [LP_LOBE_FLAT] = "flat"),
     .about = "Within the angle, the BRDF is color / π, or for flat color / cos(incidence)."},
    {0},
};

static const lp_field emissive_fields[] = {
    {"luminance", LP_KIND_NUMBER, LP_ANY_AMOUNT, .presence = LP_REQUIRED,
     .about = "cd/m², times color, from the front only."},
    {0},
};

const lp_form lp_material_forms[] = {
    [LP_DIFFUSE] = {"diffuse", .tables = {color_fields, texture_fields}, .about = "Matt: the BRDF is color / π."},
    [LP_GLOSSY] = {"glossy", .tables = {color_fields, texture_fields, glossy_fields},
                   .about = "glTF's metallic-roughness model."},
    [LP_CUTOFF] = {"cutoff", .tables = {color_fields, texture_fields, cutoff_fields},
                   .about = "Reflects only the light that arrives near its normal."},
    [LP_EMISSIVE] = {"emissive", .tables = {color_fields, texture_fields, emissive_fields},
                     .about = "Emits light, and reflects none."},
    {0},
};

void *lp_look_up_file(lp_loader *loader, const lp_object *object, const char *key, lp_name_kind kind, size_t size,
                      const char **new_path) {
    const char *path =
        lp_path_beside(&loader->scratch, object->document->path, lp_get_text(object, key), loader->error);
    bool is_new = false;
    void *value = path && lp_note_file(loader, path) ? lp_look_up(loader, kind, path, size, &is_new) : NULL;
    *new_path = is_new ? path : NULL;
    return value;
}

bool lp_read_texture(lp_loader *loader, const lp_object *object, const lp_image **texture, double *peak) {
    *texture = NULL;
    *peak = 1;
    if (!lp_get(object, "texture")) {
        return true;
    }
    const char *new_path;
    lp_texture *file = lp_look_up_file(loader, object, "texture", LP_NAME_TEXTURE, sizeof *file, &new_path);
    if (!file || (new_path && !lp_read_texture_file(&loader->scene->arena, new_path, file, loader->error))) {
        return LP_FAIL_UNDER(object, "texture");
    }
    *texture = &file->image;
    *peak = file->peak;
    return true;
}

bool lp_read_rect_texture(lp_loader *loader, const lp_object *object, lp_rect *rect, double *peak) {
    const char *name = lp_get_text(object, "texture");
    const char *path = name ? lp_path_beside(&loader->scratch, object->document->path, name, loader->error) : NULL;
    if (name && !path) {
        return false;
    }
    if (!name || !lp_names_sequence(path)) {
        return lp_read_texture(loader, object, &rect->texture, peak);
    }
    bool is_new;
    rect->sequence = lp_look_up(loader, LP_NAME_SEQUENCE, path, sizeof *rect->sequence, &is_new);
    if (!rect->sequence || (is_new && !lp_open_sequence(loader, path, rect->sequence))) {
        return LP_FAIL_UNDER(object, "texture");
    }
    rect->texture = &rect->sequence->held.image;
    *peak = rect->sequence->held.peak;
    return true;
}

bool lp_check_amount(const lp_object *object, double amount) {
    return amount <= LP_MAX_AMOUNT ||
           LP_FAIL_AT(object, NULL, "is too bright: with all that multiplies it, its amount is %.3g; the limit is %g",
                      amount, LP_MAX_AMOUNT);
}

static bool read_material(lp_loader *loader, const lp_object *object, lp_material *material) {
    const lp_vec3 repeat = lp_get_vector(object, "texture_repeat");
    *material = (lp_material){.type = (lp_material_type)object->type,
                              .name = lp_format(&loader->scene->arena, loader->error, "%s", object->json->string),
                              .color = lp_get_color(object, "color"),
                              .texture_repeat = {repeat.x, repeat.y}};
    double peak;
    if (!material->name || !lp_read_texture(loader, object, &material->texture, &peak)) {
        return false;
    }
    switch (material->type) {
    case LP_DIFFUSE:
    case LP_RADIANCE:
        break;
    case LP_GLOSSY:
        material->glossy.metallic = lp_get_number(object, "metallic");
        material->glossy.roughness = lp_get_number(object, "roughness");
        break;
    case LP_CUTOFF:
        material->cutoff.max_incidence = lp_radians(lp_get_number(object, "max_incidence"));
        material->cutoff.plane = (lp_cutoff_plane)lp_get_word(object, "plane");
        material->cutoff.lobe = (lp_cutoff_lobe)lp_get_word(object, "lobe");
        break;
    case LP_EMISSIVE:
        material->emissive.luminance = lp_get_number(object, "luminance");
        return lp_check_amount(object, material->emissive.luminance * peak);
    }
    return peak <= 1 ||
           LP_FAIL_AT(object, "texture", "holds values up to %g, but a surface cannot reflect more than 1", peak);
}

bool lp_read_materials(lp_loader *loader, const lp_object *root) {
    for (const cJSON *item = lp_get_items(root, "materials"); item; item = item->next) {
        const lp_object object = lp_match_form(root->document, item, lp_material_forms);
        bool is_new;
        size_t *index = lp_look_up(loader, LP_NAME_MATERIAL, item->string, sizeof *index, &is_new);
        if (!is_new) {
            return LP_FAIL_AT(&object, NULL, "this name is repeated; keep one, or rename it");
        }
        if (lp_find_radiance_material(loader, item->string, &(size_t){0})) {
            return LP_FAIL_AT(&object, NULL, "an included file has a material of this name too; rename one");
        }
        lp_material material;
        if (!index || !read_material(loader, &object, &material) || !lp_add_material(loader, &material)) {
            return false;
        }
        *index = loader->scene->material_count - 1;
    }
    loader->named_material_count = loader->scene->material_count;
    return true;
}

static bool fail_unknown_material(lp_loader *loader, const lp_object *shape, const char *name) {
    const size_t count = loader->named_material_count;
    if (count == 0) {
        return LP_FAIL_AT(shape, "material", "unknown material \"%.80s\"; define it under \"materials\"", name);
    }
    const char **names = LP_NEW(&loader->scratch, const char *, count, loader->error);
    if (names) {
        for (size_t i = 0; i < count; i++) {
            names[i] = loader->scene->materials[i].name;
        }
        lp_fail_unknown(loader->error, "material", name, names, count);
    }
    return LP_FAIL_UNDER(shape, "material");
}

bool lp_find_material(lp_loader *loader, const lp_object *shape, size_t *index) {
    static const lp_material grey = {LP_DIFFUSE, "default", {0.5, 0.5, 0.5}, .texture_repeat = {1, 1}};
    const char *name = lp_get_text(shape, "material");
    if (name && lp_find_radiance_material(loader, name, index)) {
        return true;
    }
    bool is_new;
    size_t *known = lp_look_up(loader, name ? LP_NAME_MATERIAL : LP_NAME_DEFAULT_MATERIAL, name ? name : "",
                               sizeof *known, &is_new);
    if (!known) {
        return false;
    }
    if (!is_new) {
        *index = *known;
        return true;
    }
    *index = *known = loader->scene->material_count;
    return name ? fail_unknown_material(loader, shape, name) : lp_add_material(loader, &grey);
}
