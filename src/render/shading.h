/* Runs a stand-in light's shader on the surfaces of a batch. */
#pragma once

#include "realtime/shader.h"
#include "render/batch.h"

/* Sets each packet's luminance, without shadows. `to_light` is where a material that is not diffuse takes an
 * illuminance to come from. */
void lp_run_shader(const lp_batch *batch, const lp_shader *shader, const lp_vec3_lanes to_light[],
                   lp_rgb_lanes luminance[]) LP_PER_LEVEL(lp_run_shader);
