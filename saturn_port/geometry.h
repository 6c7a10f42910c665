/* Shapes, and the two questions that rays ask of them.
 *
 * Triangles are watertight: each corner is rounded to the ray's own frame in the same way for every triangle that
 * shares it, and from there the signs of the edges are exact.
 *
 * Rounding leaves a point on a surface up to a few steps to either side of it, and of the next wall of a corner. So a
 * ray that starts within SP_TOUCH of a surface does not trust its position: it is on the side that it was seen from. */
#pragma once

#include "amount.h"

enum {
    SP_TOUCH = 8,       /* steps */
    SP_FAR = INT32_MAX, /* the distance of the sun and the sky */
    SP_MOST_DEPTH = 96, /* branches from the root to a leaf */
    SP_NO_SHAPE = -1
};

typedef struct sp_triangle {
    uint32_t corners[3];
    sp_direction normal; /* of either side; zero if it has no area */
    uint32_t material;
} sp_triangle;

typedef struct sp_sphere {
    sp_point center;
    sp_fixed radius; /* all of it lies within the world */
    sp_frame frame;  /* its texture has +y at the top and its middle at +z */
    sp_pair repeat;  /* of the texture, as sp_fixed */
    uint32_t material;
} sp_sphere;

typedef struct sp_box {
    sp_fixed sides[3][2]; /* for each axis, the low and the high */
} sp_box;

/* A child is the number of a branch, or -1 minus that of a shape. Spheres are counted on from the triangles. */
typedef struct sp_branch {
    sp_box boxes[2];
    int32_t children[2];
} sp_branch;

typedef struct sp_geometry {
    int32_t triangle_count, sphere_count;
    const sp_point *positions;
    const sp_direction *normals; /* or null; zero where shading is flat */
    const sp_rgb *colors;        /* or null */
    const sp_pair *uvs;          /* or null; sp_fixed, and the texture repeats at each whole number */
    const sp_triangle *triangles;
    const sp_sphere *spheres;
    const sp_branch *branches;
    int32_t root; /* a child */
} sp_geometry;

typedef struct sp_ray {
    sp_point origin;
    sp_direction direction;
} sp_ray;

typedef struct sp_hit {
    int32_t shape;     /* or SP_NO_SHAPE */
    sp_fixed distance; /* or SP_FAR */
    sp_vector weights; /* of a triangle's corners: units that add up to exactly 1 */
} sp_hit;

/* Where a shadow ray starts. */
typedef struct sp_foothold {
    sp_point position;
    sp_fixed lift;          /* by which that is off the surface */
    sp_direction normal;    /* the true one, on that side */
    sp_direction to_viewer; /* which is known to be clear */
} sp_foothold;

/* The way from a foothold to a point of a light. */
typedef struct sp_path {
    sp_direction direction;
    sp_fixed distance; /* or SP_FAR */
    sp_point end;      /* unless it is far */
} sp_path;

typedef struct sp_surface {
    sp_foothold foothold;
    sp_direction normal; /* for shading, on the viewer's side */
    sp_pair uv;          /* units */
    sp_rgb color;        /* from the vertices */
    uint32_t material;
} sp_surface;

/* The nearest shape, and of equally near ones the first; not one that the origin touches. The point found is within 2
 * steps, and 1e-8 of the distance to the farthest corner, of both the shape and the ray. */
sp_hit sp_find_hit(const sp_geometry *geometry, const sp_ray *ray);

void sp_describe_hit(const sp_geometry *geometry, const sp_ray *ray, const sp_hit *hit, sp_surface *surface);

/* A surface within `clearance` of the path's end does not block it, so a light can be flush with a ceiling. The answer
 * is right for some path as near as that to this one. */
bool sp_is_blocked(const sp_geometry *geometry, const sp_foothold *from, const sp_path *path, sp_fixed clearance);
