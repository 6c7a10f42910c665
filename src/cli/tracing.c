#include "cli/tracing.h"
#include "cli/crash.h"

#include <stdio.h>

#include "backend/in_engine.h"
#include "cli/frames.h"
#include "cli/gouraud.h"
#include "scene/mesh/file.h"
#include "scene/radiance/view.h"
#include "scene/simplify.h"
#include "scene/views.h"

static lp_backend plugin;

static bool choose_camera(const lp_arguments *arguments, lp_scene *scene, lp_error *error) {
    if (!(arguments->option_groups & LP_CAMERA_OPTIONS)) {
        scene->camera.near_clip = scene->camera.far_clip = 0; /* which a back end would refuse, though it is unused */
        return true;
    }
    if (arguments->camera) {
        return arguments->view_file ? LP_FAIL(error, "--camera and --view-file each give the camera; keep one")
                                    : lp_choose_view(scene, arguments->camera, error) || LP_FAIL_IN(error, "--camera");
    }
    if (!arguments->view_file && scene->view_count > 1 && lp_is_gltf_file(arguments->files[0])) {
        char list[LP_VIEW_LIST_SIZE];
        lp_list_views(scene, list);
        lp_warn(error, "%s: the first camera is used; --camera chooses among %s", arguments->files[0], list);
    }
    return true;
}

bool lp_open_scene(const lp_arguments *arguments, lp_scene *scene, lp_error *error) {
    if (!lp_load_scene(arguments->files[0], scene, error) || !choose_camera(arguments, scene, error)) {
        return false;
    }
    if (arguments->width) {
        scene->image.width = arguments->width;
        scene->image.height = arguments->height;
    }
    if (arguments->white > 0) {
        scene->image.white = arguments->white;
    }
    if (!lp_pick_frame(arguments, scene, error) ||
        (arguments->view_file && !lp_read_view_file(arguments->view_file, scene, error))) {
        return false;
    }
    if (arguments->simplify) {
        lp_simplify_scene(scene);
    }
    return true;
}

bool lp_apply_arguments(const lp_arguments *arguments, lp_settings *settings, lp_error *error) {
    if (arguments->gouraud && !lp_prepare_gouraud(arguments, settings, error)) {
        return false;
    }
    if (arguments->plugin && !lp_open_plugin(arguments->plugin, &plugin, error)) {
        return LP_FAIL_IN(error, "--backend");
    }
    if (arguments->plugin) {
        lp_explain_crashes(&plugin);
    }
    const lp_settings defaults = *settings;
    *settings = (lp_settings){
        .backend = arguments->backend < 0 ? defaults.backend : lp_chosen_backend(arguments->backend, &plugin),
        .cpu_level = arguments->cpu_level < 0 ? defaults.cpu_level : (lp_cpu_level)arguments->cpu_level,
        .threads = arguments->threads > 0 ? (int)arguments->threads : defaults.threads,
        .estimator = (lp_estimator)arguments->estimator,
        .quantity = arguments->quantity < 0 ? defaults.quantity : (lp_quantity)arguments->quantity,
        .samples = arguments->samples > 0 ? (int)arguments->samples : defaults.samples,
        .bounces = arguments->bounces < 0 ? defaults.bounces : (int)arguments->bounces,
        .seed = arguments->seed < 0 ? defaults.seed : (uint32_t)arguments->seed,
        .precision = arguments->precision > 0 ? arguments->precision : defaults.precision,
        .time_limit = arguments->time_limit > 0 ? arguments->time_limit : defaults.time_limit,
    };
    if (!settings->backend) {
        return true;
    }
    if (arguments->bounces > 0) {
        return LP_FAIL(error, "--bounces: the %s back end computes direct light only; leave it out, or give 0",
                       settings->backend->name);
    }
    settings->bounces = 0;
    fprintf(stderr, "lightproof: note: the %s back end computes direct light only\n", settings->backend->name);
    return true;
}

lp_display lp_choose_display(const lp_arguments *arguments, const lp_scene *scene, const lp_settings *settings,
                             const lp_image *picture) {
    return (lp_display){.white = scene->image.white > 0 || !picture ? scene->image.white : lp_choose_white(picture),
                        .tone_map = scene->image.tone_map,
                        .false_color = arguments->false_color,
                        .unit = settings->quantity == LP_ILLUMINANCE ? "lux" : "cd/m2"};
}
