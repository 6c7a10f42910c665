#include "cli/ranks.h"

#include <stdio.h>
#include <string.h>

#include "cli/recipe.h"
#include "cli/shell.h"

lp_control lp_begin_shared_work(lp_progress *progress, double time_limit, bool is_quiet) {
    lp_control control = lp_begin_work(progress, time_limit, is_quiet);
    control.ranks = lp_cluster_ranks();
    return control;
}

void *lp_share_array(lp_arena *arena, void *items, size_t *count, size_t item_size, lp_error *error) {
    if (!lp_tell_ranks(count, sizeof *count, error)) {
        return NULL;
    }
    items = lp_is_first_rank() ? items : lp_allocate(arena, *count, item_size, error);
    return items && lp_tell_ranks(items, *count * item_size, error) ? items : NULL;
}

/* Null on failure, or for a null. */
static const char *first_ranks_text(lp_arena *arena, const char *own, lp_error *error) {
    return own ? lp_share_array(arena, (char *)own, &(size_t){strlen(own) + 1}, 1, error) : NULL;
}

/* So that a failure on any rank is known before the first goes on. */
static bool wait_for_all(lp_error *error) {
    return lp_sum_over_ranks(&(double){0}, error);
}

/* Leaves out the options that suit a rank to its machine. */
static const char *quote_job(lp_arena *arena, char *const words[], lp_error *error) {
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    const char **kept = LP_NEW(arena, const char *, count + 1, error);
    for (size_t i = 0, used = 0; kept && i < count; i++) {
        if (strcmp(words[i], "--threads") == 0 || strcmp(words[i], "--cpu") == 0) {
            i++;
        } else if (strncmp(words[i], "--threads=", 10) != 0 && strncmp(words[i], "--cpu=", 6) != 0) {
            kept[used++] = words[i];
        }
    }
    return kept ? lp_quote_words(arena, kept, error) : NULL;
}

static bool agree_on_words(char *const words[], lp_error *error) {
    lp_arena scratch = {0};
    const char *own = quote_job(&scratch, words, error);
    const char *first = first_ranks_text(&scratch, own, error);
    const bool agrees =
        first && (strcmp(own, first) == 0 ||
                  LP_FAIL(error,
                          "ranks share one job; to give each its own, set LIGHTPROOF_ALONE=1. This one has \"%s\", and "
                          "the first has \"%s\"",
                          own, first));
    lp_release_arena(&scratch);
    return agrees && wait_for_all(error);
}

/* The descriptors stay open, so a crash is still heard of. */
static bool fall_silent(lp_error *error) {
    FILE *nowhere = fopen("/dev/null", "w");
    if (nowhere) {
        stdout = stderr = nowhere;
    }
    return nowhere || LP_FAIL(error, "/dev/null: cannot write");
}

bool lp_start_ranks(char *const words[], lp_error *error) {
    const bool has_joined = lp_join_cluster(lp_interrupt_flag(), error);
    if (!lp_cluster_ranks()) {
        return has_joined;
    }
    lp_handle_termination(); /* which is how a launcher passes on Ctrl-C, or the loss of a rank */
    return (lp_is_first_rank() || fall_silent(error)) && has_joined && agree_on_words(words, error);
}

bool lp_works_alone(const char *command_name) {
    if (lp_cluster_ranks()) {
        fprintf(stderr, "lightproof: note: only render and measure use several ranks, so the first runs %s alone\n",
                command_name);
    }
    return lp_is_first_rank();
}

/* Levels round differently, so the bytes would depend on which rank took which tile. */
static bool agree_on_level(lp_settings *settings, lp_error *error) {
    double least = settings->cpu_level;
    double negated_most = -least;
    if (!lp_least_over_ranks(&least, error) || !lp_least_over_ranks(&negated_most, error)) {
        return false;
    }
    settings->cpu_level = (lp_cpu_level)least;
    if (least < -negated_most) {
        fprintf(stderr, "lightproof: note: the ranks' CPU levels differ, so all use --cpu %s\n",
                LP_CPU_LEVEL_NAMES[settings->cpu_level]);
    }
    return true;
}

bool lp_agree_on_job(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene, lp_settings *settings,
                     lp_error *error) {
    if (!lp_cluster_ranks()) {
        return true;
    }
    const char *own =
        agree_on_level(settings, error) ? lp_write_recipe(arena, arguments, scene, settings, error) : NULL;
    const char *first = first_ranks_text(arena, own, error);
    return first && lp_match_version(own, first, "on the first rank", error) &&
           lp_match_recipe(own, first, "on the first rank", error) && wait_for_all(error);
}
