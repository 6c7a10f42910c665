#include "scene/radiance/view.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "scene/compass.h"
#include "scene/loader.h"

enum {
    MOST_BYTES = 1 << 30 /* it may be a picture */
};

static const char SPACES[] = " \t";

typedef struct view {
    lp_projection projection;
    double position[3], direction[3], up[3];
    double size[2]; /* across and up: degrees, or metres for a parallel view */
    double shift[2];
    double fore, aft;
    bool is_given;
} view;

static bool starts_with(lp_span text, const char *start) {
    return (size_t)(text.end - text.start) >= strlen(start) && memcmp(text.start, start, strlen(start)) == 0;
}

static bool read_type(lp_span option, view *given, lp_error *error) {
    static const char LETTERS[] = {
        [LP_PERSPECTIVE] = 'v', [LP_ORTHOGRAPHIC] = 'l', [LP_ANGULAR_FISHEYE] = 'a', [LP_HEMISPHERICAL_FISHEYE] = 'h'};
    const char *found = option.end - option.start == 4 ? memchr(LETTERS, option.start[3], sizeof LETTERS) : NULL;
    given->projection = found ? (lp_projection)(found - LETTERS) : LP_PERSPECTIVE;
    return found ||
           LP_FAIL(error, "the view type %.*s is not supported; -vtv, -vtl, -vta and -vth are", LP_QUOTE(option));
}

static bool read_option(lp_span option, lp_span *rest, view *given, lp_error *error) {
    static const char LETTERS[] = "pduhvsloa";
    double *const places[] = {given->position,  given->direction, given->up,    &given->size[0], &given->size[1],
                              &given->shift[0], &given->shift[1], &given->fore, &given->aft};
    given->is_given = true;
    if (starts_with(option, "-vt")) {
        return read_type(option, given, error);
    }
    const char *found = option.end - option.start == 3 ? memchr(LETTERS, option.start[2], LP_COUNT_OF(places)) : NULL;
    if (!found || option.start[1] != 'v') {
        return LP_FAIL(error, "%.*s is not one of -vt, -vp, -vd, -vu, -vh, -vv, -vs, -vl, -vo and -va",
                       LP_QUOTE(option));
    }
    const int count = found - LETTERS < 3 ? 3 : 1;
    for (double *number = places[found - LETTERS]; number < places[found - LETTERS] + count; number++) {
        lp_span word;
        if (!lp_take_word(rest, SPACES, &word) || !lp_parse_number(word, number) || fabs(*number) > LP_MAX_COORDINATE) {
            return LP_FAIL(error, "%.*s needs %s after it, not \"%.*s\"", LP_QUOTE(option),
                           count == 3 ? "3 numbers" : "a number", LP_QUOTE(word));
        }
    }
    return true;
}

/* A line is a program's name and options, of which only the view's matter. */
static bool read_line(lp_span rest, view *given, lp_error *error) {
    bool follows_view = false;
    for (lp_span word; lp_take_word(&rest, SPACES, &word) && word.start[0] != '#';) {
        word.start += starts_with(word, "VIEW=-") ? 5 : 0;
        const bool is_option =
            word.end - word.start > 1 && word.start[0] == '-' && isalpha((unsigned char)word.start[1]);
        if (!is_option && (follows_view || starts_with(word, "\xE2"))) { /* a typographic dash */
            return LP_FAIL(error, "expected an option that starts with a plain -, not \"%.*s\"", LP_QUOTE(word));
        }
        follows_view = is_option && tolower((unsigned char)word.start[1]) == 'v';
        if (follows_view && !read_option(word, &rest, given, error)) {
            return false;
        }
    }
    return true;
}

static bool read_lines(const char *path, lp_span rest, bool is_picture, view *given, lp_error *error) {
    lp_span line;
    for (size_t number = 1; lp_take_line(&rest, &line) && !(is_picture && line.start == line.end); number++) {
        if ((!is_picture || starts_with(line, "VIEW=")) && !read_line(line, given, error)) {
            return LP_FAIL_IN(error, "%s: line %zu", path, number);
        }
    }
    return given->is_given || LP_FAIL(error, "%s: holds no view, such as: rvu -vtv -vp 0 -3 1 -vd 0 1 0", path);
}

static bool read_view(const char *path, view *given, lp_error *error) {
    lp_arena arena = {0};
    lp_bytes bytes;
    lp_span text;
    const bool is_picture =
        strcasecmp(lp_path_extension(path), ".hdr") == 0 || strcasecmp(lp_path_extension(path), ".pic") == 0;
    const bool is_read =
        (is_picture ? lp_read_file(&arena, path, MOST_BYTES, &bytes, error)
                    : lp_read_text(&arena, path, MOST_BYTES, &text, error)) &&
        read_lines(path, is_picture ? (lp_span){bytes.data, bytes.data + bytes.size} : text, is_picture, given, error);
    lp_release_arena(&arena);
    return is_read;
}

static lp_vec3 in_scene(const lp_scene *scene, const double vector[3]) {
    const lp_frame compass = lp_compass_frame(scene);
    return lp_frame_apply(&compass, (lp_vec3){vector[0], vector[1], vector[2]});
}

static bool make_camera(const lp_scene *scene, const view *given, lp_camera *camera, lp_error *error) {
    static const double WIDEST[] = {[LP_PERSPECTIVE] = 179.999,
                                    [LP_ORTHOGRAPHIC] = LP_MAX_COORDINATE,
                                    [LP_ANGULAR_FISHEYE] = 360,
                                    [LP_HEMISPHERICAL_FISHEYE] = 180};
    const double *size = given->size;
    const lp_vec3 back = lp_vec3_normalize(lp_vec3_scale(in_scene(scene, given->direction), -1));
    const lp_vec3 up = lp_vec3_normalize(in_scene(scene, given->up));
    if (!isfinite(lp_vec3_dot(back, up)) || lp_are_parallel(back, up)) {
        return LP_FAIL(error, "-vd and -vu must each have a length, and must not be parallel");
    }
    if (fmin(size[0], size[1]) < LP_TINY || fmax(size[0], size[1]) > WIDEST[given->projection]) {
        return LP_FAIL(error, "-vh and -vv must be above 0 and, for this type, at most %g", WIDEST[given->projection]);
    }
    if (given->fore < 0 || (given->aft != 0 && given->aft <= given->fore)) {
        return LP_FAIL(error, "-vo must not be negative, and -va must be 0 or beyond it");
    }
    *camera = (lp_camera){.projection = given->projection,
                          .position = in_scene(scene, given->position),
                          .frame = lp_seen_frame(scene, up, back),
                          .field_of_view = lp_radians(size[0]),
                          .height = size[0],
                          .shift = {given->shift[0], given->shift[1]},
                          .near_clip = given->fore,
                          .far_clip = given->aft};
    const double width = lp_view_height(camera);
    camera->field_of_view = lp_radians(size[1]);
    camera->height = size[1];
    camera->aspect = width / lp_view_height(camera);
    return true;
}

bool lp_read_view_file(const char *path, lp_scene *scene, lp_error *error) {
    view given = {.direction = {0, 1, 0}, .up = {0, 0, 1}, .size = {45, 45}};
    if (!read_view(path, &given, error)) {
        return false;
    }
    if (!make_camera(scene, &given, &scene->camera, error)) {
        return LP_FAIL_IN(error, "%s", path);
    }
    scene->has_camera = true;
    const double width = fmin(scene->image.width, scene->image.height * scene->camera.aspect);
    scene->image.width = (int)fmax(round(width), 1);
    scene->image.height = (int)fmax(round(width / scene->camera.aspect), 1);
    lp_loader loader = {.scene = scene, .error = error};
    const bool is_noted = lp_note_file(&loader, path);
    lp_release_loader(&loader);
    return is_noted;
}
