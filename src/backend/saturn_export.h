/* A scene as C data for the port, and its size against the Saturn's memory. */
#pragma once

#include "base/file.h"
#include "render/renderer.h"

enum {
    LP_SATURN_SCREEN_WIDTH = 320,
    LP_SATURN_SCREEN_HEIGHT = 224,
    LP_EXPORT_FILE_COUNT = 2,
    LP_EXPORT_PART_COUNT = 9,
    /* Of the faster megabyte, less 128 KB for a program, its stacks and the system. */
    LP_SATURN_WORK_BYTES = (1024 - 128) * 1024,
    LP_SATURN_VDP1_BYTES = 512 * 1024
};

extern const char *const LP_EXPORT_FILE_NAMES[LP_EXPORT_FILE_COUNT];

typedef struct lp_saturn_export {
    struct lp_exported_scene *scene;
    struct {
        const char *name;
        size_t bytes;
    } parts[LP_EXPORT_PART_COUNT];
    size_t work_bytes; /* all the parts' */
    size_t polygon_count, vdp1_bytes;
    lp_backend_status level_status;
} lp_saturn_export;

/* The renderer has the saturn back end, and outlives the export. `level` is its scene with the picture's own size, at
 * which --gouraud looks at it. 0 corner samples are its default. Fails, with the numbers, if the scene does not fit. */
bool lp_plan_saturn_export(const lp_renderer *renderer, const lp_scene *level, int corner_samples,
                           lp_saturn_export *export, lp_error *error);

/* The port will show each pixel as the top five bits of this display's codes. */
bool lp_write_saturn_export(lp_arena *arena, const lp_saturn_export *export, const lp_display *display,
                            lp_bytes contents[LP_EXPORT_FILE_COUNT], lp_error *error);
