#include "analysis/sweep/space.h"

#include <float.h>
#include <stdlib.h>

#include "lightproof/plugin.h"
#include "scene/bounds.h"
#include "scene/compass.h"
#include "scene/lights.h"

enum {
    BINS_PER_DECADE = 10,
    FEWEST_BINS = 10,
    BEAM_BINS = 36 /* of the angle's, for a narrow beam and as much again beside it */
};

static const lp_interval USUAL_DISTANCES = {1e-3, 1e5}; /* m; the far one in a game's units too */
static const double FARTHEST = 1e10;                    /* m */
static const double BULB_CLEARANCE = 1.001;             /* radii */
static const double FIXED_STEP = 0x1p-16;               /* m */
static const double FEWEST_STEPS = 64; /* of a plug-in's positions, from the light: they then aim to about a degree */

static double power_of_ten(double exponent) {
    static const double EXACT[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return EXACT[(int)lp_lesser(lp_greater(exponent, 0), 22)];
}

/* In metres; 0 for a point, the sun and the sky. */
static double size_of(const lp_light *light) {
    return light->type == LP_JO_POINT ? light->jo_point.radius : lp_bounds_diagonal(lp_light_bounds(light));
}

static lp_interval choose_distances(const lp_scene *alone) {
    const double size = size_of(alone->lights);
    const double units = alone->saturn.units_per_metre;
    const double far = fmax(1000 * size, USUAL_DISTANCES.high / (units > 0 ? fmin(units, 1) : 1));
    const double near = size > 0 ? pow(10, floor(log10(size)) - 1) : INFINITY;
    return (lp_interval){fmin(near, USUAL_DISTANCES.low), fmin(power_of_ten(ceil(log10(far))), FARTHEST)};
}

static void find_axis(const lp_scene *scene, lp_sweep_space *space) {
    const lp_light *light = space->light;
    space->frame = lp_standing_frame(scene, lp_vec3_scale(scene->up, -1));
    space->spread = 180;
    if (light->type == LP_SUN || light->type == LP_SKY) {
        space->frame = lp_standing_frame(scene, light->type == LP_SUN ? light->sun.to_sun : light->sky.zenith);
        space->is_distant = true;
    } else if (light->type == LP_OMNI) {
        space->frame = light->omni.frame;
        space->frame.z = lp_vec3_scale(space->frame.z, -1);
        space->spread = light->omni.is_spot ? lp_degrees(light->omni.outer_angle) : 180;
    } else if (light->type == LP_RECT) {
        space->frame = light->rect.frame;
        space->spread = 90;
    } else if (light->jo_point.is_spot) {
        space->frame = lp_standing_frame(scene, light->jo_point.direction);
        space->spread = lp_degrees(light->jo_point.half_angle);
    }
}

static void add_bins(lp_sweep_scale *scale, int count, double end, bool is_geometric) {
    const double start = scale->edges[scale->count];
    for (int i = 1; i <= count; i++) {
        scale->edges[++scale->count] = i == count     ? end
                                       : is_geometric ? start * pow(end / start, (double)i / count)
                                                      : start + (end - start) * i / count;
    }
}

static double nearest_for(const lightproof_plugin *plugin, lp_vec3 center) {
    return FEWEST_STEPS * (plugin->is_fixed ? FIXED_STEP : FLT_EPSILON * lp_bounds_reach((lp_bounds){center, center}));
}

bool lp_plan_sweep_space(const lp_scene *alone, const lightproof_plugin *plugin, lp_interval distances,
                         lp_sweep_space *space, lp_error *error) {
    const lp_light *light = alone->lights;
    distances = distances.high > 0 ? distances : choose_distances(alone);
    distances.low = fmax(distances.low, light->type == LP_OMNI ? BULB_CLEARANCE * light->omni.radius : 0);
    if (distances.low >= distances.high) {
        return LP_FAIL(error, "%s: all of those distances are inside it; go past %g m", light->name, distances.low);
    }
    const lp_vec3 center = lp_light_position(light);
    distances.low = fmax(distances.low, plugin ? nearest_for(plugin, center) : 0);
    if (distances.low >= distances.high) {
        return LP_FAIL(error, "%s: the plug-in's positions are too coarse there for those distances; go past %g m",
                       light->name, distances.low);
    }
    *space = (lp_sweep_space){light, center, plugin, .whole = {{distances, {0, 180}, {0, 180}}}};
    find_axis(alone, space);
    const double bins = round(BINS_PER_DECADE * log10(distances.high / distances.low));
    space->scales[LP_DISTANCE].edges[0] = distances.low;
    add_bins(&space->scales[LP_DISTANCE], (int)fmin(fmax(bins, FEWEST_BINS), LP_MOST_BINS), distances.high, true);
    if (space->spread <= 60) {
        add_bins(&space->scales[LP_ANGLE], BEAM_BINS, 2 * space->spread, false);
        add_bins(&space->scales[LP_ANGLE], LP_ANGLE_BINS - BEAM_BINS, 180, true);
    } else {
        add_bins(&space->scales[LP_ANGLE], BEAM_BINS, 180, false);
    }
    add_bins(&space->scales[LP_INCIDENCE], LP_INCIDENCE_BINS, 180, false);
    return true;
}

int lp_find_bin(const lp_sweep_scale *scale, double value) {
    int first = 0;
    for (int last = scale->count - 1; first < last;) {
        const int middle = (first + last) / 2;
        const bool is_above = value > scale->edges[middle + 1];
        first = is_above ? middle + 1 : first;
        last = is_above ? last : middle;
    }
    return first;
}

bool lp_box_holds(const lp_sweep_box *box, const lp_sweep_place *place) {
    bool holds = true;
    for (int axis = 0; axis < LP_AXIS_COUNT; axis++) {
        holds &= box->along[axis].low <= place->at[axis] && place->at[axis] <= box->along[axis].high;
    }
    return holds;
}

/* Turned about z by the azimuth, and then tipped by the angle. */
static lp_frame tip(const lp_frame *frame, double angle, double azimuth) {
    const double sines[2] = {sin(lp_radians(angle)), sin(lp_radians(azimuth))};
    const double cosines[2] = {cos(lp_radians(angle)), cos(lp_radians(azimuth))};
    return (lp_frame){lp_frame_apply(frame, (lp_vec3){cosines[0] * cosines[1], cosines[0] * sines[1], -sines[0]}),
                      lp_frame_apply(frame, (lp_vec3){-sines[1], cosines[1], 0}),
                      lp_frame_apply(frame, (lp_vec3){sines[0] * cosines[1], sines[0] * sines[1], cosines[0]})};
}

static void find_tip(const lp_frame *frame, lp_vec3 direction, double *angle, double *azimuth) {
    const lp_vec3 local = lp_frame_project(frame, direction);
    *angle = lp_degrees(atan2(hypot(local.x, local.y), local.z));
    *azimuth = lp_degrees(atan2(local.y, local.x));
}

/* Its z points to the light. */
static lp_frame face_light(const lp_sweep_space *space, const lp_frame *outward) {
    return space->is_distant ? space->frame : (lp_frame){outward->x, outward->y, lp_vec3_scale(outward->z, -1)};
}

/* `size` is at least that of each part. A whole number over an exact power of ten is what reading the decimal gives. */
static lp_vec3 keep_digits(lp_vec3 a, double size, int digits) {
    const double scale = power_of_ten(digits - ceil(log10(size)));
    return (lp_vec3){rint(a.x * scale) / scale + 0.0, rint(a.y * scale) / scale + 0.0, rint(a.z * scale) / scale + 0.0};
}

static double round_for(const lightproof_plugin *plugin, double coordinate) {
    const volatile float single = (float)coordinate; /* GCC 12 loses the rounding if it vectorises it */
    return plugin->is_fixed ? rint(coordinate / FIXED_STEP) * FIXED_STEP : single;
}

/* What makes an offset from the light the very one that a plug-in is given. No model could undo that rounding, so it
 * is not the model's error. */
static lp_vec3 find_rounding(const lp_sweep_space *space, const lp_sweep_place *place) {
    const lp_vec3 offset =
        lp_vec3_scale(tip(&space->frame, place->at[LP_ANGLE], place->azimuth).z, place->at[LP_DISTANCE]);
    const double parts[3][2] = {{space->center.x, offset.x}, {space->center.y, offset.y}, {space->center.z, offset.z}};
    double moves[3];
    for (int i = 0; i < 3; i++) {
        moves[i] =
            round_for(space->plugin, parts[i][0] + parts[i][1]) - round_for(space->plugin, parts[i][0]) - parts[i][1];
    }
    return (lp_vec3){moves[0], moves[1], moves[2]};
}

lp_sensor lp_place_sensor_beside(const lp_sweep_space *space, const lp_sweep_place *place,
                                 const lp_sweep_place *beside) {
    const double distance = beside->at[LP_DISTANCE];
    const lp_frame outward = tip(&space->frame, beside->at[LP_ANGLE], beside->azimuth);
    const lp_frame inward = face_light(space, &outward);
    const lp_vec3 rounding = space->plugin ? find_rounding(space, place) : (lp_vec3){0};
    const lp_vec3 offset = keep_digits(lp_vec3_add_scaled(rounding, outward.z, distance), distance, 7);
    return (lp_sensor){keep_digits(lp_vec3_add(space->center, offset), lp_vec3_length(space->center) + distance, 14),
                       keep_digits(tip(&inward, beside->at[LP_INCIDENCE], beside->roll).z, 1, 6)};
}

lp_sensor lp_place_sensor(const lp_sweep_space *space, const lp_sweep_place *place) {
    return lp_place_sensor_beside(space, place, place);
}

/* The first six are the axes. */
static lp_vec3 world_direction(int number) {
    static const signed char PARTS[LP_WORLD_DIRECTIONS / 2][3] = {
        {1, 0, 0}, {0, 1, 0},  {0, 0, 1}, {1, 1, 0},  {1, -1, 0}, {1, 0, 1}, {1, 0, -1},
        {0, 1, 1}, {0, 1, -1}, {1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}};
    const signed char *parts = PARTS[number / 2];
    return lp_vec3_scale((lp_vec3){parts[0], parts[1], parts[2]}, number % 2 ? -1 : 1);
}

lp_sweep_place lp_place_on_world_axis(const lp_sweep_space *space, double distance, int direction) {
    lp_sweep_place place = {.at = {distance}};
    find_tip(&space->frame, world_direction(direction), &place.at[LP_ANGLE], &place.azimuth);
    return place;
}

static double draw(lp_dice *dice) {
    return erand48(dice->state);
}

static int pick(int count, lp_dice *dice) {
    return (int)(count * draw(dice));
}

/* From -1 to 1, and as likely to be in any of that many decades. */
static double draw_step(double decades, lp_dice *dice) {
    const double side = 2 * draw(dice) - 1;
    return copysign(pow(10, -decades * fabs(side)), side);
}

static double clamp(double value, lp_interval interval) {
    return lp_lesser(lp_greater(value, interval.low), interval.high);
}

static double on_or_beside(double edge, double reach, lp_dice *dice) {
    return pick(4, dice) ? edge + reach * draw_step(3, dice) : edge;
}

static double draw_distance(const lp_sweep_space *space, int bin, lp_dice *dice) {
    const lp_light *light = space->light;
    const lp_interval range = {space->scales[LP_DISTANCE].edges[bin], space->scales[LP_DISTANCE].edges[bin + 1]};
    const lp_interval whole = space->whole.along[LP_DISTANCE];
    double edges[] = {whole.low, whole.high, 0, 0, 0};
    if (light->type == LP_JO_POINT) {
        edges[2] = 4 * light->jo_point.radius;
    } else if (light->type == LP_RECT) {
        edges[2] = light->rect.width / 2;
        edges[3] = light->rect.height / 2;
        edges[4] = light->rect.door_depth;
    }
    const double edge = edges[pick(LP_COUNT_OF(edges), dice)];
    return range.low <= edge && edge <= range.high ? clamp(on_or_beside(edge, edge / 20, dice), range)
                                                   : range.low * pow(range.high / range.low, 1 - draw(dice));
}

/* Where a plane through an edge of the panel and one of the doors' mouth is met, at that distance and azimuth. */
static double find_door_edge(const lp_rect *rect, const lp_sweep_place *place, lp_dice *dice) {
    const bool is_across = pick(2, dice);
    const double half = (is_across ? rect->width : rect->height) / 2;
    const double start = pick(2, dice) ? half : -half;
    const double slant = rect->door_depth > 0 ? atan2(half + rect->door_flare - start, rect->door_depth) : 0;
    const double outward = cos(slant) * fabs((is_across ? cos : sin)(lp_radians(place->azimuth)));
    const double sine = start * cos(slant) / (place->at[LP_DISTANCE] * hypot(outward, sin(slant)));
    return fabs(sine) <= 1 ? lp_degrees(atan2(sin(slant), outward) + asin(sine)) : 90;
}

static double draw_edge_angle(const lp_sweep_space *space, const lp_sweep_place *place, lp_dice *dice) {
    const lp_light *light = space->light;
    const lp_profile *profile = light->type == LP_OMNI ? light->omni.profile : NULL;
    const int choice = pick(6, dice);
    if (choice < 2) {
        return choice ? 90 * pick(3, dice) : 0;
    }
    if (light->type == LP_RECT) {
        return find_door_edge(&light->rect, place, dice);
    }
    if (profile && choice < 4) {
        return fabs(profile->vertical[pick(profile->vertical_count, dice)]);
    }
    return choice % 2                                      ? space->spread
           : light->type == LP_OMNI && light->omni.is_spot ? lp_degrees(light->omni.inner_angle)
                                                           : 0.75 * space->spread;
}

lp_sweep_place lp_draw_place(const lp_sweep_space *space, int bin, lp_dice *dice) {
    lp_sweep_place place = {.at = {draw_distance(space, bin, dice)}};
    place.azimuth = pick(4, dice) ? 360 * draw(dice) : 45 * pick(8, dice);
    const int way = pick(20, dice);
    if (way == 0) {
        place = lp_place_on_world_axis(space, place.at[LP_DISTANCE], pick(LP_WORLD_DIRECTIONS, dice));
    } else if (way < 7) {
        const double edge = draw_edge_angle(space, &place, dice);
        place.at[LP_ANGLE] = clamp(on_or_beside(edge, fmin(space->spread, 60) / 10, dice), (lp_interval){0, 180});
    } else {
        place.at[LP_ANGLE] = (way < 15 ? fmin(1.25 * space->spread, 180) : 180) * draw(dice);
    }
    place.roll = 360 * draw(dice);
    const int lean = pick(10, dice);
    if (lean == 0) {
        const lp_frame outward = tip(&space->frame, place.at[LP_ANGLE], place.azimuth);
        const lp_frame inward = face_light(space, &outward);
        find_tip(&inward, world_direction(pick(6, dice)), &place.at[LP_INCIDENCE], &place.roll);
    } else if (lean < 3) {
        place.at[LP_INCIDENCE] = pick(8, dice) ? on_or_beside(90, 10, dice) : 180;
    } else if (lean < 8) {
        place.at[LP_INCIDENCE] = (lean < 5 ? 90 : 180) * draw(dice);
    }
    return place;
}

lp_sweep_place lp_nudge_place(const lp_sweep_box *box, lp_sweep_place place, lp_dice *dice) {
    const int parts = 1 + pick(31, dice);
    place.at[LP_DISTANCE] *= parts & 1 ? exp(0.5 * draw_step(3, dice)) : 1;
    place.at[LP_ANGLE] += parts & 2 ? (1 + place.at[LP_ANGLE] / 3) * draw_step(3, dice) : 0;
    place.at[LP_INCIDENCE] += parts & 4 ? 45 * draw_step(3, dice) : 0;
    place.azimuth += parts & 8 ? 90 * draw_step(3, dice) : 0;
    place.roll += parts & 16 ? 180 * draw_step(2, dice) : 0;
    for (int axis = 0; axis < LP_AXIS_COUNT; axis++) {
        place.at[axis] = clamp(place.at[axis], box->along[axis]);
    }
    return place;
}
