#include "shape.h"
#include "texture.h"

static sp_point corner_from(sp_point origin, const sp_geometry *geometry, const sp_triangle *triangle, int corner) {
    return sp_subtract(geometry->positions[triangle->corners[corner]], origin);
}

/* Above the triangle's plane: an sp_fixed times a unit. */
static sp_wide height_of(sp_point point, const sp_geometry *geometry, const sp_triangle *triangle) {
    return -sp_dot(corner_from(point, geometry, triangle, 0), triangle->normal);
}

static bool is_within(sp_wide height, sp_fixed distance) {
    return sp_abs_wide(height) <= sp_widen(distance);
}

/* Whether the ray's line passes through. If so, `areas` are in proportion to the corners' weights there. */
static bool is_pierced(const sp_geometry *geometry, const sp_triangle *triangle, const sp_framed_ray *ray,
                       sp_wide areas[3]) {
    sp_pair seen[3];
    for (int i = 0; i < 3; i++) {
        const sp_point corner = corner_from(ray->origin, geometry, triangle, i);
        seen[i] = (sp_pair){sp_along(corner, ray->frame.x), sp_along(corner, ray->frame.y)};
    }
    for (int i = 0; i < 3; i++) {
        const sp_pair a = seen[(i + 1) % 3];
        const sp_pair b = seen[(i + 2) % 3];
        areas[i] = sp_multiply(a.x, b.y) - sp_multiply(a.y, b.x);
    }
    const bool has_negative = sp_least(sp_least(areas[0], areas[1]), areas[2]) < 0;
    const bool has_positive = sp_greatest(sp_greatest(areas[0], areas[1]), areas[2]) > 0;
    return has_negative != has_positive;
}

static sp_vector interpolate(const sp_vector table[], const sp_triangle *triangle, sp_vector weights) {
    return sp_blend(table[triangle->corners[0]], table[triangle->corners[1]], table[triangle->corners[2]], weights);
}

bool sp_hit_triangle(const sp_geometry *geometry, const sp_triangle *triangle, const sp_framed_ray *ray, sp_hit *hit) {
    sp_wide areas[3];
    if (!is_pierced(geometry, triangle, ray, areas) ||
        is_within(height_of(ray->origin, geometry, triangle), SP_TOUCH)) {
        return false;
    }
    const sp_wide whole = sp_abs_wide(areas[0] + areas[1] + areas[2]);
    const sp_unit first = sp_ratio(sp_abs_wide(areas[0]), whole);
    const sp_unit first_two = sp_ratio(sp_abs_wide(areas[0] + areas[1]), whole);
    hit->weights = (sp_vector){first, first_two - first, SP_ONE - first_two};
    const sp_point point = interpolate(geometry->positions, triangle, hit->weights);
    hit->distance = sp_along(sp_subtract(point, ray->origin), ray->frame.z);
    return hit->distance > 0;
}

/* The wall of a corner rises from the foothold's surface. The side of a box, below the edge of its top, does not. */
static bool rises_from(const sp_foothold *from, const sp_geometry *geometry, const sp_triangle *triangle) {
    bool rises = false;
    for (int i = 0; i < 3; i++) {
        rises |= sp_dot(corner_from(from->position, geometry, triangle, i), from->normal) > 0;
    }
    return rises;
}

static bool reaches_zero(sp_fixed a, sp_fixed b, sp_fixed c) {
    return sp_least(sp_least(a, b), c) <= SP_TOUCH && sp_greatest(sp_greatest(a, b), c) >= -SP_TOUCH;
}

static bool is_beside(sp_point point, const sp_geometry *geometry, const sp_triangle *triangle) {
    const sp_point a = corner_from(point, geometry, triangle, 0);
    const sp_point b = corner_from(point, geometry, triangle, 1);
    const sp_point c = corner_from(point, geometry, triangle, 2);
    return reaches_zero(a.x, b.x, c.x) && reaches_zero(a.y, b.y, c.y) && reaches_zero(a.z, b.z, c.z);
}

/* The ends of the path must lie on opposite sides of the plane, which takes no division. */
bool sp_triangle_blocks(const sp_geometry *geometry, const sp_triangle *triangle, const sp_shadow_ray *shadow) {
    const sp_foothold *from = shadow->from;
    const sp_path *path = shadow->path;
    const sp_wide start = height_of(from->position, geometry, triangle);
    const bool touches = is_within(start, SP_TOUCH);
    const bool starts_above = (touches ? sp_dot(from->to_viewer, triangle->normal) : start) > 0;
    const bool is_far = path->distance == SP_FAR;
    const sp_wide end = is_far ? sp_dot(path->direction, triangle->normal) : height_of(path->end, geometry, triangle);
    if (starts_above == (end > 0) || is_within(end, is_far ? 0 : shadow->clearance) ||
        (touches && !rises_from(from, geometry, triangle))) {
        return false;
    }
    sp_wide areas[3];
    return (touches && is_beside(from->position, geometry, triangle)) ||
           is_pierced(geometry, triangle, &shadow->ray, areas);
}

/* Near an outline the smooth normal can turn away from the viewer; there, as where it is zero, the flat one holds. */
static sp_direction shading_normal(sp_vector blended, const sp_foothold *foothold) {
    const sp_direction either = sp_measure(blended).direction;
    const sp_direction smooth = sp_dot(either, foothold->normal) < 0 ? sp_negate(either) : either;
    return sp_dot(smooth, foothold->to_viewer) > 0 ? smooth : foothold->normal;
}

void sp_describe_triangle(const sp_geometry *geometry, const sp_triangle *triangle, sp_vector weights,
                          sp_surface *surface) {
    const uint32_t *corners = triangle->corners;
    sp_foothold *foothold = &surface->foothold;
    const sp_direction normal = triangle->normal;
    foothold->normal = sp_dot(normal, foothold->to_viewer) < 0 ? sp_negate(normal) : normal;
    /* A point of a plane that is square to an axis has no rounding error across it. */
    const bool is_square = (normal.x != 0) + (normal.y != 0) + (normal.z != 0) == 1;
    foothold->lift = is_square ? 1 : 3;
    foothold->position =
        sp_add(interpolate(geometry->positions, triangle, weights), sp_stretch(foothold->normal, foothold->lift));
    surface->normal = geometry->normals ? shading_normal(interpolate(geometry->normals, triangle, weights), foothold)
                                        : foothold->normal;
    surface->material = triangle->material;
    if (geometry->colors) {
        const sp_rgb a = geometry->colors[corners[0]];
        const sp_rgb b = geometry->colors[corners[1]];
        const sp_rgb c = geometry->colors[corners[2]];
        surface->color =
            (sp_rgb){sp_along((sp_vector){a.r, b.r, c.r}, weights), sp_along((sp_vector){a.g, b.g, c.g}, weights),
                     sp_along((sp_vector){a.b, b.b, c.b}, weights)};
    }
    if (geometry->uvs) {
        const sp_pair a = geometry->uvs[corners[0]];
        const sp_pair b = geometry->uvs[corners[1]];
        const sp_pair c = geometry->uvs[corners[2]];
        surface->uv = (sp_pair){sp_wrap(sp_dot((sp_vector){a.x, b.x, c.x}, weights)),
                                sp_wrap(sp_dot((sp_vector){a.y, b.y, c.y}, weights))};
    }
}
