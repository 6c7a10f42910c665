/* What each kind of shape does for geometry.c. */
#pragma once

#include "geometry.h"

/* A ray, with the frame in which it runs along z. */
typedef struct sp_framed_ray {
    sp_point origin;
    sp_frame frame;
} sp_framed_ray;

typedef struct sp_shadow_ray {
    const sp_foothold *from;
    const sp_path *path;
    sp_fixed clearance;
    sp_framed_ray ray;
} sp_shadow_ray;

/* Both set the distance, and a triangle its weights. */
bool sp_hit_triangle(const sp_geometry *geometry, const sp_triangle *triangle, const sp_framed_ray *ray, sp_hit *hit);
bool sp_hit_sphere(const sp_sphere *sphere, const sp_framed_ray *ray, sp_hit *hit);

bool sp_triangle_blocks(const sp_geometry *geometry, const sp_triangle *triangle, const sp_shadow_ray *shadow);
bool sp_sphere_blocks(const sp_sphere *sphere, const sp_shadow_ray *shadow);

/* Both complete a surface that is white and knows its viewer. */
void sp_describe_triangle(const sp_geometry *geometry, const sp_triangle *triangle, sp_vector weights,
                          sp_surface *surface);
void sp_describe_sphere(const sp_sphere *sphere, sp_point point, sp_surface *surface);

/* Where a line crosses a sphere: at `middle` less and plus `half`. Round lights use it too. */
typedef struct sp_chord {
    bool is_met; /* if not, `half` is 0 */
    sp_fixed middle, half;
} sp_chord;

sp_chord sp_find_chord(sp_point to_center, sp_fixed radius, sp_direction direction);
