/* Shadows for the gouraud lights from the ray tracer's own shapes. A game with a test of its own needs none of this. */
#pragma once

#include "gouraud_state.h"

/* Its context is an sp_geometry. */
sp_gouraud_occlusion sp_gouraud_trace;
