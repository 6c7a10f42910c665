/* Emissive cones, cylinders and rings, sampled by area over the arc that faces the receiver; and the inside of a
 * sphere, sampled by the receiver's cosine. */
#include "base/warp.h"
#include "light/emitter.h"
#include "material/material.h"
#include "trace/curved.h"

typedef struct round_state {
    const lp_curved_shape *shape;
    lp_float3 luminance; /* cd/m2 */
    lp_float3 base;
    lp_float_frame frame; /* z is the axis */
    float base_radius, top_radius, height;
    float outward, upward; /* the front's normal, in a plane through the axis */
    float area;
} round_state;

static lp_mask look(const void *state, const lp_vec3_lanes *origin, lp_arrival_lanes *arrival) {
    const round_state *round = state;
    arrival->normal = arrival->direction;
    arrival->amount = lp_spread3(round->luminance);
    arrival->distance = lp_curved_distances(round->shape, origin, &arrival->direction);
    LP_FOR_EACH_LANE (lane, arrival->distance < INFINITY) {
        const lp_vec3 point =
            lp_vec3_add_scaled(lp_widen(lp_get_lane(origin, lane)), lp_widen(lp_get_lane(&arrival->direction, lane)),
                               arrival->distance[lane]);
        lp_set_lane(&arrival->normal, lane, lp_narrow(lp_curved_place_near(round->shape, point).normal));
    }
    return lp_dot(arrival->normal, arrival->direction) < 0;
}

/* The straight lines of a cone whose front faces a point. */
typedef struct arc {
    lp_vec3_lanes point;  /* in the cone's frame */
    lp_vec2_lanes middle; /* a unit vector */
    lp_floats half_angle;
} arc;

LP_INLINE arc find_facing_arc(const round_state *round, lp_vec3_lanes position) {
    const lp_vec3_lanes point =
        lp_into_frame(lp_spread_frame(&round->frame), lp_subtract(position, lp_spread3(round->base)));
    const lp_floats radius = lp_sqrt(point.x * point.x + point.y * point.y);
    const lp_floats inverse = copysignf(1, round->outward) / radius;
    const lp_mask is_off_axis = radius > 0;
    const lp_floats cosine = lp_clamp(
        (round->outward * round->base_radius - round->upward * point.z) / (fabsf(round->outward) * radius), -1, 1);
    return (arc){point,
                 {lp_select(is_off_axis, point.x * inverse, lp_spread(1)), lp_keep(is_off_axis, point.y * inverse)},
                 lp_atan2(lp_complement(cosine), cosine)};
}

LP_INLINE lp_floats density_on_arc(const round_state *round, const arc *facing, const lp_arrival_lanes *seen) {
    return seen->distance * seen->distance * LP_PI_F /
           (round->area * facing->half_angle * -lp_dot(seen->normal, seen->direction));
}

static lp_floats cone_density(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen) {
    const arc facing = find_facing_arc(state, receiver->position);
    return density_on_arc(state, &facing, seen);
}

static void sample_cone(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                        lp_arrival_lanes *arrival) {
    const round_state *round = state;
    const lp_frame_lanes frame = lp_spread_frame(&round->frame);
    const arc facing = find_facing_arc(round, receiver->position);
    const lp_vec2_lanes turn = lp_on_circle((2 * random->y - 1) * facing.half_angle);
    const lp_vec3_lanes out =
        lp_normalize((lp_vec3_lanes){facing.middle.x * turn.x - facing.middle.y * turn.y,
                                     facing.middle.y * turn.x + facing.middle.x * turn.y, lp_spread(0)});
    const float low = round->base_radius;
    const float high = round->top_radius;
    const lp_floats along =
        random->x * (low + high) / (low + lp_sqrt(low * low * (1 - random->x) + high * high * random->x));
    const lp_floats radius = low + (high - low) * along;
    const lp_vec3_lanes point = {out.x * radius, out.y * radius, round->height * along};
    lp_aim_at(arrival, lp_from_frame(frame, lp_subtract(point, facing.point)));
    arrival->normal =
        lp_from_frame(frame, (lp_vec3_lanes){out.x * round->outward, out.y * round->outward, lp_spread(round->upward)});
    arrival->density = density_on_arc(round, &facing, arrival);
    arrival->amount = lp_scale(lp_spread3(round->luminance), lp_positive(1 / arrival->density));
}

static lp_floats bubble_density(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen) {
    (void)state;
    return lp_positive(lp_dot(receiver->normal, seen->direction)) * (1 / LP_PI_F);
}

static void sample_bubble(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                          lp_arrival_lanes *arrival) {
    const lp_vec2_lanes disc = lp_sample_disc(*random);
    arrival->direction = lp_from_frame(lp_frame_around(receiver->normal), lp_raise_to_hemisphere(disc.x, disc.y));
    const lp_mask is_met = look(state, &receiver->position, arrival);
    arrival->density = bubble_density(state, receiver, arrival);
    arrival->amount = lp_keep3(is_met & (arrival->density > 0), lp_scale(arrival->amount, 1 / arrival->density));
}

bool lp_prepare_emissive_round(lp_light_workshop *workshop, size_t index, const lp_reflector *material,
                               lp_emitter *emitter) {
    static const lp_light_model cone_model = {sample_cone, look, cone_density, NULL};
    static const lp_light_model bubble_model = {sample_bubble, look, bubble_density, NULL};
    const lp_curved_shape *shape = &workshop->geometry->curved_shapes[index];
    const lp_transform *place = &shape->world_from_shape;
    const lp_cone *cone = &shape->cone;
    const bool is_bubble = shape->type == LP_SHAPE_SPHERE;
    const double scale = lp_vec3_length(place->axes.x);
    const double slant = is_bubble ? 1 : hypot(cone->height, cone->top_radius - cone->base_radius);
    const double side = shape->is_inside_out ? -1 : 1;
    const double area = LP_PI * scale * scale * (is_bubble ? 4 : (cone->base_radius + cone->top_radius) * slant);
    const lp_rgb luminance = lp_rgb_scale(material->material->color, material->material->emissive.luminance);
    const round_state state = {
        .shape = shape,
        .luminance = lp_narrow_rgb(luminance),
        .base = lp_narrow(place->translation),
        .frame = lp_narrow_frame((lp_frame){lp_vec3_normalize(place->axes.x), lp_vec3_normalize(place->axes.y),
                                            lp_vec3_normalize(place->axes.z)}),
        .base_radius = (float)(cone->base_radius * scale),
        .top_radius = (float)(cone->top_radius * scale),
        .height = (float)(cone->height * scale),
        .outward = (float)(side * cone->height / slant),
        .upward = (float)(side * (cone->base_radius - cone->top_radius) / slant),
        .area = (float)area};
    const bool is_ring = !is_bubble && cone->height == 0;
    const double radius = is_bubble ? 1 : hypot(fmax(cone->base_radius, cone->top_radius), cone->height / 2);
    emitter->model = is_bubble ? &bubble_model : &cone_model;
    emitter->extent =
        (lp_emitter_extent){.center = lp_narrow(lp_transform_point(place, (lp_vec3){0, 0, cone->height / 2})),
                            .radius = (float)(radius * scale * (1 + 1e-6)),
                            .axis = state.frame.z,
                            .spread = is_ring ? 0 : LP_PI_F,
                            .fade = is_ring ? LP_PI_F / 2 : 0,
                            .intensity = (float)(lp_strength(luminance) * area * (is_ring ? 1 : 0.25))};
    return lp_keep_state(workshop, &state, sizeof state, emitter);
}
