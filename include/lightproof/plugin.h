/* Your own light model, as a back end of Lightproof. See docs/plugins.md.
 *
 *     cc -shared -fPIC model.c -o model.so -lm
 *     lightproof compare room.json -o report --backend ./model.so
 *
 * Numbers are floats, or Q16.16 if LIGHTPROOF_FIXED is defined before this header. Positions are the scene's own, in
 * metres. Directions have unit length. */
#ifndef LIGHTPROOF_PLUGIN_H
#define LIGHTPROOF_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LIGHTPROOF_PLUGIN_VERSION 1

#ifdef LIGHTPROOF_FIXED
typedef int32_t lightproof_number;
#define LIGHTPROOF_IS_FIXED 1
#else
typedef float lightproof_number;
#define LIGHTPROOF_IS_FIXED 0
#endif

typedef struct lightproof_vector {
    lightproof_number x, y, z;
} lightproof_vector;

typedef struct lightproof_rgb {
    lightproof_number r, g, b;
} lightproof_rgb;

/* Types of light, and one wish. */
enum {
    LIGHTPROOF_SUN = 1,
    LIGHTPROOF_SKY = 2,
    LIGHTPROOF_OMNI = 4,
    LIGHTPROOF_SPOT = 8,
    LIGHTPROOF_RECT = 16,
    LIGHTPROOF_JO_POINT = 32,
    LIGHTPROOF_SHADOWS = 256 /* multiply the model's light by the share of the true light that is not blocked */
};

/* What a type does not have is 0. */
typedef struct lightproof_light {
    uint32_t type;
    uint32_t number; /* from 0, among the scene's enabled lights */
    const char *name;
    /* With colour and scale. Sun: lux. Sky, rect: cd/m2. Omni, spot: cd at the peak. jo_point: lux at the light. */
    lightproof_rgb amount;
    lightproof_vector position;
    lightproof_vector direction; /* in which it shines; the sky, from its zenith */
    lightproof_vector right, up; /* rect: its texture's. Omni, spot: the profile's planes C0 and C90 */
    lightproof_number radius;    /* omni, spot: of the bulb. jo_point: where its light is halved */
    lightproof_number max_radius;
    lightproof_number inner_angle, outer_angle; /* half-angles in radians, of a cone; the sun has the outer one */
    lightproof_number width, height;
    lightproof_number door_depth, door_flare; /* how far the doors' mouth is from the panel, and overhangs it */
    uint32_t is_overcast;
    /* Null, or linear factors of the amount, row by row. Rect: its texture, from the top left. Omni, spot: the profile
     * at each whole degree, in 181 rows of gamma and 361 columns of C. */
    uint32_t columns, rows;
    const lightproof_rgb *texels;
} lightproof_light;

typedef struct lightproof_point {
    lightproof_vector position;
    lightproof_vector normal; /* on the viewer's side */
} lightproof_point;

/* Sets the illuminance in lux at each point, as if nothing were in the way. It starts at 0. Threads call this at the
 * same time. */
typedef void lightproof_shade(const lightproof_light *light, size_t count, const lightproof_point points[],
                              lightproof_rgb illuminance[]);

typedef struct lightproof_plugin {
    uint32_t version; /* first in every version */
    uint32_t is_fixed;
    uint32_t flags;
    lightproof_shade *shade;
} lightproof_plugin;

extern __attribute__((visibility("default"))) const lightproof_plugin lightproof_model;

/* Write this once, with the types that your function takes, and perhaps LIGHTPROOF_SHADOWS, joined by |. */
#define LIGHTPROOF_PLUGIN(shade, flags)                                                                                \
    const lightproof_plugin lightproof_model = {LIGHTPROOF_PLUGIN_VERSION, LIGHTPROOF_IS_FIXED, flags, shade}

#ifdef __cplusplus
}
#endif

#endif
