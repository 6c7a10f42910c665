/* Boxes under transforms. */
#pragma once

#include "scene/scene.h"

/* From 0 to 7. */
lp_vec3 lp_bounds_corner(lp_bounds bounds, int index);

/* Around the box, once it is transformed. */
lp_bounds lp_transform_bounds(const lp_transform *transform, lp_bounds bounds);

lp_bounds lp_cone_bounds(const lp_transform *transform, const lp_cone *cone);

/* Of its shapes and lights. */
lp_bounds lp_scene_bounds(const lp_scene *scene);

/* The largest size of any coordinate. */
double lp_bounds_reach(lp_bounds bounds);
