/* Polygons and curved surfaces, as shapes. */
#include <float.h>

#include "scene/bounds.h"
#include "scene/polygon.h"
#include "scene/radiance/even_odd.h"
#include "scene/radiance/reading.h"

/* Radiance warns of these and goes on, and exporters write them by the thousand. */
static bool note_flat_surface(lp_radiance_reading *reading) {
    reading->first_flat_line = reading->flat_count++ ? reading->first_flat_line : reading->text.line;
    return true;
}

static bool add_shape(lp_radiance_reading *reading, lp_shape shape) {
    shape.material = reading->modifier->index;
    return lp_count_geometry(reading->loader, lp_shape_bounds(&shape), lp_count_triangles(&shape.mesh)) &&
           lp_make_lamp(reading, &shape) && lp_add_shape(reading->loader, &shape);
}

static bool is_convex(const lp_vec3 corners[], size_t count, lp_vec3 normal) {
    bool is_turning_left = true;
    for (size_t i = 0; i < count; i++) {
        const lp_vec3 turn[3] = {corners[i], corners[(i + 1) % count], corners[(i + 2) % count]};
        is_turning_left &= lp_vec3_dot(lp_polygon_normal(turn, 3), normal) > 0;
    }
    return is_turning_left;
}

static bool cut_into_faces(lp_radiance_reading *reading, lp_mesh *mesh) {
    lp_arena *arena = &reading->loader->scene->arena;
    lp_arena scratch = {0};
    uint32_t(*triangles)[3] = lp_allocate(&scratch, mesh->vertex_count, sizeof *triangles, reading->error);
    uint32_t(*faces)[4] = lp_allocate(arena, mesh->vertex_count, sizeof *faces, reading->error);
    const bool is_simple =
        triangles && faces &&
        lp_triangulate(mesh->exact_positions, mesh->vertex_count, triangles, &mesh->face_count, reading->error);
    for (size_t i = 0; is_simple && i < mesh->face_count; i++) {
        for (int corner = 0; corner < 4; corner++) {
            faces[i][corner] = triangles[i][corner < 3 ? corner : 2];
        }
    }
    mesh->faces = (const uint32_t(*)[4])faces;
    lp_release_arena(&scratch);
    return is_simple || (mesh->vertex_count <= LP_MAX_POLYGON_POINTS && lp_fill_even_odd(arena, mesh, reading->error));
}

static bool read_polygon(lp_radiance_reading *reading) {
    static const uint32_t whole_faces[2][1][4] = {{{0, 1, 2, 2}}, {{0, 1, 2, 3}}};
    const size_t real_count = reading->primitive->real_count;
    if (real_count % 3 != 0) {
        return LP_FAIL(reading->error, "needs x y z for each point, but has %zu real arguments", real_count);
    }
    lp_vec3 *points = LP_NEW(&reading->loader->scene->arena, lp_vec3, real_count / 3, reading->error);
    if (!points) {
        return false;
    }
    size_t count = 0;
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (size_t first = 0; first < real_count; first += 3) {
        points[count] = lp_real_vector(reading, first);
        bounds = lp_bounds_include(bounds, points[count]);
        count += count == 0 || lp_vec3_length(lp_vec3_subtract(points[count], points[count - 1])) > 0;
    }
    count -= lp_vec3_length(lp_vec3_subtract(points[count - 1], points[0])) == 0;
    const lp_vec3 normal = lp_polygon_normal(points, count);
    if (lp_vec3_length(normal) <= 16 * DBL_EPSILON * lp_bounds_reach(bounds) * lp_bounds_diagonal(bounds)) {
        return note_flat_surface(reading);
    }
    lp_mesh mesh = {count, 1, points, .faces = whole_faces[count == 4]};
    if (!(count <= 4 && is_convex(points, count, normal)) && !cut_into_faces(reading, &mesh)) {
        return false;
    }
    /* An outline that goes round twice, or is too thin for its length, encloses nothing. */
    return mesh.face_count == 0
               ? note_flat_surface(reading)
               : add_shape(reading, (lp_shape){LP_SHAPE_MESH, .scene_from_shape = LP_IDENTITY, .mesh = mesh,
                                               .is_inside_out = lp_is_left_handed(reading->loader->scene)});
}

/* As for cones, a negative radius turns the surface inside out. */
static bool read_sphere(lp_radiance_reading *reading, bool is_inside_out) {
    const double radius = fabs(reading->primitive->reals[3]);
    const lp_transform place = {{{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}}, lp_real_vector(reading, 0)};
    return radius < LP_TINY
               ? note_flat_surface(reading)
               : add_shape(reading, (lp_shape){LP_SHAPE_SPHERE, .scene_from_shape = place,
                                               .is_inside_out = is_inside_out != (reading->primitive->reals[3] < 0)});
}

static bool add_cone(lp_radiance_reading *reading, lp_vec3 axis, lp_cone cone, bool is_inside_out) {
    const lp_transform place = {lp_standing_frame(reading->loader->scene, axis), lp_real_vector(reading, 0)};
    return add_shape(
        reading, (lp_shape){LP_SHAPE_CONE, .scene_from_shape = place, .cone = cone, .is_inside_out = is_inside_out});
}

static bool read_ring(lp_radiance_reading *reading) {
    const double *radii = &reading->primitive->reals[6];
    const lp_cone ring = {fmax(radii[0], radii[1]), fmin(radii[0], radii[1]), 0};
    lp_vec3 normal;
    if (ring.top_radius < 0) {
        return LP_FAIL(reading->error, "its radii must not be negative");
    }
    return lp_real_direction(reading, 3, &normal) &&
           (ring.base_radius - ring.top_radius < LP_TINY ? note_flat_surface(reading)
                                                         : add_cone(reading, normal, ring, false));
}

static bool read_cone(lp_radiance_reading *reading, bool is_inside_out) {
    const double base = reading->primitive->reals[6];
    const double top = reading->primitive->reals[reading->primitive->real_count - 1];
    const lp_vec3 axis = lp_vec3_subtract(lp_real_vector(reading, 3), lp_real_vector(reading, 0));
    const lp_cone cone = {fabs(base), fabs(top), lp_vec3_length(axis)};
    if (base * top < 0) {
        return LP_FAIL(reading->error, "one of its radii is negative, and the other is not");
    }
    return cone.height < LP_TINY || fabs(base + top) < LP_TINY
               ? note_flat_surface(reading)
               : add_cone(reading, lp_vec3_normalize(axis), cone, is_inside_out != (base + top < 0));
}

bool lp_read_surface(lp_radiance_reading *reading, int kind) {
    if (!reading->modifier->material) {
        /* A void surface is invisible. */
        return !reading->modifier->patterns ||
               LP_FAIL(reading->error, "its modifier \"%.80s\" is a pattern with no material",
                       reading->primitive->modifier);
    }
    for (size_t i = 0; i < reading->primitive->real_count; i++) {
        if (fabs(reading->primitive->reals[i]) > LP_MAX_COORDINATE) {
            return LP_FAIL(reading->error, "%g is past the limit of %g", reading->primitive->reals[i],
                           LP_MAX_COORDINATE);
        }
    }
    switch (kind) {
    case LP_KIND_POLYGON:
        return read_polygon(reading);
    case LP_KIND_SPHERE:
    case LP_KIND_BUBBLE:
        return read_sphere(reading, kind == LP_KIND_BUBBLE);
    case LP_KIND_RING:
        return read_ring(reading);
    case LP_KIND_SOURCE:
        return lp_add_source(reading);
    default:
        return read_cone(reading, kind == LP_KIND_TUBE || kind == LP_KIND_CUP);
    }
}
