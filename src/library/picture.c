#include "library/picture.h"

#include "image/write.h"
#include "library/scene.h"

enum {
    FULL_8_BIT_CODE = LP_FULL_CODE / LP_8_BIT_STEP
};

bool lp_take_picture(lp_call *call, const lightproof_picture *picture, const char *name, lp_stored_image *stored) {
    lp_error *error = &call->error;
    if (!picture || !picture->rgb) {
        return LP_FAIL(error, "%s has no pixels", name);
    }
    if (picture->white != 0 && !(picture->white >= 1e-30 && picture->white <= 1e30)) {
        return LP_FAIL(error, "%s: white must be 0, or from 1e-30 to 1e30, not %g", name, picture->white);
    }
    *stored = (lp_stored_image){
        .path = name,
        .has_codes = picture->has_codes,
        .display = {.white = picture->white, .tone_map = picture->is_filmic ? LP_TONE_MAP_FILMIC : LP_TONE_MAP_CLIP}};
    if (!lp_create_image(&call->scratch, picture->width, picture->height, &stored->image, error)) {
        return LP_FAIL_IN(error, "%s", name);
    }
    const size_t count = 3 * lp_count_pixels(&stored->image);
    float *rgb = memcpy(stored->image.rgb, picture->rgb, count * sizeof *rgb);
    for (size_t i = 0; picture->has_codes && i < count; i++) {
        if (!(rgb[i] >= 0 && rgb[i] <= FULL_8_BIT_CODE)) {
            return LP_FAIL(error, "%s: rgb[%zu] is %g, but codes are from 0 to 255", name, i, rgb[i]);
        }
        rgb[i] = (float)(int)(rgb[i] * LP_8_BIT_STEP + 0.5F);
    }
    return true;
}

/* Ends the call. The host gets the pixels and their arena, or nothing. */
static bool give_picture(lp_call *call, bool is_done, lp_arena *arena, const lp_stored_image *stored,
                         lightproof_picture *picture) {
    if (!is_done || !picture) {
        lp_release_arena(arena);
        if (picture) {
            *picture = (lightproof_picture){0};
        }
        return lp_end_call(call, false);
    }
    *picture = (lightproof_picture){.width = stored->image.width,
                                    .height = stored->image.height,
                                    .rgb = stored->image.rgb,
                                    .white = stored->display.white,
                                    .is_filmic = stored->display.tone_map == LP_TONE_MAP_FILMIC,
                                    .has_codes = stored->has_codes,
                                    .memory = arena->newest};
    for (size_t i = 0; stored->has_codes && i < 3 * lp_count_pixels(&stored->image); i++) {
        picture->rgb[i] /= LP_8_BIT_STEP;
    }
    return lp_end_call(call, true);
}

void lightproof_release_picture(lightproof_picture *picture) {
    if (picture) {
        lp_release_arena(&(lp_arena){.newest = picture->memory});
        *picture = (lightproof_picture){0};
    }
}

static bool render(lp_call *call, const lp_job *job, lp_arena *arena, lp_stored_image *stored) {
    const lp_scene *scene = &job->scene;
    *stored = (lp_stored_image){.display = {.white = scene->image.white, .tone_map = scene->image.tone_map}};
    double samples;
    if (!lp_create_image(arena, scene->image.width, scene->image.height, &stored->image, &call->error) ||
        !lp_render(&job->renderer, &call->control, &stored->image, &samples, &call->error)) {
        return LP_FAIL_IN(&call->error, "%s", scene->files[0]);
    }
    return true;
}

bool lightproof_render(const lightproof_scene *scene, const lightproof_settings *settings, lightproof_picture *picture,
                       lightproof_messages *messages) {
    lp_call call;
    lp_begin_call(&call, messages);
    lp_job job = {0};
    lp_arena arena = {0};
    lp_stored_image stored = {0};
    const bool is_done = (picture || LP_FAIL(&call.error, "the picture is null")) &&
                         lp_begin_job(&call, scene, settings, LP_FOR_PICTURE, &job) &&
                         render(&call, &job, &arena, &stored);
    return give_picture(&call, lp_end_job(&call, &job, is_done), &arena, &stored, picture);
}

bool lightproof_read_picture(const char *path, lightproof_picture *picture, lightproof_messages *messages) {
    lp_call call;
    lp_begin_call(&call, messages);
    lp_arena arena = {0};
    lp_stored_image stored = {0};
    const bool is_done = ((path && picture) || LP_FAIL(&call.error, "the %s is null", path ? "picture" : "path")) &&
                         lp_read_stored_image(&arena, path, &stored, &call.error) &&
                         (!stored.display.false_color ||
                          LP_FAIL(&call.error, "%s: false colour does not hold the light; read an .exr", path));
    return give_picture(&call, is_done, &arena, &stored, picture);
}

static bool write_picture(lp_call *call, const char *path, const lightproof_picture *picture) {
    lp_error *error = &call->error;
    lp_image_format format;
    lp_stored_image stored;
    if (!lp_choose_image_format(path, &format, error) || !lp_check_writable(path, error) ||
        !lp_take_picture(call, picture, "the picture", &stored)) {
        return false;
    }
    if (stored.has_codes) {
        return LP_FAIL(error, "%s: the picture has codes, and only values can be written", path);
    }
    if (format == LP_FORMAT_PNG && stored.display.white == 0) {
        stored.display.white = lp_choose_white(&stored.image);
    }
    lp_bytes bytes;
    return (lp_encode_image(&call->scratch, &stored.image, format, &stored.display, &bytes, error) ||
            LP_FAIL_IN(error, "%s", path)) &&
           lp_replace_files(1, &path, &bytes, error);
}

bool lightproof_write_picture(const char *path, const lightproof_picture *picture, lightproof_messages *messages) {
    lp_call call;
    lp_begin_call(&call, messages);
    return lp_end_call(&call,
                       (path || LP_FAIL(&call.error, "the path is null")) && write_picture(&call, path, picture));
}
