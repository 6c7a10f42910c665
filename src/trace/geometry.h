/* A scene's shapes in world space, where rays are traced.
 *
 * World space is the scene's, moved to where its contents are and scaled by a power of two to a fixed size, so that
 * floats serve a watch as well as a site 200 km from the origin. */
#pragma once

#include "base/lane_math.h"
#include "scene/scene.h"

typedef struct lp_triangle {
    uint32_t corners[3]; /* anticlockwise from the front */
    uint32_t material;
} lp_triangle;

typedef struct lp_curved_shape {
    lp_transform world_from_shape;
    lp_frame dual; /* of those axes */
    uint32_t material;
    lp_shape_type type;
    bool is_inside_out;
    lp_cone cone;
} lp_curved_shape;

typedef struct lp_geometry {
    lp_vec3 origin; /* m, in the scene */
    double units_per_metre;
    lp_bounds bounds; /* of shapes and lights */
    lp_vec3 up;
    size_t vertex_count, triangle_count, curved_count;
    lp_float3 *positions;
    lp_float3 *normals; /* or null; zero where shading is flat */
    lp_float3 *colors;  /* or null */
    lp_float3 *uvs;     /* or null; z is unused */
    lp_triangle *triangles;
    lp_curved_shape *curved_shapes;
} lp_geometry;

bool lp_build_geometry(lp_arena *arena, const lp_scene *scene, lp_geometry *geometry, lp_error *error)
    LP_PER_LEVEL(lp_build_geometry);

static inline lp_vec3 lp_world_point(const lp_geometry *geometry, lp_vec3 point_in_scene) {
    return lp_vec3_scale(lp_vec3_subtract(point_in_scene, geometry->origin), geometry->units_per_metre);
}

static inline lp_vec3 lp_scene_point(const lp_geometry *geometry, lp_vec3 point_in_world) {
    return lp_vec3_add_scaled(geometry->origin, point_in_world, 1 / geometry->units_per_metre);
}

static inline void lp_triangle_corners(const lp_geometry *geometry, size_t triangle, lp_vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = lp_widen(geometry->positions[geometry->triangles[triangle].corners[i]]);
    }
}

/* Twice the area, along the front's normal. */
static inline lp_vec3 lp_triangle_normal(const lp_vec3 corners[3]) {
    return lp_vec3_cross(lp_vec3_subtract(corners[1], corners[0]), lp_vec3_subtract(corners[2], corners[0]));
}

static inline lp_vec3 lp_point_in_shape(const lp_curved_shape *shape, lp_vec3 point) {
    return lp_frame_project(&shape->dual, lp_vec3_subtract(point, shape->world_from_shape.translation));
}
