/* A light that is not sampled, but computed at each surface, as a game does it. It has one of the two functions. */
#pragma once

#include "light/emitter.h"
#include "material/material.h"

typedef struct lp_shader {
    /* The luminance that one diffuse or glossy material sends to the viewer, if nothing is in the way. */
    void (*shade)(const void *state, const lp_reflector *material, const lp_vec3_lanes *position,
                  const lp_shading_lanes *point, lp_rgb_lanes *luminance);
    const void *state;
    /* The illuminance at up to LP_MOST_RAYS places. It starts at 0. */
    void (*illuminate)(const void *state, int count, const lp_float3 positions[], const lp_float3 normals[],
                       lp_float3 illuminances[]);
} lp_shader;
