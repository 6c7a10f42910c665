/* Which primitives there are, and the arguments that each takes. */
#include <string.h>

#include "scene/radiance/reading.h"

enum {
    MOST_BYTES = 1 << 30,
    ANY_MORE = 1 << 30
};

typedef struct primitive_type {
    const char *name;
    bool (*read)(lp_radiance_reading *reading, int variant);
    int variant;
    size_t least_strings, least_reals, most_reals;
    const char *arguments;
} primitive_type;

static bool read_alias(lp_radiance_reading *reading, int variant) {
    (void)variant;
    return lp_read_alias(reading);
}

static const primitive_type TYPES[] = {
    {"polygon", lp_read_surface, LP_KIND_POLYGON, 0, 9, ANY_MORE, "x y z of each of 3 or more points"},
    {"sphere", lp_read_surface, LP_KIND_SPHERE, 0, 4, 4, "centre, radius"},
    {"bubble", lp_read_surface, LP_KIND_BUBBLE, 0, 4, 4, "centre, radius"},
    {"ring", lp_read_surface, LP_KIND_RING, 0, 8, 8, "centre, normal, inner and outer radius"},
    {"cylinder", lp_read_surface, LP_KIND_CYLINDER, 0, 7, 7, "two ends, radius"},
    {"tube", lp_read_surface, LP_KIND_TUBE, 0, 7, 7, "two ends, radius"},
    {"cone", lp_read_surface, LP_KIND_CONE, 0, 8, 8, "two ends, two radii"},
    {"cup", lp_read_surface, LP_KIND_CUP, 0, 8, 8, "two ends, two radii"},
    {"source", lp_read_surface, LP_KIND_SOURCE, 0, 4, 4, "direction, full angle"},
    {"light", lp_read_radiance_material, LP_LIGHT, 0, 3, 3, "R G B"},
    {"glow", lp_read_radiance_material, LP_GLOW, 0, 4, 4, "R G B, radius"},
    {"spotlight", lp_read_radiance_material, LP_SPOTLIGHT, 0, 7, 7, "R G B, full angle, direction"},
    {"plastic", lp_read_radiance_material, LP_PLASTIC, 0, 5, 5, "R G B, specularity, roughness"},
    {"metal", lp_read_radiance_material, LP_METAL, 0, 5, 5, "R G B, specularity, roughness"},
    {"trans", lp_read_radiance_material, LP_TRANS, 0, 7, 7, "R G B, specularity, roughness, trans, tspec"},
    {"glass", lp_read_radiance_material, LP_GLASS, 0, 3, 4, "R G B, and perhaps the refractive index"},
    {"plasfunc", lp_read_radiance_material, LP_PLASFUNC, 2, 4, ANY_MORE, "function, file; R G B, specularity"},
    {"metfunc", lp_read_radiance_material, LP_METFUNC, 2, 4, ANY_MORE, "function, file; R G B, specularity"},
    {"transfunc", lp_read_radiance_material, LP_TRANSFUNC, 2, 6, ANY_MORE,
     "function, file; R G B, specularity, trans, tspec"},
    {"BRTDfunc", lp_read_radiance_material, LP_BRTDFUNC, 10, 9, ANY_MORE,
     "3 mirror and 3 straight-through expressions, 3 functions, file; front, back and transmitted R G B"},
    {"brightfunc", lp_read_pattern, 1, 2, 0, ANY_MORE, "expression, file"},
    {"colorfunc", lp_read_pattern, 3, 4, 0, ANY_MORE, "3 expressions, file"},
    {"alias", read_alias, 0, 0, 0, ANY_MORE, ""},
};

/* The rest of Radiance 6.0's. */
static const char OTHER_TYPES[] =
    " instance mesh illum mirror prism1 prism2 direct1 direct2 mist plastic2 metal2 trans2 ashik2 WGMDfunc dielectric"
    " interface plasdata metdata transdata BSDF aBSDF antimatter texfunc texdata colordata brightdata colorpict"
    " colortext brighttext spectrum specfile specfunc specdata specpict mixfunc mixdata mixpict mixtext ";

static const primitive_type *find_type(const lp_radiance_reading *reading) {
    const char *word = reading->primitive->type;
    const char *names[LP_COUNT_OF(TYPES)];
    for (size_t i = 0; i < LP_COUNT_OF(TYPES); i++) {
        if (strcmp(word, TYPES[i].name) == 0) {
            return &TYPES[i];
        }
        names[i] = TYPES[i].name;
    }
    const char *spaced = lp_format(&reading->loader->scratch, reading->error, " %s ", word);
    if (strstr(word, "\xC2\xA0") || strstr(reading->primitive->modifier, "\xC2\xA0")) {
        lp_set_error(reading->error, "holds a no-break space; retype it as a plain one");
    } else if (spaced && strstr(OTHER_TYPES, spaced)) {
        lp_set_error(reading->error, "%s \"%.80s\": this type is not supported; docs/radiance.md lists those that are",
                     word, reading->primitive->name);
    } else if (lp_parse_number((lp_span){reading->primitive->modifier, strchr(reading->primitive->modifier, 0)},
                               &(double){0})) {
        lp_set_error(reading->error, "expected a primitive, not the number %.40s; the count before it may be too low",
                     reading->primitive->modifier);
    } else {
        lp_fail_unknown(reading->error, "type", word, names, LP_COUNT_OF(names));
    }
    return NULL;
}

static bool check_arguments(const lp_radiance_reading *reading, const primitive_type *type) {
    const lp_primitive *primitive = reading->primitive;
    if (primitive->string_count < type->least_strings) {
        return LP_FAIL(reading->error, "needs at least %zu string arguments, not %zu (%s)", type->least_strings,
                       primitive->string_count, type->arguments);
    }
    if (primitive->real_count < type->least_reals || primitive->real_count > type->most_reals) {
        return LP_FAIL(reading->error, "needs %s%zu real arguments, not %zu (%s)",
                       type->most_reals == ANY_MORE ? "at least " : "", type->least_reals, primitive->real_count,
                       type->arguments);
    }
    return true;
}

static bool read_primitive(lp_radiance_reading *reading) {
    const lp_primitive *primitive = reading->primitive;
    const primitive_type *type = lp_read_primitive_head(&reading->text) ? find_type(reading) : NULL;
    if (!type) {
        return false;
    }
    bool is_read = lp_read_primitive_arguments(&reading->text) && check_arguments(reading, type);
    if (is_read && type->read != read_alias) {
        reading->modifier = lp_find_modifier(reading, primitive->modifier);
        is_read = reading->modifier != NULL;
    }
    return (is_read && type->read(reading, type->variant)) ||
           LP_FAIL_IN(reading->error, "%s \"%.80s\"", primitive->type, primitive->name);
}

bool lp_read_radiance_file(lp_loader *loader, const char *path) {
    lp_radiance_reading reading = {
        .loader = loader, .error = loader->error, .path = path, .text = {.arena = &loader->scratch, loader->error}};
    reading.primitive = &reading.text.primitive;
    if (!lp_read_text(&loader->scratch, path, MOST_BYTES, &reading.text.rest, loader->error) ||
        !lp_note_file(loader, path)) {
        return false;
    }
    if (reading.text.rest.start == reading.text.rest.end) {
        lp_warn(loader->error, "%s: the file is empty; did its export fail?", path);
    }
    while (lp_has_primitive(&reading.text)) {
        if (!read_primitive(&reading)) {
            return LP_FAIL_IN(loader->error, "%s: line %zu", path, reading.text.line);
        }
    }
    if (reading.flat_count > 0) {
        lp_warn(loader->error, "%s: line %zu: this surface has no area, so no ray meets it (%zu such in the file)",
                path, reading.first_flat_line, reading.flat_count);
    }
    return true;
}
