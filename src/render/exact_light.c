#include "render/exact_light.h"

enum {
    MOST_LIGHTS = 1024
};

/* The integral of direction x its change along the great circle between two directions. */
static lp_vec3 along_edge(lp_vec3 from, lp_vec3 to) {
    const lp_vec3 pole = lp_vec3_cross(from, lp_vec3_subtract(to, from));
    const double sine = lp_vec3_length(pole);
    return lp_vec3_scale(pole, sine > 0 ? atan2(sine, lp_vec3_dot(from, to)) / sine : 0);
}

/* The same along the rim of a round light, between the places nearest to two points that lie outside it. */
static lp_vec3 along_rim(const lp_outline *outline, lp_vec3 from, lp_vec3 to) {
    const lp_vec3 start = lp_vec3_normalize(lp_vec3_reject(from, outline->axis));
    const lp_vec3 end = lp_vec3_normalize(lp_vec3_reject(to, outline->axis));
    const double turn = atan2(lp_vec3_dot(outline->axis, lp_vec3_cross(start, end)), lp_vec3_dot(start, end));
    const lp_vec3 sideways = lp_vec3_cross(outline->axis, lp_vec3_subtract(end, start));
    const double radius = outline->rim_radius;
    return lp_vec3_scale(lp_vec3_add_scaled(sideways, outline->axis, radius * turn), radius / (1 + radius * radius));
}

/* Where an edge leaves a round light, the boundary follows the rim instead. */
static lp_vec3 along_boundary(const lp_outline *outline, lp_vec3 from, lp_vec3 to) {
    const lp_vec3 step = lp_vec3_subtract(to, from);
    const double length_squared = lp_vec3_dot(step, step);
    if (outline->rim_radius == 0 || length_squared == 0) {
        return along_edge(from, to);
    }
    const lp_vec3 start = lp_vec3_reject(from, outline->axis);
    const double middle = -lp_vec3_dot(start, step) / length_squared;
    const lp_vec3 closest = lp_vec3_add_scaled(start, step, middle);
    const double half_chord =
        sqrt(fmax(outline->rim_radius * outline->rim_radius - lp_vec3_dot(closest, closest), 0) / length_squared);
    const double enters = fmin(fmax(middle - half_chord, 0), 1);
    const double leaves = fmin(fmax(middle + half_chord, 0), 1);
    const lp_vec3 entry = lp_vec3_add_scaled(from, step, enters);
    const lp_vec3 exit = lp_vec3_add_scaled(from, step, leaves);
    lp_vec3 sum = along_edge(entry, exit);
    sum = enters > 0 ? lp_vec3_add(sum, along_rim(outline, from, entry)) : sum;
    return leaves < 1 ? lp_vec3_add(sum, along_rim(outline, exit, to)) : sum;
}

/* In steradians, each weighted by the receiver's cosine. */
static double projected_solid_angle(const lp_outline *outline, const lp_convex *piece, lp_vec3 normal) {
    lp_vec3 sum = {0};
    for (int i = 0; i < piece->count; i++) {
        sum = lp_vec3_add(sum, along_boundary(outline, piece->corners[i], piece->corners[(i + 1) % piece->count]));
    }
    return lp_vec3_dot(normal, sum) / 2;
}

static bool add_light(const lp_emitter *emitter, const lp_wide_tree *tree, lp_float3 point, lp_vec3 normal,
                      lp_exact_light *light) {
    lp_outline outline = {0};
    if (!emitter->model->outline(emitter->state, point, &outline)) {
        return false;
    }
    lp_beam beam;
    beam.apex = lp_widen(point);
    beam.axis = outline.axis;
    const double clearance = emitter->clearance + 8 * LP_ROUNDING * outline.far_depth;
    beam.near_depth = outline.near_depth - clearance;
    beam.far_depth = outline.far_depth - clearance;
    lp_clip_convex(&outline.polygon, normal, 0, &beam.pieces[0]);
    beam.piece_count = beam.pieces[0].count >= 3;
    if (beam.piece_count == 0 || lp_brightest(outline.luminance) == 0) {
        return true;
    }
    const double whole = projected_solid_angle(&outline, &beam.pieces[0], normal);
    if (emitter->shadows && !lp_cast_beam(tree, &beam)) {
        return false;
    }
    double seen = 0;
    for (int i = 0; i < beam.piece_count; i++) {
        seen += projected_solid_angle(&outline, &beam.pieces[i], normal);
    }
    if (seen > 1e-9 * whole && whole > 0) {
        const double shadow_edge = seen < (1 - 1e-9) * whole ? sqrt(whole) : 0; /* rad, roughly */
        light->illuminance = lp_rgb_add(light->illuminance, lp_rgb_scale(outline.luminance, seen));
        light->error += 16 * LP_ROUNDING * (seen + shadow_edge) * lp_luminance(outline.luminance);
    }
    return true;
}

bool lp_has_exact_light(const lp_lighting *lighting) {
    size_t count = 0;
    for (const lp_light_set *set = lighting->sets; set < lighting->sets + LP_LIGHT_KIND_COUNT; set++) {
        for (const lp_emitter *emitter = set->emitters; emitter < set->emitters + set->count; emitter++) {
            if (emitter->model->look && (!emitter->model->outline || ++count > MOST_LIGHTS)) {
                return false;
            }
        }
    }
    return true;
}

bool lp_find_exact_light(const lp_lighting *lighting, const lp_wide_tree *tree, lp_float3 point, lp_float3 normal,
                         lp_exact_light *light) {
    *light = (lp_exact_light){0};
    for (const lp_light_set *set = lighting->sets; set < lighting->sets + LP_LIGHT_KIND_COUNT; set++) {
        for (const lp_emitter *emitter = set->emitters; set->has_size && emitter < set->emitters + set->count;
             emitter++) {
            if (emitter->model->look && !add_light(emitter, tree, point, lp_widen(normal), light)) {
                return false;
            }
        }
    }
    return true;
}
