/* Ray queries against a scene's geometry, a batch at a time. */
#pragma once

#include "trace/geometry.h"

/* Laid out as Embree's packets, so that nothing is copied. */
typedef struct lp_ray_lanes {
    lp_vec3_lanes origin;
    lp_floats start;
    lp_vec3_lanes direction;
    lp_floats time;
    lp_floats reach; /* in lengths of `direction`; a ray with a negative one is not traced */
    lp_ints layers, id, flags;
} lp_ray_lanes;

typedef enum lp_primitive_kind {
    LP_NOTHING = -1,
    LP_TRIANGLE,
    LP_CURVED
} lp_primitive_kind;

typedef struct lp_hit_lanes {
    lp_ray_lanes ray; /* its reach becomes the distance to the hit */
    lp_vec3_lanes rough_normal;
    lp_vec2_lanes weights; /* of a triangle's second and third corners */
    lp_ints primitive;
    lp_ints kind;
    lp_ints instances[5]; /* unused, but Embree writes there */
} lp_hit_lanes;

/* Whether neighbouring rays of a batch start close together and run alike, which decides how they are traversed. */
typedef enum lp_coherence {
    LP_SCATTERED,
    LP_COHERENT
} lp_coherence;

/* Shown each batch before it is traced, from any thread: how a benchmark gets at the rays that are really made. */
typedef struct lp_ray_observer {
    void (*observe)(void *context, void *embree_scene, const lp_hit_lanes *closest_hit_rays,
                    const lp_ray_lanes *shadow_rays, int packet_count);
    void *context;
} lp_ray_observer;

typedef struct lp_tracer {
    const lp_geometry *geometry;
    struct RTCDeviceTy *device;
    struct RTCSceneTy *scene;
    lp_ray_observer observer;
} lp_tracer;

/* The geometry must outlive the tracer. Release it whether or not this succeeds. */
bool lp_create_tracer(const lp_geometry *geometry, int threads, lp_tracer *tracer, lp_error *error)
    LP_PER_LEVEL(lp_create_tracer);
void lp_release_tracer(lp_tracer *tracer) LP_PER_LEVEL(lp_release_tracer);

void lp_find_hits(const lp_tracer *tracer, lp_hit_lanes hits[], int packet_count, lp_coherence coherence)
    LP_PER_LEVEL(lp_find_hits);

/* Read the answers with lp_is_blocked. */
void lp_trace_shadows(const lp_tracer *tracer, lp_ray_lanes rays[], int packet_count, lp_coherence coherence)
    LP_PER_LEVEL(lp_trace_shadows);

/* Visits at least every primitive that comes within `radius` of the point. */
typedef void lp_primitive_visitor(void *context, lp_primitive_kind kind, uint32_t primitive);
void lp_visit_nearby(const lp_tracer *tracer, lp_float3 point, float radius, lp_primitive_visitor *visit, void *context)
    LP_PER_LEVEL(lp_visit_nearby);

LP_INLINE void lp_set_rays(lp_ray_lanes *rays, lp_mask is_traced, lp_vec3_lanes origin, lp_vec3_lanes direction,
                           float reach) {
    rays->origin = origin;
    rays->direction = direction;
    rays->reach = lp_select(is_traced, lp_spread(reach), lp_spread(-1));
    rays->layers = lp_spread_int(-1);
    rays->start = rays->time = lp_spread(0);
    rays->id = rays->flags = lp_spread_int(0);
}

LP_INLINE lp_mask lp_is_blocked(const lp_ray_lanes *rays) {
    return rays->reach == -INFINITY;
}
