#include "render.h"

enum {
    CAMERA_DIMENSION = 0,
    FIRST_LIGHT_DIMENSION = 4 /* the float renderer spends those between on bounces */
};

static const struct {
    sp_sample_function *sample;
    sp_look_function *look;
} MODELS[] = {
    [SP_SUN] = {sp_sample_sun, sp_look_at_sun},    [SP_SKY] = {sp_sample_sky, sp_look_at_sky},
    [SP_OMNI] = {sp_sample_omni, sp_look_at_omni}, [SP_RECT] = {sp_sample_rect, sp_look_at_rect},
    [SP_JO_POINT] = {sp_sample_jo_point, NULL},
};

static const sp_rgb_amount DARK = {0, 0, 0};

/* A point that gathers light. */
typedef struct site {
    sp_foothold foothold;
    sp_reflector reflector;
} site;

/* The mirror image of the foothold, on the back of its surface. */
static sp_foothold step_through(const sp_foothold *front) {
    const sp_vector rise = sp_stretch(front->normal, sp_along(front->to_viewer, front->normal));
    return (sp_foothold){sp_subtract(front->position, sp_stretch(front->normal, 2 * front->lift)), front->lift,
                         sp_negate(front->normal), sp_subtract(sp_subtract(front->to_viewer, rise), rise)};
}

static bool is_shadowed(const sp_scene *scene, const site *here, const sp_light *light, const sp_path *path) {
    if (light->type == SP_JO_POINT && sp_dot(here->foothold.normal, path->direction) < 0) {
        const sp_foothold behind = step_through(&here->foothold);
        return sp_is_blocked(&scene->geometry, &behind, path, light->clearance);
    }
    return sp_is_blocked(&scene->geometry, &here->foothold, path, light->clearance);
}

/* Adds the lobe's light to what is left of the diffuse part. */
static sp_rgb_amount add_lobe(const sp_reflector *reflector, const sp_arrival *arrival, sp_rgb_amount diffuse,
                              sp_overflows *overflows) {
    const sp_lobe *lobe = reflector->material->lobe;
    const sp_frame frame = {reflector->across, reflector->climb, reflector->normal};
    const sp_rgb color = sp_filter(arrival->color, sp_read_lobe(lobe, sp_into_frame(&frame, arrival->path.direction)));
    sp_rgb_amount sum = sp_tint(sp_amplify(arrival->amount, lobe->bits, overflows), color);
    const sp_unit share = lobe->diffuse_share;
    sp_accumulate(&sum,
                  (sp_rgb_amount){sp_scale_wide(diffuse.r, share), sp_scale_wide(diffuse.g, share),
                                  sp_scale_wide(diffuse.b, share)},
                  overflows);
    return sum;
}

static sp_share take_share(const sp_scene *scene, const site *here, const sp_light *light, sp_pair random,
                           sp_overflows *overflows) {
    const sp_receiver receiver = {here->foothold.position, here->reflector.normal};
    sp_arrival arrival;
    arrival.color = light->color;
    if (!MODELS[light->type].sample(light, &receiver, random, &arrival, overflows)) {
        return (sp_share){DARK, false};
    }
    const sp_unit reflected = sp_reflect(&here->reflector, arrival.path.direction, light->type == SP_JO_POINT);
    sp_rgb_amount given =
        sp_tint(sp_scale_wide(arrival.amount, reflected), sp_filter(arrival.color, here->reflector.color));
    if (reflected > 0 && here->reflector.material && here->reflector.material->lobe && !light->is_glow) {
        given = add_lobe(&here->reflector, &arrival, given, overflows);
    }
    const bool is_blocked =
        light->casts_shadows && !sp_is_dark(given) && is_shadowed(scene, here, light, &arrival.path);
    return (sp_share){is_blocked ? DARK : given, is_blocked};
}

static void gather_light(const sp_scene *scene, const site *here, sp_sequence sequence, sp_sample *sample) {
    for (int32_t i = 0; i < scene->light_count; i++) {
        const sp_light *light = &scene->lights[i];
        const sp_pair random =
            light->has_size ? sp_draw_pair(sequence, FIRST_LIGHT_DIMENSION + (uint32_t)i) : (sp_pair){0, 0};
        const sp_share share = take_share(scene, here, light, random, &sample->overflows);
        sp_accumulate(&sample->total, share.light, &sample->overflows);
        if (sample->shares) {
            sample->shares[i] = share;
        }
    }
}

/* The nearest light stops a ray, and one that escapes sees the sun against the sky. Returns whether any was seen. */
static bool show_lights(const sp_scene *scene, const sp_ray *ray, sp_fixed reach, sp_sample *sample) {
    bool is_stopped = false;
    for (int32_t i = 0; i < scene->light_count; i++) {
        const sp_light *light = &scene->lights[i];
        sp_arrival seen;
        seen.color = light->color;
        if (!light->is_visible || !MODELS[light->type].look(light, ray, &seen, &sample->overflows)) {
            continue;
        }
        if (seen.path.distance < reach) {
            reach = seen.path.distance;
            sample->total = sp_tint(seen.amount, seen.color);
            is_stopped = true;
        } else if (reach == SP_FAR) {
            sp_accumulate(&sample->total, sp_tint(seen.amount, seen.color), &sample->overflows);
        }
    }
    return is_stopped || !sp_is_dark(sample->total);
}

static sp_reflector sensor_facing(sp_direction normal) {
    return (sp_reflector){NULL, SP_WHITE, normal, normal, normal};
}

static void follow_ray(const sp_scene *scene, const sp_ray *ray, sp_sequence sequence, sp_sample *sample) {
    const sp_hit hit = sp_find_hit(&scene->geometry, ray);
    sample->total = DARK;
    sample->sight =
        !scene->shows_illuminance && show_lights(scene, ray, hit.distance, sample) ? SP_SAW_LIGHT : hit.shape;
    if (sample->sight < 0) {
        return;
    }
    sp_surface surface;
    sp_describe_hit(&scene->geometry, ray, &hit, &surface);
    site here = {surface.foothold, sensor_facing(surface.normal)};
    if (!scene->shows_illuminance) {
        here.reflector =
            sp_prepare_reflector(&scene->materials[surface.material], surface.normal, surface.uv, scene->up);
        here.reflector.color = sp_filter(here.reflector.color, surface.color);
    }
    gather_light(scene, &here, sequence, sample);
}

void sp_trace_pixel(const sp_scene *scene, int32_t column, int32_t row, uint32_t number, sp_sample *sample) {
    const sp_sequence sequence =
        sp_start_sequence(sp_derive_key(scene->seed, (uint32_t)row << 16 | (uint32_t)column), number);
    const sp_pair within =
        scene->camera.samples_centers ? (sp_pair){SP_HALF, SP_HALF} : sp_draw_pair(sequence, CAMERA_DIMENSION);
    const sp_ray ray = sp_shoot_ray(&scene->camera, column, row, within, &sample->overflows);
    follow_ray(scene, &ray, sequence, sample);
}

void sp_trace_ray(const sp_scene *scene, const sp_ray *ray, sp_sequence sequence, sp_sample *sample) {
    follow_ray(scene, &(sp_ray){sp_confine(ray->origin, &sample->overflows), ray->direction}, sequence, sample);
}

void sp_trace_sensor(const sp_scene *scene, const sp_foothold *place, sp_direction facing, sp_sequence sequence,
                     sp_sample *sample) {
    site here = {*place, sensor_facing(facing)};
    here.foothold.position = sp_confine(place->position, &sample->overflows);
    sample->total = DARK;
    sample->sight = SP_NO_SHAPE;
    gather_light(scene, &here, sequence, sample);
}
