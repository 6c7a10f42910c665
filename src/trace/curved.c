#include "trace/curved.h"

#include "scene/bounds.h"

static double round_away(double value, float towards) {
    return nextafterf((float)value, towards);
}

lp_bounds lp_curved_bounds(const lp_curved_shape *shape) {
    const lp_bounds exact = shape->type == LP_SHAPE_SPHERE ? lp_ellipsoid_bounds(&shape->world_from_shape)
                                                           : lp_cone_bounds(&shape->world_from_shape, &shape->cone);
    return (lp_bounds){
        {round_away(exact.low.x, -INFINITY), round_away(exact.low.y, -INFINITY), round_away(exact.low.z, -INFINITY)},
        {round_away(exact.high.x, INFINITY), round_away(exact.high.y, INFINITY), round_away(exact.high.z, INFINITY)}};
}

static double cross_ring(const lp_cone *ring, lp_vec3 origin, lp_vec3 direction) {
    const double distance = -origin.z / direction.z;
    const lp_vec3 point = lp_vec3_add_scaled(origin, direction, distance);
    const double square = point.x * point.x + point.y * point.y;
    const bool is_on_ring =
        square <= ring->base_radius * ring->base_radius && square >= ring->top_radius * ring->top_radius;
    return distance > 0 && is_on_ring ? distance : INFINITY;
}

/* Solved from `closest`, which is `middle` along the ray, so that a far origin costs no digits. */
static double cross_cone(const lp_cone *cone, lp_vec3 closest, lp_vec3 direction, double middle) {
    const double slope = (cone->top_radius - cone->base_radius) / cone->height;
    const double radius = cone->base_radius + slope * closest.z;
    const double growth = slope * direction.z;
    const double a = direction.x * direction.x + direction.y * direction.y - growth * growth;
    const double half_b = closest.x * direction.x + closest.y * direction.y - radius * growth;
    const double c = closest.x * closest.x + closest.y * closest.y - radius * radius;
    const double discriminant = half_b * half_b - a * c;
    if (discriminant < 0) {
        return INFINITY;
    }
    const double q = -half_b - copysign(sqrt(discriminant), half_b);
    const double roots[2] = {q / a, c / q};
    double nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        const double height = closest.z + roots[i] * direction.z;
        if (middle + roots[i] > 0 && height >= 0 && height <= cone->height) {
            nearest = lp_lesser(nearest, middle + roots[i]);
        }
    }
    return nearest;
}

double lp_curved_distance(const lp_curved_shape *shape, lp_vec3 origin, lp_vec3 direction) {
    origin = lp_point_in_shape(shape, origin);
    direction = lp_frame_project(&shape->dual, direction);
    if (shape->type == LP_SHAPE_CONE && shape->cone.height == 0) {
        return cross_ring(&shape->cone, origin, direction);
    }
    const double inverse_square = 1 / lp_vec3_dot(direction, direction);
    const double middle = -lp_vec3_dot(origin, direction) * inverse_square;
    const lp_vec3 closest = lp_vec3_add_scaled(origin, direction, middle);
    if (shape->type == LP_SHAPE_CONE) {
        return cross_cone(&shape->cone, closest, direction, middle);
    }
    const double depth = 1 - lp_vec3_dot(closest, closest);
    if (depth < 0) {
        return INFINITY;
    }
    const double half_chord = sqrt(depth * inverse_square);
    const double distance = middle > half_chord ? middle - half_chord : middle + half_chord;
    return distance > 0 ? distance : INFINITY;
}

/* Returns the normal. */
static lp_vec3 move_onto_cone(const lp_cone *cone, lp_vec3 *point) {
    const double radius = sqrt(point->x * point->x + point->y * point->y);
    const lp_vec3 outward = radius > 0 ? (lp_vec3){point->x / radius, point->y / radius, 0} : (lp_vec3){1, 0, 0};
    const double widening = cone->top_radius - cone->base_radius;
    const double along = ((radius - cone->base_radius) * widening + point->z * cone->height) /
                         (widening * widening + cone->height * cone->height);
    const double share = lp_lesser(lp_greater(along, 0), 1);
    *point = lp_vec3_add_scaled((lp_vec3){0, 0, share * cone->height}, outward, cone->base_radius + share * widening);
    return lp_vec3_add_scaled((lp_vec3){0, 0, -widening}, outward, cone->height);
}

lp_curved_place lp_curved_place_near(const lp_curved_shape *shape, lp_vec3 point) {
    lp_vec3 in_shape = lp_point_in_shape(shape, point);
    lp_vec3 normal;
    if (shape->type == LP_SHAPE_SPHERE) {
        normal = in_shape = lp_vec3_normalize(in_shape);
    } else {
        normal = move_onto_cone(&shape->cone, &in_shape);
    }
    normal = lp_vec3_normalize(lp_frame_apply(&shape->dual, normal));
    return (lp_curved_place){in_shape, lp_transform_point(&shape->world_from_shape, in_shape),
                             lp_vec3_scale(normal, shape->is_inside_out ? -1 : 1)};
}
