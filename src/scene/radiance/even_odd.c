/* Sweeps across the outline in strips, within which no edges start, end or cross. */
#include "scene/radiance/even_odd.h"

#include <stdlib.h>

#include "scene/compass.h"
#include "scene/polygon.h"

enum {
    MOST_STEPS_PER_POINT = 2048 /* edges in all strips together */
};

typedef struct edge_in_strip {
    double x;     /* at the strip's bottom */
    double slope; /* of x against y */
    double key;   /* x just above there, which orders edges that meet */
} edge_in_strip;

typedef struct sweep {
    size_t count;
    lp_vec3 *points; /* in the plane's frame */
    edge_in_strip *edges;
    lp_transform scene_from_plane;
    double tolerance;
    size_t face_count;
    lp_vec3 *corners; /* null while faces are only counted */
} sweep;

static int compare_edges(const void *one, const void *other) {
    const double difference = ((const edge_in_strip *)one)->key - ((const edge_in_strip *)other)->key;
    return (difference > 0) - (difference < 0);
}

/* Lists the edges from left to right, and returns the strip's top: infinite past the last. */
static double find_strip(sweep *job, double bottom, size_t *count) {
    const double inside = bottom + job->tolerance;
    double top = INFINITY;
    *count = 0;
    for (size_t i = 0; i < job->count; i++) {
        const lp_vec3 a = job->points[i];
        const lp_vec3 b = job->points[(i + 1) % job->count];
        top = a.y > inside ? fmin(top, a.y) : top;
        if ((a.y > inside) != (b.y > inside)) {
            const double slope = (b.x - a.x) / (b.y - a.y);
            job->edges[(*count)++] = (edge_in_strip){a.x + slope * (bottom - a.y), slope, a.x + slope * (inside - a.y)};
        }
    }
    qsort(job->edges, *count, sizeof *job->edges, compare_edges);
    for (const edge_in_strip *left = job->edges; left + 1 < job->edges + *count; left++) {
        const double closing = left[0].slope - left[1].slope;
        top = closing > 1e-9 ? fmin(top, inside + (left[1].key - left[0].key) / closing) : top;
    }
    return top;
}

static void add_trapezoid(sweep *job, const edge_in_strip sides[2], double bottom, double top) {
    const double rise = top - bottom;
    const lp_vec3 corners[4] = {{sides[0].x, bottom, 0},
                                {sides[1].x, bottom, 0},
                                {sides[1].x + sides[1].slope * rise, top, 0},
                                {sides[0].x + sides[0].slope * rise, top, 0}};
    for (size_t i = 0; job->corners && i < 4; i++) {
        job->corners[4 * job->face_count + i] = lp_transform_point(&job->scene_from_plane, corners[i]);
    }
    job->face_count += corners[1].x - corners[0].x + corners[2].x - corners[3].x > job->tolerance;
}

static bool sweep_across(sweep *job, double bottom, lp_error *error) {
    size_t steps = 0;
    size_t count;
    job->face_count = 0;
    for (double top; isfinite(top = find_strip(job, bottom, &count)); bottom = top) {
        for (size_t i = 0; i + 1 < count; i += 2) {
            add_trapezoid(job, &job->edges[i], bottom, top);
        }
        steps += count + job->count / 16 + 1;
        if (steps > MOST_STEPS_PER_POINT * job->count || job->face_count > 64 * job->count) {
            return LP_FAIL(error, "its edges cross too often; split it into simpler polygons");
        }
    }
    return true;
}

bool lp_fill_even_odd(lp_arena *arena, lp_mesh *mesh, lp_error *error) {
    const lp_vec3 *outline = mesh->exact_positions;
    const lp_vec3 normal = lp_vec3_normalize(lp_polygon_normal(outline, mesh->vertex_count));
    const lp_frame frame = lp_frame_leaning_to(fabs(normal.z) < 0.9 ? (lp_vec3){0, 0, 1} : (lp_vec3){0, 1, 0}, normal);
    sweep job = {mesh->vertex_count, LP_NEW(arena, lp_vec3, mesh->vertex_count, error),
                 LP_NEW(arena, edge_in_strip, mesh->vertex_count, error), .scene_from_plane = {frame, outline[0]}};
    if (!job.points || !job.edges) {
        return false;
    }
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (size_t i = 0; i < job.count; i++) {
        job.points[i] = lp_frame_project(&frame, lp_vec3_subtract(outline[i], outline[0]));
        bounds = lp_bounds_include(bounds, job.points[i]);
    }
    job.scene_from_plane.translation = lp_vec3_add_scaled(outline[0], normal, lp_bounds_center(bounds).z);
    job.tolerance = 1e-9 * lp_bounds_diagonal(bounds);
    if (!sweep_across(&job, bounds.low.y, error)) {
        return false;
    }
    job.corners = LP_NEW(arena, lp_vec3, 4 * (job.face_count + 1), error);
    uint32_t(*faces)[4] = lp_allocate(arena, job.face_count, sizeof *faces, error);
    for (uint32_t i = 0; faces && i < 4 * job.face_count; i++) {
        faces[i / 4][i % 4] = i;
    }
    *mesh = (lp_mesh){4 * job.face_count, job.face_count, job.corners, .faces = (const uint32_t(*)[4])faces};
    return job.corners && faces && sweep_across(&job, bounds.low.y, error);
}
