/* Glints: the mirror images of small lights in polished surfaces, such as the sun's in a floor.
 *
 * They light a room but fill so little of its view that a bounce finds one about once in 100,000 tries. So some bounces
 * are aimed at the images in the largest planes. That only changes the density, and so adds no bias. */
#pragma once

#include "light/lighting.h"

enum {
    LP_MOST_GLINTS = 8
};

typedef struct lp_glint {
    lp_float3 image;  /* the light's mirrored centre */
    float radius;     /* the light's */
    float lobe_angle; /* rad: the surface's blur */
    float chance;     /* that a bounce is aimed at it */
} lp_glint;

typedef struct lp_glints {
    int count;
    lp_glint glints[LP_MOST_GLINTS];
    double rarest_chance; /* that an unaimed bounce finds the sharpest glint that the scene could have; 0 without any */
    double rarest_plain_chance; /* the same if the light's own sample must fall in the lobe too */
} lp_glints;

lp_glints lp_find_glints(const lp_geometry *geometry, const lp_reflector materials[], const lp_lighting *lighting)
    LP_PER_LEVEL(lp_find_glints);

/* Decides which lanes are aimed, returns them and sets their directions. The others can use `random` afresh. */
lp_mask lp_aim_at_glints(const lp_glints *glints, const lp_receiver_lanes *receiver, lp_vec2_lanes *random,
                         lp_vec3_lanes *direction) LP_PER_LEVEL(lp_aim_at_glints);

/* The density of a direction when the lanes that are not aimed draw it with `unaimed_density`. */
lp_floats lp_density_with_glints(const lp_glints *glints, const lp_receiver_lanes *receiver,
                                 const lp_vec3_lanes *direction, lp_floats unaimed_density)
    LP_PER_LEVEL(lp_density_with_glints);
