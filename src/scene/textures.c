#include "scene/textures.h"

#include <stdio.h>
#include <unistd.h>

#include "image/read.h"

bool lp_read_texture_file(lp_arena *arena, const char *path, lp_texture *texture, lp_error *error) {
    if (!lp_read_image(arena, path, &texture->image, error)) {
        return false;
    }
    const size_t width = (size_t)texture->image.width;
    texture->peak = lp_find_peak(&texture->image);
    for (size_t i = 0; isnan(texture->peak) && i < 3 * lp_count_pixels(&texture->image); i++) {
        const double value = texture->image.rgb[i];
        if (!isfinite(value) || value < 0) {
            return LP_FAIL(error,
                           "%s: the texel in column %zu, row %zu holds %g; texels must be finite and not negative",
                           path, i / 3 % width + 1, i / 3 / width + 1, value);
        }
    }
    return true;
}

bool lp_names_sequence(const char *path) {
    lp_numbering name;
    return lp_find_numbering(path, &name) && access(path, F_OK) != 0;
}

/* A frame that repeats the one before keeps its revision, so nothing that was made from it is made again. */
static bool hold(lp_arena *arena, lp_texture_sequence *sequence, const lp_texture *texture, lp_error *error) {
    lp_image *held = &sequence->held.image;
    const lp_image *image = &texture->image;
    const size_t pixels = lp_count_pixels(image);
    const size_t size = pixels * sizeof(float[3]);
    if (held->width == image->width && held->height == image->height && memcmp(held->rgb, image->rgb, size) == 0) {
        return true;
    }
    if (pixels > sequence->room) {
        const size_t room = pixels > 2 * sequence->room ? pixels : 2 * sequence->room;
        float *rgb = LP_NEW(arena, float, 3 * room + 1, error);
        if (!rgb) {
            return false;
        }
        held->rgb = rgb;
        sequence->room = room;
    }
    sequence->held = (lp_texture){{image->width, image->height, memcpy(held->rgb, image->rgb, size)}, texture->peak};
    sequence->revision++;
    return true;
}

static bool read_frame(lp_arena *arena, lp_texture_sequence *sequence, int frame, lp_error *error) {
    lp_arena scratch = {0};
    lp_texture texture;
    const char *path = lp_numbered_path(&scratch, &sequence->name, frame, error);
    const bool is_read = path && lp_read_texture_file(&scratch, path, &texture, error) &&
                         (texture.peak * sequence->most_luminance <= LP_MAX_AMOUNT ||
                          LP_FAIL(error, "%s: is too bright: it gives a light %.3g cd/m2; the limit is %g", path,
                                  texture.peak * sequence->most_luminance, LP_MAX_AMOUNT)) &&
                         hold(arena, sequence, &texture, error);
    sequence->frame = is_read ? frame : sequence->frame;
    lp_release_arena(&scratch);
    return is_read;
}

bool lp_open_sequence(lp_loader *loader, const char *path, lp_texture_sequence *sequence) {
    lp_arena *arena = &loader->scene->arena;
    const char *kept = lp_format(arena, loader->error, "%s", path);
    if (!kept || !lp_find_numbering(kept, &sequence->name) ||
        !lp_list_numbers(arena, &sequence->name, &sequence->frames, &sequence->frame_count, loader->error)) {
        return false;
    }
    if (sequence->frame_count == 0) {
        const char *example = lp_numbered_path(&loader->scratch, &sequence->name, 1, loader->error);
        return example &&
               LP_FAIL(loader->error, "%s: found no frame, such as %s; check the folder, and the number of digits",
                       path, example);
    }
    for (size_t i = 0; i < sequence->frame_count; i++) {
        const char *file = lp_numbered_path(&loader->scratch, &sequence->name, sequence->frames[i], loader->error);
        if (!file || !lp_note_file(loader, file)) {
            return false;
        }
    }
    return read_frame(arena, sequence, sequence->frames[0], loader->error);
}

/* The place of the first frame that is not before this one. */
static size_t seek(const lp_texture_sequence *sequence, int frame) {
    size_t low = 0;
    for (size_t high = sequence->frame_count; low < high;) {
        const size_t middle = (low + high) / 2;
        low = sequence->frames[middle] < frame ? middle + 1 : low;
        high = sequence->frames[middle] < frame ? high : middle;
    }
    return low;
}

bool lp_start_sequences(lp_scene *scene, lp_error *error) {
    for (size_t i = 0; i < scene->light_count; i++) {
        const lp_light *light = &scene->lights[i];
        lp_texture_sequence *sequence = light->type == LP_RECT ? light->rect.sequence : NULL;
        if (!sequence) {
            continue;
        }
        const lp_rgb luminance = lp_rgb_scale(light->tint, light->rect.luminance);
        sequence->most_luminance = fmax(sequence->most_luminance, lp_brightest(luminance));
        sequence->intensity =
            lp_rgb_add(sequence->intensity, lp_rgb_scale(luminance, light->rect.width * light->rect.height));
        if (!sequence->is_played) {
            sequence->is_played = true;
            sequence->next = scene->sequences;
            scene->sequences = sequence;
        }
    }
    int frame = 0;
    for (const lp_texture_sequence *sequence = scene->sequences; sequence;) {
        const size_t place = seek(sequence, frame);
        if (place == sequence->frame_count) {
            return LP_FAIL(error, "%s ends at frame %d, and the sequences share none up to there; number them alike",
                           sequence->name.path, sequence->frames[place - 1]);
        }
        const bool has_it = sequence->frames[place] == frame;
        frame = sequence->frames[place];
        sequence = has_it ? sequence->next : scene->sequences;
    }
    return lp_show_frame(scene, frame, error);
}

/* Such as "3, 7 to 9", or nothing. */
static void list_gaps(const lp_texture_sequence *sequence, int first, int last, char *text, size_t room) {
    size_t used = 0;
    text[0] = 0;
    for (size_t place = seek(sequence, first); first <= last; place++) {
        const int found =
            place < sequence->frame_count && sequence->frames[place] <= last ? sequence->frames[place] : last + 1;
        if (found > first && used + 64 > room) {
            snprintf(text + used, room - used, " and more");
            return;
        }
        if (found > first) {
            used += (size_t)snprintf(text + used, room - used, "%s%d", used ? ", " : "", first);
            used += found - 1 > first ? (size_t)snprintf(text + used, room - used, " to %d", found - 1) : 0;
        }
        first = found + 1;
    }
}

bool lp_check_frames(const lp_scene *scene, int first, int last, lp_error *error) {
    for (const lp_texture_sequence *sequence = scene->sequences; sequence; sequence = sequence->next) {
        char gaps[256];
        list_gaps(sequence, first, last, gaps, sizeof gaps);
        if (gaps[0]) {
            return LP_FAIL(error, "%s: no file for %s %s; the first is frame %d, and the last %d", sequence->name.path,
                           strchr(gaps, ' ') ? "frames" : "frame", gaps, sequence->frames[0],
                           sequence->frames[sequence->frame_count - 1]);
        }
    }
    return true;
}

bool lp_show_frame(lp_scene *scene, int frame, lp_error *error) {
    bool is_shown = lp_check_frames(scene, frame, frame, error);
    for (lp_texture_sequence *sequence = scene->sequences; is_shown && sequence; sequence = sequence->next) {
        is_shown = sequence->frame == frame || read_frame(&scene->arena, sequence, frame, error);
    }
    return is_shown;
}

double lp_frame_intensity(const lp_scene *scene) {
    double intensity = 0;
    for (const lp_texture_sequence *sequence = scene->sequences; sequence; sequence = sequence->next) {
        const lp_image *image = &sequence->held.image;
        lp_rgb sum = {0};
        for (const float *texel = image->rgb; texel < image->rgb + 3 * lp_count_pixels(image); texel += 3) {
            sum = lp_rgb_add(sum, (lp_rgb){texel[0], texel[1], texel[2]});
        }
        intensity += lp_brightest(lp_rgb_multiply(sum, sequence->intensity)) / (double)lp_count_pixels(image);
    }
    return intensity;
}
