/* Ear clipping (Meisters), on corners sorted by x so that each search looks at one strip of the polygon. */
#include "scene/polygon.h"

#include <float.h>
#include <stdlib.h>

typedef struct corner {
    double x, y;
    uint32_t index; /* of its point */
    struct corner *previous, *next;
    bool removed;
    bool tried; /* it was no ear, and its neighbours have not changed since */
} corner;

/* What is left of the polygon, flattened so that it runs anticlockwise. */
typedef struct outline {
    corner *first, *end; /* sorted by x */
    corner *current;
    size_t remaining;
    double tolerance; /* the distance that rounding may have moved a point */
} outline;

lp_vec3 lp_polygon_normal(const lp_vec3 points[], size_t count) {
    lp_vec3 normal = {0};
    for (size_t i = 2; i < count; i++) {
        normal = lp_vec3_add(
            normal, lp_vec3_cross(lp_vec3_subtract(points[i - 1], points[0]), lp_vec3_subtract(points[i], points[0])));
    }
    return normal;
}

int lp_quad_diagonal(const lp_vec3 corners[4]) {
    /* A diagonal is inside when the triangles on its two sides face the same way. */
    lp_vec3 turns[4];
    for (int i = 0; i < 4; i++) {
        turns[i] = lp_polygon_normal((lp_vec3[]){corners[(i + 3) % 4], corners[i], corners[(i + 1) % 4]}, 3);
    }
    const double agreement = lp_vec3_dot(turns[1], turns[3]);
    return agreement <= 0 && lp_vec3_dot(turns[0], turns[2]) > agreement;
}

static double twice_area(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double distance(const corner *a, const corner *b) {
    return fabs(a->x - b->x) + fabs(a->y - b->y);
}

/* 1 if c is left of the line from a to b, -1 if it is right, and 0 if rounding could explain either. */
static int side(const outline *shape, const corner *a, const corner *b, const corner *c) {
    const double area = twice_area(a, b, c);
    const double doubt = shape->tolerance * (distance(a, b) + distance(a, c));
    return (area > doubt) - (area < -doubt);
}

static bool coincide(const outline *shape, const corner *a, const corner *b) {
    return distance(a, b) <= shape->tolerance;
}

/* Positive if the outline goes on ahead at this corner, negative if it turns back. */
static double headway(const corner *at) {
    return (at->x - at->previous->x) * (at->next->x - at->x) + (at->y - at->previous->y) * (at->next->y - at->y);
}

/* The axis along which the polygon looks largest. Unlike the normal, this survives halves that cancel. */
static int choose_view_axis(const lp_vec3 points[], size_t count) {
    lp_vec3 areas = {0};
    for (size_t i = 2; i < count; i++) {
        const lp_vec3 part = lp_polygon_normal((lp_vec3[]){points[0], points[i - 1], points[i]}, 3);
        areas = lp_vec3_add(areas, (lp_vec3){fabs(part.x), fabs(part.y), fabs(part.z)});
    }
    return areas.x > areas.y && areas.x > areas.z ? 0 : areas.y > areas.z ? 1 : 2;
}

static int compare_corners(const void *one, const void *other) {
    const corner *a = one;
    const corner *b = other;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->index > b->index) - (a->index < b->index);
}

static bool flatten(lp_arena *arena, const lp_vec3 points[], size_t count, outline *shape, lp_error *error) {
    corner *corners = LP_NEW(arena, corner, count, error);
    size_t *ranks = LP_NEW(arena, size_t, count, error);
    if (!corners || !ranks) {
        return false;
    }
    const int axis = choose_view_axis(points, count);
    const double mirror = lp_vec3_at(lp_polygon_normal(points, count), axis) < 0 ? -1 : 1;
    double largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = (corner){.x = lp_vec3_at(points[i], (axis + 1) % 3),
                              .y = mirror * lp_vec3_at(points[i], (axis + 2) % 3),
                              .index = i};
        largest = lp_greater(largest, lp_greater(fabs(corners[i].x), fabs(corners[i].y)));
    }
    qsort(corners, count, sizeof *corners, compare_corners);
    for (size_t i = 0; i < count; i++) {
        ranks[corners[i].index] = i;
    }
    for (size_t i = 0; i < count; i++) {
        corners[i].next = &corners[ranks[(corners[i].index + 1) % count]];
        corners[i].next->previous = &corners[i];
    }
    *shape = (outline){corners, corners + count, &corners[ranks[1]], count, 8 * DBL_EPSILON * largest};
    return true;
}

static void remove_corner(outline *shape, corner *at) {
    at->removed = true;
    at->previous->next = at->next;
    at->next->previous = at->previous;
    at->previous->tried = at->next->tried = false;
    shape->remaining--;
    if (shape->current == at) {
        shape->current = at->next;
    }
}

/* Removes repeated points and tips of no width, at a corner and wherever that lays more bare. A point along a straight
 * edge stays: a neighbouring face may meet it, and would otherwise leave a crack. */
static void remove_spikes(outline *shape, corner *at) {
    for (int sound = 0; sound < 2 && shape->remaining >= 3 && !at->removed;) {
        if (coincide(shape, at, at->next) || (side(shape, at, at->next, at->previous) == 0 && headway(at) <= 0)) {
            remove_corner(shape, at);
            at = at->previous;
            sound = 0;
        } else {
            at = at->next;
            sound++;
        }
    }
}

static bool segments_cross(const outline *shape, const corner *a, const corner *b, const corner *c, const corner *d) {
    return side(shape, a, b, c) * side(shape, a, b, d) < 0 && side(shape, c, d, a) * side(shape, c, d, b) < 0;
}

/* Tests the edge that leaves `from` against those whose left ends lie within its reach along x. */
static bool check_edge(const outline *shape, const corner *from, lp_error *error) {
    const corner *left = from < from->next ? from : from->next;
    const corner *right = from < from->next ? from->next : from;
    for (const corner *other = left + 1; other < right; other++) {
        const corner *starts[] = {other, other->previous};
        for (int i = 0; i < 2 && !other->removed; i++) {
            const corner *far_end = i ? other->previous : other->next;
            if (far_end > other && segments_cross(shape, left, right, other, far_end)) {
                return LP_FAIL(error,
                               "its edges cross: the one from point %u and the one from point %u, counting from 0",
                               from->index, starts[i]->index);
            }
        }
    }
    return true;
}

static bool fail_crossing(lp_error *error) {
    return LP_FAIL(error, "its edges cross at one of its points; a hole must run the opposite way to the outline");
}

static bool check_outline(const outline *shape, lp_error *error) {
    double turning = 0;
    for (const corner *at = shape->first; at < shape->end; at++) {
        if (!at->removed) {
            if (!check_edge(shape, at, error)) {
                return false;
            }
            turning += atan2(twice_area(at->previous, at, at->next), headway(at));
        }
    }
    /* Edges that cross exactly at a point escape the first test, but then the outline does not turn just once. */
    return fabs(turning - 2 * LP_PI) < LP_PI || fail_crossing(error);
}

static bool encloses(const outline *shape, const corner *point) {
    int winding = 0;
    for (const corner *at = shape->first; at < shape->end; at++) {
        if (!at->removed && (at->y <= point->y) != (at->next->y <= point->y)) {
            const bool rises = at->y <= point->y;
            winding += (twice_area(at, at->next, point) > 0) == rises ? (rises ? 1 : -1) : 0;
        }
    }
    return winding > 0;
}

/* Whether another visit of the outline to the tip's place spoils the ear: by an edge that runs into it, or by doubling
 * both its sides, which may leave it outside. */
static bool twin_blocks(const outline *shape, const corner *tip, const corner *twin) {
    const corner *ends[] = {twin->previous, twin->next};
    int doubled_sides = 0;
    for (int i = 0; i < 2; i++) {
        const int before = side(shape, tip->previous, tip, ends[i]);
        const int after = side(shape, tip, tip->next, ends[i]);
        if (before > 0 && after > 0) {
            return true;
        }
        doubled_sides += before + after == 1;
    }
    const corner center = {.x = (tip->previous->x + tip->x + tip->next->x) / 3,
                           .y = (tip->previous->y + tip->y + tip->next->y) / 3};
    return doubled_sides == 2 && !encloses(shape, &center);
}

static bool blocks(const outline *shape, const corner *tip, const corner *other) {
    const corner *a = tip->previous;
    const corner *c = tip->next;
    if (other == tip || side(shape, c, a, other) < 0 || side(shape, a, tip, other) < 0 ||
        side(shape, tip, c, other) < 0 || coincide(shape, other, a) || coincide(shape, other, c)) {
        return false;
    }
    return !coincide(shape, other, tip) || twin_blocks(shape, tip, other);
}

static bool is_ear(const outline *shape, const corner *tip) {
    const corner *a = tip->previous;
    const corner *c = tip->next;
    if (side(shape, tip, c, a) <= 0) {
        return false;
    }
    const double left = lp_lesser(tip->x, lp_lesser(a->x, c->x)) - shape->tolerance;
    const double right = lp_greater(tip->x, lp_greater(a->x, c->x)) + shape->tolerance;
    const double bottom = lp_lesser(tip->y, lp_lesser(a->y, c->y)) - shape->tolerance;
    const double top = lp_greater(tip->y, lp_greater(a->y, c->y)) + shape->tolerance;
    const corner *other = tip;
    while (other > shape->first && other[-1].x >= left) {
        other--;
    }
    for (; other < shape->end && other->x <= right; other++) {
        if (!other->removed && other->y >= bottom && other->y <= top && blocks(shape, tip, other)) {
            return false;
        }
    }
    return true;
}

static corner *find_ear(const outline *shape, bool try_again) {
    corner *at = shape->current;
    for (size_t i = 0; i < shape->remaining; i++, at = at->next) {
        if ((try_again || !at->tried) && is_ear(shape, at)) {
            return at;
        }
        at->tried = true;
    }
    return NULL;
}

/* The corner whose removal changes the shape least. */
static corner *find_smallest_corner(const outline *shape) {
    corner *smallest = shape->current;
    for (corner *at = smallest->next; at != shape->current; at = at->next) {
        if (fabs(twice_area(at->previous, at, at->next)) <
            fabs(twice_area(smallest->previous, smallest, smallest->next))) {
            smallest = at;
        }
    }
    return smallest;
}

static bool clip_ears(outline *shape, bool lenient, uint32_t triangles[][3], size_t *triangle_count, lp_error *error) {
    for (corner *at = shape->first; at < shape->end; at++) {
        remove_spikes(shape, at);
    }
    if (!lenient && shape->remaining >= 3 && !check_outline(shape, error)) {
        return false;
    }
    while (shape->remaining >= 3) {
        corner *tip = find_ear(shape, false);
        if (!tip) {
            tip = lenient ? find_smallest_corner(shape) : find_ear(shape, true);
        }
        if (!tip) {
            return fail_crossing(error);
        }
        uint32_t *triangle = triangles[(*triangle_count)++];
        triangle[0] = tip->previous->index;
        triangle[1] = tip->index;
        triangle[2] = tip->next->index;
        shape->current = tip->next->next; /* skipping one avoids a fan of slivers */
        remove_corner(shape, tip);
        remove_spikes(shape, tip->previous);
        remove_spikes(shape, tip->next);
    }
    return true;
}

static bool triangulate(const lp_vec3 points[], size_t count, bool lenient, uint32_t triangles[][3],
                        size_t *triangle_count, lp_error *error) {
    *triangle_count = 0;
    if (count < 3 || count > LP_MAX_POLYGON_POINTS) {
        return LP_FAIL(error, "a polygon needs from 3 to %d points, not %zu", LP_MAX_POLYGON_POINTS, count);
    }
    lp_arena arena = {0};
    outline shape;
    const bool done =
        flatten(&arena, points, count, &shape, error) && clip_ears(&shape, lenient, triangles, triangle_count, error);
    lp_release_arena(&arena);
    return done;
}

bool lp_triangulate(const lp_vec3 points[], size_t count, uint32_t triangles[][3], size_t *triangle_count,
                    lp_error *error) {
    return triangulate(points, count, false, triangles, triangle_count, error);
}

bool lp_triangulate_leniently(const lp_vec3 points[], size_t count, uint32_t triangles[][3], size_t *triangle_count,
                              lp_error *error) {
    return triangulate(points, count, true, triangles, triangle_count, error);
}
