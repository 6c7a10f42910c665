/* How surfaces reflect. Each model is one file, with one pair of functions that must agree: `sample` draws directions
 * with the density that `evaluate` reports. */
#pragma once

#include "base/lane_math.h"
#include "scene/scene.h"

typedef struct lp_shading_lanes {
    lp_vec3_lanes normal; /* on the viewer's side */
    lp_vec3_lanes to_viewer;
    lp_rgb_lanes color; /* textured */
} lp_shading_lanes;

typedef struct lp_reflection_lanes {
    lp_rgb_lanes share; /* 1/sr: the BRDF times the cosine at the light's side */
    lp_floats density;  /* 1/sr */
} lp_reflection_lanes;

enum {
    LP_WARD_STEPS = 48
};

/* A material, ready to shade. */
typedef struct lp_reflector {
    void (*evaluate)(const struct lp_reflector *reflector, const lp_shading_lanes *point, const lp_vec3_lanes *to_light,
                     lp_reflection_lanes *reflection);
    void (*sample)(const struct lp_reflector *reflector, const lp_shading_lanes *point, const lp_vec2_lanes *random,
                   lp_vec3_lanes *to_light);
    const lp_material *material; /* of one that emits and reflects, the base */
    const lp_material *emissive; /* null unless it emits */
    lp_float3 color;
    bool is_black;    /* it reflects nothing */
    bool is_peaked;   /* sampling the lights alone can miss its lobe */
    bool is_clear;    /* some light may pass straight through it */
    bool has_mirror;  /* some may be reflected as by a perfect mirror */
    float lobe_angle; /* rad: how far its mirror image is blurred; 0 if it has none */
    double gain;      /* the most light that it can return, as a share of what it gets, if that can pass 1 */
    union {
        struct {
            float metallic, alpha;
        } glossy;
        struct {
            float alpha;
            float boosts[LP_WARD_STEPS + 3]; /* of the lobe, by cos / (cos + alpha) of the view; two are spare */
        } ward;
        struct {
            lp_float3 up;
            float angle; /* rad */
            float sine, cosine, versine;
            float solid_angle; /* sr */
        } cutoff;
    };
} lp_reflector;

lp_reflector lp_prepare_material(const lp_material *material, lp_vec3 up) LP_PER_LEVEL(lp_prepare_material);

/* The material's colour times its texture. */
lp_rgb_lanes lp_material_color(const lp_reflector *reflector, lp_vec2_lanes uv) LP_PER_LEVEL(lp_material_color);

/* The same of what it emits. */
lp_rgb_lanes lp_emitted_color(const lp_reflector *reflector, lp_vec2_lanes uv) LP_PER_LEVEL(lp_emitted_color);

/* The models, each of which fills in its functions and its own fields. */
void lp_prepare_diffuse(lp_reflector *reflector) LP_PER_LEVEL(lp_prepare_diffuse);
void lp_prepare_glossy(lp_reflector *reflector) LP_PER_LEVEL(lp_prepare_glossy);
void lp_prepare_radiance(lp_reflector *reflector) LP_PER_LEVEL(lp_prepare_radiance);
void lp_prepare_cutoff(lp_reflector *reflector, lp_vec3 up) LP_PER_LEVEL(lp_prepare_cutoff);
