#include "light/panel_sampling.h"

#include "base/warp.h"

/* Sampling and finding a density are one walk, steered by random numbers or towards a given point. */
typedef struct panel_walk {
    bool is_sampling;
    lp_floats steering[2];
    lp_floats corner[2]; /* the low one of the cell reached */
    float size[2];
    lp_ints cell;
    lp_floats density;
} panel_walk;

/* What one column or row of cells adds to their weights. */
typedef struct strip {
    lp_floats length; /* that the doors leave */
    lp_floats nearest_squared, farthest_squared;
    lp_floats lean, greatest_lean; /* along the receiver's normal, at its middle and at its better end */
} strip;

LP_INLINE lp_range_lanes clip(const lp_panel_view *view, int axis, lp_floats low, float size) {
    const lp_floats start = lp_max(low, view->visible[axis].low);
    return (lp_range_lanes){start, lp_max(lp_min(low + size, view->visible[axis].high), start)};
}

LP_INLINE strip measure_strip(const lp_panel_view *view, int axis, lp_floats low, float size) {
    const lp_range_lanes range = clip(view, axis, low, size);
    const lp_floats half = 0.5F * (range.high - range.low);
    const lp_floats middle = range.low + half - view->position[axis];
    const lp_floats nearest = lp_positive(lp_abs(middle) - half);
    const lp_floats farthest = lp_abs(middle) + half;
    /* Each axis carries half of what depends on the height. */
    const lp_floats height_squared = 0.5F * view->height * view->height;
    const lp_floats lean = view->normal[axis] * middle - 0.5F * view->normal_z * view->height;
    return (strip){half, nearest * nearest + height_squared, farthest * farthest + height_squared, lean,
                   lean + lp_abs(view->normal[axis]) * half};
}

/* About the cell's illuminance, and above 0 if any corner is over the receiver's horizon. The nearest and the farthest
 * distance together stand for the mean of 1 / r^4 both close by and far off. A cell that barely rises over
 * the horizon may do so right at the receiver, and then give as much as a neighbour that rises high; so its lean has a
 * floor. */
LP_INLINE lp_floats weigh_cell(const strip *column, const strip *row) {
    const lp_floats middle = column->lean + row->lean;
    const lp_floats greatest = column->greatest_lean + row->greatest_lean;
    const lp_floats lean = lp_max(middle, 0.25F * lp_keep(greatest > 0, greatest - lp_min(middle, lp_spread(0))));
    return column->length * row->length * lean /
           ((column->nearest_squared + row->nearest_squared) * (column->farthest_squared + row->farthest_squared));
}

LP_INLINE lp_ints step_along(panel_walk *walk, int axis, const lp_floats weights[], int side) {
    const lp_choice_lanes choice =
        walk->is_sampling
            ? lp_choose(weights, side, &walk->steering[axis])
            : lp_chance_of(weights, side,
                           lp_to_index((walk->steering[axis] - walk->corner[axis]) / walk->size[axis], side));
    walk->corner[axis] += lp_to_floats(choice.index) * walk->size[axis];
    walk->density *= choice.chance;
    return choice.index;
}

/* Moves into one of the `side` x `side` parts of the cell: a row, then a column. */
LP_INLINE void descend(const lp_panel_view *view, panel_walk *walk, const lp_floats brightness[], int side) {
    strip strips[2][LP_PYRAMID_TOP_SIDE];
    for (int axis = 0; axis < 2; axis++) {
        walk->size[axis] /= (float)side;
        for (int i = 0; i < side; i++) {
            strips[axis][i] =
                measure_strip(view, axis, walk->corner[axis] + (float)i * walk->size[axis], walk->size[axis]);
        }
    }
    lp_floats cells[LP_PYRAMID_TOP_SIDE][LP_PYRAMID_TOP_SIDE];
    lp_floats rows[LP_PYRAMID_TOP_SIDE];
    for (int y = 0; y < side; y++) {
        rows[y] = lp_spread(0);
        for (int x = 0; x < side; x++) {
            cells[y][x] = brightness[y * side + x] * weigh_cell(&strips[0][x], &strips[1][y]);
            rows[y] += cells[y][x];
        }
    }
    const lp_ints row = step_along(walk, 1, rows, side);
    for (int y = 1; y < side; y++) {
        for (int x = 0; x < side; x++) {
            cells[0][x] = lp_select(row == y, cells[y][x], cells[0][x]);
        }
    }
    walk->cell = (walk->cell * side + row) * side + step_along(walk, 0, cells[0], side);
}

/* Spreads the point evenly in the angle under which a receiver `distance` from the line sees it. Nothing here takes the
 * difference of two angles, so a small, far cell keeps its digits. Returns the point. */
LP_INLINE lp_floats spread_by_angle(const lp_panel_view *view, panel_walk *walk, int axis, lp_floats distance_squared) {
    const lp_range_lanes range = clip(view, axis, walk->corner[axis], walk->size[axis]);
    const lp_floats start = range.low - view->position[axis];
    const lp_floats length = range.high - range.low;
    const lp_floats distance = lp_sqrt(distance_squared);
    const lp_floats angle = lp_atan2(distance * length, distance_squared + start * (start + length));
    lp_floats point = walk->steering[axis];
    if (walk->is_sampling) {
        const lp_vec2_lanes turn = lp_on_circle(angle * walk->steering[axis]);
        const lp_floats advance = (distance_squared + start * start) * turn.y / (distance * turn.x - start * turn.y);
        point = range.low + lp_min(lp_abs(advance), length);
    }
    const lp_floats offset = point - view->position[axis];
    walk->density *= lp_keep(length > 0, distance / (angle * (distance_squared + offset * offset)));
    return point;
}

LP_INLINE lp_floats walk_panel(const lp_panel_view *view, bool is_sampling, const lp_floats steering[2],
                               lp_floats point[2]) {
    panel_walk walk = {.is_sampling = is_sampling,
                       .steering = {steering[0], steering[1]},
                       .corner = {lp_spread(-view->size[0] / 2), lp_spread(-view->size[1] / 2)},
                       .size = {view->size[0], view->size[1]},
                       .density = lp_spread(1)};
    if (view->pyramid) {
        lp_floats brightness[LP_PYRAMID_TOP_SIDE * LP_PYRAMID_TOP_SIDE];
        for (size_t i = 0; i < LP_COUNT_OF(brightness); i++) {
            brightness[i] = lp_spread(view->pyramid->levels[0][i]);
        }
        descend(view, &walk, brightness, LP_PYRAMID_TOP_SIDE);
        for (int level = 1; level < view->pyramid->level_count; level++) {
            lp_gather4(view->pyramid->levels[level], 4 * sizeof(float), walk.cell, brightness);
            descend(view, &walk, brightness, 2);
        }
    }
    point[0] = spread_by_angle(view, &walk, 0,
                               0.5F * view->height * view->height +
                                   measure_strip(view, 1, walk.corner[1], walk.size[1]).nearest_squared);
    const lp_floats offset = point[0] - view->position[0];
    point[1] = spread_by_angle(view, &walk, 1, view->height * view->height + offset * offset);
    return lp_positive(walk.density);
}

lp_floats lp_sample_panel(const lp_panel_view *view, const lp_vec2_lanes *random, lp_floats point[2]) {
    return walk_panel(view, true, (lp_floats[]){random->x, random->y}, point);
}

lp_floats lp_panel_density(const lp_panel_view *view, const lp_floats point[2]) {
    lp_floats same_point[2];
    return walk_panel(view, false, point, same_point);
}

lp_rgb_lanes lp_simplify_panel(const lp_panel_view *view, const lp_floats point[2], lp_floats *term) {
    enum {
        SIDE = LP_PYRAMID_TOP_SIDE
    };
    const float sizes[2] = {view->size[0] / SIDE, view->size[1] / SIDE};
    struct {
        lp_floats squared, lean, least_lean;
        lp_mask has_point;
    } strips[2][SIDE];
    for (int axis = 0; axis < 2; axis++) {
        const lp_ints place = lp_to_index(point[axis] / sizes[axis] + SIDE / 2.F, SIDE);
        for (int i = 0; i < SIDE; i++) {
            const float low = ((float)i - SIDE / 2.F) * sizes[axis];
            const lp_floats middle = low + sizes[axis] / 2 - view->position[axis];
            const lp_floats lean = view->normal[axis] * middle - 0.5F * view->normal_z * view->height;
            const lp_mask is_whole = (view->visible[axis].low <= low) &
                                     (view->visible[axis].high >= ((float)i + 1 - SIDE / 2.F) * sizes[axis]);
            strips[axis][i].squared = middle * middle + 0.5F * view->height * view->height;
            strips[axis][i].lean = lean;
            strips[axis][i].least_lean =
                lp_select(is_whole, lean - lp_abs(view->normal[axis]) * sizes[axis] / 2, lp_spread(-INFINITY));
            strips[axis][i].has_point = place == i;
        }
    }
    /* A cell is left out unless all of it can be sampled, and it is far enough off for one term to suit it. */
    const float nearest_squared = 4 * (sizes[0] * sizes[0] + sizes[1] * sizes[1]);
    lp_rgb_lanes sum = {0};
    *term = lp_spread(0);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const lp_floats squared = strips[0][x].squared + strips[1][y].squared;
            const lp_mask is_used =
                (strips[0][x].least_lean + strips[1][y].least_lean > 0) & (squared > nearest_squared);
            const lp_floats cell =
                lp_keep(is_used, (strips[0][x].lean + strips[1][y].lean) / squared * (view->height / squared));
            sum = lp_add_scaled(sum, lp_spread3(view->pyramid->top_colors[y * SIDE + x]), cell);
            *term = lp_select(strips[0][x].has_point & strips[1][y].has_point, cell, *term);
        }
    }
    return lp_scale(sum, lp_spread(sizes[0] * sizes[1]));
}
