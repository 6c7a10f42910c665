/* Scenes with something taken out. */
#pragma once

#include "scene/scene.h"

/* What nearly every glTF has, and the Saturn port lacks: glossy surfaces become diffuse, those that emit and reflect
 * only reflect, and the camera clips nothing. */
void lp_simplify_scene(lp_scene *scene);

/* A copy that borrows all but its lights. */
bool lp_switch_off_shadows(lp_arena *arena, const lp_scene *scene, lp_scene *copy, lp_error *error);

/* Leaves the scene with one light and nothing to shadow it, but of the same size: a back end that chooses its scale
 * from that chooses the same one. `extent` is lp_scene_bounds. Nothing that the scene points to is changed. */
bool lp_isolate_light(lp_arena *arena, lp_bounds extent, size_t index, lp_scene *scene, lp_error *error);
