/* The back ends that run inside the engine, and only put other lights in the place of its own. */
#pragma once

#include "render/backend.h"

/* The approximations that games ship. */
extern const lp_backend lp_realtime_backend;

/* A user's model, from a shared library that stays loaded. The back end's name is `path`. */
bool lp_open_plugin(const char *path, lp_backend *backend, lp_error *error);
