/* Choosing among the cameras that a scene's glTF files offer. */
#pragma once

#include "scene/scene.h"

/* Makes it the scene's camera. Unless the scene states its image's width, that follows the view's aspect. */
void lp_use_view(lp_scene *scene, const lp_scene_view *view);

/* The same by its name or, failing that, by its number from 1. */
bool lp_choose_view(lp_scene *scene, const char *name, lp_error *error);

enum {
    LP_VIEW_LIST_SIZE = 800
};

/* Such as `1 "Front", 2 "Top"`, cut short if there are many. */
void lp_list_views(const lp_scene *scene, char text[LP_VIEW_LIST_SIZE]);
