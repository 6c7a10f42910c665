/* A prepared scene: all that paths need, read by every thread and changed by none. */
#pragma once

#include "light/lighting.h"
#include "render/glints.h"
#include "render/renderer.h"

typedef struct lp_world {
    lp_arena arena;
    const lp_scene *scene;
    lp_settings settings;
    lp_geometry geometry;
    lp_tracer tracer;
    lp_reflector *materials; /* the scene's, then the sensors' */
    int sensor_material;
    bool has_reflector; /* some shape is not black */
    lp_lighting lighting;
    lp_glints glints;
} lp_world;

/* Fails if unlimited bounces might add up to no finite answer. */
bool lp_check_gain(const lp_world *world, lp_error *error) LP_PER_LEVEL(lp_check_gain);

/* See lp_render and lp_measure. */
bool lp_expose_film(const lp_world *world, const lp_control *control, lp_image *image, double *samples_done,
                    lp_error *error) LP_PER_LEVEL(lp_expose_film);
bool lp_take_readings(const lp_world *world, const lp_control *control, const lp_sensor sensors[], size_t count,
                      lp_reading readings[], lp_error *error) LP_PER_LEVEL(lp_take_readings);
