/* lightproof sweep */
#include <ctype.h>
#include <stdio.h>

#include "cli/folder.h"
#include "cli/judging.h"
#include "cli/sweep_summary.h"
#include "cli/terminal.h"
#include "cli/tracing.h"
#include "scene/lights.h"

static const double USUAL_TOLERANCE = 0.01;

/* A plot and a file of points for each light, and then the JSON. */
typedef struct output_files {
    size_t count;
    const char **paths;
    lp_bytes *contents;
} output_files;

static bool list_lights(lp_arena *arena, const lp_arguments *arguments, lp_sweep_report *report, lp_error *error) {
    const lp_scene *scene = report->scene;
    size_t only;
    if (arguments->light && !lp_find_light(scene, arguments->light, &only, error)) {
        return LP_FAIL_IN(error, "--light");
    }
    if (scene->light_count == 0) {
        return LP_FAIL(error, "%s: there is no light to sweep; emissive shapes do not count", scene->files[0]);
    }
    for (size_t i = 0; !arguments->light && i < scene->shape_count; i++) {
        if (scene->materials[scene->shapes[i].material].type == LP_EMISSIVE) {
            lp_warn(error, "emissive shapes are not swept");
            break;
        }
    }
    return lp_list_swept_lights(arena, arguments->light ? &only : NULL, !arguments->every_light, report, error);
}

/* Such as "3-altar_beam.png". */
static const char *name_file(lp_arena *arena, const lp_scene *scene, size_t index, const char *extension,
                             lp_error *error) {
    char stem[48];
    size_t length = 0;
    for (const char *at = scene->lights[index].name; *at && length + 1 < sizeof stem; at++) {
        if (isalnum((unsigned char)*at) || *at == '-') {
            stem[length++] = *at;
        } else if (length > 0 && stem[length - 1] != '_') {
            stem[length++] = '_';
        }
    }
    length -= length > 0 && stem[length - 1] == '_';
    return lp_format(arena, error, "%zu%s%.*s%s", index + 1, length ? "-" : "", (int)length, stem, extension);
}

static bool name_files(lp_arena *arena, const lp_arguments *arguments, lp_sweep_report *report, output_files *files,
                       lp_error *error) {
    const lp_scene *scene = report->scene;
    const size_t count = 2 * report->count + 1;
    const char **names = LP_NEW(arena, const char *, count, error);
    *files = (output_files){count, LP_NEW(arena, const char *, count, error), LP_NEW(arena, lp_bytes, count, error)};
    if (!names || !files->paths || !files->contents) {
        return false;
    }
    if (strcasecmp(lp_path_extension(arguments->outputs[0]), ".png") == 0) {
        return LP_FAIL(error, "%s: sweep writes a folder, with a plot for each light; leave out the .png",
                       arguments->outputs[0]);
    }
    names[count - 1] = "sweep.json";
    for (size_t i = 0; i + 1 < count; i++) {
        if (!(names[i] = name_file(arena, scene, report->lights[i / 2].index, i % 2 ? ".txt" : ".png", error))) {
            return false;
        }
    }
    if (!lp_name_folder_files(arena, arguments, count, names, files->paths, error)) {
        return false;
    }
    for (size_t i = 0; i < report->count; i++) {
        report->lights[i].plot = files->paths[2 * i];
    }
    lp_defer_interrupts();
    return lp_check_inputs_survive(files->paths, count, scene->files, scene->file_count, "the scene", error) &&
           lp_check_inputs_survive(files->paths, count, &arguments->plugin, 1, "--backend", error) &&
           lp_fill_folder(arguments->outputs[0], count, files->paths, NULL, error);
}

static bool encode_points(lp_arena *arena, const lp_sweep_result *result, lp_bytes *bytes, lp_error *error) {
    const lp_sweep_space *space = &result->space;
    char *text = lp_format(arena, error, "# the worst error\n%s\n# the worst share\n%s\n",
                           lp_write_sensor(space, &result->worst_error.place).text,
                           lp_write_sensor(space, &result->worst_share.place).text);
    for (lp_overflow_side side = LP_GOING_OUT; text && side < LP_OVERFLOW_SIDE_COUNT; side++) {
        const lp_sweep_overflow *overflow = &result->overflows[side];
        if (overflow->operation) {
            text = lp_format(arena, error, "%s# an overflow in %s\n%s\n", text, overflow->operation,
                             lp_write_sensor(space, &overflow->place).text);
        }
    }
    *bytes = (lp_bytes){text, text ? strlen(text) : 0};
    return text != NULL;
}

/* Only the PNG is kept of each plot's memory. */
static bool encode_lights(lp_arena *arena, const lp_sweep_report *report, lp_bytes contents[], lp_error *error) {
    bool is_done = true;
    for (size_t i = 0; is_done && i < report->count && !lp_was_interrupted(); i++) {
        lp_arena scratch = {0};
        lp_bytes png;
        is_done = lp_encode_sweep_plot(&scratch, report, report->lights[i].result, &png, error) &&
                  (contents[2 * i].data = LP_NEW(arena, char, png.size, error)) &&
                  encode_points(arena, report->lights[i].result, &contents[2 * i + 1], error);
        if (is_done) {
            lp_append_bytes(&contents[2 * i], png.data, png.size);
        }
        lp_release_arena(&scratch);
    }
    return is_done;
}

static bool make_plan(const lp_arguments *arguments, const lp_scene *scene, lp_sweep_plan *plan, lp_error *error) {
    lp_arguments chosen = *arguments;
    chosen.backend = chosen.backend < 0 ? LP_BACKEND_SATURN : chosen.backend;
    *plan = (lp_sweep_plan){lp_default_settings(scene),
                            {arguments->distances[0], arguments->distances[1]},
                            arguments->tolerance > 0 ? arguments->tolerance : USUAL_TOLERANCE,
                            (size_t)arguments->points};
    plan->settings.samples = 0;
    return (arguments->bounces <= 0 || LP_FAIL(error, "--bounces: sweep tests direct light only; leave it out")) &&
           lp_apply_arguments(&chosen, &plan->settings, error);
}

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    lp_sweep_report report = {.scene = scene};
    lp_sweep_plan plan;
    output_files files = {0};
    if (!lp_open_scene(arguments, scene, error) || !list_lights(arena, arguments, &report, error) ||
        (arguments->output_count > 0 && !name_files(arena, arguments, &report, &files, error)) ||
        !make_plan(arguments, scene, &plan, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    report.backend = plan.settings.backend ? plan.settings.backend->name : LP_BACKEND_NAMES[LP_BACKEND_REFERENCE];
    report.tolerance = plan.tolerance;
    lp_progress progress;
    const lp_control control = lp_begin_work(&progress, INFINITY, arguments->quiet);
    lp_bytes json;
    const bool is_done = (lp_sweep_lights(arena, &plan, &arguments->limits, &control, &report, error) ||
                          LP_FAIL_IN(error, "%s", scene->files[0])) &&
                         lp_encode_sweep_json(arena, &report, &json, error) &&
                         (!files.contents || encode_lights(arena, &report, files.contents, error));
    lp_end_work(&progress);
    if (lp_was_interrupted()) {
        fputs("lightproof: interrupted; nothing was written\n", stderr);
        return LP_EXIT_INTERRUPTED;
    }
    if (is_done && files.contents) {
        files.contents[files.count - 1] = json;
    }
    if (!is_done ||
        (files.contents && !lp_fill_folder(arguments->outputs[0], files.count, files.paths, files.contents, error)) ||
        (!arguments->json && !lp_print_sweeps(arena, &report, &plan.settings, error))) {
        return LP_EXIT_BAD_INPUT;
    }
    fputs(arguments->json ? json.data : "", stdout);
    return lp_announce_verdict(&report.verdict);
}

const lp_command lp_sweep_command = {
    .name = "sweep",
    .summary = "Search around each light for a back end's worst error and first overflow.",
    .usage = "SCENE [options]",
    .details =
        "Each light is tried alone and unshadowed, at many distances, directions and normals. Prints where it is\n"
        "safe, where it is wrong, and the worst point as a line for measure. Exits with 1 past a limit.",
    .examples = "  lightproof sweep level.json --backend realtime -o plots\n"
                "  lightproof sweep level.json --light torch --tolerance 0.05\n"
                "  lightproof sweep room.json --backend ./model.so --distance 0.1:50 --fail-above max_rel=0.01\n",
    .needed_files = {"scene"},
    .most_files = 1,
    .option_groups = LP_TRACING_OPTIONS | LP_SWEEP_OPTIONS,
    .run = run,
};
