/* Shows a level from a camera that stands still. */
#pragma once

#include "saturn_port/exported.h"

/* Hands the VDP1 its quads, the farthest first. It cannot clip in depth, so one that reaches behind the camera, or far
 * off the screen, is left out. The meshes have been added to the gouraud library. Returns how many were
 * left out for only some of their corners. */
size_t show_level(const sp_level *level, const sp_camera *camera);
