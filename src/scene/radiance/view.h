/* Radiance's views: the options -vtv, -vp and so on, from a view file or from the header of a picture. */
#pragma once

#include "scene/scene.h"

/* Replaces the scene's camera. As rpict does, it takes the image's size as the most, and shortens one side to keep the
 * pixels square. */
bool lp_read_view_file(const char *path, lp_scene *scene, lp_error *error);
