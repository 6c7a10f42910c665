#include "realtime/stand_in.h"

#include "lightproof/plugin.h"
#include "realtime/jo_engine.h"
#include "scene/realtime.h"

typedef struct stand_in_workshop {
    lp_light_workshop tools;
    const lp_stand_in_order *order;
    const lp_material *not_diffuse, *of_radiance; /* one of each that is in use, or null */
    struct lp_texel_list *tables;
} stand_in_workshop;

static void aim_at_center(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                          lp_arrival_lanes *arrival) {
    (void)random;
    lp_aim_at(arrival, lp_subtract(lp_spread3(*(const lp_float3 *)state), receiver->position));
}

/* What is left of the true light is where its hard shadows come from. */
static bool shrink_to_point(stand_in_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    static const lp_light_model center = {.sample = aim_at_center};
    if (light->type == LP_SUN) {
        lp_light point = *light;
        point.sun.half_angle = 0;
        return lp_prepare_sun(&workshop->tools, &point, emitter);
    }
    emitter->model = &center;
    return lp_keep_state(&workshop->tools, &emitter->extent.center, sizeof emitter->extent.center, emitter);
}

static lp_shader *add_shader(stand_in_workshop *workshop, lp_emitter *emitter) {
    lp_shader *shader = LP_NEW(workshop->tools.arena, lp_shader, 1, workshop->tools.error);
    emitter->shader = shader;
    return shader;
}

static bool check_material(const stand_in_workshop *workshop, const lp_light *light, const lp_material *material,
                           const char *allowed) {
    return !material || LP_FAIL(workshop->tools.error,
                                "%s: the %s back end puts this light on %s materials only, which \"%s\" is not; change "
                                "it, or use --quantity illuminance",
                                light->name, workshop->order->name, allowed, material->name);
}

static bool prepare_jo_point(stand_in_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    const lp_stand_in_order *order = workshop->order;
    const lp_jo_light jo = lp_prepare_jo_light(order->scene, light, 1, order->tracer, order->tally);
    lp_shader *shader = add_shader(workshop, emitter);
    emitter->shadows = false; /* it traces its own */
    return shader && lp_prepare_jo_shader(&workshop->tools, &jo, light->tint, shader);
}

static bool prepare_rect(stand_in_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    lp_shader *shader = add_shader(workshop, emitter);
    return shader && shrink_to_point(workshop, light, emitter) &&
           lp_prepare_realtime_rect(&workshop->tools, light, shader);
}

static bool prepare_realtime(stand_in_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    emitter->shadows = lp_has_realtime_shadows(light);
    switch (light->type) {
    case LP_SUN:
        return shrink_to_point(workshop, light, emitter);
    case LP_SKY:
        return true;
    case LP_OMNI:
        return lp_prepare_realtime_omni(&workshop->tools, workshop->order->scene, light, emitter);
    case LP_RECT:
        return prepare_rect(workshop, light, emitter);
    case LP_JO_POINT:
        return prepare_jo_point(workshop, light, emitter);
    }
    return false;
}

static bool prepare_plugin(stand_in_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    const bool is_wide = light->type == LP_RECT || light->type == LP_SKY;
    lp_shader *shader = add_shader(workshop, emitter);
    emitter->shadows &= (workshop->order->plugin->flags & LIGHTPROOF_SHADOWS) != 0;
    return shader && lp_prepare_plugin_shader(&workshop->tools, &workshop->tables, workshop->order, emitter, shader) &&
           (!is_wide || check_material(workshop, light, workshop->not_diffuse, "diffuse")) &&
           (emitter->shadows || shrink_to_point(workshop, light, emitter));
}

static bool prepare_light(stand_in_workshop *workshop, lp_emitter *emitter) {
    const lp_stand_in_order *order = workshop->order;
    const lp_light *light = &order->scene->lights[emitter->number];
    if (light->radiance && (light->radiance->patterns || light->radiance->type == LP_SPOTLIGHT)) {
        return LP_FAIL(workshop->tools.error, "%s: the %s back end cannot express Radiance's patterns and spotlights",
                       light->name, order->name);
    }
    emitter->steadier = NULL;
    return (order->plugin ? prepare_plugin : prepare_realtime)(workshop, light, emitter) &&
           (!emitter->shader || check_material(workshop, light, workshop->of_radiance, "diffuse, glossy and cutoff"));
}

/* In a game an emissive shape glows, and lights nothing. A plug-in would be blamed for that. */
static bool survey_materials(stand_in_workshop *workshop) {
    const lp_stand_in_order *order = workshop->order;
    for (const lp_shape *shape = order->scene->shapes; shape < order->scene->shapes + order->scene->shape_count;
         shape++) {
        const lp_material *material = &order->scene->materials[shape->material];
        if (material->type == LP_EMISSIVE && order->plugin) {
            return LP_FAIL(workshop->tools.error, "\"%s\" is emissive, and a plug-in is given lights only; use a rect",
                           material->name);
        }
        material = lp_reflecting_part(material);
        if (order->reads_materials && material->type != LP_DIFFUSE && material->type != LP_EMISSIVE) {
            workshop->not_diffuse = material;
            workshop->of_radiance = material->type == LP_RADIANCE ? material : workshop->of_radiance;
        }
    }
    return true;
}

bool lp_prepare_stand_ins(lp_arena *arena, const lp_stand_in_order *order, const lp_lighting *truth,
                          lp_lighting *stand_ins, lp_error *error) {
    stand_in_workshop workshop = {
        {.arena = arena, .store = order->store, .geometry = order->tracer->geometry, .error = error}, .order = order};
    bool is_ready = survey_materials(&workshop);
    for (lp_light_kind kind = 0; is_ready && kind < LP_LIGHT_KIND_COUNT; kind++) {
        const lp_light_set *true_set = &truth->sets[kind];
        lp_light_set *set = &stand_ins->sets[kind];
        *set = (lp_light_set){.kind = kind, .emitters = LP_NEW(arena, lp_emitter, order->scene->light_count, error)};
        is_ready = set->emitters != NULL;
        for (size_t i = 0; is_ready && i < true_set->count && !true_set->emitters[i].is_surface; i++) {
            set->emitters[set->count++] = true_set->emitters[i];
            is_ready = prepare_light(&workshop, &set->emitters[i]);
        }
        is_ready = is_ready && lp_finish_light_set(arena, order->tracer, set, error);
    }
    return is_ready;
}
