/* A level and its jo_points as the port's gouraud library takes them. */
#pragma once

#include "backend/gouraud_level.h"
#include "saturn_port/lamp.h"

/* In the units of the scene's lp_saturn_model. Shadows are by sp_gouraud_trace, on that model's geometry. */
typedef struct lp_saturn_level {
    size_t polygon_count, site_count; /* for SP_GOURAUD_MEMORY */
    size_t mesh_count, lamp_count;
    /* Added in this order, their tables are in the level's. All other lights are baked into them. Each mesh's last
     * polygon has the last of its baked tables. */
    sp_gouraud_mesh *meshes;
    sp_lamp lamps[SP_GOURAUD_MAX_LIGHTS];
} lp_saturn_level;

/* `state` is the saturn back end's. Takes the baked tables, and leaves in them what the library uploads. */
bool lp_run_library(lp_arena *arena, void *state, const lp_level *level, double white, sp_gouraud_table tables[],
                    lp_saturn_level *held, lp_error *error);
