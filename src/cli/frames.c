#include "cli/frames.h"

#include <stdio.h>

#include "cluster/cluster.h"
#include "scene/textures.h"

static bool has_range(const lp_arguments *arguments) {
    return arguments->frames[0] >= 0;
}

bool lp_pick_frame(const lp_arguments *arguments, lp_scene *scene, lp_error *error) {
    if (!has_range(arguments) && arguments->frame < 0) {
        if (scene->sequences) {
            fprintf(stderr, "lightproof: note: this is frame %d of %s; --frame picks another\n",
                    scene->sequences->frame, scene->sequences->name.path);
        }
        return true;
    }
    const char *option = has_range(arguments) ? "--frames" : "--frame";
    if (has_range(arguments) && arguments->frame >= 0) {
        return LP_FAIL(error, "give --frame or --frames, not both");
    }
    if (!scene->sequences) {
        return LP_FAIL(error, "%s: no light of %s plays a sequence; give a rect a texture such as \"screen_####.png\"",
                       option, scene->files[0]);
    }
    return (has_range(arguments) ? lp_check_frames(scene, arguments->frames[0], arguments->frames[1], error)
                                 : lp_show_frame(scene, (int)arguments->frame, error)) ||
           LP_FAIL_IN(error, "%s", option);
}

/* In a range, a name without a place for the number gets one before its extension. */
static bool name_outputs(lp_arena *arena, const lp_arguments *arguments, int frame, const char *paths[],
                         lp_error *error) {
    for (size_t i = 0; i < arguments->output_count; i++) {
        const char *path = paths[i] = arguments->outputs[i];
        const char *extension = lp_path_extension(path);
        lp_numbering name;
        if (frame >= 0 && lp_find_numbering(path, &name)) {
            paths[i] = lp_numbered_path(arena, &name, frame, error);
        } else if (has_range(arguments)) {
            paths[i] = lp_format(arena, error, "%.*s_%04d%s", (int)(extension - path), path, frame, extension);
        }
        if (!paths[i]) {
            return false;
        }
    }
    return true;
}

static bool check_outputs(lp_arena *arena, const lp_arguments *arguments, const lp_scene *scene,
                          const lp_frames *frames, lp_error *error) {
    const size_t count = (size_t)frames->count * arguments->output_count;
    const char **paths = LP_NEW(arena, const char *, count, error);
    bool is_fine = paths != NULL;
    for (int i = 0; is_fine && i < frames->count; i++) {
        is_fine = name_outputs(arena, arguments, frames->first + i, &paths[(size_t)i * arguments->output_count], error);
    }
    for (size_t i = 0; is_fine && i < count; i++) {
        is_fine = lp_check_writable(paths[i], error);
    }
    return is_fine && lp_check_inputs_survive(paths, count, scene->files, scene->file_count, "the scene", error);
}

/* The first frame would be a poor choice: a film that fades in starts black. */
static bool find_brightest(lp_scene *scene, lp_frames *frames, lp_error *error) {
    double most = 0;
    for (int frame = frames->first; frame < frames->first + frames->count; frame++) {
        if (!lp_show_frame(scene, frame, error)) {
            return false;
        }
        const double intensity = lp_frame_intensity(scene);
        frames->lead = intensity > most ? frame : frames->lead;
        most = fmax(most, intensity);
    }
    return true;
}

bool lp_plan_frames(lp_arena *arena, const lp_arguments *arguments, lp_scene *scene, bool chooses_white,
                    lp_frames *frames, lp_error *error) {
    const int first = has_range(arguments) ? arguments->frames[0] : scene->sequences ? scene->sequences->frame : -1;
    *frames = (lp_frames){first, has_range(arguments) ? arguments->frames[1] - first + 1 : 1, first};
    return (!lp_is_first_rank() || check_outputs(arena, arguments, scene, frames, error)) &&
           (frames->count == 1 || !chooses_white || find_brightest(scene, frames, error));
}

bool lp_turn_to_frame(lp_arena *arena, const lp_arguments *arguments, const lp_frames *frames, int turn,
                      lp_scene *scene, const char *paths[], lp_error *error) {
    const int in_order = frames->first + turn;
    const int frame = turn == 0 ? frames->lead : in_order - (in_order <= frames->lead);
    return lp_show_frame(scene, frame, error) && name_outputs(arena, arguments, frame, paths, error);
}
