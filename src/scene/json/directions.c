/* Keys that say how a thing is turned about its aim. */
#include "scene/json/loader.h"

bool lp_read_across(const lp_object *object, const char *key, lp_vec3 axis, lp_vec3 *across) {
    const lp_vec3 leaning = lp_get_direction(object, key, *across);
    if (lp_are_parallel(leaning, axis)) {
        return LP_FAIL_AT(object, key, "lies along the line of aim; it must point across it, or be left out");
    }
    *across = lp_frame_leaning_to(leaning, axis).y;
    return true;
}

bool lp_read_frame(const lp_scene *scene, const lp_object *object, lp_vec3 z, lp_frame *frame) {
    lp_vec3 up = lp_standing_frame(scene, z).y;
    const bool read = lp_read_across(object, "up", z, &up);
    *frame = lp_seen_frame(scene, up, z);
    return read;
}
