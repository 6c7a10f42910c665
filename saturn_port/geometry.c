/* Walks the tree of boxes. Rounding only ever makes a box larger, so no shape is missed. */
#include "shape.h"

enum {
    PACE_BITS = 14, /* of the distance that a ray goes for each step along an axis */
    PADDING = 2 * SP_TOUCH,
    /* Along an axis whose pace does not fit, a ray drifts less than this in crossing the whole world. */
    DRIFT = 1 << PACE_BITS
};

/* One axis of a ray. It enters boxes a little early and leaves them a little late. */
typedef struct slab {
    int near_side;
    sp_fixed entry_origin, exit_origin;
    int32_t entry_pace, exit_pace;
} slab;

typedef struct tree_walk {
    const sp_branch *branches;
    slab slabs[3];
    int waiting_count;
    int32_t waiting[SP_MOST_DEPTH];
} tree_walk;

static slab prepare_slab(sp_fixed origin, sp_unit direction) {
    const int32_t sign = direction < 0 ? -1 : 1;
    const bool is_parallel = sp_abs(direction) <= 1 << (PACE_BITS - 1);
    const int32_t pace = is_parallel ? INT32_MAX - 1 : sp_divide(sp_widen(1 << PACE_BITS), sp_abs(direction));
    return (slab){.near_side = direction < 0,
                  .entry_origin = origin + sign * PADDING,
                  .exit_origin = origin - sign * (is_parallel ? PADDING + DRIFT : PADDING),
                  .entry_pace = sign * pace,
                  .exit_pace = sign * (pace + 1)};
}

static void start_walk(tree_walk *walk, const sp_geometry *geometry, sp_point origin, sp_direction direction) {
    walk->branches = geometry->branches;
    walk->slabs[0] = prepare_slab(origin.x, direction.x);
    walk->slabs[1] = prepare_slab(origin.y, direction.y);
    walk->slabs[2] = prepare_slab(origin.z, direction.z);
    walk->waiting[0] = geometry->root;
    walk->waiting_count = geometry->triangle_count + geometry->sphere_count > 0;
}

static inline bool enters(const slab slabs[3], const sp_box *box, sp_wide reach, sp_wide *entry) {
    sp_wide last_entry = 0;
    sp_wide first_exit = reach;
    for (int axis = 0; axis < 3; axis++) {
        const slab *ray = &slabs[axis];
        const sp_fixed *sides = box->sides[axis];
        last_entry = sp_greatest(last_entry, sp_multiply(sides[ray->near_side] - ray->entry_origin, ray->entry_pace));
        first_exit = sp_least(first_exit, sp_multiply(sides[1 - ray->near_side] - ray->exit_origin, ray->exit_pace));
    }
    *entry = last_entry;
    return last_entry <= first_exit;
}

/* The next shape whose box the ray enters within `distance`, nearer boxes first; SP_NO_SHAPE at the end. */
static int32_t next_shape(tree_walk *walk, sp_fixed distance) {
    const sp_wide reach = sp_multiply(distance, 1 << PACE_BITS);
    while (walk->waiting_count > 0) {
        int32_t child = walk->waiting[--walk->waiting_count];
        while (child >= 0) {
            const sp_branch *branch = &walk->branches[child];
            sp_wide entries[2];
            const bool enters_first = enters(walk->slabs, &branch->boxes[0], reach, &entries[0]);
            const bool enters_second = enters(walk->slabs, &branch->boxes[1], reach, &entries[1]);
            if (enters_first && enters_second) {
                const int nearer = entries[1] < entries[0];
                walk->waiting[walk->waiting_count++] = branch->children[1 - nearer];
                child = branch->children[nearer];
            } else if (enters_first) {
                child = branch->children[0];
            } else if (enters_second) {
                child = branch->children[1];
            } else {
                break;
            }
        }
        if (child < 0) {
            return -1 - child;
        }
    }
    return SP_NO_SHAPE;
}

/* Null for a triangle. */
static const sp_sphere *as_sphere(const sp_geometry *geometry, int32_t shape) {
    return shape < geometry->triangle_count ? NULL : &geometry->spheres[shape - geometry->triangle_count];
}

sp_hit sp_find_hit(const sp_geometry *geometry, const sp_ray *ray) {
    const sp_framed_ray framed = {ray->origin, sp_frame_around(ray->direction)};
    tree_walk walk;
    start_walk(&walk, geometry, ray->origin, ray->direction);
    sp_hit nearest = {.shape = SP_NO_SHAPE, .distance = SP_FAR};
    sp_hit hit = nearest;
    while ((hit.shape = next_shape(&walk, nearest.distance)) != SP_NO_SHAPE) {
        const sp_sphere *sphere = as_sphere(geometry, hit.shape);
        const bool is_hit = sphere ? sp_hit_sphere(sphere, &framed, &hit)
                                   : sp_hit_triangle(geometry, &geometry->triangles[hit.shape], &framed, &hit);
        if (is_hit &&
            (hit.distance < nearest.distance || (hit.distance == nearest.distance && hit.shape < nearest.shape))) {
            nearest = hit;
        }
    }
    return nearest;
}

void sp_describe_hit(const sp_geometry *geometry, const sp_ray *ray, const sp_hit *hit, sp_surface *surface) {
    surface->foothold.to_viewer = sp_negate(ray->direction);
    surface->uv = (sp_pair){0, 0};
    surface->color = SP_WHITE;
    const sp_sphere *sphere = as_sphere(geometry, hit->shape);
    if (sphere) {
        sp_describe_sphere(sphere, sp_add(ray->origin, sp_stretch(ray->direction, hit->distance)), surface);
    } else {
        sp_describe_triangle(geometry, &geometry->triangles[hit->shape], hit->weights, surface);
    }
}

bool sp_is_blocked(const sp_geometry *geometry, const sp_foothold *from, const sp_path *path, sp_fixed clearance) {
    /* A smooth normal can ask for light from behind the surface itself. Light along it is not behind it. */
    if (sp_along(from->normal, path->direction) < -SP_TOUCH) {
        return true;
    }
    const sp_shadow_ray shadow = {from, path, clearance, {from->position, sp_frame_around(path->direction)}};
    tree_walk walk;
    start_walk(&walk, geometry, from->position, path->direction);
    for (int32_t shape; (shape = next_shape(&walk, path->distance)) != SP_NO_SHAPE;) {
        const sp_sphere *sphere = as_sphere(geometry, shape);
        if (sphere ? sp_sphere_blocks(sphere, &shadow)
                   : sp_triangle_blocks(geometry, &geometry->triangles[shape], &shadow)) {
            return true;
        }
    }
    return false;
}
