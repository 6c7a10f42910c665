/* lightproof render */
#include <stdio.h>
#include <time.h>

#include "backend/gouraud.h"
#include "cli/gouraud.h"
#include "cli/terminal.h"
#include "cli/tracing.h"
#include "image/write.h"

typedef struct output_files {
    size_t count;
    const char *paths[LP_MOST_OUTPUTS];
    lp_image_format formats[LP_MOST_OUTPUTS];
    bool has_png;
} output_files;

/* All that can be wrong with the outputs is found before any time is spent on the picture. */
static bool plan_outputs(const lp_arguments *arguments, output_files *outputs, lp_error *error) {
    *outputs = (output_files){.count = arguments->output_count};
    for (size_t i = 0; i < outputs->count; i++) {
        outputs->paths[i] = arguments->outputs[i];
        if (!lp_choose_image_format(outputs->paths[i], &outputs->formats[i], error) ||
            !lp_check_writable(outputs->paths[i], error)) {
            return false;
        }
        outputs->has_png |= outputs->formats[i] == LP_FORMAT_PNG;
    }
    if (outputs->count == 0) {
        return LP_FAIL(error, "no output given; add -o picture.png");
    }
    return outputs->has_png || !arguments->false_color ||
           LP_FAIL(error, "--false-color needs a .png output; the other formats hold the values themselves");
}

static bool name_as_partial(lp_arena *arena, output_files *outputs, lp_error *error) {
    for (size_t i = 0; i < outputs->count; i++) {
        const char *path = outputs->paths[i];
        const char *extension = lp_path_extension(path);
        outputs->paths[i] = lp_format(arena, error, "%.*s.partial%s", (int)(extension - path), path, extension);
        if (!outputs->paths[i]) {
            return false;
        }
    }
    return true;
}

static bool write_outputs(lp_arena *arena, const output_files *outputs, const lp_image *image,
                          const lp_display *display, lp_error *error) {
    lp_bytes contents[LP_MOST_OUTPUTS];
    for (size_t i = 0; i < outputs->count; i++) {
        if (!lp_encode_image(arena, image, outputs->formats[i], display, &contents[i], error)) {
            return LP_FAIL_IN(error, "%s", outputs->paths[i]);
        }
    }
    return lp_replace_files(outputs->count, outputs->paths, contents, error);
}

typedef struct exposure {
    lp_image image;
    double samples; /* for each pixel, on average */
    double seconds;
    double cpu_seconds;   /* summed over the threads */
    size_t polygon_count; /* with --gouraud, in place of the samples */
} exposure;

static bool expose(const lp_arguments *arguments, lp_scene *scene, const lp_settings *settings, exposure *result,
                   lp_error *error) {
    lp_renderer renderer = {0};
    bool is_done = arguments->gouraud || lp_create_renderer(scene, settings, &renderer, error);
    if (is_done) {
        lp_progress progress;
        const lp_control control = lp_begin_work(&progress, settings->time_limit, arguments->quiet);
        const clock_t start = clock();
        is_done = arguments->gouraud
                      ? lp_render_gouraud(scene, settings, &control, &result->image, &result->polygon_count, error)
                      : lp_render(&renderer, &control, &result->image, &result->samples, error);
        result->cpu_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        result->seconds = lp_end_work(&progress);
    }
    if (is_done && !arguments->gouraud) {
        lp_check_overflows(&renderer, settings, error);
    }
    lp_release_renderer(&renderer);
    return is_done || LP_FAIL_IN(error, "%s", scene->files[0]);
}

static void warn_if_black(const lp_image *image, lp_error *error) {
    for (size_t i = 0; i < 3 * lp_count_pixels(image); i++) {
        if (image->rgb[i] != 0) {
            return;
        }
    }
    lp_warn(error, "the picture is all black; is the camera, or every light, inside a shape or facing away?");
}

static void report(const output_files *outputs, const exposure *result, const lp_settings *settings,
                   const lp_display *display, bool is_white_chosen) {
    for (size_t i = 0; i < outputs->count; i++) {
        printf("%s%s", i ? ", " : "", outputs->paths[i]);
    }
    printf(": %dx%d, ", result->image.width, result->image.height);
    if (!result->polygon_count && result->samples < settings->samples) {
        printf("%.1f of ", result->samples);
    }
    printf("%zu %s in %.3f s (CPU %.3f s)", result->polygon_count ? result->polygon_count : (size_t)settings->samples,
           result->polygon_count ? "polygons" : "samples", result->seconds, result->cpu_seconds);
    if (outputs->has_png) {
        const char *source = result->polygon_count ? " (chosen from the corners)" : " (chosen from the picture)";
        printf(", white %g %s%s", display->white, display->unit, is_white_chosen ? source : "");
    }
    printf("\n");
}

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    output_files outputs;
    if (!plan_outputs(arguments, &outputs, error) || !lp_open_scene(arguments, scene, error) ||
        !lp_check_inputs_survive(outputs.paths, outputs.count, scene->files, scene->file_count, "the scene", error)) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_settings settings = lp_default_settings(scene);
    exposure result = {0};
    const bool is_white_chosen = (arguments->gouraud ? lp_gouraud_white(scene) : scene->image.white) == 0;
    if (!lp_apply_arguments(arguments, &settings, error) ||
        !lp_create_image(arena, scene->image.width, scene->image.height, &result.image, error) ||
        !expose(arguments, scene, &settings, &result, error) ||
        (lp_was_interrupted() && !name_as_partial(arena, &outputs, error))) {
        return LP_EXIT_BAD_INPUT;
    }
    const lp_display display = lp_choose_display(arguments, scene, &settings, outputs.has_png ? &result.image : NULL);
    if (!write_outputs(arena, &outputs, &result.image, &display, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    if (!lp_was_interrupted()) {
        warn_if_black(&result.image, error);
    }
    report(&outputs, &result, &settings, &display, is_white_chosen);
    return LP_EXIT_DONE;
}

const lp_command lp_render_command = {
    .name = "render",
    .summary = "Render a scene to a picture.",
    .usage = "SCENE -o OUT [-o OUT]... [options]",
    .details = "EXR and PFM hold cd/m2 or lux. Ctrl-C writes the picture so far to NAME.partial.EXT.",
    .examples = "  lightproof render room.json -o room.png -o room.exr\n"
                "  lightproof render room.json -o preview.png --size 320x180 --samples 4096 --time-limit 5\n"
                "  lightproof render room.json -o lux.png --quantity illuminance --false-color --white 500\n"
                "  lightproof render room.json -o fixed.png --backend saturn\n"
                "  lightproof render level.json -o vdp1.png --backend saturn --gouraud\n",
    .needed_files = {"scene"},
    .most_files = 1,
    .option_groups = LP_TRACING_OPTIONS | LP_BACKEND_OPTIONS | LP_PICTURE_OPTIONS | LP_RENDER_OPTIONS,
    .run = run,
};
