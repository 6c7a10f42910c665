#include "backend/saturn_export.h"

#include <float.h>
#include <stdlib.h>

#include "backend/saturn_source.h"

enum {
    CODES_PER_LEVEL = 256 / SP_SCREEN_LEVELS,
    COMMAND_BYTES = 32, /* the VDP1 takes one for each quad */
    OTHER_COMMANDS = 4  /* to set up, to clear the screen and to end */
};

enum {
    SCENE_FILE,
    LEVEL_FILE
};

const char *const LP_EXPORT_FILE_NAMES[LP_EXPORT_FILE_COUNT] = {"scene.c", "level.c"};

static const struct {
    const char *name;
    int file;
    lp_part_writer *write;
} PARTS[LP_EXPORT_PART_COUNT] = {
    {"shapes", SCENE_FILE, lp_write_saturn_shapes},         {"tree of boxes", SCENE_FILE, lp_write_saturn_tree},
    {"textures", SCENE_FILE, lp_write_saturn_textures},     {"materials", SCENE_FILE, lp_write_saturn_materials},
    {"lights", SCENE_FILE, lp_write_saturn_lights},         {"camera and screen", SCENE_FILE, lp_write_saturn_root},
    {"quads", LEVEL_FILE, lp_write_saturn_quads},           {"gouraud tables", LEVEL_FILE, lp_write_saturn_tables},
    {"gouraud library", LEVEL_FILE, lp_write_saturn_level},
};

/* Adds a file's parts to those that have been counted. */
static bool check_work_ram(lp_saturn_export *export, int file, lp_error *error) {
    size_t largest = 0;
    for (size_t i = 0; i < LP_EXPORT_PART_COUNT; i++) {
        if (PARTS[i].file == file) {
            lp_c_source tally = {0};
            PARTS[i].write(&tally, export->scene);
            export->parts[i].name = PARTS[i].name;
            export->parts[i].bytes = tally.bytes;
            export->work_bytes += tally.bytes;
        }
        largest = export->parts[i].bytes > export->parts[largest].bytes ? i : largest;
    }
    return export->work_bytes <= LP_SATURN_WORK_BYTES ||
           LP_FAIL(error,
                   "it needs %s%zu bytes of the Saturn's work RAM, which has %d beside a program; %zu of them are for "
                   "the %s",
                   file == SCENE_FILE ? "over " : "", export->work_bytes, LP_SATURN_WORK_BYTES,
                   export->parts[largest].bytes, export->parts[largest].name);
}

static bool check_vdp1_ram(lp_saturn_export *export, size_t count, lp_error *error) {
    export->polygon_count = count;
    export->vdp1_bytes = (count + OTHER_COMMANDS) * COMMAND_BYTES + count * sizeof(sp_gouraud_table);
    return export->vdp1_bytes <= LP_SATURN_VDP1_BYTES ||
           LP_FAIL(error, "its %zu quads need %zu bytes of the VDP1's RAM, which has %d; raise saturn.max_edge", count,
                   export->vdp1_bytes, LP_SATURN_VDP1_BYTES);
}

static bool light_level(lp_world *world, lp_stage *stage, int samples, lp_exported_scene *scene, lp_error *error) {
    lp_settings settings = world->settings;
    settings.samples = samples ? samples : LP_CORNER_SAMPLES;
    settings.precision = LP_CORNER_PRECISION;
    scene->colors = LP_NEW(&world->arena, uint16_t, stage->level.polygon_count, error);
    for (uint32_t i = 0; scene->colors && i < stage->level.polygon_count; i++) {
        scene->colors[i] = lp_find_texel(&stage->level, (lp_place){i, 0.5F, 0.5F});
    }
    return scene->colors && lp_light_level(&world->arena, stage, &settings, &(lp_control){0}, &scene->lit, error);
}

/* Each check comes as early as it can, since lighting a level that is too large would take long. */
bool lp_plan_saturn_export(const lp_renderer *renderer, const lp_scene *level, int corner_samples,
                           lp_saturn_export *export, lp_error *error) {
    lp_world *world = renderer->world;
    *export = (lp_saturn_export){.scene = LP_NEW(&world->arena, lp_exported_scene, 1, error)};
    if (!export->scene) {
        return false;
    }
    export->scene->model = lp_saturn_model_of(lp_backend_state(renderer));
    lp_stage stage;
    const bool is_done = check_work_ram(export, SCENE_FILE, error) &&
                         lp_stage_level(&world->arena, level, world->settings.threads, &stage, error) &&
                         check_vdp1_ram(export, stage.level.polygon_count, error) &&
                         light_level(world, &stage, corner_samples, export->scene, error) &&
                         check_work_ram(export, LEVEL_FILE, error);
    export->level_status = export->scene->lit.status;
    return is_done;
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
    const lp_saturn_model *model = scene->model;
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
    export->scene->screen = choose_screen(export->scene->model, display);
    for (int file = 0; file < LP_EXPORT_FILE_COUNT; file++) {
        if (!write_file(arena, export->scene, file, &contents[file], error)) {
            return false;
        }
    }
    return true;
}
