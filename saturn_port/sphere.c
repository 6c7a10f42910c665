#include "angle.h"
#include "shape.h"
#include "texture.h"

sp_chord sp_find_chord(sp_point to_center, sp_fixed radius, sp_direction direction) {
    const sp_point aside = sp_reject(to_center, direction);
    const sp_wide half_squared = sp_multiply(radius, radius) - sp_dot(aside, aside);
    return (sp_chord){half_squared >= 0, sp_along(to_center, direction), sp_take_root(half_squared).value};
}

/* -1 inside, 1 outside, and 0 within the tolerance of the surface. */
static int side_of(sp_point to_center, sp_fixed radius, sp_fixed tolerance) {
    const sp_wide square = sp_dot(to_center, to_center);
    const sp_fixed inner = radius - tolerance;
    const sp_fixed outer = radius + tolerance;
    return square > sp_multiply(outer, outer) ? 1 : inner > 0 && square < sp_multiply(inner, inner) ? -1 : 0;
}

bool sp_hit_sphere(const sp_sphere *sphere, const sp_framed_ray *ray, sp_hit *hit) {
    const sp_point to_center = sp_subtract(sphere->center, ray->origin);
    const sp_chord chord = sp_find_chord(to_center, sphere->radius, ray->frame.z);
    const int side = side_of(to_center, sphere->radius, SP_TOUCH);
    if (!chord.is_met || (side >= 0 && chord.middle <= 0)) {
        return false;
    }
    hit->distance = side > 0 ? chord.middle - chord.half : chord.middle + chord.half;
    return true;
}

bool sp_sphere_blocks(const sp_sphere *sphere, const sp_shadow_ray *shadow) {
    const sp_path *path = shadow->path;
    const sp_point to_center = sp_subtract(sphere->center, shadow->from->position);
    const int start = side_of(to_center, sphere->radius, SP_TOUCH);
    const int end = path->distance == SP_FAR
                        ? 1
                        : side_of(sp_subtract(sphere->center, path->end), sphere->radius, shadow->clearance);
    if (start == 0 ? sp_dot(to_center, shadow->from->to_viewer) > 0 : start < 0) {
        return end > 0;
    }
    const sp_chord chord = sp_find_chord(to_center, sphere->radius, path->direction);
    return end < 0 || (chord.is_met && chord.middle > 0 && chord.middle < path->distance);
}

/* Longitude and latitude. */
static sp_pair find_uv(const sp_sphere *sphere, sp_direction outward) {
    const sp_direction local = sp_into_frame(&sphere->frame, outward);
    const sp_unit level = sp_take_root(sp_multiply(local.x, local.x) + sp_multiply(local.z, local.z)).value;
    return (sp_pair){sp_wrap(sp_multiply(sphere->repeat.x, SP_HALF + sp_atan2(local.x, local.z))),
                     sp_wrap(sp_multiply(sphere->repeat.y, SP_HALF + 2 * sp_atan2(local.y, level)))};
}

void sp_describe_sphere(const sp_sphere *sphere, sp_point point, sp_surface *surface) {
    sp_foothold *foothold = &surface->foothold;
    const sp_direction outward = sp_measure(sp_subtract(point, sphere->center)).direction;
    const bool is_inside = sp_dot(outward, foothold->to_viewer) < 0;
    foothold->lift = 2;
    surface->normal = foothold->normal = is_inside ? sp_negate(outward) : outward;
    foothold->position =
        sp_add(sphere->center, sp_stretch(outward, sphere->radius + (is_inside ? -foothold->lift : foothold->lift)));
    surface->material = sphere->material;
    if (sphere->repeat.x != 0 || sphere->repeat.y != 0) {
        surface->uv = find_uv(sphere, outward);
    }
}
