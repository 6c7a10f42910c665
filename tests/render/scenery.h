/* Pieces of scenes that several tests use. */
#pragma once

#include "support/trial.h"

#define UP VEC(0, 1, 0)
#define DOWN VEC(0, -1, 0)
#define ORIGIN VEC(0, 0, 0)

/* Its front is up. A texture lies on it as on a map. */
#define FLOOR(half_size)                                                                                               \
    "'type': 'polygon', 'points': [[-" #half_size ", 0, " #half_size "], [" #half_size ", 0, " #half_size              \
    "], [" #half_size ", 0, -" #half_size "], [-" #half_size ", 0, -" #half_size "]]"

/* A matt white surface shows its colour under it, times the cosine. */
#define UNIT_SUN(to_sun)                                                                                               \
    "{'type': 'sun', 'illuminance': 3.141592653589793, 'angular_diameter': 0, 'to_sun': " to_sun "}"

/* Three texels across and two down, all different. */
static const lp_rgb CHART[2][3] = {{{1, 0, 0}, {0, 0.5, 0}, {0, 0, 0.75}},
                                   {{0.25, 0.25, 0}, {0, 0, 0}, {0.5, 0.125, 1}}};

static inline void write_chart(void) {
    write_texture("chart.pfm", 3, 2, (const lp_rgb *)CHART);
}

/* The parallelogram from a corner along two edges. */
static inline polygon patch(lp_vec3 corner, lp_vec3 edge, lp_vec3 other_edge) {
    const lp_vec3 next = lp_vec3_add(corner, edge);
    return (polygon){4, {corner, next, lp_vec3_add(next, other_edge), lp_vec3_add(corner, other_edge)}};
}

/* From one candela. */
static inline double point_illuminance(lp_vec3 light, lp_vec3 position, lp_vec3 normal) {
    const lp_vec3 offset = lp_vec3_subtract(light, position);
    return fmax(lp_vec3_dot(offset, lp_vec3_normalize(normal)), 0) / pow(lp_vec3_length(offset), 3);
}

/* Lights: a luminance of 1 from every side. */
#define FURNACE                                                                                                        \
    "{'type': 'sky', 'luminance': 1}, {'type': 'sun', 'illuminance': 3.141592653589793, 'angular_diameter': 180, "     \
    "'to_sun': [0, -1, 0]}"
