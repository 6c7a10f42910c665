/* One of a scene's lights, on its own. */
#pragma once

#include "scene/scene.h"

/* By its name or else its number, from 1. */
bool lp_find_light(const lp_scene *scene, const char *name, size_t *index, lp_error *error);

/* Whether they differ in nothing but name and position. */
bool lp_are_lights_alike(const lp_light *a, const lp_light *b);

/* The origin for the sun and the sky. */
lp_vec3 lp_light_position(const lp_light *light);

/* Leaves the scene with one light and nothing to shadow it, but of the same size: a back end that chooses its scale
 * from that chooses the same one. `extent` is lp_scene_bounds. Nothing that the scene points to is changed. */
bool lp_isolate_light(lp_arena *arena, lp_bounds extent, size_t index, lp_scene *scene, lp_error *error);
