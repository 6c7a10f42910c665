/* Why a gouraud-shaded picture differs from one that is lit at every pixel.
 *
 * Five pictures follow each other: the reference's light at every pixel; its light at the corners, interpolated; its
 * five-bit tables, drawn; the back end's, but for the corners whose shadow flipped; and the back end's. Each cause is
 * the step from one to the next, so they add up pixel by pixel. All sizes are in steps of the screen's five bits.
 *
 * For a light model, the fourth picture has its light under the reference's shadows. */
#pragma once

#include "analysis/finding.h"
#include "analysis/model_errors.h"

typedef enum lp_gouraud_cause {
    LP_GOURAUD_INTERPOLATION,
    LP_GOURAUD_ROUNDING,
    LP_GOURAUD_ARITHMETIC,
    LP_GOURAUD_VISIBILITY,
    LP_GOURAUD_ALL,
    LP_GOURAUD_CAUSE_COUNT
} lp_gouraud_cause;

enum {
    LP_MOST_CUTS = 3, /* as it is, then with edges of a half and of a quarter */
    LP_MOST_COARSE_POLYGONS = 5
};

/* One that holds much of the error of interpolation. */
typedef struct lp_coarse_polygon {
    size_t polygon, shape;
    lp_vec3 center;      /* m */
    double longest_edge; /* m */
    double share;        /* of the squared error */
} lp_coarse_polygon;

typedef struct lp_gouraud_errors {
    const char *const *cause_names;
    double white;
    size_t polygon_count;
    double longest_edge; /* m */
    size_t probe_count;  /* the pixels that the causes are taken over */
    double noise;        /* the rms standard error of the light at those */
    lp_error_size causes[LP_GOURAUD_CAUSE_COUNT];
    size_t cut_count; /* 1 if polygons are already too small on the screen for more to tell anything */
    lp_error_size cuts[LP_MOST_CUTS];
    size_t coarse_count;
    lp_coarse_polygon coarse[LP_MOST_COARSE_POLYGONS];
    size_t differing_corners, flipped_corners; /* the second are among the first */
    size_t worst_corner;                       /* 4 x polygon + corner, of those that did not flip */
    double worst_steps;                        /* from the reference's light there, before that is rounded */
} lp_gouraud_errors;

/* As lp_attribute_errors, but of `pictures` it sets only the images, the samples and the status. `model` is for a
 * back end inside the engine, and otherwise null. */
bool lp_find_gouraud_errors(lp_arena *arena, const lp_scene *scene, const lp_settings *settings,
                            const lp_control *control, lp_attribution *pictures, lp_gouraud_errors *errors,
                            lp_model_errors *model, lp_error *error);
