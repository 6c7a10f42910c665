/* A light as a plug-in is told of it, and the calls to that plug-in. */
#include "light/profile_table.h"
#include "lightproof/plugin.h"
#include "realtime/stand_in.h"
#include "scene/compass.h"
#include "scene/realtime.h"

enum {
    PROFILE_ROWS = 181,
    PROFILE_COLUMNS = 361,
    FIXED_ONE = 1 << 16
};

/* The header's numbers are declared here as floats, and for a fixed-point plug-in they carry its integers. */
typedef union number {
    lightproof_number held;
    int32_t fixed;
} number;

typedef struct translator {
    bool is_fixed;
    uint64_t misfits;
} translator;

/* Lights that share a texture or a profile share its texels. */
typedef struct lp_texel_list {
    const void *source;
    const lightproof_rgb *texels;
    struct lp_texel_list *next;
} lp_texel_list;

typedef struct plugin_state {
    lp_stand_in_order order;
    lightproof_light light;
} plugin_state;

static lightproof_number give(translator *format, double value) {
    if (!format->is_fixed) {
        return (float)value;
    }
    const double fixed = rint(value * FIXED_ONE);
    format->misfits += fabs(fixed) > INT32_MAX;
    return (number){.fixed = (int32_t)lp_lesser(lp_greater(fixed, -INT32_MAX), INT32_MAX)}.held;
}

static lightproof_vector give_vector(translator *format, lp_vec3 a) {
    return (lightproof_vector){give(format, a.x), give(format, a.y), give(format, a.z)};
}

static lightproof_rgb give_rgb(translator *format, lp_rgb color) {
    return (lightproof_rgb){give(format, color.r), give(format, color.g), give(format, color.b)};
}

static float take(const translator *format, lightproof_number value) {
    return format->is_fixed ? (float)(number){value}.fixed / FIXED_ONE : value;
}

static void note_fault(const plugin_state *plugin, lp_float3 position, lp_float3 normal, lp_float3 light) {
    const lp_vec3 at = lp_scene_point(plugin->order.tracer->geometry, lp_widen(position));
    if (!atomic_exchange(&plugin->order.tally->has_fault, true)) {
        lp_set_error(&plugin->order.tally->fault,
                     "%s: %s returned %s at the point \"%.9g %.9g %.9g %.6g %.6g %.6g\"; look for a division by 0, or "
                     "a root, power or arc cosine out of range",
                     plugin->light.name, plugin->order.name,
                     isnan(light.x) || isnan(light.y) || isnan(light.z) ? "NaN" : "infinity", at.x, at.y, at.z,
                     normal.x, normal.y, normal.z);
    }
}

static void illuminate(const void *state, int count, const lp_float3 positions[], const lp_float3 normals[],
                       lp_float3 illuminances[]) {
    const plugin_state *plugin = state;
    const lp_stand_in_order *order = &plugin->order;
    translator format = {.is_fixed = order->plugin->is_fixed};
    lightproof_point points[LP_MOST_RAYS] = {0};
    lightproof_rgb results[LP_MOST_RAYS] = {0};
    for (int i = 0; i < count; i++) {
        points[i].position = give_vector(&format, lp_scene_point(order->tracer->geometry, lp_widen(positions[i])));
        points[i].normal = give_vector(&format, lp_widen(normals[i]));
    }
    if (format.misfits > 0) {
        order->tally->overflows[LP_EXCESS_POSITION] += format.misfits;
    }
    order->plugin->shade(&plugin->light, (size_t)count, points, results);
    for (int i = 0; i < count; i++) {
        const lp_float3 light = {take(&format, results[i].r), take(&format, results[i].g), take(&format, results[i].b)};
        if (!isfinite(light.x) || !isfinite(light.y) || !isfinite(light.z)) {
            note_fault(plugin, positions[i], normals[i], light);
            return;
        }
        illuminances[i] = light;
    }
}

static void tabulate_profile(const lp_profile_table *table, translator *format, lightproof_rgb texels[]) {
    for (int i = 0; i < PROFILE_ROWS * PROFILE_COLUMNS; i++) {
        const int gamma = i / PROFILE_COLUMNS, plane = i % PROFILE_COLUMNS;
        const lp_vec3 direction = {lp_sine_of_degrees(gamma) * lp_cosine_of_degrees(plane),
                                   lp_sine_of_degrees(gamma) * lp_sine_of_degrees(plane), -lp_cosine_of_degrees(gamma)};
        const lp_vec3_lanes lanes = lp_spread3(lp_narrow(direction));
        const double share = lp_read_profile_table(table, &lanes)[0];
        texels[i] = give_rgb(format, (lp_rgb){share, share, share});
    }
}

static bool give_texels(lp_light_workshop *workshop, lp_texel_list **tables, const lp_light *light, translator *format,
                        lightproof_light *given) {
    const lp_image *texture = light->type == LP_RECT ? light->rect.texture : NULL;
    const lp_profile *profile = light->type == LP_OMNI ? light->omni.profile : NULL;
    const void *source = texture ? (const void *)texture : profile;
    if (!source) {
        return true;
    }
    given->columns = texture ? (uint32_t)texture->width : PROFILE_COLUMNS;
    given->rows = texture ? (uint32_t)texture->height : PROFILE_ROWS;
    for (const lp_texel_list *known = *tables; known; known = known->next) {
        if (known->source == source) {
            given->texels = known->texels;
            return true;
        }
    }
    lp_texel_list *added = LP_NEW(workshop->arena, lp_texel_list, 1, workshop->error);
    lightproof_rgb *texels =
        LP_NEW(workshop->arena, lightproof_rgb, (size_t)given->columns * given->rows, workshop->error);
    const lp_profile_table *table = profile ? lp_prepare_profile(workshop, profile) : NULL;
    if (!added || !texels || (profile && !table)) {
        return false;
    }
    for (size_t i = 0; texture && i < lp_count_pixels(texture); i++) {
        texels[i] = give_rgb(format, (lp_rgb){texture->rgb[3 * i], texture->rgb[3 * i + 1], texture->rgb[3 * i + 2]});
    }
    if (table) {
        tabulate_profile(table, format, texels);
    }
    *added = (lp_texel_list){source, given->texels = texels, *tables};
    *tables = added;
    return true;
}

static void give_frame(translator *format, lp_vec3 position, const lp_frame *frame, double sign,
                       lightproof_light *given) {
    given->position = give_vector(format, position);
    given->direction = give_vector(format, lp_vec3_scale(frame->z, sign));
    given->right = give_vector(format, frame->x);
    given->up = give_vector(format, frame->y);
}

static void give_cone(translator *format, double inner_angle, double outer_angle, lightproof_light *given) {
    given->inner_angle = give(format, inner_angle);
    given->outer_angle = give(format, outer_angle);
}

/* Returns the name of its type. */
static const char *describe(const lp_geometry *geometry, const lp_light *light, const lp_emitter *emitter,
                            translator *format, lightproof_light *given) {
    switch (light->type) {
    case LP_SUN:
        given->type = LIGHTPROOF_SUN;
        given->amount = give_rgb(format, lp_rgb_scale(light->tint, light->sun.illuminance));
        given->direction = give_vector(format, lp_vec3_scale(light->sun.to_sun, -1));
        give_cone(format, 0, light->sun.half_angle, given);
        return "SUN";
    case LP_SKY:
        given->type = LIGHTPROOF_SKY;
        given->amount = give_rgb(format, lp_rgb_scale(light->tint, light->sky.luminance));
        given->direction = give_vector(format, lp_vec3_scale(light->sky.zenith, -1));
        given->is_overcast = light->sky.overcast;
        return "SKY";
    case LP_OMNI:
        given->type = light->omni.is_spot ? LIGHTPROOF_SPOT : LIGHTPROOF_OMNI;
        given->amount = give_rgb(format, lp_peak_intensity(geometry, emitter));
        give_frame(format, light->omni.position, &light->omni.frame, -1, given);
        give_cone(format, light->omni.inner_angle, light->omni.outer_angle, given);
        given->radius = give(format, light->omni.radius);
        given->max_radius = give(format, lp_realtime_of(light).max_radius);
        return light->omni.is_spot ? "SPOT" : "OMNI";
    case LP_RECT:
        given->type = LIGHTPROOF_RECT;
        given->amount = give_rgb(format, lp_rgb_scale(light->tint, light->rect.luminance));
        give_frame(format, light->rect.position, &light->rect.frame, 1, given);
        given->width = give(format, light->rect.width);
        given->height = give(format, light->rect.height);
        given->door_depth = give(format, light->rect.door_depth);
        given->door_flare = give(format, light->rect.door_flare);
        return "RECT";
    case LP_JO_POINT:
        break;
    }
    const lp_jo_point *point = &light->jo_point;
    given->type = LIGHTPROOF_JO_POINT;
    given->amount = give_rgb(format, lp_jo_illuminance(light));
    given->position = give_vector(format, point->position);
    given->radius = give(format, point->radius);
    if (point->is_spot) {
        given->direction = give_vector(format, point->direction);
        give_cone(format, lp_jo_inner_angle(point), point->half_angle, given);
    }
    return "JO_POINT";
}

bool lp_prepare_plugin_shader(lp_light_workshop *workshop, lp_texel_list **tables, const lp_stand_in_order *order,
                              const lp_emitter *emitter, lp_shader *shader) {
    const lp_light *light = &order->scene->lights[emitter->number];
    plugin_state *state = LP_NEW(workshop->arena, plugin_state, 1, workshop->error);
    if (!state) {
        return false;
    }
    *shader = (lp_shader){.state = state, .illuminate = illuminate};
    *state = (plugin_state){*order, {.number = light->number, .name = light->name}};
    translator format = {.is_fixed = order->plugin->is_fixed};
    const char *type = describe(workshop->geometry, light, emitter, &format, &state->light);
    if (!(order->plugin->flags & state->light.type)) {
        return LP_FAIL(workshop->error, "%s: %s does not list LIGHTPROOF_%s; add that, or disable the light",
                       light->name, order->name, type);
    }
    return give_texels(workshop, tables, light, &format, &state->light) &&
           (format.misfits == 0 ||
            LP_FAIL(workshop->error,
                    "%s: a number of this light is past 32767, where the Q16.16 of %s ends; scale it down", light->name,
                    order->name));
}
