/* lightproof render */
#include <stdio.h>
#include <time.h>

#include "backend/gouraud.h"
#include "cli/frames.h"
#include "cli/gouraud.h"
#include "cli/keeper.h"
#include "cli/ranks.h"
#include "cli/tracing.h"
#include "image/write.h"

typedef struct output_files {
    size_t count;
    const char *paths[LP_MOST_OUTPUTS];
    lp_image_format formats[LP_MOST_OUTPUTS];
    bool has_png;
} output_files;

/* All that can be wrong with the outputs is found here and in lp_plan_frames, before any time is spent on a picture. */
static bool plan_outputs(const lp_arguments *arguments, output_files *outputs, lp_error *error) {
    *outputs = (output_files){.count = arguments->output_count};
    for (size_t i = 0; i < outputs->count; i++) {
        if (!lp_choose_image_format(arguments->outputs[i], &outputs->formats[i], error)) {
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

static bool name_as_partial(lp_arena *arena, const lp_scene *scene, output_files *outputs, lp_error *error) {
    for (size_t i = 0; i < outputs->count; i++) {
        const char *path = outputs->paths[i];
        const char *extension = lp_path_extension(path);
        outputs->paths[i] = lp_format(arena, error, "%.*s.partial%s", (int)(extension - path), path, extension);
        if (!outputs->paths[i]) {
            return false;
        }
    }
    return lp_check_inputs_survive(outputs->paths, outputs->count, scene->files, scene->file_count, "the scene", error);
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
    double threads;       /* of all ranks */
    size_t polygon_count; /* with --gouraud, in place of the samples */
} exposure;

typedef struct job {
    const lp_arguments *arguments;
    lp_scene *scene;
    lp_settings settings;
    output_files outputs; /* of the frame in hand */
    lp_frames frames;
    bool is_white_chosen;
    bool is_all_black;    /* so far */
    lp_renderer renderer; /* zeroed at first, and kept from frame to frame */
    lp_checkpoint_file checkpoint;
} job;

/* If the ranks have parted on an interrupt, the figures are the first's alone. */
static bool add_up_ranks(exposure *result, lp_error *error) {
    return (lp_sum_over_ranks(&result->cpu_seconds, error) && lp_sum_over_ranks(&result->threads, error)) ||
           lp_was_interrupted();
}

static bool expose(job *work, exposure *result, lp_error *error) {
    const lp_arguments *arguments = work->arguments;
    const lp_settings *settings = &work->settings;
    lp_scene *scene = work->scene;
    lp_renderer *renderer = &work->renderer;
    bool is_done = arguments->gouraud || (renderer->world ? lp_refresh_lights(renderer, error)
                                                          : lp_create_renderer(scene, settings, renderer, error));
    if (is_done) {
        lp_progress progress;
        lp_control control = lp_begin_shared_work(&progress, settings->time_limit, arguments->quiet);
        control.keeper = lp_start_keeping(&work->checkpoint);
        const clock_t start = clock();
        is_done = arguments->gouraud
                      ? lp_render_gouraud(scene, settings, &control, &result->image, &result->polygon_count, error)
                      : lp_render(renderer, &control, &result->image, &result->samples, error);
        result->cpu_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        result->seconds = lp_end_work(&progress);
        result->threads = settings->threads;
        is_done = is_done && add_up_ranks(result, error);
    }
    if (is_done && !arguments->gouraud) {
        lp_check_overflows(renderer, settings, error);
    }
    return is_done || LP_FAIL_IN(error, "%s", scene->files[0]);
}

static bool is_black(const lp_image *image) {
    for (size_t i = 0; i < 3 * lp_count_pixels(image); i++) {
        if (image->rgb[i] != 0) {
            return false;
        }
    }
    return true;
}

static void report(const job *work, const exposure *result, const lp_display *display) {
    const output_files *outputs = &work->outputs;
    const lp_settings *settings = &work->settings;
    for (size_t i = 0; i < outputs->count; i++) {
        printf("%s%s", i ? ", " : "", outputs->paths[i]);
    }
    printf(": %dx%d, ", result->image.width, result->image.height);
    if (!result->polygon_count && result->samples < settings->samples) {
        printf("%.1f of ", result->samples);
    }
    printf("%zu %s in %.3f s (CPU %.3f s)", result->polygon_count ? result->polygon_count : (size_t)settings->samples,
           result->polygon_count ? "polygons" : "samples", result->seconds, result->cpu_seconds);
    if (lp_cluster_ranks() && !lp_was_interrupted()) {
        printf(" on %d ranks, %.0f threads", lp_cluster_ranks()->count, result->threads);
    }
    if (outputs->has_png) {
        const char *source = work->frames.count > 1  ? " (chosen from the brightest frame)"
                             : result->polygon_count ? " (chosen from the corners)"
                                                     : " (chosen from the picture)";
        printf(", white %g %s%s", display->white, display->unit, work->is_white_chosen ? source : "");
    }
    printf("\n");
}

static bool render_frame(lp_arena *arena, job *work, int turn, lp_error *error) {
    const lp_arguments *arguments = work->arguments;
    lp_scene *scene = work->scene;
    output_files *outputs = &work->outputs;
    exposure result = {0};
    if (!lp_turn_to_frame(arena, arguments, &work->frames, turn, scene, outputs->paths, error) ||
        !lp_create_image(arena, scene->image.width, scene->image.height, &result.image, error) ||
        !expose(work, &result, error) || (lp_was_interrupted() && !name_as_partial(arena, scene, outputs, error))) {
        return false;
    }
    if (!lp_is_first_rank()) {
        return true;
    }
    if (turn + 1 == work->frames.count) {
        lp_release_renderer(&work->renderer); /* which leaves its memory to the encoders */
    }
    const lp_display display =
        lp_choose_display(arguments, scene, &work->settings, outputs->has_png ? &result.image : NULL);
    scene->image.white = display.white; /* one for all frames */
    if (!write_outputs(arena, outputs, &result.image, &display, error)) {
        return false;
    }
    work->is_all_black = work->is_all_black && is_black(&result.image);
    report(work, &result, &display);
    return result.samples == work->settings.samples || lp_vouch_for_checkpoint(&work->checkpoint, error);
}

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    job work = {arguments, scene, .is_all_black = true};
    if (!plan_outputs(arguments, &work.outputs, error) || !lp_open_scene(arguments, scene, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    work.settings = lp_default_settings(scene);
    work.is_white_chosen =
        arguments->gouraud ? lp_gouraud_white(scene) == 0 : work.outputs.has_png && scene->image.white == 0;
    bool is_fine = lp_apply_arguments(arguments, &work.settings, error) &&
                   lp_plan_frames(arena, arguments, scene, work.is_white_chosen, &work.frames, error) &&
                   lp_open_checkpoint(arena, arguments, &work.settings, &work.checkpoint, error) &&
                   lp_agree_on_job(arena, arguments, scene, &work.settings, error) &&
                   lp_accept_checkpoint(arena, arguments, scene, &work.settings, &work.checkpoint, error);
    for (int turn = 0; is_fine && turn < work.frames.count && !lp_was_interrupted(); turn++) {
        lp_arena frame_arena = {0};
        is_fine = render_frame(&frame_arena, &work, turn, error);
        lp_release_arena(&frame_arena);
    }
    lp_release_renderer(&work.renderer);
    if (is_fine && work.is_all_black && !lp_was_interrupted()) {
        lp_warn(error, "the picture is all black; is the camera, or every light, inside a shape or facing away?");
    }
    return lp_exit_status_of(is_fine);
}

const lp_command lp_render_command = {
    .name = "render",
    .summary = "Render a scene to a picture.",
    .usage = "SCENE -o OUT [-o OUT]... [options]",
    .details = "EXR and PFM hold cd/m2 or lux. Ctrl-C writes the picture so far to NAME.partial.EXT.",
    .examples = "  lightproof render room.json -o room.png -o room.exr\n"
                "  lightproof render room.json -o preview.png --size 320x180 --samples 4096 --time-limit 5\n"
                "  lightproof render room.json -o lux.png --quantity illuminance --false-color --white 500\n"
                "  lightproof render cinema.json -o shot_####.png --frames 1:24\n"
                "  lightproof render room.json -o final.exr --samples 65536 --checkpoint final.checkpoint\n"
                "  lightproof render room.json -o fixed.png --backend saturn\n"
                "  lightproof render level.json -o vdp1.png --backend saturn --gouraud\n",
    .needed_files = {"scene"},
    .most_files = 1,
    .option_groups = LP_TRACING_OPTIONS | LP_BACKEND_OPTIONS | LP_PICTURE_OPTIONS | LP_RENDER_OPTIONS,
    .uses_ranks = true,
    .run = run,
};
