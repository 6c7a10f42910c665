/* Times every runner on the recorded batches, in rounds, so that a slow moment of the machine hits them alike. */
#include <omp.h>
#include <stdlib.h>

#include "race/race.h"
#include "race/recording.h"
#include "trace/embree_rival.h"

enum {
    OURS = 0,
    FIRST_EMBREE_CALL = 1,
    ALL_SOURCES = LP_RAY_SOURCE_COUNT,
    BATCHES_PER_TASK = 16
};

static const float DISTANCE_TOLERANCE = 1e-3F; /* hits that are further apart, relatively, are on different shapes */

static const char *const REEL_NAMES[LP_REEL_COUNT] = {[LP_DIRECT_SHADOWS] = "all lights",
                                                      [LP_BOUNCE_SHADOWS] = "from bounces",
                                                      [LP_CAMERA_RAYS] = "from the camera",
                                                      [LP_BOUNCE_RAYS] = "bounces"};
static const char *const SOURCE_NAMES[LP_RAY_SOURCE_COUNT] = {[LP_SUN] = "sun",
                                                              [LP_SKY] = "sky",
                                                              [LP_OMNI] = "omni",
                                                              [LP_RECT] = "rect",
                                                              [LP_JO_POINT] = "jo_point",
                                                              [LP_SPOT_RAYS] = "spot",
                                                              [LP_EMISSIVE_RAYS] = "emissive",
                                                              [LP_MIXED_RAYS] = "mixed lights"};

typedef struct tally {
    double seconds[LP_RACE_ROUNDS];
    size_t rays, hits, mismatches;
} tally;

typedef struct meeting {
    const lp_world *world;
    const lp_race_rules *rules;
    lp_embree_rival embree;
    int embree_call_count;
    const lp_reel *reel;
    bool is_shadow;
    float (*answers)[LP_BATCH_SIZE]; /* Embree's for single rays, by batch */
    tally tallies[LP_MOST_RUNNERS][LP_RAY_SOURCE_COUNT + 1];
} meeting;

/* Leaves out the lanes that are not traced. */
static int list_rays(const lp_recorded_batch *batch, const lp_ray_lanes packets[], lp_ray rays[]) {
    int count = 0;
    for (int i = 0; i < batch->packet_count; i++) {
        LP_FOR_EACH_LANE (lane, batch->rays[i].reach >= 0) {
            rays[count++] = (lp_ray){lp_get_lane(&packets[i].origin, lane), lp_get_lane(&packets[i].direction, lane),
                                     packets[i].reach[lane]};
        }
    }
    return count;
}

static double run_ours(const meeting *meet, const lp_recorded_batch *batch, lp_ray rays[]) {
    lp_ray_lanes packets[LP_BATCH_PACKETS];
    lp_hit_lanes hits[LP_BATCH_PACKETS];
    for (int i = 0; i < batch->packet_count; i++) {
        *(meet->is_shadow ? &packets[i] : &hits[i].ray) = batch->rays[i];
    }
    const double start = omp_get_wtime();
    if (meet->is_shadow) {
        lp_trace_shadows(&meet->world->tracer, packets, batch->packet_count, batch->coherence);
    } else {
        lp_find_hits(&meet->world->tracer, hits, batch->packet_count, batch->coherence);
    }
    const double seconds = omp_get_wtime() - start;
    for (int i = 0; !meet->is_shadow && i < batch->packet_count; i++) {
        packets[i] = hits[i].ray;
    }
    list_rays(batch, packets, rays);
    return seconds;
}

static double run_batch(const meeting *meet, int runner, const lp_recorded_batch *batch, lp_ray rays[], int count) {
    if (runner == OURS) {
        return run_ours(meet, batch, rays);
    }
    if (runner < FIRST_EMBREE_CALL + meet->embree_call_count) {
        return lp_run_embree_call(&meet->embree, &LP_EMBREE_CALLS[runner - FIRST_EMBREE_CALL], meet->is_shadow, rays,
                                  count);
    }
    return meet->rules->backend->time_shadows(meet->rules->backend_state, rays, count);
}

/* Round -1 only fills in the answers. */
static void run_round(meeting *meet, int runner, int round, int threads) {
#pragma omp parallel for schedule(dynamic, BATCHES_PER_TASK) num_threads(threads)
    for (size_t number = 0; number < meet->reel->count; number++) {
        const lp_recorded_batch *batch = &meet->reel->batches[number];
        lp_ray rays[LP_BATCH_SIZE];
        const int count = list_rays(batch, batch->rays, rays);
        const double seconds = run_batch(meet, runner, batch, rays, count) / threads;
        size_t hits = 0;
        size_t mismatches = 0;
        for (int i = 0; i < count; i++) {
            float *answer = &meet->answers[number][i];
            *answer = round < 0 ? rays[i].reach : *answer;
            hits += meet->is_shadow ? *answer < 0 : *answer < INFINITY;
            mismatches += fabsf(rays[i].reach - *answer) > DISTANCE_TOLERANCE * fabsf(fminf(rays[i].reach, *answer)) ||
                          (rays[i].reach < 0) != (*answer < 0);
        }
#pragma omp critical(lp_tallies)
        for (int i = 0; i < 2 && round >= 0; i++) {
            tally *sum = &meet->tallies[runner][i ? batch->light : ALL_SOURCES];
            sum->seconds[round] += seconds;
            if (round == 0) {
                sum->rays += (size_t)count;
                sum->hits += hits;
                sum->mismatches += mismatches;
            }
        }
    }
}

static const char *runner_name(const meeting *meet, int runner) {
    if (runner == OURS || runner == FIRST_EMBREE_CALL + meet->embree_call_count) {
        return runner == OURS ? "lightproof" : meet->rules->backend->name;
    }
    const lp_embree_call *call = &LP_EMBREE_CALLS[runner - FIRST_EMBREE_CALL];
    return meet->is_shadow ? call->shadow_name : call->hit_name;
}

static void add_heat(meeting *meet, const char *name, int source, int threads, int runner_count, lp_race *race) {
    const tally *ours = &meet->tallies[OURS][source];
    lp_heat *heat = &race->heats[race->heat_count++];
    *heat = (lp_heat){name, meet->is_shadow, threads, ours->rays, ours->hits, .runner_count = (size_t)runner_count};
    for (int runner = 0; runner < runner_count; runner++) {
        tally *sum = &meet->tallies[runner][source];
        qsort(sum->seconds, LP_RACE_ROUNDS, sizeof sum->seconds[0], lp_compare_doubles);
        const double rays = (double)sum->rays;
        heat->runners[runner] =
            !sum->rays
                ? (lp_runner_result){.name = runner_name(meet, runner)}
                : (lp_runner_result){runner_name(meet, runner), rays / sum->seconds[LP_RACE_ROUNDS - 1],
                                     rays / sum->seconds[LP_RACE_ROUNDS / 2], rays / sum->seconds[0], sum->mismatches};
    }
}

static void run_reel(meeting *meet, lp_reel_kind kind, int threads, const lp_control *control, lp_race *race) {
    const int runner_count = FIRST_EMBREE_CALL + meet->embree_call_count + (meet->is_shadow && meet->rules->backend);
    memset(meet->tallies, 0, sizeof meet->tallies);
    for (int turn = 0; turn < LP_RACE_ROUNDS * runner_count && !lp_is_interrupted(control); turn++) {
        run_round(meet, turn % runner_count, turn / runner_count, threads);
    }
    const size_t all_rays = meet->tallies[OURS][ALL_SOURCES].rays;
    if (all_rays > 0 || race->heat_count == 0) {
        add_heat(meet, REEL_NAMES[kind], ALL_SOURCES, threads, runner_count, race);
    }
    for (int source = 0; kind == LP_DIRECT_SHADOWS && source < LP_RAY_SOURCE_COUNT; source++) {
        const size_t rays = meet->tallies[OURS][source].rays;
        if (rays > 0 && rays == all_rays) {
            race->heats[race->heat_count - 1].name = SOURCE_NAMES[source];
        } else if (rays > 0) {
            add_heat(meet, SOURCE_NAMES[source], source, threads, runner_count, race);
        }
    }
}

static bool time_builds(meeting *meet, lp_race *race, lp_error *error) {
    const lp_geometry *geometry = &meet->world->geometry;
    const int threads = meet->world->settings.threads;
    lp_arena scratch = {0};
    lp_wide_tree tree;
    const double start = omp_get_wtime();
    bool is_built = lp_build_wide_tree(&scratch, geometry, threads, &tree, error);
    const double middle = omp_get_wtime();
    is_built = is_built && lp_create_embree_rival(geometry, threads, &meet->embree, error);
    race->shape_count = geometry->triangle_count + geometry->curved_count;
    race->our_build =
        (lp_build_cost){middle - start, tree.branch_count * sizeof(lp_branch) + tree.leaf_count * sizeof(lp_leaf)};
    race->embree_build = (lp_build_cost){omp_get_wtime() - middle, (size_t)meet->embree.bytes};
    lp_release_arena(&scratch);
    return is_built;
}

lp_race_function lp_run_heats LP_PER_LEVEL(lp_run_heats);

bool lp_run_heats(lp_world *world, const lp_control *control, const lp_race_rules *rules, lp_race *race,
                  lp_error *error) {
    lp_arena arena = {0};
    lp_reel reels[LP_REEL_COUNT] = {0};
    meeting meet = {.world = world, .rules = rules};
    *race = (lp_race){0};
    while (LP_EMBREE_CALLS[meet.embree_call_count].width) {
        meet.embree_call_count++;
    }
    const bool is_ready =
        time_builds(&meet, race, error) && lp_record_rays(&arena, world, control, rules->most_rays, reels, error) &&
        (meet.answers = lp_allocate(&arena, reels[LP_DIRECT_SHADOWS].capacity, sizeof *meet.answers, error));
    for (int kind = 0; is_ready && kind < LP_REEL_COUNT; kind++) {
        meet.reel = &reels[kind];
        meet.is_shadow = kind == LP_DIRECT_SHADOWS || kind == LP_BOUNCE_SHADOWS;
        run_round(&meet, FIRST_EMBREE_CALL, -1, world->settings.threads);
        run_reel(&meet, (lp_reel_kind)kind, world->settings.threads, control, race);
        if (world->settings.threads > 1 && meet.reel->count > 0) {
            run_reel(&meet, (lp_reel_kind)kind, 1, control, race);
        }
    }
    race->camera_rays = reels[LP_CAMERA_RAYS].rays_seen;
    race->shadow_rays = reels[LP_DIRECT_SHADOWS].rays_seen;
    lp_release_embree_rival(&meet.embree);
    lp_release_arena(&arena);
    return is_ready;
}
