/* Most triangles are small and wholly in front of the apex. They are sorted out in lanes, and only the edges of their
 * silhouette reach the sweep. The others are clipped to the beam one by one. All that is swept is in double precision.
 */
#include "trace/beam.h"

#include "trace/search.h"

enum {
    MOST_CLIPPED = 1 << 14
};

static const float LEAST_COSINE = 1e-3F; /* from the axis, of a corner that is flattened without clipping */

typedef struct beam_cast {
    const lp_wide_tree *tree;
    const lp_beam *beam;
    lp_beam_space *space;
    lp_vec3 sides[LP_MOST_CORNERS]; /* inward unit normals of the outline */
    lp_vec3 fence[4];               /* those of a rectangle that keeps clear of it */
    double fenced_area;
    int clipped_count;
    bool is_hidden, is_too_much; /* either ends the walk */
    bool has_skipped;            /* an obstacle, so the gaps are too large, and right only if none is left */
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

/* Whether all of the outline is beyond one edge. Most large triangles are dismissed so, which is quicker than clipping.
 */
static bool passes_by(const lp_convex *outline, const lp_vec3 corners[3], double turn) {
    for (int edge = 0; edge < 3; edge++) {
        const lp_vec3 inward = lp_vec3_cross(corners[edge], corners[(edge + 1) % 3]);
        bool is_beyond = true;
        for (int i = 0; i < outline->count; i++) {
            is_beyond &= turn * lp_vec3_dot(inward, outline->corners[i]) <= 0;
        }
        if (is_beyond) {
            return true;
        }
    }
    return false;
}

static void add_clipped_triangle(beam_cast *cast, lp_place place) {
    const lp_beam *beam = cast->beam;
    cast->is_too_much |= ++cast->clipped_count > MOST_CLIPPED;
    lp_convex stages[2];
    lp_convex *polygon = &stages[1];
    stages[0].count = 3;
    for (int i = 0; i < 3; i++) {
        stages[0].corners[i] = lp_vec3_subtract(lp_widen(lp_get_lane(&place.leaf->corners[i], place.lane)), beam->apex);
    }
    const double turn = lp_vec3_dot(lp_triangle_normal(stages[0].corners), stages[0].corners[0]);
    if (passes_by(&beam->outline, stages[0].corners, turn)) {
        return;
    }
    lp_clip_convex(&stages[0], lp_vec3_scale(beam->frame.z, -1), -beam->far_depth, polygon);
    for (int i = 0; i < 4; i++) {
        lp_clip_convex(&stages[(i + 1) % 2], cast->fence[i], 0, &stages[i % 2]);
    }
    if (polygon->count < 3) {
        return;
    }
    lp_flat_point corners[LP_MOST_CORNERS];
    for (int i = 0; i < polygon->count; i++) {
        const double depth = lp_vec3_dot(beam->frame.z, polygon->corners[i]);
        if (depth <= 0 || (depth > beam->near_depth && beam->near_depth < beam->far_depth)) {
            cast->has_skipped = true;
            return;
        }
        corners[turn > 0 ? i : polygon->count - 1 - i] = lp_flatten(beam, polygon->corners[i]);
    }
    double area = 0;
    for (int i = 0; i < polygon->count; i++) {
        const lp_flat_point next = corners[(i + 1) % polygon->count];
        area += (corners[i].x + next.x - 2 * corners[0].x) * (next.y - corners[i].y) / 2;
        lp_add_side(&cast->space->sweep, corners[i], next);
    }
    cast->is_hidden |= area > (1 - 1e-6) * cast->fenced_area;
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
    lp_mask touches = (farthest_along(beam->frame.z, &boxes) > 0) &
                      (-farthest_along(lp_vec3_scale(beam->frame.z, -1), &boxes) <= (float)beam->far_depth);
    for (int i = 0; i < beam->outline.count; i++) {
        touches &= farthest_along(cast->sides[i], &boxes) >= 0;
    }
    return lp_mask_bits(touches);
}

/* The least and the greatest of three corners along a unit vector, widened by `slack`. */
LP_INLINE lp_vec2_lanes span_along(lp_vec3 direction, const lp_vec3_lanes corners[3], lp_floats slack) {
    const lp_vec3_lanes along = lp_spread3(lp_narrow(direction));
    const lp_vec3_lanes heights = {lp_dot(along, corners[0]), lp_dot(along, corners[1]), lp_dot(along, corners[2])};
    return (lp_vec2_lanes){lp_least(heights) - slack, lp_largest(heights) + slack};
}

static void visit_leaf(beam_cast *cast, int32_t number) {
    const lp_beam *beam = cast->beam;
    const lp_leaf *leaf = &cast->tree->leaves[number];
    const unsigned triangles = lp_at_most(leaf->corners[2].x, lp_spread(INFINITY));
    const unsigned curved = lp_at_most(leaf->corners[0].x, lp_spread(INFINITY)) & ~triangles;
    if (curved) {
        const lp_box_lanes boxes = lp_boxes_around(leaf->corners);
        cast->has_skipped |= (curved & may_touch(cast, &boxes)) != 0;
    }
    const lp_vec3_lanes apex = lp_spread3(lp_narrow(beam->apex));
    const lp_vec3_lanes corners[3] = {lp_subtract(leaf->corners[0], apex), lp_subtract(leaf->corners[1], apex),
                                      lp_subtract(leaf->corners[2], apex)};
    const lp_floats size = lp_sum(lp_max3(lp_abs3(corners[0]), lp_max3(lp_abs3(corners[1]), lp_abs3(corners[2]))));
    const lp_floats slack = 8 * LP_ROUNDING * size;
    const lp_floats zero = {0};
    const lp_vec2_lanes depths = span_along(beam->frame.z, corners, slack);
    unsigned touching = triangles & lp_at_most(zero, depths.y) & lp_at_most(depths.x, zero + (float)beam->far_depth);
    unsigned large = touching; /* enough that one alone might hide everything */
    for (int i = 0; i < beam->outline.count; i++) {
        const lp_vec2_lanes span = span_along(cast->sides[i], corners, slack);
        touching &= lp_at_most(zero, span.y);
        large &= lp_at_most(span.x, zero);
    }
    const lp_vec3_lanes first = lp_subtract(leaf->corners[1], leaf->corners[0]);
    const lp_vec3_lanes second = lp_subtract(leaf->corners[2], leaf->corners[0]);
    const lp_floats turn = lp_dot(lp_cross(first, second), corners[0]);
    const unsigned plain = touching & ~large & lp_at_most(LEAST_COSINE * size, depths.x) &
                           lp_at_most(depths.y, zero + (float)beam->near_depth) &
                           lp_mask_bits(lp_abs(turn) > slack * lp_sum(lp_abs3(first)) * lp_sum(lp_abs3(second)));
    if (plain && !lp_add_triangles(&cast->space->edges, cast->tree, number, plain, turn < 0)) {
        cast->is_too_much = true;
    }
    LP_FOR_EACH_BIT(lane, touching & ~plain) {
        add_clipped_triangle(cast, (lp_place){leaf, lane});
    }
}

static void visit_branch(beam_cast *cast, const lp_branch *branch) {
    LP_FOR_EACH_BIT(lane, may_touch(cast, &branch->boxes)) {
        const int32_t child = branch->children[lane];
        if (cast->is_hidden || cast->is_too_much) {
            return;
        }
        if (child < 0) {
            visit_leaf(cast, ~child);
        } else {
            visit_branch(cast, &cast->tree->branches[child]);
        }
    }
}

static void set_up_sides(beam_cast *cast) {
    const lp_beam *beam = cast->beam;
    const lp_vec3 *corners = beam->outline.corners;
    for (int i = 0; i < beam->outline.count; i++) {
        const lp_vec3 side = lp_vec3_cross(corners[i], corners[(i + 1) % beam->outline.count]);
        const double length = lp_vec3_length(side);
        /* Clipping may leave two corners so close that the side between them points anywhere. */
        cast->sides[i] =
            length > 1e-9 * lp_vec3_dot(corners[i], corners[i]) ? lp_vec3_scale(side, 1 / length) : beam->frame.z;
    }
    const lp_flat_point least = cast->space->sweep.least;
    const lp_flat_point most = cast->space->sweep.most;
    const lp_flat_point margin = {(most.x - least.x) / 64, (most.y - least.y) / 64};
    cast->fence[0] = lp_frame_apply(&beam->frame, (lp_vec3){1, 0, margin.x - least.x});
    cast->fence[1] = lp_frame_apply(&beam->frame, (lp_vec3){-1, 0, margin.x + most.x});
    cast->fence[2] = lp_frame_apply(&beam->frame, (lp_vec3){0, 1, margin.y - least.y});
    cast->fence[3] = lp_frame_apply(&beam->frame, (lp_vec3){0, -1, margin.y + most.y});
    cast->fenced_area = 66 * margin.x * 66 * margin.y;
}

static void sweep_silhouette(const beam_cast *cast) {
    lp_silhouette *edges = &cast->space->edges;
    lp_cancel_edges(edges);
    for (int i = 0; i < edges->count && !cast->space->sweep.is_full; i++) {
        lp_flat_point ends[2];
        for (int end = 0; end < 2; end++) {
            const lp_vec3 point = lp_widen(lp_edge_end(cast->tree, edges->names[i], end));
            ends[end] = lp_flatten(cast->beam, lp_vec3_subtract(point, cast->beam->apex));
        }
        lp_add_side(&cast->space->sweep, ends[0], ends[1]);
    }
}

lp_beam_outcome lp_cast_beam(const lp_wide_tree *tree, const lp_beam *beam, lp_beam_space *space) {
    lp_flat_point window[LP_MOST_CORNERS] = {0};
    for (int i = 0; i < beam->outline.count; i++) {
        window[i] = lp_flatten(beam, beam->outline.corners[i]);
    }
    lp_start_sweep(&space->sweep, window, beam->outline.count);
    space->edges.count = 0;
    beam_cast cast = {.tree = tree, .beam = beam, .space = space};
    if (tree) {
        set_up_sides(&cast);
        visit_branch(&cast, tree->branches);
        if (cast.is_hidden || cast.is_too_much) {
            return cast.is_hidden ? LP_BEAM_CAST : LP_BEAM_TOO_WIDE;
        }
        sweep_silhouette(&cast);
    }
    if (!lp_find_gaps(&space->sweep)) {
        return LP_BEAM_TOO_WIDE;
    }
    return cast.has_skipped && space->sweep.gap_count > 0 ? LP_BEAM_UNKNOWN : LP_BEAM_CAST;
}
