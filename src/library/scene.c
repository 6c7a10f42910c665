#include "library/scene.h"

#include <omp.h>
#include <stdlib.h>

#include "backend/choice.h"
#include "backend/in_engine.h"
#include "scene/textures.h"
#include "scene/views.h"

lightproof_scene *lightproof_load_scene(const char *path, lightproof_messages *messages) {
    lp_call call;
    lp_begin_call(&call, messages);
    lightproof_scene *scene = calloc(1, sizeof *scene);
    const bool is_loaded = (path || LP_FAIL(&call.error, "the path is null")) &&
                           (scene || LP_FAIL(&call.error, "out of memory")) &&
                           lp_load_scene(path, &scene->scene, &call.error);
    if (!is_loaded) {
        lightproof_release_scene(scene);
        scene = NULL;
    }
    lp_end_call(&call, is_loaded);
    return scene;
}

void lightproof_release_scene(lightproof_scene *scene) {
    if (scene) {
        lp_release_scene(&scene->scene);
        free(scene);
    }
}

static bool check_scene(const lightproof_scene *scene, lp_error *error) {
    return scene || LP_FAIL(error, "the scene is null; see why lightproof_load_scene failed");
}

bool lightproof_choose_camera(lightproof_scene *scene, const char *name, lightproof_messages *messages) {
    lp_call call;
    lp_begin_call(&call, messages);
    return lp_end_call(&call, check_scene(scene, &call.error) && (name || LP_FAIL(&call.error, "the name is null")) &&
                                  lp_choose_view(&scene->scene, name, &call.error));
}

bool lightproof_choose_frame(lightproof_scene *scene, int frame, lightproof_messages *messages) {
    lp_call call;
    lp_begin_call(&call, messages);
    const bool is_shown = check_scene(scene, &call.error) &&
                          (scene->scene.sequences || LP_FAIL(&call.error, "no light of the scene plays a sequence")) &&
                          lp_show_frame(&scene->scene, frame, &call.error);
    return lp_end_call(&call, is_shown);
}

lightproof_settings lightproof_default_settings(const lightproof_scene *scene) {
    if (!scene) {
        return (lightproof_settings){0};
    }
    const lp_settings own = lp_default_settings(&scene->scene);
    return (lightproof_settings){
        .backend = "reference",
        .bounces = own.bounces == LP_UNLIMITED_BOUNCES ? LIGHTPROOF_UNLIMITED_BOUNCES : own.bounces,
        .seed = own.seed,
        .threads = own.threads,
        .picture = {LIGHTPROOF_LUMINANCE, scene->scene.image.width, scene->scene.image.height, own.samples,
                    own.time_limit},
        .sensors = {LIGHTPROOF_ILLUMINANCE, own.precision, LP_DEFAULT_SENSOR_SAMPLES},
    };
}

static bool check_range(const char *name, double value, double least, double most, lp_error *error) {
    return (value >= least && value <= most) ||
           LP_FAIL(error, "settings.%s: must be from %.10g to %.10g, not %.10g; start from lightproof_default_settings",
                   name, least, most, value);
}

static bool check_settings(const lightproof_settings *settings, lp_purpose purpose, lp_error *error) {
#define CHECK(field, least, most) check_range(#field, settings->field, least, most, error)
    return CHECK(threads, 1, LP_MAX_THREADS) && CHECK(bounces, LIGHTPROOF_UNLIMITED_BOUNCES, LP_MAX_BOUNCES) &&
           (settings->backend || LP_FAIL(error, "settings.backend: is null; start from lightproof_default_settings")) &&
           (purpose == LP_FOR_PICTURE
                ? CHECK(picture.quantity, LIGHTPROOF_LUMINANCE, LIGHTPROOF_ILLUMINANCE) &&
                      CHECK(picture.samples, 1, LP_MAX_SAMPLES) && CHECK(picture.time_limit, 1e-6, INFINITY) &&
                      (lp_check_image_size(settings->picture.width, settings->picture.height, error) ||
                       LP_FAIL_IN(error, "settings.picture"))
                : CHECK(sensors.quantity, LIGHTPROOF_LUMINANCE, LIGHTPROOF_ILLUMINANCE) &&
                      CHECK(sensors.most_samples, 1, LP_MAX_SAMPLES) && CHECK(sensors.precision, 1e-9, 1));
#undef CHECK
}

static void apply_settings(const lightproof_settings *wanted, lp_purpose purpose, lp_job *job) {
    lp_settings *settings = &job->settings;
    *settings = lp_default_settings(&job->scene);
    settings->bounces = wanted->bounces == LIGHTPROOF_UNLIMITED_BOUNCES ? LP_UNLIMITED_BOUNCES : wanted->bounces;
    settings->seed = wanted->seed;
    settings->threads = wanted->threads;
    const lightproof_quantity quantity =
        purpose == LP_FOR_PICTURE ? wanted->picture.quantity : wanted->sensors.quantity;
    settings->quantity = quantity == LIGHTPROOF_LUMINANCE ? LP_LUMINANCE : LP_ILLUMINANCE;
    if (purpose == LP_FOR_PICTURE) {
        job->scene.image.width = wanted->picture.width;
        job->scene.image.height = wanted->picture.height;
        settings->samples = wanted->picture.samples;
        settings->time_limit = wanted->picture.time_limit;
    } else {
        job->scene.camera.near_clip = job->scene.camera.far_clip = 0; /* unused, but a back end would refuse them */
        settings->samples = wanted->sensors.most_samples;
        settings->precision = wanted->sensors.precision;
    }
}

bool lp_begin_job(lp_call *call, const lightproof_scene *scene, const lightproof_settings *settings, lp_purpose purpose,
                  lp_job *job) {
    lp_error *error = &call->error;
    *job = (lp_job){0};
    if (!check_scene(scene, error)) {
        return false;
    }
    const lightproof_settings wanted = settings ? *settings : lightproof_default_settings(scene);
    if (!check_settings(&wanted, purpose, error)) {
        return false;
    }
    job->scene = scene->scene;
    apply_settings(&wanted, purpose, job);
    int choice;
    if (!lp_choose_backend(wanted.backend, &choice, error) ||
        (choice == LP_BACKEND_PLUGIN && !lp_open_plugin(wanted.backend, &job->plugin, error))) {
        return LP_FAIL_IN(error, "settings.backend");
    }
    job->settings.backend = lp_chosen_backend(choice, &job->plugin);
    if (job->settings.backend && wanted.bounces != 0) {
        lp_warn(error, "the %s back end computes direct light only; set bounces to 0, here and for its reference",
                job->settings.backend->name);
    }
    omp_set_num_threads(wanted.threads);
    return lp_create_renderer(&job->scene, &job->settings, &job->renderer, error) ||
           LP_FAIL_IN(error, "%s", job->scene.files[0]);
}

bool lp_end_job(lp_call *call, lp_job *job, bool is_done) {
    if (is_done) {
        lp_check_overflows(&job->renderer, &job->settings, &call->error);
    }
    lp_release_renderer(&job->renderer);
    return is_done && (!call->is_stopped || LP_FAIL(&call->error, "stopped, as report_progress asked"));
}
