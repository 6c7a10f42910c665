/* Emissive shapes: each triangle is a light sampled by area, and each ellipsoid one sampled by its cone. */
#include "light/ball.h"
#include "material/material.h"
#include "trace/surface.h"

typedef struct triangle_state {
    const lp_geometry *geometry;
    const lp_reflector *material;
    uint32_t vertices[3];
    lp_float3 corner, edges[2];
    lp_float3 normal;
    lp_float3 weight_gradients[2]; /* give a point's share of each edge */
    float area;
} triangle_state;

typedef struct ellipsoid_state {
    const lp_reflector *material;
    lp_float3 center;
    lp_float_frame dual;
    lp_float_frame axes;
    float volume; /* against the unit sphere's */
} ellipsoid_state;

static lp_rgb_lanes luminance_at(const lp_reflector *material, lp_vec2_lanes uv) {
    return lp_scale(lp_emitted_color(material, uv), lp_spread((float)material->emissive->emissive.luminance));
}

static double mean_luminance(const lp_reflector *material) {
    return lp_strength(material->emissive->color) * material->emissive->emissive.luminance;
}

static lp_rgb_lanes triangle_luminance(const triangle_state *triangle, lp_vec2_lanes weights) {
    if (!triangle->material->emissive->texture) {
        return luminance_at(triangle->material, weights);
    }
    const lp_ints vertices[3] = {lp_spread_int((int32_t)triangle->vertices[0]),
                                 lp_spread_int((int32_t)triangle->vertices[1]),
                                 lp_spread_int((int32_t)triangle->vertices[2])};
    const lp_vec3_lanes uv = lp_interpolate(triangle->geometry->uvs, vertices, weights);
    return luminance_at(triangle->material, (lp_vec2_lanes){uv.x, uv.y});
}

static lp_floats triangle_density(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen) {
    (void)receiver;
    const triangle_state *triangle = state;
    return seen->distance * seen->distance / (triangle->area * -lp_dot(seen->normal, seen->direction));
}

static void sample_triangle(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                            lp_arrival_lanes *arrival) {
    const triangle_state *triangle = state;
    const lp_floats outward = lp_sqrt(random->x);
    const lp_vec2_lanes weights = {outward * (1 - random->y), outward * random->y};
    const lp_vec3_lanes to_corner = lp_subtract(lp_spread3(triangle->corner), receiver->position);
    lp_aim_at(arrival, lp_add_scaled(lp_add_scaled(to_corner, lp_spread3(triangle->edges[0]), weights.x),
                                     lp_spread3(triangle->edges[1]), weights.y));
    arrival->normal = lp_spread3(triangle->normal);
    arrival->density = triangle_density(triangle, receiver, arrival);
    arrival->amount = lp_scale(triangle_luminance(triangle, weights), lp_positive(1 / arrival->density));
}

static lp_mask look_at_triangle(const void *state, const lp_vec3_lanes *origin, lp_arrival_lanes *arrival) {
    const triangle_state *triangle = state;
    const lp_vec3_lanes from_corner = lp_subtract(*origin, lp_spread3(triangle->corner));
    arrival->normal = lp_spread3(triangle->normal);
    const lp_floats height = lp_dot(arrival->normal, from_corner);
    arrival->distance = height / -lp_dot(arrival->normal, arrival->direction);
    const lp_vec3_lanes point = lp_add_scaled(from_corner, arrival->direction, arrival->distance);
    const lp_vec2_lanes weights = {lp_dot(point, lp_spread3(triangle->weight_gradients[0])),
                                   lp_dot(point, lp_spread3(triangle->weight_gradients[1]))};
    arrival->amount = triangle_luminance(triangle, weights);
    return (height > 0) & (arrival->distance > 0) & (weights.x >= 0) & (weights.y >= 0) & (weights.x + weights.y <= 1);
}

static bool outline_triangle(const void *state, lp_float3 point, lp_outline *outline) {
    const triangle_state *triangle = state;
    outline->luminance = lp_first_color(luminance_at(triangle->material, (lp_vec2_lanes){0}));
    outline->axis = lp_vec3_scale(lp_widen(triangle->normal), -1);
    for (int i = 0; i < 3; i++) {
        const lp_float3 corner = triangle->geometry->positions[triangle->vertices[2 - i]];
        outline->polygon.corners[i] = lp_vec3_subtract(lp_widen(corner), lp_widen(point));
    }
    outline->near_depth = outline->far_depth = lp_vec3_dot(outline->axis, outline->polygon.corners[0]);
    outline->polygon.count = outline->far_depth > 0 ? 3 : 0;
    return true;
}

bool lp_prepare_emissive_triangle(lp_light_workshop *workshop, size_t triangle, bool is_back,
                                  const lp_reflector *material, lp_emitter *emitter) {
    static const lp_light_model even = {sample_triangle, look_at_triangle, triangle_density, outline_triangle};
    static const lp_light_model textured = {sample_triangle, look_at_triangle, triangle_density, NULL};
    const uint32_t *from_front = workshop->geometry->triangles[triangle].corners;
    const uint32_t vertices[3] = {from_front[0], from_front[1 + is_back], from_front[2 - is_back]};
    lp_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = lp_widen(workshop->geometry->positions[vertices[i]]);
    }
    const lp_vec3 normal = lp_triangle_normal(corners);
    const lp_frame axes = {lp_vec3_subtract(corners[1], corners[0]), lp_vec3_subtract(corners[2], corners[0]),
                           lp_vec3_normalize(normal)};
    const lp_frame dual = lp_frame_dual(&axes);
    const triangle_state state = {.geometry = workshop->geometry,
                                  .material = material,
                                  .vertices = {vertices[0], vertices[1], vertices[2]},
                                  .corner = lp_narrow(corners[0]),
                                  .edges = {lp_narrow(axes.x), lp_narrow(axes.y)},
                                  .normal = lp_narrow(axes.z),
                                  .weight_gradients = {lp_narrow(dual.x), lp_narrow(dual.y)},
                                  .area = (float)(lp_vec3_length(normal) / 2)};
    const lp_vec3 center = lp_vec3_add_scaled(corners[0], lp_vec3_add(axes.x, axes.y), 1 / 3.0);
    double radius = 0;
    for (int i = 0; i < 3; i++) {
        radius = fmax(radius, lp_vec3_length(lp_vec3_subtract(corners[i], center)));
    }
    emitter->model = material->emissive->texture ? &textured : &even;
    emitter->extent = (lp_emitter_extent){.center = lp_narrow(center),
                                          .radius = (float)radius,
                                          .axis = state.normal,
                                          .fade = LP_PI_F / 2,
                                          .intensity = (float)(mean_luminance(material) * state.area)};
    return lp_keep_state(workshop, &state, sizeof state, emitter);
}

/* From the origin, in the space where the ellipsoid is the unit sphere. */
static lp_vec3_lanes to_sphere(const ellipsoid_state *ellipsoid, lp_vec3_lanes origin) {
    return lp_into_frame(lp_spread_frame(&ellipsoid->dual), lp_subtract(lp_spread3(ellipsoid->center), origin));
}

static lp_mask look_at_ellipsoid(const void *state, const lp_vec3_lanes *origin, lp_arrival_lanes *arrival) {
    const ellipsoid_state *ellipsoid = state;
    const lp_vec3_lanes stretched = lp_into_frame(lp_spread_frame(&ellipsoid->dual), arrival->direction);
    lp_arrival_lanes on_sphere = {.direction = lp_normalize(stretched)};
    const lp_mask is_met = lp_meet_ball(to_sphere(ellipsoid, *origin), 1, &on_sphere);
    arrival->distance = on_sphere.distance / lp_length(stretched);
    arrival->normal = lp_normalize(lp_from_frame(lp_spread_frame(&ellipsoid->dual), on_sphere.normal));
    arrival->amount = luminance_at(ellipsoid->material, lp_sphere_uv(on_sphere.normal));
    return is_met;
}

/* A linear map changes solid angle by its determinant over the cube of a direction's stretch. */
static lp_floats ellipsoid_density(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen) {
    const ellipsoid_state *ellipsoid = state;
    const lp_floats stretch = lp_length(lp_into_frame(lp_spread_frame(&ellipsoid->dual), seen->direction));
    const lp_floats versine = lp_ball_versine(to_sphere(ellipsoid, receiver->position), 1);
    return 1 / (2 * LP_PI_F * versine * (ellipsoid->volume * stretch * stretch * stretch));
}

static void sample_ellipsoid(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                             lp_arrival_lanes *arrival) {
    const ellipsoid_state *ellipsoid = state;
    const lp_vec3_lanes to_center = to_sphere(ellipsoid, receiver->position);
    const lp_vec3_lanes direction = lp_sample_ball(to_center, lp_ball_versine(to_center, 1), *random);
    arrival->direction = lp_normalize(lp_from_frame(lp_spread_frame(&ellipsoid->axes), direction));
    look_at_ellipsoid(ellipsoid, &receiver->position, arrival);
    arrival->density = ellipsoid_density(ellipsoid, receiver, arrival);
    arrival->amount = lp_scale(arrival->amount, 1 / arrival->density);
}

bool lp_prepare_emissive_ellipsoid(lp_light_workshop *workshop, size_t ellipsoid, const lp_reflector *material,
                                   lp_emitter *emitter) {
    static const lp_light_model model = {sample_ellipsoid, look_at_ellipsoid, ellipsoid_density, NULL};
    const lp_curved_shape *shape = &workshop->geometry->curved_shapes[ellipsoid];
    const lp_frame *axes = &shape->world_from_shape.axes;
    const double volume = fabs(lp_frame_determinant(axes));
    const ellipsoid_state state = {material, lp_narrow(shape->world_from_shape.translation),
                                   lp_narrow_frame(shape->dual), lp_narrow_frame(*axes), (float)volume};
    emitter->model = &model;
    emitter->extent =
        (lp_emitter_extent){.center = state.center,
                            .radius = (float)(lp_bounds_diagonal(lp_ellipsoid_bounds(&shape->world_from_shape)) / 2),
                            .spread = LP_PI_F,
                            .intensity = (float)(mean_luminance(material) * LP_PI * pow(volume, 2 / 3.0))};
    return lp_keep_state(workshop, &state, sizeof state, emitter);
}
