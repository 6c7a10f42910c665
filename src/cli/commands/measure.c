/* lightproof measure */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/gouraud.h"
#include "cli/ranks.h"
#include "cli/tracing.h"
#include "scene/bounds.h"
#include "scene/lights.h"
#include "scene/simplify.h"

enum {
    COLUMN_COUNT = 11,
    ROWS_PER_CHUNK = 1024,
    CHUNKS_PER_ROUND = 64
};

typedef struct text_chunk {
    char *end;
    char text[ROWS_PER_CHUNK * COLUMN_COUNT * LP_LONGEST_NUMBER];
} text_chunk;

static char *print_row(char *end, const lp_sensor *sensor, const lp_reading *reading) {
    static const int digits[COLUMN_COUNT] = {15, 15, 15, 15, 15, 15, 7, 7, 7, 7, 3};
    const lp_vec3 at = sensor->position;
    const lp_vec3 way = sensor->direction;
    const lp_rgb light = reading->value;
    const double numbers[COLUMN_COUNT] = {
        at.x, at.y, at.z, way.x, way.y, way.z, light.r, light.g, light.b, lp_luminance(light), reading->standard_error};
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        end = lp_print_number(end, numbers[column], digits[column]);
        *end++ = column + 1 < COLUMN_COUNT ? ',' : '\n';
    }
    return end;
}

/* Turning numbers into text takes as long as direct light does, so every thread helps. */
static bool print_table(lp_arena *arena, const lp_sensor sensors[], const lp_reading readings[], size_t count,
                        lp_error *error) {
    const size_t chunk_count = (count + ROWS_PER_CHUNK - 1) / ROWS_PER_CHUNK;
    const size_t round_size = chunk_count < CHUNKS_PER_ROUND ? chunk_count : CHUNKS_PER_ROUND;
    text_chunk *chunks = LP_NEW(arena, text_chunk, round_size, error);
    if (!chunks) {
        return false;
    }
    puts("x,y,z,dx,dy,dz,r,g,b,value,std_error");
    for (size_t done = 0; done < chunk_count; done += round_size) {
#pragma omp parallel for schedule(dynamic) if (round_size > 1)
        for (size_t i = 0; i < round_size; i++) {
            const size_t first = (done + i) * ROWS_PER_CHUNK;
            chunks[i].end = chunks[i].text;
            for (size_t row = first; row < count && row < first + ROWS_PER_CHUNK; row++) {
                chunks[i].end = print_row(chunks[i].end, &sensors[row], &readings[row]);
            }
        }
        for (size_t i = 0; i < round_size; i++) {
            fwrite(chunks[i].text, 1, (size_t)(chunks[i].end - chunks[i].text), stdout);
        }
    }
    return true;
}

static void warn_of_shortfall(const lp_reading readings[], size_t count, const lp_settings *settings, lp_error *error) {
    size_t imprecise = 0;
    size_t unproven = 0;
    size_t worst = 0;
    for (size_t i = 0; i < count; i++) {
        imprecise += readings[i].precision > settings->precision;
        unproven += readings[i].is_undersampled;
        worst = readings[i].precision > readings[worst].precision ? i : worst;
    }
    if (imprecise) {
        lp_warn(error,
                "%zu of %zu points stopped short of precision %g; the worst, point %zu, has %.2g after %d samples%s",
                imprecise, count, settings->precision, worst + 1, readings[worst].precision, readings[worst].samples,
                readings[worst].samples > settings->samples / 2 ? "; raise --samples to go on" : "");
    }
    if (unproven) {
        lp_warn(error, "--samples %d is too few for this scene's errors to be trusted", settings->samples);
    }
}

/* Only the first rank reads them, as a launcher gives standard input to no other. */
static bool read_points(lp_arena *arena, const lp_arguments *arguments, lp_sensor **sensors, size_t *count,
                        lp_error *error) {
    const char *path = arguments->files[1] && strcmp(arguments->files[1], "-") != 0 ? arguments->files[1] : NULL;
    if (!path && isatty(STDIN_FILENO) && !arguments->quiet) {
        fputs("Type points as x y z dx dy dz, then Ctrl-D.\n", stderr);
    }
    *sensors = NULL;
    *count = 0;
    if (lp_is_first_rank() && !lp_read_sensors(arena, path, sensors, count, error)) {
        return false;
    }
    return (*sensors = lp_share_array(arena, *sensors, count, sizeof **sensors, error)) != NULL;
}

static bool isolate_light(lp_arena *arena, const lp_arguments *arguments, lp_scene *scene, lp_error *error) {
    size_t index;
    return ((!arguments->gouraud || LP_FAIL(error, "it leaves out the shapes, whose corners --gouraud lights")) &&
            lp_find_light(scene, arguments->light, &index, error) &&
            lp_isolate_light(arena, lp_scene_bounds(scene), index, scene, error)) ||
           LP_FAIL_IN(error, "--alone");
}

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    if (!lp_open_scene(arguments, scene, error) ||
        (arguments->light && !isolate_light(arena, arguments, scene, error))) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_settings settings = lp_default_settings(scene);
    settings.quantity = LP_ILLUMINANCE;
    settings.samples = LP_DEFAULT_SENSOR_SAMPLES;
    if (!lp_apply_arguments(arguments, &settings, error) ||
        !lp_agree_on_job(arena, arguments, scene, &settings, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    if (arguments->gouraud) {
        return lp_exit_status_of(lp_measure_gouraud(arena, arguments, scene, &settings, error));
    }
    if (arguments->white > 0) {
        lp_set_error(error, "--white: measure needs it only with --gouraud; leave it out");
        return LP_EXIT_BAD_INPUT;
    }
    lp_sensor *sensors;
    size_t count;
    lp_reading *readings;
    if (!read_points(arena, arguments, &sensors, &count, error) ||
        !(readings = LP_NEW(arena, lp_reading, count, error))) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_renderer renderer;
    bool is_done = lp_create_renderer(scene, &settings, &renderer, error);
    if (is_done) {
        lp_progress progress;
        const lp_control control = lp_begin_shared_work(&progress, INFINITY, arguments->quiet);
        is_done = lp_measure(&renderer, &control, sensors, count, readings, error);
        lp_end_work(&progress);
        lp_check_overflows(&renderer, &settings, error);
    }
    lp_release_renderer(&renderer);
    if (is_done && !lp_was_interrupted() && lp_is_first_rank()) {
        is_done = print_table(arena, sensors, readings, count, error);
        warn_of_shortfall(readings, count, &settings, error);
    }
    return lp_exit_status_of(is_done || LP_FAIL_IN(error, "%s", scene->files[0]));
}

const lp_command lp_measure_command = {
    .name = "measure",
    .summary = "Measure light at points, with error bars.",
    .usage = "SCENE [POINTS] [options]",
    .details = "Reads rows of x y z dx dy dz from a file or standard input, and prints them as CSV with\n"
               "r,g,b,value,std_error added: lux on a sensor that faces d, or cd/m2 seen along d.",
    .examples = "  echo 0 0.8 0  0 1 0 | lightproof measure room.json\n"
                "  lightproof measure room.json desks.csv --bounces 0 > direct.csv\n"
                "  lightproof measure room.json views.csv --quantity luminance --precision 0.01\n"
                "  lightproof measure level.json --gouraud > tables.csv\n",
    .needed_files = {"scene"},
    .most_files = 2,
    .option_groups = LP_TRACING_OPTIONS | LP_BACKEND_OPTIONS | LP_SENSOR_OPTIONS,
    .uses_ranks = true,
    .run = run,
};
