#include "cli/completion.h"

#include <stdio.h>
#include <string.h>

#include "cli/options.h"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void offer(const char *typed, const char *lead, const char *word, const char *tail, const char *meaning) {
    char whole[128];
    snprintf(whole, sizeof whole, "%s%s%s", lead, word, tail);
    if (starts_with(whole, typed)) {
        printf("%s\t%s\n", whole, meaning);
    }
}

static void offer_commands(const lp_command *const commands[], size_t count, const char *typed) {
    puts("words");
    for (size_t i = 0; i < count; i++) {
        offer(typed, "", commands[i]->name, "", commands[i]->summary);
    }
    if (typed[0] == '-') {
        offer(typed, "--", "help", "", "List the commands.");
        offer(typed, "--", "version", "", "Describe the build.");
    }
}

static void offer_options(const lp_command *command, const char *typed) {
    puts("words");
    for (const lp_option *option = NULL; (option = lp_next_option(command, option));) {
        offer(typed, "--", option->name, "", option->help);
    }
}

/* `lead` is what is typed before the value, in the same word. */
static void offer_values(const lp_option *option, const char *lead, const char *typed) {
    const bool takes_path =
        option->kind == LP_TAKES_PATH || option->kind == LP_TAKES_BACKEND || strcmp(option->placeholder, "FILE") == 0;
    puts(strcmp(option->placeholder, "DIR") == 0 ? "folders" : takes_path ? "files" : "words");
    for (size_t i = 0; i < option->word_count; i++) {
        if (option->words[i] != LP_METRIC_NAMES[LP_PSNR]) {
            offer(typed, lead, option->words[i], option->kind == LP_TAKES_LIMIT ? "=" : "", "");
        }
    }
}

/* Null unless `word`, up to any equals sign, is an option that takes a value. */
static const lp_option *find_option(const lp_command *command, const char *word) {
    const size_t length = strcspn(word, "=");
    for (const lp_option *option = NULL; (option = lp_next_option(command, option));) {
        if ((starts_with(word, "--") && length == 2 + strlen(option->name) && starts_with(word + 2, option->name)) ||
            (length == 2 && word[0] == '-' && word[1] == option->letter)) {
            return option->kind == LP_TAKES_NOTHING ? NULL : option;
        }
    }
    return NULL;
}

/* `words` follow the command's name. */
static void complete_arguments(const lp_command *command, char *const words[], int count) {
    const char *typed = words[count - 1];
    if (command->actions && count == 1) {
        puts("words");
        for (size_t i = 0; i < command->action_count; i++) {
            offer(typed, "", strchr(command->actions[i].name, ' ') + 1, "", command->actions[i].summary);
        }
        return;
    }
    command = lp_find_action(command, words[0]);
    bool are_options_over = false;
    for (int i = 0; i < count - 1 && !are_options_over; i++) {
        are_options_over = strcmp(words[i], "--") == 0;
        const lp_option *option = strchr(words[i], '=') ? NULL : find_option(command, words[i]);
        if (option && ++i == count - 1) {
            offer_values(option, "", typed);
            return;
        }
    }
    const lp_option *option = strchr(typed, '=') ? find_option(command, typed) : NULL;
    if (are_options_over || typed[0] != '-') {
        puts(command->most_files > 0 && !(command->option_groups & LP_CAL_OPTIONS) ? "files" : "words");
    } else if (option) {
        char lead[64];
        snprintf(lead, sizeof lead, "--%s=", option->name);
        offer_values(option, lead, typed);
    } else {
        offer_options(command, typed);
    }
}

void lp_complete(const lp_command *const commands[], size_t command_count, char *const words[], int count) {
    if (count < 2 || (count == 2 && strcmp(words[0], "help") == 0)) {
        offer_commands(commands, command_count, count > 0 ? words[count - 1] : "");
        return;
    }
    for (size_t i = 0; i < command_count; i++) {
        if (strcmp(words[0], commands[i]->name) == 0) {
            complete_arguments(commands[i], words + 1, count - 1);
            return;
        }
    }
    puts("words");
}
