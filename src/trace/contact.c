#include "trace/contact.h"

#include "trace/plane.h"

/* A point is on a surface within a tenth of a millimetre, or less in a scene under a metre across. */
static const double TOLERANCE_METRES = 1e-4;
static const double TOLERANCE_SHARE = 1e-4;
static const double PARALLEL_COSINE = 1e-3;

enum {
    MOST_CONTACTS = 64 /* more meet only at the pole of a mesh, where they face alike */
};

typedef struct contact {
    lp_vec3 normal, anchor;
    double height; /* of the point */
    double margin;
    int corner_count; /* 0 for a curved shape */
    lp_vec3 corners[3];
} contact;

typedef struct contact_search {
    const lp_geometry *geometry;
    double tolerance;
    lp_vec3 point;
    int count;
    contact found[MOST_CONTACTS];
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

static void touch(void *context, lp_primitive_kind kind, uint32_t primitive) {
    contact_search *search = context;
    contact near = {.corner_count = kind == LP_TRIANGLE ? 3 : 0};
    lp_plane_lanes plane = {0};
    double gap = 0; /* past the rim of a cone */
    if (kind == LP_TRIANGLE) {
        lp_triangle_corners(search->geometry, primitive, near.corners);
        plane = lp_triangle_plane((lp_vec3_lanes[]){lp_spread3(lp_narrow(near.corners[0])),
                                                    lp_spread3(lp_narrow(near.corners[1])),
                                                    lp_spread3(lp_narrow(near.corners[2]))});
    } else {
        const lp_curved_shape *shape = &search->geometry->curved_shapes[primitive];
        const lp_curved_place place = lp_curved_place_near(shape, search->point);
        lp_set_tangent_plane(&plane, 0, &place);
        const lp_vec3 aside = lp_vec3_reject(lp_vec3_subtract(search->point, place.position), place.normal);
        gap = shape->type == LP_SHAPE_CONE ? lp_vec3_length(aside) : 0;
    }
    near.normal = lp_widen(lp_get_lane(&plane.normal, 0));
    near.anchor = lp_widen(lp_get_lane(&plane.anchor, 0));
    near.height = lp_vec3_dot(near.normal, lp_vec3_subtract(search->point, near.anchor));
    near.margin = 2 * plane.margin[0] + search->tolerance * 0x1p-12;
    const double reach = fmax(near.margin, search->tolerance);
    if (fabs(near.height) <= reach && search->count < MOST_CONTACTS &&
        (kind == LP_TRIANGLE ? is_over_triangle(near.corners, near.normal, search->point, reach) : gap <= reach)) {
        search->found[search->count++] = near;
    }
}

static void find_contacts(const lp_tracer *tracer, lp_vec3 point, contact_search *search) {
    const double size = lp_bounds_diagonal(tracer->geometry->bounds);
    search->geometry = tracer->geometry;
    search->tolerance = fmin(TOLERANCE_METRES * tracer->geometry->units_per_metre, TOLERANCE_SHARE * size);
    search->point = point;
    search->count = 0;
    lp_visit_nearby(tracer, lp_narrow(point), (float)(search->tolerance + 32 * LP_ROUNDING * lp_vec3_length(point)),
                    touch, search);
}

/* The side, positive for the front, of a surface that the point faces along. At the rim of a floor it is the side where
 * the floor is; at the foot of a solid that stands on one, the solid's outside. */
static double choose_side(const contact_search *search, const contact *surface, lp_vec3 facing) {
    bool has_ground[2] = {false, false}; /* behind, in front */
    for (const contact *ground = search->found; ground < search->found + search->count; ground++) {
        for (int i = 0; i < ground->corner_count && fabs(lp_vec3_dot(ground->normal, facing)) > PARALLEL_COSINE; i++) {
            const double height = lp_vec3_dot(surface->normal, lp_vec3_subtract(ground->corners[i], surface->anchor));
            has_ground[height > 0] |= fabs(height) > search->tolerance + surface->margin;
        }
    }
    if (has_ground[0] != has_ground[1]) {
        return has_ground[1] ? 1 : -1;
    }
    if (fabs(surface->height) > surface->margin) {
        return surface->height;
    }
    const double upward = lp_vec3_dot(surface->normal, search->geometry->up);
    const lp_vec3 inward = lp_vec3_subtract(lp_bounds_center(search->geometry->bounds), search->point);
    return has_ground[1] ? 1 : fabs(upward) > 0.5 ? upward : lp_vec3_dot(surface->normal, inward);
}

lp_float3 lp_step_clear(const lp_tracer *tracer, lp_vec3 point, lp_vec3 facing) {
    contact_search search;
    find_contacts(tracer, point, &search);
    for (const contact *surface = search.found; surface < search.found + search.count; surface++) {
        const double cosine = lp_vec3_dot(surface->normal, facing);
        const double side = fabs(cosine) > PARALLEL_COSINE ? cosine : choose_side(&search, surface, facing);
        const lp_vec3 outward = lp_vec3_scale(surface->normal, copysign(1, side));
        const double lack = surface->margin - lp_vec3_dot(outward, lp_vec3_subtract(point, surface->anchor));
        point = lp_vec3_add_scaled(point, outward, fmax(lack, 0));
    }
    return lp_narrow(point);
}

float lp_contact_depth(const lp_tracer *tracer, lp_vec3 point) {
    contact_search search;
    find_contacts(tracer, point, &search);
    double depth = 0;
    for (int i = 0; i < search.count; i++) {
        depth = fmax(depth, fabs(search.found[i].height) + search.found[i].margin);
    }
    return (float)depth;
}
