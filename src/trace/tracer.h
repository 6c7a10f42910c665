/* Ray queries against a scene's geometry, a batch at a time. */
#pragma once

#include "trace/wide_tree.h"

enum {
    LP_MOST_RAYS = 512, /* in a batch; a power of two */
    LP_FAN_SIZE = 16
};

typedef struct lp_ray_lanes {
    lp_vec3_lanes origin, direction;
    lp_floats reach; /* in lengths of `direction`; a ray with a negative one is not traced */
} lp_ray_lanes;

typedef struct lp_ray {
    lp_float3 origin, direction;
    float reach;
} lp_ray;

typedef enum lp_primitive_kind {
    LP_NOTHING = -1,
    LP_TRIANGLE,
    LP_CURVED
} lp_primitive_kind;

typedef struct lp_hit_lanes {
    lp_ray_lanes ray; /* its reach becomes the distance to the hit */
    lp_ints primitive;
    lp_ints kind;
} lp_hit_lanes;

/* Which of a batch's rays mostly keep together. Only speed depends on it. */
typedef enum lp_coherence {
    LP_SCATTERED,
    LP_COHERENT,
    LP_FANS /* each run of LP_FAN_SIZE */
} lp_coherence;

typedef struct lp_tracer {
    const lp_geometry *geometry;
    lp_wide_tree tree;
} lp_tracer;

/* The geometry must outlive the tracer. */
bool lp_create_tracer(lp_arena *arena, const lp_geometry *geometry, int threads, lp_tracer *tracer, lp_error *error)
    LP_PER_LEVEL(lp_create_tracer);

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
}

/* For each corner, a multiple of its weight where the ray crosses the triangle's plane; all have one sign if that is
 * inside. Each is the Pluecker product with the opposite edge, and triangles that share an edge get exactly the same
 * number or its negative, so no ray passes between them. */
LP_INLINE lp_vec3_lanes lp_pass_edges(const lp_vec3_lanes corners[3], lp_vec3_lanes origin, lp_vec3_lanes direction) {
    lp_floats sides[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const lp_vec3_lanes from = lp_subtract(corners[(i + 2) % 3], origin);
        const lp_vec3_lanes to = lp_subtract(corners[(i + 1) % 3], origin);
        const lp_vec3_lanes moment = lp_cross(lp_subtract(to, from), lp_add(to, from));
        sides[i] = moment.x * direction.x + (moment.y * direction.y + moment.z * direction.z);
    }
    return (lp_vec3_lanes){sides[0], sides[1], sides[2]};
}

LP_INLINE lp_mask lp_is_blocked(const lp_ray_lanes *rays) {
    return rays->reach == -INFINITY;
}
