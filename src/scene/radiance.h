/* Radiance's materials as plain data, in its own terms (docs/radiance.md). */
#pragma once

#include "base/color.h"
#include "cal/cal.h"

typedef enum lp_radiance_type {
    LP_PLASTIC,
    LP_METAL,
    LP_TRANS,
    LP_GLASS,
    LP_PLASFUNC,
    LP_METFUNC,
    LP_TRANSFUNC,
    LP_BRTDFUNC,
    LP_LIGHT, /* this and all after it emit */
    LP_GLOW,
    LP_SPOTLIGHT
} lp_radiance_type;

/* A brightfunc or a colorfunc, and those that modify it in turn. */
typedef struct lp_pattern {
    const lp_cal_program *program;
    bool is_grey; /* it has one result, not three */
    const struct lp_pattern *next;
} lp_pattern;

/* What a type does not have is 0 or null. */
typedef struct lp_radiance_material {
    lp_radiance_type type;
    const lp_pattern *patterns;
    double specularity, roughness;
    double transmissivity, transmitted_specularity;
    double refractive_index;
    lp_rgb front, back, transmitted;        /* a BRTDfunc's diffuse parts */
    const lp_cal_program *mirror, *through; /* and its ideal ones; null where they are plainly 0 */
    const lp_cal_program *brdf;             /* of one result, or of three for a BRTDfunc */
    bool needs_diffuse;                     /* Radiance leaves the BRDF out where there is no diffuse part */
    double glow_radius; /* m within which a glow counts as a light source; below 0, it lights nothing */
    struct {
        lp_vec3 aim;       /* in the scene */
        double half_angle; /* rad */
        double focus;      /* m behind the surface from which the light seems to come */
    } spot;
} lp_radiance_material;

/* Without roughness, the specular parts are a mirror and a straight-through ray. */
static inline bool lp_is_polished(const lp_radiance_material *material) {
    return material->type <= LP_TRANS && material->roughness * material->roughness <= 1e-6;
}
