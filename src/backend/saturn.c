/* Hands runs of samples to the port, and scales what comes back. */
#include "backend/saturn.h"

#include <assert.h>
#include <omp.h>

#include "backend/saturn_model.h"

enum {
    COARSENESS_BITS = 4, /* from one model to the next */
    MODEL_COUNT = 20,    /* the last holds any sensor of the smallest scene */
    CACHE_LINE = 64
};

static_assert((int)SP_NO_SHAPE == LP_SAW_NOTHING && (int)SP_SAW_LIGHT == LP_SAW_LIGHT,
              "sights are passed on as they are");

static const char *const INPUT_NAMES[LP_SATURN_INPUT_COUNT] = {
    [LP_SATURN_POSITION] = "converting a position",
    [LP_SATURN_LENGTH] = "converting a length",
    [LP_SATURN_TEXTURE_COORDINATE] = "converting a texture coordinate",
};

static const char *const OPERATION_NAMES[SP_OPERATION_COUNT] = {
    [SP_RAY_ORIGIN] = "placing a camera ray or a sensor",
    [SP_FALLOFF] = "dividing by distance squared",
    [SP_LIGHT_GAIN] = "weighing a light's sample",
    [SP_LIGHT_SUM] = "adding light",
};

typedef struct worker {
    _Alignas(CACHE_LINE) _Atomic uint64_t overflows[SP_OPERATION_COUNT];
    sp_share *shares;
} worker;

typedef struct saturn_state {
    /* The first fits the scene. Sensors are not known until they are traced, so the others are made for any that lie
     * outside it. Each sensor takes the first that holds it, whatever the order in which they come. */
    _Atomic(lp_saturn_model *) models[MODEL_COUNT];
    worker *workers;
    _Atomic uint64_t added_overflows[LP_MOST_OVERFLOW_KINDS];
} saturn_state;

static lp_saturn_model *make_model(lp_world *world, int number, lp_error *error) {
    lp_saturn_model *model = LP_NEW(&world->arena, lp_saturn_model, 1, error);
    return model && lp_make_saturn_model(world, ldexp(1, number * COARSENESS_BITS), model, error) ? model : NULL;
}

static bool create(lp_world *world, void **created, lp_error *error) {
    saturn_state *state = *created = LP_NEW(&world->arena, saturn_state, 1, error);
    lp_saturn_model *model = state ? make_model(world, 0, error) : NULL;
    if (!model) {
        return false;
    }
    state->models[0] = model;
    state->workers = LP_NEW(&world->arena, worker, (size_t)world->settings.threads, error);
    bool is_ready = state->workers != NULL;
    for (int i = 0; is_ready && i < world->settings.threads; i++) {
        state->workers[i].shares = LP_NEW(&world->arena, sp_share, world->scene->light_count, error);
        is_ready = state->workers[i].shares != NULL;
    }
    return is_ready;
}

lp_saturn_model *lp_saturn_model_of(void *state) {
    return ((saturn_state *)state)->models[0];
}

/* Without memory for another model, the sensor counts as an overflow of the first. */
static const lp_saturn_model *model_for_sensor(saturn_state *state, lp_vec3 position) {
    lp_saturn_model *first = state->models[0];
    if (first->world->scene->saturn.units_per_metre > 0 || lp_saturn_holds(first, position)) {
        return first;
    }
    const double steps = lp_vec3_length(lp_vec3_subtract(position, first->origin)) * first->steps_per_metre;
    const int number = (int)fmin(ceil(log2(1.01 * steps / SP_WORLD_LIMIT) / COARSENESS_BITS), MODEL_COUNT - 1);
    if (!state->models[number]) {
#pragma omp critical(lp_saturn_models)
        if (!state->models[number]) {
            lp_saturn_model *made = make_model(first->world, number, &(lp_error){0});
            state->models[number] = made ? made : first;
        }
    }
    return state->models[number];
}

/* The engine's step clear of a surface can be lost to rounding, and the port then takes the side that the sensor faces.
 * For one that faces along the surface, a slight lean makes that the top of a floor or the inner side of a wall. */
static sp_foothold place_sensor(const lp_saturn_model *model, const lp_run_sensor *sensor) {
    const lp_geometry *geometry = &model->world->geometry;
    const lp_vec3 inward =
        lp_vec3_subtract(lp_bounds_center(geometry->bounds), lp_world_point(geometry, sensor->position));
    const lp_vec3 lean = lp_vec3_add_scaled(geometry->up, lp_saturn_widen(lp_saturn_direction(inward)), 0.4 / SP_ONE);
    const double thickness = lp_vec3_length(sensor->through);
    return (sp_foothold){
        .position = lp_saturn_ray_origin(model, sensor->position),
        .lift = (sp_fixed)ceil(fmin(thickness * model->steps_per_metre / 2, SP_FIXED_ONE / 4.0)),
        .normal = lp_saturn_direction(thickness > 0 ? lp_vec3_scale(sensor->through, -1) : sensor->direction),
        .to_viewer = lp_saturn_direction(lp_vec3_add_scaled(sensor->direction, lean, 1e-3))};
}

static lp_rgb to_lux(const lp_saturn_model *model, sp_rgb_amount light) {
    return lp_rgb_scale((lp_rgb){(double)light.r, (double)light.g, (double)light.b}, 1 / model->steps_per_lux);
}

static lp_share to_share(const lp_saturn_model *model, sp_share share) {
    const lp_rgb light = to_lux(model, share.light);
    return (lp_share){{(float)light.r, (float)light.g, (float)light.b}, share.is_blocked};
}

static void note_sample(const lp_saturn_model *model, const sp_sample *sample, bool is_lit, int slot,
                        lp_run_detail *detail) {
    detail->sights[slot] = sample->sight;
    for (int32_t i = 0; is_lit && i < model->scene.light_count; i++) {
        detail->shares[model->lights[i].number][slot] = to_share(model, sample->shares[i]);
    }
    if (sample->sight == SP_SAW_LIGHT) {
        detail->shares[model->scene.light_count][slot] = to_share(model, (sp_share){sample->total, false});
    }
}

static lp_rgb trace(void *context, int thread, const lp_run *run, lp_run_detail *detail) {
    saturn_state *state = context;
    const lp_run_sensor *sensor = run->sensor;
    const lp_saturn_model *model = sensor ? model_for_sensor(state, sensor->position) : state->models[0];
    const sp_scene *scene = &model->scene;
    const bool is_meter = sensor && scene->shows_illuminance;
    const sp_foothold place = sensor ? place_sensor(model, sensor) : (sp_foothold){0};
    const sp_ray ray = {place.position, sensor ? lp_saturn_direction(sensor->direction) : place.normal};
    sp_sample sample = {.shares = detail ? state->workers[thread].shares : NULL};
    lp_rgb sum = {0};
    for (int slot = 0; slot < run->sample_count; slot++) {
        const uint32_t number = (uint32_t)(run->first_sample + slot);
        if (!sensor) {
            sp_trace_pixel(scene, run->column, run->row, number, &sample);
        } else if (is_meter) {
            sp_trace_sensor(scene, &place, ray.direction, sp_start_sequence(sensor->key, number), &sample);
        } else {
            sp_trace_ray(scene, &ray, sp_start_sequence(sensor->key, number), &sample);
        }
        sum = lp_rgb_add(sum, to_lux(model, sample.total));
        if (detail) {
            note_sample(model, &sample, is_meter || sample.sight >= 0, slot, detail);
        }
    }
    for (int i = 0; i < SP_OPERATION_COUNT; i++) {
        if (sample.overflows.counts[i] > 0) {
            state->workers[thread].overflows[i] += sample.overflows.counts[i];
        }
    }
    return sum;
}

static void get_status(const void *context, lp_backend_status *status) {
    const saturn_state *state = context;
    const lp_saturn_model *model = state->models[0];
    *status = (lp_backend_status){.origin = model->origin,
                                  .units_per_metre = model->steps_per_metre / SP_FIXED_ONE,
                                  .exposure = model->steps_per_lux / SP_ONE};
    for (int i = 0; i < LP_SATURN_INPUT_COUNT; i++) {
        status->overflows[status->overflow_kind_count++] = (lp_overflow){INPUT_NAMES[i], model->saturations[i]};
    }
    for (int i = 0; i < SP_OPERATION_COUNT; i++) {
        lp_overflow *total = &status->overflows[status->overflow_kind_count++];
        total->operation = OPERATION_NAMES[i];
        for (int thread = 0; thread < model->world->settings.threads; thread++) {
            total->count += state->workers[thread].overflows[i];
        }
    }
    for (size_t i = 0; i < status->overflow_kind_count; i++) {
        status->overflows[i].count += state->added_overflows[i];
    }
}

static void add_overflows(void *context, size_t kind, uint64_t count) {
    ((saturn_state *)context)->added_overflows[kind] += count;
}

static bool round_scene(const void *context, lp_scene *rounded, lp_error *error) {
    const saturn_state *state = context;
    return lp_round_saturn_scene(state->models[0], rounded, error);
}

static double time_shadows(const void *context, lp_ray rays[], int count) {
    const lp_saturn_model *model = ((const saturn_state *)context)->models[0];
    const lp_geometry *geometry = &model->world->geometry;
    const double metres = 1 / geometry->units_per_metre;
    sp_foothold starts[LP_MOST_RAYS];
    sp_path paths[LP_MOST_RAYS];
    for (int i = 0; i < count; i++) {
        const lp_vec3 start = lp_scene_point(geometry, lp_widen(rays[i].origin));
        const lp_vec3 span = lp_vec3_scale(lp_widen(rays[i].direction), rays[i].reach * metres);
        const sp_direction direction = lp_saturn_direction(span);
        starts[i] = (sp_foothold){lp_saturn_ray_origin(model, start), 0, direction, direction};
        paths[i] = (sp_path){direction, (sp_fixed)fmin(lp_vec3_length(span) * model->steps_per_metre, SP_FAR),
                             lp_saturn_ray_origin(model, lp_vec3_add(start, span))};
    }
    const double before = omp_get_wtime();
    for (int i = 0; i < count; i++) {
        rays[i].reach =
            sp_is_blocked(&model->scene.geometry, &starts[i], &paths[i], SP_TOUCH) ? -INFINITY : rays[i].reach;
    }
    return omp_get_wtime() - before;
}

const lp_backend lp_saturn_backend = {.name = "saturn",
                                      .create = create,
                                      .trace = trace,
                                      .get_status = get_status,
                                      .add_overflows = add_overflows,
                                      .round_scene = round_scene,
                                      .time_shadows = time_shadows};
