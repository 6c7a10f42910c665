/* lightproof diff */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/json.h"
#include "cli/judging.h"
#include "cli/terminal.h"

typedef struct input_files {
    lp_arena arenas[LP_SIDE_COUNT];
    bool is_image[LP_SIDE_COUNT];
    lp_stored_image images[LP_SIDE_COUNT];
    lp_light_table tables[LP_SIDE_COUNT];
} input_files;

static bool check_output(const lp_arguments *arguments, lp_error *error) {
    const char *output = arguments->outputs[0];
    if (arguments->output_count > 1) {
        return LP_FAIL(error, "diff writes one heat map; give -o once");
    }
    if (output && strcasecmp(lp_path_extension(output), ".png") != 0) {
        return LP_FAIL(error, "%s: the heat map is a PNG; end the name in .png", output);
    }
    const char *const inputs[] = {arguments->files[0], arguments->files[1], arguments->mask};
    return !output || (lp_check_inputs_survive(&output, 1, inputs, LP_COUNT_OF(inputs), "diff", error) &&
                       lp_check_writable(output, error));
}

static bool check_options_fit_tables(const lp_arguments *arguments, lp_error *error) {
    const char *option = arguments->limits.is_set[LP_FLIP]  ? "--fail-above flip"
                         : arguments->output_count > 0      ? "-o"
                         : arguments->mask                  ? "--mask"
                         : arguments->pixels_per_degree > 0 ? "--ppd"
                                                            : NULL;
    return !option || LP_FAIL(error, "%s is for pictures, and these are tables", option);
}

/* Decoding takes about as long as all the rest, so the two files are read at once. */
static bool read_inputs(const lp_arguments *arguments, input_files *inputs, lp_error *error) {
    const char *const *paths = arguments->files;
    if (strcmp(paths[LP_REFERENCE], "-") == 0 && strcmp(paths[LP_TEST], "-") == 0) {
        return LP_FAIL(error, "only one of the two tables can come from standard input");
    }
    lp_error errors[LP_SIDE_COUNT] = {*error, *error};
    bool is_read[LP_SIDE_COUNT];
#pragma omp parallel for
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        lp_arena *arena = &inputs->arenas[side];
        const char *path = paths[side];
        inputs->is_image[side] = lp_is_image_file(path);
        is_read[side] = inputs->is_image[side] ? lp_read_stored_image(arena, path, &inputs->images[side], &errors[side])
                                               : lp_read_light_table(arena, strcmp(path, "-") != 0 ? path : NULL,
                                                                     &inputs->tables[side], &errors[side]);
    }
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        const bool is_bad_table = !is_read[side] && !inputs->is_image[side] &&
                                  (strcmp(paths[side], "-") == 0 || access(paths[side], R_OK) == 0);
        if (is_bad_table && inputs->is_image[!side]) {
            return LP_FAIL(error, "%s: not a PNG, JPEG, OpenEXR, PFM or Radiance file, as %s is", paths[side],
                           paths[!side]);
        }
        if (is_bad_table && inputs->tables[!side].is_gouraud && !inputs->tables[side].is_gouraud) {
            return LP_FAIL(error,
                           "%s: to be held against the gouraud tables of %s, it needs a row for each corner, under the "
                           "header polygon,corner,r,g,b or polygon,corner,rgb555",
                           inputs->tables[side].name, inputs->tables[!side].name);
        }
        if (!is_read[side]) {
            return LP_FAIL(error, "%s", errors[side].message);
        }
    }
    return inputs->is_image[LP_REFERENCE] == inputs->is_image[LP_TEST] ||
           LP_FAIL(error, "%s is a picture but %s is a table; give two of a kind", paths[inputs->is_image[LP_TEST]],
                   paths[!inputs->is_image[LP_TEST]]);
}

static bool find(lp_arena *arena, const lp_arguments *arguments, input_files *inputs, lp_finding *finding,
                 lp_error *error) {
    lp_pairing pairing;
    if (!read_inputs(arguments, inputs, error) ||
        !(inputs->is_image[0] || check_options_fit_tables(arguments, error)) ||
        !lp_choose_pairing(arena, arguments, &pairing, error)) {
        return false;
    }
    return (inputs->is_image[0] ? lp_pair_images(arena, inputs->images, &pairing, &finding->pair, error)
                                : lp_pair_tables(arena, inputs->tables, &pairing, &finding->pair, error)) &&
           lp_complete_finding(arena, arguments, finding, error);
}

static bool write_heat_map(lp_arena *arena, const lp_arguments *arguments, const lp_finding *finding, lp_error *error) {
    lp_bytes png;
    if (!lp_encode_heat_map(arena, finding, &png, error)) {
        return false;
    }
    lp_defer_interrupts();
    return lp_replace_files(1, arguments->outputs, &png, error);
}

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    (void)scene;
    input_files inputs = {0};
    lp_finding finding;
    const bool is_done = check_output(arguments, error) && find(arena, arguments, &inputs, &finding, error) &&
                         (arguments->output_count == 0 || write_heat_map(arena, arguments, &finding, error)) &&
                         (!arguments->json || lp_print_json(arena, lp_describe_finding(&finding), error));
    if (is_done && !arguments->json) {
        lp_print_finding(&finding);
    }
    lp_release_arena(&inputs.arenas[LP_REFERENCE]);
    lp_release_arena(&inputs.arenas[LP_TEST]);
    return is_done ? lp_announce_verdict(&finding.verdict) : LP_EXIT_BAD_INPUT;
}

const lp_command lp_diff_command = {
    .name = "diff",
    .summary = "Compare two pictures, or two tables of measured light.",
    .usage = "REFERENCE TEST [options]",
    .details =
        "Pictures are PNG, JPEG, EXR, PFM or .hdr. Tables are in the form that measure prints; - is standard input.\n"
        "Gouraud tables have the columns polygon, corner, and r, g and b or rgb555, and are compared in steps.\n"
        "Exits with 1 past a limit or on NaN or infinity, and with 2 if the two cannot be compared.",
    .examples =
        "  lightproof diff reference.exr mine.exr -o heat.png\n"
        "  lightproof diff reference.png frame.png --ppd 16 --mask world.png --fail-above flip=0.05\n"
        "  lightproof measure room.json desks.csv | lightproof diff - shader.csv --fail-above max_abs=0.01 --json\n",
    .needed_files = {"reference", "test"},
    .most_files = 2,
    .option_groups = LP_JUDGING_OPTIONS | LP_DIFF_OPTIONS,
    .run = run,
};
