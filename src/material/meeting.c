#include "material/meeting.h"

#include "cal/packet.h"

static const float RADIANCE_INFINITY = 1e10F; /* the length of its rays to distant sources */

LP_INLINE void put_vector(lp_cal_packet *packet, lp_cal_input first, lp_vec3_lanes vector) {
    memcpy(&packet->inputs[first], &vector, sizeof vector);
}

lp_mask lp_run_at_meeting(const lp_cal_space *space, const lp_cal_program *program, const lp_meeting_lanes *meeting,
                          const lp_cal_extras *extras, lp_mask lanes, lp_rgb_lanes *results) {
    const lp_frame_lanes axes = lp_spread_frame(&space->axes);
    const lp_floats side = lp_select(meeting->is_front | -extras->faces_ray, lp_spread(1), lp_spread(-1));
    const lp_floats cosine = lp_clamp(-lp_dot(meeting->direction, meeting->normal), -1, 1);
    const lp_vec3_lanes normal = lp_into_frame(axes, meeting->normal);
    lp_cal_packet packet;
    packet.origin = space->origin;
    put_vector(&packet, LP_CAL_DIRECTION, lp_into_frame(axes, meeting->direction));
    put_vector(&packet, LP_CAL_NORMAL, lp_scale(normal, side));
    put_vector(&packet, LP_CAL_POSITION,
               lp_scale(lp_into_frame(axes, meeting->position), lp_spread(space->metres_per_unit)));
    put_vector(&packet, LP_CAL_SHADING_NORMAL, normal);
    put_vector(&packet, LP_CAL_COLOR, extras->color);
    put_vector(&packet, LP_CAL_TO_LIGHT, lp_into_frame(axes, extras->to_light));
    packet.inputs[LP_CAL_SOLID_ANGLE] = extras->solid_angle;
    packet.inputs[LP_CAL_COSINE] = cosine * side;
    packet.inputs[LP_CAL_SHADING_COSINE] = cosine;
    packet.inputs[LP_CAL_PATH_LENGTH] =
        lp_min(meeting->path_length * space->metres_per_unit, lp_spread(RADIANCE_INFINITY));
    packet.inputs[LP_CAL_RAY_LENGTH] =
        lp_min(meeting->ray_length * space->metres_per_unit, lp_spread(RADIANCE_INFINITY));
    packet.inputs[LP_CAL_UV] = packet.inputs[LP_CAL_UV + 1] = lp_spread(0);
    lp_floats values[LP_CAL_MOST_RESULTS] = {results->x, results->y, results->z};
    const lp_mask is_sound = lp_cal_run_packet(program, &packet, lanes, values);
    *results = (lp_rgb_lanes){values[0], values[1], values[2]};
    return is_sound;
}

lp_rgb_lanes lp_run_patterns(const lp_cal_space *space, const lp_pattern *patterns, const lp_meeting_lanes *meeting,
                             lp_mask lanes) {
    lp_rgb_lanes product = lp_grey(lp_spread(1));
    for (const lp_pattern *pattern = patterns; pattern; pattern = pattern->next) {
        lp_rgb_lanes factor = product;
        const lp_mask is_sound =
            lp_run_at_meeting(space, pattern->program, meeting, &(lp_cal_extras){.color = product}, lanes, &factor);
        product = lp_select3(is_sound, lp_multiply(product, pattern->is_grey ? lp_grey(factor.x) : factor), product);
    }
    return lp_positive3(product);
}
