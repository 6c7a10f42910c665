#include "fuzz/targets.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "fuzz/sandbox.h"
#include "image/read.h"
#include "render/checkpoint.h"
#include "scene/mesh/file.h"
#include "scene/radiance/view.h"
#include "scene/sensors.h"

#define PROMISE(condition)                                                                                             \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: broken promise: %s\n", __FILE__, __LINE__, #condition), abort()))

static bool is_finite(lp_vec3 vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

static bool is_unit(lp_vec3 vector) {
    return fabs(lp_vec3_length(vector) - 1) < 1e-6;
}

static bool is_frame(lp_frame frame) {
    return is_unit(frame.x) && is_unit(frame.y) && is_unit(frame.z) && is_unit(lp_vec3_cross(frame.x, frame.y));
}

static bool is_amount(double amount) {
    return amount >= 0 && isfinite(amount);
}

static bool is_color(lp_rgb color) {
    return is_amount(color.r) && is_amount(color.g) && is_amount(color.b);
}

static bool is_increasing(const double angles[], int count) {
    for (int i = 1; i < count; i++) {
        if (!(angles[i] > angles[i - 1])) {
            return false;
        }
    }
    return true;
}

static void check_profile(const lp_profile *profile) {
    const int planes = profile->horizontal_count;
    PROMISE(profile->vertical_count >= 2 && planes >= (profile->type == LP_TYPE_C ? 1 : 2));
    PROMISE(is_increasing(profile->vertical, profile->vertical_count) && is_increasing(profile->horizontal, planes));
    PROMISE(profile->type != LP_TYPE_C || planes == 1 ||
            (profile->horizontal[0] == 0 && profile->horizontal[planes - 1] == 360));
    PROMISE(profile->peak > 0 && isfinite(profile->peak) && profile->flux > 0 && isfinite(profile->flux));
    for (int i = 0; i < planes * profile->vertical_count; i++) {
        PROMISE(profile->candela[i] >= 0 && profile->candela[i] <= profile->peak);
    }
}

static void check_shape(const lp_shape *shape) {
    const lp_mesh *mesh = &shape->mesh;
    for (size_t i = 0; i < 4 * mesh->face_count; i++) {
        const uint32_t vertex = mesh->faces[i / 4][i % 4];
        PROMISE(vertex < mesh->vertex_count && is_finite(lp_shape_vertex(shape, vertex)));
        for (int axis = 0; axis < 3; axis++) {
            PROMISE(!mesh->normals || isfinite(mesh->normals[vertex][axis]));
            PROMISE(!mesh->uvs || isfinite(mesh->uvs[vertex][axis % 2]));
            PROMISE(!mesh->colors || (mesh->colors[vertex][axis] >= 0 && mesh->colors[vertex][axis] <= 1));
        }
    }
    const lp_bounds bounds = lp_shape_bounds(shape);
    PROMISE(is_finite(bounds.low) && is_finite(bounds.high));
}

static void check_light(const lp_light *light) {
    PROMISE(is_color(light->tint));
    switch (light->type) {
    case LP_SUN:
        PROMISE(is_unit(light->sun.to_sun) && is_amount(light->sun.illuminance) && is_amount(light->sun.half_angle));
        break;
    case LP_SKY:
        PROMISE(is_unit(light->sky.zenith) && is_amount(light->sky.luminance));
        break;
    case LP_OMNI:
        PROMISE(is_finite(light->omni.position) && is_frame(light->omni.frame) && is_amount(light->omni.amount));
        break;
    case LP_RECT:
        PROMISE(is_finite(light->rect.position) && is_frame(light->rect.frame) && is_amount(light->rect.luminance));
        PROMISE(light->rect.width > 0 && light->rect.height > 0 && is_amount(light->rect.door_depth));
        break;
    case LP_JO_POINT:
        PROMISE(is_finite(light->jo_point.position) && light->jo_point.radius > 0);
        break;
    }
}

static void check_camera(const lp_scene *scene) {
    const lp_camera camera = lp_scene_camera(scene);
    PROMISE(is_finite(camera.position) && is_frame(camera.frame));
    PROMISE(is_amount(lp_view_height(&camera)) && is_amount(lp_view_width(scene, &camera)));
    PROMISE(lp_check_image_size(scene->image.width, scene->image.height, &(lp_error){0}));
}

static bool read_scene(lp_arena *arena, const char *path, lp_error *error) {
    lp_scene scene;
    const bool is_read = lp_load_scene(path, &scene, error);
    *arena = scene.arena;
    if (!is_read) {
        return false;
    }
    for (size_t i = 0; i < scene.material_count; i++) {
        PROMISE(is_color(scene.materials[i].color));
    }
    for (size_t i = 0; i < scene.shape_count; i++) {
        PROMISE(scene.shapes[i].material < scene.material_count);
        check_shape(&scene.shapes[i]);
    }
    for (size_t i = 0; i < scene.light_count; i++) {
        check_light(&scene.lights[i]);
    }
    check_camera(&scene);
    return true;
}

static bool read_view(lp_arena *arena, const char *path, lp_error *error) {
    lp_scene scene = {.up = {0, 0, 1}, .north = {0, 1, 0}, .image = {.width = 640, .height = 360}};
    const bool is_read = lp_read_view_file(path, &scene, error);
    *arena = scene.arena;
    return is_read && (check_camera(&scene), true);
}

static bool read_profile(lp_arena *arena, const char *path, lp_error *error) {
    lp_profile profile;
    return lp_read_profile(arena, path, &profile, error) && (check_profile(&profile), true);
}

/* As a material's pattern, which is compiled and run on a ray, and then as the calculator's file. */
static bool read_cal(lp_arena *arena, const char *path, lp_error *error) {
    static const double reals[] = {0.5, -2, 0, 25};
    static const double ray[LP_CAL_INPUT_COUNT] = {0.6, 0, -0.8, 0,   0,   1,    3,   -4,  0.5, 0, 0,    1,   0.2,
                                                   0.4, 1, 0,    0.6, 0.8, 0.01, 0.8, 0.8, 7,   2, 0.25, 0.75};
    const lp_cal_request request = {{"result"}, .reals = reals, .real_count = LP_COUNT_OF(reals), .place = path};
    lp_cal_library *library = lp_cal_new_library(arena, error);
    lp_cal_scope *scope = library ? lp_cal_open(library, path, "", error) : NULL;
    const lp_cal_program *program = scope ? lp_cal_compile(scope, &request, error) : NULL;
    if (!program) {
        return false;
    }
    double value;
    const bool is_sound = lp_cal_run(program, ray, &value);
    PROMISE(is_sound ? isfinite(value) : value == 0);
    return lp_cal_report_faults(library, error) &&
           (lp_cal_inputs(program) || lp_cal_calculate(arena, &(lp_cal_text){path, true}, 1, "result", &value, error));
}

/* As `measure` reads it, and as `diff` does. */
static bool read_points(lp_arena *arena, const char *path, lp_error *error) {
    lp_sensor *sensors;
    size_t count;
    const bool has_sensors = lp_read_sensors(arena, path, &sensors, &count, error);
    PROMISE(!has_sensors || count > 0);
    for (size_t i = 0; has_sensors && i < count; i++) {
        PROMISE(is_finite(sensors[i].position) && is_unit(lp_vec3_normalize(sensors[i].direction)));
    }
    lp_light_table table;
    const bool has_table = lp_read_light_table(arena, path, &table, has_sensors ? &(lp_error){0} : error);
    for (size_t i = 0; has_table && i < table.count; i++) {
        PROMISE(table.is_gouraud ? is_color(table.rows[i].color) : is_finite(table.rows[i].sensor.position));
    }
    return has_sensors || has_table;
}

static bool read_picture(lp_arena *arena, const char *path, lp_error *error) {
    lp_stored_image stored;
    if (!lp_read_stored_image(arena, path, &stored, error)) {
        return false;
    }
    PROMISE(lp_check_image_size(stored.image.width, stored.image.height, error));
    PROMISE(!(lp_find_peak(&stored.image) < 0));
    return true;
}

static bool read_mesh(lp_arena *arena, const char *path, lp_error *error) {
    bool is_read = false;
    for (int keep_materials = 0; keep_materials < 2; keep_materials++) {
        lp_mesh_file file;
        is_read = lp_read_mesh_file(arena, path, keep_materials, &file, error);
        PROMISE(!is_read || file.part_count > 0);
        for (size_t i = 0; is_read && i < file.part_count; i++) {
            check_shape(&(lp_shape){.scene_from_shape = file.parts[i].file_from_part, .mesh = file.parts[i].mesh});
        }
    }
    return is_read;
}

static bool read_library(lp_arena *arena, const char *path, lp_error *error) {
    static const char user[] = "mtllib input.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                               "usemtl red\nf 1 2 3\nusemtl tiles\nf 1/1 2/1 3/1\n";
    (void)path;
    return read_mesh(arena, put_in_sandbox("input.obj", user, sizeof user - 1), error);
}

/* With its checksum made right, or no change would get past that. What is read must be written as it was. */
static bool read_checkpoint(lp_arena *arena, const char *path, lp_error *error) {
    enum {
        HEADER_BYTES = 104 /* which hold the efforts of a layer that may be absent */
    };
    lp_bytes bytes;
    lp_bytes again;
    lp_checkpoint checkpoint;
    if (!lp_read_file(arena, path, 1 << 20, &bytes, error)) {
        return false;
    }
    lp_seal_checkpoint(bytes);
    if (!lp_parse_checkpoint(arena, bytes, &checkpoint, error) ||
        !lp_encode_checkpoint(arena, &checkpoint, &again, error)) {
        return false;
    }
    PROMISE(again.size == bytes.size &&
            memcmp(again.data + HEADER_BYTES, bytes.data + HEADER_BYTES, bytes.size - HEADER_BYTES) == 0);
    return true;
}

static const fuzz_target TARGETS[] = {
    {"checkpoint", "input.checkpoint", read_checkpoint},
    {"scene", "input.json", read_scene},
    {"lm63", "input.ies", read_profile},
    {"eulumdat", "input.ldt", read_profile},
    {"cal", "input.cal", read_cal},
    {"rad", "input.rad", read_scene},
    {"view", "input.vf", read_view},
    {"points", "input.csv", read_points},
    {"pfm", "input.pfm", read_picture},
    {"hdr", "input.hdr", read_picture},
    {"obj", "input.obj", read_mesh},
    {"mtl", "input.mtl", read_library},
    {"ply", "input.ply", read_mesh},
    {"stl", "input.stl", read_mesh},
};

const fuzz_target *find_target(const char *name) {
    const char *names[LP_COUNT_OF(TARGETS)];
    for (size_t i = 0; i < LP_COUNT_OF(TARGETS); i++) {
        names[i] = TARGETS[i].name;
    }
    lp_error error;
    int index;
    if (!lp_choose_word("target", name, names, LP_COUNT_OF(names), &index, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
    return &TARGETS[index];
}

static void check_message(void *context, const char *message) {
    (void)context;
    PROMISE(*message);
    for (; *message; message++) {
        PROMISE(!iscntrl((unsigned char)*message));
    }
}

bool run_target(const fuzz_target *target, const void *data, size_t size, lp_error *error) {
    const char *path = put_in_sandbox(target->file_name, data, size);
    lp_arena arena = {0};
    *error = (lp_error){.warn = check_message};
    is_confined = true;
    const bool is_read = target->read(&arena, path, error);
    is_confined = false;
    lp_release_arena(&arena);
    if (!is_read) {
        check_message(NULL, error->message);
    }
    return is_read;
}
