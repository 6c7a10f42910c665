#include "trace/surface.h"

#include "trace/plane.h"

/* Returns the weights of their second and third corners. */
static lp_vec2_lanes describe_triangles(const lp_geometry *geometry, const lp_hit_lanes *hits, lp_mask is_triangle,
                                        lp_vec3_lanes corners[3], lp_plane_lanes *plane, lp_surface_lanes *surface) {
    lp_floats fields[4];
    lp_gather4(geometry->triangles, sizeof(lp_triangle), hits->primitive & is_triangle, fields);
    const lp_ints vertices[3] = {(lp_ints)fields[0], (lp_ints)fields[1], (lp_ints)fields[2]};
    lp_gather_corners(geometry->positions, vertices, corners);
    *plane = lp_triangle_plane(corners);
    const lp_vec3_lanes sides = lp_pass_edges(corners, hits->ray.origin, hits->ray.direction);
    const lp_floats share = 1 / lp_sum(sides);
    const lp_vec2_lanes weights = {lp_clamp(sides.y * share, 0, 1), lp_clamp(sides.z * share, 0, 1)};
    surface->material = (lp_ints)fields[3];
    if (geometry->normals) {
        surface->normal = lp_keep3(is_triangle, lp_interpolate(geometry->normals, vertices, weights));
    }
    if (geometry->colors) {
        const lp_rgb_lanes color = lp_interpolate(geometry->colors, vertices, weights);
        surface->color = lp_select3(is_triangle, color, surface->color);
    }
    if (geometry->uvs) {
        const lp_vec3_lanes uv = lp_interpolate(geometry->uvs, vertices, weights);
        surface->uv = (lp_vec2_lanes){uv.x, uv.y};
    }
    return weights;
}

static void describe_curved_shapes(const lp_geometry *geometry, const lp_hit_lanes *hits, lp_mask is_curved,
                                   lp_plane_lanes *plane, lp_surface_lanes *surface) {
    lp_vec3_lanes on_spheres = {0};
    LP_FOR_EACH_LANE (lane, is_curved) {
        const lp_curved_shape *shape = &geometry->curved_shapes[hits->primitive[lane]];
        const lp_vec3 point =
            lp_vec3_add_scaled(lp_widen(lp_get_lane(&hits->ray.origin, lane)),
                               lp_widen(lp_get_lane(&hits->ray.direction, lane)), hits->ray.reach[lane]);
        const lp_curved_place place = lp_curved_place_near(shape, point);
        lp_set_tangent_plane(plane, lane, &place);
        lp_set_lane(&on_spheres, lane, lp_narrow(place.in_shape));
        surface->material[lane] = (int32_t)shape->material;
    }
    const lp_vec2_lanes uv = lp_sphere_uv(on_spheres);
    surface->uv.x = lp_select(is_curved, uv.x, surface->uv.x);
    surface->uv.y = lp_select(is_curved, uv.y, surface->uv.y);
}

/* Backs up along the ray, which is known to be clear, where a step along the normal could cross the next wall of a
 * corner. Only what a grazing ray then still lacks is made up along the normal. */
static void step_off(const lp_ray_lanes *ray, const lp_plane_lanes *facing, lp_surface_lanes *surface) {
    const lp_floats cosine = lp_abs(lp_dot(facing->normal, ray->direction));
    const lp_floats ray_error = 8 * LP_ROUNDING * (lp_largest(lp_abs3(ray->origin)) + ray->reach);
    const lp_floats margin = facing->margin + ray_error * 0x1p-12F;
    const lp_floats back = ray_error + margin / lp_max(cosine, lp_spread(1 / 16.F));
    const lp_vec3_lanes point =
        lp_add_scaled(ray->origin, ray->direction, lp_max(ray->reach - back, 0.5F * ray->reach));
    const lp_floats height = lp_height_above(facing, point);
    surface->position = lp_add_scaled(point, facing->normal, lp_positive(margin - height));
    surface->through = lp_scale(facing->normal, -2 * lp_max(height, margin));
}

/* A ray that grazes the next wall of a corner is still within rounding of it after backing up. That wall starts at an
 * edge of this triangle, so the point is moved towards its middle. */
static void leave_edges(const lp_vec3_lanes corners[3], const lp_plane_lanes *plane, lp_mask lanes,
                        lp_surface_lanes *surface) {
    const lp_floats margin = 2 * plane->margin + 8 * LP_ROUNDING * lp_largest(lp_abs3(surface->position));
    const lp_vec3_lanes middle = lp_scale(lp_add(lp_add(corners[0], corners[1]), corners[2]), lp_spread(1 / 3.F));
    const lp_vec3_lanes to_middle = lp_reject(lp_subtract(middle, surface->position), plane->normal);
    lp_floats share = {0};
    for (int i = 0; i < 3; i++) {
        const lp_vec3_lanes across =
            lp_normalize(lp_cross(plane->normal, lp_subtract(corners[(i + 1) % 3], corners[i])));
        const lp_floats room = lp_dot(across, lp_subtract(middle, corners[i]));
        const lp_floats gap = lp_dot(across, lp_subtract(surface->position, corners[i])) * lp_sign(room);
        lanes &= lp_abs(room) > 4 * margin;
        share = lp_max(lp_keep(gap < margin, (margin - gap) / (lp_abs(room) - gap)), share);
    }
    surface->position = lp_add(surface->position, lp_keep3(lanes, lp_scale(to_middle, share)));
}

void lp_describe_hits(const lp_geometry *geometry, const lp_hit_lanes *hits, lp_surface_lanes *surface) {
    const lp_mask is_triangle = hits->kind == LP_TRIANGLE;
    const lp_mask is_curved = hits->kind == LP_CURVED;
    lp_plane_lanes plane;
    lp_vec3_lanes corners[3];
    lp_vec2_lanes weights = {0};
    surface->color = lp_spread3((lp_float3){1, 1, 1});
    if (lp_any(is_triangle)) {
        weights = describe_triangles(geometry, hits, is_triangle, corners, &plane, surface);
    } else {
        plane = (lp_plane_lanes){0};
        surface->normal = plane.normal;
    }
    if (lp_any(is_curved)) {
        describe_curved_shapes(geometry, hits, is_curved, &plane, surface);
    }
    const lp_floats approach = -lp_dot(plane.normal, hits->ray.direction);
    surface->is_hit = (is_triangle | is_curved) & (lp_abs(approach) < 2); /* a degenerate triangle has no normal */
    surface->is_front = approach > 0;
    plane.normal = lp_scale(plane.normal, lp_sign(approach));
    step_off(&hits->ray, &plane, surface);
    const lp_mask is_near_edge =
        is_triangle & (lp_min(lp_min(weights.x, weights.y), 1 - weights.x - weights.y) < 0x1p-12F);
    if (lp_any(is_near_edge)) {
        leave_edges(corners, &plane, is_near_edge, surface);
    }
    if (!geometry->normals) {
        surface->normal = plane.normal;
        surface->is_flattened = lp_spread_int(0);
        return;
    }
    /* Near an outline the smooth normal can turn away from the viewer; there, as where it is zero, the flat one holds.
     */
    const lp_vec3_lanes smooth =
        lp_normalize(lp_scale(surface->normal, lp_sign(lp_dot(surface->normal, plane.normal))));
    surface->is_flattened = lp_dot(smooth, hits->ray.direction) >= 0;
    surface->normal = lp_select3(lp_dot(smooth, hits->ray.direction) < 0, smooth, plane.normal);
}
