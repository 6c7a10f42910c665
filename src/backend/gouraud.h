/* Gouraud shading: any back end's light at the corners of a level, as the VDP1's tables. Sixteen steps are pi x white
 * lux.
 *
 * For a scene as C data, call lp_stage_level, then lp_light_level with the saturn back end, and read `library`. */
#pragma once

#include "backend/gouraud_view.h"
#include "backend/saturn_gouraud.h"
#include "render/renderer.h"

enum {
    LP_CORNER_SAMPLES = 1024, /* for a corner, unless the user says otherwise */
    LP_BOUNCED_CORNER_SAMPLES = 8192
};

#define LP_CORNER_PRECISION 0.002 /* a sixteenth of a step, at the top */

typedef struct lp_stage {
    lp_level level;
    lp_view_pixel *pixels;
    double white; /* if 0, the first lighting chooses it */
} lp_stage;

typedef struct lp_lit_level {
    sp_gouraud_table *tables; /* one for each polygon */
    lp_rgb *steps;            /* for each corner, before rounding; without the lights that went through the library */
    lp_saturn_level library;  /* with the saturn back end only */
    lp_backend_status status; /* with any back end */
} lp_lit_level;

/* The scene's, or 1 with a jo_point. Else 0: it is to be chosen from the corners. */
double lp_gouraud_white(const lp_scene *scene);

/* Cuts the scene, and looks at it. */
bool lp_stage_level(lp_arena *arena, const lp_scene *scene, int threads, lp_stage *stage, lp_error *error);

/* The settings' samples and precision are each corner's. If interrupted, the result is unfinished. */
bool lp_light_level(lp_arena *arena, lp_stage *stage, const lp_settings *settings, const lp_control *control,
                    lp_lit_level *lit, lp_error *error);

/* The same at any places, with nothing rounded or sent through the library. Each reading's value and error become steps
 * that are added to the baked level. The stage must have its white. */
bool lp_light_places(const lp_stage *stage, const lp_settings *settings, const lp_control *control,
                     const lp_place places[], size_t count, lp_reading readings[], lp_error *error);

/* Where light is read for a place: that of one jo_point or, with null, of all other lights. */
lp_sensor lp_sensor_at(const lp_level *level, const lp_light *jo_point, lp_place place);

static inline double lp_steps_per_lux(double white) {
    return LP_NEUTRAL_STEP / (LP_PI * white);
}

/* A channel of a table's entry, before rounding. */
static inline double lp_exact_entry(const lp_scene *scene, lp_rgb steps, int channel) {
    return lp_lesser(scene->saturn.baked[channel] + (double[]){steps.r, steps.g, steps.b}[channel], LP_TOP_STEP);
}
