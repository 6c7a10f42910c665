/* Direct light, one sample at a time. Start reading here.
 *
 * A scene is constant data that can live in ROM. The port has no state and allocates nothing, so both CPUs can trace
 * the same scene at once, each into its own sp_sample. */
#pragma once

#include "camera.h"
#include "light.h"
#include "material.h"

enum {
    SP_SAW_LIGHT = -2
};

typedef struct sp_scene {
    sp_geometry geometry;
    const sp_material *materials;
    int32_t light_count;
    const sp_light *lights; /* each draws its own dimension of the sequence, in this order */
    sp_direction up;
    sp_camera camera;
    uint32_t seed;
    bool shows_illuminance; /* a ray reads the light on the surface that it meets, rather than the light from it */
} sp_scene;

typedef struct sp_share {
    sp_rgb_amount light; /* 0 if blocked */
    bool is_blocked;
} sp_share;

/* Zero it before the first sample. */
typedef struct sp_sample {
    sp_rgb_amount total;
    int32_t sight;          /* a shape, SP_NO_SHAPE or SP_SAW_LIGHT */
    sp_share *shares;       /* null, or room for what each light gave; they are set unless a ray met no shape */
    sp_overflows overflows; /* these go on counting from one sample to the next */
} sp_sample;

void sp_trace_pixel(const sp_scene *scene, int32_t column, int32_t row, uint32_t number, sp_sample *sample);

/* The origin may be anywhere. */
void sp_trace_ray(const sp_scene *scene, const sp_ray *ray, sp_sequence sequence, sp_sample *sample);

/* The illuminance on a sensor anywhere. One on no surface has no lift, and `facing` for both its directions. */
void sp_trace_sensor(const sp_scene *scene, const sp_foothold *place, sp_direction facing, sp_sequence sequence,
                     sp_sample *sample);
