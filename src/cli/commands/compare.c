/* lightproof compare */
#include <stdio.h>

#include "analysis/report.h"
#include "backend/gouraud.h"
#include "cli/folder.h"
#include "cli/gouraud.h"
#include "cli/judging.h"
#include "cli/model_summary.h"
#include "cli/shell.h"
#include "cli/terminal.h"
#include "cli/tracing.h"
#include "image/write.h"

enum {
    REFERENCE_PNG,
    TEST_PNG,
    REFERENCE_EXR,
    TEST_EXR,
    DIFF_PNG,
    REPORT_JSON,
    REPORT_HTML,
    FILE_COUNT
};

static const char *const FILE_NAMES[FILE_COUNT] = {"reference.png", "test.png",    "reference.exr", "test.exr",
                                                   "diff.png",      "report.json", "report.html"};

typedef struct comparison {
    const lp_arguments *arguments;
    lp_settings settings;
    lp_pairing pairing;
    const char *paths[FILE_COUNT];
    lp_bytes contents[FILE_COUNT];
    lp_report report;
    lp_gouraud_errors gouraud;
    lp_model_errors model;
    double seconds;
} comparison;

/* All that can be wrong with the command is found before any time is spent on the pictures. */
static bool prepare(lp_arena *arena, comparison *job, lp_scene *scene, lp_error *error) {
    lp_arguments arguments = *job->arguments;
    if (arguments.backend == LP_BACKEND_REFERENCE) {
        return LP_FAIL(error, "--backend: compare sets a back end against the reference, so it needs another, such as "
                              "saturn; to compare two renders, use lightproof diff");
    }
    arguments.backend = arguments.backend < 0 ? LP_BACKEND_SATURN : arguments.backend;
    if (!lp_name_folder_files(arena, &arguments, FILE_COUNT, FILE_NAMES, job->paths, error) ||
        !lp_open_scene(&arguments, scene, error) || !lp_choose_pairing(arena, &arguments, &job->pairing, error) ||
        (job->pairing.mask && !lp_check_mask(job->pairing.mask, scene->image.width, scene->image.height, error)) ||
        !lp_check_inputs_survive(job->paths, FILE_COUNT, scene->files, scene->file_count, "the scene", error) ||
        !lp_check_inputs_survive(job->paths, FILE_COUNT, &arguments.mask, 1, "--mask", error) ||
        !lp_check_inputs_survive(job->paths, FILE_COUNT, &arguments.plugin, 1, "--backend", error)) {
        return false;
    }
    job->settings = lp_default_settings(scene);
    if (arguments.backend != LP_BACKEND_SATURN) {
        job->report.model = &job->model;
        job->settings.samples = lp_choose_place_count(scene);
    }
    lp_defer_interrupts();
    return lp_fill_folder(arguments.outputs[0], FILE_COUNT, job->paths, NULL, error) &&
           lp_apply_arguments(&arguments, &job->settings, error);
}

static bool find_errors(lp_arena *arena, comparison *job, const lp_control *control, lp_error *error) {
    const lp_scene *scene = job->report.scene;
    lp_attribution *pictures = &job->report.attribution;
    lp_model_errors *model = job->report.model ? &job->model : NULL;
    if (job->report.gouraud) {
        return lp_find_gouraud_errors(arena, scene, &job->settings, control, pictures, &job->gouraud, model, error);
    }
    return model ? lp_find_model_errors(arena, scene, &job->settings, control, pictures, model, error)
                 : lp_attribute_errors(arena, scene, &job->settings, control, pictures, error);
}

static bool trace(lp_arena *arena, comparison *job, lp_error *error) {
    lp_report *report = &job->report;
    lp_progress progress;
    const lp_control control = lp_begin_work(&progress, job->settings.time_limit, job->arguments->quiet);
    const bool is_done =
        find_errors(arena, job, &control, error) && lp_cal_report_faults(report->scene->functions, error);
    job->seconds = lp_end_work(&progress);
    return is_done || LP_FAIL_IN(error, "%s", report->scene->files[0]);
}

static bool encode_pictures(lp_arena *arena, comparison *job, lp_error *error) {
    lp_report *report = &job->report;
    const lp_image *images[] = {&report->attribution.reference, &report->attribution.test};
    report->display = lp_choose_display(job->arguments, report->scene, &job->settings, images[LP_REFERENCE]);
    if (report->gouraud) {
        report->display.white = report->gouraud->white;
        report->display.tone_map = LP_TONE_MAP_CLIP;
    }
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        if (!lp_encode_image(arena, images[side], LP_FORMAT_PNG, &report->display, &job->contents[REFERENCE_PNG + side],
                             error) ||
            !lp_encode_image(arena, images[side], LP_FORMAT_EXR, &report->display, &job->contents[REFERENCE_EXR + side],
                             error)) {
            return false;
        }
    }
    return lp_measure_screen_errors(images[LP_REFERENCE], images[LP_TEST], &report->display, &report->screen, error);
}

/* A time limit gives another count of samples on each run, so the command goes on to name this one's. */
static const char *quote_command(lp_arena *arena, const comparison *job, lp_error *error) {
    const char *typed = lp_quote_words(arena, job->arguments->words, error);
    if (!typed || !isfinite(job->settings.time_limit)) {
        return typed ? lp_format(arena, error, "lightproof %s", typed) : NULL;
    }
    return lp_format(arena, error, "lightproof %s --samples %d --time-limit 1e9", typed,
                     job->report.attribution.samples);
}

static bool pair_unshadowed(lp_arena *arena, comparison *job, lp_error *error) {
    const lp_stored_image images[] = {{.path = "the reference", .image = job->model.unshadowed[LP_REFERENCE]},
                                      {.path = "the test", .image = job->model.unshadowed[LP_TEST]}};
    const lp_finding *shadowed = &job->report.finding;
    lp_finding *finding = &job->report.unshadowed;
    finding->heat_map = shadowed->heat_map;
    return lp_pair_images(arena, images, &job->pairing, &finding->pair, error) &&
           lp_measure_difference(arena, &finding->pair, shadowed->difference.pixels_per_degree, &finding->difference,
                                 error);
}

/* After the pictures, since pairing them may scale the test. */
static bool encode_reports(lp_arena *arena, comparison *job, lp_error *error) {
    lp_report *report = &job->report;
    const lp_stored_image images[] = {{.path = job->paths[REFERENCE_EXR], .image = report->attribution.reference},
                                      {.path = job->paths[TEST_EXR], .image = report->attribution.test}};
    const double scene_white = job->arguments->gouraud ? lp_gouraud_white(report->scene) : report->scene->image.white;
    job->pairing.white = report->display.white;
    job->pairing.white_source = job->arguments->white > 0 ? LP_WHITE_FROM_OPTION
                                : scene_white > 0         ? LP_WHITE_FROM_SCENE
                                                          : LP_WHITE_FROM_REFERENCE;
    report->command = quote_command(arena, job, error);
    return report->command && lp_pair_images(arena, images, &job->pairing, &report->finding.pair, error) &&
           lp_complete_finding(arena, job->arguments, &report->finding, error) &&
           (!report->model || pair_unshadowed(arena, job, error)) &&
           lp_encode_heat_map(arena, &report->finding, &job->contents[DIFF_PNG], error) &&
           lp_encode_report(arena, report, &job->contents[REPORT_JSON], error) &&
           lp_encode_page(arena, report, job->contents[REPORT_JSON], &job->contents[REPORT_HTML], error);
}

static void print_causes(lp_arena *arena, const lp_report *report, lp_error *error) {
    const lp_attribution *attribution = &report->attribution;
    const lp_error_size *causes = attribution->whole.causes;
    const double white = report->display.white;
    lp_cause greatest = 0;
    printf("  %-11s", "causes");
    for (lp_cause cause = 0; cause < LP_CAUSE_ALL; cause++) {
        greatest = causes[cause].rmse > causes[greatest].rmse ? cause : greatest;
        printf(" %s %.3g,", LP_CAUSE_NAMES[cause], causes[cause].rmse / white);
    }
    printf(" then RGB555 %.3g (rmse)\n", report->screen.rgb555.rmse / white);
    printf("  %-11s pixels: %zu by a hit, %zu by a shadow\n", "flipped", attribution->flipped_hit_pixels,
           attribution->flipped_shadow_pixels);
    size_t worst = 0;
    for (size_t row = 0; row <= report->scene->light_count; row++) {
        worst = attribution->lights[row].causes[greatest].rmse > attribution->lights[worst].causes[greatest].rmse
                    ? row
                    : worst;
    }
    const char *name = lp_quote_words(arena, (const char *[]){lp_name_light(report, worst), NULL}, error);
    if (name && causes[greatest].rmse > 0) {
        printf("Before RGB555 the greatest cause is %s, most of all in %s.\n", LP_CAUSE_NAMES[greatest], name);
    }
}

static void print_summary(lp_arena *arena, const comparison *job, lp_error *error) {
    const lp_report *report = &job->report;
    printf("%s: %s against the reference, ", job->paths[REPORT_HTML], job->settings.backend->name);
    if (report->attribution.samples < job->settings.samples) {
        printf("%d of ", report->attribution.samples);
    }
    const size_t count = report->gouraud ? report->gouraud->polygon_count : (size_t)job->settings.samples;
    printf("%zu %s%s in %.2f s\n", count, report->gouraud ? "polygon" : "sample", count == 1 ? "" : "s", job->seconds);
    lp_print_finding(&report->finding);
    const lp_code_agreement *png = &report->screen.png;
    printf("  %-11s ", "as PNGs");
    /* Rounded down, so that 100% means all. */
    printf(png->most_codes == 0 ? "equal\n" : "%.2f dB, %g%% of pixels within one code\n", png->psnr,
           floor(1e5 * png->within_one) / 1e3);
    if (report->gouraud) {
        lp_print_gouraud_errors(report->gouraud);
    }
    if (report->model) {
        lp_print_model_errors(arena, report, error);
    } else if (!report->gouraud) {
        print_causes(arena, report, error);
    }
}

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    comparison job = {.arguments = arguments, .report = {.scene = scene, .settings = &job.settings}};
    job.report.gouraud = arguments->gouraud ? &job.gouraud : NULL;
    if (!prepare(arena, &job, scene, error) || !trace(arena, &job, error) ||
        !(lp_was_interrupted() || (encode_pictures(arena, &job, error) && encode_reports(arena, &job, error)))) {
        return LP_EXIT_BAD_INPUT;
    }
    if (lp_was_interrupted()) {
        fputs("lightproof: interrupted; nothing was written\n", stderr);
        return LP_EXIT_INTERRUPTED;
    }
    if (!lp_fill_folder(arguments->outputs[0], FILE_COUNT, job.paths, job.contents, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_warn_of_overflows(job.settings.backend, &job.report.attribution.status, error);
    if (job.report.model && !job.report.gouraud) {
        lp_warn_of_noise(&job.report, error);
    }
    if (arguments->json) {
        fputs(job.contents[REPORT_JSON].data, stdout);
    } else {
        print_summary(arena, &job, error);
    }
    return lp_announce_verdict(&job.report.finding.verdict);
}

const lp_command lp_compare_command = {
    .name = "compare",
    .summary = "Show how far a back end is from the reference, where, and why.",
    .usage = "SCENE -o DIR [options]",
    .details =
        "Both render direct light from the same places in each pixel. For saturn the error is split by cause; for\n"
        "realtime and plug-ins, by light, with shadows and without. Writes report.html, report.json, diff.png,\n"
        "and reference and test as .png and .exr. Exits with 1 past a limit.",
    .examples = "  lightproof compare room.json -o report\n"
                "  lightproof compare room.json -o report --size 320x224 --ppd 16 --fail-above rmse=0.002\n"
                "  lightproof compare room.json -o report --backend realtime\n"
                "  lightproof compare level.json -o report --gouraud\n",
    .needed_files = {"scene"},
    .most_files = 1,
    .option_groups = LP_TRACING_OPTIONS | LP_PICTURE_OPTIONS | LP_JUDGING_OPTIONS | LP_COMPARE_OPTIONS,
    .run = run,
};
