/* A gouraud light as constant data. */
#pragma once

#include "gouraud.h"

/* The arguments of the calls that make it. */
typedef struct sp_lamp {
    sp_point position;
    uint8_t color[3];
    sp_fixed radius;
    int strength, intensity;
    bool has_shadows;
    sp_vector direction; /* zero for a bulb */
    sp_fixed degrees;
} sp_lamp;

/* Returns its id, or -1 if there are too many. */
static inline int sp_add_lamp(sp_gouraud *gouraud, const sp_lamp *lamp) {
    const int id = sp_gouraud_add_light(gouraud, &lamp->position, lamp->color[0], lamp->color[1], lamp->color[2],
                                        lamp->radius, lamp->strength);
    sp_gouraud_set_intensity(gouraud, id, lamp->intensity);
    sp_gouraud_set_shadows(gouraud, id, lamp->has_shadows);
    sp_gouraud_set_spot(gouraud, id, &lamp->direction, lamp->degrees);
    return id;
}
