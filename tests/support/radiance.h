/* Trials of Radiance scenes written inline. They are Z-up, and their light is in Radiance's units. */
#pragma once

#include "support/trial.h"

#define ZENITH VEC(0, 0, 1)
#define NADIR VEC(0, 0, -1)
#define WATTS(value) (179.0 * (value))

/* After a modifier: 2 km across, at a height, with its front up. */
#define SHEET(z) " polygon sheet 0 0 12 -1e3 -1e3 " #z " 1e3 -1e3 " #z " 1e3 1e3 " #z " -1e3 1e3 " #z "\n"
#define GLOWING(direction_and_angle) "void glow sky 0 0 4 1 1 1 0 sky source dome 0 0 4 " direction_and_angle "\n"

/* A JSON sun without size, which gives 1 lux. */
#define POINT_SUN(to_sun) "'lights': [{'type': 'sun', 'illuminance': 1, 'angular_diameter': 0, 'to_sun': " to_sun "}]"

/* `keys` are the JSON scene's others, or "". */
static inline trial set_up_radiance(const char *text, const char *keys) {
    write_scratch("scene.rad", text);
    return set_up("{'up': 'z', 'include': 'scene.rad'%s%s}", *keys ? ", " : "", keys);
}
