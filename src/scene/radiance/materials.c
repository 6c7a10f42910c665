/* The arguments of materials and patterns. */
#include <string.h>

#include "image/formats.h"
#include "scene/radiance/reading.h"

static const double GREATEST_COLOR = 1e6; /* one above 1 is usually meant to be dimmed by a pattern */

/* `count` of the strings from `first` on, in the file that the string `file` names; its transform follows that. */
static bool compile(lp_radiance_reading *reading, size_t first, size_t count, size_t file, bool are_brdfs,
                    const lp_cal_program **program) {
    lp_loader *loader = reading->loader;
    lp_scene *scene = loader->scene;
    const lp_primitive *primitive = reading->primitive;
    lp_transform placement;
    lp_cal_request request = {
        .are_brdfs = are_brdfs,
        .reals = primitive->reals,
        .real_count = primitive->real_count,
        .placement = primitive->string_count > file + 1 ? &placement : NULL,
        .place = lp_format(&loader->scratch, reading->error, "%s: line %zu", reading->path, reading->text.line)};
    for (size_t i = 0; i < count; i++) {
        request.texts[i] = primitive->strings[first + i];
    }
    scene->functions = scene->functions ? scene->functions : lp_cal_new_library(&scene->arena, reading->error);
    lp_cal_scope *scope = scene->functions
                              ? lp_cal_open(scene->functions, primitive->strings[file], reading->path, reading->error)
                              : NULL;
    if (!request.place || !scope || (lp_cal_path(scope) && !lp_note_file(loader, lp_cal_path(scope))) ||
        !lp_cal_read_transform(&primitive->strings[file + 1], primitive->string_count - file - 1, &placement,
                               reading->error)) {
        return false;
    }
    *program = lp_cal_compile(scope, &request, reading->error);
    return *program != NULL;
}

bool lp_read_pattern(lp_radiance_reading *reading, int channel_count) {
    lp_pattern pattern = {.is_grey = channel_count == 1};
    return compile(reading, 0, (size_t)channel_count, (size_t)channel_count, false, &pattern.program) &&
           lp_define_modifier(reading, &(lp_material){0}, &pattern);
}

static bool read_real(const lp_radiance_reading *reading, size_t index, const char *name, double least, double most,
                      double *real) {
    *real = reading->primitive->reals[index];
    return (*real >= least && *real <= most) ||
           LP_FAIL(reading->error, "its %s must be from %g to %g, not %.15g", name, least, most, *real);
}

static bool read_color(const lp_radiance_reading *reading, size_t first, double most, lp_rgb *color) {
    return read_real(reading, first, "red", 0, most, &color->r) &&
           read_real(reading, first + 1, "green", 0, most, &color->g) &&
           read_real(reading, first + 2, "blue", 0, most, &color->b);
}

static bool read_transmission(const lp_radiance_reading *reading, size_t first, lp_radiance_material *material) {
    return read_real(reading, first, "trans", 0, 1, &material->transmissivity) &&
           read_real(reading, first + 1, "tspec", 0, 1, &material->transmitted_specularity);
}

static bool compile_unless_zero(lp_radiance_reading *reading, size_t first, bool are_brdfs,
                                const lp_cal_program **program) {
    const char *const *texts = &reading->primitive->strings[first];
    const bool is_zero = strcmp(texts[0], "0") == 0 && strcmp(texts[1], "0") == 0 && strcmp(texts[2], "0") == 0;
    return is_zero || compile(reading, first, 3, 9, are_brdfs, program);
}

static bool read_brtdfunc(lp_radiance_reading *reading, lp_radiance_material *material) {
    material->needs_diffuse = strcmp(reading->primitive->strings[6], "0") == 0;
    return read_color(reading, 0, GREATEST_COLOR, &material->front) &&
           read_color(reading, 3, GREATEST_COLOR, &material->back) &&
           read_color(reading, 6, GREATEST_COLOR, &material->transmitted) &&
           compile_unless_zero(reading, 0, false, &material->mirror) &&
           compile_unless_zero(reading, 3, false, &material->through) &&
           compile_unless_zero(reading, 6, true, &material->brdf);
}

static bool read_spot(const lp_radiance_reading *reading, lp_radiance_material *material) {
    double degrees = 0;
    const bool is_read =
        read_real(reading, 3, "full angle", 1e-6, 360, &degrees) && lp_real_direction(reading, 4, &material->spot.aim);
    material->spot.half_angle = lp_radians(degrees / 2);
    material->spot.focus = lp_vec3_length(lp_real_vector(reading, 4));
    return is_read && (material->spot.focus <= LP_MAX_COORDINATE ||
                       LP_FAIL(reading->error, "its focus is over %g m away", LP_MAX_COORDINATE));
}

/* All but the colour. */
static bool read_details(lp_radiance_reading *reading, lp_radiance_material *material) {
    switch (material->type) {
    case LP_PLASTIC:
    case LP_METAL:
    case LP_TRANS:
        return read_real(reading, 3, "specularity", 0, 1, &material->specularity) &&
               read_real(reading, 4, "roughness", 0, 100, &material->roughness) &&
               (material->type != LP_TRANS || read_transmission(reading, 5, material));
    case LP_GLASS:
        material->refractive_index = 1.52;
        return reading->primitive->real_count == 3 ||
               read_real(reading, 3, "refractive index", 1, 1000, &material->refractive_index);
    case LP_PLASFUNC:
    case LP_METFUNC:
    case LP_TRANSFUNC:
        return read_real(reading, 3, "specularity", 0, 1, &material->specularity) &&
               (material->type != LP_TRANSFUNC || read_transmission(reading, 4, material)) &&
               compile(reading, 0, 1, 1, true, &material->brdf);
    case LP_BRTDFUNC:
        return read_brtdfunc(reading, material);
    case LP_GLOW:
        material->glow_radius = fmax(fmin(reading->primitive->reals[3], LP_MAX_COORDINATE), -1);
        break;
    case LP_SPOTLIGHT:
        return read_spot(reading, material);
    case LP_LIGHT:
        break;
    }
    return true;
}

bool lp_read_radiance_material(lp_radiance_reading *reading, int type) {
    lp_radiance_material *radiance = LP_NEW(&reading->loader->scratch, lp_radiance_material, 1, reading->error);
    if (!radiance) {
        return false;
    }
    radiance->type = (lp_radiance_type)type;
    const bool emits = type >= LP_LIGHT;
    const double most = emits ? LP_MAX_AMOUNT / LP_LUMENS_PER_WATT : type == LP_GLASS ? 2 : GREATEST_COLOR;
    lp_material material = {emits ? LP_EMISSIVE : LP_RADIANCE, .color = {1, 1, 1}, .texture_repeat = {1, 1},
                            .radiance = radiance};
    if ((type != LP_BRTDFUNC && !read_color(reading, 0, most, &material.color)) || !read_details(reading, radiance)) {
        return false;
    }
    const double peak = lp_brightest(material.color);
    if (emits && peak > 0) {
        material.emissive.luminance = LP_LUMENS_PER_WATT * peak;
        material.color = (lp_rgb){material.color.r / peak, material.color.g / peak, material.color.b / peak};
    }
    return lp_define_modifier(reading, &material, &(lp_pattern){0});
}
