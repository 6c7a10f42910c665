/* One table of options, from which come the parsing, the help, the man page and the completion. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "analysis/finding.h"
#include "analysis/sweep/search.h"
#include "base/numbering.h"
#include "base/text.h"
#include "cli/command.h"

const char *const LP_CPU_LEVEL_NAMES[3] = {
    [LP_CPU_BASELINE] = "baseline", [LP_CPU_AVX2] = "avx2", [LP_CPU_AVX512] = "avx512"};
static const char *const QUANTITY_NAMES[] = {[LP_LUMINANCE] = "luminance", [LP_ILLUMINANCE] = "illuminance"};
static const char *const ESTIMATOR_NAMES[] = {[LP_TUNED] = "tuned", [LP_PLAIN] = "plain"};
static const char *const HEAT_MAP_NAMES[] = {[LP_MAP_ERROR] = "error", [LP_MAP_FLIP] = "flip"};
static const char *const AUTO[] = {"auto"};
static const char *const BEST[] = {"best"};

typedef enum value_kind {
    FLAG,
    WHOLE_NUMBER,
    NUMBER,
    NUMBER_OR_WORD, /* its one word stands for -1 */
    WORD,
    BACKEND,
    BOUNCES,
    SIZE,
    RANGE,
    INTERVAL,
    LIMIT,
    NAME,
    PATH,
    CAL_TEXT,
    OUTPUT
} value_kind;

typedef struct option_entry {
    const char *name;
    char letter;
    unsigned group;
    const char *placeholder;
    const char *help;
    value_kind kind;
    size_t offset;
    double least, most;
    const char *const *words;
    size_t word_count;
} option_entry;

#define AT(field) .offset = offsetof(lp_arguments, field)
#define ONE_OF(names) .words = (names), .word_count = LP_COUNT_OF(names)
#define TEXTURE_OPTIONS (LP_IES_INFO_OPTIONS | LP_IES_BAKE_OPTIONS)

static const option_entry OPTIONS[] = {
    {"output", 'o', LP_RENDER_OPTIONS, "FILE", "a .png, .exr, .pfm or .hdr to write; repeatable", OUTPUT, AT(outputs)},
    {"output", 'o', LP_DIFF_OPTIONS, "FILE", "a .png to write the heat map to", OUTPUT, AT(outputs)},
    {"output", 'o', LP_COMPARE_OPTIONS | LP_EXPORT_OPTIONS, "DIR", "the folder to write into; it is made if need be",
     OUTPUT, AT(outputs)},
    {"fail-above", 0, LP_JUDGING_OPTIONS, "METRIC=X",
     "exit 1 past X in rmse, max_abs, bias, rel_mse or flip; repeatable", LIMIT, AT(limits), 0, 1e300,
     ONE_OF(LP_METRIC_NAMES)},
    {"output", 'o', LP_SWEEP_OPTIONS, "DIR", "a folder for each light's plot and worst points", OUTPUT, AT(outputs)},
    {"backend", 0, LP_SWEEP_OPTIONS, "NAME", "saturn (default), realtime, or the path of a plug-in", BACKEND,
     AT(backend), ONE_OF(LP_BACKEND_NAMES)},
    {"light", 0, LP_SWEEP_OPTIONS, "NAME", "only this one, by name or by number from 1", NAME, AT(light)},
    {"every-light", 0, LP_SWEEP_OPTIONS, "", "also those that differ from another only in position", FLAG,
     AT(every_light)},
    {"distance", 0, LP_SWEEP_OPTIONS, "NEAR:FAR", "metres from the light (0.001:100000)", INTERVAL, AT(distances), 1e-9,
     1e11},
    {"tolerance", 0, LP_SWEEP_OPTIONS, "SHARE", "the error that is still safe (0.01, which is 1%)", NUMBER,
     AT(tolerance), 1e-4, 1},
    {"points", 0, LP_SWEEP_OPTIONS, "N", "about how many to try (100000; fewer where light is sampled)", WHOLE_NUMBER,
     AT(points), 1000, 1e7},
    {"samples", 0, LP_SWEEP_OPTIONS, "N", "the most for a point whose light is sampled (1024)", WHOLE_NUMBER,
     AT(samples), 1024, LP_MAX_SAMPLES},
    {"bounces", 0, LP_SWEEP_OPTIONS, "0", "only direct light is swept", BOUNCES, AT(bounces), 0, LP_MAX_BOUNCES},
    {"fail-above", 0, LP_SWEEP_OPTIONS, "METRIC=X",
     "exit 1 past X in max_abs, max_rel, overflows, rmse, bias or rel_mse", LIMIT, AT(limits), 0, 1e300,
     ONE_OF(LP_SWEEP_METRIC_NAMES)},
    {"alone", 0, LP_SENSOR_OPTIONS, "LIGHT", "only this light, without the shapes, as sweep reads it", NAME, AT(light)},
    {"json", 0, LP_SWEEP_OPTIONS | LP_JUDGING_OPTIONS | LP_BENCH_OPTIONS, "", "print JSON in place of the table", FLAG,
     AT(json)},
    {"mask", 0, LP_JUDGING_OPTIONS, "IMAGE", "compare only where this picture is white", PATH, AT(mask)},
    {"test-scale", 0, LP_JUDGING_OPTIONS, "K", "multiply the test's light by K first", NUMBER, AT(test_scale), 1e-30,
     1e30},
    {"ppd", 0, LP_JUDGING_OPTIONS, "N", "pixels per degree of view, for FLIP (67: a 4K monitor)", NUMBER,
     AT(pixels_per_degree), 1, 1000},
    {"map", 0, LP_JUDGING_OPTIONS, "NAME", "what the heat map shows: error (default) or flip", WORD, AT(heat_map),
     ONE_OF(HEAT_MAP_NAMES)},
    {"size", 0, LP_PICTURE_OPTIONS | LP_BENCH_OPTIONS, "WxH", "pixels, in place of the scene's", SIZE, AT(width)},
    {"size", 0, LP_EXPORT_OPTIONS, "WxH", "pixels; default: the scene's, shrunk to fit 320x224", SIZE, AT(width)},
    {"samples", 0, LP_EXPORT_OPTIONS, "N", "for each pixel (1)", WHOLE_NUMBER, AT(samples), 1, LP_MAX_SAMPLES},
    {"corner-samples", 0, LP_EXPORT_OPTIONS, "N", "for the baked light of a corner (1024)", WHOLE_NUMBER,
     AT(corner_samples), 1, LP_MAX_SAMPLES},
    {"camera", 0, LP_CAMERA_OPTIONS, "NAME", "one of a glTF's cameras, by its name or its number from 1", NAME,
     AT(camera)},
    {"simplify", 0, LP_TRACING_OPTIONS | LP_EXPORT_OPTIONS, "",
     "no gloss, glow or clipping planes, so that a glTF suits saturn", FLAG, AT(simplify)},
    {"view-file", 0, LP_CAMERA_OPTIONS, "FILE", "a Radiance view, in place of the scene's camera", PATH, AT(view_file)},
    {"frame", 0, LP_TRACING_OPTIONS | LP_EXPORT_OPTIONS, "N", "of textures that are sequences; default: the first",
     WHOLE_NUMBER, AT(frame), 0, LP_LAST_FRAME},
    {"frames", 0, LP_RENDER_OPTIONS, "A:B", "render each of these frames; #### in an output is its number", RANGE,
     AT(frames), 0, LP_LAST_FRAME},
    {"white", 0, LP_PICTURE_OPTIONS | LP_DIFF_OPTIONS | LP_EXPORT_OPTIONS, "V", "the value that stands for full white",
     NUMBER, AT(white), 1e-30, 1e30},
    {"checkpoint", 0, LP_RENDER_OPTIONS, "FILE", "save the render here as it goes, and resume from it", PATH,
     AT(checkpoint)},
    {"false-color", 0, LP_PICTURE_OPTIONS, "", "draw PNGs in false colour, with a scale", FLAG, AT(false_color)},
    {"time-limit", 0, LP_PICTURE_OPTIONS, "SECONDS", "stop sampling by then", NUMBER, AT(time_limit), 1e-6, 1e9},
    {"samples", 0, LP_PICTURE_OPTIONS | LP_BENCH_OPTIONS, "N", "for each pixel", WHOLE_NUMBER, AT(samples), 1,
     LP_MAX_SAMPLES},
    {"quantity", 0, LP_PICTURE_OPTIONS, "NAME", "luminance (default) or illuminance", WORD, AT(quantity),
     ONE_OF(QUANTITY_NAMES)},
    {"precision", 0, LP_SENSOR_OPTIONS, "P", "the relative standard error to aim for (0.001)", NUMBER, AT(precision),
     1e-9, 1},
    {"samples", 0, LP_SENSOR_OPTIONS, "N", "the most for each point (16777216)", WHOLE_NUMBER, AT(samples), 1,
     LP_MAX_SAMPLES},
    {"quantity", 0, LP_SENSOR_OPTIONS, "NAME", "illuminance (default) or luminance", WORD, AT(quantity),
     ONE_OF(QUANTITY_NAMES)},
    {"bounces", 0, LP_COMPARE_OPTIONS, "0", "only direct light is compared", BOUNCES, AT(bounces), 0, LP_MAX_BOUNCES},
    {"bounces", 0, LP_BACKEND_OPTIONS | LP_BENCH_OPTIONS, "N", "0 for direct light, or unlimited", BOUNCES, AT(bounces),
     0, LP_MAX_BOUNCES},
    {"rays", 0, LP_BENCH_OPTIONS, "N", "about how many shadow rays to time (2097152)", WHOLE_NUMBER, AT(rays), 1, 1e8},
    {"seed", 0, LP_TRACING_OPTIONS | LP_EXPORT_OPTIONS, "N", "another seed gives independent noise", WHOLE_NUMBER,
     AT(seed), 0, UINT32_MAX},
    {"threads", 0, LP_IES_BAKE_OPTIONS | LP_TRACING_OPTIONS | LP_DIFF_OPTIONS, "N", "default: one for each core",
     WHOLE_NUMBER, AT(threads), 1, LP_MAX_THREADS},
    {"backend", 0, LP_BACKEND_OPTIONS, "NAME", "reference (default), saturn, realtime, or the path of a plug-in",
     BACKEND, AT(backend), ONE_OF(LP_BACKEND_NAMES)},
    {"backend", 0, LP_COMPARE_OPTIONS, "NAME", "saturn (default), realtime, or the path of a plug-in", BACKEND,
     AT(backend), ONE_OF(LP_BACKEND_NAMES)},
    {"gouraud", 0, LP_BACKEND_OPTIONS | LP_COMPARE_OPTIONS, "", "light only polygon corners, as the Saturn's VDP1 does",
     FLAG, AT(gouraud)},
    {"white", 0, LP_SENSOR_OPTIONS, "V", "with --gouraud: 16 steps are pi x V lux", NUMBER, AT(white), 1e-30, 1e30},
    {"estimator", 0, LP_BACKEND_OPTIONS | LP_BENCH_OPTIONS, "NAME", "tuned (default), or plain as a slow cross-check",
     WORD, AT(estimator), ONE_OF(ESTIMATOR_NAMES)},
    {"cpu", 0, LP_TRACING_OPTIONS, "LEVEL", "baseline, avx2 or avx512; default: the best there is", WORD, AT(cpu_level),
     ONE_OF(LP_CPU_LEVEL_NAMES)},
    {"file", 'f', LP_CAL_OPTIONS, "FILE", "a .cal file to read; repeatable", CAL_TEXT, AT(cal_texts)},
    {"define", 'e', LP_CAL_OPTIONS, "DEFINITIONS", "such as 'a = 2; f(x) = a * x'; repeatable", CAL_TEXT,
     AT(cal_texts)},
    {"output", 'o', LP_IES_PLOT_OPTIONS | LP_IES_BAKE_OPTIONS, "FILE", "the .png to write", OUTPUT, AT(outputs)},
    {"json", 0, TEXTURE_OPTIONS, "", "print JSON in place of the table", FLAG, AT(json)},
    {"size", 0, TEXTURE_OPTIONS | LP_IES_PLOT_OPTIONS, "WxH", "of the texture (128x128) or the plot (900x900)", SIZE,
     AT(width)},
    {"plane", 0, LP_IES_PLOT_OPTIONS, "C", "a third plane to draw, in place of the peak's", NUMBER, AT(plane), 0, 360},
    {"map", 0, TEXTURE_OPTIONS, "NAME", "octahedral (default) or spherical", WORD, AT(bake.layout.map),
     ONE_OF(LP_BAKE_MAP_NAMES)},
    {"blur", 0, TEXTURE_OPTIONS, "DEGREES", "the blur's radius (3)", NUMBER, AT(bake.blur_radius), 0,
     LP_MOST_BLUR_RADIUS},
    {"theta-min", 0, TEXTURE_OPTIONS, "DEGREES", "keep light from this angle off the aim (0)", NUMBER,
     AT(bake.theta_min), 0, 180},
    {"theta-max", 0, TEXTURE_OPTIONS, "DEGREES", "to this one (180)", NUMBER, AT(bake.theta_max), 0, 180},
    {"phi-min", 0, TEXTURE_OPTIONS, "DEGREES", "keep light from this angle round the aim (0)", NUMBER, AT(bake.phi_min),
     -360, 360},
    {"phi-max", 0, TEXTURE_OPTIONS, "DEGREES", "to this one (360)", NUMBER, AT(bake.phi_max), -360, 360},
    {"edge-fade", 0, TEXTURE_OPTIONS, "DEGREES", "how far light fades past those; auto (default) is one texel",
     NUMBER_OR_WORD, AT(bake.edge_fade), LP_AUTOMATIC_FADE, 180, ONE_OF(AUTO)},
    {"scale", 0, LP_IES_BAKE_OPTIONS, "S", "enlarge the map (1); best chooses the rotation too", NUMBER_OR_WORD,
     AT(bake.layout.scale), LP_LEAST_BAKE_SCALE, LP_MOST_BAKE_SCALE, ONE_OF(BEST)},
    {"rotate", 0, LP_IES_BAKE_OPTIONS, "", "turn the map by 45 degrees, so that the front half fills it", FLAG,
     AT(bake.layout.is_rotated)},
    {"quiet", 'q', LP_TRACING_OPTIONS, "", "no progress bar", FLAG, AT(quiet)},
    {"help", 'h', LP_ALL_OPTIONS, "", "show this", FLAG, AT(help)},
};

static bool read_number(const option_entry *option, lp_span text, double *number, lp_error *error) {
    const bool is_whole = option->kind == WHOLE_NUMBER || option->kind == BOUNCES || option->kind == RANGE;
    return (lp_parse_number(text, number) && *number >= option->least && *number <= option->most &&
            (!is_whole || *number == floor(*number))) ||
           LP_FAIL(error, "must be a %s from %.10g to %.10g, not \"%.*s\"", is_whole ? "whole number" : "number",
                   option->least, option->most, LP_QUOTE(text));
}

static bool read_size(lp_span text, lp_arguments *arguments, lp_error *error) {
    const char *cross = strpbrk(text.start, "xX");
    double width;
    double height;
    if (!cross || !lp_parse_number((lp_span){text.start, cross}, &width) ||
        !lp_parse_number((lp_span){cross + 1, text.end}, &height) || width != floor(width) || height != floor(height)) {
        return LP_FAIL(error, "must be like 640x360, not \"%.*s\"", LP_QUOTE(text));
    }
    if (!lp_check_image_size(width, height, error)) {
        return false;
    }
    arguments->width = (int)width;
    arguments->height = (int)height;
    return true;
}

static bool read_range(const option_entry *option, lp_span text, int range[2], lp_error *error) {
    const char *colon = strchr(text.start, ':');
    double first;
    double last;
    if (!read_number(option, (lp_span){text.start, colon ? colon : text.end}, &first, error) ||
        !read_number(option, (lp_span){colon ? colon + 1 : text.start, text.end}, &last, error) || last < first) {
        return LP_FAIL(error, "must be the first and the last, like 1:24, not \"%.*s\"", LP_QUOTE(text));
    }
    range[0] = (int)first;
    range[1] = (int)last;
    return true;
}

static bool read_interval(const option_entry *option, lp_span text, double ends[2], lp_error *error) {
    const char *colon = strchr(text.start, ':');
    if (!colon) {
        return LP_FAIL(error, "must be like 0.5:200, not \"%.*s\"", LP_QUOTE(text));
    }
    return read_number(option, lp_trim((lp_span){text.start, colon}), &ends[0], error) &&
           read_number(option, lp_trim((lp_span){colon + 1, text.end}), &ends[1], error) &&
           (ends[0] < ends[1] || LP_FAIL(error, "the first must be the lesser, in \"%.*s\"", LP_QUOTE(text)));
}

static bool read_limit(const option_entry *option, lp_span text, lp_limits *limits, lp_error *error) {
    const char *equals = strchr(text.start, '=');
    if (!equals) {
        return LP_FAIL(error, "must be like %s=0.05, not \"%.*s\"", option->words[option->word_count - 1],
                       LP_QUOTE(text));
    }
    char name[64];
    const lp_span typed_name = lp_trim((lp_span){text.start, equals});
    snprintf(name, sizeof name, "%.*s", LP_QUOTE(typed_name));
    int metric;
    double most;
    if (!lp_choose_word("metric", name, option->words, option->word_count, &metric, error)) {
        return false;
    }
    if (option->words[metric] == LP_METRIC_NAMES[LP_PSNR]) {
        return LP_FAIL(error,
                       "psnr rises as pictures agree; limit rmse instead, which is 0.01 at 40 dB and 0.001 at 60");
    }
    if (!read_number(option, lp_trim((lp_span){equals + 1, text.end}), &most, error)) {
        return LP_FAIL_IN(error, "%s", name);
    }
    limits->most[metric] = limits->is_set[metric] ? fmin(limits->most[metric], most) : most;
    return limits->is_set[metric] = true;
}

static bool read_backend(const char *value, lp_arguments *arguments, lp_error *error) {
    const bool is_known = lp_choose_backend(value, &arguments->backend, error);
    arguments->plugin = arguments->backend == LP_BACKEND_PLUGIN ? value : NULL;
    return is_known;
}

static bool read_value(const option_entry *option, const char *value, lp_arguments *arguments, lp_error *error) {
    void *field = (char *)arguments + option->offset;
    const lp_span text = {value, value + strlen(value)};
    switch (option->kind) {
    case FLAG:
        return *(bool *)field = true;
    case WORD:
        return lp_choose_word("choice", value, option->words, option->word_count, field, error);
    case BACKEND:
        return read_backend(value, arguments, error);
    case NUMBER_OR_WORD:
        *(double *)field = -1;
        return strcmp(value, option->words[0]) == 0 || read_number(option, text, field, error) ||
               LP_FAIL(error, "must be %s or a number from %.10g to %.10g, not \"%.*s\"", option->words[0],
                       option->least, option->most, LP_QUOTE(text));
    case SIZE:
        return read_size(text, arguments, error);
    case RANGE:
        return read_range(option, text, field, error);
    case INTERVAL:
        return read_interval(option, text, field, error);
    case LIMIT:
        return read_limit(option, text, field, error);
    case NAME:
    case PATH:
        *(const char **)field = value;
        return true;
    case CAL_TEXT:
        if (arguments->cal_text_count == LP_MOST_CAL_TEXTS) {
            return LP_FAIL(error, "at most %d files and definitions", LP_MOST_CAL_TEXTS);
        }
        arguments->cal_texts[arguments->cal_text_count++] = (lp_cal_text){value, option->letter == 'f'};
        return true;
    case OUTPUT:
        if (arguments->output_count == LP_MOST_OUTPUTS) {
            return LP_FAIL(error, "at most %d outputs", LP_MOST_OUTPUTS);
        }
        arguments->outputs[arguments->output_count++] = value;
        return true;
    case BOUNCES:
        arguments->bounces = LP_UNLIMITED_BOUNCES;
        return strcmp(value, "unlimited") == 0 || read_number(option, text, field, error);
    default:
        return read_number(option, text, field, error);
    }
}

static bool refuse_option(const lp_command *command, const char *word, lp_error *error) {
    const char *names[LP_COUNT_OF(OPTIONS)];
    size_t count = 0;
    for (size_t i = 0; i < LP_COUNT_OF(OPTIONS); i++) {
        names[count] = OPTIONS[i].name;
        count += (OPTIONS[i].group & command->option_groups) != 0;
    }
    if (command->option_groups & LP_CAL_OPTIONS && word[1] != '-') {
        return LP_FAIL(error, "unknown option \"%s\"; put -- before an expression that starts with a minus", word);
    }
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const char *closest = lp_closest_word(name + strspn(name, "-"), names, count);
    return closest ? LP_FAIL(error, "cannot use \"%s\"; did you mean --%s?", word, closest)
                   : LP_FAIL(error, "unknown option \"%s\"; see lightproof %s --help", word, command->name);
}

static bool take_files(const lp_command *command, int count, char *words[], lp_arguments *arguments, lp_error *error) {
    if (command->actions) {
        return LP_FAIL(error, "say first what to do; usage: lightproof %s %s", command->name, command->usage);
    }
    if (count > command->most_files && command->option_groups & LP_TRACING_OPTIONS &&
        strstr(words[count - 1], ".rad")) {
        return LP_FAIL(error,
                       "there is one scene; join the .rad files with cat, or list them in a JSON scene's \"include\"");
    }
    if (count > command->most_files) {
        return LP_FAIL(error, "too many %s; usage: lightproof %s %s",
                       command->option_groups & LP_CAL_OPTIONS ? "words, so put the expression in quotes" : "files",
                       command->name, command->usage);
    }
    for (int i = 0; i < command->most_files; i++) {
        if (i >= count && command->needed_files[i]) {
            return LP_FAIL(error, "no %s given; usage: lightproof %s %s", command->needed_files[i], command->name,
                           command->usage);
        }
        arguments->files[i] = i < count ? words[i] : NULL;
    }
    return true;
}

const lp_command *lp_find_action(const lp_command *command, const char *word) {
    for (size_t i = 0; word && i < command->action_count; i++) {
        if (strcmp(word, strchr(command->actions[i].name, ' ') + 1) == 0) {
            return &command->actions[i];
        }
    }
    return command;
}

bool lp_parse_arguments(const lp_command *command, int count, char *words[], lp_arguments *arguments, lp_error *error) {
    enum {
        FIRST_CODE = 256
    };
    struct option known[LP_COUNT_OF(OPTIONS) + 1] = {0};
    const option_entry *by_code[FIRST_CODE + LP_COUNT_OF(OPTIONS)] = {0};
    for (int i = 0, used = 0; i < (int)LP_COUNT_OF(OPTIONS); i++) {
        const int code = OPTIONS[i].letter ? OPTIONS[i].letter : FIRST_CODE + i;
        if (OPTIONS[i].group & command->option_groups) {
            known[used++] = (struct option){OPTIONS[i].name, OPTIONS[i].kind != FLAG, NULL, code};
            by_code[code] = &OPTIONS[i];
        }
    }
    *arguments = (lp_arguments){.option_groups = command->option_groups,
                                .backend = -1,
                                .quantity = -1,
                                .cpu_level = -1,
                                .bounces = -1,
                                .seed = -1,
                                .frame = -1,
                                .frames = {-1, -1},
                                .plane = -1,
                                .bake = lp_default_bake_options()};
    const char *letters = by_code['o'] ? ":hqo:" : by_code['e'] ? ":hf:e:" : ":hq";
    for (int code; (code = getopt_long(count, words, letters, known, NULL)) != -1;) {
        const option_entry *option = by_code[code];
        if (code == ':') {
            return LP_FAIL(error, "%s needs a value", words[optind - 1]);
        }
        if (!option) {
            const int letter = code == '?' ? optopt : code;
            const bool is_letter = letter > 0 && letter < FIRST_CODE;
            return refuse_option(command, is_letter ? (char[]){'-', (char)letter, 0} : words[optind - 1], error);
        }
        if (!read_value(option, optarg ? optarg : "", arguments, error)) {
            return LP_FAIL_IN(error, "--%s", option->name);
        }
    }
    return arguments->help || (take_files(command, count - optind, words + optind, arguments, error) &&
                               lp_check_inputs_survive(arguments->outputs, arguments->output_count, &arguments->plugin,
                                                       1, "--backend", error));
}

bool lp_next_option(const lp_command *command, size_t *place, lp_option_help *help) {
    while (*place < LP_COUNT_OF(OPTIONS)) {
        const option_entry *option = &OPTIONS[(*place)++];
        if (option->group & command->option_groups) {
            *help = (lp_option_help){.name = option->name,
                                     .letter = option->letter,
                                     .placeholder = option->placeholder,
                                     .help = option->help,
                                     .words = option->words,
                                     .word_count = option->word_count,
                                     .takes_path = option->kind == PATH || option->kind == BACKEND ||
                                                   strcmp(option->placeholder, "FILE") == 0,
                                     .takes_limit = option->kind == LIMIT};
            return true;
        }
    }
    return false;
}

void lp_print_help(const lp_command *command) {
    printf("usage: lightproof %s %s\n\n%s\n%s\n\noptions:\n", command->name, command->usage, command->summary,
           command->details);
    for (const option_entry *option = OPTIONS; option < OPTIONS + LP_COUNT_OF(OPTIONS); option++) {
        if (option->group & command->option_groups) {
            printf("  %3s --%s %-*s %s\n", option->letter ? (char[]){'-', option->letter, ',', 0} : "", option->name,
                   19 - (int)strlen(option->name), option->placeholder, option->help);
        }
    }
    printf("\nexamples:\n%s", command->examples);
}

bool lp_check_inputs_survive(const char *const outputs[], size_t output_count, const char *const inputs[],
                             size_t input_count, const char *reader, lp_error *error) {
    const char *shared;
    if (!lp_find_shared_file(outputs, output_count, inputs, input_count, &shared, error)) {
        return false;
    }
    return !shared || LP_FAIL(error, "%s: %s reads this file; choose another output", shared, reader);
}
