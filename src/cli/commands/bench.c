/* lightproof bench */
#include <cjson/cJSON.h>
#include <stdio.h>
#include <string.h>

#include "backend/saturn.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "cli/tracing.h"
#include "race/race.h"

enum {
    DEFAULT_RAYS = 1 << 21,
    DEFAULT_MOST_SAMPLES = 64, /* later passes make batches just like the last of these */
    DEFAULT_BOUNCES = 4        /* for a scene that has none */
};

static double best_of_embree(const lp_heat *heat) {
    double best = 0;
    for (const lp_runner_result *runner = heat->runners; runner < heat->runners + heat->runner_count; runner++) {
        best = strncmp(runner->name, "rtc", 3) == 0 ? fmax(best, runner->median) : best;
    }
    return best;
}

static void print_heat(const lp_heat *heat) {
    printf("\n%s, %s: %zu rays, %.1f%% %s, %d %s\n", heat->is_shadow ? "Shadow rays" : "Nearest hits", heat->name,
           heat->ray_count, 100.0 * (double)heat->hit_count / (double)heat->ray_count,
           heat->is_shadow ? "blocked" : "hit", heat->threads, heat->threads == 1 ? "thread" : "threads");
    printf("  %-24s %9s  %-19s %10s  %s\n", "method", "Mray/s", "(slowest, fastest)", "mismatches", "x Embree's best");
    for (const lp_runner_result *runner = heat->runners; runner < heat->runners + heat->runner_count; runner++) {
        printf("  %-24s %9.1f  (%7.1f, %7.1f)  %10zu  %.2f\n", runner->name, runner->median / 1e6,
               runner->slowest / 1e6, runner->fastest / 1e6, runner->mismatches, runner->median / best_of_embree(heat));
    }
}

static void print_tables(const lp_race *race, lp_cpu_level level) {
    printf("%zu shapes, %s, Embree %d; medians of %d rounds\n", race->shape_count, LP_CPU_LEVEL_NAMES[level],
           LP_EMBREE_MAJOR, LP_RACE_ROUNDS);
    printf("Its direct light takes %zu camera rays and %zu shadow rays\n", race->camera_rays, race->shadow_rays);
    printf("Our tree: %.3f s, %.1f MB. Embree's: %.3f s, %.1f MB\n", race->our_build.seconds,
           (double)race->our_build.bytes / 1e6, race->embree_build.seconds, (double)race->embree_build.bytes / 1e6);
    for (const lp_heat *heat = race->heats; heat < race->heats + race->heat_count; heat++) {
        print_heat(heat);
    }
}

static cJSON *describe_heat(const lp_heat *heat) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "query", heat->is_shadow ? "shadow" : "hit");
    cJSON_AddStringToObject(json, "source", heat->name);
    cJSON_AddNumberToObject(json, "rays", (double)heat->ray_count);
    cJSON_AddNumberToObject(json, "threads", heat->threads);
    cJSON_AddNumberToObject(json, "share_blocked", (double)heat->hit_count / (double)heat->ray_count);
    cJSON *methods = cJSON_AddArrayToObject(json, "methods");
    for (const lp_runner_result *runner = heat->runners; runner < heat->runners + heat->runner_count; runner++) {
        cJSON *method = cJSON_CreateObject();
        cJSON_AddStringToObject(method, "name", runner->name);
        cJSON_AddNumberToObject(method, "mrays_per_s", runner->median / 1e6);
        cJSON_AddNumberToObject(method, "slowest", runner->slowest / 1e6);
        cJSON_AddNumberToObject(method, "fastest", runner->fastest / 1e6);
        cJSON_AddNumberToObject(method, "mismatches", (double)runner->mismatches);
        cJSON_AddItemToArray(methods, method);
    }
    return json;
}

static void add_build(cJSON *builds, const char *name, lp_build_cost cost) {
    cJSON *json = cJSON_AddObjectToObject(builds, name);
    cJSON_AddNumberToObject(json, "seconds", cost.seconds);
    cJSON_AddNumberToObject(json, "bytes", (double)cost.bytes);
}

static bool print_json(lp_arena *arena, const lp_race *race, lp_cpu_level level, lp_error *error) {
    cJSON *json = describe_heat(&race->heats[0]);
    cJSON_AddNumberToObject(json, "shapes", (double)race->shape_count);
    cJSON_AddNumberToObject(json, "camera_rays_in_picture", (double)race->camera_rays);
    cJSON_AddNumberToObject(json, "shadow_rays_in_picture", (double)race->shadow_rays);
    cJSON_AddStringToObject(json, "cpu", LP_CPU_LEVEL_NAMES[level]);
    cJSON_AddNumberToObject(json, "embree", LP_EMBREE_MAJOR);
    cJSON *builds = cJSON_AddObjectToObject(json, "build");
    add_build(builds, "lightproof", race->our_build);
    add_build(builds, "embree", race->embree_build);
    cJSON *others = cJSON_AddArrayToObject(json, "others");
    for (size_t i = 1; i < race->heat_count; i++) {
        cJSON_AddItemToArray(others, describe_heat(&race->heats[i]));
    }
    return lp_print_json(arena, json, error);
}

/* Only its traversal is timed, so it gets the scene in plain matt materials, which it can always express. */
static void enter_port(lp_arena *arena, const lp_scene *scene, lp_settings settings, lp_renderer *port,
                       lp_race_rules *rules, lp_error *error) {
    lp_error refusal = {0};
    lp_scene *matt = LP_NEW(arena, lp_scene, 1, &refusal);
    lp_material *materials = LP_NEW(arena, lp_material, scene->material_count, &refusal);
    settings.backend = &lp_saturn_backend;
    if (matt && materials) {
        *matt = *scene;
        matt->materials = materials;
        for (size_t i = 0; i < scene->material_count; i++) {
            materials[i] = (lp_material){.type = LP_DIFFUSE, .name = scene->materials[i].name};
        }
        if (lp_create_renderer(matt, &settings, port, &refusal)) {
            rules->backend = settings.backend;
            rules->backend_state = lp_backend_state(port);
            return;
        }
    }
    lp_warn(error, "the port is left out: %s", refusal.message);
}

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    if (!lp_open_scene(arguments, scene, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_settings settings = lp_default_settings(scene);
    settings.samples = (int)fmin(settings.samples, DEFAULT_MOST_SAMPLES);
    settings.bounces = settings.bounces > 0 ? settings.bounces : DEFAULT_BOUNCES;
    lp_race *race = LP_NEW(arena, lp_race, 1, error);
    if (!race || !lp_apply_arguments(arguments, &settings, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_race_rules rules = {.most_rays = arguments->rays > 0 ? (size_t)arguments->rays : DEFAULT_RAYS};
    lp_renderer renderer;
    lp_renderer port = {0};
    bool is_done = lp_create_renderer(scene, &settings, &renderer, error);
    if (is_done) {
        enter_port(arena, scene, settings, &port, &rules, error);
        lp_progress progress;
        const lp_control control = lp_begin_work(&progress, INFINITY, arguments->quiet);
        is_done = lp_race_rays(&renderer, &control, &rules, race, error);
        lp_end_work(&progress);
    }
    lp_release_renderer(&port);
    lp_release_renderer(&renderer);
    if (is_done && !lp_was_interrupted()) {
        if (race->heats[0].ray_count == 0) {
            is_done = LP_FAIL(error, "no shadow rays to time; the camera must see a surface that faces a light with "
                                     "shadows");
        } else if (arguments->json) {
            is_done = print_json(arena, race, settings.cpu_level, error);
        } else {
            print_tables(race, settings.cpu_level);
        }
    }
    return lp_exit_status_of(is_done || LP_FAIL_IN(error, "%s", scene->files[0]));
}

const lp_command lp_bench_command = {
    .name = "bench",
    .summary = "Time a scene's shadow rays against Embree.",
    .usage = "SCENE [options]",
    .details = "Records the rays that a picture of the scene needs, and times them through the renderer's own code,\n"
               "each of Embree's calls and the Saturn port: by type of light, on all threads and on one.",
    .examples = "  lightproof bench room.json\n"
                "  lightproof bench room.json --threads 1 --bounces 0 --json\n",
    .needed_files = {"scene"},
    .most_files = 1,
    .option_groups = LP_TRACING_OPTIONS | LP_BENCH_OPTIONS,
    .run = run,
};
