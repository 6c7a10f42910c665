#include "cli/gouraud.h"

#include <stdio.h>

#include "backend/gouraud.h"
#include "base/text.h"
#include "cli/ranks.h"

bool lp_prepare_gouraud(const lp_arguments *arguments, lp_settings *defaults, lp_error *error) {
    if (arguments->quantity >= 0 || arguments->false_color) {
        return LP_FAIL(error, "--%s: --gouraud gives the VDP1's steps and no quantity of light; leave one of them out",
                       arguments->false_color ? "false-color" : "quantity");
    }
    const double bounces = arguments->bounces < 0 ? defaults->bounces : arguments->bounces;
    const bool is_direct = bounces == 0 || arguments->backend > LP_BACKEND_REFERENCE;
    defaults->samples = is_direct ? LP_CORNER_SAMPLES : LP_BOUNCED_CORNER_SAMPLES;
    defaults->precision = LP_CORNER_PRECISION;
    return arguments->time_limit == 0 ||
           LP_FAIL(error, "--time-limit: --gouraud needs every corner finished; lower --samples instead");
}

static bool light(lp_arena *arena, const lp_scene *scene, const lp_settings *settings, const lp_control *control,
                  lp_stage *stage, lp_lit_level *lit, lp_error *error) {
    if (!lp_stage_level(arena, scene, settings->threads, stage, error) ||
        !lp_light_level(arena, stage, settings, control, lit, error)) {
        return false;
    }
    lp_warn_of_overflows(settings->backend, &lit->status, error);
    return true;
}

bool lp_render_gouraud(lp_scene *scene, const lp_settings *settings, const lp_control *control, lp_image *image,
                       size_t *polygon_count, lp_error *error) {
    lp_arena scratch = {0};
    lp_stage stage;
    lp_lit_level lit;
    const bool is_done = light(&scratch, scene, settings, control, &stage, &lit, error);
    if (is_done) {
        lp_draw_level(stage.pixels, lit.tables, stage.white, image);
        scene->image.white = stage.white;
        scene->image.tone_map = LP_TONE_MAP_CLIP;
        *polygon_count = stage.level.polygon_count;
    }
    lp_release_arena(&scratch);
    return is_done;
}

static void print_corner(const lp_level *level, const lp_lit_level *lit, size_t polygon, int corner) {
    const uint16_t entry = lit->tables[polygon].corners[corner];
    const lp_vec3 at = level->corners[polygon][corner];
    const double numbers[] = {(double)polygon,
                              corner,
                              lp_entry_channel(entry, 0),
                              lp_entry_channel(entry, 1),
                              lp_entry_channel(entry, 2),
                              at.x + 0.0,
                              at.y + 0.0,
                              at.z + 0.0};
    char row[LP_COUNT_OF(numbers) * LP_LONGEST_NUMBER];
    char *end = row;
    for (size_t i = 0; i < LP_COUNT_OF(numbers); i++) {
        end = lp_print_number(end, numbers[i], 9);
        *end++ = i + 1 < LP_COUNT_OF(numbers) ? ',' : '\n';
    }
    fwrite(row, 1, (size_t)(end - row), stdout);
}

bool lp_measure_gouraud(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene,
                        const lp_settings *settings, lp_error *error) {
    if (arguments->files[1]) {
        return LP_FAIL(error, "%s: --gouraud measures the scene's own corners; give no points", arguments->files[1]);
    }
    lp_stage stage;
    lp_lit_level lit;
    lp_progress progress;
    const lp_control control = lp_begin_shared_work(&progress, INFINITY, arguments->quiet);
    const bool is_done = light(arena, scene, settings, &control, &stage, &lit, error);
    lp_end_work(&progress);
    if (is_done && !lp_was_interrupted()) {
        if (scene->image.white == 0) {
            fprintf(stderr, "lightproof: note: white is %g, so 16 steps are %g lux\n", stage.white,
                    LP_PI * stage.white);
        }
        puts("polygon,corner,r,g,b,x,y,z");
        for (size_t i = 0; i < 4 * stage.level.polygon_count; i++) {
            print_corner(&stage.level, &lit, i / 4, (int)(i % 4));
        }
    }
    return is_done || LP_FAIL_IN(error, "%s", scene->files[0]);
}

void lp_print_gouraud_errors(const lp_gouraud_errors *errors) {
    printf("  %-11s %zu of %zu differ, %zu by a shadow; the others are within %.2f steps of exact\n", "corners",
           errors->differing_corners, 4 * errors->polygon_count, errors->flipped_corners,
           ceil(100 * errors->worst_steps) / 100);
    printf("Against light at every pixel, in steps (rmse):\n  %-11s", "causes");
    for (lp_gouraud_cause cause = 0; cause < LP_GOURAUD_ALL; cause++) {
        printf(" %s %.3g%s", errors->cause_names[cause], errors->causes[cause].rmse,
               cause + 1 < LP_GOURAUD_ALL ? "," : "\n");
    }
    for (size_t cut = 0; cut < errors->cut_count; cut++) {
        printf("  %-11s %zu polygons, edges up to %.3g: interpolation %.3g\n", cut ? "cut again" : "as it is",
               errors->polygon_count << 2 * cut, errors->longest_edge / (1 << cut), errors->cuts[cut].rmse);
    }
}
