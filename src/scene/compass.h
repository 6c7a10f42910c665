/* Angles, the compass, and frames that stand upright. */
#pragma once

#include "scene/scene.h"

/* Exact at multiples of 90 degrees. */
double lp_sine_of_degrees(double degrees);
double lp_cosine_of_degrees(double degrees);

/* East, north and up, which are Radiance's x, y and z. */
static inline lp_frame lp_compass_frame(const lp_scene *scene) {
    return (lp_frame){{1, 0, 0}, scene->north, scene->up};
}

/* The level axis that is not x: +Z, or +Y where z is up. */
static inline lp_vec3 lp_other_level_axis(const lp_scene *scene) {
    return (lp_vec3){0, fabs(scene->north.y), fabs(scene->north.z)};
}

/* A left-handed scene keeps the user's numbers. Only what takes its side from a cross product is turned over. */
static inline bool lp_is_left_handed(const lp_scene *scene) {
    const lp_frame compass = lp_compass_frame(scene);
    return lp_frame_determinant(&compass) < 0;
}

/* By the right-hand rule as the camera sees it, whichever hand the scene's numbers have. */
static inline lp_vec3 lp_seen_cross(const lp_scene *scene, lp_vec3 a, lp_vec3 b) {
    return lp_is_left_handed(scene) ? lp_vec3_cross(b, a) : lp_vec3_cross(a, b);
}

/* From degrees clockwise from north, and above the horizon. */
lp_vec3 lp_compass_direction(const lp_scene *scene, double azimuth, double elevation);

/* Of unit vectors, either way along. */
bool lp_are_parallel(lp_vec3 a, lp_vec3 b);

/* The frame around `z` whose y leans to `up`. */
lp_frame lp_frame_leaning_to(lp_vec3 up, lp_vec3 z);

/* The same with x to the right, as the camera would see it from z. */
lp_frame lp_seen_frame(const lp_scene *scene, lp_vec3 up, lp_vec3 z);

/* The same with the scene's up or, if z is vertical, its north. */
lp_frame lp_standing_frame(const lp_scene *scene, lp_vec3 z);
