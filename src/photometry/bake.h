/* A profile as the small grey texture that a game engine reads in its place. The layout and the coding are Dagor's.
 *
 * The engine's theta is the angle from the light's aim, and its phi runs round the aim: they are type C's gamma and C,
 * whatever the profile's type. bake_lookup.h has the directions. */
#pragma once

#include <stdint.h>

#include "photometry/profile.h"

typedef enum lp_bake_map {
    LP_MAP_OCTAHEDRAL,
    LP_MAP_SPHERICAL
} lp_bake_map;

extern const char *const LP_BAKE_MAP_NAMES[2];

enum {
    LP_LEAST_BAKE_SIDE = 4,
    LP_MOST_BAKE_SIDE = 2048,
    LP_MOST_BLUR_RADIUS = 45, /* degrees */
    LP_DEFAULT_BAKE_SIDE = 128,
    LP_DEFAULT_BLUR_RADIUS = 3,
    LP_AUTOMATIC_FADE = -1
};

/* What the engine can store. */
#define LP_LEAST_BAKE_SCALE 0.7071
#define LP_MOST_BAKE_SCALE 16.9995

typedef struct lp_bake_layout {
    int width, height;
    lp_bake_map map;
    double scale;    /* enlarges the map about the aim */
    bool is_rotated; /* by 45 degrees, and enlarged by sqrt 2; octahedral only */
} lp_bake_layout;

/* Angles are in degrees. */
typedef struct lp_bake_options {
    lp_bake_layout layout;
    double blur_radius;
    double phi_min, phi_max; /* -360..360; the arc passes through 0 if it ends below its start */
    double theta_min, theta_max;
    double edge_fade; /* past those limits; negative for one texel */
} lp_bake_options;

typedef struct lp_baked_profile {
    lp_bake_layout layout; /* with the scale as the engine stores it */
    uint8_t *codes;        /* top row first; 255 is the profile's peak */
} lp_baked_profile;

/* 128 x 128, octahedral, at a scale of 1, unrotated, blurred by 3 degrees, without limits, and with automatic fade. */
lp_bake_options lp_default_bake_options(void);

static inline bool lp_are_bakes_alike(const lp_bake_options *a, const lp_bake_options *b) {
    return a->layout.width == b->layout.width && a->layout.height == b->layout.height &&
           a->layout.map == b->layout.map && a->layout.scale == b->layout.scale &&
           a->layout.is_rotated == b->layout.is_rotated && a->blur_radius == b->blur_radius &&
           a->phi_min == b->phi_min && a->phi_max == b->phi_max && a->theta_min == b->theta_min &&
           a->theta_max == b->theta_max && a->edge_fade == b->edge_fade;
}

/* The options' layout, with the scale and the rotation that give the light the most texels. */
lp_bake_layout lp_best_bake_layout(const lp_profile *profile, const lp_bake_options *options);

/* Rounded down to four decimals, so that it crops nothing when it is typed back. */
double lp_suggested_scale(double scale);

/* Fails on values out of range, and on a layout that crops light; warns of one that wastes the texture. Without a
 * profile only the ranges are checked. */
bool lp_check_bake_options(const lp_profile *profile, const lp_bake_options *options, lp_error *error);

/* For options that passed the check. The codes are the same on any CPU level and any number of threads. */
bool lp_bake_profile(lp_arena *arena, const lp_profile *profile, const lp_bake_options *options,
                     lp_baked_profile *baked, lp_error *error);

/* A custom texture, by its red channel: an 8-bit file gets its own codes back. The size is the image's. */
struct lp_image;
bool lp_adopt_light_texture(lp_arena *arena, const struct lp_image *image, lp_bake_layout layout,
                            lp_baked_profile *baked, lp_error *error);
