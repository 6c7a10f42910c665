/* The steps that Radiance's materials and lights add to a path. Each is called only if the world's plan asks for it.
 *
 * At a surface a path chooses by chance: to pass straight through, which is not a bounce; else one side to be lit from;
 * and on the near side, after its light is gathered, a mirror ray or a scattered one. */
#pragma once

#include "render/batch.h"

/* radiance_surfaces.c */

lp_radiance_plan lp_plan_radiance(const lp_world *world) LP_PER_LEVEL(lp_plan_radiance);

/* Completes the active vertices of a packet that has just arrived. */
void lp_enter_radiance_surfaces(lp_batch *batch, int packet, const lp_surface_lanes *surface)
    LP_PER_LEVEL(lp_enter_radiance_surfaces);

/* Replaces some of the directions that were drawn with mirror rays, whose density is infinite. */
void lp_scatter_at_mirrors(lp_batch *batch, int packet, lp_mask lanes) LP_PER_LEVEL(lp_scatter_at_mirrors);

/* see_through.c */

/* Moves the hits of paths that pass through clear surfaces on to the surfaces where they stop. */
void lp_pass_through(lp_batch *batch) LP_PER_LEVEL(lp_pass_through);

/* Unblocks the queue's traced rays that met only clear surfaces, and filters their light. */
void lp_filter_shadows(lp_batch *batch) LP_PER_LEVEL(lp_filter_shadows);

/* radiance_lights.c */

/* Light that reaches a packet's vertices, perhaps from another light of the set in each lane. */
typedef struct lp_incoming {
    int packet;
    lp_mask lanes;
    const lp_light_set *set;
    lp_ints lights;
    const lp_arrival_lanes *arrival; /* with its density */
} lp_incoming;

/* For a direction that the light drew: puts the light's patterns and the material's rules for it into `reflection`. */
void lp_reflect_by_radiance(const lp_batch *batch, const lp_incoming *light, lp_reflection_lanes *reflection)
    LP_PER_LEVEL(lp_reflect_by_radiance);

/* For the direction that the material drew: what takes the place of its weight. */
lp_rgb_lanes lp_weigh_by_radiance(const lp_batch *batch, const lp_incoming *light) LP_PER_LEVEL(lp_weigh_by_radiance);

/* The share of an emitter's luminance that its patterns and its cone leave, and that no other source covers. */
lp_rgb_lanes lp_shape_emission(const lp_batch *batch, int packet, const lp_emitter *emitter,
                               const lp_vec3_lanes *origin, const lp_arrival_lanes *arrival, lp_mask lanes)
    LP_PER_LEVEL(lp_shape_emission);
lp_rgb_lanes lp_emit(const lp_cal_space *space, const lp_radiance_material *material, const lp_meeting_lanes *meeting,
                     lp_mask lanes) LP_PER_LEVEL(lp_emit);

/* How far the packet's paths have come so far; 0 unless a program reads that. */
static inline lp_floats lp_path_lengths(const lp_batch *batch, int packet, lp_mask lanes) {
    lp_floats lengths = {0};
    LP_FOR_EACH_LANE (lane, lanes & -batch->world->radiance.reads_path_length) {
        lengths[lane] = batch->histories[batch->paths[packet].slot[lane]].length;
    }
    return lengths;
}

static inline void lp_lengthen_paths(lp_batch *batch, int packet, lp_mask lanes, lp_floats lengths) {
    LP_FOR_EACH_LANE (lane, lanes & -batch->world->radiance.reads_path_length) {
        batch->histories[batch->paths[packet].slot[lane]].length += lengths[lane];
    }
}

LP_INLINE lp_meeting_lanes lp_meet_surface(const lp_hit_lanes *hits, const lp_surface_lanes *surface,
                                           lp_floats length_before) {
    return (lp_meeting_lanes){surface->position, hits->ray.direction, surface->normal,
                              surface->is_front, hits->ray.reach,     length_before + hits->ray.reach};
}
