/* How surfaces reflect: as Lambert's does, only through a gate about the normal, or by a table. */
#pragma once

#include "lobe.h"

typedef enum sp_gate {
    SP_GATE_NONE, /* diffuse */
    SP_GATE_CONE,
    SP_GATE_HORIZONTAL,
    SP_GATE_VERTICAL
} sp_gate;

typedef struct sp_material {
    sp_rgb color;
    const sp_texture *texture; /* or null */
    sp_gate gate;
    sp_unit cosine, sine; /* of the gate's half-angle */
    bool is_flat;         /* it returns all that passes the gate, whatever the angle */
    const sp_lobe *lobe;  /* or null. As in Radiance, it reflects light sources but no glow */
} sp_material;

/* A material at one point. */
typedef struct sp_reflector {
    const sp_material *material; /* null for a sensor, which reads illuminance */
    sp_rgb color;
    sp_direction normal;
    sp_direction across; /* the axis along which a wedge is narrow; for a lobe, the upright frame's x */
    sp_direction climb;  /* and its y */
} sp_reflector;

sp_reflector sp_prepare_reflector(const sp_material *material, sp_direction normal, sp_pair uv, sp_direction up);

/* The BRDF times the cosine, before the colour. A two-sided light counts from behind as from the front. Within 1 step,
 * and the gate's edge within 2e-8 / sin(half-angle) rad. */
sp_unit sp_reflect(const sp_reflector *reflector, sp_direction to_light, bool is_two_sided);
