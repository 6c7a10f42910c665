#include "render/glints.h"

enum {
    MOST_MIRRORS = 8
};

static const float AIMED_SHARE = 0.125F;
static const double WIDEST_GLINT = 0.15; /* rad; a wider one is found often enough by chance */

typedef struct mirror {
    lp_vec3 normal, point;
    double area;
    float lobe_angle; /* rad */
} mirror;

static bool is_polished(const lp_reflector *material) {
    return material->lobe_angle > 0 && material->lobe_angle < WIDEST_GLINT;
}

/* Adds the triangle to the mirror in its plane, or else lets it displace a smaller one. */
static void add_to_mirrors(mirror mirrors[], const lp_vec3 corners[3], float lobe_angle) {
    const lp_vec3 normal = lp_triangle_normal(corners);
    const mirror piece = {lp_vec3_normalize(normal),
                          lp_vec3_scale(lp_vec3_add(corners[0], lp_vec3_add(corners[1], corners[2])), 1 / 3.0),
                          lp_vec3_length(normal) / 2, lobe_angle};
    mirror *smallest = mirrors;
    for (mirror *known = mirrors; known < mirrors + MOST_MIRRORS; known++) {
        const lp_vec3 offset = lp_vec3_subtract(piece.point, known->point);
        if (known->lobe_angle == lobe_angle && fabs(lp_vec3_dot(known->normal, piece.normal)) > 1 - 1e-8 &&
            fabs(lp_vec3_dot(known->normal, offset)) <= 1e-4 * lp_vec3_length(offset)) {
            known->area += piece.area;
            known->point = lp_vec3_add_scaled(known->point, offset, piece.area / known->area);
            return;
        }
        smallest = known->area < smallest->area ? known : smallest;
    }
    *smallest = piece.area > smallest->area ? piece : *smallest;
}

/* Keeps the glints that carry most light. Parallel mirrors show the sun in one place. */
static void add_glint(lp_glints *found, lp_glint glint) {
    lp_glint *weakest = found->glints;
    for (lp_glint *known = found->glints; known < found->glints + LP_MOST_GLINTS; known++) {
        const double gap = lp_vec3_length(lp_vec3_subtract(lp_widen(known->image), lp_widen(glint.image)));
        if (known->lobe_angle == glint.lobe_angle && gap <= 1e-5 * lp_vec3_length(lp_widen(glint.image))) {
            known->chance += glint.chance;
            return;
        }
        weakest = known->chance < weakest->chance ? known : weakest;
    }
    if (glint.chance > weakest->chance) {
        found->count += weakest->chance == 0;
        *weakest = glint;
    }
}

/* As the underside of a floor slab is by its top. */
static bool is_screened(const mirror mirrors[], const mirror *plane, lp_vec3 light) {
    for (const mirror *other = mirrors; other < mirrors + MOST_MIRRORS; other++) {
        const lp_vec3 gap = lp_vec3_subtract(plane->point, other->point);
        const bool is_between =
            lp_vec3_dot(other->normal, gap) * lp_vec3_dot(other->normal, lp_vec3_subtract(light, other->point)) < 0;
        if (is_between && other->area > 0.9 * plane->area && lp_vec3_dot(gap, gap) < 0.1 * plane->area) {
            return true;
        }
    }
    return false;
}

static void reflect_light(lp_glints *found, const mirror *plane, const lp_emitter_extent *light, float scale) {
    const lp_vec3 center = lp_vec3_scale(lp_widen(light->center), scale);
    const lp_vec3 offset = lp_vec3_subtract(center, plane->point);
    const double height = lp_vec3_dot(plane->normal, offset);
    const double distance = sqrt(lp_vec3_dot(offset, offset) + plane->area / LP_PI);
    const double flux = light->intensity * plane->area * fabs(height) / distance * pow(scale / distance, 2);
    if (light->radius * scale < WIDEST_GLINT * distance && flux > 0) {
        /* By the root, since a light that is bright on paper may be shut out. */
        add_glint(found, (lp_glint){lp_narrow(lp_vec3_add_scaled(center, plane->normal, -2 * height)),
                                    light->radius * scale, plane->lobe_angle, (float)sqrt(flux)});
    }
}

lp_glints lp_find_glints(const lp_geometry *geometry, const lp_reflector materials[], const lp_lighting *lighting) {
    mirror mirrors[MOST_MIRRORS] = {0};
    double sharpest_lobe = INFINITY;
    for (size_t i = 0; i < geometry->triangle_count + geometry->curved_count; i++) {
        const bool is_triangle = i < geometry->triangle_count;
        const lp_reflector *material =
            &materials[is_triangle ? geometry->triangles[i].material
                                   : geometry->curved_shapes[i - geometry->triangle_count].material];
        sharpest_lobe = is_polished(material) ? fmin(sharpest_lobe, material->lobe_angle) : sharpest_lobe;
        if (is_polished(material) && is_triangle) {
            lp_vec3 corners[3];
            lp_triangle_corners(geometry, i, corners);
            add_to_mirrors(mirrors, corners, material->lobe_angle);
        }
    }
    lp_glints found = {0};
    double smallest_light = INFINITY; /* rad */
    for (const lp_light_set *set = lighting->sets; set < lighting->sets + LP_TWO_SIDED_LIGHTS; set++) {
        const bool is_distant = set->kind == LP_DISTANT_LIGHTS;
        for (const lp_emitter *light = set->emitters; light < set->emitters + set->count; light++) {
            const double farthest = is_distant ? 1 : lp_bounds_diagonal(geometry->bounds);
            smallest_light = fmin(smallest_light, light->extent.radius / farthest);
            for (const mirror *plane = mirrors; plane < mirrors + MOST_MIRRORS && plane->area > 0; plane++) {
                const float scale = is_distant ? LP_FAR_AWAY : 1;
                if (!is_screened(mirrors, plane, lp_vec3_scale(lp_widen(light->extent.center), scale))) {
                    reflect_light(&found, plane, &light->extent, scale);
                }
            }
        }
    }
    float total = 0;
    for (int i = 0; i < found.count; i++) {
        total += found.glints[i].chance;
    }
    for (int i = 0; i < found.count; i++) {
        found.glints[i].chance *= AIMED_SHARE / total;
    }
    const double chance = sharpest_lobe * sharpest_lobe + smallest_light * smallest_light;
    found.rarest_chance = isfinite(chance) ? chance : 0;
    found.rarest_plain_chance = isfinite(chance) ? sharpest_lobe * sharpest_lobe : 0;
    return found;
}

/* A glint as one receiver sees it. Directions at a versine v from its axis have a density like 1 / (v + width)^2,
 * which has the long tail of a GGX lobe. */
typedef struct glint_view {
    lp_vec3_lanes axis;
    lp_floats width;
    lp_floats chance;
} glint_view;

LP_INLINE glint_view view_glint(const lp_glint *glint, const lp_receiver_lanes *receiver) {
    const lp_vec3_lanes offset = lp_subtract(lp_spread3(glint->image), receiver->position);
    const lp_floats inverse_distance = 1 / lp_length(offset);
    const lp_floats size = glint->radius * inverse_distance;
    return (glint_view){lp_scale(offset, inverse_distance),
                        0.5F * (size * size + glint->lobe_angle * glint->lobe_angle),
                        lp_keep(lp_dot(offset, receiver->normal) > 0, lp_spread(glint->chance))};
}

lp_mask lp_aim_at_glints(const lp_glints *glints, const lp_receiver_lanes *receiver, lp_vec2_lanes *random,
                         lp_vec3_lanes *direction) {
    glint_view views[LP_MOST_GLINTS];
    lp_floats chances[1 + LP_MOST_GLINTS] = {lp_spread(1)};
    for (int i = 0; i < glints->count; i++) {
        views[i] = view_glint(&glints->glints[i], receiver);
        chances[1 + i] = views[i].chance;
        chances[0] -= views[i].chance;
    }
    const lp_ints chosen = lp_choose(chances, 1 + glints->count, &random->x).index;
    lp_vec3_lanes axis = receiver->normal;
    lp_floats width = lp_spread(1);
    for (int i = 0; i < glints->count; i++) {
        axis = lp_select3(chosen == 1 + i, views[i].axis, axis);
        width = lp_select(chosen == 1 + i, views[i].width, width);
    }
    const lp_floats versine = 2 * random->x * width / (width + 2 * (1 - random->x));
    *direction = lp_from_frame(lp_frame_around(axis), lp_sample_ring(versine, random->y));
    return chosen > 0;
}

lp_floats lp_density_with_glints(const lp_glints *glints, const lp_receiver_lanes *receiver,
                                 const lp_vec3_lanes *direction, lp_floats unaimed_density) {
    lp_floats density = unaimed_density;
    for (int i = 0; i < glints->count; i++) {
        const glint_view view = view_glint(&glints->glints[i], receiver);
        const lp_floats spread = lp_versine_between(*direction, view.axis) + view.width;
        const lp_floats aimed_density = view.width * (2 + view.width) / (4 * LP_PI_F * spread * spread);
        density += lp_keep(view.chance > 0, view.chance * (aimed_density - unaimed_density));
    }
    return density;
}
