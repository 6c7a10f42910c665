/* Names, and the chains of patterns and materials that they stand for. */
#include <string.h>

#include "scene/radiance/reading.h"

enum {
    LONGEST_CHAIN = 64
};

static const lp_modifier *find_latest(const lp_loader *loader, const char *name) {
    static const lp_modifier nothing = {0};
    const lp_modifier *const *latest = lp_find_name(loader, LP_NAME_MODIFIER, name);
    return strcmp(name, "void") == 0 ? &nothing : latest ? *latest : NULL;
}

bool lp_find_radiance_material(const lp_loader *loader, const char *name, size_t *index) {
    const lp_modifier *modifier = find_latest(loader, name);
    *index = modifier ? modifier->index : 0;
    return modifier && modifier->material;
}

const lp_modifier *lp_find_modifier(const lp_radiance_reading *reading, const char *name) {
    const lp_modifier *modifier = find_latest(reading->loader, name);
    if (!modifier) {
        lp_set_error(reading->error,
                     "its modifier \"%.80s\" is not defined; define it earlier, or list its file first in a JSON "
                     "scene's \"include\"",
                     name);
    }
    return modifier;
}

/* A matte surface needs none of Radiance's rules. */
static bool is_matte(const lp_material *material) {
    const lp_radiance_material *radiance = material->radiance;
    return radiance->type <= LP_METAL && radiance->specularity == 0 && !radiance->patterns &&
           lp_brightest(material->color) <= 1;
}

static bool add_material(lp_radiance_reading *reading, lp_modifier *modifier) {
    lp_scene *scene = reading->loader->scene;
    lp_radiance_material *radiance = LP_NEW(&scene->arena, lp_radiance_material, 1, reading->error);
    lp_material material = *modifier->material;
    material.name = lp_format(&scene->arena, reading->error, "%s", reading->primitive->name);
    if (!radiance || !material.name) {
        return false;
    }
    *radiance = *material.radiance;
    radiance->patterns = modifier->patterns;
    material.radiance = radiance;
    if (is_matte(&material)) {
        material.type = LP_DIFFUSE;
        material.radiance = NULL;
    }
    modifier->index = scene->material_count;
    return lp_add_material(reading->loader, &material);
}

bool lp_define_modifier(lp_radiance_reading *reading, const lp_material *material, const lp_pattern *pattern) {
    const lp_modifier *parent = reading->modifier;
    if (material->radiance && parent->material) {
        return LP_FAIL(reading->error, "a material cannot be modified by another one; use void or a pattern");
    }
    if (parent->depth == LONGEST_CHAIN) {
        return LP_FAIL(reading->error, "more than %d modifiers modify one another", LONGEST_CHAIN);
    }
    bool is_new;
    const lp_modifier **latest =
        lp_look_up(reading->loader, LP_NAME_MODIFIER, reading->primitive->name, sizeof(lp_modifier *), &is_new);
    lp_modifier *modifier = LP_NEW(&reading->loader->scene->arena, lp_modifier, 1, reading->error);
    if (!latest || !modifier) {
        return false;
    }
    *modifier = (lp_modifier){.own_material = *material,
                              .own_pattern = {pattern->program, pattern->is_grey, parent->patterns},
                              .parent = parent,
                              .material = material->radiance ? &modifier->own_material : parent->material,
                              .patterns = pattern->program ? &modifier->own_pattern : parent->patterns,
                              .depth = parent->depth + 1};
    *latest = modifier;
    return !modifier->material || add_material(reading, modifier);
}

bool lp_read_alias(lp_radiance_reading *reading) {
    const lp_primitive *alias = reading->primitive;
    const lp_modifier *original = lp_find_modifier(reading, alias->original);
    if (!original) {
        return false;
    }
    const lp_modifier *inherited = original->parent ? original->parent : original;
    reading->modifier =
        strcmp(alias->modifier, "inherit") == 0 ? inherited : lp_find_modifier(reading, alias->modifier);
    return reading->modifier && lp_define_modifier(reading, &original->own_material, &original->own_pattern);
}
