#include "trace/beam.h"

#include "scene/polygon.h"

enum {
    MOST_VISITS = 2048 /* beyond which sampling is about as quick */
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

/* With an allowance for rounding. */
LP_INLINE lp_floats farthest_along(lp_vec3 direction, const lp_box_lanes *boxes) {
    const lp_vec3_lanes along = lp_spread3(lp_narrow(direction));
    const lp_vec3_lanes parts = lp_max3(lp_multiply(along, boxes->low), lp_multiply(along, boxes->high));
    return lp_sum(parts) + 8 * LP_ROUNDING * lp_sum(lp_abs3(parts));
}

static unsigned may_touch(const beam_cast *cast, const lp_box_lanes *world_boxes) {
    const lp_beam *beam = cast->beam;
    const lp_vec3_lanes apex = lp_spread3(lp_narrow(beam->apex));
    const lp_box_lanes boxes = {lp_subtract(world_boxes->low, apex), lp_subtract(world_boxes->high, apex)};
    lp_mask touches = (farthest_along(beam->axis, &boxes) > 0) &
                      (-farthest_along(lp_vec3_scale(beam->axis, -1), &boxes) <= (float)beam->far_depth);
    for (int i = 0; i < cast->side_count; i++) {
        touches &= farthest_along(cast->sides[i], &boxes) >= 0;
    }
    return lp_mask_bits(touches);
}

static void visit(beam_cast *cast, const lp_wide_tree *tree, int32_t node) {
    const lp_box_lanes boxes = node < 0 ? lp_boxes_around(tree->leaves[~node].corners) : tree->branches[node].boxes;
    LP_FOR_EACH_BIT(lane, may_touch(cast, &boxes)) {
        if (cast->beam->piece_count == 0) {
            return;
        }
        const uint32_t shape = node < 0 ? (uint32_t)tree->leaves[~node].shapes[lane].number : 0;
        if (++cast->visits > MOST_VISITS || (node < 0 && shape >= cast->geometry->triangle_count)) {
            cast->has_skipped = true;
        } else if (node < 0) {
            cut_out_triangle(cast, shape);
        } else {
            visit(cast, tree, tree->branches[node].children[lane]);
        }
    }
}

bool lp_cast_beam(const lp_wide_tree *tree, lp_beam *beam) {
    const lp_convex *outline = &beam->pieces[0];
    beam_cast cast = {.geometry = tree->geometry,
                      .beam = beam,
                      .side_count = outline->count,
                      .sliver_area = SLIVER_SHARE * area_across(beam, outline)};
    for (int i = 0; i < outline->count; i++) {
        cast.sides[i] = side_normal(outline, i);
    }
    visit(&cast, tree, 0);
    return !cast.has_skipped || beam->piece_count == 0;
}
