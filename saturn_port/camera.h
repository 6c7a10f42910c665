/* From places on the picture to rays. */
#pragma once

#include "geometry.h"

/* `right` and `down` run from the middle of the picture to its edges. For an orthographic camera they are offsets.
 * In perspective all three vectors are of units, scaled so that the way to a corner is no longer than 1. */
typedef struct sp_camera {
    int32_t width, height; /* pixels, up to 32768 */
    bool is_orthographic;
    bool samples_centers; /* as a rasteriser does; otherwise it samples the whole of each pixel */
    sp_point position;    /* anywhere */
    sp_vector forward, right, down;
} sp_camera;

/* Moves a point onto the edge of the world if it lies outside. */
sp_point sp_confine(sp_point point, sp_overflows *overflows);

/* `within` is the place inside the pixel, in units from its top left corner. The origin is within 2 steps, and the
 * direction within 8 / cos(half the angle between opposite corners). */
sp_ray sp_shoot_ray(const sp_camera *camera, int32_t column, int32_t row, sp_pair within, sp_overflows *overflows);
