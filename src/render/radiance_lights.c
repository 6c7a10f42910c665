/* Radiance's lights, and the two kinds of light that its materials tell apart: from sources, and all else. */
#include "render/radiance.h"

lp_rgb_lanes lp_emit(const lp_cal_space *space, const lp_radiance_material *material, const lp_meeting_lanes *meeting,
                     lp_mask lanes) {
    if (material->type == LP_SPOTLIGHT) {
        lanes &= lp_versine_between(lp_negate(meeting->direction), lp_spread3(lp_narrow(material->spot.aim))) <=
                 (float)lp_versine(material->spot.half_angle);
    }
    return lp_keep3(lanes, lp_run_patterns(space, lp_any(lanes) ? material->patterns : NULL, meeting, lanes));
}

typedef struct cover_search {
    const lp_light_set *set;
    const lp_emitter *glow;
    const lp_vec3_lanes *direction;
    lp_mask is_covered;
} cover_search;

/* Where distant sources overlap, a ray sees a light in place of any glow, and the first glow in place of the rest. */
static void look_for_cover(void *context, int light, lp_mask lanes) {
    cover_search *search = context;
    const lp_emitter *other = &search->set->emitters[light];
    if (other->radiance && (other->radiance->type != LP_GLOW || other->number < search->glow->number)) {
        lp_arrival_lanes seen = {.direction = *search->direction};
        search->is_covered |= lanes & other->model->look(other->state, &(lp_vec3_lanes){0}, &seen);
    }
}

lp_rgb_lanes lp_shape_emission(const lp_batch *batch, int packet, const lp_emitter *emitter,
                               const lp_vec3_lanes *origin, const lp_arrival_lanes *arrival, lp_mask lanes) {
    if (emitter->radiance->type == LP_GLOW && lp_any(lanes & (arrival->distance == LP_FAR_AWAY))) {
        cover_search search = {&batch->world->lighting.sets[LP_DISTANT_LIGHTS], emitter,
                               .direction = &arrival->direction};
        lp_visit_lights_along(&search.set->tree, &(lp_vec3_lanes){0}, &arrival->direction, lanes, look_for_cover,
                              &search);
        lanes &= ~search.is_covered;
    }
    const lp_meeting_lanes meeting = {lp_add_scaled(*origin, arrival->direction, arrival->distance),
                                      arrival->direction,
                                      arrival->normal,
                                      lp_spread_int(-1),
                                      arrival->distance,
                                      lp_path_lengths(batch, packet, lanes) + arrival->distance};
    return lp_emit(&batch->world->radiance.space, emitter->radiance, &meeting, lanes);
}

/* What each lane's light is to its vertex. */
typedef struct standing {
    lp_rgb_lanes emission; /* as a share of the luminance */
    lp_floats focusing;    /* a further share when it lights a surface */
    lp_mask is_source;
} standing;

static void judge_light(const lp_batch *batch, const lp_incoming *light, const lp_emitter *emitter, lp_mask lanes,
                        standing *judged) {
    const lp_world *world = batch->world;
    const lp_light *stated = emitter->is_surface ? NULL : &world->scene->lights[emitter->number];
    const lp_radiance_material *material = emitter->radiance;
    if (!material) {
        judged->is_source |= lanes & -!(stated && stated->type == LP_SKY);
        return;
    }
    const lp_vec3_lanes *position = &batch->vertices[light->packet].position;
    /* Radiance measures to the centre of a sphere. */
    const lp_floats distance = stated && stated->type == LP_OMNI
                                   ? lp_length(lp_subtract(lp_spread3(emitter->extent.center), *position))
                                   : light->arrival->distance;
    const double scale = world->geometry.units_per_metre;
    const bool is_limited = material->type == LP_GLOW && material->glow_radius >= 0;
    judged->is_source |=
        lanes & ((distance <= (float)fmin(material->glow_radius * scale, LP_FAR_AWAY / 2)) | -!is_limited);
    if (world->radiance.has_shaped_lights) {
        const lp_floats nearness = distance / (distance + (float)(material->spot.focus * scale));
        judged->focusing =
            lp_select(lanes, material->glow_radius < 0 ? lp_spread(0) : nearness * nearness, judged->focusing);
        judged->emission = lp_select3(
            lanes, lp_shape_emission(batch, light->packet, emitter, position, light->arrival, lanes), judged->emission);
    }
}

static standing judge_lights(const lp_batch *batch, const lp_incoming *light) {
    standing judged = {lp_grey(lp_spread(1)), .focusing = lp_spread(1)};
    lp_mask remaining = light->lanes;
    lp_mask group;
    for (int index; lp_take_group(light->lights, &remaining, &index, &group);) {
        judge_light(batch, light, &light->set->emitters[index], group, &judged);
    }
    return judged;
}

/* From the materials' own share to that for this light. */
static lp_rgb_lanes adapt_share(const lp_batch *batch, const lp_incoming *light, const standing *judged, lp_mask lanes,
                                lp_rgb_lanes share) {
    const lp_vertex_lanes *vertex = &batch->vertices[light->packet];
    const lp_radiance_lanes *here = &batch->radiance[light->packet];
    const lp_floats density = light->arrival->density;
    lp_source_query query = {&here->meeting, &here->parts, &vertex->shading, light->arrival->direction,
                             lp_keep(density > 0, 1 / density)};
    if (light->set->kind == LP_TWO_SIDED_LIGHTS) {
        query.to_light = lp_fold_to_front(query.to_light, vertex->shading.normal);
    }
    lp_mask remaining = lanes & judged->is_source;
    lp_mask group;
    for (int index; lp_take_group(vertex->material, &remaining, &index, &group);) {
        const lp_reflector *reflector = &batch->world->materials[index];
        if (reflector->material->type == LP_RADIANCE) {
            share = lp_select3(
                group, lp_reflect_source(&batch->world->radiance.space, reflector, &query, group, &share), share);
        }
    }
    return lp_scale(lp_multiply(share, judged->emission), judged->focusing);
}

void lp_reflect_by_radiance(const lp_batch *batch, const lp_incoming *light, lp_reflection_lanes *reflection) {
    const standing judged = judge_lights(batch, light);
    /* A direction that the material drew is dropped where its own share is black, so there it is no rival. */
    reflection->density = lp_keep(lp_sum(reflection->share) > 0, reflection->density);
    reflection->share = adapt_share(batch, light, &judged, light->lanes, reflection->share);
}

lp_rgb_lanes lp_weigh_by_radiance(const lp_batch *batch, const lp_incoming *light) {
    const lp_vertex_lanes *vertex = &batch->vertices[light->packet];
    const standing judged = judge_lights(batch, light);
    const lp_mask is_mirrored = light->lanes & lp_is_mirrored(vertex);
    /* As in Radiance, a mirror shows a light source to the camera but throws none of its light on to other surfaces. */
    lp_mask is_shown = is_mirrored;
    LP_FOR_EACH_LANE (lane, is_mirrored & judged.is_source) {
        is_shown[lane] = -!batch->histories[batch->paths[light->packet].slot[lane]].is_scattered;
    }
    const lp_rgb_lanes shown = lp_keep3(is_shown, lp_multiply(vertex->scatter.weight, judged.emission));
    const lp_mask is_drawn = light->lanes & ~is_mirrored;
    if (!lp_any(is_drawn)) {
        return shown;
    }
    lp_reflection_lanes own;
    lp_reflect(batch->world, vertex, is_drawn, &light->arrival->direction, &own);
    const lp_rgb_lanes share = adapt_share(batch, light, &judged, is_drawn, own.share);
    return lp_select3(is_drawn, lp_scale(share, lp_sum(vertex->scatter.weight) / lp_sum(own.share)), shown);
}
