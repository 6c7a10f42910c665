/* A prepared scene: all that paths need. */
#pragma once

#include "light/lighting.h"
#include "render/glints.h"
#include "render/lens.h"
#include "render/radiance_plan.h"
#include "render/renderer.h"

typedef struct lp_world {
    lp_arena lasting; /* holds the world itself, its shapes and its materials */
    lp_arena arena;   /* holds what follows from the lights, which lp_refresh_lights makes again */
    lp_light_store light_store;
    const lp_scene *scene;
    lp_settings settings;
    lp_geometry geometry;
    lp_tracer tracer;
    lp_reflector *materials; /* the scene's, then the sensors' */
    int sensor_material;
    bool has_bounced_light; /* bounces are allowed, and both a shape and a light take part in them */
    lp_lighting lighting;
    lp_lighting sources; /* what lights the surfaces: the same, or a back end's stand-ins */
    lp_radiance_plan radiance;
    lp_glints glints;
    lp_lens lens;
    struct lp_batch *batches; /* a workspace for each thread */
    void *backend_state;
} lp_world;

/* Fails if unlimited bounces might add up to no finite answer. */
bool lp_check_gain(const lp_world *world, lp_error *error) LP_PER_LEVEL(lp_check_gain);

/* See lp_render, lp_measure, lp_trace_run and lp_trace_account. */
bool lp_expose_film(const lp_world *world, const lp_control *control, lp_image *image, double *samples_done,
                    lp_error *error) LP_PER_LEVEL(lp_expose_film);
bool lp_take_readings(const lp_world *world, const lp_control *control, const lp_sensor sensors[], size_t count,
                      lp_reading readings[], lp_error *error) LP_PER_LEVEL(lp_take_readings);
lp_rgb lp_probe_run(const lp_world *world, int thread, const lp_run *run, lp_run_detail *detail)
    LP_PER_LEVEL(lp_probe_run);
void lp_fill_account(const lp_world *world, int thread, const lp_account_run *run, lp_account_row account[])
    LP_PER_LEVEL(lp_fill_account);
