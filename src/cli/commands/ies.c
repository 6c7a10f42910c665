/* lightproof ies info, plot and bake */
#include <stdio.h>

#include "cli/command.h"
#include "cli/ies_plot.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "image/write.h"
#include "photometry/bake_error.h"

enum {
    DEFAULT_PLOT_SIDE = 900
};

static const char *const TYPE_NAMES[] = {[LP_TYPE_C] = "C", [LP_TYPE_B] = "B", [LP_TYPE_A] = "A"};
static const char *const SYMMETRY_NAMES[] = {[LP_SYMMETRY_NONE] = "none",
                                             [LP_SYMMETRY_C0_C180] = "C0-C180",
                                             [LP_SYMMETRY_C90_C270] = "C90-C270",
                                             [LP_SYMMETRY_QUADRANT] = "quadrant",
                                             [LP_SYMMETRY_ROUND] = "round"};

static bool check_output(const lp_arguments *arguments, lp_error *error) {
    const char *path = arguments->outputs[0];
    if (arguments->output_count != 1) {
        return LP_FAIL(error, "give one output, as in -o lamp.png");
    }
    return (strcasecmp(lp_path_extension(path), ".png") == 0 || LP_FAIL(error, "%s: end the name in .png", path)) &&
           lp_check_inputs_survive(&path, 1, arguments->files, 1, "this command", error) &&
           lp_check_writable(path, error);
}

static bool write_png(lp_arena *arena, const char *path, int width, int height, int channels, const uint8_t *codes,
                      lp_error *error) {
    lp_bytes file;
    if (!lp_encode_plain_png(arena, width, height, channels, codes, &file, error)) {
        return false;
    }
    lp_defer_interrupts();
    return lp_replace_files(1, &path, &file, error);
}

/* Reads the profile, and settles the options that depend on it. */
static bool read_for_baking(lp_arena *arena, const lp_arguments *arguments, lp_profile *profile,
                            lp_bake_options *options, lp_error *error) {
    *options = arguments->bake;
    if (arguments->width) {
        options->layout.width = arguments->width;
        options->layout.height = arguments->height;
    }
    const bool wants_best = options->layout.scale < 0;
    options->layout.scale = wants_best ? 1 : options->layout.scale;
    if (!lp_check_bake_options(NULL, options, error) || !lp_read_profile(arena, arguments->files[0], profile, error)) {
        return false;
    }
    if (wants_best) {
        const lp_bake_layout best = lp_best_bake_layout(profile, options);
        options->layout.scale = lp_suggested_scale(best.scale);
        options->layout.is_rotated |= best.is_rotated;
    }
    return true;
}

static void add_bearing(cJSON *json, const char *key, lp_bearing bearing) {
    cJSON *object = cJSON_AddObjectToObject(json, key);
    cJSON_AddNumberToObject(object, "gamma", bearing.gamma);
    cJSON_AddNumberToObject(object, "c", bearing.c);
}

static void add_angles(cJSON *json, const char *key, double in_c0, double in_c90) {
    cJSON *object = cJSON_AddObjectToObject(json, key);
    cJSON_AddNumberToObject(object, "c0_c180", round(in_c0 * 100) / 100);
    cJSON_AddNumberToObject(object, "c90_c270", round(in_c90 * 100) / 100);
}

static lp_exit_status run_info(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    (void)scene;
    lp_profile profile;
    lp_bake_options options;
    lp_cut cuts[] = {{.c = 0}, {.c = 90}};
    if (!read_for_baking(arena, arguments, &profile, &options, error) ||
        !lp_cut_profile(arena, &profile, cuts, 2, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    const char *symmetry = SYMMETRY_NAMES[lp_find_symmetry(&profile)];
    const lp_bearing peak = lp_find_peak_bearing(&profile);
    const lp_bake_layout best = lp_best_bake_layout(&profile, &options);
    if (arguments->json) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddStringToObject(json, "type", TYPE_NAMES[profile.type]);
        cJSON_AddStringToObject(json, "symmetry", symmetry);
        cJSON_AddNumberToObject(json, "lumens", profile.flux);
        cJSON_AddNumberToObject(json, "peak_candela", profile.peak);
        add_bearing(json, "peak_at", peak);
        add_angles(json, "beam_angle", cuts[0].beam_angle, cuts[1].beam_angle);
        add_angles(json, "field_angle", cuts[0].field_angle, cuts[1].field_angle);
        cJSON_AddNumberToObject(json, "lit_to_gamma", lp_lit_angle(&profile));
        cJSON_AddNumberToObject(json, "best_scale", best.scale);
        cJSON_AddBoolToObject(json, "best_rotation", best.is_rotated);
        return lp_exit_status_of(lp_print_json(arena, json, error));
    }
    printf("type         %s\n", TYPE_NAMES[profile.type]);
    printf("symmetry     %s\n", symmetry);
    printf("flux         %.6g lm\n", profile.flux);
    printf("peak         %.6g cd at gamma %.4g, C %.4g\n", profile.peak, peak.gamma, peak.c);
    printf("beam angle   %.1f in C0-C180, %.1f in C90-C270\n", cuts[0].beam_angle, cuts[1].beam_angle);
    printf("field angle  %.1f in C0-C180, %.1f in C90-C270\n", cuts[0].field_angle, cuts[1].field_angle);
    printf("lit to       gamma %.4g\n", lp_lit_angle(&profile));
    printf("best bake    --scale %.4f%s\n", lp_suggested_scale(best.scale), best.is_rotated ? " --rotate" : "");
    return LP_EXIT_DONE;
}

static lp_exit_status run_plot(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    (void)scene;
    const int width = arguments->width ? arguments->width : DEFAULT_PLOT_SIDE;
    const int height = arguments->width ? arguments->height : DEFAULT_PLOT_SIDE;
    if (fmin(width, height) < LP_LEAST_PLOT_SIDE || fmax(width, height) > LP_MOST_PLOT_SIDE) {
        return lp_exit_status_of(
            LP_FAIL(error, "--size: a plot's sides must be from %d to %d", LP_LEAST_PLOT_SIDE, LP_MOST_PLOT_SIDE));
    }
    const char *path = arguments->files[0];
    lp_profile profile;
    if (!check_output(arguments, error) || !lp_read_profile(arena, path, &profile, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    /* The two usual planes may both miss the peak. */
    const lp_bearing peak = lp_find_peak_bearing(&profile);
    const bool is_peak_missed = fabs(remainder(peak.c, 90)) > 1e-6 && fabs(remainder(peak.gamma, 180)) > 1e-6;
    lp_cut cuts[LP_MOST_PLOTTED_CUTS] = {{.c = 0}, {.c = 90}, {.c = arguments->plane >= 0 ? arguments->plane : peak.c}};
    const int cut_count = arguments->plane >= 0 || is_peak_missed ? 3 : 2;
    const char *slash = strrchr(path, '/');
    lp_canvas canvas;
    if (!lp_cut_profile(arena, &profile, cuts, cut_count, error) ||
        !lp_create_canvas(arena, width, height, (lp_screen_color){{255, 255, 255}}, &canvas, error) ||
        !lp_plot_profile(arena, &canvas, slash ? slash + 1 : path, &profile, cuts, cut_count, error) ||
        !write_png(arena, arguments->outputs[0], width, height, 3, canvas.screen.codes, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    printf("%s: %dx%d\n", arguments->outputs[0], width, height);
    return LP_EXIT_DONE;
}

static cJSON *describe_bake(const lp_profile *profile, const lp_bake_layout *layout, const lp_bake_error *measured) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "width", layout->width);
    cJSON_AddNumberToObject(json, "height", layout->height);
    cJSON_AddStringToObject(json, "map", LP_BAKE_MAP_NAMES[layout->map]);
    cJSON_AddNumberToObject(json, "scale", layout->scale);
    cJSON_AddBoolToObject(json, "rotation", layout->is_rotated);
    cJSON_AddNumberToObject(json, "peak_candela", profile->peak);
    cJSON_AddNumberToObject(json, "lumens", profile->flux);
    cJSON_AddNumberToObject(json, "baked_lumens", measured->flux);
    cJSON_AddNumberToObject(json, "mean_error", measured->misplaced);
    cJSON_AddNumberToObject(json, "worst_error", measured->worst);
    add_bearing(json, "worst_at", measured->worst_bearing);
    return json;
}

static lp_exit_status run_bake(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    (void)scene;
    lp_profile profile;
    lp_bake_options options;
    if (!check_output(arguments, error) || !read_for_baking(arena, arguments, &profile, &options, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    lp_baked_profile baked;
    lp_bake_error measured;
    if (!lp_check_bake_options(&profile, &options, error) ||
        !lp_bake_profile(arena, &profile, &options, &baked, error) ||
        !lp_measure_bake_error(arena, &profile, &baked, &measured, error)) {
        return lp_exit_status_of(LP_FAIL_IN(error, "%s", arguments->files[0]));
    }
    const lp_bake_layout *layout = &baked.layout;
    if (!write_png(arena, arguments->outputs[0], layout->width, layout->height, 1, baked.codes, error)) {
        return LP_EXIT_BAD_INPUT;
    }
    if (arguments->json) {
        return lp_exit_status_of(lp_print_json(arena, describe_bake(&profile, layout, &measured), error));
    }
    printf("%s: %dx%d, %s, scale %.7g, %s rotation; code 255 is %.6g cd\n", arguments->outputs[0], layout->width,
           layout->height, LP_BAKE_MAP_NAMES[layout->map], layout->scale, layout->is_rotated ? "with" : "without",
           profile.peak);
    printf("flux         %.6g lm, against the profile's %.6g (%+.2f%%)\n", measured.flux, profile.flux,
           100 * (measured.flux / profile.flux - 1));
    printf("mean error   %.2f%% of the mean intensity\n", 100 * measured.misplaced);
    printf("worst error  %+.4g cd (%+.2f%% of the peak) at gamma %.1f, C %.1f\n", measured.worst * profile.peak,
           100 * measured.worst, measured.worst_bearing.gamma, measured.worst_bearing.c);
    return LP_EXIT_DONE;
}

#define INFO_EXAMPLES "  lightproof ies info lamp.ies\n  lightproof ies info lamp.ldt --theta-max 93 --json\n"
#define PLOT_EXAMPLES "  lightproof ies plot lamp.ies -o polar.png\n"
#define BAKE_EXAMPLES                                                                                                  \
    "  lightproof ies bake lamp.ies -o ies_lamp.png --scale best\n"                                                    \
    "  lightproof ies bake lamp.ies -o ies_lamp.png --size 64x64 --blur 5 --theta-max 93\n"

static const lp_command ACTIONS[] = {
    {.name = "ies info",
     .summary = "Print the facts of an IES or EULUMDAT file.",
     .usage = "FILE [options]",
     .details = "The best scale and rotation are for a bake with the same options. Angles are in degrees.",
     .examples = INFO_EXAMPLES,
     .needed_files = {"photometric file"},
     .most_files = 1,
     .option_groups = LP_IES_INFO_OPTIONS,
     .run = run_info},
    {.name = "ies plot",
     .summary = "Draw the polar diagram of an IES or EULUMDAT file.",
     .usage = "FILE -o OUT.png [options]",
     .details = "It shows the planes C0-C180 and C90-C270, and that of the peak if it lies in neither.",
     .examples = PLOT_EXAMPLES,
     .needed_files = {"photometric file"},
     .most_files = 1,
     .option_groups = LP_IES_PLOT_OPTIONS,
     .run = run_plot},
    {.name = "ies bake",
     .summary = "Bake an IES or EULUMDAT file into a game engine's 8-bit grey texture.",
     .usage = "FILE -o OUT.png [options]",
     .details = "It prints the texture's error against the profile. Theta is the angle from the aim, and phi runs\n"
                "round it from C0. Angles are in degrees.",
     .examples = BAKE_EXAMPLES,
     .needed_files = {"photometric file"},
     .most_files = 1,
     .option_groups = LP_IES_BAKE_OPTIONS,
     .run = run_bake}};

const lp_command lp_ies_command = {
    .name = "ies",
    .summary = "Describe, plot or bake a photometric file.",
    .usage = "info|plot|bake FILE [options]",
    .details = "info prints the facts of an IES or EULUMDAT file, plot draws its polar diagram, and bake makes a game\n"
               "engine's texture of it. Each has a --help with its own options.",
    .examples = INFO_EXAMPLES PLOT_EXAMPLES BAKE_EXAMPLES,
    .option_groups = LP_IES_INFO_OPTIONS | LP_IES_PLOT_OPTIONS | LP_IES_BAKE_OPTIONS,
    .actions = ACTIONS,
    .action_count = LP_COUNT_OF(ACTIONS),
};
