#include "trace/beam.h"

#include "scene/polygon.h"

enum {
    MOST_VISITS = 4096 /* beyond which sampling is about as quick */
};

/* Of the beam's area. Triangles that share an edge leave a sliver of rounding error between them. */
static const double SLIVER_SHARE = 1e-10;

typedef struct beam_cast {
    const lp_geometry *geometry;
    lp_beam *beam;
    int side_count;
    lp_vec3 sides[LP_MOST_CORNERS]; /* inward normals of the uncut beam */
    double sliver_area;
    int visits;
    bool has_skipped; /* an obstacle, so the pieces are too large, and right only if none is left */
} beam_cast;

void lp_clip_convex(const lp_convex *whole, lp_vec3 normal, double offset, lp_convex *part) {
    part->count = 0;
    for (int i = 0; i < whole->count && part->count + 2 <= LP_MOST_CORNERS; i++) {
        const lp_vec3 from = whole->corners[i];
        const lp_vec3 to = whole->corners[i + 1 < whole->count ? i + 1 : 0];
        const double from_height = lp_vec3_dot(normal, from) - offset;
        const double to_height = lp_vec3_dot(normal, to) - offset;
        if (from_height >= 0) {
            part->corners[part->count++] = from;
        }
        if (from_height * to_height < 0) {
            part->corners[part->count++] =
                lp_vec3_add_scaled(from, lp_vec3_subtract(to, from), from_height / (from_height - to_height));
        }
    }
}

static double area_across(const lp_beam *beam, const lp_convex *piece) {
    return piece->count < 3 ? 0 : lp_vec3_dot(beam->axis, lp_polygon_normal(piece->corners, (size_t)piece->count));
}

static lp_vec3 side_normal(const lp_convex *polygon, int side) {
    return lp_vec3_cross(polygon->corners[side], polygon->corners[(side + 1) % polygon->count]);
}

/* Splits off what lies outside each side of the obstacle in turn; what is then left is hidden. Returns how many parts
 * are seen, or -1 if nothing is hidden. */
static int split_piece(const beam_cast *cast, const lp_convex *piece, const lp_vec3 sides[], int side_count,
                       lp_convex seen[]) {
    lp_convex insides[4];
    for (int i = 0; i < side_count; i++) {
        lp_clip_convex(i ? &insides[i - 1] : piece, sides[i], 0, &insides[i]);
        if (insides[i].count < 3 ||
            (i + 1 == side_count && area_across(cast->beam, &insides[i]) <= cast->sliver_area)) {
            return -1;
        }
    }
    int count = 0;
    for (int i = 0; i < side_count; i++) {
        lp_clip_convex(i ? &insides[i - 1] : piece, lp_vec3_scale(sides[i], -1), 0, &seen[count]);
        count += area_across(cast->beam, &seen[count]) > cast->sliver_area;
    }
    return count;
}

static void cut_out_triangle(beam_cast *cast, uint32_t triangle) {
    lp_beam *beam = cast->beam;
    lp_convex whole = {.count = 3};
    lp_triangle_corners(cast->geometry, triangle, whole.corners);
    for (int i = 0; i < 3; i++) {
        whole.corners[i] = lp_vec3_subtract(whole.corners[i], beam->apex);
    }
    const double turn = lp_vec3_dot(lp_triangle_normal(whole.corners), whole.corners[0]);
    lp_convex obstacle;
    lp_clip_convex(&whole, lp_vec3_scale(beam->axis, -1), -beam->far_depth, &obstacle);
    if (turn == 0 || obstacle.count < 3 || obstacle.count > 4) {
        return;
    }
    lp_vec3 sides[4];
    bool is_surely_in_front = true;
    for (int i = 0; i < obstacle.count; i++) {
        sides[i] = lp_vec3_scale(side_normal(&obstacle, i), copysign(1, turn));
        is_surely_in_front &= lp_vec3_dot(beam->axis, obstacle.corners[i]) <= beam->near_depth;
    }
    for (int i = beam->piece_count - 1; i >= 0; i--) {
        lp_convex seen[4];
        const int count = split_piece(cast, &beam->pieces[i], sides, obstacle.count, seen);
        if (count < 0) {
            continue;
        }
        if ((!is_surely_in_front && beam->near_depth < beam->far_depth) ||
            beam->piece_count - 1 + count > LP_MOST_PIECES ||
            beam->pieces[i].count + obstacle.count + 2 > LP_MOST_CORNERS) {
            cast->has_skipped = true;
            continue;
        }
        beam->pieces[i] = beam->pieces[--beam->piece_count];
        for (int part = 0; part < count; part++) {
            beam->pieces[beam->piece_count++] = seen[part];
        }
    }
}

static double farthest_along(lp_vec3 direction, lp_vec3 low, lp_vec3 high) {
    return lp_greater(direction.x * low.x, direction.x * high.x) +
           lp_greater(direction.y * low.y, direction.y * high.y) +
           lp_greater(direction.z * low.z, direction.z * high.z);
}

static bool may_touch(const beam_cast *cast, lp_float3 box_low, lp_float3 box_high) {
    const lp_vec3 low = lp_vec3_subtract(lp_widen(box_low), cast->beam->apex);
    const lp_vec3 high = lp_vec3_subtract(lp_widen(box_high), cast->beam->apex);
    bool touches = farthest_along(cast->beam->axis, low, high) > 0 &&
                   -farthest_along(lp_vec3_scale(cast->beam->axis, -1), low, high) < cast->beam->far_depth;
    for (int i = 0; touches && i < cast->side_count; i++) {
        touches = farthest_along(cast->sides[i], low, high) >= 0;
    }
    return touches;
}

static void visit(beam_cast *cast, const lp_box_node *node) {
    if (++cast->visits > MOST_VISITS || node->kind == LP_CURVED) {
        cast->has_skipped = true;
    } else if (node->kind == LP_TRIANGLE) {
        cut_out_triangle(cast, node->primitive);
    } else {
        for (int i = 0; i < 2; i++) {
            if (cast->beam->piece_count > 0 && may_touch(cast, node->low[i], node->high[i])) {
                visit(cast, node->children[i]);
            }
        }
    }
}

bool lp_cast_beam(const lp_box_tree *tree, lp_beam *beam) {
    const lp_convex *outline = &beam->pieces[0];
    beam_cast cast = {.geometry = tree->geometry,
                      .beam = beam,
                      .side_count = outline->count,
                      .sliver_area = SLIVER_SHARE * area_across(beam, outline)};
    for (int i = 0; i < outline->count; i++) {
        cast.sides[i] = side_normal(outline, i);
    }
    if (tree->root) {
        visit(&cast, tree->root);
    }
    return !cast.has_skipped || beam->piece_count == 0;
}
