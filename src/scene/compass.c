#include "scene/compass.h"

/* The sine of the angle within which two directions count as one line. */
#define PARALLEL 1e-6

double lp_sine_of_degrees(double degrees) {
    const double sine = sin(lp_radians(fmod(degrees, 360)));
    return fmod(degrees, 90) == 0 ? round(sine) : sine;
}

double lp_cosine_of_degrees(double degrees) {
    return lp_sine_of_degrees(90 - fmod(degrees, 360));
}

lp_vec3 lp_compass_direction(const lp_scene *scene, double azimuth, double elevation) {
    const lp_frame compass = lp_compass_frame(scene);
    const double level = lp_cosine_of_degrees(elevation);
    return lp_frame_apply(&compass, (lp_vec3){level * lp_sine_of_degrees(azimuth),
                                              level * lp_cosine_of_degrees(azimuth), lp_sine_of_degrees(elevation)});
}

bool lp_are_parallel(lp_vec3 a, lp_vec3 b) {
    return lp_vec3_length(lp_vec3_cross(a, b)) < PARALLEL;
}

lp_frame lp_frame_leaning_to(lp_vec3 up, lp_vec3 z) {
    const lp_vec3 x = lp_vec3_normalize(lp_vec3_cross(up, z));
    return (lp_frame){x, lp_vec3_cross(z, x), z};
}

lp_frame lp_seen_frame(const lp_scene *scene, lp_vec3 up, lp_vec3 z) {
    lp_frame frame = lp_frame_leaning_to(up, z);
    frame.x = lp_vec3_scale(frame.x, lp_is_left_handed(scene) ? -1 : 1);
    return frame;
}

lp_frame lp_standing_frame(const lp_scene *scene, lp_vec3 z) {
    return lp_seen_frame(scene, lp_are_parallel(scene->up, z) ? scene->north : scene->up, z);
}
