#include "backend/saturn_export.h"

#include <float.h>
#include <stdlib.h>

#include "backend/saturn_source.h"

enum {
    CODES_PER_LEVEL = 256 / SP_SCREEN_LEVELS
};

const char *const LP_EXPORT_FILE_NAMES[LP_EXPORT_FILE_COUNT] = {"scene.c"};

typedef void part_writer(lp_c_source *source, const lp_exported_scene *scene);

static const struct {
    const char *name;
    int file;
    part_writer *write;
} PARTS[LP_EXPORT_PART_COUNT] = {
    {"shapes", 0, lp_write_saturn_shapes},     {"tree of boxes", 0, lp_write_saturn_tree},
    {"textures", 0, lp_write_saturn_textures}, {"materials", 0, lp_write_saturn_materials},
    {"lights", 0, lp_write_saturn_lights},     {"camera and screen", 0, lp_write_saturn_root},
};

static bool check_fit(const lp_saturn_export *export, lp_error *error) {
    size_t largest = 0;
    for (size_t i = 0; i < LP_EXPORT_PART_COUNT; i++) {
        largest = export->parts[i].bytes > export->parts[largest].bytes ? i : largest;
    }
    return export->work_bytes <= LP_SATURN_WORK_BYTES ||
           LP_FAIL(error,
                   "it needs %zu bytes of the Saturn's work RAM, which has %d beside a program; %zu of them are for "
                   "the %s",
                   export->work_bytes, LP_SATURN_WORK_BYTES, export->parts[largest].bytes, export->parts[largest].name);
}

bool lp_plan_saturn_export(const lp_renderer *renderer, lp_saturn_export *export, lp_error *error) {
    lp_exported_scene *scene = LP_NEW(&renderer->world->arena, lp_exported_scene, 1, error);
    if (!scene || !lp_make_saturn_model(renderer->world, 1, &scene->model, error)) {
        return false;
    }
    *export = (lp_saturn_export){.scene = scene};
    for (size_t i = 0; i < LP_EXPORT_PART_COUNT; i++) {
        lp_c_source tally = {0};
        PARTS[i].write(&tally, scene);
        export->parts[i].name = PARTS[i].name;
        export->parts[i].bytes = tally.bytes;
        export->work_bytes += tally.bytes;
    }
    return check_fit(export, error);
}

/* Each threshold is found by halving, on the very arithmetic that takes a render's samples to a PNG. */
static sp_screen choose_screen(const lp_saturn_model *model, const lp_display *display) {
    sp_screen screen = {.samples = (uint32_t)model->world->settings.samples};
    screen.spare_bits = (int)ceil(log2(screen.samples));
    const double steps_per_lux = ldexp(model->steps_per_lux, -screen.spare_bits) * screen.samples;
    for (int level = 1; level < SP_SCREEN_LEVELS; level++) {
        sp_amount below = 0;
        sp_amount reached = INT64_MAX;
        while (reached - below > 1) {
            const sp_amount middle = below + (reached - below) / 2;
            const float value = (float)fmin((double)middle / steps_per_lux, FLT_MAX);
            *(lp_screen_code(value, display) >= level * CODES_PER_LEVEL ? &reached : &below) = middle;
        }
        screen.thresholds[level] = reached;
    }
    return screen;
}

static bool write_file(lp_arena *arena, const lp_exported_scene *scene, int file, lp_bytes *contents, lp_error *error) {
    lp_bytes text = {0};
    lp_c_source source = {.stream = open_memstream(&text.data, &text.size)};
    const lp_saturn_model *model = &scene->model;
    lp_write_c(&source,
               "/* Written by lightproof export. A metre is %.17g units, and their origin is the scene's\n"
               " * [%.17g, %.17g, %.17g]. */\n#include \"saturn_port/exported.h\"\n",
               model->steps_per_metre / SP_FIXED_ONE, model->origin.x, model->origin.y, model->origin.z);
    for (size_t i = 0; i < LP_EXPORT_PART_COUNT; i++) {
        if (PARTS[i].file == file) {
            PARTS[i].write(&source, scene);
        }
    }
    const bool is_whole = source.stream && !ferror(source.stream);
    const bool is_written =
        (source.stream && fclose(source.stream) == 0 && is_whole) || LP_FAIL(error, "out of memory");
    *contents = (lp_bytes){is_written ? LP_NEW(arena, char, text.size, error) : NULL, 0};
    if (contents->data) {
        lp_append_bytes(contents, text.data, text.size);
    }
    free(text.data);
    return contents->data != NULL;
}

bool lp_write_saturn_export(lp_arena *arena, const lp_saturn_export *export, const lp_display *display,
                            lp_bytes contents[LP_EXPORT_FILE_COUNT], lp_error *error) {
    export->scene->screen = choose_screen(&export->scene->model, display);
    for (int file = 0; file < LP_EXPORT_FILE_COUNT; file++) {
        if (!write_file(arena, export->scene, file, &contents[file], error)) {
            return false;
        }
    }
    return true;
}
