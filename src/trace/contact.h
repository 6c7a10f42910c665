/* Sensors and lights that users put exactly on a surface, to as many digits as they care to type. */
#pragma once

#include "trace/tracer.h"

/* Moves a point just clear of each surface that it lies on, to the side that `facing` points to. */
lp_float3 lp_step_clear(const lp_tracer *tracer, lp_vec3 point, lp_vec3 facing) LP_PER_LEVEL(lp_step_clear);

/* How far behind a surface that it lies on the point may be; 0 if it lies on none. */
float lp_contact_depth(const lp_tracer *tracer, lp_vec3 point) LP_PER_LEVEL(lp_contact_depth);
