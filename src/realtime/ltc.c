#include "realtime/ltc.h"

#include "realtime/ltc_table.h"

/* A cell of the table. Its rows go by the root of the roughness, and its columns by the root of cos / (cos + sin) of
 * the view. With z along the mirror direction and y across the plane of incidence, the matrix is
 *
 *     ALONG    0                       SHIFT alpha
 *     0        ACROSS / (cos + alpha)  0
 *     TILT alpha   0                   alpha
 *
 * which leaves numbers that change slowly, so a small table aims and sizes even a polished lobe well. */
enum {
    ALONG,
    ACROSS,
    SHIFT,
    TILT,
    ALBEDO,
    GRAZING,
    CELL_SIZE
};

enum {
    CORNER_COUNT = 5 /* the horizon can cut one off a rectangle */
};

static void read_table(float alpha, lp_floats cosine, lp_floats sine, lp_floats cell[CELL_SIZE]) {
    const float least = sqrtf(LP_LTC_LEAST_ROUGHNESS);
    const float row = (sqrtf(sqrtf(alpha)) - least) * ((LP_LTC_SIDE - 1) / (1 - least));
    const int top = row < LP_LTC_SIDE - 2 ? (int)row : LP_LTC_SIDE - 2;
    const lp_floats column = lp_sqrt(cosine / (cosine + sine)) * (LP_LTC_SIDE - 1);
    const lp_ints left = lp_to_index(column, LP_LTC_SIDE - 1);
    lp_floats pairs[2][2 * CELL_SIZE]; /* of neighbours, in two rows */
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2 * CELL_SIZE; j += 4) {
            lp_gather4(&LP_LTC_TABLE[j], sizeof(float[CELL_SIZE]), left + (top + i) * LP_LTC_SIDE, &pairs[i][j]);
        }
    }
    const lp_floats rightwards = column - lp_to_floats(left);
    for (int i = 0; i < CELL_SIZE; i++) {
        cell[i] = lp_mix(lp_mix(pairs[0][i], pairs[0][CELL_SIZE + i], rightwards),
                         lp_mix(pairs[1][i], pairs[1][CELL_SIZE + i], rightwards), lp_spread(row - (float)top));
    }
}

void lp_fit_ggx(float alpha, const lp_vec3_lanes *normal, const lp_vec3_lanes *to_viewer, lp_ggx_fit_lanes *fit) {
    const lp_vec3_lanes side = lp_cross(*normal, *to_viewer);
    const lp_floats cosine = lp_positive(lp_dot(*normal, *to_viewer));
    const lp_floats sine = lp_length(side);
    lp_floats cell[CELL_SIZE];
    read_table(alpha, cosine, sine, cell);

    const lp_vec3_lanes z = lp_mirror(*to_viewer, *normal);
    const lp_vec3_lanes y = lp_normalize(lp_reject(lp_select3(sine > 1e-5F, side, lp_frame_around(*normal).y), z));
    const lp_vec3_lanes x = lp_cross(y, z);
    const lp_frame_lanes rows = {lp_add_scaled(lp_scale(x, cell[ALONG]), z, cell[SHIFT] * alpha),
                                 lp_scale(y, cell[ACROSS] / (cosine + alpha)),
                                 lp_scale(lp_add_scaled(z, x, cell[TILT]), lp_spread(alpha))};
    fit->lobe = (lp_frame_lanes){
        {rows.x.x, rows.y.x, rows.z.x}, {rows.x.y, rows.y.y, rows.z.y}, {rows.x.z, rows.y.z, rows.z.z}};
    fit->albedo = cell[ALBEDO];
    fit->grazing = cell[GRAZING];
}

/* On the panel's plane. Offsets keep the digits of a speck however far off it is, and places those of a near corner. */
typedef struct outline {
    lp_floats offsets[CORNER_COUNT][2]; /* from the first corner */
    lp_floats places[CORNER_COUNT][2];  /* from the receiver */
} outline;

/* Starts from the corner that is highest above the horizon, so that the cut is always at the far end. `rise` is the
 * lobe's axis as the panel's frame has it. Returns the lanes in which anything is left. */
LP_INLINE lp_mask clip_to_horizon(const lp_panel_view *view, lp_vec3_lanes rise, outline *clipped) {
    const lp_floats slopes[2] = {rise.x, rise.y};
    lp_floats upper[2];
    lp_floats lower[2];
    lp_floats whole[2];
    lp_floats top = -view->height * rise.z;
    for (int axis = 0; axis < 2; axis++) {
        const lp_range_lanes visible = view->visible[axis];
        const lp_mask rises = lp_sign(slopes[axis]) > 0;
        upper[axis] = lp_select(rises, visible.high, visible.low) - view->position[axis];
        lower[axis] = lp_select(rises, visible.low, visible.high) - view->position[axis];
        whole[axis] = visible.high - visible.low;
        top += upper[axis] * slopes[axis];
    }
    const lp_floats sides[2] = {lp_min(top / lp_abs(rise.x), whole[0]), lp_min(top / lp_abs(rise.y), whole[1])};
    for (int axis = 0; axis < 2; axis++) {
        const lp_floats far_side = (top - sides[!axis] * lp_abs(slopes[!axis])) / lp_abs(slopes[axis]);
        const lp_floats lengths[CORNER_COUNT] = {
            {0}, sides[axis], sides[axis], lp_positive(lp_min(far_side, sides[axis])), {0}};
        for (int i = 0; i < CORNER_COUNT; i++) {
            const int corner = axis ? (CORNER_COUNT - i) % CORNER_COUNT : i; /* y goes round the other way */
            const lp_floats offset = clipped->offsets[corner][axis] = -lp_sign(slopes[axis]) * lengths[i];
            clipped->places[corner][axis] = lp_select(lengths[i] < whole[axis], upper[axis] + offset, lower[axis]);
        }
    }
    return lp_sees_panel(view) & (top > 0);
}

/* By how much an angle exceeds its sine, over that sine. Adds a bound on the error of the excess itself. */
LP_INLINE lp_floats excess_over_sine(lp_floats sine, lp_floats cosine, lp_floats *rounding) {
    const lp_floats s2 = sine * sine;
    const lp_floats series = s2 * (1 / 6.F + s2 * (3 / 40.F + s2 * (5 / 112.F + s2 * (35 / 1152.F + s2 * 0.025F))));
    const lp_mask is_wide = cosine < 0.95F;
    *rounding += lp_select(is_wide, lp_spread(5e-7F), 1e-6F * sine * series);
    return lp_any(is_wide) ? lp_select(is_wide, lp_atan2(sine, cosine) / lp_max(sine, lp_spread(1e-18F)) - 1, series)
                           : series;
}

LP_INLINE lp_vec3_lanes along_panel(const lp_frame_lanes *matrix, lp_floats x, lp_floats y) {
    return lp_add_scaled(lp_scale(matrix->x, x), matrix->y, y);
}

/* Lambert's sum over the edges, of the angle times the unit normal; of either sign. Its terms all but cancel for a
 * small polygon, so it is rearranged. With sines for the angles, each triangle of a fan gives a triple product along
 * the first corner, and a part of the third order. What the angles exceed their sines by is of that order too. */
LP_INLINE lp_vec3_lanes sum_edges(const outline *polygon, const lp_frame_lanes *matrix, lp_floats height,
                                  lp_floats *rounding) {
    const lp_floats(*offsets)[2] = polygon->offsets;
    lp_vec3_lanes directions[CORNER_COUNT];
    lp_floats nearness[CORNER_COUNT];
    lp_vec3_lanes turns[CORNER_COUNT]; /* the first direction crossed with each */
    lp_floats versines[CORNER_COUNT];  /* of the same angles */
#pragma GCC unroll 5
    for (int i = 0; i < CORNER_COUNT; i++) {
        const lp_vec3_lanes corner =
            lp_add_scaled(along_panel(matrix, polygon->places[i][0], polygon->places[i][1]), matrix->z, -height);
        nearness[i] = 1 / lp_length(corner);
        directions[i] = lp_scale(corner, nearness[i]);
        turns[i] = lp_scale(lp_cross(directions[0], along_panel(matrix, offsets[i][0], offsets[i][1])), nearness[i]);
        const lp_floats cosine = lp_dot(directions[0], directions[i]);
        versines[i] = lp_select(cosine > 0.5F, lp_length_squared(turns[i]) / (1 + cosine), 1 - cosine);
    }
    lp_vec3_lanes sum = {0};
    lp_floats fan = {0};
    *rounding = lp_spread(0);
#pragma GCC unroll 5
    for (int from = 0; from < CORNER_COUNT; from++) {
        const int to = (from + 1) % CORNER_COUNT;
        if (from > 0 && to > 0) {
            fan +=
                (offsets[from][0] * offsets[to][1] - offsets[from][1] * offsets[to][0]) * nearness[from] * nearness[to];
            sum = lp_add_scaled(lp_add_scaled(sum, turns[from], versines[to]), turns[to], -versines[from]);
        }
        const lp_vec3_lanes edge =
            along_panel(matrix, offsets[to][0] - offsets[from][0], offsets[to][1] - offsets[from][1]);
        const lp_vec3_lanes across = lp_scale(lp_cross(directions[from], edge), nearness[to]);
        const lp_floats cosine = lp_dot(directions[from], directions[to]);
        sum = lp_add_scaled(sum, across, excess_over_sine(lp_length(across), cosine, rounding));
    }
    const lp_floats volume = -height * lp_dot(matrix->z, lp_cross(matrix->x, matrix->y));
    return lp_add_scaled(sum, directions[0], fan * (volume * nearness[0]));
}

/* The plain sum for one lane, along its normal. */
static float sum_in_doubles(const outline *polygon, const lp_panel_view *view, int lane) {
    const lp_vec3 normal = {view->normal[0][lane], view->normal[1][lane], view->normal_z[lane]};
    lp_vec3 corners[CORNER_COUNT];
    for (int i = 0; i < CORNER_COUNT; i++) {
        corners[i] = (lp_vec3){(double)polygon->places[0][0][lane] + polygon->offsets[i][0][lane],
                               (double)polygon->places[0][1][lane] + polygon->offsets[i][1][lane], -view->height[lane]};
    }
    double sum = 0;
    for (int i = 0; i < CORNER_COUNT; i++) {
        const lp_vec3 next = corners[(i + 1) % CORNER_COUNT];
        const lp_vec3 across = lp_vec3_cross(corners[i], lp_vec3_subtract(next, corners[i]));
        const double length = lp_vec3_length(across);
        sum += length > 0 ? atan2(length, lp_vec3_dot(corners[i], next)) * lp_vec3_dot(across, normal) / length : 0;
    }
    return (float)sum;
}

void lp_catch_panel(const lp_panel_view *view, const lp_frame_lanes *lobe, lp_catch_lanes *caught) {
    static const lp_float_frame IDENTITY = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const lp_frame_lanes matrix = lobe ? *lobe : lp_spread_frame(&IDENTITY);
    const lp_vec3_lanes pole =
        lobe ? lp_spread3(IDENTITY.z) : (lp_vec3_lanes){view->normal[0], view->normal[1], view->normal_z};
    outline polygon;
    const lp_mask is_seen = clip_to_horizon(view, lp_into_frame(matrix, pole), &polygon);
    if (!lp_any(is_seen)) {
        *caught = (lp_catch_lanes){0};
        return;
    }
    lp_floats rounding;
    const lp_vec3_lanes flow = sum_edges(&polygon, &matrix, view->height, &rounding);
    lp_floats sum = lp_dot(flow, pole);
    /* Floats run out for a long needle of a panel. That is rare, and matters only where the lobe is exact. */
    LP_FOR_EACH_BIT(lane, lobe ? 0 : lp_mask_bits(is_seen & (rounding > 0.001F * lp_abs(sum)))) {
        sum[lane] = sum_in_doubles(&polygon, view, lane);
    }
    caught->share = lp_keep(is_seen, lp_clamp(lp_abs(sum) * (0.5F / LP_PI_F), 0, 1));

    const lp_frame_lanes inverse = {lp_cross(matrix.y, matrix.z), lp_cross(matrix.z, matrix.x),
                                    lp_cross(matrix.x, matrix.y)};
    const lp_vec3_lanes along = lp_into_frame(inverse, flow);
    const lp_floats steps = -view->height / along.z;
    lp_floats offset[2] = {along.x * steps, along.y * steps};
    for (int axis = 0; axis < 2; axis++) {
        const lp_range_lanes visible = view->visible[axis];
        caught->point[axis] = lp_min(lp_max(view->position[axis] + offset[axis], visible.low), visible.high);
        offset[axis] = caught->point[axis] - view->position[axis];
    }
    const lp_vec3_lanes to_point = lp_from_frame(matrix, (lp_vec3_lanes){offset[0], offset[1], -view->height});
    caught->reach = lp_sqrt(lp_length_squared(to_point) / (lp_length(inverse.z) * (view->size[0] * view->size[1])));
}
