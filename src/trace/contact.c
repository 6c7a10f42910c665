#include "trace/contact.h"

#include "trace/plane.h"

/* A point is on a surface within a tenth of a millimetre, or less in a scene under a metre across. */
static const double TOLERANCE_METRES = 1e-4;
static const double TOLERANCE_SHARE = 1e-4;
static const double PARALLEL_COSINE = 1e-3;

typedef struct contact_search {
    const lp_geometry *geometry;
    double tolerance;
    lp_vec3 point, facing;
    lp_vec3 cleared; /* the point, moved off the surfaces found so far */
    double depth;
} contact_search;

static bool is_over_triangle(const lp_vec3 corners[3], lp_vec3 normal, lp_vec3 point, double reach) {
    for (int i = 0; i < 3; i++) {
        const lp_vec3 inward = lp_vec3_cross(normal, lp_vec3_subtract(corners[(i + 1) % 3], corners[i]));
        if (lp_vec3_dot(inward, lp_vec3_subtract(point, corners[i])) < -reach * lp_vec3_length(inward)) {
            return false;
        }
    }
    return true;
}

/* Positive for the front. One that faces along the surface stays on its side or, if it has none, goes above a floor or
 * to the inner side of a wall. */
static double choose_side(const contact_search *search, lp_vec3 normal, double height, double margin) {
    const double facing = lp_vec3_dot(normal, search->facing);
    const double upward = lp_vec3_dot(normal, search->geometry->up);
    const double inward =
        lp_vec3_dot(normal, lp_vec3_subtract(lp_bounds_center(search->geometry->bounds), search->point));
    return fabs(facing) > PARALLEL_COSINE ? facing
           : fabs(height) > margin        ? height
           : fabs(upward) > 0.5           ? upward
                                          : inward;
}

static void touch(void *context, lp_primitive_kind kind, uint32_t primitive) {
    contact_search *search = context;
    lp_plane_lanes plane = {0};
    lp_vec3 corners[3];
    if (kind == LP_TRIANGLE) {
        lp_triangle_corners(search->geometry, primitive, corners);
        plane = lp_triangle_plane((lp_vec3_lanes[]){
            lp_spread3(lp_narrow(corners[0])), lp_spread3(lp_narrow(corners[1])), lp_spread3(lp_narrow(corners[2]))});
    } else {
        const lp_ellipsoid *ellipsoid = &search->geometry->ellipsoids[primitive];
        lp_set_tangent_plane(&plane, 0, ellipsoid, lp_vec3_normalize(lp_point_in_sphere(ellipsoid, search->point)));
    }
    const lp_vec3 normal = lp_widen(lp_get_lane(&plane.normal, 0));
    const lp_vec3 anchor = lp_widen(lp_get_lane(&plane.anchor, 0));
    const double margin = 2 * plane.margin[0] + search->tolerance * 0x1p-12;
    const double reach = fmax(margin, search->tolerance);
    const double height = lp_vec3_dot(normal, lp_vec3_subtract(search->point, anchor));
    if (fabs(height) <= reach && (kind != LP_TRIANGLE || is_over_triangle(corners, normal, search->point, reach))) {
        const lp_vec3 outward = lp_vec3_scale(normal, copysign(1, choose_side(search, normal, height, margin)));
        const double lack = margin - lp_vec3_dot(outward, lp_vec3_subtract(search->cleared, anchor));
        search->cleared = lp_vec3_add_scaled(search->cleared, outward, fmax(lack, 0));
        search->depth = fmax(search->depth, fabs(height) + margin);
    }
}

static contact_search find_contacts(const lp_tracer *tracer, lp_vec3 point, lp_vec3 facing) {
    const lp_geometry *geometry = tracer->geometry;
    const double size = lp_bounds_diagonal(geometry->bounds);
    contact_search search = {.geometry = geometry,
                             .tolerance = fmin(TOLERANCE_METRES * geometry->units_per_metre, TOLERANCE_SHARE * size),
                             .point = point,
                             .facing = facing,
                             .cleared = point};
    lp_visit_nearby(tracer, lp_narrow(point), (float)(search.tolerance + 32 * LP_ROUNDING * size), touch, &search);
    return search;
}

lp_float3 lp_step_clear(const lp_tracer *tracer, lp_vec3 point, lp_vec3 facing) {
    return lp_narrow(find_contacts(tracer, point, facing).cleared);
}

float lp_contact_depth(const lp_tracer *tracer, lp_vec3 point) {
    return (float)find_contacts(tracer, point, (lp_vec3){0}).depth;
}
