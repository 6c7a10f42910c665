#include "cli/keeper.h"

#include <omp.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/recipe.h"
#include "cli/terminal.h"
#include "cluster/cluster.h"
#include "image/write.h"

/* Saves come further apart as the render goes on, and never take much of its time. */
static const double SHORTEST_WAIT = 0.25, LONGEST_WAIT = 60; /* s */
static const double WAIT_PER_SECOND_RENDERED = 0.25;
static const double WAIT_PER_SECOND_SAVING = 50;

static const size_t LARGEST_FILE = (size_t)LP_MAX_IMAGE_PIXELS * 48; /* a pixel takes 34 bytes at most */

static bool check_options(const lp_arguments *arguments, lp_error *error) {
    const char *path = arguments->checkpoint;
    if (arguments->gouraud) {
        return LP_FAIL(error,
                       "--checkpoint: --gouraud lights corners, and has no tiles to save; leave one of them out");
    }
    if (arguments->frames[0] >= 0) {
        return LP_FAIL(error, "--checkpoint: it holds one picture, so use --frame; to resume --frames, give those that "
                              "are missing, and the same --white");
    }
    if (!*path) {
        return LP_FAIL(error, "--checkpoint: the name is empty");
    }
    /* So it is no output, nor the partial picture of one. */
    if (lp_choose_image_format(path, &(lp_image_format){0}, &(lp_error){0})) {
        return LP_FAIL(error, "%s: a checkpoint is not a picture; give it a name such as render.checkpoint", path);
    }
    return lp_check_inputs_survive(arguments->outputs, arguments->output_count, &path, 1, "--checkpoint", error) &&
           lp_check_writable(path, error);
}

/* Another kind of file is refused at once, however large. */
static bool check_signature(const char *path, lp_error *error) {
    char start[LP_CHECKPOINT_SIGNATURE_SIZE];
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return true; /* reading it will say why */
    }
    const size_t size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    return lp_check_checkpoint_signature((lp_bytes){start, size}, error) || LP_FAIL_IN(error, "%s", path);
}

static bool read_checkpoint(lp_arena *arena, const char *path, lp_checkpoint *checkpoint, lp_error *error) {
    lp_arena scratch = {0};
    lp_bytes bytes;
    const bool is_read = check_signature(path, error) && lp_read_file(&scratch, path, LARGEST_FILE, &bytes, error) &&
                         (lp_parse_checkpoint(arena, bytes, checkpoint, error) || LP_FAIL_IN(error, "%s", path));
    lp_release_arena(&scratch);
    return is_read;
}

static void adopt_level(const char *recipe, lp_settings *settings) {
    const lp_span saved = lp_look_in_recipe(recipe, "--cpu");
    for (lp_cpu_level level = 0; level < settings->cpu_level; level++) {
        if (strncmp(saved.start, LP_CPU_LEVEL_NAMES[level], strlen(LP_CPU_LEVEL_NAMES[level])) == 0) {
            settings->cpu_level = level;
        }
    }
}

bool lp_open_checkpoint(lp_arena *arena, const lp_arguments *arguments, lp_settings *settings, lp_checkpoint_file *file,
                        lp_error *error) {
    if (!arguments->checkpoint) {
        return true;
    }
    lp_handle_termination();
    if (!lp_is_first_rank()) {
        return true;
    }
    *file = (lp_checkpoint_file){.path = arguments->checkpoint, .error = error};
    if (!check_options(arguments, error) ||
        (access(file->path, F_OK) == 0 && !read_checkpoint(arena, file->path, &file->earlier, error))) {
        return false;
    }
    if (file->earlier.recipe && arguments->cpu_level < 0) {
        adopt_level(file->earlier.recipe, settings);
    }
    return true;
}

static void announce(const lp_checkpoint_file *file, int samples) {
    const lp_checkpoint *earlier = &file->earlier;
    const size_t task_count = lp_count_checkpoint_tasks(earlier);
    double done = 0;
    for (size_t i = 0; i < task_count; i++) {
        done += earlier->is_done[i];
    }
    fprintf(stderr, "lightproof: note: resuming from %s, which has %.1f of %d samples\n", file->path,
            earlier->before + (earlier->after - earlier->before) * done / (double)task_count, samples);
}

bool lp_accept_checkpoint(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene,
                          const lp_settings *settings, lp_checkpoint_file *file, lp_error *error) {
    if (file->path && !(file->recipe = lp_write_recipe(arena, arguments, scene, settings, error))) {
        return false;
    }
    if (!file->earlier.recipe) {
        return true;
    }
    lp_error change = {0};
    if (!lp_match_recipe(file->recipe, file->earlier.recipe, "for the checkpoint", &change)) {
        return LP_FAIL(error, "%s: cannot resume: %s; undo the change, or remove the checkpoint to start again",
                       file->path, change.message);
    }
    if (!lp_match_version(file->recipe, file->earlier.recipe, "for the checkpoint", &change)) {
        lp_warn(error, "%s: %s, so the noise may not be that of an unbroken render", file->path, change.message);
    }
    announce(file, settings->samples);
    return true;
}

static bool is_due(void *context) {
    const lp_checkpoint_file *file = context;
    return omp_get_wtime() > file->next_save;
}

/* A full disk is no reason to throw the render away: there may be room by the next time. */
static void save(void *context, lp_checkpoint checkpoint) {
    lp_checkpoint_file *file = context;
    const double before = omp_get_wtime();
    checkpoint.recipe = file->recipe;
    lp_arena scratch = {0};
    lp_error failure = {0};
    lp_bytes bytes;
    const bool is_saved = (access(file->path, F_OK) != 0 || check_signature(file->path, &failure)) &&
                          lp_encode_checkpoint(&scratch, &checkpoint, &bytes, &failure) &&
                          lp_replace_files(1, &file->path, &bytes, &failure);
    lp_release_arena(&scratch);
    if (!is_saved && !file->failure.message[0]) {
        lp_warn(file->error, "the checkpoint was not saved: %s", failure.message);
    }
    file->failure = is_saved ? (lp_error){0} : failure;
    file->is_written |= is_saved;
    const double now = omp_get_wtime();
    const double wait = fmin(fmax(WAIT_PER_SECOND_RENDERED * (now - file->start), SHORTEST_WAIT), LONGEST_WAIT);
    file->next_save = now + fmax(wait, WAIT_PER_SECOND_SAVING * (now - before));
}

const lp_keeper *lp_start_keeping(lp_checkpoint_file *file) {
    file->start = omp_get_wtime();
    file->next_save = file->start + SHORTEST_WAIT;
    file->keeper = (lp_keeper){file->earlier.recipe ? &file->earlier : NULL, is_due, save, file};
    return file->path ? &file->keeper : NULL;
}

bool lp_vouch_for_checkpoint(const lp_checkpoint_file *file, lp_error *error) {
    if (file->failure.message[0]) {
        return LP_FAIL(error, "the render is unfinished, and its checkpoint is not up to date: %s",
                       file->failure.message);
    }
    if (file->is_written) {
        fprintf(stderr, "lightproof: note: %s is saved, and the same command resumes from it\n", file->path);
    }
    return true;
}
