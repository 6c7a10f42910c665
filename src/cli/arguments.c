/* Reads a command line by the table of options. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/options.h"

static bool read_number(const lp_option *option, lp_span text, double *number, lp_error *error) {
    const bool is_whole =
        option->kind == LP_TAKES_WHOLE_NUMBER || option->kind == LP_TAKES_BOUNCES || option->kind == LP_TAKES_RANGE;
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

static bool read_range(const lp_option *option, lp_span text, int range[2], lp_error *error) {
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

static bool read_interval(const lp_option *option, lp_span text, double ends[2], lp_error *error) {
    const char *colon = strchr(text.start, ':');
    if (!colon) {
        return LP_FAIL(error, "must be like 0.5:200, not \"%.*s\"", LP_QUOTE(text));
    }
    return read_number(option, lp_trim((lp_span){text.start, colon}), &ends[0], error) &&
           read_number(option, lp_trim((lp_span){colon + 1, text.end}), &ends[1], error) &&
           (ends[0] < ends[1] || LP_FAIL(error, "the first must be the lesser, in \"%.*s\"", LP_QUOTE(text)));
}

static bool read_limit(const lp_option *option, lp_span text, lp_limits *limits, lp_error *error) {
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

static bool read_value(const lp_option *option, const char *value, lp_arguments *arguments, lp_error *error) {
    void *field = (char *)arguments + option->offset;
    const lp_span text = {value, value + strlen(value)};
    switch (option->kind) {
    case LP_TAKES_NOTHING:
        return *(bool *)field = true;
    case LP_TAKES_WORD:
        return lp_choose_word("choice", value, option->words, option->word_count, field, error);
    case LP_TAKES_BACKEND:
        return read_backend(value, arguments, error);
    case LP_TAKES_NUMBER_OR_WORD:
        *(double *)field = -1;
        return strcmp(value, option->words[0]) == 0 || read_number(option, text, field, error) ||
               LP_FAIL(error, "must be %s or a number from %.10g to %.10g, not \"%.*s\"", option->words[0],
                       option->least, option->most, LP_QUOTE(text));
    case LP_TAKES_SIZE:
        return read_size(text, arguments, error);
    case LP_TAKES_RANGE:
        return read_range(option, text, field, error);
    case LP_TAKES_INTERVAL:
        return read_interval(option, text, field, error);
    case LP_TAKES_LIMIT:
        return read_limit(option, text, field, error);
    case LP_TAKES_NAME:
    case LP_TAKES_PATH:
        *(const char **)field = value;
        return true;
    case LP_TAKES_CAL_TEXT:
        if (arguments->cal_text_count == LP_MOST_CAL_TEXTS) {
            return LP_FAIL(error, "at most %d files and definitions", LP_MOST_CAL_TEXTS);
        }
        arguments->cal_texts[arguments->cal_text_count++] = (lp_cal_text){value, option->letter == 'f'};
        return true;
    case LP_TAKES_OUTPUT:
        if (arguments->output_count == LP_MOST_OUTPUTS) {
            return LP_FAIL(error, "at most %d outputs", LP_MOST_OUTPUTS);
        }
        arguments->outputs[arguments->output_count++] = value;
        return true;
    case LP_TAKES_BOUNCES:
        arguments->bounces = LP_UNLIMITED_BOUNCES;
        return strcmp(value, "unlimited") == 0 || read_number(option, text, field, error);
    default:
        return read_number(option, text, field, error);
    }
}

static bool refuse_option(const lp_command *command, const char *word, lp_error *error) {
    const char *names[LP_MOST_OPTIONS];
    size_t count = 0;
    for (const lp_option *option = NULL; (option = lp_next_option(command, option));) {
        names[count++] = option->name;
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
    struct option known[LP_MOST_OPTIONS + 1] = {0};
    const lp_option *by_code[FIRST_CODE + LP_MOST_OPTIONS] = {0};
    int used = 0;
    for (const lp_option *option = NULL; (option = lp_next_option(command, option)); used++) {
        const int code = option->letter ? option->letter : FIRST_CODE + used;
        known[used] = (struct option){option->name, option->kind != LP_TAKES_NOTHING, NULL, code};
        by_code[code] = option;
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
        const lp_option *option = by_code[code];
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

bool lp_check_inputs_survive(const char *const outputs[], size_t output_count, const char *const inputs[],
                             size_t input_count, const char *reader, lp_error *error) {
    const char *shared;
    if (!lp_find_shared_file(outputs, output_count, inputs, input_count, &shared, error)) {
        return false;
    }
    return !shared || LP_FAIL(error, "%s: %s reads this file; choose another output", shared, reader);
}
