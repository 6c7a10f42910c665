#include "realtime/jo_engine.h"

#include <stdlib.h>

#include "scene/realtime.h"

enum {
    UNIT = 1 << 16,
    ONE = 256,
    NEAR_ZONE = 12,    /* units within which the light is full, whatever else holds */
    LEAST_FACING = 38, /* of ONE */
    LONGEST_EDGE = 128,
    RAY_COUNT = 5,
    RAY_SPREAD = 28, /* units from the light to the start of each side ray */
    RAY_BIAS = 6,    /* units by which each stops short */
    MOST_GAIN = UINT16_MAX,
    ANGLES_PER_TURN = 4096
};

static int64_t floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static int64_t dot(lp_jo_triple a, lp_jo_triple b) {
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y + (int64_t)a.z * b.z;
}

static int32_t whole_length(lp_jo_triple a) {
    return (int32_t)sqrt((double)dot(a, a));
}

static int32_t wrap(int64_t value, lp_tally *tally) {
    if (value != (int32_t)(uint32_t)value) {
        tally->overflows[LP_EXCESS_POSITION]++;
    }
    return (int32_t)(uint32_t)value;
}

static int32_t whole_gap(int32_t from, int32_t to, lp_tally *tally) {
    return (int32_t)floor_divide(wrap((int64_t)to - from, tally), UNIT);
}

static int32_t table_cosine(int degrees) {
    const double angle = round(degrees * (ANGLES_PER_TURN / 360.0)) * (2 * LP_PI / ANGLES_PER_TURN);
    return (int32_t)floor(ONE * cos(angle));
}

static int32_t axis_part(double part) {
    return (int32_t)floor_divide(llround(part * UNIT), UNIT / ONE);
}

lp_jo_triple lp_jo_position(const lp_jo_light *light, lp_vec3 point) {
    const double most = 0x1p62;
    int32_t parts[3];
    for (int i = 0; i < 3; i++) {
        const double fixed = (double[]){point.x, point.y, point.z}[i] * light->units_per_metre * UNIT;
        parts[i] = wrap(llround(fmin(fmax(fixed, -most), most)), light->tally);
    }
    return (lp_jo_triple){parts[0], parts[1], parts[2]};
}

lp_jo_light lp_prepare_jo_light(const lp_scene *scene, const lp_light *light, double scale, const lp_tracer *tracer,
                                lp_tally *tally) {
    const lp_jo_point *point = &light->jo_point;
    const double units = scene->saturn.units_per_metre > 0 ? scene->saturn.units_per_metre : 1;
    lp_jo_light prepared = {.point = point,
                            .tracer = lp_has_realtime_shadows(light) ? tracer : NULL,
                            .tally = tally,
                            .units_per_metre = units,
                            .radius = llround(fmin(fmax(point->radius * units, 1), INT32_MAX)),
                            .strength = llround(fmin(point->strength * scale, INT32_MAX))};
    prepared.position = lp_jo_position(&prepared, point->position);
    const int degrees = (int)lround(lp_degrees(2 * point->half_angle));
    if (point->is_spot && degrees >= 1 && degrees < 180) {
        const lp_vec3 axis = point->direction;
        prepared.axis = (lp_jo_triple){axis_part(axis.x), axis_part(axis.y), axis_part(axis.z)};
        prepared.outer = table_cosine(degrees / 2);
        prepared.inner = table_cosine(degrees / 2 * 3 / 4);
        prepared.inner = prepared.inner > prepared.outer ? prepared.inner : prepared.outer + 1;
    }
    return prepared;
}

lp_jo_triple lp_jo_normal(lp_jo_triple first, lp_jo_triple second, lp_jo_triple last) {
    int64_t edges[6] = {(int64_t)second.x - first.x, (int64_t)second.y - first.y, (int64_t)second.z - first.z,
                        (int64_t)last.x - first.x,   (int64_t)last.y - first.y,   (int64_t)last.z - first.z};
    for (int i = 0; i < 6; i++) {
        while (llabs(edges[i]) > LONGEST_EDGE) {
            for (int j = 0; j < 6; j++) {
                edges[j] = floor_divide(edges[j], 2);
            }
        }
    }
    const lp_jo_triple cross = {(int32_t)(edges[1] * edges[5] - edges[2] * edges[4]),
                                (int32_t)(edges[2] * edges[3] - edges[0] * edges[5]),
                                (int32_t)(edges[0] * edges[4] - edges[1] * edges[3])};
    const int32_t length = whole_length(cross);
    return length == 0 ? (lp_jo_triple){0, -ONE, 0}
                       : (lp_jo_triple){cross.x * ONE / length, cross.y * ONE / length, cross.z * ONE / length};
}

static int64_t cone_weight(const lp_jo_light *light, lp_jo_triple offset, int32_t distance) {
    if (light->inner == light->outer) {
        return ONE;
    }
    const int64_t cosine = dot(light->axis, offset) / distance;
    return cosine <= light->outer   ? 0
           : cosine >= light->inner ? ONE
                                    : ONE * (cosine - light->outer) / (light->inner - light->outer);
}

/* With 12 bits of fraction, in 32 bits. */
static int64_t falloff(const lp_jo_light *light, int64_t distance) {
    const int dropped_bits = light->radius >= 1024 ? 10 : 0;
    const int64_t square = light->radius * light->radius >> dropped_bits;
    if (square >= 1 << 20) {
        light->tally->overflows[LP_EXCESS_FALLOFF]++;
    }
    return (uint32_t)square * 4096U / (square + (distance * distance >> dropped_bits));
}

/* Corners that wait for their shadow rays. */
typedef struct shadow_list {
    int count;
    int corners[LP_MOST_RAYS];
    lp_jo_triple offsets[LP_MOST_RAYS];
    int clear_rays[LP_MOST_RAYS];
} shadow_list;

static lp_vec3 to_metres(const lp_jo_light *light, lp_jo_triple fixed) {
    return lp_vec3_scale((lp_vec3){fixed.x, fixed.y, fixed.z}, 1 / (light->units_per_metre * UNIT));
}

/* A ray follows the offset in whole units, and so can miss its corner. One that is too short counts as blocked. */
static void trace_from(const lp_jo_light *light, int shift_x, int shift_z, shadow_list *list) {
    const lp_geometry *geometry = light->tracer->geometry;
    const lp_vec3 start = lp_vec3_add(to_metres(light, light->position),
                                      to_metres(light, (lp_jo_triple){shift_x * UNIT, 0, shift_z * UNIT}));
    lp_ray_lanes rays[LP_MOST_RAYS / LP_LANE_COUNT];
    const int packet_count = (list->count + LP_LANE_COUNT - 1) / LP_LANE_COUNT;
    for (int packet = 0; packet < packet_count; packet++) {
        lp_set_rays(&rays[packet], lp_spread_int(0), lp_spread3(lp_narrow(lp_world_point(geometry, start))),
                    lp_spread3((lp_float3){1, 1, 1}), 0);
    }
    for (int i = 0; i < list->count; i++) {
        const lp_jo_triple offset = {list->offsets[i].x - shift_x, list->offsets[i].y, list->offsets[i].z - shift_z};
        const int32_t length = whole_length(offset);
        if (length > RAY_BIAS) {
            const double share = geometry->units_per_metre / light->units_per_metre * (length - RAY_BIAS) / length;
            lp_set_lane(&rays[i / LP_LANE_COUNT].direction, i % LP_LANE_COUNT,
                        lp_narrow(lp_vec3_scale((lp_vec3){offset.x, offset.y, offset.z}, share)));
            rays[i / LP_LANE_COUNT].reach[i % LP_LANE_COUNT] = 1;
        }
    }
    lp_trace_shadows(light->tracer, rays, packet_count, LP_COHERENT);
    for (int i = 0; i < list->count; i++) {
        list->clear_rays[i] += rays[i / LP_LANE_COUNT].reach[i % LP_LANE_COUNT] > 0;
    }
}

static void cast_shadows(const lp_jo_light *light, shadow_list *list, int64_t gains[]) {
    static const int SHIFTS[RAY_COUNT][2] = {
        {0, 0}, {RAY_SPREAD, 0}, {-RAY_SPREAD, 0}, {0, RAY_SPREAD}, {0, -RAY_SPREAD}};
    memset(list->clear_rays, 0, sizeof list->clear_rays);
    for (int ray = 0; ray < RAY_COUNT; ray++) {
        trace_from(light, SHIFTS[ray][0], SHIFTS[ray][1], list);
    }
    for (int i = 0; i < list->count; i++) {
        gains[list->corners[i]] = gains[list->corners[i]] * list->clear_rays[i] / RAY_COUNT;
    }
}

/* 64 to a gouraud step. */
static int64_t unshadowed_gain(const lp_jo_light *light, lp_jo_triple offset, int32_t distance, lp_jo_triple normal) {
    if (distance > 4 * light->radius) {
        return 0;
    }
    if (distance <= NEAR_ZONE) {
        return 4 * light->strength;
    }
    const int64_t facing = llabs(dot(normal, offset)) / distance;
    const int64_t faced = light->strength * (facing > LEAST_FACING ? facing : LEAST_FACING) / ONE;
    return faced * cone_weight(light, offset, distance) / ONE * falloff(light, distance) / 1024;
}

void lp_jo_add_light(const lp_jo_light *light, int count, const lp_jo_corner corners[], int64_t sums[][3]) {
    int64_t gains[LP_MOST_RAYS];
    shadow_list list;
    list.count = 0;
    for (int i = 0; i < count; i++) {
        const lp_jo_triple from = light->position, to = corners[i].position;
        const lp_jo_triple offset = {whole_gap(from.x, to.x, light->tally), whole_gap(from.y, to.y, light->tally),
                                     whole_gap(from.z, to.z, light->tally)};
        const int32_t distance = whole_length(offset);
        gains[i] = unshadowed_gain(light, offset, distance, corners[i].normal);
        if (gains[i] > 0 && distance > NEAR_ZONE) {
            list.offsets[list.count] = offset;
            list.corners[list.count++] = i;
        }
    }
    if (light->tracer && list.count > 0) {
        cast_shadows(light, &list, gains);
    }
    for (int i = 0; i < count; i++) {
        if (gains[i] > MOST_GAIN) {
            light->tally->overflows[LP_EXCESS_GAIN]++;
            gains[i] = MOST_GAIN;
        }
        for (int channel = 0; channel < 3; channel++) {
            sums[i][channel] += gains[i] * light->point->rgb[channel] / 64 * light->point->intensity;
        }
    }
}

typedef struct jo_state {
    lp_jo_light light;
    const lp_geometry *geometry;
    lp_rgb illuminance; /* lux for each of lp_jo_add_light's units */
} jo_state;

/* Places are a hair off their surface, which the engine would floor to the unit below a level floor's own. */
static lp_vec3 snap(const jo_state *jo, lp_vec3 point) {
    const double grid = 64 * jo->light.units_per_metre;
    return (lp_vec3){round(point.x * grid) / grid, round(point.y * grid) / grid, round(point.z * grid) / grid};
}

static void illuminate(const void *state, int count, const lp_float3 positions[], const lp_float3 normals[],
                       lp_float3 illuminances[]) {
    const jo_state *jo = state;
    lp_jo_corner corners[LP_MOST_RAYS] = {0};
    int64_t sums[LP_MOST_RAYS][3] = {0};
    for (int i = 0; i < count; i++) {
        const float scale = ONE + 0x1p-8F; /* so that a rounded 1 is not cut to 255 */
        corners[i] = (lp_jo_corner){
            lp_jo_position(&jo->light, snap(jo, lp_scene_point(jo->geometry, lp_widen(positions[i])))),
            {(int32_t)(normals[i].x * scale), (int32_t)(normals[i].y * scale), (int32_t)(normals[i].z * scale)}};
    }
    lp_jo_add_light(&jo->light, count, corners, sums);
    for (int i = 0; i < count; i++) {
        const lp_rgb sum = {(double)sums[i][0], (double)sums[i][1], (double)sums[i][2]};
        illuminances[i] = lp_narrow_rgb(lp_rgb_multiply(sum, jo->illuminance));
    }
}

bool lp_prepare_jo_shader(lp_light_workshop *workshop, const lp_jo_light *light, lp_rgb tint, lp_shader *shader) {
    jo_state *state = LP_NEW(workshop->arena, jo_state, 1, workshop->error);
    if (state) {
        *state = (jo_state){*light, workshop->geometry, lp_rgb_scale(tint, LP_LUX_PER_STEP / LP_JO_STEP)};
    }
    *shader = (lp_shader){.state = state, .illuminate = illuminate};
    return state != NULL;
}
