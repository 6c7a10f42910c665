/* From doubles to the port's formats. */
#include "backend/saturn_model.h"

static int32_t nearest(double value, double limit) {
    return (int32_t)lrint(lp_greater(lp_lesser(value, limit), -limit));
}

static int32_t nearest_counting(lp_saturn_model *model, lp_saturn_input input, double value, double limit) {
    model->saturations[input] += fabs(value) > limit + 0.5;
    return nearest(value, limit);
}

static lp_vec3 in_steps(const lp_saturn_model *model, lp_vec3 position) {
    return lp_vec3_scale(lp_vec3_subtract(position, model->origin), model->steps_per_metre);
}

sp_unit lp_saturn_unit(double value) {
    return nearest(value * SP_ONE, SP_ONE);
}

sp_vector lp_saturn_vector(lp_vec3 vector, double steps) {
    return (sp_vector){nearest(vector.x * steps, INT32_MAX), nearest(vector.y * steps, INT32_MAX),
                       nearest(vector.z * steps, INT32_MAX)};
}

sp_direction lp_saturn_direction(lp_vec3 direction) {
    const double length = lp_vec3_length(direction);
    return lp_saturn_vector(direction, length > 0 ? SP_ONE / length : 0);
}

sp_frame lp_saturn_frame(lp_frame frame) {
    return (sp_frame){lp_saturn_direction(frame.x), lp_saturn_direction(frame.y), lp_saturn_direction(frame.z)};
}

sp_rgb lp_saturn_color(lp_rgb color) {
    return (sp_rgb){lp_saturn_unit(color.r), lp_saturn_unit(color.g), lp_saturn_unit(color.b)};
}

sp_fine lp_saturn_versine(double radians) {
    return llrint(lp_versine(radians) * (double)SP_FINE_ONE);
}

sp_point lp_saturn_ray_origin(const lp_saturn_model *model, lp_vec3 position) {
    return lp_saturn_vector(in_steps(model, position), 1);
}

bool lp_saturn_holds(const lp_saturn_model *model, lp_vec3 position) {
    return lp_saturn_room_around(lp_saturn_ray_origin(model, position)) >= 0;
}

sp_point lp_saturn_point(lp_saturn_model *model, lp_vec3 position) {
    const lp_vec3 steps = in_steps(model, position);
    model->saturations[LP_SATURN_POSITION] += !lp_saturn_holds(model, position);
    return (sp_point){nearest(steps.x, SP_WORLD_LIMIT), nearest(steps.y, SP_WORLD_LIMIT),
                      nearest(steps.z, SP_WORLD_LIMIT)};
}

sp_fixed lp_saturn_length(lp_saturn_model *model, double metres, sp_fixed least, sp_fixed most) {
    const sp_fixed length = nearest_counting(model, LP_SATURN_LENGTH, metres * model->steps_per_metre, most);
    return length > least ? length : least;
}

sp_pair lp_saturn_uv(lp_saturn_model *model, double u, double v) {
    return (sp_pair){nearest_counting(model, LP_SATURN_TEXTURE_COORDINATE, u * SP_FIXED_ONE, INT32_MAX),
                     nearest_counting(model, LP_SATURN_TEXTURE_COORDINATE, v * SP_FIXED_ONE, INT32_MAX)};
}

sp_fixed lp_saturn_room_around(sp_point point) {
    return SP_WORLD_LIMIT - (sp_fixed)sp_greatest(sp_greatest(sp_abs(point.x), sp_abs(point.y)), sp_abs(point.z));
}
