/* Radiance's scene files, whose shapes, lights and materials join a scene. */
#pragma once

#include "scene/loader.h"

/* A file sees the modifiers of those that were read before it. */
bool lp_read_radiance_file(lp_loader *loader, const char *path);

/* The index of the material that a modifier's name now stands for. False if there is none. */
bool lp_find_radiance_material(const lp_loader *loader, const char *name, size_t *index);
