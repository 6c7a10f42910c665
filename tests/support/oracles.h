/* The models as textbooks state them, in double precision, sharing no code with the engine. */
#pragma once

#include "base/vector.h"

#define VEC(x, y, z) ((lp_vec3){x, y, z})
#define UNIT(x, y, z) lp_vec3_normalize(VEC(x, y, z))

/* At `angle` from +z and `turn` from +x towards +y. */
lp_vec3 polar_direction(double angle, double turn);

/* Some right-handed frame whose z is along the axis. */
lp_frame frame_around(lp_vec3 axis);

/* Convex. */
typedef struct polygon {
    int count;
    lp_vec3 corners[12];
} polygon;

/* The part on the side of a plane that its normal points to. */
polygon clip_polygon(polygon whole, lp_vec3 point, lp_vec3 normal);

/* From the part above the sensor's horizon, at a luminance of 1 (Lambert's formula). */
double polygon_illuminance(polygon source, lp_vec3 position, lp_vec3 normal);

/* The share of a disc that is beyond a chord `offset` radii from its centre. */
double disc_share_beyond(double offset);

/* One channel of glTF's material. */
typedef struct glossy_model {
    double color, metallic, roughness;
} glossy_model;

double glossy_brdf(glossy_model model, lp_vec3 normal, lp_vec3 to_viewer, lp_vec3 to_light);

/* The share that it reflects of the light from one direction. */
double glossy_albedo(glossy_model model, double cosine);
