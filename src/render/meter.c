/* Takes sensor readings: exactly where that can be done, and otherwise in rounds of samples, a block at a time. */
#include <assert.h>

#include "render/crew.h"
#include "render/estimate.h"
#include "render/exact_light.h"
#include "trace/contact.h"

enum {
    SENSORS_PER_BLOCK = 256, /* for each rank */
    BEAMS_PER_TASK = 32      /* few, as some sensors take far longer than others */
};

typedef struct sensor_job {
    size_t number;
    lp_placed_sensor sensor;
    lp_reading direct; /* if that has been read exactly, only bounced light is sampled */
    lp_round round;
} sensor_job;

typedef struct meter {
    const lp_world *world;
    lp_crew crew;
    const lp_sensor *sensors;
    size_t count;
    lp_reading *readings;
    bool casts_beams;
    lp_exact_lighting exact;
    size_t group_size; /* of sensors that are read exactly in one task */
    size_t block_size, job_count;
    sensor_job *jobs; /* those of this block that are not finished */
    lp_rgb *means;    /* of each scrambling of each job */
} meter;

static_assert(LP_BATCH_SIZE * sizeof(lp_reading) <= LP_LARGEST_RESULT, "a group is handed in whole");

lp_placed_sensor lp_place_sensor(const lp_world *world, const lp_sensor *sensor) {
    const lp_vec3 point = lp_world_point(&world->geometry, sensor->position);
    const lp_vec3 direction = lp_vec3_normalize(sensor->direction);
    lp_placed_sensor placed = {.position = lp_step_clear(&world->tracer, point, direction),
                               .direction = lp_narrow(direction)};
    if (world->lighting.sets[LP_TWO_SIDED_LIGHTS].count > 0) {
        const lp_float3 behind = lp_step_clear(&world->tracer, point, lp_vec3_scale(direction, -1));
        placed.through = lp_narrow(lp_vec3_subtract(lp_widen(behind), lp_widen(placed.position)));
    }
    return placed;
}

static lp_rgb ask_backend(const lp_batch *batch, const lp_placed_sensor *sensor, uint32_t key, int first, int count) {
    const lp_geometry *geometry = &batch->world->geometry;
    const double metres = 1 / geometry->units_per_metre;
    const lp_run_sensor in_scene = {lp_scene_point(geometry, lp_widen(sensor->position)),
                                    lp_vec3_normalize(lp_widen(sensor->direction)),
                                    lp_vec3_scale(lp_widen(sensor->through), metres), key};
    return lp_ask_backend(batch, (lp_run){.sensor = &in_scene, .first_sample = first, .sample_count = count});
}

static void follow(lp_batch *batch, int count) {
    (batch->world->settings.quantity == LP_ILLUMINANCE ? lp_follow_sensors : lp_follow_rays)(batch, count);
}

static bool has_only_points(const lp_lighting *lighting) {
    return !lighting->sets[LP_DISTANT_LIGHTS].has_size && !lighting->sets[LP_LOCAL_LIGHTS].has_size;
}

static bool may_read_direct_light_apart(const lp_world *world, size_t count) {
    return count >= LP_FEWEST_EXACT_SENSORS && world->settings.quantity == LP_ILLUMINANCE &&
           world->settings.estimator == LP_TUNED;
}

static bool can_cast_beams(const lp_world *world, size_t count) {
    return may_read_direct_light_apart(world, count) && !has_only_points(&world->lighting) &&
           !world->radiance.has_clear_surfaces && !world->radiance.has_shaped_lights &&
           lp_has_exact_light(&world->lighting);
}

static size_t size_of_group(const meter *work, size_t number) {
    const size_t left = work->count - number * work->group_size;
    return left < work->group_size ? left : work->group_size;
}

static void receive_readings(void *context, size_t number, const void *result) {
    const meter *work = context;
    memcpy(&work->readings[number * work->group_size], result, size_of_group(work, number) * sizeof *work->readings);
}

/* One path has the whole of the light from points, and beams have the rest. A sensor that they fail is left unread. */
static void read_exactly(void *context, lp_batch *batch, size_t number) {
    const meter *work = context;
    const size_t first = number * work->group_size;
    const int count = (int)size_of_group(work, number);
    const size_t thread = (size_t)(batch - work->world->batches);
    lp_reading *readings = &work->readings[first];
    for (int slot = 0; slot < count; slot++) {
        const lp_placed_sensor sensor = lp_place_sensor(work->world, &work->sensors[first + (size_t)slot]);
        lp_start_at_sensor(batch, slot, &sensor);
        lp_exact_light light = {0};
        if (!work->casts_beams ||
            lp_find_exact_light(&work->exact, thread, sensor.position, sensor.direction, &light)) {
            readings[slot] = (lp_reading){.value = light.illuminance,
                                          .standard_error = light.rounding + light.error,
                                          .precision = light.error,
                                          .samples = 1};
        }
    }
    batch->is_exact = true;
    batch->part = LP_DIRECT_LIGHT;
    follow(batch, count);
    batch->part = LP_ALL_LIGHT;
    batch->is_exact = false;
    for (int slot = 0; slot < count; slot++) {
        readings[slot].value = lp_add_totals(readings[slot].value, batch, slot, slot + 1);
        readings[slot].precision /= readings[slot].precision > 0 ? lp_brightest(readings[slot].value) : 1;
    }
    lp_hand_in(&work->crew, batch, number, readings, (size_t)count * sizeof *readings);
}

static void read_once_from_backend(void *context, lp_batch *batch, size_t number) {
    const meter *work = context;
    const lp_placed_sensor sensor = lp_place_sensor(work->world, &work->sensors[number]);
    work->readings[number] = (lp_reading){.value = ask_backend(batch, &sensor, 0, 0, 1), .samples = 1};
    lp_hand_in(&work->crew, batch, number, &work->readings[number], sizeof *work->readings);
}

static lp_rgb sample_sensor(lp_batch *batch, const lp_placed_sensor *sensor, lp_bits key, int first, int count) {
    if (lp_traces_itself(batch->world->settings.backend)) {
        return ask_backend(batch, sensor, key[0], first, count);
    }
    for (int packet = 0; packet * LP_LANE_COUNT < count; packet++) {
        batch->paths[packet].sequence = lp_start_sequence(key, first + packet * LP_LANE_COUNT + lp_lane_numbers());
        batch->paths[packet].origin = lp_spread3(sensor->position);
        batch->paths[packet].direction = lp_spread3(sensor->direction);
        batch->vertices[packet].through = lp_spread3(sensor->through);
    }
    follow(batch, count);
    return lp_add_totals((lp_rgb){0}, batch, 0, count);
}

static void run_scramble(void *context, lp_batch *batch, size_t number) {
    const meter *work = context;
    const sensor_job *job = &work->jobs[number / LP_SCRAMBLE_COUNT];
    const int scramble = (int)(number % LP_SCRAMBLE_COUNT);
    const lp_bits zero = {0};
    const lp_bits key = lp_derive_key(lp_derive_key(zero + work->world->settings.seed, zero + (uint32_t)job->number),
                                      zero + (uint32_t)(job->round.number * LP_SCRAMBLE_COUNT + scramble));
    const int samples = scramble < job->round.scrambles ? job->round.samples_each : 0;
    lp_rgb sum = {0};
    batch->part = job->direct.samples > 0 ? LP_BOUNCED_LIGHT : LP_ALL_LIGHT;
    for (int first = 0; first < samples && !batch->is_endless && !lp_must_stop(&work->crew); first += LP_BATCH_SIZE) {
        const int count = samples - first < LP_BATCH_SIZE ? samples - first : LP_BATCH_SIZE;
        sum = lp_rgb_add(sum, sample_sensor(batch, &job->sensor, key, first, count));
    }
    batch->part = LP_ALL_LIGHT;
    work->means[number] = lp_rgb_add(job->direct.value, lp_rgb_scale(sum, 1.0 / job->round.samples_each));
    lp_hand_in(&work->crew, batch, number, &work->means[number], sizeof *work->means);
}

static void receive_mean(void *context, size_t number, const void *result) {
    const meter *work = context;
    memcpy(&work->means[number], result, sizeof *work->means);
}

/* Moves `next` past the sensors of one block. */
static void open_block(meter *work, const lp_sample_budget *budget, size_t *next) {
    for (work->job_count = 0; work->job_count < work->block_size && *next < work->count; ++*next) {
        const lp_reading direct = work->readings[*next].samples > 0 ? work->readings[*next] : (lp_reading){0};
        if (direct.samples == 0 || work->world->has_bounced_light) {
            work->jobs[work->job_count++] = (sensor_job){.number = *next,
                                                         .sensor = lp_place_sensor(work->world, &work->sensors[*next]),
                                                         .direct = direct,
                                                         .round = lp_first_round(budget)};
        }
    }
}

static void close_round(meter *work, const lp_sample_budget *budget) {
    size_t unfinished = 0;
    for (size_t i = 0; i < work->job_count; i++) {
        sensor_job job = work->jobs[i];
        lp_reading *reading = &work->readings[job.number];
        *reading = lp_combine_estimates(budget, job.round, &work->means[i * LP_SCRAMBLE_COUNT]);
        if (job.round.is_last) {
            reading->standard_error = hypot(reading->standard_error, job.direct.standard_error);
        } else {
            job.round = lp_next_round(budget, job.round, reading);
            work->jobs[unfinished++] = job;
        }
    }
    work->job_count = unfinished;
}

/* Returns whether there are any jobs. */
static bool announce_round(meter *work) {
    return lp_tell(&work->crew, &work->job_count, sizeof work->job_count) && work->job_count > 0 &&
           lp_tell(&work->crew, work->jobs, work->job_count * sizeof *work->jobs);
}

static void read_in_rounds(meter *work) {
    const lp_sample_budget budget = lp_plan_budget(&work->world->settings, work->world->glints.rarest_chance);
    const bool leads = lp_leads(&work->crew);
    size_t next = 0;
    for (double done = 0;;) {
        if (leads && lp_must_stop(&work->crew)) {
            work->job_count = 0;
        } else if (leads && work->job_count == 0) {
            done = (double)next / (double)work->count;
            open_block(work, &budget, &next);
        }
        if (!announce_round(work)) {
            return;
        }
        /* How many rounds are to come is unknown, so each is taken as half of what is left. */
        const double after = (done + (double)next / (double)work->count) / 2;
        lp_run_tasks(&work->crew,
                     &(lp_tasks){work->job_count * LP_SCRAMBLE_COUNT, run_scramble, receive_mean, work, done, after});
        done = after;
        if (leads) {
            close_round(work, &budget);
        }
    }
}

static void read_all(meter *work) {
    const lp_world *world = work->world;
    const bool has_choices = world->radiance.is_used && world->settings.quantity == LP_LUMINANCE;
    const bool is_noiseless = !world->has_bounced_light && !has_choices && has_only_points(&world->sources);
    if (is_noiseless || work->casts_beams ||
        (may_read_direct_light_apart(world, work->count) && has_only_points(&world->lighting))) {
        const bool asks_backend = is_noiseless && lp_traces_itself(world->settings.backend);
        work->group_size = asks_backend ? 1 : work->casts_beams ? BEAMS_PER_TASK : LP_BATCH_SIZE;
        lp_run_tasks(&work->crew,
                     &(lp_tasks){(work->count + work->group_size - 1) / work->group_size,
                                 asks_backend ? read_once_from_backend : read_exactly, receive_readings, work, 0, 1});
    }
    read_in_rounds(work);
    lp_tell(&work->crew, work->readings, work->count * sizeof *work->readings);
}

bool lp_take_readings(const lp_world *world, const lp_control *control, const lp_sensor sensors[], size_t count,
                      lp_reading readings[], lp_error *error) {
    memset(readings, 0, count * sizeof *readings);
    lp_arena arena = {0};
    const size_t block_size = SENSORS_PER_BLOCK * (size_t)(control->ranks ? control->ranks->count : 1);
    meter work = {.world = world,
                  .crew = lp_hire_crew(world, control),
                  .sensors = sensors,
                  .count = count,
                  .readings = readings,
                  .casts_beams = can_cast_beams(world, count),
                  .block_size = block_size,
                  .jobs = LP_NEW(&arena, sensor_job, block_size, error),
                  .means = LP_NEW(&arena, lp_rgb, block_size * LP_SCRAMBLE_COUNT, error)};
    const bool is_ready =
        work.jobs && work.means && (!work.casts_beams || lp_prepare_exact_lighting(&arena, world, &work.exact, error));
    if (is_ready) {
        read_all(&work);
    }
    lp_release_arena(&arena);
    bool is_finite = true;
    for (size_t i = 0; i < count; i++) {
        is_finite &= isfinite(lp_luminance(readings[i].value)) != 0;
    }
    return is_ready && lp_check_crew(&work.crew, error) && (is_finite || LP_FAIL_OVERFLOW(error));
}
