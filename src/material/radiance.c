#include "material/radiance.h"

#include "base/lane_exp.h"

static const float NEGLIGIBLE = 1e-6F;         /* Radiance counts a cosine or a BRDF as 0 up to this */
static const float UNKNOWN_LOBE_WORTH = 0.25F; /* of a function's, which only running it can tell */

static bool is_rough(const lp_radiance_material *material) {
    return material->type <= LP_TRANS && !lp_is_polished(material);
}

void lp_prepare_radiance(lp_reflector *reflector) {
    const lp_radiance_material *material = reflector->material->radiance;
    (is_rough(material) ? lp_prepare_ward : lp_prepare_diffuse)(reflector);
    const bool is_polished = lp_is_polished(material);
    reflector->is_black = false;
    reflector->is_clear = material->type == LP_GLASS || material->through ||
                          (is_polished && material->transmissivity * material->transmitted_specularity > 0);
    reflector->has_mirror =
        material->type == LP_GLASS || material->mirror || (is_polished && material->specularity > 0);
    reflector->is_peaked |= reflector->has_mirror;
    const double brightest = lp_brightest(reflector->material->color);
    reflector->gain = brightest > 1 && !material->patterns && material->type != LP_GLASS ? brightest : 0;
}

/* Radiance 6.0's estimate of the Fresnel reflectance, which only a polished surface that shines enough has. */
static lp_floats estimate_fresnel(const lp_radiance_material *material, lp_floats cosine) {
    return material->specularity >= 0.017999 ? lp_decay(5.85F * cosine) - 0.00202943064F : lp_spread(0);
}

static void split_polished(const lp_radiance_material *material, lp_floats cosine, lp_parts_lanes *parts) {
    const lp_floats fresnel = estimate_fresnel(material, lp_max(cosine, lp_spread(1e-3F)));
    const lp_floats shine = (1 - fresnel) * (float)material->specularity;
    const lp_floats entered = (1 - fresnel) * (float)(1 - material->specularity);
    const lp_floats transmitted = entered * (float)material->transmissivity;
    parts->mirror =
        material->type == LP_METAL ? lp_add_scaled(lp_grey(fresnel), parts->color, shine) : lp_grey(fresnel + shine);
    parts->through = lp_scale(parts->color, transmitted * (float)material->transmitted_specularity);
    parts->near = lp_scale(parts->color, entered * (float)(1 - material->transmissivity));
    parts->far = lp_scale(parts->color, transmitted * (float)(1 - material->transmitted_specularity));
}

/* A thin pane, with all its inner reflections summed for each polarisation. */
static void split_glass(const lp_reflector *reflector, lp_floats cosine, const lp_rgb_lanes *pattern,
                        lp_parts_lanes *parts) {
    const float index = (float)reflector->material->radiance->refractive_index;
    const lp_floats outer = lp_max(cosine, lp_spread(NEGLIGIBLE));
    const lp_floats inner = lp_sqrt((index * index - 1) + outer * outer) / index;
    const lp_floats amplitudes[2] = {(outer - index * inner) / (outer + index * inner),
                                     (inner - index * outer) / (inner + index * outer)};
    const float colors[3] = {reflector->color.x, reflector->color.y, reflector->color.z};
    lp_floats through[3] = {0};
    lp_floats mirror[3] = {0};
    for (int channel = 0; channel < 3; channel++) {
        const lp_floats kept = lp_decay(-logf(colors[channel]) / inner);
        for (int i = 0; i < 2; i++) {
            const lp_floats face = amplitudes[i] * amplitudes[i];
            const lp_floats passed = 0.5F * (1 - face) * (1 - face) * kept / (1 - face * face * kept * kept);
            through[channel] += passed;
            mirror[channel] += face * (0.5F + passed * kept);
        }
    }
    parts->through = lp_multiply(lp_positive3((lp_rgb_lanes){through[0], through[1], through[2]}), *pattern);
    parts->mirror = lp_positive3((lp_rgb_lanes){mirror[0], mirror[1], mirror[2]});
}

static lp_rgb_lanes run_ideal_ray(const lp_cal_space *space, const lp_cal_program *program,
                                  const lp_meeting_lanes *meeting, const lp_rgb_lanes *color, lp_mask lanes) {
    lp_rgb_lanes share = {0};
    if (program) {
        lp_run_at_meeting(space, program, meeting, &(lp_cal_extras){.color = *color}, lanes, &share);
    }
    return lp_positive3(share);
}

static lp_rgb_lanes times(const lp_rgb_lanes *color, lp_rgb factor) {
    return lp_multiply(*color, lp_spread3(lp_narrow_rgb(factor)));
}

void lp_find_parts(const lp_cal_space *space, const lp_reflector *reflector, const lp_meeting_lanes *meeting,
                   const lp_rgb_lanes *tint, lp_mask lanes, bool is_shadow, lp_parts_lanes *parts) {
    const lp_radiance_material *material = reflector->material->radiance;
    const lp_rgb_lanes pattern = lp_multiply(*tint, lp_run_patterns(space, material->patterns, meeting, lanes));
    const lp_floats cosine = -lp_dot(meeting->direction, meeting->normal);
    const float transmitted = (float)(material->transmissivity * (1 - material->specularity));
    const lp_rgb_lanes color = lp_multiply(pattern, lp_spread3(reflector->color));
    parts->color = color;
    parts->through = parts->mirror = parts->near = parts->far = lp_grey(lp_spread(0));
    float near_lobe = 0;
    float far_lobe = 0;
    if (lp_is_polished(material)) {
        split_polished(material, cosine, parts);
    } else if (material->type == LP_GLASS) {
        split_glass(reflector, cosine, &pattern, parts);
    } else if (material->type == LP_BRTDFUNC) {
        parts->through = run_ideal_ray(space, material->through, meeting, &color, lanes);
        parts->mirror = run_ideal_ray(space, is_shadow ? NULL : material->mirror, meeting, &color, lanes);
        parts->near = lp_select3(meeting->is_front, times(&color, material->front), times(&color, material->back));
        parts->far = times(&color, material->transmitted);
        near_lobe = far_lobe = material->brdf ? UNKNOWN_LOBE_WORTH : 0;
    } else {
        parts->near = lp_scale(color, lp_spread(1 - transmitted));
        parts->far = lp_scale(color, lp_spread(transmitted));
        near_lobe = (float)material->specularity;
    }
    parts->near_worth = lp_largest(parts->near) + near_lobe;
    parts->far_worth = lp_largest(parts->far) + far_lobe;
    if (is_rough(material)) {
        parts->near = parts->far = color;
    }
}

/* The function's value, in the lanes where Radiance counts it. */
static lp_rgb_lanes run_brdf(const lp_cal_space *space, const lp_radiance_material *material,
                             const lp_source_query *query, lp_mask lanes) {
    const bool is_colored = material->type == LP_BRTDFUNC;
    const lp_cal_extras extras = {query->parts->color, query->to_light, query->solid_angle, .faces_ray = !is_colored};
    lp_rgb_lanes value = {0};
    if (material->brdf && lp_any(lanes)) {
        lp_run_at_meeting(space, material->brdf, query->meeting, &extras, lanes, &value);
    }
    value = is_colored ? value : lp_grey(value.x);
    return lp_keep3(lanes & (lp_largest(value) > NEGLIGIBLE), lp_positive3(value));
}

lp_rgb_lanes lp_reflect_source(const lp_cal_space *space, const lp_reflector *reflector, const lp_source_query *query,
                               lp_mask lanes, const lp_rgb_lanes *share) {
    const lp_radiance_material *material = reflector->material->radiance;
    const lp_mask is_far = lp_dot(query->point->normal, query->point->to_viewer) < 0;
    const lp_floats cosine = lp_positive(lp_dot(query->point->normal, query->to_light));
    lanes &= cosine > NEGLIGIBLE;
    if (is_rough(material)) {
        return lp_ward_source_share(reflector, query->point, &query->to_light);
    }
    if (material->type <= LP_GLASS) {
        return lp_scale(*share, 1 - estimate_fresnel(material, cosine));
    }
    if (material->type == LP_BRTDFUNC) {
        lanes &= (lp_sum(query->parts->near) + lp_sum(query->parts->far) > 0) | -!material->needs_diffuse;
        return lp_add_scaled(*share, run_brdf(space, material, query, lanes), cosine);
    }
    const double transmitted = material->transmissivity * (1 - material->specularity);
    const double clear = transmitted * material->transmitted_specularity;
    const lp_floats lobe = lp_select(is_far, lp_spread((float)clear), lp_spread((float)material->specularity));
    const lp_floats base = lp_select(is_far, lp_spread((float)(transmitted - clear)),
                                     lp_spread((float)(1 - material->specularity - transmitted)));
    const lp_rgb_lanes color = query->parts->color;
    const lp_rgb_lanes lobe_color = lp_select3(is_far | -(material->type == LP_METFUNC), color, lp_grey(lp_spread(1)));
    const lp_rgb_lanes value = lp_multiply(run_brdf(space, material, query, lanes & (lobe > 0)), lobe_color);
    return lp_scale(lp_add_scaled(lp_scale(value, lobe), color, base * (1 / LP_PI_F)), cosine);
}
