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

/* The crossings have no branches, so that a loop over lanes compiles to vectors. Rays are in the shape's space. */

LP_INLINE double cross_ring(const lp_cone *ring, lp_vec3 origin, lp_vec3 direction) {
    const double distance = -origin.z / direction.z;
    const lp_vec3 point = lp_vec3_add_scaled(origin, direction, distance);
    const double square = point.x * point.x + point.y * point.y;
    const bool is_on_ring =
        (square <= ring->base_radius * ring->base_radius) & (square >= ring->top_radius * ring->top_radius);
    return ((distance > 0) & is_on_ring) ? distance : INFINITY;
}

/* This and the sphere are solved from the ray's point nearest to the shape's origin, so that a far ray costs no digits.
 * The root of a miss is not a number, and fails every comparison. */
LP_INLINE double cross_cone(const lp_cone *cone, lp_vec3 origin, lp_vec3 direction) {
    const double middle = -lp_vec3_dot(origin, direction) / lp_vec3_dot(direction, direction);
    const lp_vec3 closest = lp_vec3_add_scaled(origin, direction, middle);
    const double slope = (cone->top_radius - cone->base_radius) / cone->height;
    const double radius = cone->base_radius + slope * closest.z;
    const double growth = slope * direction.z;
    const double a = direction.x * direction.x + direction.y * direction.y - growth * growth;
    const double half_b = closest.x * direction.x + closest.y * direction.y - radius * growth;
    const double c = closest.x * closest.x + closest.y * closest.y - radius * radius;
    const double q = -half_b - copysign(sqrt(half_b * half_b - a * c), half_b);
    const double roots[2] = {q / a, c / q};
    double nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        const double height = closest.z + roots[i] * direction.z;
        const double distance = middle + roots[i];
        const bool is_on_cone = (height >= 0) & (height <= cone->height);
        nearest = ((distance > 0) & (distance < nearest) & is_on_cone) ? distance : nearest;
    }
    return nearest;
}

LP_INLINE double cross_sphere(const lp_cone *unused, lp_vec3 origin, lp_vec3 direction) {
    (void)unused;
    const double inverse_square = 1 / lp_vec3_dot(direction, direction);
    const double middle = -lp_vec3_dot(origin, direction) * inverse_square;
    const lp_vec3 closest = lp_vec3_add_scaled(origin, direction, middle);
    const double half_chord = sqrt((1 - lp_vec3_dot(closest, closest)) * inverse_square);
    const double distance = middle + copysign(half_chord, half_chord - middle);
    return distance > 0 ? distance : INFINITY;
}

typedef double crossing(const lp_cone *cone, lp_vec3 origin, lp_vec3 direction);

LP_INLINE double cross(const lp_curved_shape *shape, crossing *solve, lp_vec3 origin, lp_vec3 direction) {
    return solve(&shape->cone, lp_point_in_shape(shape, origin), lp_frame_project(&shape->dual, direction));
}

double lp_curved_distance(const lp_curved_shape *shape, lp_vec3 origin, lp_vec3 direction) {
    return shape->type == LP_SHAPE_SPHERE ? cross(shape, cross_sphere, origin, direction)
           : shape->cone.height == 0      ? cross(shape, cross_ring, origin, direction)
                                          : cross(shape, cross_cone, origin, direction);
}

LP_INLINE lp_floats cross_lanes(const lp_curved_shape *shape, crossing *solve, const lp_vec3_lanes *origin,
                                const lp_vec3_lanes *direction) {
    float rays[6][LP_LANE_COUNT];
    float distances[LP_LANE_COUNT];
    memcpy(&rays[0], origin, sizeof *origin);
    memcpy(&rays[3], direction, sizeof *direction);
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        distances[lane] = (float)cross(shape, solve, (lp_vec3){rays[0][lane], rays[1][lane], rays[2][lane]},
                                       (lp_vec3){rays[3][lane], rays[4][lane], rays[5][lane]});
    }
    lp_floats result;
    memcpy(&result, distances, sizeof result);
    return result;
}

lp_floats lp_curved_distances(const lp_curved_shape *shape, const lp_vec3_lanes *origin,
                              const lp_vec3_lanes *direction) {
    return shape->type == LP_SHAPE_SPHERE ? cross_lanes(shape, cross_sphere, origin, direction)
           : shape->cone.height == 0      ? cross_lanes(shape, cross_ring, origin, direction)
                                          : cross_lanes(shape, cross_cone, origin, direction);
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
