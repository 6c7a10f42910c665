/* All the lights of a scene, in sets that are sampled apart. */
#pragma once

#include "light/light_tree.h"
#include "material/material.h"
#include "trace/tracer.h"

typedef enum lp_light_kind {
    LP_DISTANT_LIGHTS,   /* apart, or the sun would take every sample from the lamps of a room that it cannot enter */
    LP_LOCAL_LIGHTS,     /* emissive shapes too */
    LP_TWO_SIDED_LIGHTS, /* jo_point, which is not physical and so does not bounce */
    LP_LIGHT_KIND_COUNT
} lp_light_kind;

typedef struct lp_light_set {
    lp_light_kind kind;
    size_t count;
    lp_emitter *emitters;
    lp_light_tree tree;
    bool has_size, has_surface, has_visible_size; /* of any of them */
} lp_light_set;

typedef struct lp_lighting {
    lp_light_set sets[LP_LIGHT_KIND_COUNT];
} lp_lighting;

bool lp_prepare_lighting(lp_arena *arena, lp_light_store *store, const lp_scene *scene, const lp_reflector materials[],
                         const lp_tracer *tracer, bool is_plain, lp_lighting *lighting, lp_error *error)
    LP_PER_LEVEL(lp_prepare_lighting);

/* For a set whose emitters are all there. */
bool lp_finish_light_set(lp_arena *arena, const lp_tracer *tracer, lp_light_set *set, lp_error *error)
    LP_PER_LEVEL(lp_finish_light_set);

/* The receiver as the set's tree takes it. */
LP_INLINE lp_receiver_lanes lp_receiver_in_tree(const lp_light_set *set, lp_receiver_lanes receiver) {
    const lp_vec3_lanes zero = lp_spread3((lp_float3){0});
    return (lp_receiver_lanes){set->kind == LP_DISTANT_LIGHTS ? zero : receiver.position,
                               set->kind == LP_TWO_SIDED_LIGHTS ? zero : receiver.normal};
}
