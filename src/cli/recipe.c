#include "cli/recipe.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "scene/textures.h"

static const char VERSION_KEY[] = "lightproof";
static const char FILE_KEY[] = "file";

static void end_line(const char *name, FILE *recipe) {
    for (const char *letter = name; *letter; letter++) {
        fputc(iscntrl((unsigned char)*letter) ? '?' : *letter, recipe);
    }
    fputc('\n', recipe);
}

/* A line of "file SIZE-CRC32-ADLER32 PATH". */
static bool describe_file(const char *path, FILE *recipe, lp_error *error) {
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return LP_FAIL(error, "%s: ranks and checkpoints need a regular file, which can be read again", path);
    }
    FILE *stream = fopen(path, "rb");
    uint64_t size = 0;
    uint32_t crc = 0;
    uint32_t adler = 1;
    char chunk[1 << 16];
    for (size_t count; stream && (count = fread(chunk, 1, sizeof chunk, stream)) > 0; size += count) {
        crc = libdeflate_crc32(crc, chunk, count);
        adler = libdeflate_adler32(adler, chunk, count);
    }
    const bool is_read = (stream && !ferror(stream)) || LP_FAIL(error, "%s: cannot read: %s", path, strerror(errno));
    if (stream) {
        fclose(stream);
    }
    fprintf(recipe, "%s %" PRIu64 "-%08" PRIx32 "-%08" PRIx32 " ", FILE_KEY, size, crc, adler);
    end_line(path, recipe);
    return is_read;
}

/* What a back end ignores is given as it will be used. */
static void describe_settings(const lp_arguments *arguments, const lp_scene *scene, const lp_settings *settings,
                              FILE *recipe) {
    const lp_backend *backend = settings->backend;
    fprintf(recipe, "%s %s\n", VERSION_KEY, LP_VERSION);
    fprintf(recipe, "--backend %s\n", arguments->plugin ? "a plug-in" : backend ? backend->name : "reference");
    fprintf(recipe, "--size %dx%d\n", scene->image.width, scene->image.height);
    fprintf(recipe, "--samples %d\n--seed %" PRIu32 "\n", settings->samples, settings->seed);
    if (settings->bounces == LP_UNLIMITED_BOUNCES) {
        fputs("--bounces unlimited\n", recipe);
    } else {
        fprintf(recipe, "--bounces %d\n", settings->bounces);
    }
    fprintf(recipe, "--quantity %s\n", settings->quantity == LP_ILLUMINANCE ? "illuminance" : "luminance");
    fprintf(recipe, "--estimator %s\n", backend || settings->estimator == LP_PLAIN ? "plain" : "tuned");
    fprintf(recipe, "--cpu %s\n",
            LP_CPU_LEVEL_NAMES[lp_traces_itself(backend) ? LP_CPU_BASELINE : settings->cpu_level]);
    if (arguments->camera) {
        fputs("--camera ", recipe);
        end_line(arguments->camera, recipe);
    }
    if (arguments->simplify) {
        fputs("--simplify set\n", recipe);
    }
    if (scene->sequences) {
        fprintf(recipe, "--frame %d\n", scene->sequences->frame);
    }
}

const char *lp_write_recipe(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene,
                            const lp_settings *settings, lp_error *error) {
    char *text = NULL;
    size_t size;
    FILE *recipe = open_memstream(&text, &size);
    bool is_written = recipe || LP_FAIL(error, "out of memory");
    if (recipe) {
        describe_settings(arguments, scene, settings, recipe);
        for (size_t i = 0; is_written && i < scene->file_count; i++) {
            is_written = describe_file(scene->files[i], recipe, error);
        }
        is_written = is_written && (!arguments->plugin || describe_file(arguments->plugin, recipe, error));
        const bool is_whole = !ferror(recipe);
        is_written = ((fclose(recipe) == 0 && is_whole) || LP_FAIL(error, "out of memory")) && is_written;
    }
    const char *copy = is_written ? lp_format(arena, error, "%s", text) : NULL;
    free(text);
    return copy;
}

static lp_span whole(const char *text) {
    return (lp_span){text, text + strlen(text)};
}

static bool are_equal(lp_span one, lp_span other) {
    return one.end - one.start == other.end - other.start &&
           memcmp(one.start, other.start, (size_t)(one.end - one.start)) == 0;
}

/* Moves `rest` past the next line with this key. */
static bool take_value(lp_span *rest, lp_span key, lp_span *value) {
    for (lp_span line, word; lp_take_line(rest, &line);) {
        if (lp_take_word(&line, " ", &word) && are_equal(word, key)) {
            *value = lp_trim(line);
            return true;
        }
    }
    *value = whole("");
    return false;
}

static lp_span value_of(const char *recipe, lp_span key) {
    lp_span rest = whole(recipe);
    lp_span value;
    take_value(&rest, key, &value);
    return value;
}

lp_span lp_look_in_recipe(const char *recipe, const char *key) {
    return value_of(recipe, whole(key));
}

static bool match_setting(const char *recipe, const char *other, lp_span key, const char *where, lp_error *error) {
    const lp_span ours = value_of(recipe, key);
    const lp_span theirs = value_of(other, key);
    if (are_equal(ours, theirs)) {
        return true;
    }
    const lp_span shown[] = {ours.start < ours.end ? ours : whole("not set"),
                             theirs.start < theirs.end ? theirs : whole("not set")};
    return LP_FAIL(error, "%.*s is %.*s, but %.*s %s", LP_QUOTE(key), LP_QUOTE(shown[0]), LP_QUOTE(shown[1]), where);
}

bool lp_match_version(const char *recipe, const char *other, const char *where, lp_error *error) {
    return match_setting(recipe, other, whole(VERSION_KEY), where, error);
}

static bool match_settings(const char *keys, const char *recipe, const char *other, const char *where,
                           lp_error *error) {
    for (lp_span rest = whole(keys), line, key; lp_take_line(&rest, &line);) {
        if (lp_take_word(&line, " ", &key) && *key.start == '-' && !match_setting(recipe, other, key, where, error)) {
            return false;
        }
    }
    return true;
}

/* Leaves the path in `file`. */
static lp_span take_digest(lp_span *file) {
    lp_span digest = whole("");
    lp_take_word(file, " ", &digest);
    *file = lp_trim(*file);
    return digest;
}

static bool match_files(const char *recipe, const char *other, const char *where, lp_error *error) {
    lp_span our_rest = whole(recipe);
    lp_span their_rest = whole(other);
    for (;;) {
        lp_span ours;
        lp_span theirs;
        const bool is_ours = take_value(&our_rest, whole(FILE_KEY), &ours);
        const bool is_theirs = take_value(&their_rest, whole(FILE_KEY), &theirs);
        if (!are_equal(take_digest(&ours), take_digest(&theirs))) {
            const lp_span path = is_ours ? ours : theirs;
            const char *symptom = !is_ours     ? "is not read, but was"
                                  : !is_theirs ? "is read, but was not"
                                               : "differs from what was read";
            return LP_FAIL(error, "%.*s %s %s", (int)(path.end - path.start), path.start, symptom, where);
        }
        if (!is_ours) {
            return true;
        }
    }
}

/* Files come first, as a change in the scene's own can show in any setting. */
bool lp_match_recipe(const char *recipe, const char *other, const char *where, lp_error *error) {
    return match_files(recipe, other, where, error) && match_settings(recipe, recipe, other, where, error) &&
           match_settings(other, recipe, other, where, error);
}
