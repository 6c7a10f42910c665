/* Texture files, and the numbered sequences of them that rectangles play. */
#pragma once

#include "base/numbering.h"
#include "scene/loader.h"

typedef struct lp_texture {
    lp_image image;
    double peak;
} lp_texture;

/* One frame is held at a time. Lights point to its image, which stays in place. */
typedef struct lp_texture_sequence {
    struct lp_texture_sequence *next; /* in the scene's list */
    lp_numbering name;
    size_t frame_count;
    int *frames; /* those that have a file, rising */
    int frame;
    size_t revision; /* counts the times that the texels have changed */
    lp_texture held;
    size_t room;           /* pixels */
    bool is_played;        /* by a light that is enabled */
    double most_luminance; /* cd/m2 for a texel of 1, among those lights */
    lp_rgb intensity;      /* cd for a white frame, from them all */
} lp_texture_sequence;

/* Refuses texels that are negative or not finite. */
bool lp_read_texture_file(lp_arena *arena, const char *path, lp_texture *texture, lp_error *error);

/* A name with a place for a number, unless a file has that very name. */
bool lp_names_sequence(const char *path);

/* Fills a zeroed sequence with its first frame. All its frames count among the scene's files. */
bool lp_open_sequence(lp_loader *loader, const char *path, lp_texture_sequence *sequence);

/* Once the lights are read: lists the sequences that they play, and shows the first frame that all of those have. */
bool lp_start_sequences(lp_scene *scene, lp_error *error);

/* Fails, naming the files, if a sequence lacks any of these frames. */
bool lp_check_frames(const lp_scene *scene, int first, int last, lp_error *error);

/* Puts every sequence at this frame. A renderer of the scene then needs lp_refresh_lights. */
bool lp_show_frame(lp_scene *scene, int frame, lp_error *error);

/* In cd, summed over the lights that play sequences. */
double lp_frame_intensity(const lp_scene *scene);

/* Changes whenever the light's texels do. */
static inline size_t lp_texture_revision(const lp_rect *rect) {
    return rect->sequence ? rect->sequence->revision : 0;
}
