/* Lights for the port, in the engine's order, and the exposure that fits them all. */
#include <float.h>

#include "backend/saturn_model.h"
#include "trace/contact.h"

enum {
    PEAK_EXPONENT = 60,     /* the brightest sample is under 2^61 steps, half of the range */
    SKY_WEIGHT = 1 << 14,   /* above the most that a sample of the sky weighs */
    CLOSEST_EXPONENT = -20, /* a lamp has room for surfaces this close, as a share of the scene's extent */
};

/* A light's amounts before exposure, in lux and cd/m2. */
typedef struct true_light {
    lp_rgb color; /* its brightest channel is 1, unless it is black */
    double strength, luminance;
    double peak; /* the most that one sample can give */
} true_light;

typedef struct converted_profile {
    struct converted_profile *next;
    const lp_profile *source;
    sp_profile held;
} converted_profile;

typedef struct light_job {
    lp_saturn_model *model;
    converted_profile *profiles;
    lp_error *error;
    const lp_light *light;
    const lp_emitter *emitter;
} light_job;

static sp_angles convert_angles(const light_job *job, const double degrees[], int count) {
    sp_angle *values = LP_NEW(&job->model->world->arena, sp_angle, (size_t)count, job->error);
    for (int i = 0; values && i < count; i++) {
        values[i] = lp_saturn_unit(degrees[i] / 360);
    }
    return (sp_angles){count, values};
}

/* Each is converted once. Null without memory. */
static const sp_profile *convert_profile(light_job *job, const lp_profile *profile) {
    static const sp_photometry TYPES[] = {[LP_TYPE_C] = SP_TYPE_C, [LP_TYPE_B] = SP_TYPE_B, [LP_TYPE_A] = SP_TYPE_A};
    for (const converted_profile *made = job->profiles; made; made = made->next) {
        if (made->source == profile) {
            return &made->held;
        }
    }
    const size_t count = (size_t)profile->vertical_count * (size_t)profile->horizontal_count;
    converted_profile *made = LP_NEW(&job->model->world->arena, converted_profile, 1, job->error);
    sp_unit *shares = LP_NEW(&job->model->world->arena, sp_unit, count, job->error);
    const sp_profile held = {TYPES[profile->type], convert_angles(job, profile->vertical, profile->vertical_count),
                             convert_angles(job, profile->horizontal, profile->horizontal_count), shares};
    if (!made || !shares || !held.vertical.values || !held.horizontal.values) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        shares[i] = lp_saturn_unit(profile->candela[i] / profile->peak);
    }
    *made = (converted_profile){job->profiles, profile, held};
    job->profiles = made;
    return &made->held;
}

static sp_cone convert_cone(bool is_spot, lp_vec3 axis, double inner_angle, double outer_angle) {
    return is_spot ? (sp_cone){lp_saturn_direction(axis), lp_saturn_versine(inner_angle),
                               sp_greatest(lp_saturn_versine(outer_angle), 1)}
                   : (sp_cone){0};
}

/* What the engine made of the light's amount, in its brightest channel: lux, or lux at 1 of the engine's units. */
static double engine_intensity(const light_job *job, const true_light *amounts) {
    const double strength = lp_strength(amounts->color);
    return strength > 0 ? job->emitter->extent.intensity / strength : 0;
}

/* Sets the strength and the peak from the illuminance at a distance of one step. */
static void set_intensity(const light_job *job, double at_one_step, true_light *amounts) {
    const double closest = fmax(ldexp(job->model->extent, CLOSEST_EXPONENT), 1);
    amounts->strength = at_one_step / (SP_NEAR * SP_NEAR);
    amounts->peak = fmax(at_one_step / (closest * closest), amounts->luminance);
}

static void convert_sun(const light_job *job, sp_light *held, true_light *amounts) {
    const lp_sun *sun = &job->light->sun;
    const lp_frame_lanes lanes = lp_frame_around(lp_spread3(lp_narrow(sun->to_sun)));
    const lp_vec3 x = lp_vec3_normalize(lp_vec3_reject(lp_widen(lp_get_lane(&lanes.x, 0)), sun->to_sun));
    held->type = SP_SUN;
    held->sun = (sp_sun){lp_saturn_frame((lp_frame){x, lp_vec3_cross(sun->to_sun, x), sun->to_sun}),
                         lp_saturn_versine(sun->half_angle)};
    amounts->strength = engine_intensity(job, amounts);
    amounts->luminance = held->is_visible ? amounts->strength / (2 * LP_PI * lp_versine(sun->half_angle)) : 0;
    amounts->peak = fmax(amounts->strength, amounts->luminance);
}

static void convert_sky(const light_job *job, sp_light *held, true_light *amounts) {
    held->type = SP_SKY;
    held->sky =
        (sp_sky){lp_saturn_direction(job->light->sky.zenith), lp_saturn_unit(job->light->sky.overcast ? 1 / 3.0 : 1)};
    amounts->luminance = job->light->sky.luminance * lp_brightest(job->light->tint);
    amounts->peak = amounts->luminance * SKY_WEIGHT;
}

static bool convert_omni(light_job *job, sp_light *held, true_light *amounts) {
    const lp_omni *omni = &job->light->omni;
    const sp_point position = lp_saturn_point(job->model, omni->position);
    held->type = SP_OMNI;
    held->omni = (sp_omni){
        .position = position,
        .radius = lp_saturn_length(job->model, omni->radius, 0, lp_saturn_room_around(position)),
        .cone = convert_cone(omni->is_spot, lp_vec3_scale(omni->frame.z, -1), omni->inner_angle, omni->outer_angle),
        .profile = omni->profile ? convert_profile(job, omni->profile) : NULL,
        .frame = lp_saturn_frame(omni->frame)};
    held->has_size &= held->omni.radius > 0;
    held->is_visible &= held->has_size;
    const double steps_per_unit = job->model->steps_per_metre / job->model->world->geometry.units_per_metre;
    set_intensity(job, engine_intensity(job, amounts) * steps_per_unit * steps_per_unit, amounts);
    return held->omni.profile || !omni->profile;
}

static bool convert_rect(const light_job *job, sp_light *held, true_light *amounts) {
    lp_saturn_model *model = job->model;
    const lp_rect *rect = &job->light->rect;
    const lp_saturn_texture *texture =
        rect->texture ? lp_convert_saturn_texture(model, rect->texture, job->error) : NULL;
    const sp_point position = lp_saturn_point(model, rect->position);
    const sp_fixed room = (sp_fixed)(lp_saturn_room_around(position) / sqrt(2)); /* however it is turned */
    held->type = SP_RECT;
    held->rect = (sp_rect){.position = position,
                           .frame = lp_saturn_frame(rect->frame),
                           .half_width = lp_saturn_length(model, rect->width / 2, 1, room),
                           .half_height = lp_saturn_length(model, rect->height / 2, 1, room),
                           .door_depth = lp_saturn_length(model, rect->door_depth, 0, SP_WORLD_LIMIT),
                           .door_flare = lp_saturn_length(model, rect->door_flare, 0, SP_WORLD_LIMIT),
                           .texture = texture ? &texture->held : NULL};
    amounts->luminance = rect->luminance * lp_brightest(job->light->tint) * (texture ? texture->peak : 1);
    set_intensity(job, amounts->luminance * 4 * held->rect.half_width * held->rect.half_height, amounts);
    return texture || !rect->texture;
}

static void convert_jo_point(const light_job *job, sp_light *held, true_light *amounts) {
    const lp_jo_point *point = &job->light->jo_point;
    held->type = SP_JO_POINT;
    held->jo_point = (sp_jo_point){
        lp_saturn_point(job->model, point->position), lp_saturn_length(job->model, point->radius, 1, SP_WORLD_LIMIT),
        convert_cone(point->is_spot, point->direction, lp_jo_inner_angle(point), point->half_angle)};
    const double radius = point->radius * job->model->world->geometry.units_per_metre;
    amounts->peak = amounts->strength = engine_intensity(job, amounts) / (radius * radius);
}

static lp_rgb find_color(const lp_light *light) {
    const int *rgb = light->type == LP_JO_POINT ? light->jo_point.rgb : (const int[]){1, 1, 1};
    const lp_rgb color = lp_rgb_multiply(light->tint, (lp_rgb){rgb[0], rgb[1], rgb[2]});
    return lp_brightest(color) > 0 ? lp_rgb_scale(color, 1 / lp_brightest(color)) : color;
}

/* As in the engine, a light that was typed onto a surface may lie a little behind it. */
static sp_fixed find_clearance(const light_job *job) {
    const lp_world *world = job->model->world;
    const bool is_distant = job->light->type == LP_SUN || job->light->type == LP_SKY;
    const double depth = is_distant ? 0 : lp_contact_depth(&world->tracer, lp_widen(job->emitter->extent.center));
    return SP_TOUCH + lp_saturn_length(job->model, 2 * depth / world->geometry.units_per_metre, 0, SP_WORLD_LIMIT / 2);
}

static bool convert_light(light_job *job, sp_light *held, true_light *amounts) {
    const lp_radiance_material *radiance = job->light->radiance;
    if (radiance && !lp_check_saturn_source(job->model->world->scene, job->light, job->error)) {
        return false;
    }
    held->is_glow = radiance ? radiance->type == LP_GLOW : job->light->type == LP_SKY;
    amounts->color = find_color(job->light);
    held->color = lp_saturn_color(amounts->color);
    held->clearance = find_clearance(job);
    held->has_size = job->emitter->model->look != NULL;
    held->casts_shadows = job->light->shadows;
    held->is_visible = held->has_size && job->light->visible;
    switch (job->light->type) {
    case LP_SUN:
        convert_sun(job, held, amounts);
        break;
    case LP_SKY:
        convert_sky(job, held, amounts);
        break;
    case LP_OMNI:
        return convert_omni(job, held, amounts);
    case LP_RECT:
        return convert_rect(job, held, amounts);
    case LP_JO_POINT:
        convert_jo_point(job, held, amounts);
        break;
    }
    return true;
}

/* A power of two. No point is at the peak of two lamps, but it can be at that of every other light. */
static double choose_exposure(const sp_light lights[], const true_light amounts[], size_t count) {
    double lamps = 0;
    double others = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_lamp = lights[i].type == SP_OMNI || lights[i].type == SP_RECT;
        lamps = is_lamp ? fmax(lamps, amounts[i].peak) : lamps;
        others += is_lamp ? 0 : amounts[i].peak;
    }
    return lamps + others > FLT_MIN ? ldexp(1, PEAK_EXPONENT - ilogb(lamps + others)) : SP_ONE;
}

static double gain(double held, double exact) {
    return exact > 0 ? held / exact : 1;
}

/* No amount is above its light's peak, so none can saturate. */
static lp_rgb expose(const true_light *amounts, double steps_per_lux, sp_light *held) {
    held->strength = llrint(amounts->strength * steps_per_lux);
    held->luminance = llrint(amounts->luminance * steps_per_lux);
    const lp_rgb color = lp_rgb_scale(amounts->color, SP_ONE);
    return lp_rgb_scale(
        (lp_rgb){gain(held->color.r, color.r), gain(held->color.g, color.g), gain(held->color.b, color.b)},
        held->type == SP_SKY ? gain((double)held->luminance, amounts->luminance * steps_per_lux)
                             : gain((double)held->strength, amounts->strength * steps_per_lux));
}

bool lp_convert_saturn_lights(lp_saturn_model *model, lp_error *error) {
    lp_world *world = model->world;
    const size_t count = world->scene->light_count;
    sp_light *lights = LP_NEW(&world->arena, sp_light, count, error);
    true_light *amounts = LP_NEW(&world->arena, true_light, count, error);
    model->lights = LP_NEW(&world->arena, lp_saturn_light, count, error);
    if (!lights || !amounts || !model->lights) {
        return false;
    }
    light_job job = {.model = model, .error = error};
    size_t next = 0;
    for (const lp_light_set *set = world->lighting.sets; set < world->lighting.sets + LP_LIGHT_KIND_COUNT; set++) {
        for (job.emitter = set->emitters; job.emitter < set->emitters + set->count; job.emitter++, next++) {
            job.light = &world->scene->lights[job.emitter->number];
            model->lights[next].number = job.emitter->number;
            if (!convert_light(&job, &lights[next], &amounts[next])) {
                return false;
            }
        }
    }
    model->steps_per_lux = ldexp(choose_exposure(lights, amounts, count), -model->lobe_bits);
    for (size_t i = 0; i < count; i++) {
        model->lights[i].held_gain = expose(&amounts[i], model->steps_per_lux, &lights[i]);
    }
    model->scene.lights = lights;
    model->scene.light_count = (int32_t)count;
    return true;
}
