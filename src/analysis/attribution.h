/* Why a back end's picture differs from the reference's.
 *
 * Three renderers take the same samples of direct light: the reference, the reference on the scene as the back end
 * rounds it, and the back end. The first step is the error of the inputs. The second is that of visibility for a sample
 * that saw another surface or whose shadow flipped, and otherwise that of the arithmetic. So the three add up, pixel by
 * pixel, to test - reference. */
#pragma once

#include "render/renderer.h"

typedef enum lp_cause {
    LP_CAUSE_INPUTS,
    LP_CAUSE_ARITHMETIC,
    LP_CAUSE_VISIBILITY,
    LP_CAUSE_ALL, /* their sum */
    LP_CAUSE_COUNT
} lp_cause;

/* Over all pixels and channels, in the picture's unit. */
typedef struct lp_error_size {
    double rmse, max_abs, bias;
} lp_error_size;

typedef struct lp_blame {
    double mean; /* of the reference's channels: how much light the errors are errors of */
    lp_error_size causes[LP_CAUSE_COUNT];
    size_t flipped_pixels; /* in which a sample's hit or shadow flipped */
} lp_blame;

typedef struct lp_attribution {
    lp_image reference, test;
    int samples; /* for each pixel: fewer than asked for if the time limit allowed no more */
    lp_blame whole;
    size_t flipped_hit_pixels, flipped_shadow_pixels;
    lp_blame *lights; /* for each of the scene's lights, then for lights seen directly */
    lp_backend_status status;
} lp_attribution;

/* A pixel's errors are known only once it has all its samples, so a time limit is met by starting again with more of
 * them for as long as the last try says that they will fit. Returns the samples of the last. */
int lp_sample_in_time(const lp_settings *settings, const lp_control *control, void (*try_with)(void *job, int samples),
                      void *job);

/* `settings` name the back end. If interrupted, the result is unfinished. */
bool lp_attribute_errors(lp_arena *arena, const lp_scene *scene, const lp_settings *settings, const lp_control *control,
                         lp_attribution *result, lp_error *error);
