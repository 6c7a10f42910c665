/* How far a light model is from a converged reference, light by light, with shadows and without.
 *
 * Both sides look from the same places in each pixel, so an edge is no error. Lights with a size are sampled again and
 * again from those places, most where a pilot shows noise. The pilot is thrown away, and so brings no bias. */
#pragma once

#include "analysis/attribution.h"
#include "analysis/model_tally.h"

typedef struct lp_model_errors {
    lp_model_blame whole;     /* but for what the camera sees of the lights */
    lp_model_blame *lights;   /* for each row of an account */
    double reference_samples; /* of each light, at an average site */
    lp_image unshadowed[LP_SIDE_COUNT];
} lp_model_errors;

/* The places in each pixel, unless the user says otherwise: fewer than the scene's samples if it has many lights. */
int lp_choose_place_count(const lp_scene *scene);

/* As lp_attribute_errors, but of `pictures` it sets only the images, the samples and the status. */
bool lp_find_model_errors(lp_arena *arena, const lp_scene *scene, const lp_settings *settings,
                          const lp_control *control, lp_attribution *pictures, lp_model_errors *errors,
                          lp_error *error);

/* Sensors in the place of pixels. The arrays are filled up to whole accounts. */
typedef struct lp_model_sensors {
    size_t count;
    const lp_sensor *sensors;
    const lp_account_row *others[LP_SIDE_COUNT]; /* lux that are not from the scene's lights, but count in the whole */
    lp_shadow_errors *shadows;                   /* those of the others; the lights' are added */
    double units_per_lux;
    double ceilings[3]; /* in those units */
} lp_model_sensors;

/* Leaves the pictures out. */
bool lp_find_errors_at_sensors(lp_arena *arena, const lp_scene *scene, const lp_settings *settings,
                               const lp_control *control, const lp_model_sensors *sensors, lp_model_errors *errors,
                               lp_error *error);
