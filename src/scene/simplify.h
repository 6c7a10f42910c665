/* Takes out of a scene what nearly every glTF has, and the Saturn port lacks. */
#pragma once

#include "scene/scene.h"

/* Glossy surfaces become diffuse, those that emit and reflect only reflect, and the camera clips nothing. */
void lp_simplify_scene(lp_scene *scene);
