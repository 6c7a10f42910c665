/* Paths at the surfaces of Radiance's materials. */
#include "render/radiance.h"
#include "scene/compass.h"

static bool reads_path_length(const lp_cal_program *program) {
    return program && lp_cal_inputs(program) & LP_CAL_BIT(LP_CAL_PATH_LENGTH);
}

static void plan_for(const lp_radiance_material *material, lp_radiance_plan *plan) {
    plan->has_shaped_lights |= material->type >= LP_LIGHT &&
                               (material->patterns || material->type == LP_SPOTLIGHT || material->glow_radius < 0);
    plan->reads_path_length |= reads_path_length(material->brdf) || reads_path_length(material->mirror) ||
                               reads_path_length(material->through);
    for (const lp_pattern *pattern = material->patterns; pattern; pattern = pattern->next) {
        plan->reads_path_length |= reads_path_length(pattern->program);
    }
}

lp_radiance_plan lp_plan_radiance(const lp_world *world) {
    const lp_scene *scene = world->scene;
    const lp_frame compass = lp_compass_frame(scene);
    lp_radiance_plan plan = {.space = {lp_narrow_frame(compass), lp_frame_project(&compass, world->geometry.origin),
                                       (float)(1 / world->geometry.units_per_metre)}};
    for (const lp_shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        const lp_reflector *reflector = &world->materials[shape->material];
        if (reflector->material->radiance) {
            plan_for(reflector->material->radiance, &plan);
            plan.is_used |= reflector->material->type == LP_RADIANCE;
            plan.has_clear_surfaces |= reflector->is_clear;
            plan.has_mirrors |= reflector->has_mirror;
        }
    }
    for (const lp_light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        if (light->radiance) {
            plan_for(light->radiance, &plan);
            plan.has_shaped_lights |=
                light->radiance->type == LP_GLOW && (light->type == LP_SUN || light->type == LP_SKY);
        }
    }
    plan.is_used |= plan.has_shaped_lights;
    return plan;
}

/* On the far side the vertex is moved across and turned round, so that lights need know nothing of transmission. */
static void choose_side(lp_batch *batch, int packet, lp_mask lanes) {
    lp_vertex_lanes *vertex = &batch->vertices[packet];
    lp_radiance_lanes *here = &batch->radiance[packet];
    const lp_parts_lanes *parts = &here->parts;
    const lp_floats mirror_worth = lp_largest(parts->mirror);
    const lp_floats far_chance = lp_keep(lanes, lp_balanced_chance(parts->far_worth, parts->near_worth + mirror_worth));
    lp_mask is_far = {0};
    if (lp_any(far_chance > 0)) {
        is_far = lp_draw_at(batch, packet, LP_DRAW_SIDE_AND_MIRROR).x < far_chance;
        lp_path_lanes *path = &batch->paths[packet];
        path->throughput = lp_scale(path->throughput, 1 / lp_select(is_far, far_chance, 1 - far_chance));
        vertex->position = lp_add(vertex->position, lp_keep3(is_far, vertex->through));
        vertex->through = lp_select3(is_far, lp_negate(vertex->through), vertex->through);
        vertex->shading.normal = lp_select3(is_far, lp_negate(vertex->shading.normal), vertex->shading.normal);
        vertex->lobe_angle = lp_keep(~is_far, vertex->lobe_angle);
    }
    vertex->shading.color = lp_select3(lanes, lp_select3(is_far, parts->far, parts->near), vertex->shading.color);
    here->mirror_chance = lp_keep(lanes & ~is_far, lp_balanced_chance(mirror_worth, parts->near_worth));
}

void lp_enter_radiance_surfaces(lp_batch *batch, int packet, const lp_surface_lanes *surface) {
    const lp_world *world = batch->world;
    const lp_vertex_lanes *vertex = &batch->vertices[packet];
    lp_radiance_lanes *here = &batch->radiance[packet];
    here->meeting = lp_meet_surface(&batch->hits[packet], surface, lp_path_lengths(batch, packet, vertex->is_active));
    lp_lengthen_paths(batch, packet, vertex->is_active, here->meeting.ray_length);
    lp_mask remaining = vertex->is_active;
    lp_mask entered = {0};
    lp_mask group;
    for (int index; lp_take_group(vertex->material, &remaining, &index, &group);) {
        const lp_reflector *reflector = &world->materials[index];
        if (reflector->material->type == LP_RADIANCE) {
            lp_parts_lanes parts;
            lp_find_parts(&world->radiance.space, reflector, &here->meeting, &surface->color, group, false, &parts);
            lp_merge_rows(group, &parts, &here->parts, sizeof parts);
            entered |= group;
        }
    }
    choose_side(batch, packet, entered);
}

void lp_scatter_at_mirrors(lp_batch *batch, int packet, lp_mask lanes) {
    lp_vertex_lanes *vertex = &batch->vertices[packet];
    const lp_radiance_lanes *here = &batch->radiance[packet];
    const lp_floats chance = lp_keep(lanes & (vertex->material != batch->world->sensor_material), here->mirror_chance);
    lp_mask is_mirrored = {0};
    if (lp_any(chance > 0)) {
        is_mirrored = lp_draw_at(batch, packet, LP_DRAW_SIDE_AND_MIRROR).y < chance;
        vertex->scatter.is_aimed &= ~is_mirrored;
        vertex->scatter.direction =
            lp_select3(is_mirrored, lp_normalize(lp_mirror(vertex->shading.to_viewer, vertex->shading.normal)),
                       vertex->scatter.direction);
        vertex->scatter.weight = lp_scale(lp_select3(is_mirrored, here->parts.mirror, vertex->scatter.weight),
                                          1 / lp_select(is_mirrored, chance, 1 - chance));
        vertex->scatter.density = lp_select(is_mirrored, lp_spread(INFINITY), vertex->scatter.density);
    }
    LP_FOR_EACH_LANE (lane, lanes & ~is_mirrored) {
        batch->histories[batch->paths[packet].slot[lane]].is_scattered = true;
    }
}
