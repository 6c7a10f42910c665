/* Finding and comparing a scene's lights. */
#pragma once

#include "scene/scene.h"

/* By its name or else its number, from 1. */
bool lp_find_light(const lp_scene *scene, const char *name, size_t *index, lp_error *error);

/* Whether they differ in nothing but name and position. */
bool lp_are_lights_alike(const lp_light *a, const lp_light *b);

/* As a scene file spells it. */
const char *lp_light_type_name(const lp_light *light);

/* The origin for the sun and the sky. */
lp_vec3 lp_light_position(const lp_light *light);

/* Or else it is a point or a single direction, and one sample gives its light. */
bool lp_light_has_size(const lp_light *light);
