/* Lights and shadows whose illuminance has a closed form. */
#pragma once

#include "render/scenery.h"

#define PANEL "{'type': 'rect', 'position': [0, 1, 0], 'width': 2, 'height': 1, 'luminance': 5}"
#define AWNING "{'type': 'polygon', 'points': [[-9, 10, -9], [0, 10, -9], [0, 10, 9], [-9, 10, 9]]}"
#define SUN "{'type': 'sun', 'illuminance': 1, 'to_sun': [0, 1, 0]}"

static const polygon PANEL_OUTLINE = {4, {{-1, 1, -0.5}, {1, 1, -0.5}, {1, 1, 0.5}, {-1, 1, 0.5}}};

/* Where the awning's edge is `offset` radii past the middle of the sun. */
static inline lp_sensor in_penumbra(double offset) {
    return (lp_sensor){{-offset * 10 * tan(lp_radians(0.265)), 0, 0}, {0, 1, 0}};
}
