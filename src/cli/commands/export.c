/* lightproof export */
#include <stdio.h>

#include "backend/saturn_export.h"
#include "cli/folder.h"
#include "cli/terminal.h"
#include "cli/tracing.h"

/* The scene's own picture shrinks to the screen; one that was asked for must fit it. */
static bool fit_screen(const lp_arguments *arguments, lp_scene *scene, lp_error *error) {
    if (arguments->width) {
        scene->image.width = arguments->width;
        scene->image.height = arguments->height;
    }
    const double scale = fmin((double)LP_SATURN_SCREEN_WIDTH / scene->image.width,
                              (double)LP_SATURN_SCREEN_HEIGHT / scene->image.height);
    if (scale >= 1) {
        return true;
    }
    scene->image.width = (int)fmax(1, round(scene->image.width * scale));
    scene->image.height = (int)fmax(1, round(scene->image.height * scale));
    return !arguments->width ||
           LP_FAIL(error, "--size: the Saturn's screen is %dx%d", LP_SATURN_SCREEN_WIDTH, LP_SATURN_SCREEN_HEIGHT);
}

/* The host draws the picture once, to warn of what the console will saturate, and to choose a white if need be. */
static bool convert(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene, const lp_scene *level,
                    const lp_settings *settings, lp_saturn_export *export, lp_bytes contents[], lp_error *error) {
    lp_renderer renderer;
    lp_image picture;
    bool is_done = lp_create_renderer(scene, settings, &renderer, error) &&
                   lp_plan_saturn_export(&renderer, level, (int)arguments->corner_samples, export, error) &&
                   lp_create_image(arena, scene->image.width, scene->image.height, &picture, error) &&
                   lp_render(&renderer, &(lp_control){0}, &picture, &(double){0}, error);
    if (is_done) {
        lp_check_overflows(&renderer, settings, error);
        lp_warn_of_overflows(settings->backend, &export->level_status, error);
        const lp_display display = lp_choose_display(arguments, scene, settings, &picture);
        is_done = lp_write_saturn_export(arena, export, &display, contents, error);
    }
    lp_release_renderer(&renderer);
    return is_done || LP_FAIL_IN(error, "%s", scene->files[0]);
}

static void print_use(const char *memory, size_t bytes, int size) {
    printf("%-24s %7zu of %d bytes (%.1f%%)\n", memory, bytes, size, 100.0 * (double)bytes / size);
}

static void report(const char *const paths[], const lp_scene *scene, const lp_settings *settings,
                   const lp_saturn_export *export) {
    for (size_t i = 0; i < LP_EXPORT_FILE_COUNT; i++) {
        printf("%s%s", i ? ", " : "", paths[i]);
    }
    printf(": %dx%d, %d sample%s, %zu quads\n\n", scene->image.width, scene->image.height, settings->samples,
           settings->samples == 1 ? "" : "s", export->polygon_count);
    for (size_t i = 0; i < LP_EXPORT_PART_COUNT; i++) {
        printf("  %-22s %7zu\n", export->parts[i].name, export->parts[i].bytes);
    }
    print_use("work RAM", export->work_bytes, LP_SATURN_WORK_BYTES);
    print_use("VDP1 RAM", export->vdp1_bytes, LP_SATURN_VDP1_BYTES);
}

static lp_exit_status run(const lp_arguments *typed, lp_scene *scene, lp_arena *arena, lp_error *error) {
    lp_arguments arguments = *typed;
    arguments.backend = LP_BACKEND_SATURN;
    arguments.width = 0; /* the level's tables do not depend on it */
    arguments.samples = fmax(arguments.samples, 1);
    const char *paths[LP_EXPORT_FILE_COUNT];
    if (!lp_name_folder_files(arena, &arguments, LP_EXPORT_FILE_COUNT, LP_EXPORT_FILE_NAMES, paths, error) ||
        !lp_open_scene(&arguments, scene, error) ||
        !lp_check_inputs_survive(paths, LP_EXPORT_FILE_COUNT, scene->files, scene->file_count, "the scene", error)) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_settings settings = lp_default_settings(scene);
    lp_scene on_screen = *scene;
    lp_saturn_export export;
    lp_bytes contents[LP_EXPORT_FILE_COUNT];
    if (!fit_screen(typed, &on_screen, error) || !lp_apply_arguments(&arguments, &settings, error) ||
        !convert(arena, &arguments, &on_screen, scene, &settings, &export, contents, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_defer_interrupts();
    if (!lp_fill_folder(arguments.outputs[0], LP_EXPORT_FILE_COUNT, paths, contents, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    report(paths, &on_screen, &settings, &export);
    return LP_EXIT_DONE;
}

const lp_command lp_export_command = {
    .name = "export",
    .summary = "Write a scene as fixed-point C data for the Saturn.",
    .usage = "SCENE -o DIR [options]",
    .details = "It prints the size against the Saturn's memory, and refuses a scene that does not fit.",
    .examples = "  lightproof export room.json -o data\n"
                "  lightproof export room.json -o data --size 160x112 --samples 4\n",
    .needed_files = {"scene"},
    .most_files = 1,
    .option_groups = LP_EXPORT_OPTIONS,
    .run = run,
};
