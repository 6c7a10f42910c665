/* Dagor's omni light: a point with a baked texture, a frame that follows from its direction, and a range. */
#include "light/ramp.h"
#include "photometry/bake_lookup.h"
#include "realtime/stand_in.h"
#include "scene/compass.h"
#include "scene/realtime.h"

typedef struct omni_state {
    lp_float3 position;
    lp_float3 intensity;         /* cd at the peak */
    float metres_squared;        /* in a square unit of world space */
    float inverse_range_squared; /* 1/m2; 0 without a range */
    bool is_spot;
    lp_cone_ramp cone;
    const lp_baked_profile *texture; /* or null */
    lp_float_frame frame;            /* the engine's */
} omni_state;

/* Lights with the same source and options share a texture. */
typedef struct lp_baked_list {
    const void *source;
    lp_bake_options options;
    lp_baked_profile texture;
    struct lp_baked_list *next;
} lp_baked_list;

static void sample(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                   lp_arrival_lanes *arrival) {
    (void)random;
    const omni_state *omni = state;
    lp_aim_at(arrival, lp_subtract(lp_spread3(omni->position), receiver->position));
    const lp_floats square = arrival->distance * arrival->distance * omni->metres_squared;
    const lp_floats ranges_squared = square * omni->inverse_range_squared;
    const lp_floats window = lp_positive(1 - ranges_squared * ranges_squared);
    /* The cap flattens it within a metre. */
    lp_floats share = lp_min(window * window / lp_max(square, lp_spread(1e-4F)), lp_spread(1));
    if (omni->texture && lp_any(share > 0)) {
        share *= lp_read_baked_profile(omni->texture, lp_into_frame(lp_spread_frame(&omni->frame), arrival->normal));
    }
    if (omni->is_spot) {
        const lp_floats ramp = lp_read_ramp(&omni->cone, arrival->normal);
        share *= ramp * ramp;
    }
    arrival->amount = lp_scale(lp_spread3(omni->intensity), share);
}

/* The engine keeps only the direction, so the pattern jumps as that nears the x axis, and "c0" is lost. */
static lp_frame find_engine_frame(const lp_scene *scene, lp_vec3 aim) {
    const lp_vec3 start = fabs(aim.x) < sqrt(0.5) ? (lp_vec3){1, 0, 0} : lp_other_level_axis(scene);
    const lp_vec3 y = lp_vec3_normalize(lp_vec3_cross(start, aim));
    return (lp_frame){lp_vec3_cross(aim, y), y, aim};
}

/* The engine's default layout wastes most profiles' textures, so only a chosen one is warned of. */
static bool bake(lp_light_workshop *workshop, const lp_light *light, const lp_bake_options *options,
                 lp_baked_profile *texture) {
    const bool is_chosen = options->layout.scale != 1 || options->layout.is_rotated;
    return (!is_chosen || lp_check_bake_options(light->omni.profile, options, workshop->error)) &&
           lp_bake_profile(&workshop->store->arena, light->omni.profile, options, texture, workshop->error);
}

static bool find_texture(lp_light_workshop *workshop, const lp_light *light, const lp_baked_profile **texture) {
    const lp_realtime realtime = lp_realtime_of(light);
    const void *source = realtime.texture ? (const void *)realtime.texture : light->omni.profile;
    lp_baked_list **baked = &workshop->store->baked;
    lp_baked_list *item = *baked;
    while (item && !(item->source == source && lp_are_bakes_alike(&item->options, &realtime.bake))) {
        item = item->next;
    }
    if (source && !item) {
        if (!(item = LP_NEW(&workshop->store->arena, lp_baked_list, 1, workshop->error))) {
            return false;
        }
        *item = (lp_baked_list){source, realtime.bake, .next = *baked};
        *baked = item;
        if (!(realtime.texture ? lp_adopt_light_texture(&workshop->store->arena, realtime.texture, realtime.bake.layout,
                                                        &item->texture, workshop->error)
                               : bake(workshop, light, &realtime.bake, &item->texture))) {
            return LP_FAIL_IN(workshop->error, "%s: realtime", light->name);
        }
    }
    *texture = item ? &item->texture : NULL;
    return true;
}

bool lp_prepare_realtime_omni(lp_light_workshop *workshop, const lp_scene *scene, const lp_light *light,
                              lp_emitter *emitter) {
    static const lp_light_model model = {.sample = sample};
    const lp_omni *omni = &light->omni;
    const lp_vec3 aim = lp_vec3_scale(omni->frame.z, -1);
    const double range = lp_realtime_of(light).max_radius;
    omni_state state = {.position = emitter->extent.center,
                        .intensity = lp_narrow_rgb(lp_peak_intensity(workshop->geometry, emitter)),
                        .metres_squared = (float)pow(workshop->geometry->units_per_metre, -2),
                        .inverse_range_squared = range > 0 ? (float)pow(range, -2) : 0,
                        .is_spot = omni->is_spot,
                        .cone = lp_prepare_ramp(aim, omni->inner_angle, omni->outer_angle),
                        .frame = lp_narrow_frame(find_engine_frame(scene, aim))};
    emitter->model = &model;
    return find_texture(workshop, light, &state.texture) && lp_keep_state(workshop, &state, sizeof state, emitter);
}
